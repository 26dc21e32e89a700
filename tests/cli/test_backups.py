"""A restore as an operator runs it, and the room while its history is still to come."""

import subprocess
from contextlib import closing

import pytest

from dealerassist.demo import simulation
from dealerassist.service import backup, checkpoints, old_days, upkeep, verifying
from dealerassist.store import partial_room, sealing
from tests.cli.test_commands import run as command
from tests.support import machine
from tests.support.backups import Backups, play_days
from tests.support.evidence import SECOND, FloorOffice
from tests.support.paper import Floor
from tests.support.room import TABLE, code


@pytest.fixture
def backups(lite_room, tmp_path, monkeypatch):
    monkeypatch.setattr(sealing, "ENTRIES_A_BLOCK", 25)
    play_days(lite_room, 4)
    with closing(Backups(lite_room, tmp_path)) as backups:
        yield backups


@pytest.mark.parametrize("kind", ["folder", "file"])
def test_tables_deal_before_the_history_is_back_and_what_needs_it_says_so(backups, kind, tmp_path):
    simulation.simulate(backups.room.service, 9, seed=1, among=[TABLE])
    room = backups.opened(path=(path := backups.of_kind(kind)))
    with room.database.read() as conn:
        assert partial_room.first(conn) > 0
    office = FloorOffice(room)
    office.next_day()
    room.dealer("102", "2").short_bank_round().do("swap-box", box="NEW", tray=500_000, **SECOND)
    upkeep.tick(room.service)
    assert checkpoints.sign(room.service)
    assert "round" in (entered := Floor(room).enter()), entered
    assert Floor(room).enter("2")["code"] == "still-restoring"  # its state is worked out from its first entry
    assert Floor(room).get("/floor").status_code == 200
    for address in ("reports/rounds", "search?table=1", "tables/1/rounds/1", "tables/1/rounds", "patterns", "evidence"):
        assert office.client.get(f"/api/v1/{address}").json["code"] == "still-restoring", address
    for action in (verifying.verify, verifying.rebuild, old_days.seal_now):
        assert code(action, room.service) == "still-restoring"
    assert code(backup.back_up, room.service, tmp_path / "early") == "still-restoring"

    backups.finish(room, path=path)
    assert office.client.get(f"/api/v1/tables/{TABLE}/rounds").status_code == 200
    assert verifying.verify(room.service).notes[0] == "Every derived table is what the log gives."


def test_a_restore_that_is_killed_is_finished_by_running_it_again(backups, url, tmp_path):
    (tmp_path / "key").write_text(backups.key)
    line = f"restore {backups.of_kind('folder')} --backup-key {tmp_path / 'key'}"
    env = machine.environment(tmp_path / "new", url)
    with subprocess.Popen([*machine.COMMAND, *line.split()], env=env) as before_it_opens:
        while before_it_opens.poll() is None and not (tmp_path / "new" / "restore.begun").exists():
            pass
        before_it_opens.kill()
    with subprocess.Popen([*machine.COMMAND, *line.split()], env=env, stdout=subprocess.PIPE, text=True) as after:
        assert any("may be started" in said for said in after.stdout)
        after.kill()
    assert "still being restored" in command(env, "verify", exits=1)
    assert "The history is whole" in command(env, line)
    assert "Every derived table is what the log gives" in command(env, "verify")
