"""The reports of each person's wagers and stakes, as last corrected."""

from collections.abc import Iterator
from datetime import date

from dealerassist.audit.entry import read_entry
from dealerassist.reports.definitions.people import everyones_money
from dealerassist.reports.definitions.rounds import with_lines
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.rules.banked.bets import name_of, name_of_line
from dealerassist.service.corrections import figures_in
from dealerassist.store.projections import ROUNDS


def _wagers(source: ReportSource) -> Iterator[Row]:
    for round in with_lines(source, ROUNDS.c.latest):
        figures = figures_in(source.conn, read_entry(round.line))
        day = date.fromisoformat(round.day)
        time = source.local(round.at)
        for each in everyones_money(source.conn, round, figures):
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
                    each.fees,
                    str(name_of(each.bet)) if each.bet else "",
                    str(name_of_line(each.bet, each.line)) if each.bet and each.line else "",
                )


_WAGER_COLUMNS = (
    DAY_COLUMN,
    TABLE,
    ROUND,
    ENTRY,
    TIME,
    Column("Status", "text", "The round's: settled, collected (no payouts entered), misdeal, corrected or voided."),
    Column("Kind", "text", "wager, bonus (a bonus bet, or Envy), bank or poker.", width=6),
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
    Column(
        "Fees",
        "money",
        "What this person paid apart from Net. A pool's fee is divided in proportion. One from a pot is nobody's.",
        totalled=True,
    ),
    Column("Bet", "text", "Which bonus bet it is, or Envy; or a wager's side of the coup.", width=9),
    Column("Line", "text", "What a bonus bet made, if its pay table has that.", width=12),
)
WAGERS = Report(
    "Wagers", "Every wager, bonus bet and stake, with a row for each person in it.", _WAGER_COLUMNS, _wagers
)
PATRON = Report("One patron's play", "Their wagers and stakes, in pools and banks too.", _WAGER_COLUMNS, _wagers)
