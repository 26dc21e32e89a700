"""The reports of money: collections, the drop, rounds and wagers. A corrected round counts once, as corrected."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import Any

import orjson
from sqlalchemy import func, select

from dealerassist.audit.entry import read_entry
from dealerassist.common.money import dollars
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.store.log import ENTRIES
from dealerassist.store.projections import BOXES, COUNTS, ROUNDS
from dealerassist.store.table_state import floor_order


def _collections(source: ReportSource) -> Iterator[Row]:
    rounds = source.conn.execute(source.rounds(ROUNDS.c.day, ROUNDS.c.table_id, ROUNDS.c.shift, ROUNDS.c.fees))
    for day, of_day in groupby(rounds, lambda round: round.day):
        counts: Counter[tuple[tuple[int, str], str, str, int]] = Counter()
        for round in of_day:
            for why, rate, count in orjson.loads(round.fees):
                counts[floor_order(round.table_id), round.shift, why, rate] += count
        for ((_, table), shift, why, rate), count in sorted(counts.items()):
            money = (0, rate * count) if why else (rate * count, 0)
            yield date.fromisoformat(day), table, shift, rate, why, count, *money


COLLECTIONS = Report(
    "Collections",
    "Fees by table, shift and rate, with those that were waived or free.",
    (
        *(DAY_COLUMN, TABLE, SHIFT),
        Column("Rate", "money", "One fee."),
        Column("Waived for", "text", "Why these were not taken. Empty for those that were.", width=30),
        Column("Fees", "number", "How many.", totalled=True),
        Column("Collected", "money", "What was dropped.", totalled=True),
        Column("Waived", "money", "What would have been due.", totalled=True),
    ),
    _collections,
)


def _drop(source: ReportSource) -> Iterator[Row]:
    scope, conn = source.scope, source.conn
    boxes = select(BOXES).where(BOXES.c.day.between(str(scope.first), str(scope.last)))
    # Boxes that went on at the same moment come in the order of their tables, with 9 before 10.
    boxes = boxes.order_by(BOXES.c.day, BOXES.c.at, func.length(BOXES.c.table_id), BOXES.c.table_id, BOXES.c.placed)
    for box in conn.execute(boxes.execution_options(yield_per=200)):
        dropped = select(func.sum(ROUNDS.c.collection)).filter_by(table_id=box.table_id, box=box.placed)
        dealt = not scope.dealer or conn.scalar(dropped.filter_by(dealer_id=scope.dealer)) is not None
        if dealt and scope.shift in (None, box.shift) and box.table_id in (scope.tables or [box.table_id]):
            computed = int(conn.scalar(dropped) or 0)
            counts = conn.execute(
                select(COUNTS).filter_by(table_id=box.table_id, placed=box.placed).order_by(COUNTS.c.seq)
            ).all()
            counted = counts[-1].amount if counts else None
            yield (
                *(date.fromisoformat(box.day), box.table_id, box.shift, box.label, box.placed),
                *(source.local(box.at), source.local(box.removed), computed, counted),
                None if counted is None else counted - computed,
                counts[-1].counters if counts else "",
                "; ".join(f"{dollars(count.amount)} by {count.counters}" for count in counts[:-1]),
            )


DROP = Report(
    "Drop reconciliation",
    "Each box's count against the collection computed for it, under the day and shift that it went on.",
    (
        *(DAY_COLUMN, TABLE, SHIFT),
        Column("Box", "text", "The box's number.", width=8),
        Column("Placed", "number", "With the table, this names one use of the box.", width=7),
        Column("On", "time", "When it went on.", width=22),
        Column("Off", "time", "When it came off. Empty if it is still on.", width=22),
        Column("Computed", "money", "The fees of the closed rounds that were dropped in it.", totalled=True),
        Column("Counted", "money", "The latest count. Empty if there is none yet.", totalled=True),
        Column("Over", "money", "Counted less computed: negative is short.", totalled=True),
        Column("Counters", "text", "Who made the latest count.", width=18),
        Column("Earlier counts", "text", "The figures that a recount replaced.", width=18),
    ),
    _drop,
)


def _rounds(source: ReportSource) -> Iterator[Row]:
    query = source.rounds(*ROUNDS.c[:-1], ENTRIES.c.line).join_from(ROUNDS, ENTRIES, ENTRIES.c.seq == ROUNDS.c.seq)
    for r in source.conn.execute(query):
        closing = read_entry(r.line)
        dealer = closing.who(source.names) if closing.by == r.dealer_id else source.staff(r.dealer_id)
        first: Any = closing.data if r.latest != r.seq else None
        yield (
            *(
                date.fromisoformat(r.day),
                r.table_id,
                r.shift,
                r.number,
                r.latest,
                source.local(r.at),
                source.local(r.played_at),
            ),
            *(r.status, dealer, source.patron(r.banker_id), r.wagered, r.bank_net, r.collection),
            first and sum(bank["net"] for bank in first.get("ruling", {}).get("banks", ())),
            first and first["collection"],
        )


EVERY_ROUND = Report(
    "Rounds",
    "Every closed round.",
    (
        *(DAY_COLUMN, TABLE, SHIFT, ROUND, ENTRY, TIME),
        Column("Dealt on paper", "time", "For a round that was entered late, when it was dealt.", width=22),
        Column("Status", "text", "settled, collected (no result entered), misdeal, corrected or voided."),
        Column("Dealer", "text", "Who dealt it, and who issued their token.", width=17),
        Column("Banker", "text", "Whose turn it was to bank. Empty for the house, and in poker.", width=15),
        Column("Wagered", "money", "All that was on the spots, or was entered as put in the pot.", totalled=True),
        Column("Bank", "money", "What the banks won; negative if they lost.", totalled=True),
        Column("Collection", "money", "The fees.", totalled=True),
        Column("Bank was", "money", "Before any correction."),
        Column("Fees were", "money", "Before any correction."),
    ),
    _rounds,
)


def _wagers(source: ReportSource) -> Iterator[Row]:
    query = source.rounds(*ROUNDS.c[:-1], ENTRIES.c.line).join_from(ROUNDS, ENTRIES, ENTRIES.c.seq == ROUNDS.c.latest)
    for r in source.conn.execute(query):
        data = orjson.loads(r.line)["data"]
        figures = data.get("figures", data)
        where = date.fromisoformat(r.day), r.table_id, r.number, r.latest, source.local(r.at), r.status
        if r.banker_seat is None and (r.status != "misdeal" or not r.wagered):
            yield from _poker(source, where, figures, orjson.loads(r.seats))
            continue
        ruling = figures.get("ruling") or {"settlements": [], "banks": [{"net": 0}] * len(figures["banks"])}
        for wager in figures["wagers"]:
            rows = [
                row for row in ruling["settlements"] if (row["seat"], row["spot"]) == (wager["seat"], wager["spot"])
            ]
            result = ", ".join(
                "no action" if row["cover"] == "none" else row["outcome"] + " (partial)" * (row["cover"] == "partial")
                for row in rows
            )
            yield from _people(source, where, ("wager", wager["seat"], wager["spot"]), wager["parts"], rows, result)
        for number, (bank, row) in enumerate(zip(figures["banks"], ruling["banks"], strict=False), 1):
            yield from _people(source, where, ("bank", bank["seat"], number), bank["parts"], [row], "")


def _poker(source: ReportSource, where: Row, figures: dict[str, Any], nets: dict[str, int]) -> Iterator[Row]:
    """A row for each seat that was dealt in. With no result entered, its money is not known."""
    for seat, wagers in groupby(figures["wagers"], lambda wager: wager["seat"]):
        parts = [wager["parts"][0] for wager in wagers]
        patron, known, net = parts[0]["patron"], bool(figures.get("ruling")), nets.get(str(seat), 0)
        if not source.scope.patrons or patron in source.scope.patrons:
            result = "win" if net > 0 else "lose" if net else "push"
            money = (sum(part["amount"] for part in parts), result, net) if known else (None, "", None)
            yield *where, "poker", seat, 1, patron, source.patron(patron), 1, *money


def _people(
    source: ReportSource, where: Row, place: Row, parts: list[Any], rows: list[Any], result: str
) -> Iterator[Row]:
    for i, part in enumerate(parts):
        if not source.scope.patrons or part["patron"] in source.scope.patrons:
            net = sum(row["shares"][i] if "shares" in row else row["net"] for row in rows)
            yield *where, *place, part["patron"], source.patron(part["patron"]), len(parts), part["amount"], result, net


_WAGER_COLUMNS = (
    *(DAY_COLUMN, TABLE, ROUND, ENTRY, TIME),
    Column("Status", "text", "The round's: settled, collected (no result entered), misdeal, corrected or voided."),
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
