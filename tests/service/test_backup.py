import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import inspect
from sqlalchemy.exc import IntegrityError, OperationalError

from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.refusal import Refusal
from dealerassist.demo import simulation
from dealerassist.service import backup, checkpoints, patrons, restoring, rooms, signing_keys, stored_room, verifying
from dealerassist.service.auth import logins
from dealerassist.store import copying, id_counters, schema
from dealerassist.store.database import Database
from tests.support.room import Room, quick_service

on_postgresql = pytest.mark.parametrize("url", ["postgresql"], indirect=True)


@pytest.fixture
def empty(tmp_path):
    opened = []

    def empty(url=None, folder=None):
        opened.append(Database(folder or tmp_path / f"new-{len(opened)}", url))
        return Room(quick_service(opened[-1]))

    yield empty
    for database in opened:
        database.close()


def key_of(room):
    with room.database.read() as conn:
        return signing_keys.current(conn, room.database.folder)[1]


def test_backups_taken_during_play_each_restore_to_a_start_of_the_log(room, empty, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        playing, files = pool.submit(simulation.simulate, room.service, 10, seed=1), []
        while not playing.done() and len(files) < 4:
            files.append(tmp_path / f"é #{len(files)}?.backup")
            backup.back_up(room.service, files[-1])
        playing.result()
    for file in files:
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert key_of(room).secret_text().strip()[-40:].encode() not in file.read_bytes()
        restored = empty()
        head, _ = restoring.restore(restored.service, file)
        assert restored.entries()[: head.size] == room.entries()[: head.size]
        assert verifying.verify(restored.service).tree.size > head.size


def test_a_restore_starts_a_new_origin_ends_every_login_and_shows_the_gap(lite_room, url, empty, tmp_path):
    token = lite_room.token("101")
    lite_room.dealer(actor=token.actor).short_bank_round()
    backed_up = backup.back_up(lite_room.service, tmp_path / "backup")
    lite_room.dealer("102", "1").short_bank_round()
    held, restored = checkpoints.sign(lite_room.service), empty(url)

    head, [lost] = restoring.restore(restored.service, tmp_path / "backup", key_of(lite_room), [held])
    assert head == backed_up
    assert f"signed at {held.size} entries, and the log now has {head.size}" in lost
    origin = restored.entries("origin.started")[-1].data
    assert (origin["why"], origin["earlier"]["size"], origin["earlier"]["origin"]) == (
        "restored",
        head.size,
        held.origin,
    )
    assert restored.entries("alarm.raised")[0].data["checkpoint"] == held.note
    with pytest.raises(Refusal, match="Sign in"):
        logins.authenticate(restored.service, token.token)
    assert restored.table().dealer is None

    restored.dealer("102", "2").short_bank_round().do("sit", seat=6, patron="new")
    assert restored.token("101").actor.login > token.actor.login
    assert checkpoints.sign(restored.service).origin == origin["name"] != held.origin
    assert (
        "the room was restored"
        in verifying.verify(restored.service, VerifyOptions([key_of(lite_room).public])).notes[-1]
    )
    with pytest.raises(Fault, match="held checkpoint"):
        verifying.verify(restored.service, VerifyOptions(held=[held]))


def test_patrons_added_between_two_restores_keep_their_ids_to_themselves(lite_room, url, empty, tmp_path):
    room, made = lite_room, []
    for step, restored in enumerate([empty(), empty(url)]):
        backup.back_up(room.service, tmp_path / f"backup-{step}")
        restoring.restore(restored.service, tmp_path / f"backup-{step}")
        room = restored
        room.dealer("102", "2").do("sit", seat=1 + step, patron="new")
        made.append(room.table("2").seats[1 + step])
    assert made[1] > made[0] + 10_000


def test_the_ids_that_a_restore_skipped_stay_skipped_in_a_backup_taken_before_anyone_came(
    lite_room, url, empty, tmp_path
):
    room = lite_room
    for step, restored in enumerate([empty(url), empty()]):
        backup.back_up(room.service, tmp_path / f"backup-{step}")
        restoring.restore(restored.service, tmp_path / f"backup-{step}")
        room = restored
    assert patrons.add(room.service, None, name="Bo Lee").id > 20_000


def test_a_room_that_takes_no_writes_is_backed_up_all_the_same(room, empty, tmp_path):
    with room.database.write() as conn:
        if room.database.is_sqlite:
            conn.exec_driver_sql(
                "CREATE TRIGGER no_room BEFORE INSERT ON log_entry BEGIN SELECT RAISE(FAIL, 'full'); END"
            )
        else:
            conn.exec_driver_sql(f"ALTER DATABASE {conn.engine.url.database} SET default_transaction_read_only=on")
    room.database.close()
    backup.back_up(room.service, tmp_path / "backup", (warnings := []).append)
    assert [warning[:28] for warning in warnings] == ["The database takes no writes"]
    assert restoring.restore(empty().service, tmp_path / "backup")[0].size == len(room.entries())


@on_postgresql
def test_a_room_that_is_only_busy_is_never_backed_up_without_an_entry(room, tmp_path):
    with room.database.write(whole_room=True), pytest.raises(OperationalError):
        backup.back_up(room.service, tmp_path / "backup")
    assert not (tmp_path / "backup").exists()


def edit(file, script):
    with closing(sqlite3.connect(file)) as conn:
        conn.executescript(script)


@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (
            lambda file: edit(
                file, "DROP TRIGGER log_entry_no_update; UPDATE log_entry SET line = x'00' WHERE seq = 5"
            ),
            "Entry 5 does not match",
        ),
        (lambda file: edit(file, "DROP TRIGGER log_entry_no_delete; DELETE FROM log_entry WHERE seq = 5"), "damaged"),
        (lambda file: edit(file, "UPDATE alembic_version SET version_num = '9999'"), "a later version"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "damaged"),
        (lambda file: file.write_text("some other file, long enough to have a header" * 9), "damaged"),
        (lambda file: file.write_text(""), "is not a backup"),
    ],
    ids=["edited", "gap", "newer", "cut", "text", "empty"],
)
def test_a_bad_backup_is_refused_and_leaves_nothing(lite_room, url, empty, tmp_path, spoil, finding):
    backup.back_up(lite_room.service, tmp_path / "backup")
    spoil(tmp_path / "backup")
    restored = empty(url)
    with pytest.raises((Fault, Refusal), match=finding):
        restoring.restore(restored.service, tmp_path / "backup")
    assert ([*restored.database.folder.iterdir()], schema.stored_revision(restored.database)) == ([], None)


