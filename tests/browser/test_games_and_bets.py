"""Choosing the room's games, and setting up bonus bets and house banks, on a phone."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from dealerassist.rules.banked.bets import BETS, bets_of
from dealerassist.rules.starting_points import USUAL_ROUNDING
from dealerassist.service import rooms
from tests.browser.test_set_up import admin_at, box, choose_game
from tests.support.felt import rules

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


def test_twelve_face_up_tables_get_fortune_with_one_tick_and_are_changed_together(phone, lite_room):
    admin = choose_game(admin_at(phone, "/setup/rules"), "Face Up Pai Gow")
    admin.fill({"Table number": "30", "Last table": "41", "Minimum": "10", "Each wager's fee, band 1, fee": "1"})
    flush = admin.page.get_by_label("Fortune, Flush, pays")
    expect(flush).to_be_hidden()
    admin.page.get_by_label("Offer Fortune").check()
    admin.look("fortune-form").click("Add the table").look("tables-with-bets")
    rules = lite_room.table("41").rules
    assert (rules.title, rules.options["pushes_on"]) == ("Face Up Pai Gow", "A")
    assert rules.offered == (BETS["fortune"].common,)

    admin.click("Fortune at table 35").page.get_by_label("Offer Ace-high").check()
    admin.page.get_by_label("Ace-high: place").select_option("1")
    admin.fill({"Fortune, Flush, pays": "five"}).click("Save, from the next round")
    expect(admin.page.get_by_role("alert")).to_contain_text("not odds")
    expect(flush).to_be_focused()
    admin.fill({"Fortune, Flush, pays": "5"}).look("bets").click("Save, from the next round")
    for number in range(30, 42):
        first, second = lite_room.table(str(number)).rules.offered
        assert (first.bet, second.pays["flush"]) == ("ace-high", (5, 1))
    assert lite_room.table("3").rules.offered == ()


def test_a_house_table_shows_only_the_settings_that_matter(phone, lite_room):
    rooms.change(lite_room.service, None, jurisdiction="other")
    admin = admin_at(phone, "/setup/rules?game=double-hand-poker").fill({"Table number": "30", "Minimum": "10"})
    for name in ("player_banking", "commission_step", "settle_by"):
        expect(box(admin, name)).to_be_hidden()
    box(admin, "bank").select_option("house")
    for name in ("rotation_clock", "banker_fee"):
        expect(box(admin, name)).to_be_hidden()
    box(admin, "player_banking").select_option("on")
    box(admin, "no_fee").check()
    admin.fill({"Commission (": "500"}).look("house-form").click("Add the table")
    names = ("commission_bp", "commission_step", "commission_rounds", "player_banking")
    assert [lite_room.table("30").rules.options[name] for name in names] == [500, 25, "up", "on"]

    box(admin.click("Table 30"), "bank").select_option("player")
    box(admin, "pushes_on").select_option("A")
    admin.click("Save, from the next round")
    assert [lite_room.table("30").rules.options[name] for name in names] == [0, "chip", "down", "off"]


def test_the_fullest_rule_card_prints_on_one_page(tablet, lite_room):
    rooms.change(lite_room.service, None, jurisdiction="other")
    plain = rules("double-hand-poker", house=True, player_banking="on", commission_bp=500, **USUAL_ROUNDING)
    offered = tuple(bet.common for bet in bets_of(plain.game).values())
    rooms.add_table(lite_room.service, None, "30", replace(plain, offered=offered))
    tablet.page.goto(f"{tablet.url}/tables/30/rule-card")
    expect(tablet.look("pay-card").page.get_by_role("row", name="Five aces")).to_contain_text("400 to 1$250")
    assert tablet.printed_pages() == 1
