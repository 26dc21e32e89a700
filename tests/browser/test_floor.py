"""The floor's pages, as a supervisor and an admin use them."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from dealerassist.demo import history
from dealerassist.service import defective_decks, rooms
from dealerassist.store.database import Database
from tests.support import machine
from tests.support.room import SIGNATURE, TABLE
from tests.support.tablet import Browser, Tablet, result

pytestmark = pytest.mark.slow


def what_if_seat_3_pushed(browser):
    browser.click("What if, or correct").fill({"Seat 3's hand": "push"}).click("Rule it again")
    return browser.fill({"Reason": "The camera shows a push"})


def test_a_wrong_result_is_found_replayed_and_corrected_with_two_signatures(desk, lite_room):
    lite_room.dealer().short_bank_round()
    page = desk.sign_in_with_password("201").click("Search").fill({"Amount": "$15", "Patron's card": "1002"}).page
    desk.click("Search", role="button").look("search")
    desk.click(f"Table {TABLE}, round 1").look("replay")
    expect(page.locator(".payments")).to_contain_text("TAKE $15 on $25, partial")
    desk.click("Back").click("Back")
    expect(page.locator("#bank")).to_contain_text("$15 left")

    what_if_seat_3_pushed(desk).look("what-if")
    expect(page.locator("form[data-send]")).to_contain_text(re.compile(r"Seat 2.*-\$15.*-\$25.*over \$10", re.DOTALL))
    page.get_by_label("How the difference of seat 3").select_option("recovered")
    desk.sign("201").click("Correct the round")
    expect(page.get_by_role("alert")).to_contain_text("One person cannot be both signatures")
    desk.sign("101").click("Correct the round")
    expect(page.locator("#corrected")).to_contain_text("Signed by Sample Supervisor A and Sample Dealer A")
    expect(page.locator(".replay")).to_contain_text("PAY $25")
    desk.look("corrected-round")
    assert lite_room.entries("round.corrected")[0].data["resolutions"] == ["recovered", "open", "open"]
    desk.click("Print").look("dispute-file")
    assert desk.printed_pages() == 1


def test_of_two_supervisors_correcting_one_round_the_second_is_told(desk, open_page, server, lite_room):
    lite_room.dealer().short_bank_round()
    both = [desk.sign_in_with_password("201"), open_page(Browser, server.url).sign_in_with_password("202")]
    for browser in both:
        what_if_seat_3_pushed(browser.click(f"Table {TABLE}").click("Round 1")).sign("101")
    expect(both[0].click("Correct the round").page.locator("#corrected")).to_be_visible()
    expect(both[1].click("Correct the round").page.get_by_role("alert")).to_contain_text(
        "Someone else has just corrected"
    )
    assert len(lite_room.entries("round.corrected")) == 1


def test_a_supervisor_signs_a_correction_on_the_dealers_tablet(new_tablet, lite_room):
    lite_room.dealer("102").short_bank_round()
    tablet = new_tablet().key_in("101").take_over(TABLE).tap("More")
    what_if_seat_3_pushed(tablet.fits("more").click("Replay or correct").click("Round 1")).sign("201")
    tablet.click("Correct the round").click("Back to the table")
    expect(tablet.page.locator(".glance")).to_contain_text("push")
    tablet.says("Does seat 1 bank again?")


def test_a_fee_change_during_a_round_waits_for_the_next(new_tablet, desk, lite_room):
    lite_room.dealer("102").to_the_dice().do("undo")
    tablet = new_tablet().key_in("101").take_over(TABLE)
    desk.sign_in_with_password("901").click("Tables").click(f"Table {TABLE}").look("rules")
    desk.fill({"Each wager's fee, band 1, fee": "3"}).click("Save, from the next round")
    expect(desk.page.get_by_role("status")).to_contain_text("once its open round closes")
    tablet.page.goto(f"{tablet.url}/tables/{TABLE}")
    tablet.says("Call no more bets").tap("No more bets", "9", result(3, "win"), result(2, "lose"), "Close the round")
    tablet.tap("Same as last round").says("Drop $8, then call no more bets")


def test_a_call_reaches_the_floor_and_a_dispute_is_held_and_decided(new_tablet, desk, lite_room):
    lite_room.dealer("102").to_the_dice().do("dice", total=9)
    page, tablet = desk.sign_in_with_password("201").page, new_tablet().key_in("101").take_over(TABLE)
    tablet.tap("#call").fits("called")
    expect(page.locator("tbody tr").first).to_contain_text(re.compile(f"Table {TABLE}.*Dealer's call", re.DOTALL))
    desk.click(f"Table {TABLE}").click("Act on this table").click("Hold the round over a dispute")
    desk.fill({"The complaint": "Seat 3 says that it wins"}).look("desk").click("Hold the round", role="button")
    expect(tablet.page.locator("#prompt h1")).to_have_text("On hold: leave everything as it lies")
    tablet.fits("held")
    desk.click("Enter the hands on the table's screen").page.locator(result(3, "win")).click()
    expect(page.locator("#prompt h1")).to_have_text("Seat 3: PAY $25")
    page.goto(f"{desk.url}/floor/tables/{TABLE}/desk")
    desk.fill({"The decision": "It does"}).click("Record the decision, and go on")
    expect(tablet.page.locator("#prompt h1")).to_have_text("Seat 3: PAY $25")
    assert lite_room.table().call is None


def test_a_doubled_hand_is_settled_on_the_floors_ruling_which_is_later_lifted(new_tablet, desk, lite_room):
    dealer = lite_room.dealer("102", "6").to_the_dice((1, 2), 50_000, 3000)
    dealer.do("wager", seat=2, spot=2, amount=1000, supervisor=SIGNATURE)
    dealer.do("chips-moved")
    dealer.do("rule-hand", seat=2, call="foul", supervisor=SIGNATURE)
    tablet = new_tablet().key_in("101").take_over("6")
    tablet.tap(2).fits("ruled-double").tap("2× LOSE").says("Seat 2: TAKE $60 · back TAKE $20")
    tablet.tap("Close the round")
    expect(tablet.page.locator("#screen > header")).to_contain_text("Round 2")
    page = desk.sign_in_with_password("201").page
    page.goto(f"{desk.url}/floor/tables/6/rounds/1/what-if")
    page.get_by_label("The ruling on seat 2").select_option("None")
    page.get_by_label("Whether seat 2, back 1 follows").select_option("Stays out")
    desk.fill({"Seat 2's hand": "+win"}).look("what-if-form")
    page.get_by_role("button", name="Rule it again").scroll_into_view_if_needed()
    desk.look("what-if-money").click("Rule it again")
    desk.fill({"Reason": "It was not foul"}).sign("101").click("Correct the round")
    expect(page.locator("#corrected")).to_contain_text(re.compile(r"short \$120.*short \$30", re.DOTALL))


def test_a_round_dealt_on_paper_is_entered_and_play_resumes(new_tablet, desk, lite_room):
    dealer = lite_room.dealer("102")
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    tablet = new_tablet().key_in("101").take_over(TABLE)
    desk.sign_in_with_password("201").click(f"Table {TABLE}").click("Act on this table").click(
        "Print paper round sheets"
    )
    desk.fill({"How many": "2"}).click("Issue them").page.wait_for_url("**/sheets?*")
    assert desk.look("sheets").printed_pages() == 2
    now = desk.page.evaluate("new Date().toLocaleString('sv', {timeZone: 'America/Los_Angeles'}).replace(' ', 'T')")
    desk.click("Incidents").fill({"Sheet number": "2"}).click("Enter or find it")
    desk.fill({"Date and time": now.removesuffix(":00")}).look("paper-time").click("Go on")
    typed = {"Dealer's badge": "101", "Dice": "9", "Banker's seat": "1", "Tile set": "SET-9"}
    desk.fill(
        typed | {"Bank 1": "100 card 1001", "Seat 2's hand": "win", "Seat 2, spot 1": "20 card 1002 + 10 card 1003"}
    )
    desk.sign("101").look("paper").click("Enter the round")
    expect(desk.page.locator("main")).to_contain_text("Entered late")
    expect(tablet.page.locator("#prompt h1")).to_have_text("Who banked last on paper?")
    tablet.fits("resume").tap("Seat 1", "Two hands").says("Offer the bank to seat 2")


def test_a_defect_reaches_a_tablet_that_is_not_being_tapped(tablet, lite_room):
    defective_decks.report_defect(lite_room.service, lite_room.token("201").actor, lite_room.table().deck, "A chip")
    expect(tablet.page.locator("#screen > header")).to_contain_text("Defective deck: call the floor")
    tablet.fits("defective-deck")


def test_an_empty_room_is_set_up_to_its_first_round_in_the_browser(open_page, tmp_path):
    env = machine.environment(tmp_path / "new")
    password = re.search(r"Password: +(\S+)", subprocess.check_output([*machine.COMMAND, "init"], env=env, text=True))[
        1
    ]
    (tmp_path / "staff.csv").write_text("Badge,Name,Role\n20,Test Supervisor,supervisor\n")
    with machine.Server(env) as server:
        admin, tablet = (
            open_page(Browser, server.url).sign_in_with_password("1", password),
            open_page(Tablet, server.url),
        )
        admin.look("first-steps").click("Add a dealer and a supervisor").fill(
            {"Badge number": "10", "Name": "Test Dealer"}
        )
        dealers_pin = admin.click("Add them").secret("pin")
        admin.click("Import staff").page.get_by_label("Columns Badge").set_input_files(tmp_path / "staff.csv")
        expect(admin.click("Preview").page.locator("[data-preview]")).to_contain_text("Test Supervisor")
        admin.look("import").click("Import", role="button").click("Make their slips").click("Make the sheet")
        supervisors_pin = admin.page.locator("dt:text-is('One-time PIN') + dd").text_content()
        admin.click("Room").click("Add a table").page.locator("[name=game]").select_option(label="Super Pan Nine")
        admin.page.get_by_placeholder("Super Pan Nine").wait_for()
        admin.fill({"Table number": "1", "Minimum": "10", "Maximum": "100", "Each wager's fee, band 1, fee": "1"})
        code = (
            admin.click("Add the table")
            .click("Enrol a tablet")
            .fill({"The tablet's name": "One"})
            .click("Make a one-time code")
            .secret("code")
        )
        admin.look("tablets")

        tablet.page.goto(server.url)
        tablet.click("Enrol with a code").fill({"One-time code": code}).click("Enrol this tablet")
        tablet.click("Change a PIN").key_boxes("20", supervisors_pin, "730518", "730518").click("Go back")
        tablet.key_in("10", dealers_pin).page.get_by_text("Choose your own PIN").wait_for()
        tablet.key_boxes("582039", "582039").take("1").says("Open the table").fits("closed").click("Open the table")
        tablet.fill({"Drop box number": "A1", "Tray count": "5,000"}).sign("20", "730518").look("open-table")
        tablet.click("Open the table", role="button").says("Seat the players")
        tablet.tap(
            1,
            "Seat a new guest",
            2,
            "Seat a new guest",
            "Seat 1 banks",
            "$500",
            2,
            "$25",
            "No more bets",
            "9",
            result(2, "win"),
        )
        tablet.says("Seat 2: PAY $25").tap("Close the round").says("Does seat 1 bank again?")


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("demo") / "data")
    history.make(database)
    database.close()
    return database.folder


def test_the_demos_history_shows_each_page_off(open_page, demo_folder, tmp_path):
    with machine.Server(machine.environment(shutil.copytree(demo_folder, tmp_path / "data"))) as server:
        desk = open_page(Browser, server.url).sign_in_with_password("201")
        for path, name, shows in [
            ("/floor", "floor", "Dealer's call"),
            ("/floor/tables/1", "rounds", "Corrected"),
            ("/floor/tables/3/rounds/2", "replay-cards", "Bank left"),
            ("/floor/tables/2", "late", "Entered late"),
            ("/floor/patterns", "patterns", "Sample 1102"),
            ("/floor/incidents?deck=set-3", "incidents", "SET-3 touched 4 closed rounds"),
            ("/floor/patrons?q=1180", "patrons", "Sample 1180"),
            ("/floor/patrons/180", "patron", "Barred"),
        ]:
            desk.page.goto(server.url + path)
            expect(desk.page.locator("main")).to_contain_text(shows)
            desk.look(name)


def test_three_hundred_tables_are_one_list_that_can_be_narrowed(desk, lite_room):
    rules = lite_room.table().rules
    for number in range(20, 306):
        rooms.add_table(lite_room.service, None, str(number), replace(rules, title="Wide" if number == 300 else ""))
    page = desk.sign_in_with_password("301").page
    expect(page.locator("tbody tr")).to_have_count(300)
    desk.fill({"Show only": "wide"})
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    desk.fill({"Show only": "3, 20-21"})
    expect(page.locator("tbody tr:visible th")).to_have_text(["Table 3", "Table 20", "Table 21"])
