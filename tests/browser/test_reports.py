"""The reports, as a compliance officer uses them on a tablet."""

import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from dealerassist.reports.exports import REPORTS
from dealerassist.service import patron_changes
from tests.reports.office import Office

pytestmark = pytest.mark.slow


def test_a_box_is_counted_and_recounted_and_the_drop_is_signed_off_and_printed(desk, lite_room):
    office = Office(lite_room)
    office.deal()
    office.floor("swap-box", box="9-B", tray=500_000)
    page = desk.sign_in_with_password("301").click("Reports").click("Drop reconciliation").page
    page.get_by_text("Count box 9-A").click()
    desk.fill({"Count": "3.50", "Counters": "Ann, Bo"}).click("Record the count")
    expect(page.locator(".stats")).to_contain_text("Over -$0.50")

    desk.click("Import counts")
    file = {"name": "counts.csv", "mimeType": "text/csv", "buffer": b"Box,Count,Counters\n9-A,4,Cy\n"}
    page.locator("input[type=file]").set_input_files(file)
    desk.click("Preview").click("Import", role="button")
    expect(page.locator("tr", has_text="9-A").first).to_contain_text(re.compile(r"Cy\s*\$3.50 by Ann, Bo"))

    desk.click("Sign it off")
    expect(page.locator("main")).to_contain_text("Sample Compliance signed off")
    expect(page.locator(".sign-off")).to_contain_text("It covers 2 of the reviewer's own counts")
    with page.expect_download() as download:
        desk.look("drop").click("PDF")
    assert "$3.50 by Ann, Bo" in PdfReader(download.value.path()).pages[0].extract_text()

    Office(lite_room).client().post("/api/v1/counts/import", data="Box,Count,Counters\n9-A,5,Di")
    page.reload()
    expect(page.locator(".sign-off")).to_contain_text(re.compile(r"changed since.*has been counted at \$5", re.DOTALL))
    page.locator(".sign-off").scroll_into_view_if_needed()
    desk.look("changed-since")


def test_every_report_fits_an_upright_tablet(desk, lite_room):
    office = Office(lite_room)
    patron_changes.identify(lite_room.service, None, 1, company="Sample Banking Company", badge="TP-1")
    lite_room.dealer().short_bank_round().do("buy-in", seat=2, amount=10_000)
    office.floor("fill-or-credit", kind="fill", amount=100_000, tray=599_500, slip="F-0001")
    page = desk.sign_in_with_password("201").click("Reports").page
    page.set_viewport_size({"width": 800, "height": 1280})
    for name, report in REPORTS.items():
        desk.click("Other reports").click(report.title, role="link")
        if name == "patron":
            desk.fill({"Patron's card": "1002"}).click("Show")
        expect(page.locator(".report tbody tr").first).to_be_visible()
        desk.look(f"report-{name}")


def test_a_refused_file_is_put_right_and_its_preview_shows_dollars(desk, server, lite_room, tmp_path):
    Office(lite_room).floor("swap-box", box="9-B", tray=500_000)
    desk.sign_in_with_password("301")
    page, file = desk.page, tmp_path / "counts.csv"
    page.goto(f"{server.url}/reports/drop")
    file.write_text("Can,Count,Counters\n9-A,oops,Cy\n")
    desk.click("Import counts").page.locator("input[type=file]").set_input_files(file)
    desk.click("Preview").fill({"Heading for Box": "Can"}).click("Preview")
    expect(page.get_by_role("alert")).to_contain_text("'oops' is not an amount")

    file.write_text("Can,Count,Counters\n9-A, $- ,Cy\n")
    desk.click("Preview")
    expect(page.get_by_role("alert")).to_contain_text("The file has changed. Choose it again.")
    page.locator("input[type=file]").set_input_files(file)
    expect(desk.click("Preview").page.locator("[data-preview] tbody")).to_contain_text("$0")
    desk.look("import-counts").fill({"Heading for Box": "Tin"})
    expect(page.locator("[data-preview]")).to_be_empty()
    expect(page.locator("[data-import]")).to_be_hidden()


def test_a_tray_is_counted_against_what_it_should_hold_and_its_variance_is_found_by_kind(desk, server):
    page = desk.sign_in_with_password("201").page
    page.goto(f"{server.url}/floor/tables/9/desk")
    desk.click("Count the tray")
    form = page.locator("details[open]")
    expect(form).to_contain_text("The tray should hold $5,000")
    for label, typed in (("Tray count", "4,000"), ("Their badge", "202"), ("Their PIN", "4444")):
        form.get_by_label(label).fill(typed)
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    desk.look("count-the-tray").click("Record the count")
    assert asked == ["$4,000 is $1,000 short of the $5,000 expected. Record that count?"]
    page.once("dialog", lambda dialog: dialog.accept())
    desk.click("Record the count")
    expect(page.locator(".outcome.warn")).to_be_visible()
    expect(page.locator("#done")).to_contain_text("$1,000 short of the $5,000 expected")
    desk.click("Reports").click("Exceptions", role="link")
    page.get_by_label("Kind").select_option("tray variance")
    desk.click("Show")
    expect(page.locator(".report tbody tr")).to_have_count(1)
    desk.look("exceptions-by-kind")
