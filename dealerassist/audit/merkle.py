"""The RFC 6962 tree over the log's lines."""

from dataclasses import dataclass, field
from hashlib import sha256

HASH_BYTES = 32


def leaf_hash(line: bytes) -> bytes:
    return sha256(b"\x00" + line).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def split_hashes(joined: bytes) -> list[bytes]:
    return [joined[i : i + HASH_BYTES] for i in range(0, len(joined), HASH_BYTES)]


@dataclass(slots=True)
class Tree:
    """A growing tree, known by its right edge: the root of each complete subtree, largest first."""

    size: int = 0
    edge: list[bytes] = field(default_factory=list)

    def copy(self) -> "Tree":
        return Tree(self.size, list(self.edge))

    def add(self, line: bytes) -> bytes:
        """Add a leaf. Returns its hash, then that of each subtree it completes: all that proofs will need."""
        return self.add_leaf(leaf_hash(line))

    def add_leaf(self, leaf: bytes) -> bytes:
        completed = digest = leaf
        below = self.size
        while below & 1:
            digest = node_hash(self.edge.pop(), digest)
            completed += digest
            below >>= 1
        self.edge.append(digest)
        self.size += 1
        return completed

    def add_hashed(self, hashes: bytes) -> None:
        """Add a leaf with no hashing, by what `add` returned for it in a copy of this tree."""
        subtrees_completed = len(hashes) // HASH_BYTES - 1
        self.edge[len(self.edge) - subtrees_completed :] = [hashes[-HASH_BYTES:]]
        self.size += 1

    def add_subtree(self, leaves: int, digest: bytes) -> None:
        """Add a complete subtree by its root. Its number of leaves is a power of two, and divides the tree's size."""
        below = self.size // leaves
        while below & 1:
            digest = node_hash(self.edge.pop(), digest)
            below >>= 1
        self.edge.append(digest)
        self.size += leaves

    def root(self) -> bytes:
        *lefts, digest = self.edge or [sha256().digest()]
        for left in reversed(lefts):
            digest = node_hash(left, digest)
        return digest
