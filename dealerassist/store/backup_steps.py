"""A step of an incremental backup: some new entries, and what has changed beside the log.

It holds no derived rows. A restore makes those by applying its entries.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

import orjson
from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    LargeBinary,
    MetaData,
    Select,
    Table,
    and_,
    func,
    inspect,
    select,
)

from dealerassist.audit.entry import read_entry, stamp
from dealerassist.audit.hash_checks import Fault
from dealerassist.room.events import PatronAdded, PatronIdentified, PatronsImported, PatronUnlinked
from dealerassist.room.proof_events import DaysRefiled
from dealerassist.room.round_events import RoundCorrected
from dealerassist.store import copying, entry_times, log, log_lines, models
from dealerassist.store.copying_parts import CHECKPOINTS
from dealerassist.store.exam_rows import RESULTS
from dealerassist.store.log import HEAD
from dealerassist.store.models import core
from dealerassist.store.notes import NOTES
from dealerassist.store.projections import DAYS, ROUNDS
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.closing import PAPER

PATRONS, BEFORE_LINKS, REPLIES = core(models.Patron), core(models.RecordBeforeLink), core(models.StoredReply)
EXAM_ANSWERS = core(models.ExamAnswers)
# A step has the whole of one of these if it has changed, and else nothing of it.
SMALL = (
    core(models.Credential),
    core(models.TabletSecret),
    core(models.Login),
    core(models.Attempt),
    core(models.OpenAttempt),
)
# A step has the rows that go with its entries.
GROWING = (EXAM_ANSWERS, NOTES, CHECKPOINTS, REPLIES, PATRONS, BEFORE_LINKS)
_LINES = Table("line", MetaData(), Column("seq", BigInteger, primary_key=True), Column("line", LargeBinary))
_CHANGE_PATRONS = (PatronAdded.type, PatronIdentified.type, PatronUnlinked.type, PatronsImported.type)
_LONGEST_COMMAND = timedelta(seconds=15)  # between the time on a stored reply and the time on its entries

Digests = Mapping[str, bytes]  # of each small table


def write(source: Connection, target: Connection, first: int, unchanged_from: Digests) -> Digests:
    """From `first` to the head of a snapshot, into a file that has no tables yet."""
    stop = log.head(source).size
    copying.make_tables(target, [_LINES, HEAD, *GROWING])
    lines = log_lines.checked(source, log.tree_at(source, first), stop)
    for some in copying.in_batches({"seq": seq, "line": line} for seq, line in enumerate(lines, first)):
        target.execute(_LINES.insert(), some)
    copying.copy_rows(source, select(HEAD), target, HEAD)
    copying.copy_rows(source, select(NOTES).where(NOTES.c.seq >= first), target, NOTES)
    copying.copy_rows(source, select(CHECKPOINTS).where(CHECKPOINTS.c.size >= first), target, CHECKPOINTS)
    copying.copy_rows(source, select(REPLIES).where(_replied_with(source, first, stop)), target, REPLIES)
    copying.copy_rows(source, _exam_answers_from(first), target, EXAM_ANSWERS)
    for ids in copying.in_batches(sorted(_changed_patrons(source, first, stop))):
        copying.copy_rows(source, select(PATRONS).where(PATRONS.c.id.in_(ids)), target, PATRONS)
        copying.copy_rows(source, select(BEFORE_LINKS).where(BEFORE_LINKS.c.patron_id.in_(ids)), target, BEFORE_LINKS)
    digests = {table.name: _digest(source, table) for table in SMALL}
    for table in SMALL:
        if digests[table.name] != unchanged_from.get(table.name):
            copying.make_tables(target, [table])
            copying.copy_rows(source, select(table), target, table)
    return digests


def _digest(conn: Connection, table: Table) -> bytes:
    rows = conn.execute(select(table).order_by(*table.primary_key))
    return sha256(orjson.dumps([tuple(row) for row in rows], default=bytes.hex)).digest()


def _replied_with(conn: Connection, first: int, stop: int) -> ColumnElement[bool]:
    times: set[datetime] = {each.at.replace(microsecond=0) for each in entry_times.stamped(conn, first, stop)}
    return REPLIES.c.at.between(stamp(min(times) - _LONGEST_COMMAND), stamp(max(times) + _LONGEST_COMMAND))


def _exam_answers_from(first: int) -> Select[Any]:
    same_attempt = and_(*(column == RESULTS.c[column.name] for column in EXAM_ANSWERS.primary_key))
    return select(EXAM_ANSWERS).join(RESULTS, same_attempt).where(RESULTS.c.seq >= first)


def _changed_patrons(conn: Connection, first: int, stop: int) -> set[int]:
    """Every change to a patron is logged with their id. Those who are linked to them change too."""
    ids: set[int] = set()
    for _, line in log_lines.between(conn, first, stop, _CHANGE_PATRONS):
        data = orjson.loads(line)["data"]
        if "patron" in data:
            ids |= {data["patron"], *conn.scalars(select(PATRONS.c.id).filter_by(same_as=data["patron"]))}
        else:
            ids |= set(conn.scalars(select(PATRONS.c.id).where(PATRONS.c.id.between(data["first"], data["last"]))))
    return ids


def earlier_rounds_changed(conn: Connection, first: int, stop: int) -> Iterator[range]:
    """Where in the log those rounds closed whose rows these entries have changed. Paper rounds are left out."""
    numbers: dict[str | None, set[int]] = defaultdict(set)
    for _, line in log_lines.between(conn, first, stop, (RoundCorrected.type, ChipsPosted.type, DaysRefiled.type)):
        entry = read_entry(line)
        if entry.type == DaysRefiled.type:  # which totals the day before afresh too
            yield range(conn.scalar(select(func.max(DAYS.c.seq)).where(DAYS.c.seq < entry.data["since"])) or 0, stop)
        elif entry.type == RoundCorrected.type:
            numbers[entry.table].add(entry.round or 0)
        elif entry.data["round"] != entry.round:
            numbers[entry.table].add(entry.data["round"])
    for table, its_numbers in numbers.items():
        closed_by = select(ROUNDS.c.seq).filter_by(table_id=table).where(ROUNDS.c.number < PAPER)
        for some in copying.in_batches(its_numbers):
            yield from (range(seq, seq + 1) for seq in conn.scalars(closed_by.where(ROUNDS.c.number.in_(some))).all())


def add(step: Connection, target: Connection, tables: Mapping[str, Table]) -> None:
    """Into a room that has the step's schema, and these `tables`. It may have the step's first entries already."""
    _add_entries(step, target, tables)
    in_step = set(inspect(step).get_table_names())
    for ids in copying.in_batches(step.scalars(select(PATRONS.c.id)).all()):
        target.execute(PATRONS.delete().where(PATRONS.c.id.in_(ids)))
        target.execute(BEFORE_LINKS.delete().where(BEFORE_LINKS.c.patron_id.in_(ids)))
    for name in in_step & {table.name for table in SMALL}:
        target.execute(tables[name].delete())
    for name in (in_step & tables.keys()) - {HEAD.name}:
        for some in copying.batches_of(step, select(tables[name])):
            copying.add_if_new(target, tables[name], some)


def _add_entries(step: Connection, target: Connection, tables: Mapping[str, Table]) -> None:
    tree = log.head(target)
    for some in copying.batches_of(step, select(_LINES).where(_LINES.c.seq >= tree.size).order_by(_LINES.c.seq)):
        rows: list[dict[str, Any]] = []
        for row in some:
            entry = orjson.loads(row["line"])
            filing = {"type": entry["type"], "table_id": entry["table"], "round_no": entry["round"]}
            rows.append(row | filing | {"hashes": tree.add(row["line"])})
        target.execute(tables[log_lines.ENTRIES.name].insert(), rows)
    if tree != log.head(step):
        raise Fault("Its entries do not follow from those before it.")
    target.execute(tables[HEAD.name].update(), dict(step.execute(select(tables[HEAD.name])).mappings().one()))
