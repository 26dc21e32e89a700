"""Files that could be misread."""

import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import example, given
from hypothesis import strategies as st

from dealerassist.reports.formats.imported_rows import ImportedRows
from dealerassist.reports.import_columns import PATRONS
from tests.support.client import Client, app_for


@pytest.fixture
def preview(lite_room):
    admin = Client(app_for(lite_room), lite_room.token("901").token)
    return lambda data, query="": admin.post(f"/api/v1/patrons/import?preview=true{query}", data=data).json


def workbook(card, shown="General"):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Card", "Name", "Account"])
        sheet.write(1, 0, card, book.add_format({"num_format": shown}))
        sheet.write_row(1, 1, ["Lee", 10**17])
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (b'Card,Name\n5001,"Lee\n5002,Ann\n', "Row 2 cannot be read"),
        (b"Card,Name\n5001,Lee, Ann\n", "Row 2 has more cells"),
        (b"Card,Name,\n5001,Lee, Ann\n", "Row 2 has more cells"),
        (workbook(1234567890123450), "Row 2: Card is a number of more than 15 digits"),
        (b"Card,Name,Phone\n5001,Lee, Ann\n", "Row 2: 'Lee, Ann' could be one cell or two"),
        (b"Card,Name,Surname\n5001,Ann,Lee\n", "Row 1 has Last name beside Name"),
        (b"Card,Name\n6.01235E+11,Lee\n", "Nothing is imported.\nRow 2: 6.01235E+11 has lost digits"),
        ("Card,Name\n5,Lee".encode("utf-16-le"), "The file is neither XLSX nor text"),
    ],
    ids=["open quote", "wide row", "blank heading", "rounded", "comma", "half a name", "exponent", "no mark"],
)
def test_what_would_be_misread_is_refused(preview, data, fault):
    assert preview(data)["detail"].startswith(fault)


@pytest.mark.parametrize(
    ("data", "card"),
    [
        (b'"Card";"Name"\n"5001";"Lee";\n', "5001"),
        (workbook(5001), "5001"),
        (workbook(5001, "000000"), "005001"),
        (workbook(5001, r"0000\-0000"), "00005001"),
        (workbook("1234567890123456"), "1234567890123456"),
        (workbook(553, "00000000;@"), "00000553"),
        (workbook(553, "[$-409]000000_)"), "000553"),
        (workbook(553, "0.00"), "553"),
        (b'Card,Name\n="000553",Lee', "000553"),
        (b'Card,Name\n"=""000553""",Lee', "000553"),
    ],
    ids=["quoted", "number", "padded", "grouped", "text", "sections", "locale", "decimals", "formula", "in quotes"],
)
def test_a_card_is_read_as_it_is_shown(preview, data, card):
    assert [(row["card"], row["name"]) for row in preview(data)["rows"]] == [(card, "Lee")]


def test_the_preview_names_the_columns_that_it_ignores(preview):
    assert preview(b"Card,Name,Employer\n5001,Lee,Test Co.\n")["message"].endswith("are ignored: 'Employer'.")


def people(reply):
    return [(row["card"], row["name"]) for row in reply["rows"]]


