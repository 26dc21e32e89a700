"""Reading the cards that a request puts on the table."""

from collections import Counter
from collections.abc import Iterable, Mapping

from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import JOKER, read_card

JOKER_UP = f"{JOKER}^"


def impossible(whose: str, why: str) -> Refusal:
    return Refusal("impossible-hand", f"{whose}: {why}")


def read_cards(text: str, whose: str, deck: Mapping[str, int], joker_up: bool = False) -> list[str]:
    cards = []
    for piece in text.replace(",", " ").split():
        try:
            card = JOKER_UP if joker_up and piece.lower() in ("jk^", "joker^") else read_card(piece)
        except Refusal as refusal:
            raise impossible(whose, refusal.detail) from None
        if card[:2] not in deck:
            raise impossible(whose, f"{card} is not in this game's deck.")
        cards.append(card)
    return cards


def require_count(cards: list[str], whose: str, least: int, most: int) -> None:
    if not least <= len(cards) <= most:
        wanted = least if least == most else f"{least} to {most}" if least else f"at most {most}"
        raise impossible(whose, f"it has {len(cards)} card{'s' * (len(cards) != 1)}, and needs {wanted}.")


def require_supply(held: Iterable[tuple[str, list[str]]], deck: Mapping[str, int]) -> None:
    seen = Counter[str]()
    for whose, cards in held:
        for card in (card[:2] for card in cards):
            seen[card] += 1
            if seen[card] > deck[card]:
                raise impossible(
                    whose, f"that makes {seen[card]} of {card} on the table, and the deck has {deck[card]}."
                )


def require_distinct_seats(seats: list[int]) -> None:
    for seat in (seat for seat in seats if seats.count(seat) > 1):
        raise Refusal("bad-request", f"Seat {seat} is given twice.")
