"""Checking the hashes and checkpoints of one part of a log, as a backup is written or restored."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select

from dealerassist.audit.checkpoint import PublicKey, read_checkpoint
from dealerassist.audit.hash_checks import Fault, Mark, walk
from dealerassist.audit.merkle import Tree
from dealerassist.service import signing_keys
from dealerassist.service.checkpoints import CHECKPOINTS
from dealerassist.store import blocks, log, log_lines, partial_room
from dealerassist.store.paging import pages

_NO_END = 2**62


def check_recent(conn: Connection) -> None:
    """Every entry that a partly restored room has, against its head and its checkpoints."""
    head, past = log.extent(conn)
    tree = partial_room.missing(conn)
    marks = _marks(conn, signing_keys.public_keys(conn), tree.size, _NO_END)
    walk(log_lines.checked(conn, tree, head.size), tree, marks, None)
    if past is not None or tree != head:
        raise Fault(f"The entries do not give the head, which counts {head.size} with the root {head.root().hex()}.")


def check_stretch(conn: Connection, end: Tree, keys: Sequence[PublicKey], start: Tree | None = None) -> list[Tree]:
    """That the blocks from `start`, or else from the first one here, lead to `end`. Returns the tree before each."""
    before, starts = start or partial_room.missing(conn), []
    while before.size < end.size:
        starts.append(before)
        stop = blocks.holding(conn, before.size).stop
        tree = before.copy()
        walk(log_lines.checked(conn, tree, stop), tree, _marks(conn, keys, before.size, stop), None)
        before = tree
    if not starts or before != end:
        raise Fault(f"The entries before {end.size} are not those that the later entries rest on.")
    return starts


def _marks(conn: Connection, keys: Sequence[PublicKey], after: int, up_to: int) -> Iterator[Mark]:
    return (stored_mark(note, keys) for note in stored_notes(conn, after + 1, up_to + 1))


def stored_notes(conn: Connection, first: int, stop: int) -> Iterator[str]:
    """Of the stored checkpoints whose sizes are from `first` up to `stop`."""
    notes = select(CHECKPOINTS.c.size, CHECKPOINTS.c.note)
    return (row.note for page in pages(conn, notes, CHECKPOINTS.c.size, first, stop) for row in page)


def stored_mark(note: str, keys: Sequence[PublicKey]) -> Mark:
    checkpoint = read_checkpoint(note)
    if not checkpoint.signed_by(keys):
        raise Fault(f"The stored checkpoint of {checkpoint.size} entries is not signed by a key that the log names.")
    return Mark(checkpoint.size, checkpoint.root, "a stored checkpoint")
