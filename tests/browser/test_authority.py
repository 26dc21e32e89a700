"""Choosing and changing secrets, and forms that have gone stale."""

import pytest
from playwright.sync_api import expect

from dealerassist.service import staff
from dealerassist.service.auth import logins, sign_in
from dealerassist.service.auth.credentials import Secrets
from tests.support.room import TABLE, code, is_live
from tests.support.tablet import Browser

pytestmark = pytest.mark.slow

PIN, PASSWORD = "582039", "quartz lantern river"


def test_a_first_sign_in_on_a_tablet_leads_straight_to_choosing_a_pin(new_tablet, lite_room):
    first = staff.add(lite_room.service, None, "555", "Test Newcomer", "dealer", Secrets())
    tablet = new_tablet()
    expect(tablet.page.get_by_role("link", name="Change a PIN")).to_be_visible()
    tablet.fits("sign-in").key_in("555", first.pin)
    lite_room.make_real()
    expect(tablet.page.locator("h1")).to_have_text("Choose your own PIN")
    tablet.fits("choose-pin").key_boxes("0000", "0000")
    expect(tablet.page.get_by_role("alert")).to_contain_text("too easy to guess")
    tablet.fits("weak-pin").key_boxes(PIN, PIN).take(TABLE).says("Seat the players")


def test_a_dealer_changes_their_pin_with_the_keypad_and_keeps_the_table(tablet, lite_room):
    tablet.tap("More").fits("more-with-pin").click("Change a PIN")
    expect(tablet.page.locator("h1")).to_have_text("Change a PIN")
    tablet.fits("change-pin")
    tablet.key_boxes("101", "1111", PIN, "1")
    expect(tablet.page.get_by_role("alert")).to_contain_text("do not match")
    tablet.fits("change-pin-again").key_boxes("1111", PIN, PIN)
    expect(tablet.page.locator("h1")).to_have_text("Your PIN is changed")
    tablet.click("Go back").says("Seat the players")
    assert is_live(lite_room, sign_in.with_pin(lite_room.service, "101", PIN, lite_room.tablet()))


def test_a_supervisor_chooses_both_secrets_at_a_desk_and_changes_one_later(desk, lite_room):
    first = staff.add(lite_room.service, None, "555", "Test Newcomer", "supervisor", Secrets())
    desk.sign_in_with_password("555", first.password).look("choose-password")
    desk.fill({"New password": PASSWORD, "New password again": PASSWORD, "New PIN": PIN, "New PIN again": PIN})
    desk.click("Save, and sign in").click("Me").look("account")
    desk.fill({"Current PIN": PIN, "New PIN": "730518", "New PIN again": "730518"}).click("Change the PIN")
    expect(desk.page.get_by_role("status")).to_have_text("Your PIN is changed.")


def test_a_stale_form_keeps_what_was_typed_and_can_be_put_on_top_of_the_latest(desk, lite_room):
    dealer = lite_room.record("101").id
    page = desk.sign_in_with_password("901").click("Staff").click("Sample Dealer A").page
    staff.change(lite_room.service, None, dealer, active=False)
    desk.fill({"Name": "Test Renamed"}).click("Save").look("stale")
    expect(page.get_by_role("alert")).to_contain_text("signing in is now switched off")
    expect(page.get_by_label("Name")).to_have_value("Test Renamed")
    with page.expect_navigation():
        desk.click("Load the latest, and keep my edits")
    expect(page.get_by_label("Name")).to_have_value("Test Renamed")
    expect(page.get_by_label("May sign in")).not_to_be_checked()
    desk.look("rebased").click("Save")
    expect(page.get_by_role("status")).to_contain_text("Test Renamed, badge 101, dealer, switched off")


def test_a_rules_form_that_was_opened_earlier_does_not_put_the_old_fee_back(desk, open_page, lite_room):
    other = open_page(Browser, desk.url)
    for admin in (desk, other):
        admin.sign_in_with_password("901").click("Tables").click(f"Table {TABLE}")
    other.fill({"Each wager's fee, band 1, fee": "3"}).click("Save, from the next round")
    desk.fill({"Maximum": "200"}).click("Save, from the next round").look("stale-rules")
    expect(desk.page.get_by_role("alert")).to_contain_text("each wager's fee is now $3")
    with desk.page.expect_navigation():
        desk.click("Load the latest, and keep my edits")
    expect(desk.page.get_by_label("Maximum")).to_have_value("200")
    desk.click("Save, from the next round")
    expect(desk.page.get_by_role("status")).to_contain_text("rules version 3")
    assert (lite_room.table().rules.limits.max, lite_room.table().rules.fees.player) == (20_000, ((0, 300),))


def test_where_two_people_changed_one_fee_schedule_neither_is_mixed_into_the_other(desk, open_page, lite_room):
    other = open_page(Browser, desk.url)
    for admin in (desk, other):
        admin.sign_in_with_password("901").click("Tables").click(f"Table {TABLE}")
    band = "Each wager's fee, band 2, "
    other.fill({f"{band}from": "50", f"{band}fee": "2"}).click("Save, from the next round")
    desk.fill({f"{band}from": "80", f"{band}fee": "4", "Maximum": "200"}).click("Save, from the next round")
    with desk.page.expect_navigation():
        desk.click("Load the latest, and keep my edits")
    expect(desk.page.get_by_role("status")).to_contain_text("You both changed “Each wager's fee”, so it shows theirs")
    desk.look("clashing-edits").click("Save, from the next round")
    expect(desk.page.get_by_role("status")).to_contain_text("rules version 3")
    rules = lite_room.table().rules
    assert (rules.limits.max, rules.fees.player) == (20_000, ((0, 100), (5000, 200)))


def test_a_supervisor_who_chose_a_pin_first_gives_it_to_choose_a_password(desk, lite_room):
    first = staff.add(lite_room.service, None, "555", "Test Newcomer", "supervisor", Secrets())
    sign_in.with_pin(lite_room.service, "555", first.pin, lite_room.tablet(), Secrets(PIN))
    desk.sign_in_with_password("555", first.password).look("choose-password-with-pin")
    expect(desk.page.locator("main")).to_contain_text("Test Newcomer:")
    for again in ("a slip of the finger", PASSWORD):
        desk.fill({"New password": PASSWORD, "New password again": again, "The PIN that you chose": PIN})
        desk.click("Save, and sign in")
    expect(desk.page.get_by_role("button", name="Sign out")).to_be_visible()


def test_set_up_shows_lock_outs_one_time_secrets_and_issuers(desk, lite_room):
    staff.add(lite_room.service, None, "555", "Test Newcomer", "supervisor", Secrets())
    logins.issue_token(lite_room.service, lite_room.token("901").actor, lite_room.record("301").id, "A program", 9)
    tablet = lite_room.tablet()
    for _ in range(5):
        code(sign_in.with_pin, lite_room.service, "101", "0001", tablet)
    page = desk.sign_in_with_password("901").click("Staff").look("staff").page
    expect(page.get_by_role("row", name="Test Newcomer")).to_contain_text("PIN (one-time), password (one-time)")
    desk.click("Locked out: lift it")
    expect(page.get_by_role("status")).to_have_text("The lock-out is lifted.")
    desk.click("Tablets and tokens").look("tokens")
    expect(page.get_by_role("row", name="A program")).to_contain_text("Sample Admin")
    desk.click("Reports").click("Who may do what").look("access")
