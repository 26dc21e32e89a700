"""Everyone in a round is checked again as it goes into play.

The floor may have barred them, linked them or changed their record since they sat down or their money was entered.
"""

from collections.abc import Collection, Iterable

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.table.banked import both_sides
from dealerassist.table.banked.guards import require_each_partner_once, require_may_bank, second_third_party
from dealerassist.table.banked.state import BankedTable, Round
from dealerassist.table.commands import Context
from dealerassist.table.guards import require_not_barred
from dealerassist.table.seat_alerts import seat_alerts
from dealerassist.table.wagers import Bank, Parts, Wager


def require_all_may_play(table: BankedTable, context: Context) -> None:
    round = table.round
    seat_alerts(table.seats, context.facts).require_none(_dealt_in(table))
    if round.banker and round.banker.patron:
        _require_may_stake(table, context, round.banker.patron)
    for number, bank in enumerate(round.banks, 1):
        _require_sound(context, bank.parts, say("Bank {bank}", bank=number))
        for patron in filter(None, (part.patron for part in bank.parts)):
            _require_may_stake(table, context, patron)
    for wager in round.wagers:
        _require_sound(context, wager.parts, say("The wager on {place:place}", place=[wager.seat, wager.spot]))
        both_sides.require_not_banking(round, context, wager)


def require_nobody_barred_comes_back(now: Round, then: Round, context: Context) -> None:
    """For an undo within a round that is in play, where nothing would check them again."""
    if then.bets_closed:
        require_not_barred(context, _patrons([*then.wagers, *then.banks]) - _patrons([*now.wagers, *now.banks]))


def _dealt_in(table: BankedTable) -> Collection[int]:
    """A seat gets a hand even if only a backliner bets on it. Where no wagers are entered, every seat may."""
    round = table.round
    if table.rules.options["records"] == "collections" and not (round.banks or round.wagers):
        return table.seats
    return [seat for seat in table.seats if round.in_play(seat)]


def _require_may_stake(table: BankedTable, context: Context, patron: int) -> None:
    require_not_barred(context, [patron])
    require_may_bank(context, patron)
    second_third_party(table, context, patron)


def _require_sound(context: Context, parts: Parts, whose: Message) -> None:
    try:
        require_not_barred(context, (part.patron for part in parts))
        require_each_partner_once(context, parts)
    except Refusal as refusal:
        raise Refusal(refusal.code, say("{whose}: {why}", whose=whose, why=refusal.message)) from None


def _patrons(money: Iterable[Wager | Bank]) -> set[int | None]:
    return {part.patron for each in money for part in each.parts}
