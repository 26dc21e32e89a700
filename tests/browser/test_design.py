"""What all of the floor's and the office's pages share: the menu, the themes, lists, refusals and print."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.room import TABLE
from tests.support.tablet import DESKTOP, PHONE

pytestmark = pytest.mark.slow


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_every_page_in_the_menu_is_reached_on_a_phone_and_says_where_it_is(phone):
    page = phone.sign_in_with_password("901").page
    for name in ("Floor", "Patrons", "Search", "Incidents", "Reports", "Patterns", "Proof", "Set-up"):
        phone.go_to(name)
        expect(page.locator("#menu")).to_be_hidden()
        expect(page.locator("#menu > [aria-current]")).to_have_text(name)
    phone.click("The rest of set-up").click("Tablets and tokens").look("tablets")
    phone.click("Menu").look("menu")


def test_the_menu_shuts_with_escape_and_gives_the_page_back(phone):
    page = phone.sign_in_with_password("201").click("Menu").page
    expect(page.locator("#menu a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Menu")).to_be_focused()
    phone.click(f"Table {TABLE}")
    expect(page.locator("h1")).to_contain_text(f"Table {TABLE}")


def test_the_theme_follows_the_system_but_paper_is_always_white(desk):
    page = desk.page
    page.goto(desk.url)
    desk.look("sign-in").sign_in_with_password("201").click("Me").look("account")
    assert style(page.locator("body"), "backgroundColor") == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    assert style(page.locator("body"), "backgroundColor") == "rgb(16, 19, 21)"
    page.emulate_media(media="print")
    assert style(page.locator("body"), "backgroundColor") == "rgb(255, 255, 255)"


def test_a_report_is_a_table_on_a_desktop_and_on_paper_and_labelled_blocks_on_a_phone(desk, lite_room):
    lite_room.dealer().short_bank_round()
    page = desk.sign_in_with_password("301").click("Reports").click("Wagers").resize(DESKTOP).page
    row = page.locator(".report tbody tr").first
    assert style(row, "display") == "table-row"
    desk.resize(PHONE)
    assert style(row, "display") == "grid"
    expect(row.locator("[data-heading=Amount]")).to_have_text("$25")

    sheet = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages[0]
    assert sheet.mediabox.width > sheet.mediabox.height
    assert "Sample 1002" in sheet.extract_text()
    assert "Sign out" not in sheet.extract_text()

    row.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text(f"Table {TABLE} · round 1")


def test_a_refused_form_keeps_what_was_typed_and_points_at_each_fault_in_turn(phone, lite_room):
    page = phone.sign_in_with_password("201").page
    page.goto(f"{phone.url}/floor/tables/{TABLE}/desk")
    phone.click("Swap the drop box").fill({"Drop box number": "9-A", "Tray count": "lots"}).sign("202", "0000")
    for label, says, mended in [
        ("Tray count", "'lots' is not an amount of dollars", "5,000"),
        ("Their PIN", "do not match", "4444"),
        ("Drop box number", "Box 9-A is the one that is on.", "9-B"),
    ]:
        phone.click("Swap it")
        box = page.get_by_label(label).locator("visible=true")
        expect(box).to_be_focused()
        expect(box).to_have_accessible_description(re.compile(re.escape(says)))
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator("[aria-invalid]")).to_have_count(1)
        phone.fill(
            {"Their PIN": "0000", label: mended} if label == "Tray count" else {"Their PIN": "4444", label: mended}
        )
    phone.look("refused").click("Swap it")
    expect(page.get_by_role("status")).to_be_in_viewport()
    assert lite_room.table().box.label == "9-B"


@pytest.mark.parametrize(
    ("address", "label", "typed"),
    [
        ("/reports/rounds?table=77", "Tables", "77"),
        ("/reports/patron?card=4040", "Patron's card", "4040"),
        ("/floor/patterns?first=2030-01-02&last=2030-01-01", "From gaming day", "2030-01-02"),
        ("/proof/request/preview?requester=Bureau&case=7&table=77", "Tables", "77"),
    ],
)
def test_a_refused_filter_comes_back_as_it_was_typed_with_its_fault_marked(phone, address, label, typed):
    page = phone.sign_in_with_password("301").page
    page.goto(phone.url + address)
    expect(page.get_by_label(label).first).to_have_value(typed)
    expect(page.get_by_label(label).first).to_have_attribute("aria-invalid", "true")


def test_a_wrong_password_keeps_the_badge(phone):
    page = phone.sign_in_with_password("201", "not the password").page
    expect(page.get_by_label("Badge number")).to_have_value("201")
    expect(page.get_by_label("Password")).to_be_focused()
