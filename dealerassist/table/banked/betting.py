"""Stakes, wagers, and the call of no more bets."""

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games.base import HOUSE_SEAT
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import bonus, both_sides, eligibility, house_turn, rotation
from dealerassist.table.banked.apply import advance, with_event
from dealerassist.table.banked.guards import (
    require_banker,
    require_each_partner_once,
    require_may_bank,
    require_open_bets,
    require_player_bank,
    second_third_party,
    signature_for_money,
)
from dealerassist.table.banked.state import BankedTable, backliner
from dealerassist.table.banked.third_parties import same_banker
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_not_barred, require_open_table, require_player
from dealerassist.table.linked_ids import seat_of_person
from dealerassist.table.wagers import Bank, Part, Parts, Wager, amount_of

MAX_BANKS = 4
MAX_PARTNERS = 8


def stake(table: BankedTable, command: c.Stake, context: c.Context) -> list[Event]:
    return [_stake(table, command, context)]


def wager(table: BankedTable, command: c.Bet, context: c.Context) -> list[Event]:
    return [_wager(table, command, context)]


def _stake(table: BankedTable, command: c.Stake, context: c.Context) -> e.StakeSet:
    round = table.round
    number = command.bank
    if not round.house:
        require_player_bank(table)
    elif number > 1:
        raise Refusal("bad-request", say("At a house table, nobody banks behind a player."))
    banker = require_banker(table)
    signer = signature_for_money(table, context, "stake")
    if number > MAX_BANKS:
        raise Refusal("bad-request", say("A round has at most {most} banks.", most=MAX_BANKS))
    if number > len(round.banks) + 1:
        raise out_of_order(
            say("Enter bank {next_bank} before bank {bank}.", next_bank=len(round.banks) + 1, bank=number)
        )
    owner = banker.patron if number == 1 else None
    parts = _checked(table, context, command.parts, owner, say("The stake of bank {bank}", bank=number))
    require_not_barred(context, (part.patron for part in parts))
    for part in parts:
        if part.patron is None:
            raise Refusal("name-needed", say("Everyone with money in a bank must be named."))
        require_may_bank(context, part.patron)
        second_third_party(with_event(table, e.StakeSet(number, None, parts, (), (), None)), context, part.patron)
    if number == 1 and (parts or len(round.banks) > 1 or round.bets_closed) and not _has(parts, banker.patron):
        raise Refusal(
            "name-needed", say("The first bank must hold the banker's own money, from seat {seat}.", seat=banker.seat)
        )
    both_sides.require_not_wagering(round, context, number, parts)
    if parts == round.stake(number):
        if parts:
            raise Refusal("no-change", say("Bank {bank} already has that stake.", bank=number))
        raise Refusal("no-change", say("There is no bank {bank}.", bank=number))
    seat: int | None = banker.seat
    if number > 1:
        seat = seat_of_person(table, context, parts[0].patron) if parts else None
    third_parties = tuple(filter(None, (context.facts(part.patron).third_party for part in parts if part.patron)))
    partners = (part.patron for part in parts if number == 1 and not same_banker(context, part.patron, banker.patron))
    stays_in = any(rotation.hands_banked(table, context, patron) >= rotation.MAX_HANDS for patron in partners)
    flags = ("last-banker-in-first-bank",) if stays_in else ()
    return e.StakeSet(number, seat, parts, third_parties, round.stake(number), signer, flags)


def _wager(table: BankedTable, command: c.Bet, context: c.Context) -> e.WagerSet:
    seat, spot = command.seat, command.spot
    round = table.round
    takes_off = not command.parts and round.wager(seat, spot)
    if not takes_off:  # a wager that a withdrawn banker left can come off, so that its owner is free to bank
        require_banker(table)
    player = require_player(table, seat)
    signer = signature_for_money(table, context, "wager")
    if round.is_banker(seat):
        raise Refusal("bad-request", say("Seat {seat} is the banker's, and cannot hold a wager.", seat=seat))
    if spot > table.rules.options["spots"]:
        raise Refusal("bad-request", say("A seat at this table has {count} spots.", count=table.rules.options["spots"]))
    owner = player if spot == 1 else None
    parts = _checked(table, context, command.parts, owner, say("The wager on {place:place}", place=[seat, spot]))
    if parts and spot == 1 and not _has(parts, player):
        raise Refusal(
            "name-needed", say("Spot 1 of seat {seat} is the seated player's. Use a backline spot.", seat=seat)
        )
    require_not_barred(context, (part.patron for part in parts))
    if parts and not round.wagers_at(seat):  # the seated player would be dealt the hand, whoever bets on it
        require_not_barred(context, [player])
    both_sides.require_not_banking(round, context, Wager(seat, spot, parts))
    was = round.wager_on(seat, spot)
    side = _side(table, command, was)
    if was and was.bonus and len(parts) > 1:
        raise Refusal("bad-request", bonus.NOT_ON_A_POOL)
    if parts == round.wager(seat, spot) and side == (was.side if was else None):
        if parts:
            raise Refusal("no-change", say("That is already the wager on {place:place}.", place=[seat, spot]))
        raise Refusal("no-change", say("No wager is on {place:place}.", place=[seat, spot]))
    if not parts and round.bets_closed and len(round.wagers) == 1 and not round.is_houses_hand(HOUSE_SEAT):
        raise out_of_order(say("That is the round's only wager. Call a misdeal instead."))
    if spot > 1 and not signer:
        _require_admitted(table, context, seat, spot, parts)
    flags = table.rules.limits.flags(amount_of(parts)) if parts else ()
    return e.WagerSet(seat, spot, parts, round.wager(seat, spot), flags, signer, side)


