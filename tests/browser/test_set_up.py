"""Setting up tables and staff, on a phone."""

import pytest
from playwright.sync_api import expect

from dealerassist.rules.fees import Schedule
from dealerassist.service import rooms
from dealerassist.service.imports import people
from tests.support.room import PEOPLE
from tests.support.tablet import PHONE, Browser

pytestmark = pytest.mark.slow


def admin_at(phone, path):
    phone.sign_in_with_password("901").page.wait_for_url("**/setup")
    phone.page.goto(phone.url + path)
    return phone


def choose_game(admin, name):
    admin.page.locator("[name=game]").select_option(label=name)
    admin.page.get_by_placeholder(name).wait_for()
    return admin


def box(admin, name):
    return admin.page.locator(f"[name={name}]").first


def test_choosing_the_game_keeps_what_was_typed(phone, lite_room):
    admin = admin_at(phone, "/setup/tables").look("tables").click("Add a table").look("new-table")
    admin.fill({"Table number": "30", "Last table": "32", "Minimum": "5", "Maximum": "50", "Spots on a seat": "2"})
    admin.fill({"Each wager's fee, band 1, fee": "1", "Each wager's fee, band 2, from": "25"})
    choose_game(admin, "Omaha").fill({"Big bet": "10"}).look("new-poker-table")
    expect(admin.page.get_by_label("Small bet")).to_have_value("5")

    choose_game(admin, "Super Pan Nine").click("Add the table").look("half-filled-band")
    expect(admin.page.get_by_label("Each wager's fee, band 2, fee")).to_be_focused()
    choose_game(admin, "Blackjack 22").fill({"Each wager's fee, band 2, fee": "2"}).click("Add the table")
    expect(admin.page.get_by_role("status")).to_have_text("Tables 30 to 32 are added.")
    rules = lite_room.table("32").rules
    assert (rules.title, str(rules.limits), rules.options["spots"]) == ("Blackjack 22", "$5 to $10", 2)
    assert rules.fees == Schedule(((0, 100), (2500, 200)))


def test_a_game_that_cannot_be_loaded_is_not_left_chosen(phone):
    admin = admin_at(phone, "/setup/rules?table=9").fill({"Minimum": "5"})
    admin.page.route("**/setup/rules*", lambda route: route.abort())
    box(admin, "game").select_option("holdem")
    expect(admin.page.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(box(admin, "game")).to_have_value("pai-gow-tiles")
    expect(box(admin, "min")).to_have_value("5")


def test_choosing_a_game_does_not_hide_that_someone_else_has_saved(phone, lite_room):
    admin = admin_at(phone, "/setup/rules?table=9").fill({"Minimum": "5"})
    rooms.change_table(lite_room.service, None, "9", lite_room.table("2").rules)
    choose_game(admin, "Blackjack 22").click("Save, from the next round")
    expect(admin.page.get_by_role("alert")).to_contain_text("has changed since you loaded it")


def test_a_table_with_no_fee_asks_first(phone):
    admin = admin_at(phone, "/setup/rules").fill({"Table number": "30", "Minimum": "5"}).click("Add the table")
    expect(box(admin, "no_fee")).to_be_focused()
    box(admin.look("no-fee"), "no_fee").check()
    expect(admin.click("Add the table").page.get_by_role("row", name="Table 30")).to_contain_text("No fee")


def test_a_schedules_half_filled_band_is_pointed_at(phone):
    admin = admin_at(phone, "/setup/fees/new").fill({"Name": "New"})
    expect(admin.page.get_by_label("Each bank's fee, band 3, fee")).to_be_hidden()
    admin.fill({"Each bank's fee, band 1, fee": "2", "Each bank's fee, band 2, from": "100"})
    admin.fill({"Each bank's fee, band 2, fee": "3", "Each bank's fee, band 3, fee": "4"})
    expect(admin.click("Add the schedule").page.get_by_label("Each bank's fee, band 3, from")).to_be_focused()


def test_a_table_is_copied_retired_and_brought_back(phone, lite_room):
    admin = (
        admin_at(phone, "/setup/tables")
        .click("Table 11")
        .click("Copy this table")
        .fill({"Table number": "30"})
        .look("copy-table")
    )
    admin.click("Add the table")
    assert lite_room.table("30").rules == lite_room.table("11").rules
    admin.click("Table 30").look("closed-table").click("Retire table 30").look("tables-retired")
    assert lite_room.table("30").retired
    admin.click("Table 30").look("retired-table").click("Bring it back")
    expect(admin.page.get_by_role("status")).to_contain_text("back in service")


def test_sixty_staff_get_one_sheet_that_is_not_kept_and_not_made_twice(phone, open_page, lite_room):
    roles = ["supervisor"] * 6 + ["dealer"] * 54
    rows = [(str(n), (str(5000 + n), f"Newcomer {n:02}", role)) for n, role in enumerate(roles)]
    people.add_staff(lite_room.service, None, rows)
    admin = admin_at(phone, "/setup/staff").look("staff-waiting").click("Make their slips").look("choose-slips")
    slips = admin.click("Make the sheet").page.locator("#slips li")
    expect(slips).to_have_count(60)
    assert admin.look("slips").printed_pages() <= 7
    badge, pin, password = slips.first.locator("dd").all_text_contents()
    assert pin not in admin.page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")

    admin.page.reload()
    expect(slips).to_have_count(0)
    assert len(lite_room.entries("staff.secrets_reset")) == 60
    newcomer = open_page(Browser, admin.url, viewport=PHONE).sign_in_with_password(badge, password)
    expect(newcomer.page.get_by_role("heading", name="Choose your own password and PIN")).to_be_visible()

    admin.click("Lost a slip, or the sheet? 60 not used yet").click("Tick none").look("slips-again")
    admin.page.get_by_label("Newcomer 07").check()
    expect(admin.click("Make these slips again").page.locator("#slips li")).to_have_count(1)
    admin.page.locator(".parent a").click()
    admin.page.go_back()
    expect(admin.page.get_by_text("Nobody is waiting for a code")).to_be_visible()


def test_a_new_role_offers_the_slip_that_it_needs(phone):
    admin = admin_at(phone, "/setup/staff").click(PEOPLE["101"].name)
    admin.page.get_by_label("Role").select_option("supervisor")
    admin.click("Save").look("new-role").click("Make their slip").look("one-slip")
    expect(admin.page.locator("#slips dt")).to_have_text(["Badge number", "One-time password"])
