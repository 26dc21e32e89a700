"""Every form of a report says the same, and says what the log says."""

import csv
import io
import re
import unicodedata
import zipfile
from datetime import datetime
from decimal import Decimal

import openpyxl
import orjson
import pytest
from pypdf import PdfReader

from dealerassist.common.refusal import Refusal
from dealerassist.reports.exports import FORMS, REPORTS
from dealerassist.reports.formats import pdf_fonts, writers
from dealerassist.service import patron_changes


def csv_rows(file):
    return list(csv.DictReader(io.TextIOWrapper(file, encoding="utf-8-sig", newline="")))


def pdf_text(file):
    return "\n".join(page.extract_text() for page in PdfReader(file).pages)


def cents(values):
    return sum(Decimal(str(value or 0)) for value in values) * 100


def test_totals_agree_to_the_cent_in_every_form_and_with_the_log(office):
    office.eventful_day()
    closes = office.room.entries("round.settled", "round.voided", "round.corrected")
    stands = {(entry.table, entry.round): entry.data.get("figures", entry.data) for entry in closes}.values()
    fees = sum(each["collection"] for each in stands)
    wagered, staked = (
        sum(part["amount"] for each in stands for money in each[kind] for part in money["parts"])
        for kind in ("wagers", "banks")
    )
    bank = sum(bank["net"] for each in stands if each.get("ruling") for bank in each["ruling"]["banks"])
    assert (len(stands), fees % 100, bank) == (5, 50, 3100 - 5000 - 1250)
    logged = {
        "collections": {"Collected": fees, "Waived": 100},
        "drop": {
            "Computed": fees + 400,
            "Counted": 0,
            "Over": 0,
            "Given back": 400,
            "Not dropped": 0,
            "In play": 0,
            "Uncounted": fees + 400,
            "Fees": fees + 400,
            "Buy-ins": 0,
        },
        "rounds": {"Wagered": wagered, "Bank": bank, "Collection": fees, "Bonus bets": 0, "Commission": 0, "House": 0},
        "wagers": {"Amount": wagered + staked, "Net": 0, "Fees": fees},
    }
    for name, totals in logged.items():
        as_json, as_csv = orjson.loads(office.file(name, "json").read()), csv_rows(office.file(name, "csv"))
        heading, *cells = openpyxl.load_workbook(office.file(name, "xlsx"))["Report"].values
        for column, total in totals.items():
            at = heading.index(column)
            assert as_json["totals"][at] == sum(row[at] or 0 for row in as_json["rows"]) == total, (name, column)
            assert cents(row[column] for row in as_csv) == cents(row[at] for row in cells) == total, (name, column)
        printed = re.findall(r"-?\d+\.\d\d", pdf_text(office.file(name, "pdf")).split("Total")[1])
        assert [cents([each]) for each in printed] == list(totals.values()), name


def test_a_workbook_has_real_numbers_and_the_rooms_own_times(lite_office):
    lite_office.deal()
    heading, row = openpyxl.load_workbook(lite_office.file("rounds", "xlsx"))["Report"].values
    row = dict(zip(heading, row, strict=True))
    assert (row["Day"], row["Time"]) == (
        datetime.fromisoformat("2025-03-07"),
        datetime.fromisoformat("2025-03-07 10:00"),
    )
    assert (row["Table"], row["Round"], row["Bank"], row["Collection"]) == ("9", 1, -50, 4)


def test_any_name_comes_out_as_it_went_in_and_never_as_a_formula(lite_office):
    names = ["=1+1", "Nguyễn 陈", "김민준 Иван"]
    for patron, name in enumerate(names, 1):
        patron_changes.identify(lite_office.service, None, patron, name=name)
    lite_office.room.dealer().short_bank_round()
    assert {row["Patron"] for row in csv_rows(lite_office.file("wagers", "csv"))} == {"'=1+1", *names[1:]}
    sheet = openpyxl.load_workbook(lite_office.file("wagers", "xlsx"))["Report"]
    assert {(cell.value, cell.data_type) for cell in sheet["K"][1:]} == {(name, "s") for name in names}
    printed = "".join(pdf_text(lite_office.file("wagers", "pdf")).split())
    assert [name for name in names if name.replace(" ", "") not in printed] == []


