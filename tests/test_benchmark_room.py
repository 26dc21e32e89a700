from contextlib import closing
from itertools import pairwise

import orjson
import pytest

from benchmarks import rooms
from dealerassist.service import verifying
from dealerassist.store import log
from dealerassist.store.database import Database
from tests.support.room import quick_service


@pytest.mark.slow
def test_the_long_log_that_the_benchmarks_use_verifies_and_does_not_repeat(tmp_path, monkeypatch):
    monkeypatch.setattr(rooms, "KEPT", tmp_path)
    monkeypatch.setattr(rooms, "ROUNDS_A_DAY", 56)
    with closing(Database(rooms.room(3000))) as database:
        assert verifying.verify(quick_service(database)).replayer.rounds > 2 * 56
        with database.read() as conn:
            entries = list(log.entries(conn))
    settled = [orjson.dumps(entry.data) for entry in entries if entry.type == "round.settled"]
    assert len(set(settled)) == len(settled)
    assert sum(one.table != following.table for one, following in pairwise(entries)) > len(entries) / 2
    assert any(entry.type == "round.corrected" for entry in entries)
