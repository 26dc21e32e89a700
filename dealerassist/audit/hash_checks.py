"""The tree, recomputed from the lines, and held against checkpoints on the way."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from dealerassist.audit.merkle import HASH_BYTES, Tree

Json = dict[str, Any]


class Fault(Exception):
    """The first thing in a log that does not hold."""


class Unproved(Fault):
    """Nothing is shown to be wrong, but what was asked cannot be shown."""


class FaultAt(Fault):
    """A fault in an earlier entry of the same round, found only when a later one was read."""

    def __init__(self, seq: int, fault: Exception) -> None:
        super().__init__(str(fault))
        self.seq = seq


def same(what: str, expected: Any, found: Any, source: str = "the earlier entries give") -> None:
    """A fault that names the first place where they differ."""
    if expected == found:
        return
    if isinstance(expected, dict) and isinstance(found, dict):
        for name in expected | found:
            same(f"{what} ({name})", expected.get(name), found.get(name), source)
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for ours, theirs in zip(expected, found, strict=True):
            same(what, ours, theirs, source)
    raise Fault(f"For {what}, {source} {expected}, and this one has {found}.")


class Stored(NamedTuple):
    seq: int
    type: str
    table: str | None
    round: int | None
    line: bytes
    hashes: bytes


class Mark(NamedTuple):
    """What a checkpoint says of the log."""

    size: int
    root: bytes
    name: str


class Contradicted(Fault):
    """The log is not, or no longer, what a checkpoint says."""

    def __init__(self, mark: Mark, why: str) -> None:
        super().__init__(why)
        self.mark = mark


def walk(
    lines: Iterable[bytes],
    tree: Tree,
    marks: Iterable[Mark],
    each: Callable[[int, bytes], None] | None,
    leaf_of: Callable[[bytes], bytes] | None = None,
) -> None:
    """Hold the tree against the marks as it grows. They are in order of size, and none is smaller than the tree.

    Each line is added to the tree by `leaf_of`. A database's lines need none, since reading them grows the tree.
    """
    marks, good, add = iter(marks), tree.size, tree.add_leaf
    mark = next(marks, None)

    def check_marks() -> int:
        nonlocal mark, good
        while mark and mark.size == tree.size:
            if mark.root != tree.root():
                raise Contradicted(
                    mark,
                    f"An entry from {good} to {mark.size - 1} is not as it was when {mark.name} was signed: that has "
                    f"the root {mark.root.hex()}, and these entries give {tree.root().hex()}.",
                )
            mark, good = next(marks, None), tree.size
        return mark.size if mark else -1

    seq, due = tree.size, check_marks()
    for line in lines:
        if not line.startswith(b'{"seq":%d,' % seq):
            raise Fault(
                f"Entry {seq} is missing or out of place: the line there begins {line[:24].decode(errors='replace')}"
            )
        if leaf_of:
            add(leaf_of(line))
        if each:
            each(seq, line)
        seq += 1
        if seq == due:
            due = check_marks()
    if mark:
        raise Contradicted(
            mark,
            f"The log ends at {tree.size} entries, but {mark.name} has {mark.size}. "
            "Its tail is cut, or this is an older copy.",
        )


def as_stored(rows: Iterable[Stored], tree: Tree) -> Iterator[bytes]:
    """A database's lines, each checked against what was stored beside it. That names an edited entry exactly."""
    for row in rows:
        if row.seq != tree.size:
            raise Fault(f"Entry {tree.size} is missing: the next one stored is {row.seq}.")
        hashes = tree.add(row.line)
        if hashes != row.hashes:
            raise Fault(
                f"Entry {row.seq} does not match the hashes stored with it: it hashes to "
                f"{hashes[:HASH_BYTES].hex()}, and was stored as {row.hashes[:HASH_BYTES].hex()}."
            )
        try:
            entry = orjson.loads(row.line)
            says = (entry["seq"], entry["type"], entry["table"], entry["round"])
        except (ValueError, TypeError, KeyError):
            raise Fault(f"Entry {row.seq} is not in the log's format.") from None
        if says != row[:4]:  # it would be hidden from the pages that look for it
            raise Fault(f"Entry {row.seq} says that it is {says}, but is filed as {row[:4]}.")
        yield row.line
