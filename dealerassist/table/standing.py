"""Where a live round stands, by the same ruling that will close it."""

from dealerassist.rules import ruling
from dealerassist.rules.request import UNREAD, Request, Seat
from dealerassist.rules.ruling import Collection, Reckoning, Settlement
from dealerassist.table.rules import TableRules
from dealerassist.table.state import Round, Table, amount_of, total_of


def request(rules: TableRules, round: Round) -> Request:
    banker = round.banker.seat if round.banker else 1
    seats = tuple(
        Seat(seat, round.results.get(seat, UNREAD), {w.spot: amount_of(w.parts) for w in round.wagers_at(seat)})
        for seat in dict.fromkeys(wager.seat for wager in round.wagers)
    )
    banks = tuple(amount_of(bank.parts) for bank in round.banks)
    return Request(
        rules.game, rules.options, rules.limits, rules.fees, round.dice, banker, round.hands.get(banker), banks, seats
    )


def collection(table: Table) -> Collection:
    return ruling.collection(request(table.rules, table.round))


def reckon(rules: TableRules, round: Round) -> Reckoning | None:
    """The round as far as it is settled; nothing until the deal has begun."""
    return None if round.dice is None else ruling.reckon(request(rules, round))


def settled(rules: TableRules, round: Round) -> tuple[Settlement, ...]:
    reckoning = reckon(rules, round) if round.results else None
    return reckoning.settlements if reckoning else ()


def sure_cover(table: Table, seat: int) -> tuple[int, int]:
    """How much of a seat's wagers the banks cover at even money whatever comes first, and how much is in play."""
    round, reckoning = table.round, reckon(table.rules, table.round)
    in_play = dict.fromkeys(range(1, table.game.seats + 1), 0)
    for wager in round.wagers:
        in_play[wager.seat] += table.rules.limits.in_play(amount_of(wager.parts))
    if reckoning is None:  # until the dice are in, every other seat may come first
        left, ahead = sum(total_of(bank.parts) for bank in round.banks), [s for s in in_play if s != seat]
    else:
        order, done = table.game.around_from(reckoning.first_seat), {row.seat for row in reckoning.settlements}
        left, ahead = reckoning.bank_left or 0, [s for s in order[: order.index(seat)] if s not in done]
    return max(0, min(in_play[seat], left - sum(in_play[s] for s in ahead))), in_play[seat]


def decider(table: Table, seat: int) -> int | None:
    """Who has the last word on how a hand is played: the largest stake for the bank, else the seated player."""
    round = table.round
    if round.is_banker(seat) and round.banks:
        return max(round.banks[0].parts, key=lambda part: part.amount).patron
    return table.play.seats.get(seat)
