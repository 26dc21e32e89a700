from datetime import UTC, datetime

import pytest

from dealerassist.demo import sample
from dealerassist.store.database import Database
from tests.reports.office import Office
from tests.support.room import Clock, Room, quick_service


def _office(folder, url):
    database, clock = Database(folder, url), Clock()
    clock.now = datetime(2025, 3, 7, 18, tzinfo=UTC)  # 10:00 in the room, two days before the clocks go forward
    service = quick_service(database, clock)
    sample.create(service)
    yield Office(Room(service))
    database.close()


@pytest.fixture
def office(tmp_path, url):
    yield from _office(tmp_path / "data", url)


@pytest.fixture
def lite_office(tmp_path):
    yield from _office(tmp_path / "data", None)
