"""Evidence bundles and receipts: the log's own bytes, with what proves them."""

import zipfile
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from itertools import islice
from typing import IO

import orjson
from sqlalchemy import Connection, func, select

from dealerassist.audit import bundle_files, proofs
from dealerassist.audit.checkpoint import Checkpoint, PublicKey, written
from dealerassist.audit.entry import read_entry
from dealerassist.audit.replay.earlier_entries import CLOSES
from dealerassist.audit.withheld import without_typed_text
from dealerassist.common.messages import LOGGED
from dealerassist.common.refusal import Refusal
from dealerassist.paths import TEMPLATES
from dealerassist.reports.formats.writers import member
from dealerassist.reports.report import ReportSource
from dealerassist.room.events import TableDayOpened
from dealerassist.room.proof_events import DaysRefiled
from dealerassist.service import earlier_entries, queries, round_books, signing_keys
from dealerassist.service.checkpoints import CHECKPOINTS, contradiction
from dealerassist.store import log, log_lines, search
from dealerassist.store.paging import ROWS_A_PAGE
from dealerassist.store.projections import DAYS
from dealerassist.table.event import EVENT_TYPES

MAX_REFILINGS = 10_000
TIED = 300  # recent checkpoints, any of which an auditor may be holding


def archive(out: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3)


def covering(source: ReportSource, size: int, what: str) -> Checkpoint:
    """A checkpoint of at least so many entries. If signing has stopped, the last one stored may still do."""
    if source.checkpoint:
        return source.checkpoint
    last = source.earlier
    if last is None:
        raise Refusal("no-key", f"No checkpoint covers {what}.")
    if contradiction(source.conn, last):
        raise Refusal("no-key", f"No checkpoint covers {what}: the log contradicts the last one. Take a backup.")
    if last.size < size:
        raise Refusal(
            "no-key",
            f"The last checkpoint, of {last.size:,} entries, does not cover {what}. "
            "Earlier days and receipts can still be exported.",
        )
    return last


def checkpoint_for(source: ReportSource, whole: bool) -> Checkpoint:
    """The one that a bundle will carry. It refuses if no bundle can be made."""
    if whole:
        return covering(source, source.size, "the whole log")
    if not source.days:
        raise Refusal("not-found", f"The room has no gaming day from {source.scope.first} to {source.scope.last}.")
    return covering(source, span(source)[1], f"all of gaming day {source.days[-1][0].date}")


def span(source: ReportSource) -> tuple[int, int]:
    """The first entry of the scope's days, and the one after their last.

    A day that was refiled has no opening entry of its own. The span is then wider: from the opening that its replay
    starts at, to the first day that opened after the refiling.
    """
    conn, first, stop = source.conn, source.days[0][1], source.days[-1][2]
    refilings = search.find(conn, [[f"k{DaysRefiled.type}"]], stop, source.size, MAX_REFILINGS)
    for refiling in reversed(refilings):
        if refiling.data["since"] < stop:
            stop = refiling.seq + 1
    opening = select(func.min(DAYS.c.seq)).where(DAYS.c.seq >= stop, DAYS.c.seq == DAYS.c.opened)
    next_opening = min(conn.scalar(opening) or source.size, source.size)
    return conn.execute(select(DAYS.c.opened).filter_by(seq=first)).scalar_one(), next_opening


def end_of_opening(conn: Connection, opening: int) -> int:
    """The entry after a `day.opened` and its tables' entries, or after the log's last."""
    size = log.head(conn).size
    later = (read_entry(line) for _, line in log_lines.between(conn, opening + 1, size))
    return next((entry.seq for entry in later if entry.type != TableDayOpened.type), size)


def keys_for(conn: Connection, checkpoint: Checkpoint) -> list[PublicKey]:
    """The one that signed it comes first."""
    return sorted(signing_keys.public_keys(conn), key=lambda key: not checkpoint.signed_by([key]))


