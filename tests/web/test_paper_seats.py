"""Whose seat is whose from one paper sheet to the next, and putting a wrong name right. Each log verifies."""

import csv

import pytest

from dealerassist.service import verifying
from tests.support.paper import API, SECOND, Floor
from tests.support.room import SIGNATURE, TABLE

OLD, NEW = 14, 20  # the tablet's patron in seat 4, and the holder of card 1020
SEAT_4_WINS = {"wager-4-1": "20", "hand-4": "win", "stake-1": "500 card 1001"}


@pytest.fixture
def room(lite_room):
    yield lite_room
    assert verifying.verify(lite_room.service).replayer.notes == []


@pytest.fixture
def dealer(room):
    dealer = room.dealer()
    dealer.do("sit", seat=4, patron=OLD)
    return dealer


@pytest.fixture
def floor(room, dealer):
    floor = Floor(room)
    floor.a_minute_passes()
    return floor


def in_seat_4(floor):
    return next(wager.parts[0].patron for wager in floor.last.wagers if wager.seat == 4)


def results(floor):
    """By the report that ratings are made from."""
    rows = csv.DictReader(floor.get(f"{API}/reports/sessions?format=csv").text.lstrip("\ufeff").splitlines())
    return {row["Patron"]: round(float(row["Result"]) * 100) for row in rows}


def form(floor):
    sheet = floor.issue()
    return floor.text(f"/floor/sheets/enter?sheet={sheet}&played_at={floor.room.clock():%Y-%m-%dT%H:%M:%SZ}")


def test_entering_a_sheet_does_not_make_the_next_one_forget_its_players(floor):
    typed = SEAT_4_WINS | {"stake-1": "500"}
    floor.type_in(typed | {"player-1": "new", "player-4": "card 1020", "played_at": floor.a_minute_passes()})
    banker = floor.last.banker.patron
    assert "sheet" in floor.type_in(typed | {"played_at": floor.a_minute_passes()})
    assert (floor.last.banker.patron, in_seat_4(floor)) == (banker, NEW)
    assert "Left empty, it is <b>Sample 1020</b>, as on sheet 2" in form(floor)


def test_a_seat_is_asked_about_if_the_tablet_has_been_used_since_a_sheet_that_disagrees(floor, dealer):
    floor.type_in(SEAT_4_WINS | {"player-4": "card 1020"})
    floor.a_minute_passes()
    dealer.do("sit", seat=7, patron=17)
    floor.a_minute_passes()
    refused = floor.type_in(SEAT_4_WINS)
    why = "Sheet 1 has Sample 1020, but the tablet has Sample 1014."
    assert (refused["field"], why in refused["detail"], why in form(floor)) == ("player-4", True, True)
    assert "sheet" in floor.type_in({})  # nobody plays there, so nobody is asked
    assert floor.type_in({"wager-2-2": "10 seat 4"})["field"] == "player-4"
    floor.type_in(SEAT_4_WINS | {"player-4": "card 1020"})
    floor.type_in(SEAT_4_WINS)
    assert in_seat_4(floor) == NEW


def test_a_program_that_does_not_ask_leaves_a_doubtful_seats_wager_unnamed(floor, dealer):
    floor.type_in({"player-4": "card 1020"})
    floor.a_minute_passes()
    dealer.do("leave", seat=4)
    round = {"wagers": [{"seat": 4, "parts": [{"amount": 2000}]}], "hands": [{"seat": 4, "hand": "win"}]}
    assert floor.enter(**round, ask_who=True)["code"] == "name-needed"
    floor.enter(**round)
    assert in_seat_4(floor) is None


def test_whoever_the_tablet_seats_after_a_sheet_has_that_seat(floor, dealer):
    floor.type_in({"player-4": "card 1020"})
    floor.a_minute_passes()
    dealer.do("leave", seat=4)
    dealer.do("sit", seat=4, patron=15)
    floor.type_in(SEAT_4_WINS)
    assert in_seat_4(floor) == 15


def test_a_sheets_players_are_gone_once_the_table_has_closed(floor, dealer):
    floor.type_in({"player-4": "card 1020"})
    floor.a_minute_passes()
    dealer.do("close-table", tray=0, supervisor=SIGNATURE)
    dealer.do("open-table", box="next", tray=0, supervisor=SIGNATURE)
    floor.a_minute_passes()
    page = form(floor)
    assert ("nobody is named" in page, "Sample 1020" in page) == (True, False)


def test_sheets_of_one_time_follow_their_numbers(floor):
    first = floor.issue(count=4)
    floor.enter(sheet=first + 1, players=[{"seat": 4, "patron": NEW}])
    floor.enter(sheet=first, players=[{"seat": 4, "patron": 15}])
    floor.enter(sheet=first + 3, players=[{"seat": 4, "patron": 16}])
    floor.enter(sheet=first + 2, wagers=[{"seat": 4, "parts": [{"amount": 2000}]}], hands=[{"seat": 4, "hand": "win"}])
    assert in_seat_4(floor) == NEW


def test_a_seat_is_asked_about_if_the_sheet_before_disagrees_and_has_a_later_time(floor):
    earlier = floor.a_minute_passes()
    floor.type_in({"player-4": "card 1020"})
    assert floor.type_in(SEAT_4_WINS | {"played_at": earlier})["field"] == "player-4"


def test_a_wager_booked_to_the_wrong_patron_is_given_to_the_right_one(floor):
    floor.type_in(SEAT_4_WINS | {"hand-2": "push"})
    assert results(floor)["Sample 1014"] == 2000
    at = f"/tables/{TABLE}/rounds/{floor.get(f'{API}/sheets/1').json['round']['number']}"
    page = floor.text(f"/floor{at}/what-if?wager-4-1=20 card 1020")
    assert "<td>Sample 1014</td><td><b>Sample 1020</b></td>" in page
    assert "Nobody is over or short" in page
    assert "own money" in floor.text(f"/floor{at}/what-if?wager-4-1=20 card 1001")
    changes = {"wagers": [{"seat": 4, "amounts": [2000], "patrons": [NEW]}]}
    body = {"latest": floor.get(API + at).json["round"]["latest"], "reason": "Wrong name", "changes": changes}
    assert floor.post(f"{API}{at}/corrections", body | SECOND).status_code == 201

    assert "The wager on seat 4 is booked to Sample 1020 instead." in floor.text(f"/floor{at}")
    assert results(floor) == {"Sample 1001": -2000, "Sample 1002": 0, "Sample 1014": 0, "Sample 1020": 2000}
    floor.type_in(SEAT_4_WINS)
    assert in_seat_4(floor) == NEW


def test_a_wager_whose_difference_was_paid_to_one_patron_is_not_rebooked_until_that_is_undone(floor):
    at = f"/tables/{TABLE}/rounds/{floor.enter()['round']}"
    changes = {"hands": [{"seat": 2, "hand": "push"}]}
    body = {"latest": floor.get(API + at).json["round"]["latest"], "reason": "A push", "changes": changes}
    floor.post(f"{API}{at}/corrections", body | SECOND)
    correction = floor.room.entries("round.corrected")[-1].seq
    for resolution, is_refused in (("recovered", True), ("open", False)):
        body = {"who": "seat 2", "resolution": resolution}
        floor.open("PUT", f"{API}/corrections/{correction}/resolution", json=body)
        assert ("Set that back" in floor.text(f"/floor{at}/what-if?wager-2-1=20 card 1020")) == is_refused
