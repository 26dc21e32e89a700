"""The rounds report. A corrected round appears once, as corrected."""

from collections.abc import Iterator
from datetime import date
from types import SimpleNamespace
from typing import Any

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.corrections.figures import Figures, figures_of
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.service.corrections import figures_at, figures_in
from dealerassist.store import log_lines
from dealerassist.store.projections import ROUNDS
from dealerassist.table.closing import RoundClosed, RoundCollected


def with_lines(source: ReportSource, seq: Any, *conditions: Any) -> Iterator[Any]:
    """The closed rounds, each with the `line` of the entry that this column of theirs names."""
    columns = [column for column in ROUNDS.c if column.name != "state"]
    for rounds in source.conn.execute(source.rounds(*columns).where(*conditions)).mappings().partitions():
        lines = log_lines.at(source.conn, (round[seq] for round in rounds))
        yield from (SimpleNamespace(**round, line=lines[round[seq]]) for round in rounds)


def _rounds(source: ReportSource) -> Iterator[Row]:
    for round in with_lines(source, ROUNDS.c.seq):
        closing = read_entry(round.line)
        uncorrected = figures_in(source.conn, closing) if round.latest != round.seq else None
        standing = _standing(source, round, closing)
        ruling = standing.ruling if standing and isinstance(standing.ruling, BankedRuling) else None
        yield (
            date.fromisoformat(round.day),
            round.table_id,
            round.shift,
            round.number,
            round.latest,
            source.local(round.at),
            source.local(round.played_at),
            round.status,
            closing.who(source.names) if closing.by == round.dealer_id else source.staff(round.dealer_id),
            source.patron(round.banker_id),
            round.wagered,
            None if round.kind == "banked" and closing.type == RoundCollected.type else round.bank_net,
            round.collection,
            uncorrected and uncorrected.bank_net,
            uncorrected and uncorrected.collection,
            standing.on_bonus_bets if standing else 0,
            ruling.commission if ruling else 0,
            ruling.house.net if ruling and ruling.house else None,
        )


def _standing(source: ReportSource, round: Any, closing: Entry) -> Figures | None:
    """A banked round's figures, as last corrected."""
    if round.kind != "banked":
        return None
    if round.latest != round.seq:
        return figures_at(source.conn, round.latest)
    event = closing.event
    assert isinstance(event, RoundClosed)
    return figures_of(event)


EVERY_ROUND = Report(
    "Rounds",
    "Every closed round.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        ROUND,
        ENTRY,
        TIME,
        Column("Dealt on paper", "time", "For a round that was entered late, when it was dealt.", width=22),
        Column("Status", "text", "settled, collected (no payouts entered), misdeal, corrected or voided."),
        Column("Dealer", "text", "Who dealt it, and who issued their token.", width=17),
        Column("Banker", "text", "Whose turn it was to bank. Empty for the house, and in poker.", width=15),
        Column(
            "Wagered",
            "money",
            "All that players had on the spots, or was entered as put in the pot, or as the total action.",
            totalled=True,
        ),
        Column(
            "Bank",
            "money",
            "What the banks won; negative if they lost. Empty if no payouts were entered.",
            totalled=True,
        ),
        Column("Collection", "money", "The fees.", totalled=True),
        Column("Bank was", "money", "Before any correction."),
        Column("Fees were", "money", "Before any correction."),
        Column("Bonus bets", "money", "The part of Wagered that was on them.", totalled=True, width=8),
        Column("Commission", "money", "From the players' wins, and from a player's bank.", totalled=True, width=12),
        Column(
            "House",
            "money",
            "All that the house won, with commission. Empty if it had no money in the round.",
            totalled=True,
        ),
    ),
    _rounds,
)
