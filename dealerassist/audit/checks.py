"""Recomputing the tree from the stored lines."""

from collections.abc import Iterable
from typing import NamedTuple

from dealerassist.audit.entry import read_entry
from dealerassist.audit.merkle import HASH_BYTES, Tree


class Fault(Exception):
    """The first thing in a log that does not hold."""


class Stored(NamedTuple):
    seq: int
    type: str
    table: str | None
    round: int | None
    line: bytes
    hashes: bytes


def check_tree(rows: Iterable[Stored], head: Tree) -> Tree:
    tree = Tree()
    for row in rows:
        if row.seq != tree.size:
            raise Fault(f"Entry {tree.size} is missing: the next one stored is {row.seq}.")
        hashes = tree.add(row.line)
        if hashes != row.hashes:
            raise Fault(
                f"Entry {row.seq} does not match the hashes stored with it: it hashes to "
                f"{hashes[:HASH_BYTES].hex()}, and was stored as {row.hashes[:HASH_BYTES].hex()}."
            )
        _check_filing(row)
    if tree.size != head.size:
        raise Fault(f"The head counts {head.size} entries, but {tree.size} are stored.")
    if tree.edge != head.edge:
        raise Fault(f"The entries give the root {tree.root().hex()}, but the head gives {head.root().hex()}.")
    return tree


def _check_filing(row: Stored) -> None:
    """An entry filed under another table or round would be hidden from the pages that look for it."""
    try:
        entry = read_entry(row.line)
    except (ValueError, TypeError):
        raise Fault(f"Entry {row.seq} is not in the log's format.") from None
    says = (entry.seq, entry.type, entry.table, entry.round)
    if says != row[:4]:
        raise Fault(f"Entry {row.seq} says that it is {says}, but is filed as {row[:4]}.")