def _side(table: BankedTable, command: c.Bet, was: Wager | None) -> str | None:
    """A spot has one base wager, so naming the other side moves it there."""
    sides = table.game.sides
    side = command.side or (was.side if was else None)
    if command.side and not sides:
        raise Refusal("bad-request", say("A wager has no side in {game}.", game=table.rules.shown_title))
    if sides and command.parts and side not in sides:
        one, other = (table.game.side_in_a_sentence(side) for side in sides)
        raise Refusal("bad-request", say("First choose the wager's side: {one} or {other}.", one=one, other=other))
    return side if command.parts else None


def _has(parts: Parts, patron: int | None) -> bool:
    return patron is not None and any(part.patron == patron for part in parts)


def _checked(table: BankedTable, context: c.Context, parts: Parts, owner: int | None, whose: Message) -> Parts:
    """The parts, in whole chips and properly named. One amount with no name is the owner's."""
    if not parts:
        return parts
    table.rules.limits.check_chips(amount_of(parts), whose)
    if len(parts) == 1:
        return (Part(parts[0].patron or owner, parts[0].amount),)
    if len(parts) > MAX_PARTNERS:
        raise Refusal("bad-request", say("A pool has at most {most} partners.", most=MAX_PARTNERS))
    if any(part.patron is None for part in parts):
        raise Refusal("name-needed", say("Every partner in a pool must be named."))
    require_each_partner_once(context, parts)
    return parts


def _require_admitted(table: BankedTable, context: c.Context, seat: int, spot: int, parts: Parts) -> None:
    """A player who is betting may refuse backliners, but one once admitted may stay until the bank moves."""
    round = table.round
    if seat not in table.play.no_backline or not round.wager(seat, 1):
        return
    present = [backliner(seat, w.spot, part.patron) for w in round.wagers_at(seat) if w.spot > 1 for part in w.parts]
    admitted = {*table.play.past.admitted, *present}
    being_named = len(parts) == 1 and backliner(seat, spot, None) in admitted

    def is_admitted(patron: int | None) -> bool:
        linked = (each.seat == seat and context.same_person(each.patron, patron) for each in admitted)
        return backliner(seat, spot, patron) in admitted or any(linked)

    if not being_named and not all(is_admitted(part.patron) for part in parts):
        raise Refusal("backline-refused", say("Seat {seat} refuses new backliners.", seat=seat))


def repeat(table: BankedTable, command: c.Repeat, context: c.Context) -> list[Event]:
    require_open_bets(table)
    events: list[Event] = []
    if command.all_declined:
        events = rotation.go_on(table, context)
    elif table.round.banker is None:
        last = rotation.staying(table, context)
        if last is None or table.round.unclaimed:
            raise out_of_order(say("The bank has to be offered first."))
        events = rotation.accept(table, c.Accept(last.seat, last.patron), context)
    if events:
        table = advance(table, events)
    banks = _last_banks(table, context)
    staked = with_event(table, e.WagersRepeated(banks, ()))
    wagers = _last_wagers(staked, context)
    if not banks and not wagers:
        raise Refusal("no-change", say("Nothing from the last round is left to repeat."))
    return [*events, e.WagersRepeated(banks, wagers)]


def _last_banks(table: BankedTable, context: c.Context) -> tuple[Bank, ...]:
    """The last round's banks, if the same banker has not staked yet, as far as they are still allowed."""
    if table.round.banks:
        return ()
    for number, bank in enumerate(table.play.past.banks, 1):
        try:
            table = with_event(table, _stake(table, c.Stake(number, bank.parts), context))
        except Refusal:
            break
    return table.round.banks


def _last_wagers(table: BankedTable, context: c.Context) -> tuple[Wager, ...]:
    """The last round's wagers on spots that the dealer has not touched, less any that is no longer allowed."""
    repeated = []
    for last in table.play.past.wagers:
        if table.round.wager(last.seat, last.spot) or (last.seat, last.spot) in table.round.cleared:
            continue
        try:
            table = with_event(table, _wager(table, c.Bet(last.seat, last.spot, last.parts, last.side), context))
        except Refusal:
            continue
        repeated.append(bonus.as_repeated(table, last))
    return tuple(repeated)


def close_bets(table: BankedTable, command: c.CloseBets, context: c.Context) -> list[Event]:
    require_banker(table)
    require_open_bets(table)
    if table.round.awaits_a_stake:
        raise out_of_order(say("Enter the bank's stake first."))
    if not table.round.seats_against_the_bank:
        raise out_of_order(say("There is no wager yet."))
    house_turn.require_cover(table)
    eligibility.require_all_may_play(table, context)
    fees = table.collection
    return [e.BetsClosed(fees.players, fees.banks, require_open_table(table).placed)]
