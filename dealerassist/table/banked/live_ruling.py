"""Where a live round stands, by the same ruling that will close it."""

from dataclasses import replace

from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.request import UNREAD, Request, Seat
from dealerassist.rules.banked.ruling import Collection, Reckoning
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import Forgone
from dealerassist.table.parties import Party, bank_number, wager_at
from dealerassist.table.wagers import amount_of, fee_payer, total_of

# What a seat is settled on when the floor has ruled on its hand.
RULED = "ruled"


def _unpaid(table: BankedTable) -> dict[Party, str | None]:
    """Who owes no collection, each with the reason for the waiver, or with None for a free collection."""
    round = table.round
    free = table.play.past.free if table.rules.options["free_collection"] == "on" else ()
    if not free and not round.waived:
        return {}
    payers = {wager_at(wager.seat, wager.spot): fee_payer(wager) for wager in round.wagers}
    payers |= {bank_number(number): fee_payer(bank) for number, bank in enumerate(round.banks, 1)}
    waived: dict[Party, str | None] = {party: reason for party, reason in round.waived if party in payers}
    return waived | {party: None for party, payer in payers.items() if payer in free}


def forgone(table: BankedTable) -> tuple[Forgone, ...]:
    unpaid = _unpaid(table)
    due = fees_due(request(table)) if unpaid else {}
    return tuple(Forgone(payer, reason, due[payer]) for payer, reason in unpaid.items())


def fees_due(request: Request) -> dict[Party, int]:
    """What each wager and bank would pay, if nothing were waived or free."""
    fees = ruling.collection(replace(request, seats=tuple(replace(seat, free=()) for seat in request.seats)))
    wagers = {wager_at(seat, spot): fee for (seat, spot), fee in fees.spots.items()}
    return wagers | {bank_number(number): fees.each_bank for number in range(1, len(request.banks) + 1)}


def request(table: BankedTable) -> Request:
    rules, round = table.rules, table.round
    banker = round.banker.seat if round.banker else 1
    unpaid = _unpaid(table)
    seats = tuple(
        Seat(
            seat,
            round.results.get(seat, UNREAD).replace(RULED, UNREAD),
            {wager.spot: amount_of(wager.parts) for wager in wagers},
            tuple(wager.spot for wager in wagers if unpaid and wager_at(seat, wager.spot) in unpaid),
            tuple(wager.spot for wager in wagers if (seat, wager.spot) in round.not_following),
            tuple(wager.spot for wager in wagers if (seat, wager.spot) in round.forfeited),
            round.ruled.get(seat) if seat in round.results else None,
        )
        for seat in dict.fromkeys(wager.seat for wager in round.wagers)
        for wagers in [round.wagers_at(seat)]
    )
    return Request(
        game=rules.game,
        options=rules.options,
        limits=rules.limits,
        fees=rules.fees,
        dice=round.dice,
        banker_seat=banker,
        banker_hand=round.hands.get(banker),
        banks=tuple(amount_of(bank.parts) for bank in round.banks),
        seats=seats,
        free_banks=tuple(payer.bank for payer in unpaid if payer.bank),
    )


def collection(table: BankedTable) -> Collection:
    return ruling.collection(request(table))


def reckon(table: BankedTable) -> Reckoning | None:
    """The round as far as it is settled; nothing until it is known where action starts."""
    begun = table.round.dice is not None if table.game.dice else table.round.bets_closed
    return ruling.reckon(request(table)) if begun else None


def settled(table: BankedTable) -> tuple[Settlement, ...]:
    reckoning = reckon(table) if table.round.results else None
    return reckoning.settlements if reckoning else ()


def sure_cover(table: BankedTable, seat: int) -> tuple[int, int]:
    """How much of a seat's wagers is covered even if every seat ahead wins even money, and how much is in play."""
    round = table.round
    reckoning = reckon(table)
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
