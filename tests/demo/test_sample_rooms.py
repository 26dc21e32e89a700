"""Both sample rooms, played through the real service."""

from contextlib import closing

import pytest

from dealerassist.demo import house_history, house_room, sample_rooms, simulation
from dealerassist.service import verifying
from dealerassist.store.database import Database
from tests.support.room import Room, quick_service

pytestmark = pytest.mark.slow


def assert_verifies(service):
    assert verifying.verify(service).replayer.unchecked == []


@pytest.mark.parametrize("kind", [sample_rooms.CALIFORNIA, sample_rooms.HOUSE_BANKED], ids=lambda kind: kind.name)
def test_every_table_is_played_and_the_log_verifies_before_and_after_a_rebuild(kind, tmp_path):
    with closing(Database(tmp_path / "room")) as database:
        room = Room(quick_service(database))
        kind.create(room.service)
        simulation.simulate(room.service, 4 * len(kind.simulated), seed=3, among=kind.simulated)
        assert {entry.table for entry in room.entries("round.settled")} == {*kind.simulated}
        assert sample_rooms.kept_in(database) is kind
        assert_verifies(room.service)
        tables = [room.table(table) for table in kind.simulated]
        verifying.rebuild(room.service)
        assert [room.table(table) for table in kind.simulated] == tables
        assert_verifies(room.service)


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("house") / "room")) as database:
        house_history.make(database)
        yield Room(quick_service(database))


def test_the_house_rooms_history_verifies(house):
    assert_verifies(house.service)


def test_the_house_rooms_history_has_days_fills_credits_and_a_players_bank(house):
    assert len(house.entries("day.opened")) >= 2
    assert {entry.event.kind for entry in house.entries("chips.moved")} == {"fill", "credit"}
    assert {entry.event.amount is None for entry in house.entries("house_wager.set")} == {True, False}


def test_the_house_rooms_players_buy_in_at_every_table(house):
    assert {entry.table for entry in house.entries("buy_in.recorded")} == set(house_room.TABLES)


def test_every_box_but_one_is_counted_and_only_one_is_short(house):
    counted = [entry.event for entry in house.entries("box.counted")]
    assert len(counted) == len(house.entries("box.swapped")) - 1 == 4 * len(house_room.TABLES) - 1
    assert all(count.amount > 0 for count in counted)
    assert [count.amount - count.computed for count in counted if count.amount != count.computed] == [-2000]
