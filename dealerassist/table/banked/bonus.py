"""Placing bonus bets."""

from dataclasses import replace

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.bets.offered import MAX_PAYOUT
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.events import BonusSet
from dealerassist.table.banked.guards import require_banker, require_deal, signature_for_money
from dealerassist.table.banked.state import BankedTable, Round
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.guards import needs_supervisor, out_of_order, require_not_barred, supervisor_at
from dealerassist.table.wagers import Wager, amount_of

NOT_ON_A_POOL = say("A bonus bet is one person's, so it cannot stand beside a pool.")


def require_offered(table: BankedTable, bet: str) -> PayTable:
    pay_table = table.rules.pay_table(bet)
    if pay_table is None:
        raise Refusal("bad-request", say("This table does not offer {bet}.", bet=quoted(bet)))
    return pay_table


def place(table: BankedTable, command: own.PlaceBonus, context: Context) -> list[Event]:
    seat, spot, bet, amount = command.seat, command.spot, command.bet, command.amount
    pay_table = require_offered(table, bet)
    require_banker(table)
    wager = table.round.wager_on(seat, spot)
    if wager is None:
        raise out_of_order(say("{bet:bet} needs a wager on {place:place}.", bet=bet, place=[seat, spot]))
    if BETS[bet].is_placed_after_the_deal:
        signer = _signature_after_the_deal(table, context, bet)
    else:
        signer = signature_for_money(table, context, "wager")
    if amount:
        if len(wager.parts) > 1:
            raise Refusal("bad-request", NOT_ON_A_POOL)
        require_not_barred(context, [wager.parts[0].patron])
        table.rules.limits.check_chips(amount, say("{bet:bet} on {place:place}", bet=bet, place=[seat, spot]))
        if pay_table.most_paid(amount) > MAX_PAYOUT:
            raise Refusal("bad-request", say("That could win more than {most:dollars}.", most=MAX_PAYOUT))
    if amount == wager.amount_on(bet):
        raise Refusal("no-change", say("That is already the {bet:bet} on {place:place}.", bet=bet, place=[seat, spot]))
    return [BonusSet(seat, spot, bet, amount, wager.amount_on(bet), signer)]


def up_card(table: BankedTable) -> str | None:
    banker = table.entered_hands.get(require_banker(table).seat) if table.game.has_up_card else None
    return banker.pieces[0] if banker else table.round.up_card


def late_bets_are_open(table: BankedTable) -> bool:
    """Until anything is known of how the round comes out, even if that was undone."""
    return not table.paid and require_banker(table).seat not in table.round.hands


def allows_up_card(bet: str, card: str) -> bool:
    try:
        BETS[bet].check_placed(0, 0, card)
    except Refusal:
        return False
    return True


def is_on_offer_now(table: BankedTable, bet: str) -> bool:
    """Of a bet that is placed after the deal: the up card allows it, and no hand has been entered."""
    round = table.round
    is_the_time = BETS[bet].is_placed_after_the_deal and not round.hands and late_bets_are_open(table)
    return is_the_time and round.up_card is not None and allows_up_card(bet, round.up_card)


def _signature_after_the_deal(table: BankedTable, context: Context, bet: str) -> int | None:
    require_deal(table)
    if table.game.has_up_card and up_card(table) is None:
        raise out_of_order(say("Enter the banker's up card first."))
    if late_bets_are_open(table):
        return None
    if supervisor := supervisor_at(table, context):
        return supervisor
    raise needs_supervisor(
        say(
            "A result is in, so changing {bet:bet} takes the PIN of a supervisor who has dealt no part of this round.",
            bet=bet,
        )
    )


def require_own_rules(table: BankedTable) -> None:
    """Every bet that is placed keeps its own rule, after any change to its wager or to the banker's up card."""
    shown = up_card(table) if table.round.banker else None
    for wager in table.round.wagers:
        for each in wager.bonus:
            try:
                BETS[each.bet].check_placed(each.amount, table.rules.limits.in_play(amount_of(wager.parts)), shown)
            except Refusal as refusal:
                why = say("On {place:place}: {why}", place=[wager.seat, wager.spot], why=refusal.message)
                raise Refusal(refusal.code, why) from None


def before_the_deal(round: Round) -> tuple[Wager, ...]:
    """The wagers, without the bets that are placed after it."""
    return tuple(
        replace(wager, bonus=tuple(each for each in wager.bonus if not BETS[each.bet].is_placed_after_the_deal))
        for wager in round.wagers
    )


def as_repeated(table: BankedTable, last: Wager) -> Wager:
    """With the bonus bets that are placed before the deal, as far as the table still takes them."""
    if not last.bonus:
        return last
    kept = (
        each
        for each in last.bonus
        if table.rules.pay_table(each.bet)
        and not BETS[each.bet].is_placed_after_the_deal
        and each.amount % table.rules.limits.chip == 0
    )
    return replace(last, bonus=tuple(kept))
