"""The files beside the database: the signing key, and the last checkpoint that it signed."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, select

from dealerassist.audit.checkpoint import Checkpoint, PublicKey, SigningKey, read_checkpoint, read_key, read_signing_key
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.room.proof_events import EarlierOrigin, OriginStarted, WhyStarted
from dealerassist.store.files import rename_durably, written_whole
from dealerassist.store.projections import ORIGINS

SIGNING_KEY = "signing.key"
LAST_CHECKPOINT = "last.checkpoint"
NEXT_KEY = "signing.key.next"  # a replacement, until the log is known to name it


def write_privately(file: Path, text: str) -> None:
    with written_whole(file) as out:
        out.write(text.encode())


def _new_name(room: str) -> str:
    return f"dealerassist/{'-'.join(re.findall('[a-z0-9]+', room.lower()))[:40] or 'room'}/{secrets.token_hex(6)}"


def new_origin(
    folder: Path, room: str, why: WhyStarted, new_key: bool = False, earlier: EarlierOrigin | None = None
) -> OriginStarted:
    """A new name for the log. A key that is in the folder is kept, unless a new one is asked for.

    Even then the old key stays until `current` finds the new one in the log, so a failed commit destroys nothing.
    """
    name = _new_name(room)
    has_key = (folder / SIGNING_KEY).exists()
    file = folder / (NEXT_KEY if has_key and new_key else SIGNING_KEY)
    if new_key or not has_key:
        write_privately(file, SigningKey(name, secrets.token_bytes(32)).secret_text())
    return OriginStarted(name, str(_read(file).public), why, earlier)


def _read(file: Path) -> SigningKey:
    try:
        return read_signing_key(file.read_text(encoding="utf-8"))
    except (OSError, ValueError, Fault) as error:
        cause = str(error) if isinstance(error, OSError) else says.KEY_DAMAGED()
        raise Refusal("no-key", says.KEY_UNREADABLE(cause=cause)) from None


def current(conn: Connection, folder: Path) -> tuple[str, SigningKey]:
    """The log's origin, and its key, which every host must share."""
    origin, public = conn.execute(select(ORIGINS.c.name, ORIGINS.c.key).order_by(ORIGINS.c.seq.desc()).limit(1)).one()
    with suppress(Refusal, FileNotFoundError):  # there is usually no next key
        if str(_read(folder / NEXT_KEY).public) == public:
            rename_durably(folder / NEXT_KEY, folder / SIGNING_KEY)
    key = _read(folder / SIGNING_KEY)
    if str(key.public) != public:
        raise Refusal("no-key", says.WRONG_KEY(file=SIGNING_KEY, folder=str(folder)))
    return origin, key


def first_origin(conn: Connection) -> str:
    """A name that is this room's alone, and stays the same through restores and new keys."""
    name: str = conn.execute(select(ORIGINS.c.name).order_by(ORIGINS.c.seq).limit(1)).scalar_one()
    return name


def public_keys(conn: Connection) -> list[PublicKey]:
    """Every key that the log names, newest first."""
    return [*map(read_key, dict.fromkeys(conn.scalars(select(ORIGINS.c.key).order_by(ORIGINS.c.seq.desc()))))]


def public_key(conn: Connection) -> PublicKey:
    return public_keys(conn)[0]


def last_signed(folder: Path) -> Checkpoint | None:
    file = folder / LAST_CHECKPOINT
    try:
        return read_checkpoint(file.read_text(encoding="utf-8", errors="replace"))
    except FileNotFoundError:
        return None
    except (OSError, Fault) as error:
        raise Unproved(f"{file} cannot be read, so the log cannot be held to it. {error}") from None


def put_last_signed_aside(folder: Path) -> None:
    with suppress(FileNotFoundError):  # another worker was quicker
        rename_durably(folder / LAST_CHECKPOINT, folder / f"put-aside-{secrets.token_hex(4)}.checkpoint")
