"""A supervisor with a phone, and rounds that have bonus bets, a coup or the house's part."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_paper import ask_for_sheet, now
from tests.support.closed_rounds import HOUSE_TABLE, BetsOffice
from tests.support.felt import rules

pytestmark = pytest.mark.slow
CROWDED = {
    "P": rules("baccarat", offered=("tie", "dragon-7", "panda-8"), seats=14, spots=4, free_collection="on"),
    "Q": rules("double-hand-poker", offered=("fortune", "ace-high"), pushes_on="A", spots=4),
    "R": rules("double-hand-poker", offered=("fortune", "ace-high"), spots=4, **HOUSE_TABLE),
    "S": rules("blackjack-21", offered=("insurance", "buster"), spots=4),
}


@pytest.fixture
def office(lite_room):
    return BetsOffice(lite_room)


def test_the_most_crowded_sheets_print_on_one_page_each(phone, office):
    for table, each in CROWDED.items():
        office.table(table, each).do("release")
        office.sheet(table)
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/sheets?first=1&last={len(CROWDED)}")
    for paper in ("Letter", "A4"):
        pdf = page.pdf(format=paper)
        if folder := os.environ.get("SCREENSHOTS"):
            (Path(folder) / f"crowded-sheets-{paper}.pdf").write_bytes(pdf)
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == len(CROWDED)


def test_a_coup_and_a_side_are_corrected(phone, office):
    office.baccarat()
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/tables/C/rounds/1")
    phone.look("coup-replay").click("What if,").look("coup-what-if")
    phone.fill({"The coup": "5d 2c / 4h 3s", "Seat 1, spot 1": "B 20"}).click("Rule it again")
    phone.fill({"Reason": "The camera"}).sign("202").click("Correct the round")
    expect(page.locator("#corrected")).to_contain_text(re.compile(r"The coup: Tie.*Banker.*PAY \$40", re.DOTALL))


def test_a_players_bank_is_entered_from_paper_and_made_a_co_bank(phone, office):
    office.players_turn()
    sheet = office.sheet("H")
    page = phone.sign_in_with_password("201").page
    page.wait_for_timeout(1000)  # the form's time is in whole seconds, and must be after the table opened
    ask_for_sheet(phone, sheet).fill({"Date and time": now(phone)}).click("Go on")
    phone.fill({"Dealer's badge": "101", "Deck": "set-h", "Dice": "9", "If a player banks": "3", "Their stake": "200"})
    phone.fill({"House's wager": "40", "Seat 1's hand": "lose", "Seat 2, spot 1": "60", "Seat 2's hand": "lose"})
    phone.fill({"Seat 2's Fortune": "5", "Seat 2, paid": "-40", "Seat 3, paid": "95"})
    phone.sign("202").click("Enter the round")
    expect(page.get_by_label("Seat 2, paid")).to_be_focused()
    page.get_by_label("What Fortune makes at seat 2").select_option("Flush")
    phone.look("turn-paper").sign("202").click("Enter the round")
    page.wait_for_url(f"**/rounds/sheet-{sheet}")
    phone.click("What if,").look("turn-what-if").fill({"The house's wager": "co-bank"})
    page.get_by_label("What Fortune makes at seat 2").select_option("Straight")
    phone.click("Rule it again").fill({"Reason": "The camera"}).sign("202").click("Correct the round")
    expect(page.locator("#corrected")).to_contain_text(re.compile("The house co-banks.*Straight pays", re.DOTALL))
    phone.look("turn-round").click("All rounds").look("turn-rounds")
