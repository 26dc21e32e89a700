import pytest

from tests.support import eventful as eventful_room
from tests.support.evidence import Forger


@pytest.fixture(scope="session")
def eventful(tmp_path_factory):
    played = eventful_room.play(tmp_path_factory.mktemp("eventful") / "data")
    yield played
    played.room.database.close()


@pytest.fixture
def forger(eventful):
    return Forger(eventful.room)
