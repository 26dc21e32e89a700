"""What two people see when they sign a correction, settle its differences, or record a dispute."""

import re

import pytest

from dealerassist.demo import sample
from dealerassist.service import verifying
from tests.support.paper import API, SECOND, Floor
from tests.support.room import TABLE, Dealer

ROUND, PAGE = f"{API}/tables/{TABLE}/rounds/1", f"/floor/tables/{TABLE}/rounds/1"


@pytest.fixture
def floor(lite_room):
    """Seat 2 lost $25, and seat 3 pushed."""
    dealer = lite_room.dealer().to_the_dice()
    dealer.do("dice", total=9)
    dealer.do("read", seat=3, hand="push")
    dealer.do("read", seat=2, hand="lose")
    dealer.do("close")
    yield Floor(lite_room)
    assert verifying.verify(lite_room.service).replayer.notes == []


def correct(floor, seat, hand):
    body = {"latest": floor.get(ROUND).json["round"]["latest"], "reason": "The camera"}
    return floor.post(f"{ROUND}/corrections", body | {"changes": {"hands": [{"seat": seat, "hand": hand}]}} | SECOND)


def reasons(floor):
    return {row["seat"]: row["reason"] for row in floor.get(ROUND).json["current"]["ruling"]["settlements"]}


def resolutions(floor):
    return {each["who"]: each["resolution"] for each in floor.get(ROUND).json["differences"]}


def test_a_result_is_put_down_to_the_dealer_only_if_the_dealer_read_it(floor):
    assert "read a win" not in floor.text(f"{PAGE}/what-if?hand-3=win")
    correct(floor, 3, "win")
    assert reasons(floor) == {3: "A correction gives a win.", 2: "The dealer read a loss."}
    assert correct(floor, 3, "win").json["code"] == "no-change"
    correct(floor, 2, "push")
    assert reasons(floor) == {3: "A correction gives a win.", 2: "A correction gives a push."}
    correct(floor, 3, "Push")
    assert reasons(floor)[3] == "The dealer read a push."


@pytest.mark.parametrize(
    ("query", "can_sign"),
    [
        ("", False),
        ("hand-3=win", True),
        ("hand-3=win&edit", False),
        ("hand-3=wn", False),
        ("void", True),
        ("void&edit", False),
    ],
)
def test_a_page_that_can_be_signed_has_no_figure_to_edit(floor, query, can_sign):
    page = floor.get(f"{PAGE}/what-if?{query}").text
    boxes = set(re.findall(r'<(?:input|select)(?![^>]*type="hidden")[^>]* name="(.+?)"', page))
    if can_sign:
        assert boxes == {"resolution", "reason", "second_badge", "second_pin"}
    else:
        assert ("hand-3" in boxes, "second_pin" in boxes) == (True, False)


def test_those_who_sign_are_shown_each_figure_that_changes(floor):
    page = floor.text(f"{PAGE}/what-if?hand-3=win&hand-2=lose&wager-2-1=30&stake-1=100&ruling-2=foul&dice=10")
    assert re.findall(r'<th scope="row">([^<]+)</th><td>([^<]+)</td><td><b>([^<]+)', page) == [
        ("The dice", "9", "10"),
        ("The ruling on seat 2", "none", "foul: lose"),
        ("Seat 3's hand", "push", "win"),
        ("The wager on seat 2", "$25", "$30"),
    ]


def test_a_poker_correction_lists_its_changes_too(floor):
    floor.tally("11")
    page = floor.text(f"/floor/tables/11/rounds/sheet-1/what-if?waiver-0-1={sample.WAIVERS[0]}")
    assert f"The waiver for the hand</th><td>none</td><td><b>{sample.WAIVERS[0]}" in page


def test_several_differences_are_settled_together_or_not_at_all(floor):
    correct(floor, 3, "win")
    shown = floor.get(ROUND).json
    entry = shown["round"]["latest"]

    def settle(how, **headers):
        listed = [{"correction": entry, "who": who, "resolution": each} for who, each in how.items()]
        return floor.open("PUT", f"{ROUND}/resolutions", headers, json={"differences": listed})

    assert settle({"seat 3": "recovered", "seat 7": "recovered"}).status_code == 404
    assert settle({"seat 3": "open"}).json["code"] == "no-change"
    assert set(resolutions(floor).values()) == {"open"}
    boxes = {f"settled-{entry}-wager-3-1": "paid-by-house", f"settled-{entry}-bank-1": "written-off"}
    seen = floor.seen(PAGE, "resolve_differences")
    assert floor.send_form(f"/do/resolve_differences?table={TABLE}&round=1", seen=seen, **boxes).status_code == 200
    assert resolutions(floor) == {"seat 3": "paid-by-house", "bank 1": "written-off"}
    assert settle({"seat 3": "open"}, **{"If-Match": shown["etag"]}).status_code == 412


def test_a_disputes_seat_is_one_that_the_table_had_in_that_round(lite_room, floor):
    dealer = Dealer(lite_room, lite_room.token("101").actor, TABLE)
    for seat in (1, 2, 3):
        dealer.do("leave", seat=seat)
    admin = {"Authorization": f"Bearer {lite_room.token('901').token}"}
    reply = floor.open("PATCH", f"{API}/tables/{TABLE}/rules", admin, json={"game": "double-hand-poker"})
    assert reply.status_code == 200
    assert lite_room.table().seat_count == 7

    def dispute(seat):
        return floor.post(f"{ROUND}/disputes", {"seat": seat, "complaint": "Short", "decision": "It stands"})

    assert [dispute(seat).status_code for seat in (8, None, 9, 55)] == [201, 201, 400, 400]
    assert dispute(55).json["field"] == "seat"
