"""Checks that several commands share."""

from collections.abc import Iterable

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.table.base import BaseTable, Box
from dealerassist.table.commands import Context
from dealerassist.table.signing import Signer, supervisor_for


def needs_supervisor(message: Message) -> Refusal:
    return Refusal("needs-supervisor", message)


def out_of_order(message: Message) -> Refusal:
    return Refusal("out-of-order", message)


def require_seat(table: BaseTable, seat: int) -> None:
    if not 1 <= seat <= table.seat_count:
        raise Refusal(
            "bad-request", say("There is no seat {seat}: this table has {count}.", seat=seat, count=table.seat_count)
        )


def require_player(table: BaseTable, seat: int) -> int:
    require_seat(table, seat)
    if seat not in table.seats:
        raise Refusal("seat-empty", say("Seat {seat} is empty.", seat=seat))
    return table.seats[seat]


def require_empty(table: BaseTable, seat: int) -> None:
    require_seat(table, seat)
    if seat in table.seats:
        raise Refusal("seat-taken", say("Seat {seat} is taken.", seat=seat))


def require_open_table(table: BaseTable) -> Box:
    if table.box is None:
        raise out_of_order(
            say("Table {table} is closed. It opens with a drop box, a tray count and two signatures.", table=table.id)
        )
    return table.box


def require_not_barred(context: Context, patrons: Iterable[int | None]) -> None:
    if any(patron and context.facts(patron).barred for patron in patrons):
        raise Refusal("barred", say("That patron is barred, and can neither bet nor bank. Call the floor."))


def signers(context: Context) -> tuple[Signer | None, Signer | None]:
    """Who sent a command, and whose PIN came with it."""
    second = context.signer or context.witness
    return (
        Signer(context.dealer.staff, context.supervises) if context.dealer else None,
        Signer(second, supervises=second == context.signer) if second else None,
    )


def supervisor_at(table: BaseTable, context: Context) -> int | None:
    """The supervisor behind a command: the one who signed, or else the sender. Never one who dealt this round."""
    sender, second = signers(context)
    dealers = [each.staff for each in (sender, second) if each and table.has_dealt(each.staff)]
    return supervisor_for("live round", sender, second, dealers)


def require_supervisor(table: BaseTable, context: Context) -> int:
    if supervisor := supervisor_at(table, context):
        return supervisor
    raise Refusal("needs-supervisor", say("That takes a supervisor who has dealt no part of this round."))
