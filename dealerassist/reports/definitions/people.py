"""Each person's money in a closed round, as last corrected."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from sqlalchemy import Connection

from dealerassist.audit.entry import read_entry
from dealerassist.common.money import shares
from dealerassist.room.corrections.figures import Figures
from dealerassist.rules.banked.answer import BankedRuling, BankResult, Settlement
from dealerassist.rules.banked.bets import is_bonus
from dealerassist.store import log_lines
from dealerassist.table.closing import RoundCollected
from dealerassist.table.parties import bank_number, wager_at
from dealerassist.table.wagers import Parts, Wager, total_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Money:
    """One person's part in a round."""

    kind: str  # wager, bonus, bank or poker
    seat: int | None
    spot: int  # for a bank, its place in line
    patron: int | None
    partners: int = 1
    amount: int | None = None
    result: str = ""
    net: int | None = None
    fees: int = 0
    bet: str | None = None  # a bonus bet, its Envy, or a wager's side of the coup
    line: str | None = None


def everyones_money(conn: Connection, round: Any, figures: Figures) -> Iterator[Money]:
    """`round` is its row in the derived table."""
    if round.kind == "poker":
        yield from _poker(figures)
    elif collected := collections_only(conn, round, figures):
        if collected.banker and collected.banker.patron:
            fees = collected.bankers_fee if figures.collection else 0
            yield Money(kind="bank", seat=collected.banker.seat, spot=1, patron=collected.banker.patron, fees=fees)
    else:
        yield from _banked(figures)


def collections_only(conn: Connection, round: Any, figures: Figures) -> RoundCollected | None:
    """What closed a banked round, if no wagers or payouts were entered for it."""
    if figures.wagers or figures.banks:
        return None
    closed = read_entry(log_lines.one(conn, round.seq)).event
    return closed if isinstance(closed, RoundCollected) else None


def divided(cents: int, parts: Parts) -> tuple[int, ...]:
    """Among a pool's partners, in proportion and to the cent."""
    return shares(cents, [part.amount for part in parts], chip=1) if len(parts) > 1 else (cents,)


def _poker(figures: Figures) -> Iterator[Money]:
    """Each seat that was dealt in, whose money is known if a result was entered. Then any other that paid time."""
    nets, fees = figures.seat_nets(), Counter[tuple[int, int | None]]()
    for each in figures.from_seats:
        fees[each.seat, each.patron] += each.fee
    for seat, wagers in groupby(figures.wagers, lambda wager: wager.seat):
        parts = tuple(wager.parts[0] for wager in wagers)
        patron = parts[0].patron
        dealt_in = Money(kind="poker", seat=seat, spot=1, patron=patron, fees=fees.pop((seat, patron), 0))
        net = nets.get(seat) or 0
        result = "win" if net > 0 else "lose" if net else "push"
        yield replace(dealt_in, amount=total_of(parts), result=result, net=net) if figures.ruling else dealt_in
    for (seat, patron), cents in fees.items():
        yield Money(kind="poker", seat=seat, spot=1, patron=patron, result="dealt out", fees=cents)


def _banked(figures: Figures) -> Iterator[Money]:
    ruling = figures.ruling if isinstance(figures.ruling, BankedRuling) else None
    settlements = ruling.settlements if ruling else ()
    fees = {each.payer: each.fee for each in figures.paid}
    for wager in figures.wagers:
        rows = [row for row in settlements if (row.seat, row.spot) == (wager.seat, wager.spot)]
        base = [row for row in rows if not is_bonus(row.bet)]
        fee, result = fees.get(wager_at(wager.seat, wager.spot), 0), ", ".join(map(_result, base))
        for partner in _partners("wager", wager.seat, wager.spot, wager.parts, base, fee, result):
            yield replace(partner, bet=wager.side) if wager.side else partner
        yield from _bonus_bets(wager, rows)
    for number, bank in enumerate(figures.banks, 1):
        results = [ruling.banks[number - 1]] if ruling else []
        yield from _partners("bank", bank.seat, number, bank.parts, results, fees.get(bank_number(number), 0), "")


def _bonus_bets(wager: Wager, rows: Sequence[Settlement]) -> Iterator[Money]:
    """Each bet beside it, and then any Envy, on which nothing is placed. In a void round they have no rows."""
    for bet in dict.fromkeys([*(each.bet for each in wager.bonus), *(row.bet for row in rows if is_bonus(row.bet))]):
        assert bet
        own = [row for row in rows if row.bet == bet]
        yield Money(
            kind="bonus",
            seat=wager.seat,
            spot=wager.spot,
            patron=wager.parts[0].patron,
            amount=wager.amount_on(bet),
            result=", ".join(map(_result, own)),
            net=sum(row.net for row in own),
            bet=bet,
            line=own[0].line if own else None,
        )


def _result(row: Settlement) -> str:
    if row.cover == "none":
        return "no action"
    return f"{row.outcome} (partial)" if row.cover == "partial" else str(row.outcome)


def _partners(
    kind: str, seat: int | None, spot: int, parts: Parts, rows: Sequence[Settlement | BankResult], fee: int, result: str
) -> Iterator[Money]:
    for place, (part, fees) in enumerate(zip(parts, divided(fee, parts), strict=True)):
        yield Money(
            kind=kind,
            seat=seat,
            spot=spot,
            patron=part.patron,
            partners=len(parts),
            amount=part.amount,
            result=result,
            net=sum(row.shares[place] if row.shares else row.net for row in rows),
            fees=fees,
        )
