"""Sheets with bonus bets, a coup, or a player's bank at a house table. Each leaves a log that verifies."""

import re

import pytest

from dealerassist.service import verifying
from tests.support.closed_rounds import API, BetsOffice, bet, hand, line, wager

FORTUNE = {
    **{"dice": "9", "banker_seat": "1", "stake-1": "500", "wager-2-1": "25", "wager-3-1": "20"},
    **{"hand-2": "win", "hand-3": "lose", "bet-2-fortune": "5", "bet-3-fortune": "5", "bet-3-ace-high": "5"},
    "line-2-fortune": "flush",
}
BACCARAT = {"coup": "banker", "wager-1-1": "P 20", "bet-1-tie": "5", "wager-14-1": "banker 100"}
TURN = {
    **{"dice": "9", "banker_seat": "3", "stake-1": "200", "house": "40", "hand-1": "lose"},
    **{"wager-2-1": "60", "hand-2": "lose", "bet-2-fortune": "5", "line-2-fortune": "flush"},
}


@pytest.fixture
def office(lite_room):
    yield BetsOffice(lite_room)
    assert verifying.verify(lite_room.service).replayer.notes == []


def last(office):
    return office.room.entries("round.settled")[-1]


@pytest.mark.parametrize(
    ("deal", "table", "boxes"), [("fortune", "F", FORTUNE), ("baccarat", "C", BACCARAT), ("players_turn", "H", TURN)]
)
def test_a_sheet_is_ruled_as_the_same_round_at_the_table(office, deal, table, boxes):
    getattr(office, deal)()
    live, gained = last(office).data, office.tray(table).play
    assert "is entered" in office.type_in(table, boxes)["message"]
    for name in ("wagers", "banks", "ruling", "collection"):
        assert last(office).data[name] == live[name]
    assert office.tray(table).play == 2 * gained
    sheet = office.sheet(table)
    printed = office.client.get(f"/floor/sheets?first={sheet}").text
    when = {"sheet": sheet, "played_at": office.room.clock().isoformat()}
    form = office.client.get("/floor/sheets/enter", query_string=when).text
    on_paper, in_the_form = ({*re.findall(r'data-box="(.+?)"', page)} for page in (printed, form))
    assert on_paper == in_the_form >= boxes.keys()


def test_what_the_dealer_wrote_is_held_against_a_seats_bets_and_the_bankers_result(office):
    office.players_turn()
    refused = office.type_in("H", TURN | {"paid-2": "-60"})
    assert (refused["field"], "$40" in refused["detail"]) == ("paid-2", True)
    forgot_the_commission = TURN | {"paid-2": "-40", "paid-3": "100"}
    assert office.type_in("H", forgot_the_commission)["field"] == "paid-3"
    office.type_in("H", forgot_the_commission | {"keep_discrepancies": "on"})
    assert last(office).data["late"]["discrepancies"] == [{"seat": 3, "written": 10_000, "due": 9500}]


def test_a_sheet_at_a_house_table_has_all_of_a_players_turn_or_none(office):
    office.players_turn()
    for left_out in ("banker_seat", "stake-1", "house"):
        assert office.type_in("H", TURN | {left_out: ""})["field"] == left_out
    assert office.type_in("H", TURN | {"house": "co-bank"})["field"] == "hand-1"
    office.type_in("H", TURN | {"house": "co-bank", "hand-1": "", "declined-2": "yes", "paid-3": "28.50"})
    assert last(office).data["ruling"]["house"] == {"net": 1150}
    office.type_in("H", {"dice": "9", "banker_seat": "3", "stake-1": "40", "house": "40", "hand-1": "win"})
    assert (last(office).data["wagers"], last(office).data["late"]["flags"]) == ([], [])
    office.type_in("H", {"dice": "9", "wager-2-1": "20", "hand-2": "lose"})
    assert last(office).data["banker"]["patron"] is None
    assert office.room.entries("outage.noted") == []
    office.blackjack()
    assert office.enter("J", wagers=[wager(2, 2000)], house={"wager": 1000})["field"] == "house"


def test_a_line_that_a_sheet_gives_once_holds_at_every_seat(office):
    office.blackjack()
    boxes = {"wager-2-1": "20", "hand-2": "surrender", "wager-3-1": "20", "wager-3-2": "10 new", "hand-3": "win"}
    boxes |= {"bet-2-buster": "5", "bet-3-buster": "2 back 1", "line-0-buster": "5-cards"}
    assert "is entered" in office.type_in("J", boxes | {"paid-2": "20", "paid-3": "42"})["message"]
    assert office.type_in("J", boxes | {"bet-2-buster": "5 + 5"})["field"] == "bet-2-buster"
    assert office.type_in("J", boxes | {"bet-4-buster": "5"})["field"] == "bet-4-buster"
    body = {"wagers": [wager(2, 2000), wager(3, 2000)], "hands": [hand(2, "win"), hand(3, "win")]}
    body |= {"bets": [bet(2, "buster", 500), bet(3, "buster", 500)]}
    differing = [line(2, "buster", "3-cards"), line(3, "buster", "nothing")]
    assert office.enter("J", lines=differing, **body)["code"] == "impossible-hand"


def test_face_ups_push_on_a_sheet_needs_no_seats_result_and_pays_the_ace_high_bonus(office):
    office.fortune()
    boxes = FORTUNE | {"hand-2": "", "hand-3": "", "pushes": "yes", "paid-2": "20", "paid-3": "20"}
    assert "is entered" in office.type_in("F", boxes)["message"]


def test_a_full_table_of_fourteen_is_entered_and_corrected(office):
    office.baccarat()
    seats = range(1, 15)
    boxes = {f"wager-{seat}-{spot}": "p 10" if spot == 1 else "b 10 new" for seat in seats for spot in (1, 2, 3)}
    for seat in seats:
        boxes |= {f"player-{seat}": "new", f"bet-{seat}-panda-8": "1", f"paid-{seat}": "15"}
    assert office.type_in("C", boxes)["field"] == "coup"
    number = office.type_in("C", boxes | {"coup": "panda-8"})["round"]
    assert office.client.get(f"{API}/tables/C/rounds/{number}").json["round"]["wagered"] == 14 * 3100
    page = office.text(f"/floor/tables/C/rounds/{number}/what-if", office.boxes("C", number) | {"coup": "tie"})
    assert "The coup Panda 8 Tie" in page
