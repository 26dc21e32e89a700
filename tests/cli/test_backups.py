"""`backups` and `restore` as real processes."""

import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import orjson
import pytest

from dealerassist.service import verifying
from dealerassist.store.database import Database
from tests.deploy.parts import ask, command_of
from tests.support import machine
from tests.support.backups import Backups, play_days, use_small_parts
from tests.support.room import TABLE, Room, code, is_live, quick_service
from tests.support.sample_rooms import create_database

pytestmark = pytest.mark.slow

# The program, which sends itself SIGKILL as it makes a given call.
DYING = """
import os, pkgutil, signal, sys
from dealerassist.cli import main

owner, name, calls_left = pkgutil.resolve_name("dealerassist." + sys.argv[1]), sys.argv[2], int(sys.argv[3])
real = getattr(owner, name)

def dying(*arguments, **keywords):
    global calls_left
    calls_left -= 1
    if not calls_left:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **keywords)

setattr(owner, name, dying)
main(sys.argv[4:])
"""
PART_WAY = ("service.restoring", "_add_block", "2")
KILLED_AT = [
    ("service.lost_patrons", "skip_after_restore", "1"),  # with a new key on disk, and nothing committed
    ("service.rooms", "cookie_key", "1"),  # just after that commit
    PART_WAY,  # with part of the history in
    ("store.search", "catch_up", "1"),  # with all of it in
]


def run(env, *arguments, command=machine.COMMAND, exits_with=0):
    done = subprocess.run([*command, *arguments], env=env, capture_output=True, text=True, timeout=90, check=False)
    assert done.returncode == exits_with, done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", ["folder", "file"])
def test_a_restore_that_is_killed_again_and_again_ends_whole(url, lite_room, tmp_path, monkeypatch, kind):
    use_small_parts(monkeypatch)
    play_days(lite_room, 4, rounds=4)
    with closing(Backups(lite_room, tmp_path)) as backups:
        (tmp_path / "key").write_text(backups.key)
        restore = ["restore", backups.of_kind(kind), "--backup-key", tmp_path / "key"]
        restored = backups.empty_room(url)
        env = machine.environment(restored.database.folder, url)
        for point in KILLED_AT:
            run(env, *point, *restore, command=[sys.executable, "-c", DYING], exits_with=-signal.SIGKILL)
            if point == PART_WAY:
                assert code(verifying.verify, restored.service) == "still-restoring"
                restored.dealer().short_bank_round()
        assert "The history is whole" in run(env, *restore)

        assert verifying.verify(restored.service).notes[0] == "Every derived table is what the log gives."
        assert restored.entries()[: len(lite_room.entries())] == lite_room.entries()
        assert len(restored.entries("origin.started")) == 2
        assert restored.table().number == 2
        assert {"signing.key", "cookie.key"} <= {file.name for file in restored.database.folder.iterdir()}


@contextmanager
def running(env, *arguments):
    with subprocess.Popen([*machine.COMMAND, *arguments], env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def tap(server, room, token, name, **body):
    response, text = ask(
        HTTPConnection("127.0.0.1", server.port, timeout=60),
        f"/api/v1/tables/{TABLE}/commands/{name}",
        orjson.dumps(body | {"version": room.table().version}),
        Authorization=f"Bearer {token.token}",
        Idempotency_Key=name,
    )
    assert response.status == 200, text


def test_a_room_is_backed_up_as_the_unit_does_it_and_restored_beside_real_servers(room, url, tmp_path, request):
    (folder := tmp_path / "backups").mkdir()
    env, token = machine.environment(room.database.folder, url), room.token("101")
    (tmp_path / "key").write_text(run(env, "backups", "set-up"))
    as_the_unit_does = command_of("dealerassist-backup", {"/var/backups/dealerassist": folder})
    with running(env, *as_the_unit_does) as backing_up, machine.Server(env) as server:
        tap(server, room, token, "take")
        deadline = time.monotonic() + 60
        while not any(folder.glob("chain-*/base-*.json")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        tap(server, room, token, "sit", seat=4, patron=4)
        played = room.entries()
        backing_up.terminate()
        assert backing_up.wait(60) == 0

    new_url = None
    if url:
        postgresql = request.getfixturevalue("postgresql")
        new_url = f"{postgresql}/{create_database(postgresql, 'template1')}"
    env = machine.environment(tmp_path / "new", new_url)
    keys = ["--backup-key", tmp_path / "key", "--signing-key", room.database.folder / "signing.key"]
    with running(env, "restore", folder, *keys) as restore, closing(Database(tmp_path / "new", new_url)) as database:
        assert any("may be started" in line for line in restore.stdout)
        restored = Room(quick_service(database))
        with machine.Server(env) as server:
            assert not is_live(restored, token)
            token = restored.token("102")
            tap(server, restored, token, "take")
            tap(server, restored, token, "leave", seat=4)
            assert restore.wait(60) == 0
        assert restored.entries()[: len(played)] == played
        verifying.verify(restored.service)
