"""No bar is lost without a word: not by an edit, an undone link, a new card or an import."""

import re
from datetime import timedelta

import pytest

from dealerassist.reports.definitions.exception_kinds import kind_of
from dealerassist.service import queries, verifying
from tests.support.evidence import FloorOffice
from tests.support.poker import poker_rules
from tests.support.room import TABLE
from tests.web.test_patrons import Desk, gaming_day, seat_a_guest
from tests.web.test_patrons import compliance as compliance
from tests.web.test_patrons import floor as floor


def exceptions(room, entry_type):
    return [kind and kind.name for kind in map(kind_of, room.entries(entry_type))]


def last_words(room, entry_type):
    entry = room.entries(entry_type)[-1]
    with room.database.read() as conn:
        return entry.event.words(queries.names(conn))


def listed_by_name(compliance, name):
    compliance.bars_from(f"Name\n{name}\n", kind="state")
    return compliance.bars()[-1][0]


def correct(desk, patron, **body):
    return desk.open("PATCH", f"/api/v1/patrons/{patron}/identity", json=body)


@pytest.mark.parametrize("kind", ["self-exclusion", "state"])
def test_only_compliance_replaces_an_excluded_persons_card_or_name(room, floor, compliance, kind):
    compliance.bar(3, kind=kind)
    for change in ({"card": "9003"}, {"card": None}, {"name": "Someone Else"}):
        for desk in (floor, Desk(room, "901")):
            refused = desk.change(3, **change)
            assert (refused.status_code, refused.json["field"]) == (403, *change)
    assert floor.post("/api/v1/patrons", {"name": "New", "card": "1003"}).status_code == 409
    assert set(exceptions(room, "command.refused")) == {"refusal"}

    assert correct(compliance, 3, card="1004").status_code == 409
    assert "card 1003 no longer is" in correct(compliance, 3, card="9003", name="Carla Diaz").json["message"]
    assert [floor.patron(3)[name] for name in ("name", "card", "barred")] == ["Carla Diaz", "9003", True]
    assert exceptions(room, "patron.identified") == ["barred record"]
    assert correct(compliance, 4, name="Not Barred").json["code"] == "bad-request"
    verifying.verify(room.service)


def test_a_correction_overwrites_nothing_that_compliance_did_not_see(floor, compliance):
    compliance.bar(3, kind="state")
    seen = compliance.seen("/floor/patrons/3", "correct_excluded")
    floor.change(3, is_staff=True)
    stale = compliance.send_form("/do/correct_excluded?patron=3", seen=seen, name="Carla Diaz", card="1003")
    assert stale.json["code"] == "stale-edit"


def test_a_linked_guests_exclusion_guards_the_holders_card(room, floor):
    guest = seat_a_guest(room.dealer())
    floor.bar(guest, kind="self-exclusion")
    floor.change(guest, card="1003")
    assert floor.change(3, card=None).status_code == 403


def test_the_floor_fills_in_an_excluded_guests_record(room, floor):
    guest = seat_a_guest(room.dealer())
    floor.bar(guest, kind="self-exclusion")
    for change in ({"name": "DIAZ, CARLA"}, {"card": "555"}, {"name": "Carla Díaz"}, {"is_staff": True}):
        assert floor.change(guest, **change).status_code == 200
    assert exceptions(room, "patron.identified") == ["barred record"] * 4


def test_a_record_under_the_rooms_own_bar_is_edited_and_that_is_an_exception(room, floor):
    floor.change(3, name="Carla Diaz")
    floor.bar(3)
    assert "card 1003 no longer is" in floor.change(3, card="9003", name="Carla Dias").json["message"]
    assert exceptions(room, "patron.identified") == [None, "barred record"]


def test_a_barred_namesake_is_named_wherever_a_patron_is_added_named_or_shown(room, floor, compliance):
    barred = listed_by_name(compliance, "PAUL L NEWMAN")
    added = floor.post("/api/v1/patrons", {"name": "Paul Newman", "card": "5555"}).json
    named = floor.change(seat_a_guest(room.dealer()), name="Newman, Paul").json
    for reply in (added, named):
        assert f"PAUL L NEWMAN (patron {barred}, no card) is barred: the state's bar" in reply["message"]
        assert reply["barred_namesakes"] == floor.patron(reply["id"])["barred_namesakes"] == [barred]
        assert f'href="/floor/patrons/{barred}"' in floor.get(f"/floor/patrons/{reply['id']}").text
    assert floor.get("/floor/patrons?q=newman").text.count("Barred namesake") == 2
    for query in ({"preview": True}, {}):
        imported = floor.post("/api/v1/patrons/import", data=b"Card,Name\n77,Paul Newman\n", query_string=query)
        assert "PAUL L NEWMAN" in imported.json["message"]
    for name in ("Paul Simon", "Paul", "Paul R Newman"):
        assert floor.post("/api/v1/patrons", {"name": name}).json["barred_namesakes"] == []
    assert floor.patron(barred)["barred_namesakes"] == []
    compliance.bar(barred, False, kind="state")
    assert floor.patron(added["id"])["barred_namesakes"] == []


def test_a_link_hides_no_barred_name(floor, compliance):
    barred = listed_by_name(compliance, "DAN KIM")
    floor.change(barred, card="1004")
    assert floor.post("/api/v1/patrons", {"name": "Dan Kim"}).json["barred_namesakes"] == [4]
    assert compliance.bars_from("Name\nDAN KIM\n", kind="state").json["added"] == 0
    for words in ("kim", "1004"):
        assert [bar["patron"] for bar in floor.get(f"/api/v1/bars?q={words}").json["items"]] == [barred]
        assert f"Barred as DAN KIM (patron {barred})" in floor.get(f"/floor/patrons/bars?q={words}").text
    assert "No barred person is found" in floor.get("/floor/patrons/bars?q=1005").text