def _with_proof(conn: Connection, seq: int, size: int, old_notes: bool) -> dict[str, object]:
    line = log_lines.one(conn, seq)
    proof = [*map(written, proofs.inclusion(log.nodes(conn), seq, size))]
    return {"line": (line if old_notes else without_typed_text(line)).decode(), "proof": proof}


def write_bundle(
    source: ReportSource, out: IO[bytes], whole: bool, held: Iterable[int] = (), old_notes: bool = False
) -> None:
    """The whole log, or the scope's days up to and with the next day's opening entries, which show them complete.

    Entries of format 1 that hold typed text are withheld, unless `old_notes` are asked for.
    """
    conn, checkpoint = source.conn, checkpoint_for(source, whole)
    first, stop = (0, source.size) if whole else span(source)
    if not whole:
        stop = min(end_of_opening(conn, stop), checkpoint.size)
    proof = None if whole else _proof(conn, first, stop, checkpoint.size, held)
    earlier = earlier_entries.before(conn, first, stop)
    with archive(out) as files:
        files.writestr(bundle_files.README, readme())
        files.writestr(bundle_files.CHECKPOINT, checkpoint.note)
        files.writestr(bundle_files.KEY, "".join(f"{key}\n" for key in keys_for(conn, checkpoint)))
        if proof:
            files.writestr(bundle_files.PROOF, proof)
            with member(files, bundle_files.EARLIER) as file:
                for seq in earlier:
                    file.write(orjson.dumps(_with_proof(conn, seq, checkpoint.size, old_notes)) + b"\n")
        with member(files, bundle_files.ENTRIES) as entries:
            lines = (line for _, line in log_lines.between(conn, first, stop))
            while some := [*islice(lines, ROWS_A_PAGE)]:
                entries.write(b"\n".join(some if old_notes else map(without_typed_text, some)) + b"\n")


def _proof(conn: Connection, first: int, stop: int, size: int, held: Iterable[int]) -> bytes:
    nodes = log.nodes(conn)
    recent = conn.scalars(select(CHECKPOINTS.c.size).order_by(CHECKPOINTS.c.size.desc()).limit(TIED))

    def tie(old: int) -> list[str]:
        return [*map(written, proofs.consistency(nodes, old, size))]

    edge, ties = (
        [*map(written, proofs.edge_of(nodes, 0, first))],
        {str(n): tie(n) for n in {*recent, *held} if n < size},
    )
    return orjson.dumps({"first": first, "stop": stop, "edge": edge, "consistency": tie(stop), "ties": ties})


@cache
def readme() -> str:
    types = [
        f"{name}\n    {', '.join(each.name for each in fields(event)) or '(no fields)'}"
        for name, event in sorted(EVENT_TYPES.items())
    ]
    messages = [f"{code}\n    {wording.plural or wording.text}" for code, wording in sorted(LOGGED.items())]
    introduction = (TEMPLATES / "evidence.txt").read_text(encoding="utf-8")
    return introduction + "\n".join([*types, "", "MESSAGES, BY CODE", "", *messages, ""])


def write_receipt(source: ReportSource, out: IO[bytes], table: str, number: int, old_notes: bool) -> None:
    """The entry that closed a round, and its corrections."""
    conn = source.conn
    queries.closed_round(conn, table, number)
    history = earlier_entries.of_round(conn, table, number, (*CLOSES, "round.corrected"))
    checkpoint = covering(source, history[-1].seq + 1, "that round as it now stands")
    receipt = {
        "checkpoint": checkpoint.note,
        "key": str(keys_for(conn, checkpoint)[0]),
        "entries": [_with_proof(conn, entry.seq, checkpoint.size, old_notes) for entry in history],
        "earlier": [_with_proof(conn, seq, checkpoint.size, old_notes) for seq in round_books.proof_of(conn, history)],
    }
    if not receipt["earlier"]:
        del receipt["earlier"]
    out.write(orjson.dumps(receipt, option=orjson.OPT_INDENT_2))
