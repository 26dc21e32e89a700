"""Sealed blocks. A block is a run of the log's lines, byte for byte, packed as one Zstandard frame.

The hashes of an entry are a sixth of its size, and do not pack. So a block keeps only those of tall subtrees. A lower
one is worked out from its lines when a proof needs it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import zstandard
from sqlalchemy import Connection, bindparam, select

from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import HASH_BYTES, Tree
from dealerassist.store import partial_room
from dealerassist.store.models import LogBlock, core
from dealerassist.store.prepared import Prepared

BLOCKS = core(LogBlock)
TALL = 8  # the height of the lowest subtrees whose hashes are kept. It is part of the stored format
MAX_UNPACKED_BYTES = 2**26  # far above what is ever sealed in one block
_LEVEL = 12
_END = Prepared(select(BLOCKS.c.stop).order_by(BLOCKS.c.first.desc()).limit(1))
_HOLDING = Prepared(select(BLOCKS).where(BLOCKS.c.first <= bindparam("seq")).order_by(BLOCKS.c.first.desc()).limit(1))


@dataclass(frozen=True, slots=True)
class Block:
    first: int
    stop: int
    root: bytes
    hashes: bytes
    packed: bytes

    def lines(self, first: int, stop: int) -> Sequence[bytes]:
        """Those of its entries from `first` up to `stop`."""
        try:
            lines = _unpack(self.packed)
        except (zstandard.ZstdError, TypeError) as error:
            raise self.fault(f"cannot be unpacked ({error})") from None
        if len(lines) != self.stop - self.first:
            raise self.fault(f"has {len(lines)} lines")
        return lines[max(first - self.first, 0) : max(stop - self.first, 0)]

    def tall_root(self, height: int, leaf: int) -> bytes:
        """The root of the subtree that has this height, and ends with this entry."""
        place = [*_tall_subtrees(self.first, self.stop)].index((height, leaf))
        found = self.hashes[place * HASH_BYTES : (place + 1) * HASH_BYTES]
        if len(found) != HASH_BYTES:
            raise self.fault("has lost its hashes")
        return found

    def checked(self, tree: Tree, stop: int) -> Iterator[bytes]:
        """Its lines after the tree's, up to `stop`. Each is added to the tree as it is given.

        None is given until the whole block has been held against the hashes that were stored.
        """
        first, ahead = tree.size, tree.copy()
        added = [ahead.add(line) for line in self.lines(first, self.stop)]
        stored = b"".join(self.tall_root(height, leaf) for height, leaf in _tall_subtrees(first, self.stop))
        if (_tall(added), ahead.root()) != (stored, self.root):
            raise self.fault("does not match the hashes stored with it")
        for line, hashes in zip(self.lines(first, stop), added, strict=False):
            tree.add_hashed(hashes)
            yield line

    def fault(self, what: str) -> Fault:
        return Fault(f"The sealed block of entries {self.first} to {self.stop - 1} {what}.")


def pack(before: Tree, lines: Sequence[bytes]) -> Block:
    """`before` is the tree of the entries before these."""
    tree = before.copy()
    hashes = _tall([tree.add(line) for line in lines])
    packed = zstandard.ZstdCompressor(_LEVEL, write_checksum=True).compress(b"\n".join(lines))
    return Block(before.size, tree.size, tree.root(), hashes, packed)


def _tall(added: Sequence[bytes]) -> bytes:
    """The roots of the tall subtrees, out of what `Tree.add` returned for each line."""
    return b"".join([hashes[TALL * HASH_BYTES :] for hashes in added])


def _tall_subtrees(first: int, stop: int) -> Iterator[tuple[int, int]]:
    """The height and last leaf of each that these entries complete, in the order in which their roots are stored."""
    leaves = 2**TALL
    for size in range(first // leaves * leaves + leaves, stop + 1, leaves):
        height = TALL
        while size % 2**height == 0:
            yield height, size - 1
            height += 1


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> list[bytes]:
    if not 0 <= zstandard.frame_content_size(packed) <= MAX_UNPACKED_BYTES:
        raise zstandard.ZstdError("it claims a size that no block has")
    return zstandard.decompress(packed).split(b"\n")


def end(conn: Connection) -> int:
    """The first entry that is not sealed."""
    last = _END.first(conn)
    return int(last[0]) if last else 0


def holding(conn: Connection, seq: int) -> Block:
    row = _HOLDING.first(conn, {"seq": seq})
    if row is None:
        partial_room.require_from(conn, seq)
        row = _HOLDING.first(conn, {"seq": seq})  # a restore may have brought it just now
    block = Block(*row) if row else None
    if block is None or seq >= block.stop:
        raise Fault(f"Entry {seq} is missing.")
    return block
