"""Backup, restore and the move, as an operator types them; and rooms that earlier versions stored."""

import gzip
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.cli.test_commands import run
from tests.support import machine

pytestmark = pytest.mark.slow

STORED = sorted((Path(__file__).parents[1] / "rooms").iterdir())


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_room_moves_is_backed_up_and_comes_back_with_a_new_key(tmp_path, url):
    lite, moved = machine.environment(tmp_path / "data"), machine.environment(tmp_path / "data", url)
    run(lite, "simulate --rounds 3")
    root = re.search(r"root \w+", run(lite, "verify"))[0]
    assert root in run(moved, "move")
    assert "Set DEALERASSIST_DATABASE_URL" in run(lite, "serve", exits=1)
    assert "Give your auditor" in run(moved, "key replace --yes")
    file, size = re.match(r"(\S+) has (\d+)", run(moved, f"backup {tmp_path}")).groups()
    new = machine.environment(tmp_path / "new")
    assert re.search(rf"Restored {size} entries.*It has a new key", run(new, f"restore {file}"), re.DOTALL)
    run(new, f"export evidence {tmp_path}/evidence.zip")
    for line in ("verify", f"verify {tmp_path}/evidence.zip"):
        assert f"Entry {size} starts a new origin: the room was restored" in run(new, line)


@pytest.mark.parametrize("stored", STORED, ids=[folder.name for folder in STORED])
def test_a_room_of_every_format_opens_verifies_and_plays_on(stored, tmp_path, url):
    """Never remake these files: add a folder for each new format. SQLite upgrades in place; PostgreSQL restores."""
    env, file = machine.environment(tmp_path / "data", url), tmp_path / ("backup" if url else "data/room.sqlite3")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(gzip.decompress((stored / "room.backup.gz").read_bytes()))
    run(env, f"restore {file}" if url else "upgrade")
    if not url:
        run(env, "key replace --yes")
    if not (stored / "whole.zip").exists():  # those with evidence are no sample rooms, and play on in `tests/audit`
        run(env, "simulate --rounds 7")
    said = run(env, f"verify --checkpoint {stored / 'checkpoint'}")
    assert "A held checkpoint covers the first" in said
    assert "Every derived table is what the log gives" in said


def test_a_released_room_whose_day_was_frozen_by_a_fast_clock_has_its_true_days_back(tmp_path):
    """Its clock was fifty years fast for seven seconds, and it then played three rounds a day."""
    env, file = machine.environment(tmp_path / "data"), tmp_path / "backup"
    file.write_bytes(gzip.decompress((STORED[2] / "room.backup.gz").read_bytes()))
    run(env, f"restore {file}")
    run(env, f"export report rounds {tmp_path}/rounds.csv --from 2026-12-01 --to 2099-01-01")
    days = Counter(re.findall(r"^\d{4}-\d\d-\d\d", (tmp_path / "rounds.csv").read_text("utf-8"), re.MULTILINE))
    assert days == {"2026-12-20": 6, "2026-12-21": 3, "2026-12-22": 3}
    assert "is not ahead of the clock" in run(env, "refile --yes", exits=1)
