"""The folder of an incremental backup gives back all that the room had, or says what is wrong with it."""

import shutil
import threading
import time
from contextlib import closing

import pyrage
import pytest
from sqlmodel import SQLModel

from dealerassist.audit.hash_checks import Fault
from dealerassist.common.refusal import Refusal
from dealerassist.demo import simulation
from dealerassist.service import (
    alarms,
    backup_watch,
    incremental_backup,
    patron_changes,
    patron_links,
    patrons,
    restoring,
    staff,
    tablets,
    upkeep,
    verifying,
)
from dealerassist.service.auth import sign_in
from dealerassist.service.auth.credentials import Secrets
from dealerassist.store import backup_files, backup_steps, copying, log, models, schema
from dealerassist.store.backup_chain import Chain
from tests.store.test_log import drop_guards
from tests.support import eventful
from tests.support.backups import Backups, play_days, rows_of, use_small_parts
from tests.support.client import Client, app_for
from tests.support.evidence import FloorOffice
from tests.support.room import TABLE, code

# A restore makes these afresh, or has no use for them.
REMADE = ("search_term", "search_mark", "backup_mark", "restore_mark", "standing_entry", "write_check", "tally")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    use_small_parts(monkeypatch)


@pytest.fixture
def backups(lite_room, tmp_path):
    with closing(Backups(lite_room, tmp_path)) as backups:
        yield backups


def assert_all_comes_back(backups, monkeypatch, url=None):
    """Row for row, with the restore's own changes left out."""
    with monkeypatch.context() as patch:
        patch.setattr(restoring.Restoring, "_start_afresh", lambda *_: None)
        patch.setattr(restoring.checkpoints, "sign_if_possible", lambda _: None)
        restored = backups.restored(url)
    with backups.room.database.read() as was, restored.database.read() as now:
        before, after = rows_of(was, REMADE), rows_of(now, REMADE)
        assert copying.last_ids(now) == copying.last_ids(was)
    for rows in (before, after):
        rows["gaming_table"] = [(*row[:4], row[5]) for row in rows["gaming_table"]]  # but for when it was saved
    assert [name for name in before if before[name] != after[name]] == []
    assert verifying.verify(restored.service).notes[0] == "Every derived table is what the log gives."


def size_of(room):
    with room.database.read() as conn:
        return log.head(conn).size


def test_a_step_carries_every_table_that_is_neither_the_log_nor_derived_from_it():
    carried = {table.name for table in (*backup_steps.SMALL, *backup_steps.GROWING, *map(models.core, models.DERIVED))}
    only_in_a_base = "drill_progress"
    assert set(SQLModel.metadata.tables) - carried == {*REMADE, only_in_a_base, "log_block", "log_entry", "log_head"}


def test_what_is_kept_beside_the_log_comes_back_as_of_the_last_step(room, tmp_path, monkeypatch):
    def link(guest, how):
        with room.service.transaction(None, "set-up", whole_room=True) as tx:
            how(tx, patrons.get(tx.conn, guest))

    play_days(room, 3)
    dealer, tablet = room.dealer(), room.tablet()
    guests = [dealer.do("sit", seat=seat, patron="new")["events"][0]["data"]["patron"] for seat in (5, 6)]
    changes = [
        dealer.short_bank_round,
        lambda: FloorOffice(room).void(TABLE, 1),
        lambda: patrons.add(room.service, None, name="Bo Lee", card="77001"),
        lambda: [link(id, lambda tx, who: patron_links.link(tx, who, patrons.get(tx.conn, 9))) for id in guests],
        lambda: patron_changes.identify(room.service, None, 9, name="Ada Quill"),
        lambda: link(guests[0], patron_links.unlink),
        lambda: code(sign_in.with_pin, room.service, "102", "0000", tablet),
        lambda: staff.reset(room.service, None, room.record("201"), Secrets()),
        lambda: staff.change(room.service, None, room.record("101").id, active=False),
        lambda: tablets.revoke(room.service, None, 1),
        room.tablet,
    ]
    with closing(Backups(room, tmp_path)) as backups, incremental_backup.into(room.service, backups.folder) as running:
        running.once()
        for change in changes:
            room.clock.advance(seconds=20)
            change()
            assert running.once()[1] == size_of(room)
        assert (len(backups.files("base")), len(backups.files("step"))) == (1, len(changes))
        assert backups.files("history")
        assert_all_comes_back(backups, monkeypatch)


