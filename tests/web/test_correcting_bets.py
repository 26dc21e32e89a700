"""Correcting a round that has bonus bets, a coup or the house's part. Each leaves a log that verifies."""

import random

import pytest

from dealerassist.rules.banked.bets import BETS
from dealerassist.service import verifying
from tests.support.closed_rounds import A_FLUSH, A_PAIR, ACE_HIGH, API, NO_PAIR, BetsOffice, bet, hand, line

ROUNDS = {"fortune": ("F", 1), "blackjack": ("J", 1), "baccarat": ("C", 1), "players_turn": ("H", 2)}


@pytest.fixture
def office(lite_room):
    yield BetsOffice(lite_room)
    assert verifying.verify(lite_room.service).replayer.notes == []


def lines_of(figures, name):
    return {seat["seat"]: seat["makes"][name] for seat in figures["request"]["seats"] if name in seat.get("makes", ())}


def test_a_correction_changes_only_what_it_is_asked_to(office):
    for deal, (table, number) in ROUNDS.items():
        getattr(office, deal)()
        assert office.put_right("corrections", table, number, changes={}).json["code"] == "no-change"
        page = f"/floor/tables/{table}/rounds/{number}/what-if"
        said = office.text(page, office.boxes(table, number))
        assert "No figure is changed." in said
        assert "Correct the round" not in said
        before = office.standing(table, number)
        seat = before["wagers"][0]["seat"]
        office.correct(table, number, wagers=[{"seat": seat, "amounts": [7000]}])
        assert office.standing(table, number)["wagers"][0].get("bonus") == before["wagers"][0]["bonus"]
        office.void(table, number)
        back = [{"seat": seat, "amounts": [before["wagers"][0]["parts"][0]["amount"]]}]
        assert office.short(table, number, wagers=back) == {}
        assert office.standing(table, number) == before


def test_a_bonus_bet_is_changed_added_and_taken_off(office):
    office.fortune()
    assert office.short("F", bets=[bet(2, "fortune", 1000)]) == {"wager-2-1": 2000, "bank-1": -2000}
    off = [bet(2, "fortune", 0), bet(2, "ace-high", 200)]
    assert office.short("F", bets=off) == {"wager-2-1": -2200, "bank-1": 2200}
    assert office.standing("F")["wagers"][0]["bonus"] == [{"bet": "ace-high", "amount": 200}]


def test_a_corrected_line_brings_its_envy_even_from_a_seat_with_no_bet(office):
    office.fortune()
    added = {"wagers": [{"seat": 4, "amounts": [1000]}], "hands": [hand(4, "push")]}
    short = office.short("F", lines=[line(4, "fortune", "straight-flush")], **added)
    assert (short["wager-2-1"], short["wager-3-1"], short["bank-1"]) == (2000, 2000, -4000)


def test_lines_follow_corrected_cards_and_a_line_against_them_is_refused(office):
    office.fortune()
    cards = [hand(1, A_PAIR), hand(2, NO_PAIR), hand(3, A_FLUSH)]
    refused = office.what_if("F", hands=cards, lines=[line(3, "fortune", "nothing")])
    assert (refused["field"], "makes: Flush" in refused["detail"]) == ("line-3-fortune", True)
    office.correct("F", 1, hands=cards)
    assert lines_of(office.standing("F"), "fortune") == {2: "nothing", 3: "flush"}
    office.correct("F", 1, hands=[hand(3, "win")])
    assert lines_of(office.standing("F"), "fortune") == {2: "nothing", 3: "flush"}


def test_a_line_of_the_bankers_hand_is_the_same_at_every_seat(office):
    office.blackjack()
    short = office.short("J", lines=[line(3, "buster", "5-cards")], bets=[bet(4, "buster", 100)])
    assert short == {"wager-2-1": 1500, "wager-3-1": 1500, "wager-4-1": 600, "tray": -3600}
    both = [line(2, "buster", "3-cards"), line(3, "buster", "5-cards")]
    assert "cannot make" in office.what_if("J", lines=both)["detail"]
    office.correct("J", 1, wagers=[{"seat": 5, "amounts": [1000], "patrons": [5]}], hands=[hand(5, "win")])
    office.correct("J", 1, bets=[bet(5, "buster", 100)])
    assert lines_of(office.standing("J"), "buster") == dict.fromkeys((2, 3, 4, 5), "5-cards")
    office.correct("J", 1, lines=[line(None, "buster", "nothing")])
    assert set(lines_of(office.standing("J"), "buster").values()) == {"nothing"}


