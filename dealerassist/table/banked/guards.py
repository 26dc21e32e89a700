"""Checks that several of a banked table's commands share."""

from typing import Literal

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.guards import needs_supervisor, out_of_order, supervisor_at
from dealerassist.table.wagers import Banker, Parts

_DEAL_HAS_BEGUN = {
    "stake": say(
        "The deal has begun, so changing a stake takes the PIN of a supervisor who has dealt no part of this round."
    ),
    "wager": say(
        "The deal has begun, so changing a wager takes the PIN of a supervisor who has dealt no part of this round."
    ),
}
_BETS_ARE_CLOSED = {
    "stake": say("No more bets has been called, so a stake cannot change. If that was a mis-tap, undo it."),
    "wager": say("No more bets has been called, so a wager cannot change. If that was a mis-tap, undo it."),
}


def require_banker(table: BankedTable) -> Banker:
    if table.round.banker is None:
        raise out_of_order(say("Nobody has the bank yet. Offer it first."))
    return table.round.banker


def require_player_bank(table: BankedTable) -> None:
    if table.rules.house_bank:
        raise out_of_order(say("The house banks at this table."))


def require_deal(table: BankedTable) -> Reckoning:
    require_banker(table)
    reckoning = table.reckoning
    if reckoning is None:
        if table.round.bets_closed:
            raise out_of_order(say("Enter the dice first."))
        raise out_of_order(say("Call no more bets first."))
    return reckoning


def require_own_hands(table: BankedTable) -> None:
    if table.game.has_coup:
        raise Refusal(
            "bad-request", say("No seat has a hand of its own in {game}. Give the coup.", game=table.game.label)
        )


def require_may_bank(context: Context, patron: int) -> None:
    if context.facts(patron).may_not_bank:
        raise Refusal("cannot-bank", say("In California, the room's staff may have no money in a bank."))


def require_each_partner_once(context: Context, parts: Parts) -> None:
    people = [context.person(part.patron) for part in parts if part.patron]
    if len(set(people)) < len(people):
        raise Refusal("bad-request", say("One patron is in that pool twice."))


def second_third_party(table: BankedTable, context: Context, patron: int) -> bool:
    """Whether this patron would be the table's second third-party player. Refuses that if the clock is enforced."""
    if table.rules.options["rotation_clock"] == "off" or not context.facts(patron).third_party:
        return False
    banking = (part.patron for bank in table.round.banks for part in bank.parts if part.patron)
    others = (other for other in {*table.seats.values(), *banking} if not context.same_person(other, patron))
    second = any(context.facts(other).third_party for other in others)
    if second and table.rules.options["rotation_clock"] == "enforce":
        raise Refusal("second-third-party", say("This table already has a third-party player, and may have only one."))
    return second


def require_open_bets(table: BankedTable) -> None:
    if table.round.bets_closed:
        raise Refusal("bets-closed", say("No more bets has been called."))


def signature_for_money(table: BankedTable, context: Context, what: Literal["stake", "wager"]) -> int | None:
    """Who signs for a change to a wager or a stake: nobody while bets are open, and a supervisor after that."""
    if not table.round.bets_closed:
        return None
    if supervisor := supervisor_at(table, context):
        return supervisor
    if table.dealt:
        raise needs_supervisor(_DEAL_HAS_BEGUN[what])
    raise Refusal("bets-closed", _BETS_ARE_CLOSED[what])
