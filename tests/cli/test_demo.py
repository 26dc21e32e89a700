"""`dealerassist demo` keeps to its own folder, and harms nothing that it finds there."""

import gzip
import re
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.request import Request, urlopen

import orjson
import pytest

from dealerassist import paths
from dealerassist.cli import demo_folder
from dealerassist.common.refusal import Refusal
from dealerassist.demo import house_room, sample, sample_rooms
from dealerassist.room.settings import RoomSettings
from dealerassist.service import rooms
from dealerassist.service.auth.credentials import Secrets
from dealerassist.store import log, schema
from dealerassist.store.database import SQLITE_FILE, Database
from tests.support import machine
from tests.support.room import Room, quick_service

pytestmark = pytest.mark.slow

OLDEST_ROOM = Path(__file__).parents[1] / "rooms" / "1" / "room.backup.gz"


def make_with(monkeypatch, name, make):
    monkeypatch.setattr(sample_rooms, name, replace(getattr(sample_rooms, name), make_with_history=make))


@pytest.fixture
def database(tmp_path, monkeypatch):
    """In a folder that is not there yet. A sample room is made in it with no history, which is quicker."""
    for name, create in (("CALIFORNIA", sample.create), ("HOUSE_BANKED", house_room.create)):
        make_with(monkeypatch, name, lambda database, create=create: create(quick_service(database)))
    database = Database(tmp_path / "room")
    yield database
    database.close()


def prepare(database, fresh=False, house_banked=False):
    """The room's root, and what the user was told."""
    said = []
    database.close()
    demo_folder.prepare(database, sample_rooms.chosen(house_banked), fresh, said.append)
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


@pytest.mark.parametrize(
    ("house_banked", "advice"), [(False, "Leave out --house-banked"), (True, "Add --house-banked")]
)
def test_one_sample_room_is_never_served_as_the_other_and_only_fresh_replaces_it(database, house_banked, advice):
    first, _ = prepare(database, house_banked=house_banked)
    with pytest.raises(Refusal, match=advice):
        prepare(database, house_banked=not house_banked)
    assert prepare(database, house_banked=house_banked) == (first, [])
    prepare(database, fresh=True, house_banked=not house_banked)
    assert sample_rooms.kept_in(database) is sample_rooms.chosen(not house_banked)


def test_the_california_room_is_still_itself_after_its_admin_moves_it_elsewhere(database):
    prepare(database)
    Room(quick_service(database)).move_out_of_california()
    assert prepare(database)[1] == []


def test_each_sample_room_has_its_own_folder():
    assert paths.demo_folder(house_banked=True) != paths.demo_folder()


def test_a_start_that_fails_leaves_the_sample_room_as_it_was(database, monkeypatch):
    first, _ = prepare(database)
    make_with(monkeypatch, "CALIFORNIA", lambda database: 1 / 0)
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
        with pytest.raises(Refusal, match="Another demo is using"), demo_folder.held(tmp_path / "sample"):
            pass
        server.errors.seek(0)
        ignored = re.findall(r"Ignoring DEALERASSIST_(\w+)", server.errors.read())
    assert ignored == ["DATA", "DATABASE_URL", "CHECKPOINTS"]
    assert f"kept in {tmp_path / 'sample'}" in server.said
    assert [file.name for file in tmp_path.iterdir()] == ["sample"]


def test_the_demo_serves_the_house_banked_room(tmp_path):
    env = machine.environment(tmp_path / "sample")
    with machine.Server(env, "demo", "--house-banked", "--folder", "sample", cwd=tmp_path) as server:
        token = re.search(r"TOKEN=(\S+)", server.read_until("Ctrl-C"))[1]
        rules = Request(f"{server.url}/api/v1/tables/9/rules", headers={"Authorization": f"Bearer {token}"})
        with urlopen(rules) as response:
            assert orjson.loads(response.read())["house_bank"] is True
    assert "The house banks every table" in server.said


def run(folder, line):
    command, env = [*machine.COMMAND, *line.split()], machine.environment(folder)
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_simulate_makes_the_house_banked_room_and_plays_on_in_it_without_being_told_again(tmp_path):
    for line in ("simulate --house-banked --rounds 6", "simulate --rounds 6 --seed 2", "verify"):
        done = run(tmp_path / "room", line)
        assert done.returncode == 0, done.stderr
    with closing(Database(tmp_path / "room")) as database:
        played = Room(quick_service(database)).entries("round.settled")
    assert sorted(entry.table for entry in played) == sorted([*house_room.TABLES] * 2)


def test_simulate_does_not_play_the_california_room_when_asked_for_the_house_banked_one(database):
    before, _ = prepare(database)
    done = run(database.folder, "simulate --house-banked")
    assert (done.returncode, "This is the California sample room" in done.stderr) == (1, True), done.stderr
    assert prepare(database)[0] == before
