"""Inclusion and consistency proofs: made as RFC 6962 defines them, and checked as RFC 9162 says to."""

from collections.abc import Callable, Iterator, Sequence

from dealerassist.audit.merkle import HASH_BYTES, Tree, node_hash

# The root of the complete subtree of this height that ends with this leaf.
Nodes = Callable[[int, int], bytes]


def edge_of(nodes: Nodes, start: int, stop: int) -> list[bytes]:
    return [nodes(height, leaf) for height, leaf in subtrees_between(start, stop)]


def subtrees_between(start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The fewest complete subtrees that cover these leaves, in order. Each is its height and its last leaf."""
    while start < stop:
        height = (stop - start).bit_length() - 1
        while start % (1 << height):
            height -= 1
        start += 1 << height
        yield height, start - 1


def root_of(nodes: Nodes, start: int, stop: int) -> bytes:
    return Tree(stop - start, edge_of(nodes, start, stop)).root()


def _middle(start: int, stop: int) -> int:
    return start + (1 << (stop - start - 1).bit_length() - 1)


def inclusion(nodes: Nodes, leaf: int, size: int) -> list[bytes]:
    proof, start, stop = [], 0, size
    while stop - start > 1:
        middle = _middle(start, stop)
        proof.append(root_of(nodes, middle, stop) if leaf < middle else root_of(nodes, start, middle))
        start, stop = (start, middle) if leaf < middle else (middle, stop)
    return proof[::-1]


def consistency(nodes: Nodes, old: int, size: int) -> list[bytes]:
    proof, start, stop = [], 0, size
    while old < stop:
        middle = _middle(start, stop)
        proof.append(root_of(nodes, middle, stop) if old <= middle else root_of(nodes, start, middle))
        start, stop = (start, middle) if old <= middle else (middle, stop)
    return [*([root_of(nodes, start, stop)] if start else []), *reversed(proof)]


def _climb(at: int, last: int, digest: bytes, proof: Sequence[bytes]) -> tuple[bytes, bytes] | None:
    """From a node to the top: the root from the hashes on its left alone, and from them all."""
    left = whole = digest
    for sibling in proof:
        if last == 0:
            return None
        if at & 1 or at == last:
            left, whole = node_hash(sibling, left), node_hash(sibling, whole)
            while at and not at & 1:
                at, last = at >> 1, last >> 1
        else:
            whole = node_hash(whole, sibling)
        at, last = at >> 1, last >> 1
    return (left, whole) if last == 0 else None


def includes(size: int, root: bytes, leaf: int, digest: bytes, proof: Sequence[bytes]) -> bool:
    if not 0 <= leaf < size or any(len(each) != HASH_BYTES for each in (digest, *proof)):
        return False
    top = _climb(leaf, size - 1, digest, proof)
    return top is not None and top[1] == root


def extends(size: int, root: bytes, old_size: int, old_root: bytes, proof: Sequence[bytes]) -> bool:
    if not 0 < old_size <= size or any(len(each) != HASH_BYTES for each in proof):
        return False
    if old_size == size or not proof:
        return old_size == size and not proof and old_root == root
    first, *rest = proof if old_size & (old_size - 1) else (old_root, *proof)
    at, last = old_size - 1, size - 1
    while at & 1:
        at, last = at >> 1, last >> 1
    return _climb(at, last, first, rest) == (old_root, root)
