"""Bonus bets, sides and a player's turn at a house table, in the reports and on the floor's pages."""

import pytest

from dealerassist.service import patrons
from tests.reports.office import Office
from tests.support import packets
from tests.support.closed_rounds import API, BetsOffice, line


@pytest.fixture
def floor(lite_room):
    return BetsOffice(lite_room)


@pytest.fixture
def office(lite_room):
    return Office(lite_room)


def test_each_bonus_bet_and_envy_is_a_named_row_apart_from_its_wager(floor, office):
    floor.fortune()
    floor.correct("F", 1, lines=[line(2, "fortune", "four-of-a-kind")])
    assert office.rows("wagers", "Kind", "Seat", "Bet", "Line", "Amount", "Result", "Net", "Fees") == [
        ("wager", 2, "", "", 2500, "win", 2500, 100),
        ("bonus", 2, "Fortune", "Four of a kind", 500, "win", 12_500, 0),
        ("wager", 3, "", "", 2000, "lose", -2000, 100),
        ("bonus", 3, "Ace-high", "", 500, "lose", -500, 0),
        ("bonus", 3, "Fortune", "", 500, "lose", -500, 0),
        ("bonus", 3, "Envy", "", 0, "win", 500, 0),
        ("bank", 1, "", "", 50_000, "", -12_500, 200),
    ]
    played = office.rows("sessions", "Hands", "Wagered", "Bonus bets", "Result", patron=3)
    assert played == [(1, 3000, 1000, -2500)]
    assert office.rows("rounds", "Wagered", "Bonus bets", "Bank", "House") == [(6000, 1500, -12_500, None)]
    floor.void("F", 1)
    assert office.rows("patron", "Bet", "Amount", "Net", patron=2) == [("", 2500, 0), ("Fortune", 500, 0)]


def test_a_round_says_what_the_house_won_and_a_wager_its_side(floor, office):
    floor.baccarat(), floor.players_turn()
    rounds = office.rows("rounds", "Wagered", "Bank", "Commission", "House")
    assert rounds == [(12_500, -7500, 500, -7000), (4000, 0, 0, 0), (6500, 9500, 500, -5500)]
    assert office.rows("wagers", "Bet", "Net", table="C") == [("Player", -2000), ("Tie", -500), ("Banker", 9500)]
    (shares,) = [each for each in office.client().get(f"{API}/patterns").json["tables"] if each["table"] == "C"]
    assert shares["bankers"] == [{"banker": "The house", "hands": 1}]


def test_a_players_hand_at_a_house_table_is_no_breach_and_the_table_stays_the_houses(floor, office):
    floor.baccarat(), floor.players_turn()
    assert office.rows("rotation", "Answer", "Note", "Breach") == [("accepted", "one hand at a house table", "")]

    def banker(table):
        (status,) = [each for each in office.client().get(f"{API}/floor").json["items"] if each["table"] == table]
        return status["banker_seat"], status["banker"]

    assert (banker("H"), banker("C")) == ((1, "The house"), (None, "The house"))
    dealer = floor.room.dealer(table="H")
    for name, body in [
        ("wager", {"seat": 2, "amount": 1000}),
        ("no-more-bets", {}),
        ("dice", {"total": 9}),
        ("read", {"seat": 2, "hand": "push"}),
        ("close", {}),
        ("accept-bank", {"seat": 2}),
    ]:
        dealer.do(name, **body)
    assert banker("H") == (2, "Sample 1002, at the house's table")


def test_a_third_party_at_a_house_table_covers_the_houses_wager_and_no_bonus_bet(floor, office):
    employee = patrons.add(office.service, None, name="Sample T1", card="901", company="Sample Banking", badge="T1")
    floor.players_turn(banker=employee.id)
    columns = ("Offered", "Covered", "Result")
    assert office.rows("third-parties", *columns) == [(10_000, 10_000, 9500)]
    floor.correct("H", 2, house={"co_bank": True})
    assert office.rows("third-parties", *columns) == [(3000, 3000, 2850)]


def test_a_regulators_packet_of_such_rounds_verifies(floor, tmp_path):
    floor.fortune(), floor.baccarat(), floor.players_turn()
    floor.correct("H", 2, house={"co_bank": True})
    assert "are what the evidence gives" in packets.Packet(floor.export("request")).said(tmp_path)
