"""A forged correction or late entry is caught, in what it says of bonus bets, sides and the house's part."""

from dataclasses import replace

import pytest

from dealerassist.audit.hash_checks import Fault
from dealerassist.common.json_forms import write_json
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.ruling import rule
from dealerassist.service import rooms
from tests.support.closed_rounds import BetsOffice, bet, hand, line, wager
from tests.support.evidence import Forger, said


def ruled_again(figures):
    """As a careful forger would."""
    figures["ruling"] = write_json(rule(read_request(figures["request"])))


def better_odds(figures):
    figures["request"]["offered"][1]["pays"]["8-cards"] = [500, 1]


def another_order_of_settlement(figures):
    figures["request"]["offered"].reverse()


def a_larger_bet(figures):
    figures["wagers"][0]["bonus"][0]["amount"] += 100


def a_hidden_bet(figures):
    del figures["wagers"][0]["bonus"]


def lines_that_differ(figures):
    figures["request"]["seats"][0]["makes"]["buster"] = "8-cards"
    ruled_again(figures)


def the_other_side(figures):
    figures["wagers"][0]["side"] = "banker"


def another_seat_for_the_house(figures):
    figures["request"]["house"]["seat"] = 5


def more_for_the_house(figures):
    figures["ruling"]["house"]["net"] += 100


FORGERIES = [
    ("J", better_odds, "offered"),
    ("J", another_order_of_settlement, "offered"),
    ("J", a_larger_bet, "bonus bets"),
    ("J", a_hidden_bet, "bonus bets"),
    ("J", lines_that_differ, "cannot make"),
    ("C", the_other_side, "sides"),
    ("H", another_seat_for_the_house, "house's seat"),
    ("H", more_for_the_house, "house's result"),
]
A_TURN = {
    **{"dice": 9, "banker_seat": 3, "banks": [{"parts": [{"amount": 9000}]}], "house": {"wager": 2000}},
    **{"wagers": [wager(2, 2000)], "hands": [hand(1, "win"), hand(2, "lose")]},
}


def test_a_forged_bet_side_or_part_of_the_houses_is_caught(lite_room, tmp_path):
    office = BetsOffice(lite_room)
    office.blackjack(), office.baccarat(), office.players_turn()
    office.correct("J", 1, hands=[hand(4, "lose")])
    office.correct("C", 1, coup="tie")
    office.correct("H", 2, hands=[hand(1, "push")])
    busters = {"bets": [bet(2, "buster", 500), bet(3, "buster", 500)], "lines": [line(None, "buster", "3-cards")]}
    office.paper(
        "J", "round", wagers=[wager(2, 2000), wager(3, 2000)], hands=[hand(2, "win"), hand(3, "win")], **busters
    )
    office.paper("C", "round", wagers=[wager(1, 2000, side="player")], coup="tie")
    office.paper("H", "round", **A_TURN)
    forger = Forger(lite_room)
    assert said(forger.whole(), tmp_path).startswith("The log holds: ")
    for table, number in (("J", 1), ("C", 1), ("H", 2)):
        assert "holds" in said(office.export("receipt", table=table, round=number), tmp_path)
    for table, forge, why in FORGERIES:
        for kind in ("round.corrected", "round.settled"):
            entry = forger.find(kind, table)[-1]
            forge(entry["data"].get("figures", entry["data"]))
            with pytest.raises(Fault, match=why):
                said(forger.rewrite({entry["seq"]: entry}).whole(), tmp_path)


def test_a_sheet_cannot_give_a_player_the_bank_where_the_rules_do_not(lite_room, tmp_path):
    office = BetsOffice(lite_room)
    office.players_turn()
    office.paper("H", "round", **A_TURN)
    rules = lite_room.table("H").rules
    rooms.change_table(lite_room.service, None, "H", replace(rules, options=rules.options | {"player_banking": "off"}))
    assert office.enter("H", **A_TURN)["field"] == "house"
    office.paper("H", "round", dice=9, wagers=[wager(2, 2000)], hands=[hand(2, "lose")])
    forger = Forger(lite_room)
    turn, forged = forger.find("round.settled", "H")[-2:]
    forged["data"] = turn["data"] | {"late": forged["data"]["late"], "rules_version": 2}
    forged["data"]["request"]["options"]["player_banking"] = "off"
    with pytest.raises(Fault, match="whether a player may bank"):
        said(forger.rewrite({forged["seq"]: forged}).whole(), tmp_path)
