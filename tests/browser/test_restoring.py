"""The pages of a room whose history is still being restored."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from dealerassist.demo import simulation
from tests.support import machine
from tests.support.backups import Backups, play_days, use_small_parts
from tests.support.tablet import Browser

pytestmark = pytest.mark.slow


def test_the_floor_and_a_tables_page_say_what_is_still_to_come(lite_room, open_page, tmp_path, monkeypatch):
    use_small_parts(monkeypatch)
    play_days(lite_room, 4, rounds=4)
    simulation.simulate(lite_room.service, 6, seed=9, among=["1"])
    with closing(Backups(lite_room, tmp_path)) as backups:
        room = backups.opened(path=backups.of_kind("folder"))
        with machine.Server(machine.environment(room.database.folder)) as server:
            desk = open_page(Browser, server.url).sign_in_with_password("201")
            expect(desk.page.get_by_text("old entries are still to come")).to_be_visible()
            desk.look("restoring-floor").page.goto(f"{server.url}/floor/tables/1")
            expect(desk.page.get_by_text("earlier rounds are not listed yet")).to_be_visible()
            desk.look("restoring-table")