def test_every_kind_of_entry_is_applied_from_steps_to_either_database(tmp_path, url, monkeypatch):
    made, banked_day = [], eventful.banked_day

    def with_a_base_first(office):
        made.append(Backups(office.room, tmp_path))
        made[0].take()
        banked_day(office)

    monkeypatch.setattr(eventful, "banked_day", with_a_base_first)
    eventful.play(tmp_path / "data")
    monkeypatch.setattr(incremental_backup, "_is_base_due", lambda *_: False)
    with closing(made[0]) as backups, closing(backups.room.database):
        backups.take()
        assert_all_comes_back(backups, monkeypatch, url)


def test_an_old_round_that_is_corrected_comes_back_corrected(backups, monkeypatch):
    backups.room.dealer().short_bank_round()
    play_days(backups.room, 4)
    backups.take()
    first_written = backups.files("history")
    FloorOffice(backups.room).void(TABLE, 1, return_collection=True)
    with monkeypatch.context() as patch:  # as if the machine were lost before the next base
        patch.setattr(incremental_backup, "_is_base_due", lambda *_: False)
        backups.take()
    assert_all_comes_back(backups, monkeypatch)

    backups.take()
    FloorOffice(backups.room).correct(TABLE, 1, hands=[{"seat": 2, "hand": "win"}])
    backups.take()
    assert len(set(backups.files("history")) - set(first_written)) == 1
    assert_all_comes_back(backups, monkeypatch)


def test_history_is_written_once_and_old_bases_and_steps_are_pruned(backups, monkeypatch):
    written = {}
    for _ in range(5):
        play_days(backups.room, 1)
        backups.take()
        assert all(written.setdefault(file, file.stat()) == file.stat() for file in backups.files("history"))
    assert len(written) == len(backups.files("history")) > 1
    assert (len(backups.files("base")), len(backups.files("step"))) == (2, 1)
    kept = sum(file.stat().st_size for file in backups.files())
    assert kept < (backups.room.database.folder / "room.sqlite3").stat().st_size
    assert_all_comes_back(backups, monkeypatch)


def test_a_quiet_room_gains_no_entries_and_no_files_from_its_backups(backups):
    for _ in range(2):
        size = backups.take()
    files = backups.files()
    assert [backups.take() for _ in range(3)] == [size_of(backups.room)] * 3 == [size] * 3
    assert backups.files() == files


def test_the_files_are_age_files_and_the_room_has_no_key_to_them(backups):
    backups.take()
    secret = backups.key.split()[-1]
    for file in backups.files():
        assert pyrage.decrypt(file.read_bytes(), [pyrage.x25519.Identity.from_str(secret)])[:4] == b"\x28\xb5\x2f\xfd"
    for file in (*backups.room.database.folder.rglob("*"), *backups.folder.glob("*/*")):
        assert secret.encode() not in file.read_bytes()


def test_a_key_may_be_typed_in_either_case_and_among_notes():
    public_key, key_file = backup_files.new_key()
    typed = f"The key from the safe\r\n  {key_file.split()[-1].lower()}\r\n"
    assert str(backup_files.secret_for(public_key, typed).to_public()) == public_key


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[-40] ^= 1
    file.write_bytes(content)


@pytest.fixture
def with_steps(backups):
    play_days(backups.room, 4)
    backups.take()
    for seed in range(3):
        simulation.simulate(backups.room.service, 1, seed, among=["1"])
        backups.take()
    return backups


