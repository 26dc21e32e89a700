from contextlib import closing

import pytest

from benchmarks import rooms
from dealerassist.service import verifying
from dealerassist.store.database import Database
from tests.support.room import quick_service


@pytest.mark.slow
def test_the_long_log_that_the_benchmarks_use_is_one_that_verifies(tmp_path, monkeypatch):
    monkeypatch.setattr(rooms, "KEPT", tmp_path)
    monkeypatch.setattr(rooms, "ROUNDS_A_DAY", 56)
    with closing(Database(rooms.room(3500))) as database:
        assert verifying.verify(quick_service(database)).replayer.rounds > 2 * 56
