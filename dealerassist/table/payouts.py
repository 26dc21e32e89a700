"""What the dealer is told to do with a wager: PAY, TAKE, PUSH or NO ACTION."""

from collections.abc import Iterable, Sequence
from functools import reduce

from dealerassist.common.messages import STYLES, Message, say
from dealerassist.common.money import signed_dollars
from dealerassist.rules.banked.answer import Settlement


def verdict(row: Settlement) -> Message:
    if row.cover == "none":
        return say("NO ACTION")
    if row.outcome == "push":
        return say("PUSH")
    if row.outcome == "win":
        # Translators: PAY, TAKE and their like are what the dealer does. They often follow a seat's name, so in a
        # language with no imperative, say "you", or the seat will seem to pay.
        return say("PAY {amount:dollars}", amount=abs(row.net))
    return say("TAKE {amount:dollars}", amount=abs(row.net))


def call(row: Settlement) -> Message:
    return say("{verdict} (partial)", verdict=verdict(row)) if row.cover == "partial" else verdict(row)


def _place(seat_and_spot: Sequence[int]) -> Message:
    seat, spot = seat_and_spot
    if spot == 1:
        return say("seat {seat}", seat=seat)
    return say("seat {seat}, backline {backline}", seat=seat, backline=spot - 1)


def _seats(seats: Iterable[int]) -> Message:
    *most, last = seats
    if most:
        return say("seats {most:commas} and {last}", most=most, last=last)
    return say("seat {seat}", seat=last)


def _between_dots(calls: Sequence[Message]) -> Message:
    return reduce(lambda one, other: say("{one} · {other}", one=one, other=other), calls)


STYLES.update(place=_place, seats=_seats, dots=_between_dots, signed_dollars=signed_dollars)


def place(seat: int, spot: int) -> str:
    """In English. A message says `{place:place}`, and gives the seat and the spot as a list."""
    return str(_place([seat, spot]))


def seats_in_words(seats: Iterable[int]) -> str:
    """In English. A message says `{seats:seats}`."""
    return str(_seats(seats))


def payment(net: int) -> Message:
    if net > 0:
        return say("PAY {amount:dollars}", amount=net)
    if net < 0:
        return say("TAKE {amount:dollars}", amount=-net)
    return say("nothing")
