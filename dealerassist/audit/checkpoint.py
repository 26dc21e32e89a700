"""Checkpoints as C2SP signed notes, with Ed25519, so that other people's tools can check them."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from dealerassist.audit.hash_checks import Fault

MAX_BYTES = 64 * 1024
_ED25519, _DASH = b"\x01", "\u2014"


def written(raw: bytes) -> str:
    return b64encode(raw).decode()


def unwritten(text: str) -> bytes:
    try:
        return b64decode(text, validate=True)
    except ValueError:
        raise Fault(f"{text[:50]!r} is not base64.") from None


@dataclass(frozen=True, slots=True)
class PublicKey:
    name: str
    raw: bytes

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.raw).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{written(_ED25519 + self.raw)}"


def read_key(text: str) -> PublicKey:
    match = re.fullmatch(r"([^+\s]+)\+([0-9a-f]{8})\+(\S{44})", text.strip())  # the base64 may itself hold a +
    raw = unwritten(match[3]) if match else b""
    if not match or raw[:1] != _ED25519 or len(raw) != 33 or PublicKey(match[1], raw[1:]).id.hex() != match[2]:
        raise Fault("That is not a public key in the form name+id+base64.")
    return PublicKey(match[1], raw[1:])


@dataclass(frozen=True, slots=True)
class SigningKey:
    name: str
    seed: bytes

    @property
    def public(self) -> PublicKey:
        return PublicKey(self.name, Ed25519PrivateKey.from_private_bytes(self.seed).public_key().public_bytes_raw())

    def secret_text(self) -> str:
        return f"PRIVATE+KEY+{self.name}+{self.public.id.hex()}+{written(_ED25519 + self.seed)}\n"

    def sign(self, origin: str, size: int, root: bytes) -> "Checkpoint":
        body = f"{origin}\n{size}\n{written(root)}\n"
        signature = Ed25519PrivateKey.from_private_bytes(self.seed).sign(body.encode())
        return read_checkpoint(f"{body}\n{_DASH} {self.name} {written(self.public.id + signature)}\n")


def read_signing_key(text: str) -> SigningKey:
    match = re.fullmatch(r"PRIVATE\+KEY\+([^+\s]+)\+[0-9a-f]{8}\+(\S{43}[^=\s])", text.strip())
    if not match:
        raise Fault("The signing key's file is damaged.")
    return SigningKey(match[1], unwritten(match[2])[1:])


@dataclass(frozen=True, slots=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes
    note: str

    def signed_by(self, keys: Iterable[PublicKey]) -> bool:
        body, _, signatures = self.note.rpartition("\n\n")
        found = [(name, unwritten(text)) for _, name, text in (line.split(" ") for line in signatures.splitlines())]
        for key in keys:
            for signature in (raw[4:] for name, raw in found if (name, raw[:4]) == (key.name, key.id)):
                try:
                    Ed25519PublicKey.from_public_bytes(key.raw).verify(signature, f"{body}\n".encode())
                except InvalidSignature:
                    return False
                return True
        return False


def read_checkpoint(text: str) -> Checkpoint:
    """Spacing is put back as it was signed, since mail, editors and copying from a printed report change it."""
    lines = "".join(f"{line.strip()}\n" for line in text.splitlines() if line.strip())
    note = lines.replace(f"\n{_DASH}", f"\n\n{_DASH}", 1)
    match = re.fullmatch(rf"([^\n]+)\n([1-9][0-9]{{0,18}})\n(\S{{44}})\n(?:[^\n]+\n)*\n(?:{_DASH} \S+ \S+\n)+", note)
    if not match:
        raise Fault("That is not a checkpoint: three lines, an empty one, and a signature.")
    return Checkpoint(match[1], int(match[2]), unwritten(match[3]), note)