@pytest.mark.parametrize("card", [None, "1005"])
def test_a_bar_that_goes_with_a_link_is_told_before_and_after_and_is_an_exception(room, floor, compliance, card):
    barred = listed_by_name(compliance, "DAN KIM")
    dan = f"DAN KIM (patron {barred})"
    assert floor.change(barred, card="1004").json["message"].startswith(f"{dan} is linked to Sample 1004. Both are")
    assert last_words(room, "patron.identified").startswith(f"{dan} is identified as Sample 1004.")
    for patron in (barred, 4):
        assert "bar off Sample 1004 (card 1004)" in floor.get(f"/floor/patrons/{patron}").text
    said = floor.change(barred, card=card).json["message"]
    assert said.startswith(f"{dan} is no longer linked to Sample 1004. That takes the state's bar off Sample 1004")
    assert last_words(room, "patron.unlinked") == (
        f"The link between {dan} and Sample 1004 is undone. That takes the state's bar off Sample 1004."
    )
    assert "dropped bar" in floor.get("/api/v1/reports/exceptions?kind=high&format=csv").text
    verifying.verify(room.service)


def test_undoing_a_link_drops_only_the_bars_that_a_person_has_no_equal_of(room, floor):
    guest = seat_a_guest(room.dealer())
    floor.bar(4, until="2090-01-01")
    for guests_last_day, freed in ((None, [f"Guest {guest}"]), ("2090-01-01", []), ("2091-01-01", ["Sample 1004"])):
        if guests_last_day:
            floor.bar(guest, until=guests_last_day)
        floor.change(guest, card="1004")
        assert re.findall(r"bar off (\w+ \d+)", floor.change(guest, card=None).json["message"]) == freed
    assert exceptions(room, "patron.unlinked") == ["dropped bar", "undone link", "dropped bar"]
    assert last_words(room, "patron.identified").startswith(f"Guest {guest} is identified as Sample 1004.")


@pytest.mark.parametrize(
    "footer", ["Total: 6", "TOTAL 6", "Total records: 6", "6 records", "Count: 6", "Page 1 of 2", "End of report"]
)
def test_the_last_line_of_a_list_of_names_is_nobody(compliance, footer):
    found = compliance.bars_from(f"Name\nAna Total\nJimmy Page\n{footer}\n", kind="state", preview=True).json
    assert [row["name"] for row in found["rows"]] == ["Ana Total", "Jimmy Page"]
    assert footer in found["message"]


def test_two_people_of_one_name_are_told_apart_by_their_birth_in_any_order(compliance):
    rows = ["PAUL NEWMAN,1/2/1950,2080-01-01", "PAUL NEWMAN,2/1/1950,", "DAN KIM,1/1/1970,"]
    found = compliance.bars_from("\n".join(["Name,DOB,Until", *rows]), kind="state").json
    names = ["PAUL NEWMAN (born 1/2/1950)", "PAUL NEWMAN (born 2/1/1950)", "DAN KIM"]
    assert [row["name"] for row in found["rows"]] == names
    for again in (rows[::-1], ["Paul Newman,02/01/1950,"]):
        assert compliance.bars_from("\n".join(["Name,DOB,Until", *again]), kind="state").json["added"] == 0
    assert [until for _, _, until in compliance.bars()] == ["2080-01-01", None, None]


def test_rows_that_are_taken_for_one_person_are_pointed_out(compliance):
    found = compliance.bars_from("Name\nPAUL NEWMAN\nNewman Paul\n", kind="state", preview=True).json
    assert found["added"] == 1 and "Row 3: Newman Paul is taken for the same person as in row 2" in found["message"]


def test_a_hold_at_a_poker_table_with_a_barred_seat_is_logged_found_and_verified(room, floor):
    poker = FloorOffice(room).table("P", poker_rules("holdem"), 4, 5, 6, badge="102")
    floor.bar(5)
    commands = "/api/v1/tables/P/commands"
    floor.post(f"{commands}/hold", {"version": poker.table.version, "complaint": "Short pot", "seat": 5})
    assert "Record the decision on the dispute" in floor.get("/tables/P/screen").text
    floor.post(f"{commands}/decide", {"version": poker.table.version, "decision": "It stands"})
    assert len(floor.found(patron=5, kind="dispute.decided")) == 1
    verifying.verify(room.service)


def test_seated_guests_are_listed_first_with_their_seats(room, floor):
    dealer = room.dealer()
    seated, gone = seat_a_guest(dealer, 2), seat_a_guest(dealer, 3)
    dealer.do("leave", seat=3)
    page = floor.get("/floor/patrons").text
    assert re.findall(r">Guest (\d+)<", page) == [str(seated), str(gone)]
    assert f"Table {TABLE}, seat 2" in page
    floor.change(seated, card="1004")
    assert f"Table {TABLE}, seat 2" in floor.get("/floor/patrons?q=1004").text


def test_a_patrons_page_leads_to_their_last_seven_days(room, floor):
    today = gaming_day(room).date
    for report in ("sessions", "patron"):
        address = f"/reports/{report}?patron=4&first={today - timedelta(6)}&last={today}"
        assert address.replace("&", "&amp;") in floor.get("/floor/patrons/4").text
        assert floor.get(address).status_code == 200