def sheets(hidden=(), **by_name):
    """A tuple is a formula and its stored result."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in by_name.items():
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write_formula(row, column, cell[0], None, cell[1])
                    else:
                        sheet.write(row, column, cell)
    return out.getvalue()


def rewritten(data, *changes):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return out.getvalue()


HEADER = ["Card", "Name"]
NAMES = st.text("abcdeABCDE '-éñüçÅøßÉÑã\u2019", min_size=1, max_size=12).map("A{}z".format)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])


@example(["AabAãz"], "utf-8", ",")
@given(st.lists(NAMES, min_size=1, max_size=6), ENCODINGS, st.sampled_from(",;\t"))
def test_names_survive_each_way_that_excel_saves_text(names, encoding, separator):
    text = "".join(f"{card}{separator}{name}\r\n" for card, name in [HEADER, *enumerate(names)])
    assert [cells[1] for _, cells in ImportedRows(text.encode(encoding), PATRONS)] == names


def test_every_visible_sheet_is_read_and_the_others_are_named(preview):
    old, east, west = [HEADER, [1, "Old"]], [HEADER, [2, "Lee\r\nAnn"]], [["West"], HEADER[::-1], ["Bo", 3]]
    reply = preview(sheets(["Old"], Old=old, East=east, About=[["Made in May"]], Empty=[], West=west))
    assert people(reply) == [("2", "Lee Ann"), ("3", "Bo")]
    assert reply["message"].endswith("and are left out: 'About'. These sheets are hidden, and are left out: 'Old'.")
    clash = preview(sheets(East=east, West=[HEADER, [2, "Bo"]]))["detail"]
    assert "Row 2 of sheet 'West': card 2 is in row 2 of sheet 'East'" in clash
    assert preview(sheets(["Old"], Old=old, About=[["May"]]))["detail"].endswith("hidden, and are left out: 'Old'.")


def test_a_formula_counts_only_if_it_has_been_calculated(preview):
    unknown = "Row 2: Card is a formula that was never calculated"
    zero = sheets(One=[HEADER, [("=1-1", 0), "Lee"]])
    assert preview(zero)["detail"].startswith(unknown)
    assert people(preview(rewritten(zero, (b' fullCalcOnLoad="1"', b"")))) == [("0", "Lee")]
    assert people(preview(sheets(One=[HEADER, [("=1+1", 2), "Lee", ("=1+1", 0)]]))) == [("2", "Lee")]
    book = openpyxl.Workbook()
    book.active.append([*HEADER, "Company"])
    book.active.append([5, "Lee", "=A1"])
    book.save(file := io.BytesIO())
    assert preview(file.getvalue())["detail"].startswith(unknown.replace("Card", "Company"))


@pytest.mark.parametrize(
    "data", [sheets(One=[HEADER, [5, ("=NA()", "#N/A")]]), b"Card,Name\n5,#N/A"], ids=["xlsx", "csv"]
)
def test_an_error_cell_is_no_name(preview, data):
    assert preview(data)["detail"] == "Row 2: Name is an error cell, #N/A."


def test_strict_open_xml_is_read(preview):
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    data = rewritten(
        sheets(One=[HEADER, [5, "Lee"]]),
        (usual + b"spreadsheetml/2006/main", strict + b"spreadsheetml/main"),
        (usual + b"officeDocument/2006/relationships", strict + b"officeDocument/relationships"),
    )
    assert people(preview(data)) == [("5", "Lee")]


@pytest.mark.parametrize(
    ("data", "query"),
    [
        ("Card #,Last Name,First Name\n5,Lee,Ann", ""),
        ("CARD_NO,First,MI,Surname\n5,Ann,,Lee", ""),
        ("Player ID,Card,Name,First name,Last name\n77,5,Ann Lee,A,L", ""),
        ("Patron #,Patron\n5,Ann Lee", ""),
        ("Acct,Who\n5,Ann Lee", "&card_column=acct&name_column=Who"),
        ("Card,Acct,Name,Family\n77,5,Ann,Lee", "&card_column=Acct&first_name_column=Name&last_name_column=Family"),
    ],
)
def test_columns_are_found_by_their_usual_headings_or_as_the_user_says(preview, data, query):
    assert people(preview(data, query)) == [("5", "Ann Lee")]


def test_a_header_that_is_not_understood_is_shown_with_what_it_lacks(preview):
    assert preview("Our patrons\nAcct,Name\n5,Lee")["detail"].endswith(
        "The nearest row has 'Acct', 'Name'. Add these columns, or say which they are: Card."
    )
    assert preview("Card,Name\n5,Lee", "&company_column=Firm")["detail"].endswith("'Firm' for Company.")
    assert "two columns for Card: 'Card' and 'Card #'" in preview("Card,Card #,Name\n5,6,Lee")["detail"]
    assert people(preview("Card,Card #,Name\n5,6,Lee", "&card_column=Card %23")) == [("6", "Lee")]


def test_a_card_that_differs_only_by_leading_zeros_is_pointed_out(preview):
    message = preview("Card,Name\n001001,Lee\n07,Bo\n7,Cy")["message"]
    assert "Row 2: card 001001 differs only by leading zeros from 1001, which is on record." in message
    assert "Row 4: card 7 differs only by leading zeros from 07, which is in row 3." in message


@pytest.mark.parametrize(
    ("data", "remark"),
    [
        ("Name,Card\nLee,5\nGrand Total:,1", "totals or footers, and are left out: 'Grand Total:'."),
        ("Card,Name\n5.0,Lee\nTotal members: 1,\nPage 1 of 1", "left out: 'Total members: 1', 'Page 1 of 1'."),
        (sheets(One=[HEADER, [5, "Lee", "Ann"]]), "ignored: 'column C'."),
        ("Card, Name, Note\n5, Lee, Café".encode("cp1252"), "It is read as Windows-1252."),
        (sheets(One=[HEADER, [5, "Lee"]], Two=[HEADER, [5, "Lee"]]), "several sheets: 'One' 1, 'Two' 1."),
    ],
    ids=["total", "footers", "no heading", "encoding", "sheets"],
)
def test_the_preview_says_what_it_left_out_or_assumed(preview, data, remark):
    reply = preview(data)
    assert people(reply) == [("5", "Lee")]
    assert remark in reply["message"]


def test_a_word_for_no_value_does_not_make_a_patron_a_third_party(preview):
    rows = preview("Card,Name,Company,Badge\n5,Lee,NULL,NULL\n6,Bo,N/A,-")["rows"]
    assert [bool(row["company"] or row["badge"]) for row in rows] == [False, False]
