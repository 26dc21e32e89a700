"""The demo's folder. Nothing in it is changed unless it is empty, or has a sample room."""

import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import orjson
from sqlalchemy import text
from sqlalchemy.exc import DatabaseError

from dealerassist.cli.common import storage
from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample_rooms
from dealerassist.demo.sample_rooms import SampleRoom
from dealerassist.service import rooms, stored_room
from dealerassist.store import copying, schema
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.files import held_alone

_UNFINISHED = ".unfinished-sample-room-"  # starts the name of the subfolder that a room is made in


def held(folder: Path) -> AbstractContextManager[None]:
    """A second demo could otherwise replace the room under the first."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return held_alone(folder, f"Another demo is using {folder}. Stop it, or give --folder another folder.")


def prepare(database: Database, room: SampleRoom, fresh: bool, say: Callable[[str], None]) -> None:
    """Leave this sample room, of this version, in the database's folder, or refuse."""
    folder = database.folder
    has_room = _has_sample_room(folder)
    if not has_room:
        _require_empty(folder)
    if fresh or not has_room:
        say("Making the sample room...")
        _make_sample_room(folder, room)
    elif not schema.is_known(schema.stored_revision(database)):
        raise Refusal("no-room", f"The sample room in {folder} is from a later version. --fresh starts it again.")
    elif rooms.upgrade(database):
        say("The sample room is upgraded to this version.")
    stored_room.require_room(database)
    if (kept := sample_rooms.kept_in(database)) is not room:
        how = "Add" if kept is sample_rooms.HOUSE_BANKED else "Leave out"
        advice = f"{how} --house-banked to serve it, give --folder another folder, or replace it with --fresh."
        raise Refusal("already-exists", f"{folder} has {kept.name}. {advice}")


def _has_sample_room(folder: Path) -> bool:
    """It may be a real room's file, so it is opened in a way that writes nothing, and read as any version wrote it."""
    if not (folder / SQLITE_FILE).is_file():
        return False
    try:
        with copying.sqlite_file(folder / SQLITE_FILE, read_only=True) as conn:
            settings = orjson.loads(conn.scalar(text("SELECT settings FROM room")))
    except (DatabaseError, orjson.JSONDecodeError):
        return False
    return isinstance(settings, dict) and settings.get("sample") is True


def _require_empty(folder: Path) -> None:
    names = sorted(file.name for file in folder.iterdir()) if folder.exists() else []
    others = [name for name in names if name != "lost+found" and not name.startswith(_UNFINISHED)]
    advice = "The demo has changed nothing. Give --folder a new or empty folder."
    if SQLITE_FILE in others:
        raise Refusal("real-room", f"{folder} has a room that is not the sample room. {advice}")
    if others:
        raise Refusal("already-exists", f"{folder} has other files, such as {others[0]}, and no sample room. {advice}")


def _make_sample_room(folder: Path, room: SampleRoom) -> None:
    """Made aside, so that an interrupted start leaves no half of a room. It replaces only a room's own files."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=_UNFINISHED) as name:
        aside = Path(name)
        with storage(Database(aside)) as database:
            room.make_with_history(database)
        for ending in ("-wal", "-shm"):  # SQLite would apply the old room's last writes to the new one
            (folder / f"{SQLITE_FILE}{ending}").unlink(missing_ok=True)
        (aside / SQLITE_FILE).replace(folder / SQLITE_FILE)  # first, since keys alone look like a room on PostgreSQL
        for file in list(aside.iterdir()):
            file.replace(folder / file.name)