def test_a_restore_names_a_bad_file_and_leaves_nothing(with_steps, tmp_path):
    backups, [base], steps = with_steps, with_steps.files("base"), with_steps.files("step")
    stranger = pyrage.encrypt(b"", [pyrage.x25519.Identity.generate().to_public()])
    (tmp_path / "other").mkdir()
    with incremental_backup.into(backups.room.service, tmp_path / "other") as other:
        [of_another_chain] = other.once()[0].glob("base*.age")
    for file, spoil, finding in [
        (steps[1], flip_a_bit, f"{steps[1].name} is damaged.*add `--until"),
        (steps[1], lambda file: file.write_bytes(file.read_bytes()[:-20]), f"{steps[1].name} is damaged"),
        (steps[1], lambda file: file.write_bytes(stranger), "is not of this backup"),
        (steps[1], lambda file: shutil.copy(steps[0], file), f"is really {steps[0].name}"),
        (steps[1], lambda file: file.unlink(), "the step from entry .* on is missing"),
        (steps[-1], lambda file: file.unlink(), "the step from entry .* on is missing"),
        (base, lambda file: file.write_bytes(b""), f"{base.name} is damaged"),
        (base, lambda file: shutil.copy(of_another_chain, file), "belongs to another backup"),
        (base.with_suffix(".json"), lambda file: file.unlink(), "has no finished base"),
        (base.with_suffix(".json"), lambda file: file.write_text("[]"), "json is damaged"),
        (base.with_name("chain.json"), lambda file: file.unlink(), "chain.json is missing"),
        (backups.files("history")[0], lambda file: file.unlink(), r"history-.*\.age is missing"),
    ]:
        good, room = file.read_bytes(), backups.empty_room()
        spoil(file)
        with pytest.raises(Refusal, match=finding), backups.restoring(room) as restore:
            restore.open_the_room(None, ())
        assert [*room.database.folder.iterdir()] == []
        file.write_bytes(good)
    for key, finding in [(backup_files.new_key()[1], "wrong backup key"), ("a note", "has no backup key")]:
        with pytest.raises(Refusal, match=finding):
            backups.opened(key=key)


def test_a_restore_stops_short_only_where_it_is_told_to_and_the_old_chain_is_then_left_alone(with_steps):
    backups, last = with_steps, Chain.newest_in(with_steps.folder).steps()[-1]
    flip_a_bit(backups.files("step")[-1])
    with pytest.raises(Refusal, match=f"The nearest before is {last.first}"):
        backups.opened(until=last.first + 1)
    restored, files = backups.restored(until=last.first), backups.files()
    assert restored.entries("origin.started")[-1].data["earlier"]["size"] == last.first

    backups.take(restored)
    assert backups.files()[: len(files)] == files
    assert Chain.newest_in(backups.folder).folder.name == "chain-0002"
    assert len(backups.restored().entries("origin.started")) == 3


def test_the_base_before_a_damaged_one_loses_nothing(with_steps):
    play_days(with_steps.room, 1)
    for _ in range(2):
        size = with_steps.take()
    flip_a_bit(newest := with_steps.files("base")[-1])
    with pytest.raises(Refusal, match=f"move {newest.stem}.json away"):
        with_steps.opened()
    newest.with_suffix(".json").unlink()
    restored = with_steps.restored()
    assert verifying.verify(restored.service).tree.size > size
    assert restored.entries()[:size] == with_steps.room.entries()


@pytest.mark.parametrize("kind", ["history", "step", "base"])
def test_a_file_that_has_gone_from_the_folder_is_made_up_for(with_steps, kind, monkeypatch):
    with_steps.files(kind)[0].unlink()
    with_steps.take()
    assert_all_comes_back(with_steps, monkeypatch)


def test_steps_go_on_in_the_same_chain_while_the_history_is_being_restored(with_steps):
    restored = with_steps.opened()
    restored.dealer().short_bank_round()
    (stop := threading.Event()).set()
    with incremental_backup.into(restored.service, with_steps.folder) as running:
        running.run(stop)
    with_steps.finish(restored)
    again = with_steps.restored()
    assert again.entries()[: size_of(restored)] == restored.entries()
    assert len(again.entries("origin.started")) == 3
    verifying.verify(again.service)


def test_a_chain_from_an_earlier_version_is_restored_whole(with_steps, url, monkeypatch):
    monkeypatch.setattr(schema, "our_revision", lambda: "a later one")
    room = with_steps.empty_room(url)
    with with_steps.restoring(room) as restore:
        restore.open_the_room(None, ())
        restore.finish()
    assert room.entries()[: size_of(with_steps.room)] == with_steps.room.entries()
    verifying.verify(room.service)


