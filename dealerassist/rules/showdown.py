"""Reading every hand in a request, and finding each seat's result."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from dealerassist.rules.games.base import Game, Hand, Result
from dealerassist.rules.refusal import Refusal
from dealerassist.rules.request import UNREAD, Request
from dealerassist.rules.settings import Options

READINGS = {
    "win": Result("win", "The dealer read a win."),
    "push": Result("push", "The dealer read a push."),
    "lose": Result("lose", "The dealer read a loss."),
}


@dataclass(frozen=True, slots=True)
class Showdown:
    banker: Hand | None
    hands: dict[int, Hand]  # of the seats whose pieces are known
    results: dict[int, Result]  # of the seats that are not unread


def show_down(request: Request) -> Showdown:
    game, options = request.game, request.options
    words = {seat.seat: seat.hand.strip().lower() for seat in request.seats}
    texts = {} if request.banker_hand is None else {request.banker_seat: request.banker_hand}
    texts |= {seat.seat: seat.hand for seat in request.seats if words[seat.seat] not in (UNREAD, *READINGS)}
    hands = read_hands(game, options, texts, request.banker_seat)
    banker = hands.pop(request.banker_seat, None)
    if hands and not banker:
        raise Refusal("bad-request", f"Seat {min(hands)}'s hand cannot be compared until the banker's is given.")
    results = {seat: READINGS[word] for seat, word in words.items() if word in READINGS}
    return Showdown(banker, hands, results | {seat: game.compare(h, banker, options) for seat, h in hands.items()})


def read_hands(game: Game[Any], options: Options, texts: Mapping[int, str], banker_seat: int) -> dict[int, Hand]:
    """The hands by seat, if one set of pieces could have dealt them all."""
    hands: dict[int, Hand] = {}
    seen: Counter[str] = Counter()
    for seat, text in texts.items():
        try:
            hands[seat] = game.read(text, options)
            take(game, options, seen, hands[seat].pieces)
        except Refusal as refusal:
            whose = f"The banker's hand in seat {seat}" if seat == banker_seat else f"Seat {seat}"
            raise Refusal(refusal.code, f"{whose}: {refusal.detail}") from None
    return hands


def take(game: Game[Any], options: Options, seen: Counter[str], pieces: Iterable[str]) -> None:
    """Count pieces as seen, and refuse one more than the game has."""
    supply = game.supply(options)
    for piece in pieces:
        seen[piece] += 1
        if seen[piece] > supply[piece]:
            raise Refusal(
                "impossible-hand",
                f"That puts {seen[piece]} of the {piece} on the table, and the game has only {supply[piece]}.",
            )