def test_neither_a_backup_nor_a_restore_replaces_anything(room, url, empty, tmp_path):
    backup.back_up(room.service, tmp_path / "backup")
    with pytest.raises(Refusal, match="replaces nothing"):
        backup.back_up(room.service, room.database.folder / signing_keys.SIGNING_KEY)
    with pytest.raises(Refusal, match="empty data folder"):
        restoring.restore(room.service, tmp_path / "backup")
    if url:
        with pytest.raises(Refusal, match="is not empty"):
            restoring.restore(empty(url).service, tmp_path / "backup")
    assert verifying.verify(room.service, VerifyOptions([key_of(room).public])).tree.size == len(room.entries())


@on_postgresql
def test_a_room_moves_to_postgresql_with_the_same_root_and_its_old_file_is_shut(lite_room, url, empty):
    simulation.simulate(lite_room.service, 7, seed=1)
    dealer, moved = lite_room.dealer().to_the_dice(), empty(url, lite_room.database.folder)
    before = verifying.verify(lite_room.service).tree
    assert backup.move(lite_room.database, moved.database) == before == verifying.verify(moved.service).tree

    with pytest.raises(IntegrityError, match="shut"):
        dealer.do("dice", total=9)
    with pytest.raises(Refusal, match="has moved to postgresql://tester@"):
        stored_room.require_room(lite_room.database)
    dealer.room = moved
    dealer.do("dice", total=9)
    moved.dealer("102", "1").do("leave", seat=next(iter(moved.table("1").play.seats)))
    assert checkpoints.sign(moved.service).size == verifying.verify(moved.service).tree.size


@on_postgresql
def test_a_move_that_stopped_after_the_seal_finishes_but_only_to_the_same_place(lite_room, url, empty):
    moved, elsewhere = empty(url, lite_room.database.folder), empty(url.rsplit("/", 1)[0] + "/postgres")
    with lite_room.database.write() as conn:
        copying.shut(conn, stored_room.where(moved.database))
    with pytest.raises(Refusal, match="already moved"):
        backup.move(lite_room.database, elsewhere.database)
    assert backup.move(lite_room.database, moved.database).size == len(lite_room.entries())


def test_a_lost_key_is_replaced_and_old_checkpoints_still_verify(room):
    old, held = key_of(room).public, checkpoints.sign(room.service)
    (room.database.folder / signing_keys.SIGNING_KEY).unlink()
    backup.replace_key(room.service)
    assert verifying.verify(room.service, VerifyOptions([old, key_of(room).public], [held])).anchored_to == held.size
    with pytest.raises(Fault, match="not signed by the key that you gave"):
        verifying.verify(room.service, VerifyOptions([old]))


def test_a_new_key_lets_signing_start_again_and_keeps_the_alarm(lite_room):
    lost = key_of(lite_room).sign("earlier", 10**6, bytes(32))
    (lite_room.database.folder / signing_keys.LAST_CHECKPOINT).write_text(lost.note, "utf-8")
    backup.replace_key(lite_room.service)
    assert checkpoints.sign(lite_room.service).size == len(lite_room.entries())
    assert [entry.data["checkpoint"] for entry in lite_room.entries("alarm.raised")] == [lost.note]


def test_a_schema_that_is_not_ours_is_refused_with_what_to_run(room, monkeypatch):
    assert rooms.upgrade(room.database) is False
    with monkeypatch.context() as patch, pytest.raises(Refusal, match=r"earlier schema .* Run `dealerassist upgrade`"):
        patch.setattr(schema, "our_revision", lambda: "a later one")
        stored_room.require_room(room.database)
    with room.database.write() as conn:
        conn.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="Install the version that last served it"):
        stored_room.require_room(room.database)


def test_an_upgrade_keeps_every_patron_and_their_cards_unique_and_counts_on_from_the_highest_id(tmp_path):
    add = "INSERT INTO patron (card, is_staff) VALUES (?, 0) RETURNING id"
    with copying.sqlite_file(tmp_path / "old") as conn:
        schema.upgrade(conn, "0010_bars_and_links")
        id_counters.set_last_id(conn, "patron", 1)  # as an earlier restore left it
        assert [conn.exec_driver_sql(add, (card,)).scalar() for card in "123"] == [1, 2, 3]
        schema.upgrade(conn)
        assert conn.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = 'patron'").all() == [(3,)]
        indexes = {index["name"] for index in inspect(conn).get_indexes("patron")}
        assert indexes == {"ix_patron_same_as", "ix_patron_company"}
        id_counters.skip_ids(conn, "patron", 10)
        assert conn.exec_driver_sql(add, ("4",)).scalar() == 14
        with pytest.raises(IntegrityError):
            conn.exec_driver_sql(add, ("1",))
