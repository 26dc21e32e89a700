"""Reading every hand in a request, and finding each seat's results."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from dealerassist.common.messages import logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games.base import (
    BankedHand,
    Game,
    Outcome,
    Result,
    Turn,
    illegal,
    no_splits_or_doubles,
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
_READING = re.compile(rf"\s*(\+?)\s*({'|'.join((*OUTCOMES, NATURAL))})\s*", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Showdown:
    banker: BankedHand | None
    hands: dict[int, BankedHand]  # of the seats whose pieces are known
    results: dict[int, tuple[Result, ...]]  # of the seats that are not unread


def dealers_reading(game: Game[Any], text: str) -> tuple[Result, ...] | None:
    """The results, if the text is the dealer's own reading and not pieces."""
    parts = [_READING.fullmatch(part) for part in text.split("|")]
    read = [(part[2].lower(), bool(part[1])) for part in parts if part]
    if len(read) < len(parts):
        return None
    raised = len(read) > 1 or any(doubled for _, doubled in read)
    natural = any(word == NATURAL for word, _ in read)
    if natural and not game.has_naturals:
        raise Refusal("impossible-hand", say("{game} has no naturals.", game=game.name))
    if raised and game.max_hands == 1:
        raise no_splits_or_doubles(game)
    if len(read) > game.max_hands:
        raise too_many_splits(game)
    if natural and raised:
        raise illegal(say("A natural is never split or doubled, and after a split it is an ordinary hand."))
    if natural:
        return (_READ_NATURAL,)
    return tuple(replace(_READ[word], doubled=doubled) for word, doubled in read)


def written_reading(results: Sequence[Result]) -> str:
    return " | ".join(NATURAL if r.natural else f"{'+' if r.doubled else ''}{r.outcome}" for r in results)


def show_down(request: Request, options: Options) -> Showdown:
    game = request.game
    banker_seat = request.banker_seat
    texts = {} if request.banker_hand is None else {banker_seat: request.banker_hand}
    readings: dict[int, tuple[Result, ...]] = {}
    for seat in request.seats:
        with _naming(seat.seat, banker_seat):
            if reading := dealers_reading(game, seat.hand):
                readings[seat.seat] = reading
            elif seat.hand.strip().lower() != UNREAD:
                texts[seat.seat] = seat.hand
    hands = read_hands(game, options, texts, banker_seat)
    if hands and banker_seat not in hands:
        why = say("Seat {seat}'s hand cannot be compared until the banker's is given.", seat=min(hands))
        raise Refusal("bad-request", why)
    if request.seats:
        # An unread seat is left out of this list: it may hold a natural, so it cannot make a banker's stand illegal.
        naturals = [hand.natural for seat, hand in hands.items() if seat != banker_seat]
        naturals += [results[0].natural for results in readings.values()]
        check_draws(game, options, hands, banker_seat, all(naturals))
    banker = hands.pop(banker_seat, None)
    return Showdown(banker, hands, readings | {seat: game.compare(h, banker, options) for seat, h in hands.items()})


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
    all_naturals: bool,
    up_card: str | None = None,
) -> None:
    for seat, hand in hands.items():
        with _naming(seat, banker_seat):
            turn = Turn(
                options,
                is_banker=seat == banker_seat,
                banker=hands.get(banker_seat),
                all_naturals=all_naturals,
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
