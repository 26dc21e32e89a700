"""`dealerassist demo` keeps to its own folder, and harms nothing that it finds there."""

import gzip
import re
import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from dealerassist.cli import demo_folder
from dealerassist.common.refusal import Refusal
from dealerassist.demo import history, sample
from dealerassist.room.settings import RoomSettings
from dealerassist.service import rooms
from dealerassist.service.auth.credentials import Secrets
from dealerassist.store import log, schema
from dealerassist.store.database import SQLITE_FILE, Database
from tests.support import machine
from tests.support.room import quick_service

pytestmark = pytest.mark.slow

OLDEST_ROOM = Path(__file__).parents[1] / "rooms" / "1" / "room.backup.gz"


@pytest.fixture
def database(tmp_path, monkeypatch):
    """In a folder that is not there yet. A sample room is made in it with no history, which is quicker."""
    monkeypatch.setattr(history, "make", lambda database: sample.create(quick_service(database)))
    database = Database(tmp_path / "room")
    yield database
    database.close()


def prepare(database, fresh=False):
    """The room's root, and what the user was told."""
    said = []
    database.close()
    demo_folder.prepare(database, fresh, said.append)
    with database.read() as conn:
        return log.head(conn).root(), said


def contents(folder):
    return {file: file.is_file() and (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*")}


def real_room(database):
    settings = RoomSettings("A real room", "America/Los_Angeles", "california")
    rooms.create(quick_service(database), settings, "102", "An admin", Secrets())
    database.close()


def real_room_in_use(database):
    real_room(database)
    rooms.change(quick_service(database), None, name="A busy room")  # which is still only in the write-ahead log


def keys_of_a_room_on_postgresql(database):
    real_room(database)
    (database.folder / SQLITE_FILE).unlink()


def other_files(database):
    (database.folder / "letters").mkdir(parents=True)
    (database.folder / "letters" / "first.txt").write_text("Keep me")


def damaged_room(database):
    database.folder.mkdir()
    (database.folder / SQLITE_FILE).write_text("Not a database")


@pytest.mark.parametrize("fill", [real_room, real_room_in_use, keys_of_a_room_on_postgresql, other_files, damaged_room])
def test_a_folder_with_anything_but_a_sample_room_is_refused_and_untouched(database, fill):
    fill(database)
    before = contents(database.folder)
    for more in ([], ["--fresh"]):
        command = [*machine.COMMAND, "demo", "--port", "0", "--folder", database.folder, *more]
        env = machine.environment(database.folder)
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
        assert (done.returncode, "The demo has changed nothing" in done.stderr) == (1, True), done.stderr
    assert contents(database.folder) == before


def test_a_sample_room_is_kept_until_fresh_which_replaces_nothing_else(database):
    first, _ = prepare(database)
    (database.folder / "notes.txt").write_text("Keep me")
    assert prepare(database) == (first, [])
    assert prepare(database, fresh=True)[0] != first
    assert (database.folder / "notes.txt").read_text() == "Keep me"
    assert not list(database.folder.glob(".*"))


def test_a_start_that_fails_leaves_the_sample_room_as_it_was(database, monkeypatch):
    first, _ = prepare(database)
    monkeypatch.setattr(history, "make", lambda database: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        prepare(database, fresh=True)
    assert prepare(database) == (first, [])


def test_a_sample_room_of_an_older_schema_is_upgraded(database):
    database.folder.mkdir()
    (database.folder / SQLITE_FILE).write_bytes(gzip.decompress(OLDEST_ROOM.read_bytes()))
    assert schema.stored_revision(database) != schema.our_revision()
    with database.read() as conn:
        root = log.head(conn).root()
    assert prepare(database) == (root, ["The sample room is upgraded to this version."])
    assert schema.stored_revision(database) == schema.our_revision()


def test_a_sample_room_of_a_later_version_is_replaced_only_when_asked(database):
    prepare(database)
    with database.write() as conn:
        conn.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="--fresh"):
        prepare(database)
    prepare(database, fresh=True)
    assert schema.stored_revision(database) == schema.our_revision()


def test_the_demo_serves_the_named_folder_and_says_which_variables_it_ignores(tmp_path):
    env = machine.environment(tmp_path / "real", f"postgresql://nobody@127.0.0.1:{machine.free_port()}/real")
    env["DEALERASSIST_CHECKPOINTS"] = str(tmp_path / "checkpoints")
    with machine.Server(env, "demo", "--folder", "sample", cwd=tmp_path) as server:
        token = re.search(r"TOKEN=(\S+)", server.read_until("Ctrl-C"))[1]
        with urlopen(Request(f"{server.url}/api/v1/tables", headers={"Authorization": f"Bearer {token}"})) as response:
            assert response.status == 200
        server.errors.seek(0)
        ignored = re.findall(r"Ignoring DEALERASSIST_(\w+)", server.errors.read())
    assert ignored == ["DATA", "DATABASE_URL", "CHECKPOINTS"]
    assert f"kept in {tmp_path / 'sample'}" in server.said
    assert [file.name for file in tmp_path.iterdir()] == ["sample"]
