"""The reports of money: collections, the drop, rounds and wagers. A corrected round counts once, as corrected."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, func, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.common.money import dollars
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.corrections.figures import Figures, figures_of
from dealerassist.room.round_events import RoundCorrected
from dealerassist.rules.banked.answer import BankedRuling, BankResult, Settlement
from dealerassist.store.drops import DROPS
from dealerassist.store.log import ENTRIES
from dealerassist.store.projections import BOXES, COUNTS, ROUNDS
from dealerassist.store.table_state import floor_order
from dealerassist.table.closing import RoundClosed, RoundCollected, why_forgone
from dealerassist.table.wagers import Parts, total_of


def _collections(source: ReportSource) -> Iterator[Row]:
    rounds = source.conn.execute(source.rounds(ROUNDS.c.day, ROUNDS.c.table_id, ROUNDS.c.shift, ROUNDS.c.fees))
    for day, of_day in groupby(rounds, lambda round: round.day):
        counts: Counter[tuple[tuple[int, str], str, str, int]] = Counter()
        for round in of_day:
            for why, rate, count in orjson.loads(round.fees):
                why = why_forgone(why) if why != "" else ""
                counts[floor_order(round.table_id), round.shift, why, rate] += count
        for ((_, table), shift, why, rate), count in sorted(counts.items()):
            money = (0, rate * count) if why else (rate * count, 0)
            yield date.fromisoformat(day), table, shift, rate, why, count, *money


COLLECTIONS = Report(
    "Collections",
    "Fees by table, shift and rate, with those that were waived or free.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        Column("Rate", "money", "One fee."),
        Column("Waived for", "text", "Why these were not taken. Empty for those that were.", width=30),
        Column("Fees", "number", "How many.", totalled=True),
        Column("Collected", "money", "What the room keeps, after any correction.", totalled=True),
        Column("Waived", "money", "What would have been due.", totalled=True),
    ),
    _collections,
)


@dataclass
class _Dropped:
    """What went into a box, and why the collections of its rounds come to something else."""

    computed: int = 0
    given_back: int = 0
    not_dropped: int = 0
    in_play: int = 0
    dealers: set[int] = field(default_factory=set)


def _dropped_in(conn: Connection, table: str, placed: int) -> _Dropped:
    """A round that dropped in several boxes is held against its collection once, under the last of them."""
    every = DROPS.alias()
    of_its_round = (every.c.table_id == DROPS.c.table_id) & (every.c.number == DROPS.c.number)
    in_all_boxes = select(func.sum(every.c.cents)).where(of_its_round).scalar_subquery()
    last_box = select(func.max(every.c.placed)).where(of_its_round).scalar_subquery()
    query = (
        select(
            DROPS.c.cents,
            in_all_boxes.label("in_all_boxes"),
            last_box.label("last_box"),
            ROUNDS.c.collection,
            ROUNDS.c.dealer_id,
        )
        .outerjoin_from(DROPS, ROUNDS, (ROUNDS.c.table_id == DROPS.c.table_id) & (ROUNDS.c.number == DROPS.c.number))
        .where(DROPS.c.table_id == table, DROPS.c.placed == placed)
    )
    found = _Dropped()
    for round in conn.execute(query):
        found.computed += round.cents
        if round.collection is None:
            found.in_play += round.cents
            continue
        found.dealers.add(round.dealer_id)
        if round.last_box == placed:
            found.given_back += max(0, int(round.in_all_boxes) - round.collection)
            found.not_dropped += max(0, round.collection - int(round.in_all_boxes))
    return found


def _drop(source: ReportSource) -> Iterator[Row]:
    scope = source.scope
    conn = source.conn
    boxes = select(BOXES).where(BOXES.c.day.between(str(scope.first), str(scope.last)))
    # Boxes that went on at the same moment come in the order of their tables, with 9 before 10.
    boxes = boxes.order_by(BOXES.c.day, BOXES.c.at, func.length(BOXES.c.table_id), BOXES.c.table_id, BOXES.c.placed)
    for box in conn.execute(boxes.execution_options(yield_per=200)):
        if scope.shift not in (None, box.shift) or box.table_id not in (scope.tables or [box.table_id]):
            continue
        dropped = _dropped_in(conn, box.table_id, box.placed)
        if not scope.dealer or scope.dealer in dropped.dealers:
            counts = conn.execute(
                select(COUNTS).filter_by(table_id=box.table_id, placed=box.placed).order_by(COUNTS.c.seq)
            ).all()
            counted = counts[-1].amount if counts else None
            yield (
                date.fromisoformat(box.day),
                box.table_id,
                box.shift,
                box.label,
                box.placed,
                source.local(box.at),
                source.local(box.removed),
                dropped.computed,
                counted,
                None if counted is None else counted - dropped.computed,
                counts[-1].counters if counts else "",
                "; ".join(f"{dollars(count.amount)} by {count.counters}" for count in counts[:-1]),
                dropped.given_back,
                dropped.not_dropped,
                dropped.in_play,
                dropped.computed if counted is None else None,
            )


DROP = Report(
    "Drop reconciliation",
    "Each box's count against what was dropped in it, under the day and shift that it went on.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        Column("Box", "text", "The box's number.", width=8),
        Column("Placed", "number", "With the table, this names one use of the box.", width=7),
        Column("On", "time", "When it went on.", width=22),
        Column("Off", "time", "When it came off. Empty if it is still on.", width=22),
        Column(
            "Computed", "money", "All that was dropped in it. No later void or correction changes this.", totalled=True
        ),
        Column("Counted", "money", "The latest count. Empty if there is none yet.", totalled=True),
        Column("Over", "money", "Counted less computed: negative is short.", totalled=True),
        Column("Counters", "text", "Who made the latest count.", width=18),
        Column("Earlier counts", "text", "The figures that a recount replaced.", width=18),
        Column(
            "Given back", "money", "Dropped, but then waived, changed or voided. The tray pays it back.", totalled=True
        ),
        Column(
            "Not dropped",
            "money",
            "Fees of its rounds that went into no box, such as one that a correction charged.",
            totalled=True,
        ),
        Column("In play", "money", "Dropped for a round that has not closed.", totalled=True),
        Column(
            "Uncounted",
            "money",
            "Computed, for a box that has no count yet. In the totals, Computed is Counted less Over, plus this.",
            totalled=True,
        ),
    ),
    _drop,
)


def _with_lines(source: ReportSource, seq: Any) -> Iterator[Any]:
    """The closed rounds, each with the `line` of the entry that this column of theirs names."""
    columns = [column for column in ROUNDS.c if column.name != "state"]
    yield from source.conn.execute(
        source.rounds(*columns, ENTRIES.c.line).join_from(ROUNDS, ENTRIES, ENTRIES.c.seq == seq)
    )


def _figures_in(entry: Entry) -> Figures:
    event = entry.event
    if isinstance(event, RoundCorrected):
        return event.figures
    assert isinstance(event, RoundClosed)
    return figures_of(event)


def _rounds(source: ReportSource) -> Iterator[Row]:
    for round in _with_lines(source, ROUNDS.c.seq):
        closing = read_entry(round.line)
        uncorrected = _figures_in(closing) if round.latest != round.seq else None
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
        )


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
            "All that was on the spots, or was entered as put in the pot, or as the total action.",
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
    ),
    _rounds,
)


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
    for round in _with_lines(source, ROUNDS.c.latest):
        figures = _figures_in(read_entry(round.line))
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
