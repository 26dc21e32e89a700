"""The reports of each person's wagers and stakes, as last corrected."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from dealerassist.audit.entry import read_entry
from dealerassist.reports.definitions.rounds import figures_in, with_lines
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.corrections.figures import Figures
from dealerassist.rules.banked.answer import BankedRuling, BankResult, Settlement
from dealerassist.store.projections import ROUNDS
from dealerassist.table.wagers import Parts, total_of


class _Money(NamedTuple):
    """One person's part in a round."""

    kind: str
    seat: int | None
    spot: int
    patron: int | None
    partners: int
    amount: int | None
    result: str
    net: int | None


def _wagers(source: ReportSource) -> Iterator[Row]:
    for round in with_lines(source, ROUNDS.c.latest):
        figures = figures_in(read_entry(round.line))
        day = date.fromisoformat(round.day)
        time = source.local(round.at)
        for each in _poker(figures) if round.kind == "poker" else _banked(figures):
            if not source.scope.patrons or each.patron in source.scope.patrons:
                yield (
                    day,
                    round.table_id,
                    round.number,
                    round.latest,
                    time,
                    round.status,
                    each.kind,
                    each.seat,
                    each.spot,
                    each.patron,
                    source.patron(each.patron),
                    each.partners,
                    each.amount,
                    each.result,
                    each.net,
                )


def _poker(figures: Figures) -> Iterator[_Money]:
    """Each seat that was dealt in. With no result entered, its money is not known."""
    nets = figures.seat_nets()
    for seat, wagers in groupby(figures.wagers, lambda wager: wager.seat):
        parts = [wager.parts[0] for wager in wagers]
        unknown = _Money("poker", seat, 1, parts[0].patron, partners=1, amount=None, result="", net=None)
        net = nets.get(seat) or 0
        result = "win" if net > 0 else "lose" if net else "push"
        yield unknown._replace(amount=total_of(tuple(parts)), result=result, net=net) if figures.ruling else unknown


def _banked(figures: Figures) -> Iterator[_Money]:
    ruling = figures.ruling if isinstance(figures.ruling, BankedRuling) else None
    settlements = ruling.settlements if ruling else ()
    for wager in figures.wagers:
        rows = [row for row in settlements if (row.seat, row.spot) == (wager.seat, wager.spot)]
        yield from _people("wager", wager.seat, wager.spot, wager.parts, rows, ", ".join(map(_result, rows)))
    for place, bank in enumerate(figures.banks):
        yield from _people("bank", bank.seat, place + 1, bank.parts, [ruling.banks[place]] if ruling else [], "")


def _result(row: Settlement) -> str:
    if row.cover == "none":
        return "no action"
    return f"{row.outcome} (partial)" if row.cover == "partial" else str(row.outcome)


def _people(
    kind: str, seat: int | None, spot: int, parts: Parts, rows: Sequence[Settlement | BankResult], result: str
) -> Iterator[_Money]:
    for place, part in enumerate(parts):
        net = sum(row.shares[place] if row.shares else row.net for row in rows)
        yield _Money(kind, seat, spot, part.patron, len(parts), part.amount, result, net)


_WAGER_COLUMNS = (
    DAY_COLUMN,
    TABLE,
    ROUND,
    ENTRY,
    TIME,
    Column("Status", "text", "The round's: settled, collected (no payouts entered), misdeal, corrected or voided."),
    Column("Kind", "text", "wager, bank or poker.", width=6),
    Column("Seat", "number", "Empty for someone who banked behind without one.", width=5),
    Column(
        "Spot", "number", "1 is the seated player's, and the rest the backline. For a bank, its place in line.", width=5
    ),
    Column("Patron id", "number", "As the log has it. Empty if nobody was named.", width=9),
    Column("Patron", "text", "Their name today.", width=18),
    Column("Partners", "number", "How many shared this wager or bank.", width=8),
    Column("Amount", "money", "This person's part of it.", totalled=True),
    Column("Result", "text", "For each hand of a wager.", width=14),
    Column(
        "Net",
        "money",
        "What this person won, after commission, and apart from fees not taken from a pot.",
        totalled=True,
    ),
)
WAGERS = Report("Wagers", "Every wager and stake, with a row for each person in it.", _WAGER_COLUMNS, _wagers)
PATRON = Report("One patron's play", "Their wagers and stakes, in pools and banks too.", _WAGER_COLUMNS, _wagers)
