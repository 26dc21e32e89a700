"""A player's turn with the bank at a house table. It lasts one hand, and then the house banks again."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked import house
from dealerassist.rules.settings import PLAYER_BANKING
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import both_sides
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.events import HouseWagerSet
from dealerassist.table.banked.guards import require_may_bank, require_open_bets, signature_for_money
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_not_barred, require_player
from dealerassist.table.wagers import Banker, HousePart


def last_wager(table: BankedTable, context: c.Context, patron: int | None) -> int:
    """What they had in play on the last hand, if the house banked it. With several wagers, the largest."""
    parts = (part for wager in table.play.past.against_the_house for part in wager.parts)
    cents = max((part.amount for part in parts if context.same_person(part.patron, patron)), default=0)
    limits = table.rules.limits
    return limits.in_play(cents) // limits.chip * limits.chip


def offers(table: BankedTable, context: c.Context) -> list[int]:
    """The seats that may take the bank now, in turn from the one that had it last."""
    round, holder = table.round, table.play.past.holder
    is_allowed = table.rules.house_bank and table.rules.options.get(PLAYER_BANKING.name) == "on"
    if not is_allowed or round.house or round.bets_closed:
        return []
    in_turn = table.game.around_from(table.game.step(holder.seat if holder else table.game.house_seat))
    players = ((seat, table.seats[seat]) for seat in in_turn if seat in table.seats)
    return [seat for seat, who in players if last_wager(table, context, who) and not context.facts(who).barred]


def accept(table: BankedTable, command: c.Accept, context: c.Context) -> list[Event]:
    seat, round = command.seat, table.round
    if table.rules.options.get(PLAYER_BANKING.name) != "on":
        raise out_of_order(say("The house banks at this table."))
    require_open_bets(table)
    if round.house and round.banker:
        raise out_of_order(say("Seat {seat} already has the bank for this round.", seat=round.banker.seat))
    patron = require_player(table, seat)
    if command.all_declined or command.patron not in (None, patron):
        raise Refusal("cannot-bank", say("At a house table only a seated player banks, and for one hand."))
    require_not_barred(context, [patron])
    require_may_bank(context, patron)
    in_turn = offers(table, context)
    if seat not in in_turn:
        why = say(
            "Seat {seat} cannot bank now: a player banks only after wagering on a hand of the house's.", seat=seat
        )
        raise Refusal("cannot-bank", why)
    both_sides.require_free_to_bank(round, context, seat, patron)
    banker = Banker(seat, patron, since=context.now, third_party=context.facts(patron).third_party)
    return [
        *(e.BankDeclined(earlier, table.seats[earlier], True) for earlier in in_turn[: in_turn.index(seat)]),
        e.BankAccepted(banker, table.rules.version),
        HouseWagerSet(last_wager(table, context, patron), None, None),
    ]


def set_wager(table: BankedTable, command: own.SetHouseWager, context: c.Context) -> list[Event]:
    most = last_wager(table, context, _require_players_turn(table).patron)
    signer = signature_for_money(table, context, "wager")
    table.rules.limits.check_chips(command.amount, say("The house's wager"))
    if command.amount > most:
        why = say("The house wagers no more than the banker's last wager, which was {most:dollars}.", most=most)
        raise Refusal("bad-request", why)
    if table.round.house == HousePart(command.amount):
        raise Refusal("no-change", say("That is already the house's wager."))
    return [HouseWagerSet(command.amount, _wager(table), signer)]


def co_bank(table: BankedTable, command: own.CoBank, context: c.Context) -> list[Event]:
    _require_players_turn(table)
    signer = signature_for_money(table, context, "wager")
    if is_co_bank(table):
        raise Refusal("no-change", say("The house already co-banks."))
    if table.round.bets_closed and not table.round.wagers:
        raise out_of_order(say("That is the round's only wager. Call a misdeal instead."))
    return [HouseWagerSet(None, _wager(table), signer)]


def _wager(table: BankedTable) -> int | None:
    return table.round.house.wager if table.round.house else None


def is_co_bank(table: BankedTable) -> bool:
    return table.round.house == HousePart(None)


def least_stake(table: BankedTable) -> int:
    return house.least_stake(table.request)


def require_cover(table: BankedTable) -> None:
    if table.round.house and table.round.banks:
        house.check_stake(table.request)


def _require_players_turn(table: BankedTable) -> Banker:
    if not (table.round.house and table.round.banker):
        raise out_of_order(say("That is only for when a player has taken the bank at a house table."))
    return table.round.banker