def test_a_correction_may_not_make_a_seat_both_ace_high_and_a_flush(office):
    office.fortune()
    lines = [line(2, "ace-high", "both"), line(2, "fortune", "flush")]
    bets = [bet(2, "ace-high", 100), bet(2, "fortune", 500)]
    assert "Seat 2's hand cannot make both" in office.what_if("F", lines=lines, bets=bets)["detail"]


def test_face_ups_push_and_the_ace_high_bonus_follow_each_other(office):
    office.fortune()
    pushed = {"wager-2-1": -2500, "wager-3-1": 5000, "bank-1": -2500}
    assert office.short("F", banker_pushes=True) == pushed
    assert office.short("F", lines=[line(3, "ace-high", "nothing")]) == {}
    assert office.short("F", lines=[line(3, "ace-high", "banker")]) == pushed
    assert office.short("F", hands=[hand(1, NO_PAIR)]) == {}
    assert office.short("F", hands=[hand(1, ACE_HIGH)]) == pushed
    assert office.what_if("F", banker_pushes=False)["field"] == "pushes"


def test_a_seat_whose_cards_are_ace_high_makes_both_when_the_banker_is_read_as_ace_high(office):
    office.fortune()
    office.correct("F", 1, banker_pushes=True, hands=[hand(3, ACE_HIGH)])
    assert lines_of(office.standing("F"), "ace-high") == {3: "both"}


def test_a_surrender_loses_half(office):
    office.blackjack()
    assert office.short("J", hands=[hand(4, "surrender")]) == {"wager-4-1": -3000, "tray": 3000}
    assert "A correction gives a surrender." in office.text("/floor/tables/J/rounds/1")


def test_a_side_and_the_coup_are_corrected(office):
    office.baccarat()
    assert office.short("C", wagers=[{"seat": 1, "side": "banker"}]) == {"wager-1-1": 3900, "tray": -3900}
    tie = {"wager-1-1": 6500, "wager-14-1": -9500, "tray": 3000}
    assert office.short("C", coup="5d 2c/4h 3s") == tie
    assert office.standing("C")["request"]["coup"] == {"player": "5d 2c", "banker": "4h 3s"}


def test_the_houses_hand_and_wager_and_a_co_bank_are_corrected(office):
    office.players_turn()
    assert office.standing("H", 2)["ruling"]["banks"] == [{"net": 9500, "commission": 500}]
    assert office.short("H", 2, hands=[hand(1, "win")]) == {"bank-1": -7600, "tray": 7600}
    assert office.short("H", 2, house={"wager": 2000}) == {"bank-1": -5700, "tray": 5700}
    assert office.short("H", 2, house={"co_bank": True}) == {"bank-1": -6650, "tray": 6650}
    assert "Seat 1 is unread" in office.what_if("H", 2, house={"wager": 4000})["detail"]
    assert office.what_if("H", 2, hands=[hand(1, "win")])["field"] == "hand-1"
    assert "house way" in office.what_if("H", 2, hands=[hand(3, "4s 3d / Ah Kh 8s 8d 6c")])["detail"]
    assert office.short("H", 2, house={"wager": 4000}, hands=[hand(1, "lose")]) == {}


def test_voiding_a_players_bank_at_a_house_table_leaves_the_tray_level_and_blames_nobody_else(office):
    office.players_turn()
    found = {each["party"]: each["short"] for each in office.void("H", 2)["differences"]}
    assert found == {"wager-2-1": 4000, "bank-1": -9500, "tray": 5500}
    seq = office.room.entries("round.corrected")[-1].seq
    for party in ("wager-2-1", "bank-1"):
        office.client.open("PUT", f"{API}/corrections/{seq}/resolution", json={"who": party, "resolution": "recovered"})
    tray = office.tray("H")
    assert (tray.play, tray.corrections) == (-5500, 5500)
    assert office.room.entries("bank.recounted") == []


