"""A supervisor's shift on a phone: their own sections, open seats, dealers' time, and a change of limits."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from dealerassist.demo import simulation
from tests.support.room import TABLE


def test_a_supervisor_watches_their_own_sections_and_is_told_of_calls_elsewhere(phone, lite_room):
    simulation.simulate(lite_room.service, 40, seed=1)
    dealer = lite_room.dealer().to_the_dice()
    dealer.do("call-floor", note="Seat 3 asks about the limit")
    page = phone.sign_in_with_password("201").page
    first = page.locator(".board tbody tr").first
    expect(first).to_contain_text(re.compile(f"Table {TABLE}.*Dealer's call.*5 open.*Dealer A.*0 min", re.DOTALL))
    phone.look("board").click("Poker", role="link").click("Cards", role="link")
    page.goto(f"{phone.url}/floor")
    expect(page.locator(".board tbody tr")).to_have_count(9)
    expect(page.locator("#live")).to_contain_text("1 other table needs attention")
    phone.look("board-sections").click("Look at all")
    first.tap(position={"x": 300, "y": 12})
    expect(page.locator("h1")).to_contain_text(f"Table {TABLE}")
    phone.click("Act on this table").look("desk-call").click("Clear the call").go_to("Floor")
    expect(page.locator(".board tbody tr")).to_have_count(9)
    page.goto(f"{phone.url}/reports/sessions?table=1")
    expect(page.locator("main")).to_contain_text("Average wager")
    phone.look("sessions")


def test_a_dealers_minutes_go_by_the_servers_clock_and_not_the_phones(phone, lite_room):
    lite_room.dealer()
    phone.page.clock.set_system_time("2031-01-01T00:00:00")
    page = phone.sign_in_with_password("201").page
    expect(page.locator("time")).to_have_text("0 min")
    later = lite_room.service.now(timedelta(minutes=75, seconds=20))
    page.route("**/floor/live*", lambda route: route.fulfill(status=304, headers={"X-Now": later}))
    expect(page.locator("time")).to_have_text("1 h 15 min")


def test_a_supervisor_raises_the_limits_and_the_dealer_is_told(phone, new_tablet, lite_room):
    dealer = lite_room.dealer("102", "11")
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    tablet = new_tablet().key_in("101").take_over("11")
    page = phone.sign_in_with_password("201").page
    phone.click("Table 11").click("Act on this table").click("Change limits and fees")
    expect(page.get_by_label("$3, no limit")).to_be_disabled()
    page.get_by_label("$20 and $40 bets").check()
    phone.look("limits").click("Change the limits")
    expect(page.locator("#done")).to_contain_text("From its next round, table 11 is $20 and $40 bets")
    expect(tablet.page.locator("#screen > header")).to_contain_text("Next: $20 and $40 bets")
    tablet.fits("limits-coming").tap("#main")
    expect(tablet.page.locator("#prompt")).to_contain_text("The table is $20 and $40 bets.")
    tablet.fits("limits-new")


def test_an_admin_makes_a_section_and_approves_limits(phone):
    page = phone.sign_in_with_password("901").page
    page.goto(f"{phone.url}/setup/sections")
    phone.click("Add a section").fill({"Name": "Poker"})
    page.get_by_label("Table 4").check()
    phone.click("Add the section")
    expect(page.get_by_label("Name")).to_have_attribute("aria-invalid", "true")
    phone.fill({"Name": "High limit"}).look("section").click("Add the section")
    expect(page.locator("#done")).to_have_text("The section “High limit” has table 4.")
    phone.look("sections")
    page.goto(f"{phone.url}/setup/fees/2")
    phone.fill({"Approved limits": "50-300\n75 to 300"}).look("schedule-limits").click("Save the schedule")
    expect(page.get_by_role("row", name="Limit 50 to 300")).to_contain_text("$75-$300")
    phone.look("schedules")
