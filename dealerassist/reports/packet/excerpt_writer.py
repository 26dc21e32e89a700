"""A packet's evidence: the chosen entries and their notes, with hashes in place of the rest of the log."""

import shutil
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import IO

import orjson
from sqlalchemy import select

from dealerassist.audit import bundle_files as names
from dealerassist.audit import proofs
from dealerassist.audit.checkpoint import Checkpoint, written
from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.request import Request
from dealerassist.audit.withheld import without_other_tables, without_typed_text
from dealerassist.reports import evidence
from dealerassist.reports.formats.writers import member
from dealerassist.reports.packet.selection import Selection
from dealerassist.reports.report import ReportSource
from dealerassist.room.events import DayOpened
from dealerassist.service.checkpoints import CHECKPOINTS
from dealerassist.store import log, log_lines, notes
from dealerassist.store.paging import ROWS_A_PAGE
from dealerassist.table.event import LEFT_OUT


def write_excerpt(
    source: ReportSource,
    chosen: Selection,
    request: Request,
    checkpoint: Checkpoint,
    held: Iterable[int],
    out: IO[bytes],
) -> None:
    conn = source.conn
    outline = {"line": log_lines.one(conn, request.seq).decode(), "first": chosen.first, "stop": chosen.stop}
    shown: list[int] = []
    with evidence.archive(out) as files, tempfile.TemporaryFile() as typed:
        files.writestr(names.README, evidence.readme())
        files.writestr(names.CHECKPOINT, checkpoint.note)
        files.writestr(names.KEY, "".join(f"{key}\n" for key in evidence.keys_for(conn, checkpoint)))
        files.writestr(names.REQUEST, orjson.dumps(outline))
        with member(files, names.ENTRIES) as file:
            for seq, line in chosen.lines():
                entry = read_entry(line)
                shown.append(seq)
                file.write(_as_it_goes_out(entry, request) + b"\n")
                if request.gives_notes_of(seq, entry.table):
                    typed.writelines(_note_lines(notes.attach(conn, entry)))
        with member(files, names.NOTES) as file:
            typed.seek(0)
            shutil.copyfileobj(typed, file)
        with member(files, names.WITHHELD) as file:
            subtrees = _withheld(shown, source.size, sorted({checkpoint.size, *held, *_signed_sizes(source, chosen)}))
            while some := list(islice(subtrees, ROWS_A_PAGE)):
                for (height, last), root in zip(some, log.roots(conn, some), strict=True):
                    file.write(f"{last + 1 - 2**height} {2**height} {written(root)}\n".encode())


def _as_it_goes_out(entry: Entry, request: Request) -> bytes:
    """Only an entry of format 1 can hold what was not asked for."""
    if entry.type == DayOpened.type and request.tables:
        return without_other_tables(entry.line, request.tables)
    return entry.line if request.gives_notes_of(entry.seq, entry.table) else without_typed_text(entry.line, LEFT_OUT)


def _note_lines(entry: Entry) -> Iterator[bytes]:
    for name, note in (entry.notes or {}).items():
        yield orjson.dumps({"seq": entry.seq, "field": name, "salt": written(note.salt), "text": note.text}) + b"\n"


def _signed_sizes(source: ReportSource, chosen: Selection) -> list[int]:
    """Of the checkpoints that a regulator is likely to hold: those of these days, and the latest."""
    sizes = select(CHECKPOINTS.c.size)
    return [
        *source.conn.scalars(sizes.where(CHECKPOINTS.c.size.between(chosen.first, chosen.stop))),
        *source.conn.scalars(sizes.order_by(CHECKPOINTS.c.size.desc()).limit(evidence.TIED)),
    ]


def _withheld(shown: list[int], size: int, breaks: list[int]) -> Iterator[tuple[int, int]]:
    """The subtrees between the entries that are shown. None spans a break, so the root at each can be worked out."""
    for before, after in pairwise([-1, *shown, size]):
        inside = breaks[bisect_right(breaks, before + 1) : bisect_right(breaks, after - 1)]
        for start, stop in pairwise([before + 1, *inside, after]):
            yield from proofs.subtrees_between(start, stop)
