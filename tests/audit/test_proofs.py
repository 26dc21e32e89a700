import json
from base64 import b64decode, b64encode
from hashlib import sha256
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealerassist.audit import proofs
from dealerassist.audit.checkpoint import SigningKey, read_checkpoint, read_key, read_signing_key
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import Tree, leaf_hash, split_hashes

VECTORS = Path(__file__).parents[3] / "shared" / "outside" / "merkle"


def holds(case):
    def raw(name):
        return b64decode(case[name] or "")

    proof = [*map(b64decode, case["proof"] or [])]
    if "leafIdx" in case:
        return proofs.includes(case["treeSize"], raw("root"), case["leafIdx"], raw("leafHash"), proof)
    return proofs.extends(case["size2"], raw("root2"), case["size1"], raw("root1"), proof)


def test_the_published_vectors_agree():
    if not VECTORS.exists():
        pytest.skip("The published Merkle vectors are not beside the project")
    cases = {str(file): json.loads(file.read_bytes()) for file in VECTORS.rglob("*.json")}
    assert len(cases) == 196
    assert [name for name, case in cases.items() if holds(case) == case["wantErr"]] == []


@given(st.lists(st.integers(1, 300), min_size=2, max_size=2).map(sorted), st.data())
def test_our_proofs_hold_and_fail_with_any_hash_changed(sizes, data):
    (old, size), tree, stored, roots = sizes, Tree(), [], {}
    for leaf in range(size):
        stored.append(split_hashes(tree.add(b"%d" % leaf)))
        roots[tree.size] = tree.root()

    def nodes(height, leaf):
        return stored[leaf][height]

    assert proofs.root_of(nodes, 0, old) == roots[old]
    for proof, check in (
        (proofs.inclusion(nodes, old - 1, size), (proofs.includes, old - 1, leaf_hash(b"%d" % (old - 1)))),
        (proofs.consistency(nodes, old, size), (proofs.extends, old, roots[old])),
    ):
        assert check[0](size, roots[size], *check[1:], proof)
        at = data.draw(st.integers(0, len(proof)))
        assert not check[0](size, roots[size], *check[1:], [*proof[:at], bytes(32), *proof[at + 1 :]])


@given(st.binary(min_size=32, max_size=32), st.integers(1, 2**62))
def test_a_checkpoint_is_signed_by_its_key_alone_and_survives_the_mail(seed, size):
    key = SigningKey("room/1", seed)
    note, public = key.sign("room/1", size, seed).note, read_key(str(key.public))
    assert read_signing_key(key.secret_text()) == key
    assert read_checkpoint(note.replace("\n", "\r\n")).signed_by([public])
    assert read_checkpoint(note.replace("\n\n", "\n").replace("\n", " \n  ")).note == note
    assert not read_checkpoint(note.replace(f"\n{size}\n", f"\n{size + 1}\n")).signed_by([public])
    assert not read_checkpoint(note).signed_by([SigningKey("room/1", leaf_hash(seed)).public])


def test_a_key_is_written_as_the_signed_note_standard_says():
    public = SigningKey("room/1", bytes(32)).public
    key_id, written = sha256(b"room/1\n\x01" + public.raw).hexdigest()[:8], b64encode(b"\x01" + public.raw).decode()
    assert str(public) == f"room/1+{key_id}+{written}"
    with pytest.raises(Fault, match="not a public key"):
        read_key(f"room/2+{key_id}+{written}")
