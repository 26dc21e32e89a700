"""Verifying the live database, and rebuilding what is derived from its log."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain

from sqlalchemy import Connection, Row, select

from dealerassist.audit import proofs
from dealerassist.audit.checkpoint import Checkpoint, PublicKey, read_checkpoint
from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.audit.hash_checks import Contradicted, Fault, Mark, Unproved, walk
from dealerassist.audit.lost_checkpoints import naming_restores
from dealerassist.audit.merkle import Tree, leaf_hash
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.audit.verdict import Verdict, VerifyOptions, new_origin
from dealerassist.room.proof_events import Rebuilt
from dealerassist.service import earlier_entries, signing_keys
from dealerassist.service.checkpoints import CHECKPOINTS, LATEST
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log, log_lines, notes, partial_room, search
from dealerassist.store import rebuild as store_rebuild
from dealerassist.store.paging import pages
from dealerassist.store.projections import DAYS, ORIGINS
from dealerassist.table.event import typed_fields

MAX_NOTES_NAMED = 20


def verify(service: Service, options: VerifyOptions = VerifyOptions()) -> Verdict:  # noqa: B008
    # Read before the log's head, or it could be a checkpoint of more entries than that head counts.
    beside = signing_keys.last_signed(service.database.folder)
    with service.database.read() as conn:
        partial_room.require_whole(conn)
        with naming_restores(options.held, lambda: _origin_lines(conn)):
            verdict = check(conn, options, beside)
        _check_notes(conn, verdict.first, verdict.tree.size)
    if options.replay and not verdict.first:
        size = verdict.tree.size
        store_rebuild.compare(service.database, lambda done: options.progress(size + min(done, size), 2 * size))
        verdict.notes.insert(0, "Every derived table is what the log gives.")
    return verdict


def check(conn: Connection, options: VerifyOptions, beside: Checkpoint | None = None) -> Verdict:
    """Checks the log as it is now. Tables may play on meanwhile."""
    last = conn.execute(LATEST).first()
    newest = read_checkpoint(last.note) if last else None
    head, past = log.extent(conn)
    own = signing_keys.public_keys(conn)
    held = options.held_marks(own)
    if options.keys and not (newest.signed_by(options.keys) if newest else own[0] in options.keys):
        raise Fault("The log is not signed by the key that you gave.")
    # A replay has to start where a gaming day does.
    days = select(DAYS.c.opened).where(DAYS.c.seq < min(options.resumes_at, head.size)).order_by(DAYS.c.seq.desc())
    first = conn.scalar(days.limit(1)) or 0
    tree = Tree(first, proofs.edge_of(log.nodes(conn), 0, first))
    local = [Mark(beside.size, beside.root, "the last checkpoint beside the key")] if beside else []
    marks = heapq.merge(held, local, _stored_marks(conn, own, first, last) if last else ())
    replayer = _replayer(conn, first, head) if options.replay else None
    verdict = Verdict(tree, first, max((mark.size for mark in held), default=0), replayer)
    passes = 2 if options.replay and not first else 1
    lines = _counted(log_lines.checked(conn, tree, head.size), first, options, head.size * passes)
    walk(lines, tree, (mark for mark in marks if mark.size >= first), verdict.replayer)
    if past is not None:
        raise Fault(f"Entry {past} is stored past the head, which counts {head.size} entries.")
    if (tree.size, tree.edge) != (head.size, head.edge):
        raise Fault(
            f"The head counts {head.size} entries with the root {head.root().hex()}, "
            f"but {tree.size} are stored, with the root {tree.root().hex()}."
        )
    for mark in (mark for mark in held if mark.size < first):
        if proofs.root_of(log.nodes(conn), 0, mark.size) != mark.root:
            raise Contradicted(mark, f"The log contradicts the held checkpoint of {mark.size} entries.")
    if replayer:
        replayer.finish()
        if replayer.unchecked:
            raise Unproved(f"{replayer.unchecked[0]} Verify the whole log, without --resume.")
    restores = conn.execute(select(ORIGINS).where(ORIGINS.c.why != "opened").order_by(ORIGINS.c.seq))
    verdict.notes += [new_origin(row.seq, row.why) for row in restores]
    return verdict


def _origin_lines(conn: Connection) -> Iterable[bytes]:
    return log_lines.at(conn, conn.scalars(select(ORIGINS.c.seq)).all()).values()


def _check_notes(conn: Connection, first: int, stop: int) -> None:
    may_have_notes = [name for name in EVENT_TYPES if typed_fields(name)]
    named: list[str] = []
    count = 0
    for seq, line in log_lines.between(conn, first, stop, may_have_notes):
        try:
            entry = read_entry(line)
            damaged = notes.damaged(conn, entry)
        except (ValueError, TypeError, LookupError) as error:
            raise Fault(f"Entry {seq} is not in the log's format: {error!r}.") from None
        count += len(damaged)
        if len(named) < MAX_NOTES_NAMED:
            named += [f"entry {seq} ({entry.type}, {name})" for name in damaged]
    if count:
        how_many = "a note beside it is" if count == 1 else f"{count:,} notes beside it are"
        others = ", and others" if count > len(named) else ""
        raise Fault(f"Every entry holds, but {how_many} missing or changed: {', '.join(named)}{others}.")


def _replayer(conn: Connection, first: int, head: Tree) -> Replayer:
    """Ready to replay from `first`. What it needs from before there is first proved to be in the log."""
    replayer = Replayer(earlier_entries.corrected_rounds(conn, first, head.size), has_all_earlier=not first)
    try:
        needed = earlier_entries.before(conn, first, head.size)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise Fault(f"An entry is not in the log's format: {error!r}. Without --resume, it is named.") from None
    for seq in needed:
        line = log_lines.one(conn, seq)
        proof = proofs.inclusion(log.nodes(conn), seq, head.size)
        if not proofs.includes(head.size, head.root(), seq, leaf_hash(line), proof):
            raise Fault(f"Entry {seq} does not match the hashes stored with it.")
        replayer.recall(seq, line)
    return replayer


def _stored_marks(conn: Connection, own: list[PublicKey], first: int, last: Row[int, str, str]) -> Iterator[Mark]:
    """The stored checkpoints, up to `last`, which was the newest when the head was read."""
    notes = select(CHECKPOINTS.c.size, CHECKPOINTS.c.note)
    earlier = (row.note for page in pages(conn, notes, CHECKPOINTS.c.size, first, last.size) for row in page)
    for note in chain(earlier, [last.note]):
        if not (checkpoint := read_checkpoint(note)).signed_by(own):
            raise Fault(
                f"The stored checkpoint of {checkpoint.size} entries is not signed by a key that the log names."
            )
        yield Mark(checkpoint.size, checkpoint.root, "a stored checkpoint")


def _counted(lines: Iterator[bytes], first: int, options: VerifyOptions, total: int) -> Iterator[bytes]:
    for seq, line in enumerate(lines, first):
        if seq % 2000 == 0:
            options.progress(seq, total)
        yield line


def rebuild(service: Service, options: VerifyOptions = VerifyOptions()) -> int:  # noqa: B008
    """Every table waits until it is done."""
    with service.database.write(whole_room=True, long=True) as conn:
        partial_room.require_whole(conn)
        size = remake_if_sound(conn, options)
        tx = Transaction(service, conn)
        tx.record(Rebuilt())
        tx.finish()
    search.catch_up(service.database)
    return size


def remake_if_sound(conn: Connection, options: VerifyOptions = VerifyOptions()) -> int:  # noqa: B008
    """Remake the derived tables, unless the log's hashes do not hold. Returns its size."""
    tree, head = Tree(), log.head(conn)

    def entries() -> Iterator[Entry]:
        for line in _counted(log_lines.checked(conn, Tree(), head.size), 0, options, head.size):
            tree.add(line)
            yield log.read(conn, line)

    store_rebuild.remake(conn, entries())
    if (tree.size, tree.edge) != (head.size, head.edge):
        raise Fault("The entries do not give the head's root, so nothing is rebuilt from them.")
    return head.size
