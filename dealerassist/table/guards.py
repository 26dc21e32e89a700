"""Checks that several commands share."""

from dealerassist.rules.refusal import Refusal
from dealerassist.table.commands import Context
from dealerassist.table.state import Banker, Table


def out_of_order(detail: str) -> Refusal:
    return Refusal("out-of-order", detail)


def need_seat(table: Table, seat: int) -> None:
    if not 1 <= seat <= table.game.seats:
        raise Refusal("bad-request", f"There is no seat {seat}: this table has {table.game.seats}.")


def need_player(table: Table, seat: int) -> int:
    need_seat(table, seat)
    if seat not in table.play.seats:
        raise Refusal("seat-empty", f"Seat {seat} is empty.")
    return table.play.seats[seat]


def need_banker(table: Table) -> Banker:
    if table.round.banker is None:
        raise out_of_order("Nobody has the bank yet. Offer it first.")
    return table.round.banker


def need_open_bets(table: Table) -> None:
    if table.round.bets_closed:
        raise Refusal("bets-closed", "No more bets has been called.")


def signature_for_money(table: Table, context: Context, what: str) -> int | None:
    """Who signs for a change to a wager or a stake: nobody while bets are open, and a supervisor after that."""
    if not table.round.bets_closed:
        return None
    if context.signer:
        return context.signer
    if table.dealt:
        raise Refusal("needs-supervisor", f"The deal has begun, so changing {what} takes a supervisor's PIN.")
    raise Refusal(
        "bets-closed", f"No more bets has been called, so {what} cannot change. If that was a mis-tap, undo it."
    )
