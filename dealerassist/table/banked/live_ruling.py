"""Where a live round stands, by the same ruling that will close it."""

from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.request import UNREAD, Request, Seat
from dealerassist.rules.banked.ruling import Collection, Reckoning, Settlement
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import FREE, Forgone
from dealerassist.table.wagers import amount_of, fee_payer, total_of

# What a seat is settled on when the floor has ruled on its hand.
RULED = "ruled"
# One tap asks several times, and each button looks a step ahead. So each table's last two reckonings are kept, the
# later first, with all that they depend on.
_LAST: dict[str, list[tuple[object, Reckoning]]] = {}


def _unpaid(table: BankedTable) -> dict[tuple[int, int], str]:
    """Why no collection is due, by seat (0 for a bank) and spot."""
    round, free = table.round, table.play.past.free if table.rules.options["free_collection"] == "on" else ()
    if not free and not round.waived:
        return {}
    payers = {(w.seat, w.spot): fee_payer(w) for w in round.wagers}
    payers |= {(0, number): fee_payer(bank) for number, bank in enumerate(round.banks, 1)}
    waived = {(seat, spot): reason for seat, spot, reason in round.waived if (seat, spot) in payers}
    return waived | {at: FREE for at, payer in payers.items() if payer in free}


def forgone(table: BankedTable) -> tuple[Forgone, ...]:
    rules = table.rules
    in_play = {(w.seat, w.spot): rules.limits.in_play(amount_of(w.parts)) for w in table.round.wagers}
    fees = {at: rules.fees.for_spot(cents) for at, cents in in_play.items()}
    bank = rules.fees.for_bank(in_play.values())
    return tuple(Forgone(at[0] or None, at[1], why, fees.get(at, bank)) for at, why in _unpaid(table).items())


def request(table: BankedTable) -> Request:
    rules, round = table.rules, table.round
    banker = round.banker.seat if round.banker else 1
    unpaid = _unpaid(table)
    seats = tuple(
        Seat(
            seat,
            round.results.get(seat, UNREAD).replace(RULED, UNREAD),
            {wager.spot: amount_of(wager.parts) for wager in wagers},
            tuple(wager.spot for wager in wagers if (seat, wager.spot) in unpaid),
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
        free_banks=tuple(number for seat, number in unpaid if not seat),
    )


def collection(table: BankedTable) -> Collection:
    return ruling.collection(request(table))


def reckon(table: BankedTable) -> Reckoning | None:
    """The round as far as it is settled; nothing until it is known where action starts."""
    begun = table.round.dice is not None if table.game.dice else table.round.bets_closed
    if not begun:
        return None
    kept, given = _LAST.get(table.id, []), (table.rules, table.round, table.play.past.free)
    found = next((each for each in kept if each[0] == given), None) or (given, ruling.reckon(request(table)))
    _LAST[table.id] = [found, *(each for each in kept if each is not found)][:2]
    return found[1]


def settled(table: BankedTable) -> tuple[Settlement, ...]:
    reckoning = reckon(table) if table.round.results else None
    return reckoning.settlements if reckoning else ()


def sure_cover(table: BankedTable, seat: int) -> tuple[int, int]:
    """How much of a seat's wagers the banks cover at even money whatever comes first, and how much is in play."""
    round, reckoning = table.round, reckon(table)
    in_play = dict.fromkeys(range(1, table.game.seats + 1), 0)
    for wager in round.wagers:
        in_play[wager.seat] += table.rules.limits.in_play(amount_of(wager.parts))
    if table.rules.house_bank:
        return in_play[seat], in_play[seat]
    left, ahead = sum(total_of(bank.parts) for bank in round.banks), [s for s in in_play if s != seat]
    if round.banker and (reckoning or not table.game.dice):  # until the dice are in, any seat may come first
        order = table.game.around_from(table.game.first_seat(round.banker.seat, round.dice))
        done = {row.seat for row in reckoning.settlements} if reckoning else ()
        left, ahead = (
            (reckoning.bank_left or 0) if reckoning else left,
            [s for s in order[: order.index(seat)] if s not in done],
        )
    return max(0, min(in_play[seat], left - sum(in_play[s] for s in ahead))), in_play[seat]


def decider(table: BankedTable, seat: int) -> int | None:
    """Who has the last word on how a hand is played. None for the house, or a backliner who was not named."""
    round, wagers = table.round, table.round.wagers_at(seat)
    if round.is_banker(seat) and round.banks:
        parts = round.banks[0].parts
    elif wagers and table.game.largest_wager_decides:
        parts = max(wagers, key=lambda wager: table.rules.limits.in_play(amount_of(wager.parts))).parts
    else:
        return table.play.seats.get(seat)
    return max(parts, key=lambda part: part.amount).patron
