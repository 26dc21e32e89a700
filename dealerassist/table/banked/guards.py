"""Checks that several of a banked table's commands share."""

from dealerassist.common.refusal import Refusal
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.guards import needs_supervisor, out_of_order, supervisor_at
from dealerassist.table.wagers import Banker


def require_banker(table: BankedTable) -> Banker:
    if table.round.banker is None:
        raise out_of_order("Nobody has the bank yet. Offer it first.")
    return table.round.banker


def require_player_bank(table: BankedTable) -> None:
    if table.rules.house_bank:
        raise out_of_order("The house banks at this table.")


def second_third_party(table: BankedTable, context: Context, patron: int) -> bool:
    """Whether this patron would be one, where the clock allows a table only one. Refuses if it is enforced."""
    if table.rules.options["rotation_clock"] == "off" or not context.facts(patron).third_party:
        return False
    banking = (part.patron for bank in table.round.banks for part in bank.parts if part.patron)
    second = any(context.facts(other).third_party for other in {*table.seats.values(), *banking} - {patron})
    if second and table.rules.options["rotation_clock"] == "enforce":
        raise Refusal("second-third-party", "This table already has a third-party player, and may have only one.")
    return second


def require_open_bets(table: BankedTable) -> None:
    if table.round.bets_closed:
        raise Refusal("bets-closed", "No more bets has been called.")


def signature_for_money(table: BankedTable, context: Context, what: str) -> int | None:
    """Who signs for a change to a wager or a stake: nobody while bets are open, and a supervisor after that."""
    if not table.round.bets_closed:
        return None
    if supervisor := supervisor_at(table, context):
        return supervisor
    if table.dealt:
        raise needs_supervisor(f"The deal has begun, so changing {what}")
    raise Refusal(
        "bets-closed", f"No more bets has been called, so {what} cannot change. If that was a mis-tap, undo it."
    )
