"""Deciding the floor's commands that are the same at every table."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.table import floor_commands as c
from dealerassist.table import floor_events as e
from dealerassist.table.base import BaseTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.guards import (
    out_of_order,
    require_seat,
    require_supervisor,
)


def label_of(text: str) -> str:
    """A box's or a deck's number is found again however it is typed."""
    if not text.strip():
        raise Refusal("bad-request", say("A box or a deck needs its number."))
    return " ".join(text.upper().split())


def change_deck(table: BaseTable, command: c.ChangeDeck, context: Context) -> list[Event]:
    if table.dealing:
        raise out_of_order(say("A hand is being dealt. Change it when the round has closed."))
    if label_of(command.deck) == table.deck:
        raise Refusal("no-change", say("{deck} is the one in play.", deck=table.deck))
    return [e.DeckChanged(label_of(command.deck), table.deck)]


def call_floor(table: BaseTable, command: c.CallFloor, context: Context) -> list[Event]:
    if table.call and not command.approval:
        raise Refusal("no-change", say("The floor has been called."))
    return [e.FloorCalled(command.approval, command.note)]


def answer_call(table: BaseTable, command: c.AnswerCall, context: Context) -> list[Event]:
    if not table.call:
        raise Refusal("no-change", say("No call is waiting."))
    return [e.CallAnswered()]


def hold(table: BaseTable, command: c.HoldRound, context: Context) -> list[Event]:
    if table.hold:
        raise Refusal("no-change", say("The round is already on hold."))
    if not table.opened:
        raise out_of_order(say("No round is open. Record a dispute over a closed round on that round's page."))
    return held(table, command)


def held(table: BaseTable, command: c.HoldRound) -> list[Event]:
    patron = None
    if command.seat:
        require_seat(table, command.seat)
        patron = table.seats.get(command.seat)
    return [e.RoundHeld(command.complaint, command.seat, patron)]


def decide_dispute(table: BaseTable, command: c.DecideDispute, context: Context) -> list[Event]:
    if not table.hold:
        raise out_of_order(say("The table is not on hold."))
    return [e.DisputeDecided(table.hold, command.decision, require_supervisor(table, context), table.complainant)]


def require_published(reason: str, context: Context) -> None:
    reasons = list(context.waiver_reasons())
    if not reasons:
        raise Refusal(
            "bad-request", say("{given} is not one of the room's reasons. It has published none.", given=quoted(reason))
        )
    if reason not in reasons:
        raise Refusal(
            "bad-request",
            say(
                "{given} is not one of the room's reasons. They are: {reasons:semicolons}.",
                given=quoted(reason),
                reasons=reasons,
            ),
        )
