"""Verifying the live database, and rebuilding what is derived from its log."""

import heapq
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain

from sqlalchemy import Connection, Row, select

from dealerassist.audit import proofs, workers
from dealerassist.audit.checkpoint import Checkpoint, PublicKey, read_checkpoint
from dealerassist.audit.entry import read_entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.audit.hash_checks import Contradicted, Fault, Mark, Unproved, walk
from dealerassist.audit.lost_checkpoints import naming_restores
from dealerassist.audit.merkle import Tree, leaf_hash
from dealerassist.audit.replay.split import AnyReplayer, replaying
from dealerassist.audit.verdict import Verdict, VerifyOptions, new_origin
from dealerassist.room.proof_events import Rebuilt
from dealerassist.service import earlier_entries, log_checks, signing_keys
from dealerassist.service.checkpoints import LATEST
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import derived_index, derived_rows, log, log_lines, notes, partial_room, remaking, scratch
from dealerassist.store.database import Database
from dealerassist.store.projections import DAYS, ORIGINS
from dealerassist.table.event import typed_fields

MAX_NOTES_NAMED = 20
MAX_REPAIRS = 5  # passes over the rows. A second finds what play made of wrong rows before they were put right
_SECONDS_BETWEEN_BATCHES = 0.02  # for the taps that have waited meanwhile


def verify(service: Service, options: VerifyOptions = VerifyOptions()) -> Verdict:  # noqa: B008
    # Read before the log's head, or it could be a checkpoint of more entries than that head counts.
    beside = signing_keys.last_signed(service.database.folder)
    with service.database.read() as conn:
        partial_room.require_whole(conn)
        with naming_restores(options.held, lambda: _origin_lines(conn)):
            verdict = check(conn, options, beside)
        _check_notes(conn, verdict.first, verdict.tree.size)
    if options.replay and not verdict.first:
        _check_derived(service.database, options, verdict.tree.size)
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
    edge = proofs.edge_of(log.nodes(conn), 0, first)
    local = [Mark(beside.size, beside.root, "the last checkpoint beside the key")] if beside else []
    passes = 2 if options.replay and not first else 1

    def check_entries(replayer: AnyReplayer | None) -> Verdict:
        tree = Tree(first, [*edge])
        marks = heapq.merge(held, local, _stored_marks(conn, own, first, last) if last else ())
        if replayer:
            _recall(conn, replayer, first, head)
        lines = _counted(log_lines.checked(conn, tree, head.size), first, options, head.size * passes)
        walk(lines, tree, (mark for mark in marks if mark.size >= first), replayer)
        _require_the_head(tree, head, past)
        for mark in (mark for mark in held if mark.size < first):
            if proofs.root_of(log.nodes(conn), 0, mark.size) != mark.root:
                raise Contradicted(mark, f"The log contradicts the held checkpoint of {mark.size} entries.")
        if replayer:
            replayer.finish()
            if replayer.unchecked:
                raise Unproved(f"{replayer.unchecked[0]} Verify the whole log, without --resume.")
        return Verdict(tree, first, max((mark.size for mark in held), default=0), replayer)

    if options.replay:
        corrected = earlier_entries.corrected_rounds(conn, first, head.size)
        worker_count = workers.worth_starting(options.cores, head.size - first)
        verdict = replaying(check_entries, corrected, not first, worker_count)
    else:
        verdict = check_entries(None)
    restores = conn.execute(select(ORIGINS).where(ORIGINS.c.why != "opened").order_by(ORIGINS.c.seq))
    verdict.notes += [new_origin(row.seq, row.why) for row in restores]
    return verdict


def _require_the_head(tree: Tree, head: Tree, past: int | None) -> None:
    if past is not None:
        raise Fault(f"Entry {past} is stored past the head, which counts {head.size} entries.")
    if (tree.size, tree.edge) != (head.size, head.edge):
        raise Fault(
            f"The head counts {head.size} entries with the root {head.root().hex()}, "
            f"but {tree.size} are stored, with the root {tree.root().hex()}."
        )


