import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from dealerassist.audit.checkpoint import SigningKey
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.refusal import Refusal
from dealerassist.demo import simulation
from dealerassist.service import checkpoints, signing_keys, upkeep, verifying
from dealerassist.store.database import SQLITE_FILE, Database
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, quick_service


def latest(room):
    with room.database.read() as conn:
        return checkpoints.latest(conn)


def test_one_is_signed_every_minute_with_a_heartbeat_only_when_idle(room):
    room.dealer()
    sizes = []
    for _ in range(3):
        room.clock.advance(minutes=1)
        upkeep.tick(room.service)
        upkeep.tick(room.service)
        sizes.append(latest(room).size)
    assert sizes == [len(room.entries()) + back for back in (-2, -1, 0)]
    assert len(room.entries("log.heartbeat")) == 2
    assert stat.S_IMODE((room.database.folder / signing_keys.SIGNING_KEY).stat().st_mode) == 0o600


def test_one_is_signed_at_a_tables_close_and_copied_to_the_operators_folder(room, tmp_path, monkeypatch):
    monkeypatch.setenv("DEALERASSIST_CHECKPOINTS", str(tmp_path / "elsewhere"))
    room.dealer().do("close-table", tray=100_000, supervisor=SIGNATURE)
    assert latest(room).size == len(room.entries())
    assert [file.read_text("utf-8") for file in (tmp_path / "elsewhere").glob("*/*")] == [latest(room).note]


def test_workers_that_write_and_sign_at_once_never_fail(room, url):
    workers = [quick_service(Database(room.database.folder, url), room.clock) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        playing, held = pool.submit(simulation.simulate, workers[0], 12, seed=1), []
        while not playing.done():
            signing = pool.submit(checkpoints.sign, workers[1])
            held += [checkpoints.sign(workers[2]), signing.result()]
            verifying.verify(room.service, VerifyOptions(held=held, replay=False))
        playing.result()
    assert verifying.verify(room.service, VerifyOptions(held=held)).replayer.rounds == 12
    assert room.entries("alarm.raised") == []
    for worker in workers:
        worker.database.close()


@pytest.mark.parametrize("whole_folder", [False, True])
def test_an_old_backup_put_back_raises_the_alarm_and_dealing_goes_on(lite_room, tmp_path, whole_folder):
    room, folder = lite_room, lite_room.database.folder
    token = room.token("201").token
    room.database.close()
    shutil.copytree(folder, tmp_path / "old")
    room.dealer().short_bank_round()
    held = checkpoints.sign(room.service)
    room.database.close()
    for name in (SQLITE_FILE, *[signing_keys.LAST_CHECKPOINT] * whole_folder):
        shutil.copy(tmp_path / "old" / name, folder)

    with pytest.raises(Fault, match="older copy"):
        verifying.verify(room.service, VerifyOptions(held=[held]))
    client = Client(app_for(room), token)
    if whole_folder:
        assert checkpoints.sign(room.service)
        assert client.post("/api/v1/alarms", {"checkpoint": held.note}).json["contradicted"]
    else:
        assert [checkpoints.sign(room.service), checkpoints.sign(room.service)] == [None, None]
    room.dealer().short_bank_round()
    [alarm] = client.get("/api/v1/alarms").json["items"]
    assert alarm["checkpoint"] == held.note
    assert "was signed at" in client.get("/floor").text
    client.post(f"/api/v1/alarms/{alarm['seq']}/acknowledgement", {"note": "An old copy was put back"})
    assert "was signed at" not in client.get("/floor").text


def test_nobody_raises_the_alarm_without_the_rooms_key(lite_room):
    client, ours = Client(app_for(lite_room), lite_room.token("101").token), latest(lite_room)
    forged = SigningKey(ours.origin, bytes(32)).sign(ours.origin, 10**6, ours.root)
    assert client.post("/api/v1/alarms", {"checkpoint": forged.note}).status_code == 400
    assert client.post("/api/v1/alarms", {"checkpoint": ours.note}).json["contradicted"] is False
    assert lite_room.entries("alarm.raised") == []


def test_a_host_with_another_key_signs_nothing(lite_room):
    (lite_room.database.folder / signing_keys.SIGNING_KEY).write_text(SigningKey("other", bytes(32)).secret_text())
    with pytest.raises(Refusal, match="not this room's"):
        checkpoints.sign(lite_room.service)


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("UPDATE closed_round SET collection = collection - 100", "closed_round has collection"),
        ("DELETE FROM closed_round", "has 0 rows, where the log gives 1"),
        ("DELETE FROM search_term", "search index"),
        ("INSERT INTO search_term SELECT 'p999', 0, bitmap FROM search_term LIMIT 1", "search index"),
        (
            "UPDATE search_term SET bitmap = (SELECT bitmap FROM search_term WHERE term = 't1')",
            "search index",
        ),
        ("UPDATE search_term SET bitmap = (SELECT edge FROM log_head)", "search index"),
        ("INSERT INTO search_term SELECT term, 99, bitmap FROM search_term LIMIT 1", "search index"),
    ],
)
def test_an_edited_derived_row_is_caught_and_rebuilt(room, statement, finding):
    dealer = room.dealer().short_bank_round()
    upkeep.tick(room.service)
    before = dealer.table
    with room.database.write() as conn:
        conn.exec_driver_sql(statement)
    with pytest.raises(Fault, match=finding):
        verifying.verify(room.service)
    verifying.rebuild(room.service)
    assert verifying.verify(room.service).tree.size == len(room.entries())
    assert dealer.table == before
    dealer.do("sit", seat=5, patron=5)


def holds_up_tidying(room):
    with room.database.read() as conn:
        if room.database.is_sqlite:
            _, written, moved = conn.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
            return moved < written
        others = "datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
        return conn.exec_driver_sql(f"SELECT count(backend_xmin) FROM pg_stat_activity WHERE {others}").scalar() > 0


def test_verify_reads_the_log_with_no_snapshot_while_tables_play_on(room):
    dealer, before, held = room.dealer().short_bank_round(), len(room.entries()), []

    def play_on(done, total):
        room.dealer("102", str(1 + len(held))).short_bank_round()
        dealer.do("sit", seat=5 + len(held), patron="new")
        checkpoints.sign(room.service)
        upkeep.tick(room.service)
        held.append(holds_up_tidying(room))

    verdict = verifying.verify(room.service, VerifyOptions(progress=play_on))
    assert (verdict.tree.size, verdict.notes) == (before, ["Every derived table is what the log gives."])
    assert held == [False, False]


def test_a_rebuild_during_a_verify_raises_no_false_alarm(room):
    room.dealer().short_bank_round()
    upkeep.tick(room.service)
    verdict = verifying.verify(room.service, VerifyOptions(progress=lambda *_: verifying.rebuild(room.service)))
    assert verdict.notes == ["Every derived table is what the log gives."]
    assert len(room.entries("derived.rebuilt")) == 2
