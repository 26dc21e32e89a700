"""The open round as a ruling's request, with the fees that nobody has to pay."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from dealerassist.rules.banked import round_fees
from dealerassist.rules.banked.request import UNREAD, Request, Seat
from dealerassist.table.closing import Forgone
from dealerassist.table.parties import Party, bank_number, wager_at
from dealerassist.table.wagers import amount_of, fee_payer

if TYPE_CHECKING:  # a table rules on its own round, so it imports this module
    from dealerassist.table.banked.state import BankedTable

# What a seat is settled on when the floor has ruled on its hand.
RULED = "ruled"


def request(table: BankedTable) -> Request:
    rules, round = table.rules, table.round
    banker = round.banker.seat if round.banker else 1
    unpaid = _unpaid(table)
    seats_with_wagers = dict.fromkeys(wager.seat for wager in round.wagers)
    return Request(
        game=rules.game,
        options=rules.options,
        limits=rules.limits,
        fees=rules.fees,
        dice=round.dice,
        banker_seat=banker,
        banker_hand=round.hands.get(banker),
        banks=tuple(amount_of(bank.parts) for bank in round.banks),
        seats=tuple([_seat(table, seat, unpaid) for seat in seats_with_wagers]),
        free_banks=tuple(payer.bank for payer in unpaid if payer.bank),
    )


def _seat(table: BankedTable, seat: int, unpaid: Collection[Party]) -> Seat:
    round = table.round
    wagers = {wager.spot: amount_of(wager.parts) for wager in round.wagers_at(seat)}
    return Seat(
        seat=seat,
        hand=round.results.get(seat, UNREAD).replace(RULED, UNREAD),
        wagers=wagers,
        free=tuple([spot for spot in wagers if wager_at(seat, spot) in unpaid]) if unpaid else (),
        not_following=tuple([spot for spot in wagers if (seat, spot) in round.not_following]),
        forfeited=tuple([spot for spot in wagers if (seat, spot) in round.forfeited]),
        floor=round.ruled.get(seat) if seat in round.results else None,
    )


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
    fees = round_fees.collection(replace(request, seats=tuple(replace(seat, free=()) for seat in request.seats)))
    wagers = {wager_at(seat, spot): fee for (seat, spot), fee in fees.spots.items()}
    return wagers | {bank_number(number): fees.each_bank for number in range(1, len(request.banks) + 1)}
