"""A supervisor puts right a round whose chips the dealer never confirmed, and then voids it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.room import TABLE

pytestmark = pytest.mark.slow


def test_unconfirmed_chips_become_differences_and_a_void_replaces_those_that_are_open(desk, server, lite_room):
    dealer = lite_room.dealer().to_the_dice(stake=50_000, wager=3000)
    dealer.do("dice", total=9)
    for seat, hand in ((3, "lose"), (2, "win"), (2, "lose")):
        dealer.do("read", seat=seat, hand=hand)
    dealer.do("close")
    page = desk.sign_in_with_password("201").page
    page.goto(f"{server.url}/floor/tables/{TABLE}/rounds/1")
    expect(page.locator("main")).to_contain_text("still to put this round right: $60 from seat 2 to bank 1")
    desk.look("unconfirmed-chips").click("What if, or correct").click("Rule it again")
    page.get_by_label("How the difference of seat 2").select_option("recovered")
    desk.fill({"Reason": "Seat 2 has paid up"}).look("what-if-unconfirmed").sign("101").click("Correct the round")
    expect(page.locator("#corrected")).to_contain_text(re.compile(r"Seat 2.*over \$60", re.DOTALL))

    desk.click("What if, or correct")
    page.get_by_label("Return the collection too").check()
    desk.click("What if it is void?").fill({"Reason": "A marked tile"}).look("what-if-void")
    desk.sign("101").click("Void the round")
    expect(page.locator("#corrected")).to_contain_text(re.compile(r"The tray.*over \$64", re.DOTALL))
    page.get_by_text("A later correction has replaced").scroll_into_view_if_needed()
    desk.look("replaced-differences").click("Reports").click("Drop reconciliation").look("drop-given-back")
    expect(page.locator(".stats")).to_contain_text(re.compile(r"Computed \$4.*Given back \$4", re.DOTALL))