def _check_derived(database: Database, options: VerifyOptions, size: int) -> None:
    """The rows are read from a snapshot, which is taken only once the long reading of the log is over."""
    with ExitStack() as stack:
        with database.read() as conn:
            lines = _counted(scratch.lines_between(conn, 0, size), size, options, 2 * size)
            remade = stack.enter_context(scratch.remade(conn, lines, workers.worth_starting(options.cores, size)))
        with database.snapshot() as moment:
            remade.follow(moment, scratch.lines_between(moment, size, log.head(moment).size))
            derived_rows.compare(moment, remade.conn)
        derived_index.compare(database, remade)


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


def _recall(conn: Connection, replayer: AnyReplayer, first: int, head: Tree) -> None:
    """Give it what it needs from before `first`, each entry once it is proved to be in the log."""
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


def _stored_marks(conn: Connection, own: list[PublicKey], first: int, last: Row[int, str, str]) -> Iterator[Mark]:
    """The stored checkpoints, up to `last`, which was the newest when the head was read."""
    for note in chain(log_checks.stored_notes(conn, first, last.size), [last.note]):
        yield log_checks.stored_mark(note, own)


def _counted(lines: Iterator[bytes], first: int, options: VerifyOptions, total: int) -> Iterator[bytes]:
    for done, line in enumerate(lines):
        if done % 2000 == 0:
            options.progress(first + done, total)
        yield line


class _SoundLines:
    """The log's lines, as far as they give its head's root. Each call goes on from the last."""

    def __init__(self) -> None:
        self._tree = Tree()

    def up_to_the_head(self, conn: Connection) -> Iterator[bytes]:
        tree, head = self._tree, log.head(conn)
        yield from log_lines.checked(conn, tree, head.size)
        if (tree.size, tree.edge) != (head.size, head.edge):
            raise Fault("The entries do not give the head's root, so nothing is rebuilt from them.")


def rebuild(service: Service, options: VerifyOptions = VerifyOptions()) -> int:  # noqa: B008
    """Put right whatever derived row is not what the log gives, while tables deal. Returns the log's size.

    No row is ever changed but to what the log gives at that moment. So this may be killed at any point.
    """
    database, sound = service.database, _SoundLines()
    with ExitStack() as stack:
        with database.read() as conn:
            partial_room.require_whole(conn)
            size = log.head(conn).size
            lines = _counted(sound.up_to_the_head(conn), 0, options, size)
            remade = stack.enter_context(scratch.remade(conn, lines, workers.worth_starting(options.cores, size)))
        _repair_rows(service, remade, sound)
        derived_index.repair(database, remade)
    return size


def _repair_rows(service: Service, remade: scratch.Remade, sound: _SoundLines) -> None:
    """Wrong rows are looked for with no lock. Tables wait only while a batch of them is written."""
    database, is_logged = service.database, False
    for _ in range(MAX_REPAIRS):
        with database.snapshot() as moment:
            remade.follow(moment, sound.up_to_the_head(moment))
            wrong = derived_rows.WrongRows(moment, remade.conn)
        for batch in wrong.batches() if wrong.count or is_logged else [[]]:
            with database.read() as conn:  # so that little is left to follow under the lock
                remade.follow(conn, sound.up_to_the_head(conn))
            with database.write(whole_room=True) as conn:
                remade.follow(conn, sound.up_to_the_head(conn))
                derived_rows.put_right(conn, remade.conn, batch)
                if not is_logged:
                    tx = Transaction(service, conn)
                    tx.record(Rebuilt())
                    tx.finish()
            is_logged = True
            time.sleep(_SECONDS_BETWEEN_BATCHES)
        if not wrong.count:
            return
    raise Unproved("Derived rows go wrong as fast as they are put right. Stop the servers, and rebuild again.")


def remake_if_sound(conn: Connection, options: VerifyOptions = VerifyOptions()) -> int:  # noqa: B008
    """Remake the derived tables in this transaction, unless the log's hashes do not hold. Returns its size."""
    size = log.head(conn).size
    lines = _counted(_SoundLines().up_to_the_head(conn), 0, options, size)
    remaking.remake(conn, (log.read(conn, line) for line in lines))
    return size
