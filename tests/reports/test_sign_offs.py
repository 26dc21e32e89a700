"""A sign-off keeps its tick only while the report is as its reviewer saw it."""

import re
from html import unescape

import pytest

from dealerassist.reports.formats import writers
from dealerassist.web.pages import reports

DAY = {"first": "2025-03-07", "last": "2025-03-07"}


def sign_off(office, report, **more):
    review = {"report": report, **DAY, "size": office.report(report)["size"], **more}
    return office.client().post("/api/v1/sign-offs", review)


def page(office, report, **query):
    answer = office.client().get(f"/reports/{report}", query_string=DAY | query, follow_redirects=True)
    assert answer.status_code == 200
    return unescape(answer.text)


def changes(office, report):
    shown = page(office, report).split('class="sign-off ')[1].split("</div>")[0]
    found = re.findall("<li>(.*?)</li>", shown)
    assert ("✓" in shown) == (not found)
    return found


def test_a_void_on_a_later_day_takes_the_tick_from_each_report_that_it_changes(office):
    office.deal()
    signed = ("collections", "rounds", "drop", "rotation", "exceptions", "access")
    for report in signed:
        assert sign_off(office, report, note="All <b>fine</b>").status_code == 201
    assert "Their note: “All <b>fine</b>”" in page(office, "drop")
    assert not any(changes(office, report) for report in ("collections", "rounds", "drop", "rotation"))
    office.room.clock.advance(days=1)
    office.deal(table="1")
    assert not changes(office, "collections")
    office.correct(1, None, return_collection=True)
    for report in ("collections", "rounds", "rotation"):
        assert changes(office, report) == ["Table 9, round 1 has been voided."]
    assert changes(office, "drop") == [
        "Table 9, round 1 has been voided, and has $4 in box 9-A.",
        "Table 1, round 1 has $4 in box 1-A.",
    ]


def test_a_later_count_round_or_exception_is_listed(office):
    office.deal()
    office.floor("swap-box", box="9-B", tray=500_000)
    for report in ("drop", "rounds", "exceptions"):
        sign_off(office, report)
    office.client().post("/api/v1/counts/import", data="Box,Count,Counters\n9-A,3,Ann")
    assert changes(office, "drop") == ["Box 9-A of table 9 has been counted at $3."]
    office.deal()
    assert changes(office, "rounds") == ["1 more round has closed."]
    dealer = office.room.dealer()
    for _ in range(11):
        dealer.refused("close")
    assert changes(office, "exceptions")[10:] == ["And more."]


def test_a_day_that_has_not_begun_cannot_be_signed_off(lite_office):
    assert "2025-03-08 has not begun" in sign_off(lite_office, "drop", last="2025-03-08").json["detail"]
    assert "Sign it off" not in page(lite_office, "drop", last="2025-03-08")


def test_the_rows_are_paged_and_the_last_page_signs_off_what_the_first_saw(lite_office, monkeypatch):
    for module in (writers, reports):
        monkeypatch.setattr(module, "ON_SCREEN", 2)
    for _ in range(3):
        lite_office.deal()
    first = page(lite_office, "rounds")
    as_of = re.search(r'page=2&as_of=(\d+)" rel="next"', first)[1]
    last = page(lite_office, "rounds", page=2, as_of=as_of)
    assert [each.count("<tr><td") for each in (first, last)] == [2, 1]
    assert ['name="size"' in each for each in (first, last)] == [False, True]
    assert f'name="size" value="{as_of}"' in last


def test_the_drops_totals_add_up_while_a_box_is_uncounted(lite_office):
    lite_office.deal()
    lite_office.floor("swap-box", box="9-B", tray=500_000)
    lite_office.deal()
    lite_office.client().post("/api/v1/counts/import", data="Box,Count,Counters\n9-A,3,Ann")
    report = lite_office.report("drop")
    totals = {column["name"]: total for column, total in zip(report["columns"], report["totals"], strict=True)}
    assert [totals[name] for name in ("Computed", "Counted", "Over", "Uncounted")] == [800, 300, -100, 400]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/v1/sign-offs", {"report": "drop", **DAY, "size": 10**6}),
        ("/api/v1/tables/9/boxes/1/counts", {"amount": 1, "counters": "Ann"}),
        ("/api/v1/sessions", {"badge": "301", "password": "not the password"}),
        ("/api/v1/sessions", {"badge": "999999", "password": "not the password"}),
        ("/api/v1/staff/1/unlock", {}),
    ],
)
def test_a_refusal_is_counted_once(lite_office, path, body):
    client, room = lite_office.client(), lite_office.room
    assert client.post(path, body).status_code >= 400
    logged = room.entries("command.refused") + room.entries("login.failed")
    assert len(logged) + sum(room.service.unlogged_refusals.drain().values()) == 1
