"""The files beside the database can go missing or be damaged. That raises the alarm, and fails nothing else."""

import shutil
from urllib.request import urlopen

import pytest

from dealerassist.audit.checkpoint import SigningKey
from dealerassist.audit.hash_checks import Unproved
from dealerassist.service import alarms, backup, checkpoints, signing_keys, upkeep, verifying
from dealerassist.store import log
from dealerassist.store.database import SQLITE_FILE, Database
from tests.support import machine
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, TABLE, quick_service

DAMAGE = {
    "key missing": lambda folder: (folder / signing_keys.SIGNING_KEY).unlink(missing_ok=True),
    "key empty": lambda folder: (folder / signing_keys.SIGNING_KEY).write_text(""),
    "another room's key": lambda folder: (folder / signing_keys.SIGNING_KEY).write_text(
        SigningKey("x", bytes(32)).secret_text()
    ),
    "checkpoint empty": lambda folder: (folder / signing_keys.LAST_CHECKPOINT).write_text(""),
    "checkpoint of zeros": lambda folder: (folder / signing_keys.LAST_CHECKPOINT).write_bytes(bytes(200)),
    "checkpoint not text": lambda folder: (folder / signing_keys.LAST_CHECKPOINT).write_bytes(b"\xff\xfe\x80"),
}
any_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def waiting(room):
    with room.database.read() as conn:
        return alarms.waiting(conn)


@any_damage
def test_a_server_finds_it_within_a_minute_and_raises_one_alarm(room, damage):
    damage(room.database.folder)
    for _ in range(3):
        room.clock.advance(seconds=60)
        upkeep.tick(room.service)
    [alarm] = waiting(room)
    assert alarm.kind == "key"
    assert alarm.why[:13] in Client(app_for(room), room.token("201").token).get("/floor").text


@any_damage
def test_closing_a_table_reports_and_backups_still_work(lite_room, tmp_path, damage):
    room, app = lite_room, app_for(lite_room)
    login = room.token("101")
    room.dealer(actor=login.actor)
    body, key = {"tray": 100_000, "supervisor": SIGNATURE}, {"Idempotency-Key": "close"}
    for _ in range(2):
        damage(room.database.folder)
        closed = Client(app, login.token).post(f"/api/v1/tables/{TABLE}/commands/close-table", body, headers=key)
        assert closed.status_code == 200
    assert len(room.entries("table.closed")) == 1
    damage(room.database.folder)
    assert Client(app, room.token("301").token).get("/api/v1/reports/collections").status_code == 200
    damage(room.database.folder)
    assert backup.back_up(room.service, tmp_path / "room.backup").size == len(room.entries())


def test_signing_goes_on_after_a_damaged_checkpoint_which_is_kept(lite_room):
    folder = lite_room.database.folder
    (folder / signing_keys.LAST_CHECKPOINT).write_text("cut sh")
    with pytest.raises(Unproved, match=r"last\.checkpoint cannot be read"):
        verifying.verify(lite_room.service)
    assert checkpoints.sign(lite_room.service) == signing_keys.last_signed(folder)
    assert [file.read_text() for file in folder.glob("put-aside-*")] == ["cut sh"]
    assert verifying.verify(lite_room.service).tree.size == len(lite_room.entries())


def test_a_replacement_that_does_not_commit_leaves_the_old_key_in_use(room, monkeypatch):
    def full_disk(*_):
        raise OSError

    before = (room.database.folder / signing_keys.SIGNING_KEY).read_text()
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(log, "append", full_disk)
        backup.replace_key(room.service)
    assert checkpoints.sign(room.service).size == len(room.entries())
    assert (room.database.folder / signing_keys.SIGNING_KEY).read_text() == before


def test_a_second_host_signs_again_once_it_is_given_the_new_key(lite_room, tmp_path):
    room, folder, other = lite_room, lite_room.database.folder, tmp_path / "second host"
    room.database.close()
    shutil.copytree(folder, other)
    second = quick_service(Database(other), room.clock)
    second.database.engine = room.database.engine
    room.dealer().short_bank_round()
    checkpoints.sign(room.service)
    room.token("201")
    lost = checkpoints.sign(second)
    room.database.close()
    shutil.copy(other / SQLITE_FILE, folder)  # the database as it was before that round
    assert checkpoints.sign(room.service) is None

    backup.replace_key(room.service)
    shutil.copy(folder / signing_keys.SIGNING_KEY, other)
    assert checkpoints.sign(second).size == checkpoints.sign(room.service).size == len(room.entries())
    assert lost.note in [alarm.checkpoint for alarm in waiting(room)]


def test_the_floor_is_told_again_for_as_long_as_signing_stays_stopped(lite_room):
    room, folder = lite_room, lite_room.database.folder
    with room.database.read() as conn:
        origin, key = signing_keys.current(conn, folder)
    (folder / signing_keys.LAST_CHECKPOINT).write_text(key.sign(origin, 10**6, bytes(32)).note, "utf-8")
    for kind in ("checkpoint", "key", "key"):
        assert [checkpoints.sign(room.service), checkpoints.sign(room.service)] == [None, None]
        [alarm] = waiting(room)
        assert (alarm.kind, "key replace" in alarm.why) == (kind, True)
        alarms.acknowledge(room.service, room.token("201").actor, alarm.seq, "Seen")


def test_a_server_starts_without_its_key_so_that_tables_can_deal(lite_room):
    (lite_room.database.folder / signing_keys.SIGNING_KEY).unlink()
    with machine.Server(machine.environment(lite_room.database.folder)) as server:
        assert urlopen(f"{server.url}/readyz", timeout=60).status == 200
        server.errors.seek(0)
        assert "No checkpoint will be signed" in server.errors.read()
