"""Verifying the live database, and rebuilding what is derived from its log."""

import heapq
from collections.abc import Iterator

from sqlalchemy import Connection, select

from dealerassist.audit import proofs
from dealerassist.audit.checks import Fault, Mark, Stored, as_stored, walk
from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.follow import Follower
from dealerassist.audit.merkle import Tree
from dealerassist.audit.notes import Checkpoint, PublicKey, read_checkpoint
from dealerassist.audit.verdict import Asked, Verdict, new_origin
from dealerassist.room.proof_events import Rebuilt
from dealerassist.service import checkpoints, keys
from dealerassist.service.checkpoints import CHECKPOINTS
from dealerassist.service.core import Service, Transaction
from dealerassist.store import derived, log, search
from dealerassist.store.projections import DAYS, ORIGINS


def verify(service: Service, asked: Asked = Asked()) -> Verdict:  # noqa: B008
    beside = keys.last_signed(service.database.folder)  # before the snapshot, or it could be of a later head
    with service.database.snapshot() as conn:
        return check(conn, asked, beside)


def check(conn: Connection, asked: Asked, beside: Checkpoint | None = None) -> Verdict:
    own, head = keys.public_keys(conn), log.head(conn)
    held, newest = asked.held_marks(own), checkpoints.latest(conn)
    if asked.keys and not (newest.signed_by(asked.keys) if newest else own[0] in asked.keys):
        raise Fault("The log is not signed by the key that you gave.")
    # A replay has to start where a gaming day does.
    days = select(DAYS.c.seq).where(DAYS.c.seq < min(asked.resumes_at, head.size)).order_by(DAYS.c.seq.desc())
    first = conn.scalar(days.limit(1)) or 0
    tree, kept = (Tree(first, proofs.edge_of(log.nodes(conn), 0, first)) for _ in range(2))
    local = [Mark(beside.size, beside.root, "the last checkpoint beside the key")] if beside else []
    marks = heapq.merge(held, local, _stored_marks(conn, own, first))
    verdict = Verdict(tree, first, max((mark.size for mark in held), default=0), Follower() if asked.replay else None)
    passes = 2 if asked.replay and not first else 1
    lines = as_stored(_counted(log.stored(conn, first), asked, 0, head.size * passes), kept)
    walk(lines, tree, (mark for mark in marks if mark.size >= first), verdict.follower)
    if (tree.size, tree.edge) != (head.size, head.edge):
        raise Fault(
            f"The head counts {head.size} entries with the root {head.root().hex()}, "
            f"but {tree.size} are stored, with the root {tree.root().hex()}."
        )
    for mark in (mark for mark in held if mark.size < first):
        if proofs.root_of(log.nodes(conn), 0, mark.size) != mark.root:
            raise Fault(f"The log contradicts the held checkpoint of {mark.size} entries.")
    if passes == 2:
        derived.compare(conn, _entries(conn, asked, head.size))
        verdict.notes.append("Every derived table is what the log gives.")
    restores = conn.execute(select(ORIGINS).where(ORIGINS.c.why != "opened").order_by(ORIGINS.c.seq))
    verdict.notes += [new_origin(row.seq, row.why) for row in restores]
    return verdict


def _stored_marks(conn: Connection, own: list[PublicKey], first: int) -> Iterator[Mark]:
    query = select(CHECKPOINTS.c.note).where(CHECKPOINTS.c.size >= first).order_by(CHECKPOINTS.c.size)
    for checkpoint in map(read_checkpoint, conn.scalars(query.execution_options(yield_per=200))):
        if not checkpoint.signed_by(own):
            raise Fault(
                f"The stored checkpoint of {checkpoint.size} entries is not signed by a key that the log names."
            )
        yield Mark(checkpoint.size, checkpoint.root, "a stored checkpoint")


def _counted(rows: Iterator[Stored], asked: Asked, before: int, total: int) -> Iterator[Stored]:
    for row in rows:
        if row.seq % 2000 == 0:
            asked.progress(before + row.seq, total)
        yield row


def _entries(conn: Connection, asked: Asked, size: int) -> Iterator[Entry]:
    return (read_entry(row.line) for row in _counted(log.stored(conn), asked, size, 2 * size))


def rebuild(service: Service, asked: Asked = Asked()) -> int:  # noqa: B008
    """Refuses a log whose hashes do not hold. Every table waits until it is done."""
    with service.database.write(whole_room=True) as conn:
        tree, head = Tree(), log.head(conn)
        lines = as_stored(_counted(log.stored(conn), asked, 0, head.size), tree)
        derived.remake(conn, map(read_entry, lines))
        if (tree.size, tree.edge) != (head.size, head.edge):
            raise Fault("The entries do not give the head's root, so nothing is rebuilt from them.")
        tx = Transaction(service, conn)
        tx.record(Rebuilt())
        tx.finish()
    search.catch_up(service.database, batch=2000)
    return head.size
