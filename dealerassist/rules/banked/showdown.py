"""Reading every hand in a request, and finding each seat's results."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from dealerassist.common.messages import STYLES, Message, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.games.base import (
    SURRENDER,
    BankedHand,
    Game,
    Outcome,
    Result,
    Turn,
    illegal,
    no_double_after_split,
    no_splits_or_doubles,
    no_surrender,
    too_many_splits,
)
from dealerassist.rules.banked.request import UNREAD, Request
from dealerassist.rules.settings import Options

OUTCOMES: tuple[Outcome, ...] = ("win", "push", "lose")
NATURAL = "natural"
_READ: dict[str, Result] = {
    "win": Result("win", (logged("read-win", "The dealer read a win.")(),)),
    "push": Result("push", (logged("read-push", "The dealer read a push.")(),)),
    "lose": Result("lose", (logged("read-loss", "The dealer read a loss.")(),)),
}
_READ_NATURAL = Result("win", (logged("read-natural", "The dealer read a natural.")(),), natural=True)
_READ_SURRENDER = Result("lose", (logged("read-surrender", "The dealer read a surrender.")(),), surrendered=True)
_READING_WORDS = {
    "win": say("win"),
    "push": say("push"),
    "lose": say("lose"),
    "natural": say("natural"),
    "surrender": say("surrender"),
}


def _reading_in_words(text: str) -> Message:
    """As it was written, such as "+win | lose", with each word ready to be translated."""
    parts = [_READING_WORDS.get(part, part) for part in re.split(r"([a-z]+)", text)]
    return say("{parts:joined}", parts=parts)


STYLES["reading"] = _reading_in_words
_ALL_PUSH = logged("all-push", "The banker's hand is {hand}, so every wager pushes.")
_READING = re.compile(rf"\s*(\+?)\s*({'|'.join((*OUTCOMES, NATURAL, SURRENDER))})\s*", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Showdown:
    banker: BankedHand | None  # or the coup
    hands: dict[int, BankedHand]  # of the seats whose pieces are known
    results: dict[int, tuple[Result, ...]]  # of the seats that are not unread
    all_push: bool = False


def dealers_reading(game: Game[Any], text: str) -> tuple[Result, ...] | None:
    """The results, if the text is the dealer's own reading and not pieces."""
    parts = [_READING.fullmatch(part) for part in text.split("|")]
    read = [(part[2].lower(), bool(part[1])) for part in parts if part]
    if len(read) < len(parts):
        return None
    raised = len(read) > 1 or any(doubled for _, doubled in read)
    natural = any(word == NATURAL for word, _ in read)
    if natural and not game.has_naturals:
        raise Refusal("impossible-hand", say("{game} has no naturals.", game=game.label))
    if raised and game.max_hands == 1:
        raise no_splits_or_doubles(game)
    if len(read) > game.max_hands:
        raise too_many_splits(game)
    if natural and raised:
        raise illegal(say("A natural is never split or doubled, and after a split it is an ordinary hand."))
    if natural:
        return (_READ_NATURAL,)
    if any(word == SURRENDER for word, _ in read):
        if not game.has_surrender:
            raise no_surrender()
        if raised:
            raise illegal(say("A hand that is split or doubled is not surrendered."))
        return (_READ_SURRENDER,)
    if len(read) > 1 and any(doubled for _, doubled in read) and not game.doubles_after_split:
        raise no_double_after_split()
    return tuple(replace(_READ[word], doubled=doubled) for word, doubled in read)


def written_reading(results: Sequence[Result]) -> str:
    if results[0].surrendered:
        return SURRENDER
    return " | ".join(NATURAL if r.natural else f"{'+' if r.doubled else ''}{r.outcome}" for r in results)


