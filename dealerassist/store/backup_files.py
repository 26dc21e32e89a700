"""One file of an incremental backup: an SQLite database, packed with Zstandard, and encrypted in the age format.

So `age --decrypt` and `unzstd` can open one. While it is written or read, it lies unencrypted in a scratch folder.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import pyrage
import zstandard
from pyrage import x25519
from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.store import copying
from dealerassist.store.files import written_whole

About = dict[str, Any]  # what a file says of itself


def new_key() -> tuple[str, str]:
    """The public half, and the text of a key file as `age-keygen` writes it."""
    secret = x25519.Identity.generate()
    return str(secret.to_public()), f"# public key: {secret.to_public()}\n{secret}"


def read_public_key(text: str) -> str:
    try:
        return str(x25519.Recipient.from_str(text.strip()))
    except pyrage.RecipientError:
        raise Refusal("bad-request", "That is not a public key of age. One starts with age1.") from None


def secret_for(public_key: str, key_file: str) -> x25519.Identity:
    """A key file may hold several keys, and comments."""
    words = key_file.upper().split()  # a key that is typed in from paper may be in either case
    try:
        found = [x25519.Identity.from_str(word) for word in words if word.startswith("AGE-SECRET-KEY-")]
    except pyrage.IdentityError:
        raise Refusal("no-key", "The backup key is damaged, or mistyped.") from None
    if not found:
        raise Refusal("no-key", "That file has no backup key. One starts with AGE-SECRET-KEY-.")
    for secret in found:
        if str(secret.to_public()) == public_key:
            return secret
    raise Refusal(
        "no-key",
        f"That is the wrong backup key. This backup needs the one whose public key is {public_key}. "
        "If the key was changed, an older one opens an earlier chain: name that chain's folder.",
    )


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """Whatever a killed process left in it is removed."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@dataclass(frozen=True, slots=True)
class Writer:
    chain_id: str
    public_key: str
    scratch: Path

    @contextmanager
    def file(self, out: Path, about: About) -> Iterator[Connection]:
        """An empty database to fill. It is at `out` once it is whole and on disk."""
        with tempfile.NamedTemporaryFile(dir=self.scratch) as plain:
            with copying.sqlite_file(Path(plain.name)) as conn:
                conn.exec_driver_sql("PRAGMA journal_mode=OFF")
                conn.exec_driver_sql("PRAGMA synchronous=OFF")
                yield conn
                conn.exec_driver_sql("CREATE TABLE about (json BLOB)")
                whole = about | {"chain": self.chain_id, "name": out.name}
                conn.exec_driver_sql("INSERT INTO about VALUES (?)", (orjson.dumps(whole),))
            with written_whole(out) as encrypted:
                packed = zstandard.ZstdCompressor().stream_reader(plain, closefd=False)
                pyrage.encrypt_io(packed, encrypted, [x25519.Recipient.from_str(self.public_key)])


@dataclass(frozen=True, slots=True)
class Reader:
    chain_id: str
    secret: x25519.Identity
    scratch: Path

    @contextmanager
    def file(self, path: Path) -> Iterator[tuple[Connection, About]]:
        with tempfile.NamedTemporaryFile(dir=self.scratch) as plain:
            self._decrypt(path, plain)
            with copying.sqlite_file(Path(plain.name), read_only=True) as conn:
                about = orjson.loads(conn.exec_driver_sql("SELECT json FROM about").scalar_one())
                if about["chain"] != self.chain_id:
                    raise Refusal("bad-file", f"{path} belongs to another backup.")
                if about["name"] != path.name:
                    raise Refusal("bad-file", f"{path} is really {about['name']}, under another name.")
                yield conn, about

    def _decrypt(self, path: Path, plain: Any) -> None:
        with path.open("rb") as encrypted:
            try:
                with zstandard.ZstdDecompressor().stream_writer(plain, closefd=False) as unpacker:
                    pyrage.decrypt_io(encrypted, unpacker, [self.secret])
            except (pyrage.DecryptError, zstandard.ZstdError, OSError) as error:
                if isinstance(error, OSError) and error.errno:  # the disk's trouble, and not the file's
                    raise
                raise Refusal("bad-file", f"{path} is damaged, or is not of this backup ({error}).") from None
        plain.flush()
