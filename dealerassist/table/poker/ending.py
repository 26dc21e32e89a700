"""Closing a hand: with a ruling, with one tap, or as a misdeal."""

from dataclasses import replace
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.ruling import REVISION
from dealerassist.table import boxes_and_trays, floor, floor_commands, floor_events
from dealerassist.table import commands as c
from dealerassist.table.closing import Forgone, RoundCollected, RoundSettled
from dealerassist.table.event import Event
from dealerassist.table.guards import needs_supervisor, out_of_order, require_supervisor, supervisor_at
from dealerassist.table.misdeal import void
from dealerassist.table.parties import THE_TABLE
from dealerassist.table.poker import blinds, live_ruling
from dealerassist.table.poker.apply import apply_to_play, with_event
from dealerassist.table.poker.events import Awarded, ButtonPassed, CarryRestated
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import Carried, PokerHand, PokerTable
from dealerassist.table.wagers import Part, Wager

PENALTIES = 2  # the spot that a seat's penalties are filed under


def collection(game: Procedure) -> int:
    """What is dropped. A pot that is smaller than the collection gives only what it has."""
    return game.hand.ruling.collection_taken(game.hand.fee) if game.hand.ruling else game.hand.fee


def _closing(game: Procedure, ruled: bool, fee: int | None) -> dict[str, Any]:
    """The fields of `RoundClosed`. `fee` is None for a misdeal.

    Every player has a wager, which is 0 if the result was not entered.
    """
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
        "collection": fee or 0,
        "rates": ((fee, 1),) if fee else (),
        "forgone": (Forgone(THE_TABLE, hand.waived, hand.collection),) if hand.waived and fee is not None else (),
        "box": table.box.placed if table.box else None,
        "deck": table.deck,
        "undos": table.undos,
    }


def close(game: Procedure, command: c.Close, context: c.Context) -> list[Event]:
    table, hand = game.table, game.hand
    fee = collection(game)
    if ruling := hand.ruling:
        carried = table.play.carried.after(hand.players, hand.legs, ruling)
        settled = RoundSettled(
            **_closing(game, ruled=True, fee=fee), revision=REVISION, request=game.request(), ruling=ruling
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
    collected = RoundCollected(**_closing(game, ruled=False, fee=fee), request=request, signed_by=signer)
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
    """The button stays, and no collection is due."""
    return void(game.table, command, context, _closing(game, ruled=False, fee=None))


def waive(game: Procedure, command: floor_commands.Waive, context: c.Context) -> list[Event]:
    if command.seat or command.spot > 1:
        raise Refusal("bad-request", say("A poker hand has one collection, so give no seat or spot."))
    floor.require_published(command.reason, context)
    if not game.hand.fee:
        raise Refusal("no-change", say("No collection is due on this hand."))
    return [floor_events.FeeWaived(THE_TABLE, command.reason, require_supervisor(game.table, context))]


def hold(game: Procedure, command: floor_commands.HoldRound, context: c.Context) -> list[Event]:
    return floor.hold(game.table, command, context)
