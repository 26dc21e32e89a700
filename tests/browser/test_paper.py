"""A supervisor with a phone prints sheets, enters them, and puts rounds right."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dealerassist.demo import sample, simulation
from dealerassist.service import backup, restoring
from dealerassist.store.database import Database
from tests.support import machine
from tests.support.paper import Floor
from tests.support.room import SIGNATURE, TABLE, Room, quick_service
from tests.support.tablet import PHONE, Browser

pytestmark = pytest.mark.slow
_ROOMS_TIME = "new Date().toLocaleString('sv', {timeZone: 'America/Los_Angeles'}).replace(' ', 'T')"
_CUT_OFF = """(boxes) => boxes
  .filter((box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)
  .map((box) => box.innerText)"""
_ROUND = {"Dealer's badge": "102", "Tile set": "spare", "Banker's seat": "1", "Dice": "9", "Bank 1": "100"}


def now(browser):
    return browser.page.evaluate(_ROOMS_TIME).removesuffix(":00")


def ask_for_sheet(browser, number):
    return browser.go_to("Incidents").fill({"Sheet number": str(number)}).click("Enter or find it")


def test_every_games_sheet_prints_on_one_page(phone, lite_room):
    floor = Floor(lite_room)
    tables = [*sample.TABLES, *sample.POKER_TABLES]
    for table in tables:
        floor.issue(table)
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/sheets?first=1&last={len(tables)}")
    for paper in ("Letter", "A4"):
        pdf = page.pdf(format=paper)
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == len(tables)
        if folder := os.environ.get("SCREENSHOTS"):
            (Path(folder) / f"sheets-{paper}.pdf").write_bytes(pdf)


def test_a_sheet_with_a_walk_in_a_foul_and_a_waiver_is_entered_and_found(phone, lite_room):
    lite_room.dealer("102").do("sit", seat=2, patron=2)
    page = phone.sign_in_with_password("201").go_to("Incidents").click("Print sheets for an outage").page
    page.get_by_role("combobox", name="Table", exact=True).select_option(TABLE)
    phone.click("See its sheets").fill({"How many": "2"}).click("Issue them,")
    page.wait_for_url("**/sheets?*")
    ask_for_sheet(phone.look("sheets"), 1).fill({"Date and time": now(phone)}).look("paper-time").click("Go on")
    phone.fill(_ROUND | {"Seat 1's player": "new", "Seat 2, spot 1": "20", "Seat 2's hand": "win"})
    page.get_by_label("It is a new set").check()
    expect(page.get_by_label("Seat 2, spot 2")).to_be_hidden()
    page.get_by_label("Show backlines").check()
    expect(page.get_by_label("Seat 2, spot 2")).to_be_visible()
    page.get_by_label("Show backlines").uncheck()
    phone.click("Rulings and waivers")
    phone.fill({"Seat 3's player": "guest 17", "Seat 3, spot 1": "10", "Where, line 1": "3", "Where, line 2": "bank 1"})
    page.get_by_label("What the floor did, line 1").select_option("Foul hand")
    page.get_by_label("What the floor did, line 2").select_option(f"Waiver: {sample.WAIVERS[0]}")
    phone.sign("101").click("Enter the round")
    expect(page.get_by_label("Seat 3's player")).to_be_focused()
    phone.look("paper").fill({"Seat 3's player": "card 1017"}).sign("101").click("Enter the round")
    page.wait_for_url("**/rounds/sheet-1")
    expect(page.locator(".payments")).to_contain_text(re.compile("Sample 1017.*foul hand.*Sample 1002.*PAY", re.DOTALL))
    phone.look("sheet-round").click("Enter sheet 2").click("Go on").look("next-sheet")
    expect(page.get_by_label("Dealer's badge")).to_have_value("102")
    expect(page.get_by_label("Tile set")).to_have_value("SPARE")
    expect(page.locator(".whose").nth(2)).to_have_text("Left empty, it is Sample 1017, as on sheet 1.")
    expect(ask_for_sheet(phone, 1).page.get_by_role("alert")).to_contain_text("entered already")
    phone.look("sheet-entered").go_to("Incidents").look("incidents")
    phone.fill({"Deck or set number": "Spare"}).click("List its rounds").look("deck")
    expect(page.locator("main")).to_contain_text("SPARE touched 1 closed round and 3 patrons")
    page.goto(f"{phone.url}/floor/sheets/stock?table={TABLE}")
    phone.look("sheet-stock").go_to("Search").page.get_by_label("More filters").check()
    phone.fill({"Round": "sheet 1"}).click("Search", role="button")
    expect(page.locator("main")).to_contain_text(f"Table {TABLE}, sheet 1")


def test_a_poker_tally_is_entered(phone, lite_room):
    ask_for_sheet(phone.sign_in_with_password("201"), Floor(lite_room).issue(sample.JACKPOT_TABLE))
    phone.fill({"Date and time": now(phone)}).click("Go on")
    phone.fill({"Dealer's badge": "102", "Deck": "spare", "Players in each": "6", "Hands dealt": "10"})
    phone.page.get_by_label("It is a new deck").check()
    phone.fill({"Hands with no flop": "2"}).sign("101").look("tally").click("Enter the hands")
    expect(phone.page.locator("main")).to_contain_text("Collection $34. Jackpot drop $10.")


def test_a_round_that_a_restore_lost_is_entered(open_page, lite_room, tmp_path):
    lite_room.dealer().do("close-table", tray=0, supervisor=SIGNATURE)
    backup.back_up(lite_room.service, tmp_path / "backup")
    sheet = Floor(lite_room).issue(count=3) + 1
    room = Room(quick_service(Database(tmp_path / "restored"), lite_room.clock))
    restoring.restore(room.service, tmp_path / "backup")
    with machine.Server(machine.environment(room.database.folder)) as server:
        phone = open_page(Browser, server.url, viewport=PHONE).sign_in_with_password("201")
        phone.go_to("Incidents").click("Enter rounds that were lost").look("after-a-restore")
        page = ask_for_sheet(phone, sheet).fill({"First sheet": "1", "Last sheet": "3"}).page
        page.get_by_label("The table printed on them").select_option(TABLE)
        phone.look("lost-sheet").click("Put them back on record").fill({"Date and time": now(phone)}).click("Go on")
        expect(page.get_by_role("alert")).to_contain_text("Open the table with the box that was on it")
        room.clock.now = datetime.now(UTC)
        room.dealer().do("open-table", box="lost-1", tray=0, supervisor=SIGNATURE)
        phone.click("Go on").fill(_ROUND | {"Seat 1's player": "new", "Seat 2, spot 1": "20", "Seat 2's hand": "win"})
        page.get_by_label("It is a new set").check()
        phone.sign("101").click("Enter the round")
        expect(page.locator("main")).to_contain_text(
            "Its fees are in a box that the log shows going on only afterwards"
        )
    room.database.close()


def test_a_round_is_ruled_twice_and_signed_as_last_ruled_and_its_differences_saved_together(phone, lite_room):
    lite_room.dealer().short_bank_round()
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/tables/{TABLE}/rounds/1")
    phone.look("replay").click("What if, or correct").fill({"Seat 3's hand": "lose"}).look("what-if-form")
    expect(phone.click("Rule it again").page.get_by_label("Seat 3's hand")).to_have_count(0)
    page.go_back()
    expect(page.get_by_label("Seat 3's hand")).to_have_value("lose")
    expect(phone.click("Rule it again").click("Change the figures").page.get_by_label("Their PIN")).to_have_count(0)
    expect(page.get_by_label("Seat 3's hand")).to_have_value("lose")
    phone.fill({"Seat 3's hand": "push"}).click("Rule it again").fill({"Reason": "The camera"}).look("what-if")
    phone.sign("101").click("Correct the round")
    expect(page.locator("#corrected")).to_contain_text("A correction gives a push.")
    chosen = {"seat 2": "written-off", "seat 3": "recovered"}
    for who, how in chosen.items():
        page.get_by_label(f"How the difference of {who}").select_option(how)
    phone.look("corrected").click("Save how they were settled")
    expect(page.get_by_role("status")).to_have_text("Those 2 are recorded.")
    expect(phone.look("settled").page.locator("#the-trays-side")).to_contain_text("into the tray")
    assert {str(each.event.party): each.event.resolution for each in lite_room.entries("difference.resolved")} == chosen

    phone.click("Record a dispute").fill({"The complaint": "Short", "The decision": "It stands"})
    page.get_by_label("From seat").select_option("Seat 2, Sample 1002")
    expect(phone.click("Record it").page.locator(".story")).to_contain_text("A complaint from seat 2")


@pytest.mark.parametrize("table", ["4", "6", "11"])
def test_a_full_tables_replay_fits_a_phone(phone, lite_room, table):
    simulation.simulate(lite_room.service, 30, seed=16)
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/tables/{table}/rounds/1")
    phone.look(f"replay-{table}")
    assert page.locator(".seat, .middle").evaluate_all(_CUT_OFF) == []
    phone.click("What if, or correct").look(f"what-if-form-{table}")