def test_a_round_whose_only_wager_is_the_houses_can_be_corrected(office):
    office.players_turn(alone=True)
    assert "No figure is changed." in office.text("/floor/tables/H/rounds/2/what-if", office.boxes("H", 2))
    assert "seat 3, +$38" in office.text("/floor/tables/H")
    assert "keeps at least one wager" in office.what_if("H", 2, house={"co_bank": True})["detail"]
    office.correct("H", 2, wagers=[{"seat": 2, "amounts": [1000]}], hands=[hand(2, "win")])
    office.correct("H", 2, wagers=[{"seat": 2, "amounts": []}])
    assert office.client.get(f"{API}/tables/H/rounds/2").json["round"]["wagered"] == 0


REFUSED = [
    ("F", {"wagers": [{"seat": 2, "amounts": []}]}, "take the bet off too"),
    ("F", {"bets": [bet(4, "fortune", 500)]}, "Fortune needs a wager on seat 4"),
    ("F", {"bets": [bet(2, "buster", 500)]}, "The table offered fortune, ace-high."),
    ("F", {"bets": [bet(2, "fortune", 550)]}, "Fortune on seat 2"),
    ("F", {"bets": [bet(2, "fortune", 500)] * 2}, "given twice"),
    (
        "F",
        {
            "wagers": [{"seat": 2, "spot": 2, "amounts": [500, 500], "patrons": [8, 9]}],
            "bets": [bet(2, "fortune", 500, 2)],
        },
        "cannot stand beside a pool",
    ),
    ("F", {"lines": [line(2, "fortune", "pair")]}, "has no line 'pair'"),
    ("F", {"lines": [line(None, "fortune", "flush")]}, "Say which seat"),
    ("F", {"lines": [line(6, "fortune", "flush")]}, "No money depends on Fortune at seat 6"),
    ("F", {"lines": [line(3, "ace-high", "banker")], "banker_pushes": False}, "does not push"),
    ("F", {"coup": "tie"}, "has no coup"),
    ("F", {"wagers": [{"seat": 2, "side": "banker"}]}, "has no side"),
    ("F", {"house": {"wager": 1000}}, "only in a round that a player banks at its table"),
    ("J", {"banker_pushes": True}, "no hand of the banker's"),
    ("J", {"bets": [bet(2, "insurance", 1100)]}, "at most half"),
    ("J", {"bets": [bet(2, "insurance", 500)], "lines": [line(2, "insurance", "natural")]}, "cannot make both"),
    (
        "J",
        {"bets": [bet(2, "insurance", 500)], "lines": [line(2, "insurance", "natural"), line(2, "buster", "nothing")]},
        "whose result is win",
    ),
    ("J", {"lines": [line(None, "insurance", "natural")]}, "Nobody has a bet on Insurance"),
    ("C", {"wagers": [{"seat": 2, "amounts": [1000]}]}, "Say which side"),
    ("C", {"wagers": [{"seat": 1, "side": "tie"}]}, "is not a side"),
    ("C", {"wagers": [{"seat": 15, "amounts": [1000], "patrons": [5], "side": "player"}]}, "no seat 15"),
    ("C", {"hands": [hand(1, "win")]}, "Give the coup"),
    ("C", {"lines": [line(1, "tie", "tie")]}, "The coup decides Tie"),
    ("C", {"coup": "2d 2c / 4h 3s"}, "must draw"),
    ("H", {"wagers": [{"seat": 1, "amounts": [1000], "patrons": [5]}]}, "Seat 1 is the house's"),
    ("H", {"stakes": [{"bank": 1, "amounts": [9000]}]}, "must cover"),
    ("H", {"house": {"wager": 1000, "co_bank": True}}, "or else it co-banks"),
]


def test_what_no_table_could_have_had_is_refused_with_its_cause(office):
    for deal in ROUNDS:
        getattr(office, deal)()
    numbers = dict(ROUNDS.values())
    for table, changes, why in REFUSED:
        assert why in office.what_if(table, numbers[table], **changes).get("detail", "nothing"), changes


