import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support import machine  # noqa: E402
from tests.support.sample_rooms import Originals, create_database, drop_database  # noqa: E402

# Seeded and quick by default; `--hypothesis-profile long` searches at random for minutes.
settings.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def postgresql():
    with machine.postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    return Originals(tmp_path_factory)


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, originals):
    """A database of each kind, which is empty unless the test also has a `room`. SQLite needs no URL."""
    if request.param == "sqlite":
        yield None
        return
    server = request.getfixturevalue("postgresql")
    template = originals.recent(server).database_name if "room" in request.fixturenames else "template1"
    name = create_database(server, template)
    yield f"{server}/{name}"
    drop_database(server, name)


@pytest.fixture
def room(tmp_path, url, originals):
    """The sample room with no history, on each database."""
    original = originals.latest[url.rpartition("/")[0]] if url else originals.recent(None)
    room = original.copy(tmp_path / "data", url)
    yield room
    room.database.close()


@pytest.fixture
def lite_room(tmp_path, originals):
    """The same on SQLite alone, for tests that are not about storage."""
    room = originals.recent(None).copy(tmp_path / "data", None)
    yield room
    room.database.close()
