"""Closing a hand: with a ruling, with one tap, or as a misdeal."""

from dataclasses import replace
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.ruling import REVISION
from dealerassist.table import boxes_and_trays, floor, floor_commands, floor_events
from dealerassist.table import commands as c
from dealerassist.table.closing import RoundCollected, RoundSettled
from dealerassist.table.event import Event
from dealerassist.table.guards import needs_supervisor, out_of_order, require_seat, require_supervisor, supervisor_at
from dealerassist.table.misdeal import void
from dealerassist.table.parties import THE_TABLE, Party, wager_at
from dealerassist.table.poker import blinds, live_ruling
from dealerassist.table.poker.apply import apply_to_play, with_event
from dealerassist.table.poker.bill import Bill
from dealerassist.table.poker.events import Awarded, ButtonPassed, CarryRestated
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import Carried, PokerHand, PokerTable
from dealerassist.table.wagers import Part, Wager

PENALTIES = 2  # the spot that a seat's penalties are filed under


def _closing(game: Procedure, ruled: bool, bill: Bill) -> dict[str, Any]:
    """The fields of `RoundClosed`. Every player has a wager, which is 0 if the result was not entered."""
    table, hand = game.table, game.hand
    wagers = []
    for seat, patron in sorted(hand.players.items()):
        wagers.append(Wager(seat, 1, (Part(patron, hand.staked(seat) if ruled else 0),)))
        if ruled and hand.paid(seat):
            wagers.append(Wager(seat, PENALTIES, (Part(patron, sum(hand.paid(seat))),)))
    return {
        "kind": "poker",
        "rules_version": table.rules.version,
        "wagers": tuple(wagers),
        **bill.as_fields(),
        "box": table.box.placed if table.box else None,
        "deck": table.deck,
        "undos": table.undos,
    }


def close(game: Procedure, command: c.Close, context: c.Context) -> list[Event]:
    table, hand = game.table, game.hand
    if ruling := hand.ruling:
        carried = table.play.carried.after(hand.players, hand.legs, ruling)
        settled = RoundSettled(
            **_closing(game, ruled=True, bill=game.bill), revision=REVISION, request=game.request(), ruling=ruling
        )
        return [_passed(game, carried), settled]
    if not table.paid and (paid := game.already_paid()):
        awarded = Awarded(paid)
        return [awarded, *close(live_ruling.procedure(with_event(table, awarded)), command, context)]
    if hand.dead and table.play.carried.amount:
        raise out_of_order(say("{amount:dollars} was carried into this pot, so enter who wins it.", amount=hand.dead))
    signer = supervisor_at(table, context) if table.paid else None
    if table.paid and not signer:  # otherwise a dealer alone could take a result out of the record
        raise needs_supervisor(
            say(
                "A result was given, so closing without one "
                "takes the PIN of a supervisor who has dealt no part of this round."
            )
        )
    request = {**game.terms(), "seats": []}
    collected = RoundCollected(**_closing(game, ruled=False, bill=game.bill), request=request, signed_by=signer)
    return [_passed(game, Carried()), collected]


def _passed(game: Procedure, carried: Carried) -> ButtonPassed:
    """At dealer's choice the button picks the game, so there the blinds follow the button."""
    table, hand, play = game.table, game.hand, game.table.play
    posted = hand.blinds if table.rules.game_id == hand.game else ()
    missed = sorted(
        {*play.passing, *(seat for seat in play.missed if seat not in hand.players or table.has_left(seat))}
    )
    passed = ButtonPassed(game.next_button(), posted, tuple(missed), carried)
    following = replace(table, play=replace(apply_to_play(play, passed), hand=PokerHand()))
    return replace(passed, seat=blinds.button(following) or hand.button)


def close_table(table: PokerTable, command: floor_commands.CloseTable, context: c.Context) -> list[Event]:
    closed = boxes_and_trays.close_table(table, command, context)
    carried = table.play.carried
    if carried.amount:
        return [CarryRestated(carried, Carried(), corrected_round=None), *closed]
    return closed


def misdeal(game: Procedure, command: c.Misdeal, context: c.Context) -> list[Event]:
    """The button stays, and nothing is due but any time."""
    return void(game.table, command, context, _closing(game, ruled=False, bill=game.bill.after_a_misdeal()))


def waive(game: Procedure, command: floor_commands.Waive, context: c.Context) -> list[Event]:
    """The hand's collection, or at a table that collects by time, one player's. A jackpot drop is never waived."""
    by_time = bool(game.rules.time_collection)
    if command.spot > 1 or by_time != bool(command.seat):
        if by_time:
            raise Refusal("bad-request", say("This table collects by time, so give the player's seat, and no spot."))
        raise Refusal("bad-request", say("A poker hand has one collection, so give no seat or spot."))
    floor.require_published(command.reason, context)
    payer = _time_payer(game, command.seat) if command.seat else THE_TABLE
    if payer == THE_TABLE and not game.bill.hand_fee:
        raise Refusal("no-change", say("No collection is due on this hand."))
    return [floor_events.FeeWaived(payer, command.reason, require_supervisor(game.table, context))]


def _time_payer(game: Procedure, seat: int) -> Party:
    """Time is charged to the seat that a player had as the hand opened. They may have moved or left since."""
    require_seat(game.table, seat)
    owing = {each.patron: each.seat for each in game.bill.from_seats if each.what == "time"}
    patron = game.table.seats.get(seat) or game.bill.charges.payers.get(seat)
    if patron not in owing:
        raise Refusal("no-change", say("No time is due from seat {seat} with this hand.", seat=seat))
    return wager_at(owing[patron], 1)
