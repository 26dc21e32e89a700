from hashlib import sha256

from dealerassist.audit.merkle import Tree, split_hashes


def root_of(lines):
    """RFC 6962, section 2.1, as it is written."""
    if len(lines) < 2:
        return sha256(b"".join(b"\0" + line for line in lines)).digest()
    left = 1 << (len(lines) - 1).bit_length() - 1
    return sha256(b"\1" + root_of(lines[:left]) + root_of(lines[left:])).digest()


def test_the_right_edge_gives_the_rfc_6962_root_at_every_size():
    tree, lines = Tree(), []
    assert tree.root() == root_of(lines)
    for number in range(70):
        lines.append(b"line %d" % number)
        completed = split_hashes(tree.add(lines[-1]))
        assert tree.root() == root_of(lines)
        assert completed == [root_of(lines[-(2**height) :]) for height in range(8) if len(lines) % 2**height == 0]
