"""Files that could be misread."""

import io

import pytest
import xlsxwriter

from tests.support.client import Client, app_for


@pytest.fixture
def preview(lite_room):
    admin = Client(app_for(lite_room), lite_room.token("901").token)
    return lambda data: admin.post("/api/v1/patrons/import?preview=true", data=data).json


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
        (workbook(1234567890123450), "Row 2 has a number of more than 15 digits"),
    ],
    ids=["open quote", "wide row", "blank heading", "rounded"],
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
    ],
    ids=["quoted", "number", "padded", "grouped", "text"],
)
def test_a_card_is_read_as_it_is_shown(preview, data, card):
    assert [(row["card"], row["name"]) for row in preview(data)["rows"]] == [(card, "Lee")]


def test_the_preview_names_the_columns_that_it_ignores(preview):
    assert preview(b"Card,Name,Employer\n5001,Lee,Test Co.\n")["message"].endswith("are ignored: 'Employer'.")
