"""Counting the drop."""

import io
from datetime import date

import openpyxl
import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.service import counts, rooms


def with_a_box_off(office):
    """Box 9-A holds $4."""
    office.deal()
    office.floor("swap-box", box="9-B", tray=500_000)
    return office.client()


def send(client, data, query=""):
    return client.open("POST", f"/api/v1/counts/import{query}", data=data, content_type="application/octet-stream").json


def drop(office):
    return office.rows("drop", "Box", "Computed", "Counted", "Over", "Counters", "Earlier counts", table="9")


def test_a_recount_leaves_the_first_figure_visible(office):
    client = with_a_box_off(office)
    office.deal()
    off, on = (f"/api/v1/tables/9/boxes/{placed}/counts" for (placed,) in office.rows("drop", "Placed", table="9"))
    short = {"amount": 350, "counters": "Ann, Bo"}
    assert office.client("201").post(off, short).status_code == 403
    assert client.post(on, short).status_code == 404
    client.post(off, short)
    assert drop(office) == [("9-A", 400, 350, -50, "Ann, Bo", ""), ("9-B", 400, None, None, "", "")]
    client.post(off, {"amount": 500, "counters": "Cy"})
    assert drop(office)[0] == ("9-A", 400, 500, 100, "Cy", "$3.50 by Ann, Bo")


def test_an_import_is_previewed_is_all_or_nothing_and_never_undoes_a_recount(office):
    client, first = with_a_box_off(office), "Box,Count,Counters\n9-a,3.50,Ann\nTotal,3.50,\n"
    assert send(client, first, "?preview=true")["added"] == 1
    assert "Row 4: No box '9-B'" in send(client, first + "9-B,1,Ann\n")["detail"]
    assert office.room.entries("box.counted") == []
    assert [send(client, first)["added"] for _ in range(2)] == [1, 0]
    assert send(client, "Box,Count,Counters\n9-A,4,Bo\n")["rows"][0]["recount"]
    assert "A recount of $4 has replaced this count" in send(client, first)["detail"]
    assert drop(office)[0] == ("9-A", 400, 400, 0, "Bo", "$3.50 by Ann")


def test_a_box_that_was_used_twice_needs_its_day(lite_office):
    with_a_box_off(lite_office)
    lite_office.room.clock.advance(days=1)
    for box in ("9-A", "9-B"):
        lite_office.floor("swap-box", box=box, tray=500_000)
    client = lite_office.client()
    assert "used 2 times" in send(client, "Box,Count,Counters\n9-A,4,Ann")["detail"]
    book = openpyxl.Workbook()
    book.active.append(["Gaming day", "Table", "Drop box", "Amount", "Counted by"])
    book.active.append([date(2025, 3, 8), 9, "9-A", 1234.5, "Ann"])
    book.save(file := io.BytesIO())
    assert [(row["day"], row["cents"]) for row in send(client, file.getvalue())["rows"]] == [("2025-03-08", 123_450)]


def test_a_date_is_read_in_the_rooms_order_unless_the_file_shows_another(lite_office):
    client = with_a_box_off(lite_office)

    def preview(*days):
        return send(client, "Box,Count,Counters,Day" + "".join(f"\n9-A,4,Ann,{day}" for day in days), "?preview=true")

    assert preview("3/7/2025")["rows"][0]["day"] == "2025-03-07"
    assert "as this row gives it: gaming day 2025-07-03" in preview("7/3/2025")["detail"]
    assert "could be 2025-03-07 or 2025-07-03, since '13/3/2025'" in preview("3/7/2025", "13/3/2025")["detail"]
    rooms.change(lite_office.room.service, None, date_order="day-first")
    assert preview("7.3.25")["rows"][0]["day"] == "2025-03-07"


@pytest.mark.parametrize(
    ("rows", "cents"),
    [
        ("Notes\n9-A,Ann,1,283.50", None),
        ("Notes\n9-A,Ann,35,50", None),
        ("Extra\n9-A,Ann,1,283\n9-A,Ann,1,", None),
        ('Notes\n9-A,Ann,"1,283.50",120', 128_350),
        ("Notes\n9-A,Ann,35.00,120", 3500),
        ("Expected\n9-A,Ann,350,350\nTotal,,350,", 35_000),
    ],
)
def test_an_amount_that_may_have_spilled_into_an_ignored_column_is_refused(lite_office, rows, cents):
    reply = send(with_a_box_off(lite_office), f"Box,Counters,Count,{rows}", "?preview=true")
    assert reply["rows"][0]["cents"] == cents if cents else reply["detail"].startswith("Row 2: Count could be")


def test_zero_in_the_accounting_format_is_a_count(lite_office):
    client = with_a_box_off(lite_office)
    assert send(client, "Box,Count,Counters\n9-A, $-   ,Ann", "?preview=true")["rows"][0]["cents"] == 0


def test_an_amount_is_read_rightly_or_refused(lite_office):
    client = with_a_box_off(lite_office)
    read = {'"$1,234.50"': 123_450, '"1.234,50"': 123_450, '"1,234"': 123_400, "57.99999999999999": 5800}
    refused = ["1.234", '"12.34,56"', "-4", "", "1,234.50", "1,234"]
    for written, cents in (read | dict.fromkeys(refused)).items():
        reply = send(client, f"Box,Count,Counters\n9-A,{written},Ann", "?preview=true")
        assert reply["rows"][0]["cents"] == cents if cents else "Row 2" in reply["detail"], written


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann Lee, Bo Cruz", ("Ann Lee", "Bo Cruz")),
        ("Ann and 陈 & Bo", ("Ann", "陈", "Bo")),
        ("Lee, Ann; Cruz, Bo", ("Lee, Ann", "Cruz, Bo")),
    ],
)
def test_counters_are_told_apart(text, names):
    assert counts.counters_in(text) == names


@pytest.mark.parametrize("text", ["", ",", "250"])
def test_a_count_needs_someones_name(text):
    with pytest.raises(Refusal, match="by name"):
        counts.counters_in(text)
