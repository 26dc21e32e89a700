"""Every report of a whole week, in every format, against books that were kept apart from the product."""

import io
import re
import zipfile
from collections import Counter
from datetime import timedelta
from decimal import Decimal

import openpyxl
import orjson
import pytest

from dealerassist.reports import exports
from dealerassist.reports.exports import FORMS, REPORTS
from dealerassist.reports.report import Scope
from dealerassist.service import verifying
from tests.reports.test_formats import csv_rows, pdf_text
from tests.support import packets
from tests.support.evidence import unpacked
from tests.support.week import FIRST_DAY, LAST_DAY, Week

pytestmark = pytest.mark.slow


def exported(week, name, form):
    exports.write(week.room.service, exports.Job(name, form, Scope(FIRST_DAY, LAST_DAY)), out := io.BytesIO())
    out.seek(0)
    return out


def totals(week, name, form):
    """Of each totalled column, in cents. They are summed from the rows, except in a PDF."""
    file, columns = exported(week, name, form), REPORTS[name].columns
    totalled = [column for column in columns if column.totalled]
    if form == "pdf":
        printed = re.findall(r"-?\d+(?:\.\d\d)?", pdf_text(file).rpartition("Total")[2])[: len(totalled)]
        rows = [dict(zip((column.name for column in totalled), printed, strict=True))]
    elif form == "csv":
        rows = csv_rows(file)
    elif form == "zip":
        rows = csv_rows(io.BytesIO(zipfile.ZipFile(file).read(f"{name}.csv")))
    else:
        cells = (
            orjson.loads(file.read())["rows"]
            if form == "json"
            else [*openpyxl.load_workbook(file)["Report"].values][1:]
        )
        rows = [{column.name: cell for column, cell in zip(columns, row, strict=True)} for row in cells]
    found = {}
    for column in totalled:
        total = sum(Decimal(str(row[column.name] or 0)) for row in rows)
        found[column.name] = total * 100 if column.kind == "money" and form != "json" else total
    return found


@pytest.mark.parametrize("seed", [1, 2])
def test_a_week_reconciles_to_the_cent_in_every_report_and_format(tmp_path, url, seed):
    week = Week(tmp_path / "data", url, seed)
    for name in {name for name, _ in week.books}:
        expected = {column: cents for (report, column), cents in week.books.items() if report == name}
        found = totals(week, name, "json")
        assert {column: found[column] for column in expected} == expected, name
        for form in FORMS:
            assert totals(week, name, form) == found, (name, form)

    drop = totals(week, "drop", "json")
    assert drop["Computed"] == drop["Counted"] - drop["Over"] + drop["Uncounted"]
    kept = drop["Computed"] - drop["Given back"] + drop["Not dropped"] - drop["In play"]
    assert kept == totals(week, "collections", "json")["Collected"]

    kinds = Counter(row["Kind"] for row in csv_rows(exported(week, "exceptions", "csv")))
    assert {kind: kinds[kind] for kind in week.exceptions} == week.exceptions
    assert all(week.exceptions.values()), "The week has too little in it."
    assert verifying.verify(week.room.service).replayer.unchecked == []
    week.room.database.close()


def test_a_packet_of_two_days_and_three_tables_verifies_and_has_nothing_of_the_fourth(tmp_path, url):
    week = Week(tmp_path / "data", url, seed=3)
    packets.export(week.room, FIRST_DAY, tables="ZT", case="Another case")
    packet = packets.export(
        week.room, FIRST_DAY + timedelta(days=2), FIRST_DAY + timedelta(days=3), "A,H,P", notes=True
    )
    assert packet.said(tmp_path).startswith("The log holds: ")
    for name in ("trays", "jackpot", "third-parties"):
        assert packet.rows(f"reports/{name}.csv")
    readable = [unpacked(data) for name, data in packet.files.items() if not name.endswith((".whl", ".pdf"))]
    assert not re.search(rb'[" ,]ZT[-" ,]|Another case|Patron [78]', b"".join(readable))
    week.room.database.close()
