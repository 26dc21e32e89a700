"""Reading the cards that a request puts on the table."""

from collections import Counter
from collections.abc import Iterable, Mapping

from dealerassist.common.messages import Message, say, say_count
from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import JOKER, read_card

JOKER_UP = f"{JOKER}^"

# The `whose` of a function here opens its refusals: a seat, or one of these.
THE_BOARD = say("The board")
THE_UP_CARDS = say("The up cards")


def seat_name(seat: int) -> Message:
    return say("Seat {seat}", seat=seat)


def impossible(whose: Message | str, why: Message | str) -> Refusal:
    return Refusal("impossible-hand", say("{whose}: {why}", whose=whose, why=why))


def read_cards(text: str, whose: Message | str, deck: Mapping[str, int], joker_up: bool = False) -> list[str]:
    cards = []
    for piece in text.replace(",", " ").split():
        try:
            card = JOKER_UP if joker_up and piece.lower() in ("jk^", "joker^") else read_card(piece)
        except Refusal as refusal:
            raise impossible(whose, refusal.message) from None
        if _in_the_deck(card) not in deck:
            raise impossible(whose, say("{card} is not in this game's deck.", card=card))
        cards.append(card)
    return cards


def _in_the_deck(card: str) -> str:
    """A joker dealt face up is the deck's one joker."""
    return JOKER if card == JOKER_UP else card


def require_count(cards: list[str], whose: Message | str, least: int, most: int) -> None:
    count = len(cards)
    if least <= count <= most:
        return
    if least == most:
        why = say_count(
            "it has {count} card, and needs {needed}.", "it has {count} cards, and needs {needed}.", count, needed=most
        )
    elif least:
        why = say_count(
            "it has {count} card, and needs {least} to {most}.",
            "it has {count} cards, and needs {least} to {most}.",
            count,
            least=least,
            most=most,
        )
    else:
        why = say_count(
            "it has {count} card, and needs at most {most}.",
            "it has {count} cards, and needs at most {most}.",
            count,
            most=most,
        )
    raise impossible(whose, why)


def require_supply(held: Iterable[tuple[Message | str, list[str]]], deck: Mapping[str, int]) -> None:
    seen = Counter[str]()
    for whose, cards in held:
        for card in map(_in_the_deck, cards):
            seen[card] += 1
            if seen[card] > deck[card]:
                why = say(
                    "that makes {count} of {card} on the table, and the deck has {supply}.",
                    count=seen[card],
                    card=card,
                    supply=deck[card],
                )
                raise impossible(whose, why)


def require_distinct_seats(seats: list[int]) -> None:
    for seat in seats:
        if seats.count(seat) > 1:
            raise Refusal("bad-request", say("Seat {seat} is given twice.", seat=seat))
