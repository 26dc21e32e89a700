"""The practice table's players. They choose amounts that make the learner do a dealer's arithmetic."""

from collections.abc import Iterator
from random import Random

from dealerassist.common.money import down_to_chip
from dealerassist.demo.dealing import Deal
from dealerassist.practice.table.levels import Level
from dealerassist.rules.banked.bets import BETS
from dealerassist.screen import chip_pad
from dealerassist.screen.banked import seat_lines
from dealerassist.table import commands as c
from dealerassist.table.banked import bonus, house_turn
from dealerassist.table.banked.commands import CoBank, PlaceBonus, ShowUpCard
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import Part, amount_of, total_of

_BEHIND_THE_BANK = 99  # a patron who has no seat. Each of the others has the number of their seat


def sit_down(table: BankedTable, level: Level, luck: Random) -> list[c.Command]:
    free = [seat for seat in range(1, table.seat_count + 1) if not table.is_houses_seat(seat)]
    players = 2 if level.is_guided else luck.randint(3, 5)
    with_the_banker = players + (not table.rules.house_bank)
    return [c.Sit(seat, seat) for seat in sorted(luck.sample(free, with_the_banker))]


def put_up_money(table: BankedTable, context: c.Context, level: Level, luck: Random) -> list[c.Command]:
    """The banker, the stakes and the wagers, in the order that a dealer enters them."""
    in_turn = house_turn.offers(table, context) if table.rules.house_bank else sorted(table.seats)
    banker = luck.choice(in_turn) if in_turn else table.game.house_seat
    seats = [seat for seat in table.game.around_from(table.game.step(banker)) if seat in table.seats and seat != banker]
    wagers = [wager for seat in seats for wager in _wagers(table, seat, level, luck)]
    if not in_turn:
        return wagers
    action = sum(total_of(each.parts) for each in wagers if isinstance(each, c.Bet))
    if table.rules.house_bank:
        stake = c.Stake(1, (Part(banker, action + house_turn.last_wager(table, context, banker)),))
        return [c.Accept(banker), *([CoBank()] if luck.random() < 0.4 else []), stake, *wagers]
    return [c.Accept(banker), *_stakes(table, banker, action, level, luck), *wagers]


def _wagers(table: BankedTable, seat: int, level: Level, luck: Random) -> Iterator[c.Command]:
    limits, sides = table.rules.limits, [*table.game.sides]

    def wager(spot: int, patron: int | None) -> c.Bet:
        cents = luck.choice(chip_pad.wager_presets(limits, chip_pad.FEWER_PRESETS))
        if limits.max and spot == 1 and not level.is_guided and luck.random() < 0.05:
            cents += limits.max
        return c.Bet(seat, spot, (Part(patron, cents),), luck.choice(sides) if sides else None)

    yield wager(1, seat)
    if level.is_guided:
        return
    more: list[c.Command] = [
        PlaceBonus(seat, 1, offered.bet, luck.choice(chip_pad.bonus_presets(limits.chip, offered.max)[:6]))
        for offered in table.rules.offered
        if not BETS[offered.bet].is_placed_after_the_deal and luck.random() < 0.5 / len(table.rules.offered) + 0.1
    ]
    if table.rules.options["spots"] > 1 and luck.random() < 0.15:
        more.append(wager(2, None))
    yield from more[: _room_for_more(table)]


def _room_for_more(table: BankedTable) -> int:
    """How much a seat can hold beside its wager, and still show every amount that the learner needs."""
    come_later = sum(bool(each.envy or BETS[each.bet].is_placed_after_the_deal) for each in table.rules.offered)
    return max(0, seat_lines.room_for_lines(table) - 1 - come_later)


def _stakes(table: BankedTable, banker: int, action: int, level: Level, luck: Random) -> Iterator[c.Command]:
    chip = table.rules.limits.chip
    unit = max(chip, down_to_chip(500, chip))

    def percent_of_the_action(least: int, most: int) -> int:
        return max(unit, down_to_chip(action * luck.randint(least, most) // 100, unit))

    if level.is_guided or luck.random() < 0.35:
        presets = chip_pad.stake_presets(table.rules.limits)
        yield c.Stake(1, (Part(banker, next((cents for cents in presets if cents >= 2 * action), 2 * action)),))
        return
    yield c.Stake(1, (Part(banker, percent_of_the_action(30, 75)),))
    if not level.learner_enters_money and luck.random() < 0.35:
        yield c.Stake(2, (Part(_BEHIND_THE_BANK, percent_of_the_action(10, 35)),))


def bet_late(table: BankedTable, deal: Deal, luck: Random) -> Iterator[c.Command]:
    """The bets that are placed against the banker's up card."""
    limits, up_card = table.rules.limits, deal.banker.pieces[0]
    for bet in (BETS[each.bet] for each in table.rules.offered):
        if bet.is_placed_after_the_deal and bonus.allows_up_card(bet.id, up_card):
            yield ShowUpCard(up_card)
            for wager in (wager for wager in table.round.wagers if wager.spot == 1):
                cents = down_to_chip(bet.usual_amount(limits.in_play(amount_of(wager.parts))) or 0, limits.chip)
                if cents and luck.random() < 0.6:
                    yield PlaceBonus(wager.seat, wager.spot, bet.id, cents)
