"""Where a live round stands, by the same ruling that will close it."""

from dealerassist.rules.banked.answer import Settlement
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import amount_of, total_of


def settled(table: BankedTable) -> tuple[Settlement, ...]:
    reckoning = table.reckoning if table.round.may_have_results else None
    return reckoning.certain if reckoning else ()


def sure_cover(table: BankedTable, seat: int) -> tuple[int, int]:
    """How much of a seat's wagers is covered even if every seat ahead wins even money, and how much is in play."""
    round = table.round
    reckoning = table.reckoning
    in_play = dict.fromkeys(range(1, table.game.seats + 1), 0)
    for wager in round.wagers:
        in_play[wager.seat] += table.rules.limits.in_play(amount_of(wager.parts))
    if table.rules.house_bank:
        return in_play[seat], in_play[seat]
    left = sum(total_of(bank.parts) for bank in round.banks)
    ahead = [s for s in in_play if s != seat]
    if round.banker and (reckoning or not table.game.dice):  # until the dice are in, any seat may come first
        order = table.game.around_from(table.game.first_seat(round.banker.seat, round.dice))
        ahead = order[: order.index(seat)]
        if reckoning:
            done = {row.seat for row in reckoning.settlements}
            ahead = [s for s in ahead if s not in done]
            left = reckoning.bank_left or 0
    return max(0, min(in_play[seat], left - sum(in_play[s] for s in ahead))), in_play[seat]


def decider(table: BankedTable, seat: int) -> int | None:
    """Who has the last word on how a hand is played. None for the house, or a backliner who was not named."""
    round = table.round
    wagers = round.wagers_at(seat)
    if round.is_banker(seat) and round.banks:
        parts = round.banks[0].parts
    elif wagers and table.game.largest_wager_decides:
        parts = max(wagers, key=lambda wager: table.rules.limits.in_play(amount_of(wager.parts))).parts
    else:
        return table.play.seats.get(seat)
    return max(parts, key=lambda part: part.amount).patron
