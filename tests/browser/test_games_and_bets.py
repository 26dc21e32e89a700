"""Choosing the room's games, and setting up bonus bets and house banks, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_set_up import admin_at, box

pytestmark = pytest.mark.slow


def test_a_room_unticks_the_home_games_and_they_leave_dealers_choice(phone, lite_room):
    admin = admin_at(phone, "/setup/games")
    admin.page.get_by_role("group", name="Home poker games").get_by_role("button", name="Tick none").click()
    admin.page.get_by_label("Guts").check()
    admin.look("games").click("Save the games")
    expect(admin.page.get_by_role("status")).to_contain_text("saved")
    assert {"guts", "baseball"} & set(lite_room.table("19").rules.pot_games) == {"guts"}
    admin.page.goto(f"{admin.url}/setup/rules")
    expect(box(admin, "game")).to_contain_text("Guts")
    expect(box(admin, "game")).not_to_contain_text("Baseball")
