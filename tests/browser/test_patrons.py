"""Links and bars, from a supervisor's phone and on a dealer's tablet."""

import pytest
from playwright.sync_api import expect

from dealerassist.service import patron_changes, patrons
from tests.support.evidence import FloorOffice
from tests.support.poker import poker_rules

pytestmark = pytest.mark.slow


def shows(browser, text):
    expect(browser.page.locator("main")).to_contain_text(text)
    return browser


def test_a_supervisor_links_a_guest_sees_the_mistake_undoes_it_and_bars_them(lite_room, phone):
    dealer = lite_room.dealer()
    dealer.do("sit", seat=1, patron=7)
    guest = dealer.do("sit", seat=2, patron="new")["events"][0]["data"]["patron"]
    phone.sign_in_with_password("201").go_to("Patrons").fill({"Name, card": f"Guest {guest}"}).click("Find")
    phone.click(f"Guest {guest}", role="link").fill({"Their card": "99"}).click("Find the holder")
    expect(phone.page.get_by_label("Their card")).to_have_attribute("aria-invalid", "true")
    phone.look("guest").fill({"Their card": "10-07"}).click("Find the holder")
    shows(phone, "Is this Sample 1007?").look("guest-holder").click("Link them")
    shows(phone, f"Guest {guest} is linked to Sample 1007").click("Undo the link").look("guest-linked")
    shows(phone.click("Unlink them"), "no longer linked").click("Bar them")
    phone.page.get_by_label("Kind").select_option("self-exclusion")
    phone.fill({"Last gaming day": "2090-12-31", "Reason": "Asked at the podium"}).look("guest-barring")
    shows(phone.click("Bar this patron"), "Only compliance can lift it").look("guest-barred")
    shows(phone.go_to("Patrons"), "Barred").look("patrons-barred")
    shows(phone.go_to("Floor"), "Barred in seat 2").look("floor-barred")
    shows(phone.go_to("Search").fill({"Guest number": f"Guest {guest}"}).click("Search", role="button"), "is undone")
    phone.look("search-guest")


def test_compliance_previews_a_list_of_bars_imports_it_and_lifts_one(lite_room, phone):
    listed = b"Card,Name,Until\n1007,Sample 1007,2090-12-31\n555,Sample New Member,\n"
    phone.sign_in_with_password("301").go_to("Patrons").click("Bars").click("Import a list of bars")
    phone.page.get_by_label("Kind of list").select_option("state")
    phone.page.locator("[type=file]").set_input_files({"name": "list.csv", "mimeType": "text/csv", "buffer": listed})
    shows(phone.click("Preview"), "2 would be added").look("bars-preview").click("Import", role="button")
    shows(phone, "2 are added").look("bars").click("Sample 1007").click("Lift the state's bar")
    shows(phone.fill({"Reason": "Listed by mistake"}).click("Lift the bar"), "The bar is lifted.")
    assert [entry.data["barred"] for entry in lite_room.entries("patron.barred")] == [True, True, False]


def test_a_supervisor_is_warned_of_a_namesake_links_them_and_undoes_it_from_the_holders_page(lite_room, phone):
    listed = patrons.add(lite_room.service, None, name="PAUL NEWMAN").id
    patron_changes.bar(lite_room.service, None, listed, "On the list", "state")
    lite_room.dealer().do("sit", seat=2, patron="new")
    phone.sign_in_with_password("201").go_to("Patrons").look("guests").click("Add a patron")
    form = phone.page.locator("form[action*=add_patron]")
    form.get_by_label("Name").fill("Paul Newman")
    form.get_by_label("Card number").fill("5555")
    shows(phone.click("Add the patron"), "A barred person has this name").look("namesake")
    shows(phone.click("link that record to card 5555").click("Link them"), "Both are barred")
    phone.click("Paul Newman", role="link").click(f"Undo the link to PAUL NEWMAN (patron {listed})")
    shows(phone, "This takes the state's bar off Paul Newman (card 5555)").look("holder-undo").click("Unlink them")
    shows(phone, "That takes the state's bar off").click("Their rating").look("rating")


def test_compliance_finds_a_bar_and_mends_its_card(lite_room, phone):
    patron_changes.bar(lite_room.service, None, 3, "Asked", "self-exclusion")
    phone.sign_in_with_password("301").go_to("Patrons").click("Bars").fill({"Name or card": "1003"}).click("Find")
    phone.look("bars-found").click("Sample 1003").click("Correct their name or card").fill({"Card number": "9003"})
    shows(phone.look("correcting").click("Save"), "card 1003 no longer is")


def test_a_tablet_marks_a_seat_that_the_floor_has_barred_and_the_dealer_empties_it(lite_room, new_tablet):
    dealer = lite_room.dealer("102").to_the_dice()
    dealer.do("undo")
    dealer.do("release")
    tablet = new_tablet().key_in("101").take(dealer.id)
    patron_changes.bar(lite_room.service, None, 3, "Test", "self-exclusion")
    expect(tablet.find(3)).to_contain_text("BARRED")
    tablet.says("Do not deal. Call the floor").tap(3).fits("banked-barred").tap("Leaves", "No more bets")


def test_a_poker_tablet_marks_barred_and_doubled_seats(lite_room, new_tablet):
    dealer = FloorOffice(lite_room).table("P", poker_rules("holdem"), 1, 2, 3, badge="102")
    guest = dealer.do("sit", seat=4, patron="new")["events"][0]["data"]["patron"]
    dealer.do("release")
    tablet = new_tablet().key_in("101").take("P")
    patron_changes.identify(lite_room.service, None, guest, card="1001")
    patron_changes.bar(lite_room.service, None, 3, "Test")
    for seat, mark in ((1, "TWICE"), (4, "TWICE"), (3, "BARRED")):
        expect(tablet.find(seat)).to_contain_text(mark)
    tablet.fits("poker-barred").tap(3, "Leaves", 4, "Leaves", "Next hand")
    assert len(lite_room.entries("round.collected")) == 1