def test_what_if_lists_each_change_by_its_name(office):
    for deal in ("fortune", "baccarat", "players_turn"):
        getattr(office, deal)()

    def said(table, number, typed):
        return office.text(f"/floor/tables/{table}/rounds/{number}/what-if", office.boxes(table, number) | typed)

    typed = {"wager-2-2": "10 card 1009", "bet-2-fortune": "5 + 3 back 1", "line-2-fortune": "straight"}
    page = said("F", 1, typed)
    assert "The Fortune bet on seat 2, backline 1 none $3" in page
    assert "The line of Fortune at seat 2 Flush Straight" in page
    page = said("C", 1, {"wager-1-1": "b 20", "coup": "dragon-7"})
    assert "The coup Banker Dragon 7" in page
    assert "The wager on seat 1 $20 on Player $20 on Banker" in page
    assert "Give the coup." in said("C", 1, {"coup": ""})
    assert "The house's wager $40 none: it co-banks" in said("H", 2, {"house": "co-bank"})


def test_a_rounds_pages_give_every_bet_the_coup_and_the_houses_part(office):
    for deal in ROUNDS:
        getattr(office, deal)()
    wanted = {
        "F/rounds/1": ["PAY $20 on $5 · Fortune", "Flush pays 4 to 1", "TAKE $5 on $5 · Ace-high", "Envy from $5"],
        "C/rounds/1": ["The coup: Banker.", "PAY $95 on $100 · Banker", "result is -$70, with $5 of commission"],
        "H/rounds/2": ["plays seat 1, wagers $40 and loses", "+$100 in all", "The banker pays $5 of commission"],
    }
    for path, sayings in wanted.items():
        for ending in ("", "/print"):
            page = office.text(f"/floor/tables/{path}{ending}").replace("\N{MINUS SIGN}", "-")
            assert [each for each in sayings if each not in page] == []
            assert "seat 0" not in page.lower()
    listed = office.text("/floor/tables/C")
    assert "The house" in listed
    assert "Coup: Banker · Commission $5" in listed
    assert "Seat 2, Fortune: Flush +$20" in office.text("/floor/tables/F")
    assert "seat 0" not in office.text("/floor/tables/C/rounds/1/what-if").lower()


def _any_change(chance, table, figures):
    seat = chance.choice([wager["seat"] for wager in figures["wagers"]])
    name = chance.choice(figures["request"]["offered"])["bet"]
    changes = [
        {"bets": [bet(seat, name, chance.choice((0, 500, 1000)))]},
        {"wagers": [{"seat": seat, "amounts": [chance.choice((2000, 3000))]}]},
    ]
    if table == "C":
        changes.append({"coup": chance.choice(("player", "banker", "tie", "dragon-7", "panda-8"))})
    else:
        changes.append({"lines": [line(seat, name, chance.choice([*BETS[name].lines, "nothing"]))]})
        changes.append({"hands": [hand(seat, chance.choice(("win", "push", "lose")))]})
    if table == "F":
        changes.append({"banker_pushes": chance.random() < 0.5})
    if table == "H":
        changes += [{"house": {"co_bank": True}}, {"house": {"wager": 2000}, "hands": [hand(1, "win")]}]
    return chance.choice(changes)


@pytest.mark.parametrize("deal", ROUNDS)
def test_after_any_corrections_the_tray_is_short_by_what_the_house_gains(office, deal):
    getattr(office, deal)()
    (table, number), chance, made = ROUNDS[deal], random.Random(deal), 0
    played = standing = office.standing(table, number)
    for _ in range(14):
        reply = office.put_right("corrections", table, number, changes=_any_change(chance, table, standing))
        assert reply.status_code < 500
        if reply.status_code == 201:
            made += 1
            standing, short = (
                office.standing(table, number),
                {d["party"]: d["short"] for d in reply.json["differences"]},
            )
            was, now = (each["ruling"].get("house", {}).get("net", 0) for each in (played, standing))
            assert (sum(short.values()), short.get("tray", 0), "table" in short) == (0, now - was, False)
            assert office.put_right("corrections", table, number, changes={}).json["code"] == "no-change"
    assert made > 4
