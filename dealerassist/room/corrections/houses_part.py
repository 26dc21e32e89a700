"""The house's hand and wager, or its co-bank, in a closed round that a player banked at its table."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections.figures import Changes
from dealerassist.rules.banked.request import UNREAD, House, Request
from dealerassist.rules.banked.showdown import read_hands
from dealerassist.rules.settings import Options
from dealerassist.table.wagers import Wager


def house_after(request: Request, changes: Changes, wagers: Sequence[Wager]) -> House | None:
    """A correction does not change who banked, so it neither brings the house in nor takes it out."""
    was = request.house
    if was is None:
        if changes.house:
            why = "The house has a wager, or co-banks, only in a round that a player banks at its table."
            raise Refusal("bad-request", why, field="house")
        return None
    for wager in wagers:
        if wager.seat == was.seat:
            why = f"Seat {was.seat} is the house's, and cannot hold a player's wager."
            raise Refusal("bad-request", why, field=f"wager-{wager.seat}-{wager.spot}")
    now = replace(was, wager=changes.house.wager if changes.house else was.wager)
    hand = changes.hands.get(was.seat, was.hand)
    if now.wager:
        return replace(now, hand=hand)
    if hand not in (was.hand, UNREAD):
        raise Refusal("bad-request", "The house has no hand of its own when it co-banks.", field=f"hand-{was.seat}")
    return replace(now, hand=UNREAD)


def require_the_house_way(before: Request, after: Request, options: Options) -> None:
    """Of a co-bank's hand, if either is new."""
    is_co_bank = after.house and not after.house.wager
    if not (is_co_bank and after.banker_hand) or (before.house, before.banker_hand) == (after.house, after.banker_hand):
        return
    seat = after.banker_seat
    as_given, by_the_house = (
        read_hands(after.game, options, {seat: text}, seat)[seat]
        for text in (after.banker_hand, after.banker_hand.replace("/", " "))
    )
    if as_given.makes != by_the_house.makes:
        why = f"A co-bank's hand is set the house way, which is {by_the_house.text}."
        raise Refusal("bad-request", why, field=f"hand-{seat}")