def show_down(request: Request, options: Options) -> Showdown:
    game = request.game
    if game.has_coup:
        return Showdown(read_coup(game, options, request.coup) if request.coup else None, {}, {})
    banker_seat = request.banker_seat
    written = {seat.seat: seat.hand for seat in request.seats}
    if request.house and request.house.wager:
        written[request.house.seat] = request.house.hand
    texts = {} if request.banker_hand is None else {banker_seat: request.banker_hand}
    readings: dict[int, tuple[Result, ...]] = {}
    for seat, text in written.items():
        with _naming(seat, banker_seat):
            if reading := dealers_reading(game, text):
                readings[seat] = reading
            elif text.strip().lower() != UNREAD:
                texts[seat] = text
    hands = read_hands(game, options, texts, banker_seat)
    if hands and banker_seat not in hands and not request.banker_pushes:
        why = say("Seat {seat}'s hand cannot be compared until the banker's is given.", seat=min(hands))
        raise Refusal("bad-request", why)
    if written and hands:
        # An unread seat is left out: it may hold a natural, so it cannot make a banker's stand illegal.
        played: list[BankedHand | Sequence[Result]] = [hand for seat, hand in hands.items() if seat != banker_seat]
        played += readings.values()
        live_bets = (placed.bet for seat in request.seats if not seat.is_dead for placed in seat.bets)
        check_draws(game, options, hands, banker_seat, banker_may_stop(game, options, played, live_bets))
    banker = hands.pop(banker_seat, None)
    if banker and banker.natural:
        _check_nobody_surrenders(request, readings)
    if _pushes_every_wager(request, banker):
        push = Result("push", (_ALL_PUSH(hand=game.pushing_hand(options)),))
        return Showdown(banker, hands, dict.fromkeys(written, (push,)), all_push=True)
    return Showdown(banker, hands, readings | {seat: game.compare(h, banker, options) for seat, h in hands.items()})


def _check_nobody_surrenders(request: Request, readings: Mapping[int, Sequence[Result]]) -> None:
    """Against the banker's natural. A surrender that is written with its cards is checked with their draws."""
    for seat in request.seats:
        if seat.seat in readings and readings[seat.seat][0].surrendered and not seat.floor:
            raise illegal(say("Seat {seat}: There is no surrender against the banker's natural.", seat=seat.seat))


def _pushes_every_wager(request: Request, banker: BankedHand | None) -> bool:
    if banker is None:
        return request.banker_pushes
    pushes = request.game.pushes_every_wager(banker, request.options)
    if request.banker_pushes and not pushes:
        pushing = request.game.pushing_hand(request.options)
        why = say("The banker has {hand}, which is not {pushing}.", hand=banker.makes, pushing=pushing)
        raise Refusal("impossible-hand", why)
    return pushes


def banker_may_stop(
    game: Game[Any], options: Options, played: Iterable[BankedHand | Sequence[Result]], bets: Iterable[str | None]
) -> bool:
    """`played` has each seat's hand or the dealer's reading of it, and `bets` the bonus bets that have action."""
    must_finish = any(BETS[bet].banker_must_finish for bet in bets if bet in BETS)
    return not must_finish and not any(game.waits_for_the_banker(each, options) for each in played)


def read_coup(game: Game[Any], options: Options, text: str) -> BankedHand:
    coup: BankedHand = game.read(text, options)
    game.check_seen(Counter(coup.pieces), options)
    game.check_draws(coup, Turn(options))
    return coup


def read_hands(game: Game[Any], options: Options, texts: Mapping[int, str], banker_seat: int) -> dict[int, BankedHand]:
    """The hands by seat, if one set or shoe could have dealt them all."""
    hands: dict[int, BankedHand] = {}
    seen: Counter[str] = Counter()
    for seat, text in texts.items():
        with _naming(seat, banker_seat):
            hands[seat] = game.read(text, options, seat == banker_seat)
            seen.update(hands[seat].pieces)
            game.check_seen(seen, options)
    return hands


def check_draws(
    game: Game[Any],
    options: Options,
    hands: Mapping[int, BankedHand],
    banker_seat: int,
    banker_may_stop: bool,
    up_card: str | None = None,
) -> None:
    for seat, hand in hands.items():
        with _naming(seat, banker_seat):
            turn = Turn(
                options,
                is_banker=seat == banker_seat,
                banker=hands.get(banker_seat),
                banker_may_stop=banker_may_stop,
                up_card=up_card,
            )
            game.check_draws(hand, turn)


@contextmanager
def _naming(seat: int, banker_seat: int) -> Iterator[None]:
    """Put the seat in front of any refusal."""
    try:
        yield
    except Refusal as refusal:
        if seat == banker_seat:
            named = say("The banker's hand in seat {seat}: {why}", seat=seat, why=refusal.message)
        else:
            named = say("Seat {seat}: {why}", seat=seat, why=refusal.message)
        raise Refusal(refusal.code, named) from None
