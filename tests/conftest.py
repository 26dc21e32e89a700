from uuid import uuid4

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from dealerassist.demo import sample
from dealerassist.store.database import Database

pytest.register_assert_rewrite("tests.support")

from tests.support import machine  # noqa: E402
from tests.support.room import Room, quick_service  # noqa: E402

# Seeded and quick by default; `--hypothesis-profile long` searches at random for minutes.
settings.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def postgresql():
    with machine.postgresql() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request):
    """An empty database of each kind. SQLite needs no URL."""
    if request.param == "sqlite":
        yield None
        return
    server, name = request.getfixturevalue("postgresql"), f"room_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as conn:
        conn.execute(f"CREATE DATABASE {name}")
        yield f"{server}/{name}"
        conn.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _sample_room(folder, url):
    database = Database(folder, url)
    service = quick_service(database)
    sample.create(service)
    yield Room(service)
    database.close()


@pytest.fixture
def room(tmp_path, url):
    """The sample room with no history, on each database."""
    yield from _sample_room(tmp_path / "data", url)


@pytest.fixture
def lite_room(tmp_path):
    """The same on SQLite alone, for tests that are not about storage."""
    yield from _sample_room(tmp_path / "data", None)