def test_a_changed_entry_is_not_backed_up(with_steps):
    simulation.simulate(with_steps.room.service, 1, seed=5, among=["1"])
    files = with_steps.files()
    drop_guards(with_steps.room)
    with with_steps.room.database.write() as conn:
        conn.exec_driver_sql("UPDATE log_entry SET line = line || ' ' WHERE seq = (SELECT max(seq) FROM log_entry)")
    with pytest.raises(Fault, match="does not match the hashes"):
        with_steps.take()
    assert with_steps.files() == files


def test_a_backup_that_is_left_running_across_a_restore_stops_so_that_it_is_started_again(backups, tmp_path):
    data = backups.room.database.folder
    with incremental_backup.into(backups.room.service, backups.folder) as running:
        running.once()
        shutil.copytree(data.rename(tmp_path / "old"), data)
        with pytest.raises(Refusal, match="has been replaced"):
            running.run(threading.Event())


def test_a_restore_that_has_finished_says_so_when_it_is_run_again(backups):
    backups.take()
    room = backups.restored()
    with pytest.raises(Refusal, match="holds a room already"), backups.restoring(room) as restore:
        restore.open_the_room(None, ())
    verifying.verify(room.service)


def test_a_folder_takes_one_room_and_one_writer(backups):
    backups.take()
    with incremental_backup.into(backups.room.service, backups.folder), pytest.raises(Refusal, match="Another backup"):
        backups.take()
    about = backups.folder / "chain-0001" / "chain.json"
    about.write_text(about.read_text().replace("dealerassist/", "dealerassist/another-"))
    with pytest.raises(Refusal, match="the backups of another room"):
        backups.take()


def test_backups_that_run_beside_play_and_sealing_restore_to_the_last_entry(room, tmp_path):
    stop = threading.Event()
    with closing(Backups(room, tmp_path)) as backups, incremental_backup.into(room.service, backups.folder) as running:
        thread = threading.Thread(target=running.run, args=[stop, 0.05])
        thread.start()
        try:
            play_days(room, 4)
            while any("_base_or_alarm" in each.name for each in threading.enumerate()):
                time.sleep(0.05)
        finally:
            stop.set()
            thread.join()
        restored = backups.restored()
        assert restored.entries()[: size_of(room)] == room.entries()
        verifying.verify(restored.service)


def test_a_backup_that_has_stopped_raises_one_alarm_and_shows_in_the_metrics(backups):
    room = backups.room

    def minutes_pass(count, with_backups):
        for _ in range(count):
            room.clock.advance(seconds=58)
            upkeep.tick(room.service)
            if with_backups:
                backups.take()
        with room.database.read() as conn:
            return [alarm.why for alarm in alarms.waiting(conn) if alarm.kind == "backup"]

    assert minutes_pass(5, with_backups=True) == []
    backed_up_at = room.clock()
    room.clock.advance(minutes=30)  # with the server shut too
    assert minutes_pass(1, with_backups=False) == []
    [why] = minutes_pass(5, with_backups=False)
    assert why.startswith("Backups are not keeping up")
    metrics = Client(app_for(room), room.token("301").token).get("/api/v1/metrics").text
    [said] = [line.split()[1] for line in metrics.splitlines() if line.startswith("dealerassist_backup_timestamp")]
    assert float(said) == pytest.approx(backed_up_at.timestamp(), abs=1)


def test_the_key_is_changed_only_on_purpose_and_that_starts_a_new_chain(backups):
    backups.take()
    public_key, new = backup_files.new_key()
    with pytest.raises(Refusal, match="set up already"):
        backup_watch.set_up(backups.room.service, public_key)
    backup_watch.set_up(backups.room.service, public_key, replace=True)
    backups.take()
    assert size_of(backups.restored(key=new)) > size_of(backups.restored(path=backups.folder / "chain-0001"))


def test_damaged_history_stops_a_restore_which_another_backup_can_finish(with_steps):
    flip_a_bit(oldest := with_steps.files("history")[0])
    room = with_steps.opened()
    with pytest.raises(Refusal, match=f"{oldest.name} is damaged"):
        with_steps.finish(room)
    assert code(verifying.verify, room.service) == "still-restoring"
    with_steps.finish(room, path=with_steps.of_kind("file"))
    assert len(room.entries("derived.rebuilt")) == 1
    assert verifying.verify(room.service).notes[0] == "Every derived table is what the log gives."
