"""Evidence bundles and receipts: the log's own bytes, with what proves them."""

import zipfile
from collections.abc import Iterable
from typing import IO

import orjson
from sqlalchemy import Connection, select

from dealerassist.audit import bundle, proofs
from dealerassist.audit.notes import Checkpoint, written
from dealerassist.paths import TEMPLATES
from dealerassist.reports.formats import member
from dealerassist.reports.report import Source
from dealerassist.rules.refusal import Refusal
from dealerassist.service import keys, reading
from dealerassist.service.checkpoints import CHECKPOINTS
from dealerassist.store import log
from dealerassist.store.log import ENTRIES
from dealerassist.table.event import KINDS

TIED = 300  # recent checkpoints, any of which an auditor may be holding


def archive(out: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3)


def _signed(source: Source) -> Checkpoint:
    """If signing has stopped, the last checkpoint that there is: evidence is wanted most just then."""
    checkpoint = source.checkpoint or source.earlier
    if checkpoint is None:
        raise Refusal("no-key", "No checkpoint has ever been signed, and none can be now.")
    return checkpoint


def write_bundle(source: Source, out: IO[bytes], whole: bool, held: Iterable[int] = ()) -> None:
    """The whole log, or the scope's days up to and with the next day's opening entry, which shows them complete."""
    conn, checkpoint = source.conn, _signed(source)
    if not whole and not source.days:
        raise Refusal("not-found", f"The room has no gaming day from {source.scope.first} to {source.scope.last}.")
    first, stop = (0, source.size) if whole else (source.days[0][1], min(source.days[-1][2] + 1, source.size))
    proof = None if whole else _proof(conn, first, stop, checkpoint.size, held)
    with archive(out) as files:
        files.writestr(bundle.README, _readme())
        files.writestr(bundle.CHECKPOINT, checkpoint.note)
        files.writestr(bundle.KEY, "".join(f"{key}\n" for key in keys.public_keys(conn)))
        if proof:
            files.writestr(bundle.PROOF, proof)
        with member(files, bundle.ENTRIES) as entries:
            for some in log.lines(conn, first, stop):
                entries.write(b"\n".join(some) + b"\n")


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


def _readme() -> str:
    fields = (
        f"{kind}\n    {', '.join(event.__dataclass_fields__).removeprefix('type').strip(', ') or '(no fields)'}"
        for kind, event in sorted(KINDS.items())
    )
    return (TEMPLATES / "evidence.txt").read_text(encoding="utf-8") + "\n".join(fields) + "\n"


def write_receipt(source: Source, out: IO[bytes], table: str, number: int) -> None:
    """The entry that closed a round, and its corrections."""
    conn, checkpoint = source.conn, _signed(source)
    reading.closed_round(conn, table, number)
    kept = ENTRIES.c.type.in_(("round.settled", "round.collected", "round.voided", "round.corrected"))
    rows = conn.execute(
        select(ENTRIES.c.seq, ENTRIES.c.line)
        .filter_by(table_id=table, round_no=number)
        .where(kept)
        .order_by(ENTRIES.c.seq)
    )
    entries = [
        {"line": line.decode(), "proof": [*map(written, proofs.inclusion(log.nodes(conn), seq, checkpoint.size))]}
        for seq, line in rows
    ]
    receipt = {"checkpoint": checkpoint.note, "key": str(keys.public_key(conn)), "entries": entries}
    out.write(orjson.dumps(receipt, option=orjson.OPT_INDENT_2))
