"""A sample of every command at a banked table, to put to the validator."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from dealerassist.rules.banked.bets.base import NOTHING
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.banked import commands as own
from dealerassist.table.banked import hands, rotation, round_request
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import Part, total_of


def samples(table: BankedTable, context: c.Context) -> Iterator[c.Command]:
    round = table.round
    seats = range(1, table.game.seats + 1)
    chip = table.rules.limits.chip
    unseated_patron = max(table.play.seats.values(), default=0) + 1
    yield from (c.AllDecline(), c.NewGame(), c.Withdraw(), c.Repeat(), c.CloseBets(), c.Dice(3))
    yield from (c.Close(), c.Misdeal("exposed"), c.Undo())
    yield c.Stake(1, (Part(None, total_of(round.stake(1)) + chip),))
    yield from (own.SameAgain(), own.SameAgain(all_declined=True))
    yield from (own.ChangeDice(4 if round.dice == 3 else 3), *map(own.ReadTheRest, OUTCOMES))
    yield own.ShowUpCard("3?" if round.up_card == "2?" else "2?")
    yield own.Collect(chip)
    yield f.Resume(None, 0)
    yield c.Repeat(all_declined=True)
    if last := rotation.last_banker(table, context):
        yield c.Accept(last.seat, last.patron, all_declined=True)
    yield from (c.Accept(offer.seat, offer.patron) for offer in rotation.offers(table, context))
    for seat in seats:
        yield from (c.Sit(seat, unseated_patron), c.Leave(seat), c.Backline(seat, seat in table.play.no_backline))
        yield from (c.Move(seat, to) for to in seats)
        yield c.Bet(seat, 1, (Part(None, total_of(round.wager(seat, 1)) + chip),), next(iter(table.game.sides), None))
        yield from (c.Read(seat, reading) for reading in (*OUTCOMES, round_request.RULED))
    yield from (c.Follow(w.seat, w.spot, (w.seat, w.spot) in round.not_following) for w in round.wagers)
    yield from (own.SetHouseWager(chip), own.SetHouseWager(2 * chip), own.CoBank(), own.ReadPush(not round.pushes))
    yield from map(own.EnterCoup, table.game.coup_readings)
    for wager, offered in product(round.wagers, table.rules.offered):
        yield own.PlaceBonus(wager.seat, wager.spot, offered.bet, 0 if wager.amount_on(offered.bet) else chip)
        yield from (own.ReadBonus(wager.seat, offered.bet, line) for line in (NOTHING, *offered.pays))
    if round.banker and table.reckoning and not table.game.has_coup:
        yield c.EnterHand(round.banker.seat, _sample_hand(table, round.banker.seat, house_way=False))
        yield c.HouseWay(round.banker.seat, _sample_hand(table, round.banker.seat, house_way=True))


def _sample_hand(table: BankedTable, seat: int, house_way: bool) -> str:
    unseen = (Counter(table.game.supply(table.rules.options)) - hands.seen(table, seat)).elements()
    turn = hands.turn(table, seat, house_way)
    pieces: list[str] = []
    while (hand := table.game.draft(pieces, turn).hand) is None:
        pieces.append(next(unseen))
    return hand