def pdf_naming(office, name):
    patron_changes.identify(office.service, None, 1, name=name)
    office.room.dealer().short_bank_round()
    return office.file("wagers", "pdf")


@pytest.mark.parametrize("name", ["Đặng Thị Hường", "陳𨋢邨", "𠮷田 髙﨑 さくら", "Νίκος", "राम"])
def test_a_name_in_a_pdf_can_be_searched_for_and_needs_no_font_of_the_readers(lite_office, name):
    file = pdf_naming(lite_office, name)
    assert name.replace(" ", "") in "".join(pdf_text(file).split())

    not_embedded = set()

    def note_font(text, _matrix, _text_matrix, font, _size):
        if text.strip() and "/FontFile2" not in font.get("/FontDescriptor", {}):
            not_embedded.add(font["/BaseFont"])

    PdfReader(file).pages[0].extract_text(visitor_text=note_font)
    assert not_embedded == set()


def test_a_character_that_no_font_has_is_spelt_out_in_a_pdf(lite_office):
    text = pdf_text(pdf_naming(lite_office, "Aก陈🂡"))
    assert "A[U+0E01]陈[U+1F0A1]" in "".join(text.split())


@pytest.mark.parametrize("encoding", ["gbk", "big5hkscs", "shift_jis_2004", "cp949"])
def test_a_pdf_can_print_every_letter_of_a_national_character_set(encoding):
    characters = map(chr, range(0x30000))
    letters = [each for each in characters if unicodedata.category(each) == "Lo" and each.encode(encoding, "ignore")]
    assert len(letters) > 10_000
    assert [letter for letter in letters if pdf_fonts.printed(letter).text != letter] == []


@pytest.mark.parametrize("form", writers.MAX_ROWS)
def test_a_report_past_the_limit_is_refused_and_one_at_it_is_not(lite_office, monkeypatch, form):
    lite_office.deal()
    monkeypatch.setitem(writers.MAX_ROWS, form, 3)
    assert lite_office.file("wagers", form).read()
    monkeypatch.setitem(writers.MAX_ROWS, form, 2)
    with pytest.raises(Refusal, match=r"may have 2 rows.*as CSV"):
        lite_office.file("wagers", form)
    assert len(csv_rows(lite_office.file("wagers", "csv"))) == 3


def test_every_form_describes_its_columns_and_names_its_checkpoint(lite_office):
    lite_office.deal()
    report = orjson.loads(lite_office.file("drop", "json").read())
    files = zipfile.ZipFile(lite_office.file("drop", "zip"))
    about = openpyxl.load_workbook(lite_office.file("drop", "xlsx"))["About"]
    wanted = [f"{c.name}: {c.means}" for c in REPORTS["drop"].columns] + report["checkpoint"].split()
    for text in (
        files.read("drop.txt").decode(),
        "\n".join(row[0] or "" for row in about.values),
        pdf_text(lite_office.file("drop", "pdf")),
    ):
        assert [each for each in wanted if each not in text] == []
    assert int(report["checkpoint"].splitlines()[1]) == report["size"] == len(lite_office.room.entries())
    assert min(member.date_time[0] for member in files.infolist()) > 1980


def test_every_export_is_logged_with_who_asked_for_what(lite_office):
    client = lite_office.client()
    for form in ("csv", "zip", "json"):
        answer = client.get(f"/api/v1/reports/rounds?format={form}&table=9")
        assert answer.headers["Content-Disposition"].endswith(f"rounds-2025-03-07.{form}")
        assert "describedby" in answer.headers["Link"]
    assert client.get("/reports/rounds?table=9").status_code == 200
    assert [
        (entry.by, entry.data["what"], entry.data["form"], entry.data["scope"]["tables"])
        for entry in lite_office.room.entries("export.made")
    ] == [(lite_office.room.record("301").id, "rounds", form, ["9"]) for form in ("csv", "zip", "json", "screen")]


def test_a_dealer_gets_no_report(lite_office):
    client = lite_office.client("101")
    assert {client.get(f"/api/v1/reports/rounds?format={form}").status_code for form in FORMS} == {403}
