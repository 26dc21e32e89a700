"""Poker tables through the API and the pages: set-up, screens, corrections, reports and the verifier."""

import csv
import html
import io
import json
import re
from random import Random

import pytest

from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.common.json_forms import write_json
from dealerassist.demo import sample, simulation
from dealerassist.rules import registry
from dealerassist.rules.poker import game_file
from dealerassist.service import verifying
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.table_answers import TableAnswer
from tests.support.client import Client, app_for

SECOND = {"supervisor": {"badge": "202", "pin": "4444"}}
BOARD = "2d 5c 7h Qs Qd"


@pytest.fixture
def room(lite_room):
    return lite_room


def client(room, badge):
    return Client(app_for(room), room.token(badge).token)


def seated(room, table, players=3):
    dealer = room.dealer(table=table)
    for seat in range(1, players + 1):
        dealer.do("sit", seat=seat, patron=seat)
    return dealer


def a_ruled_hand(dealer):
    """Hold'em. Seat 1 takes $20 and the $3 blind, less the $2 collection."""
    dealer.do("board", cards=BOARD)
    for seat, hand in ((1, "As Ks"), (2, "Ad Jd")):
        dealer.do("put-in", seat=seat, amount=1000)
        dealer.do("show", seat=seat, hand=hand)
    dealer.do("award")
    dealer.do("close")


def put_right(room, table, number, how, **body):
    floor, path = client(room, "201"), f"/api/v1/tables/{table}/rounds/{number}"
    latest = floor.get(path).json["round"]["latest"]
    answer = floor.post(f"{path}/{how}", {"latest": latest, "reason": "The camera", **SECOND, **body})
    assert floor.get(f"/floor/tables/{table}/rounds/{number}").status_code == 200
    return (
        {each["who"]: each["short"] for each in answer.json["differences"]}
        if answer.status_code == 201
        else answer.json
    )


def report(room, name):
    text = client(room, "301").get(f"/api/v1/reports/{name}?format=csv").data.decode("utf-8-sig")
    return [*csv.DictReader(io.StringIO(text))]


def test_a_client_says_that_the_cards_are_out_and_a_leaver_then_counts_for_the_hand(room):
    login = room.token("101")
    dealer, api = room.dealer(table="11", actor=login.actor), Client(app_for(room), login.token)

    def send(name, **body):
        return api.post(f"/api/v1/tables/11/commands/{name}", {"version": dealer.table.version, **body})

    for seat in range(1, 7):
        dealer.do("sit", seat=seat, patron=seat)
    assert {"deal", "leave-hand"} <= {*api.get("/api/v1/tables/11").json["actions"]}
    assert [send("deal").status_code, send("leave", seat=3).status_code, send("close").status_code] == [200] * 3
    assert [send("leave", seat=4).status_code, send("close").status_code] == [200] * 2
    closed = [entry.data for entry in room.entries("round.collected")]
    assert [(len(data["wagers"]), data["collection"]) for data in closed] == [(6, 400), (4, 200)]
    verifying.verify(room.service)


def test_a_side_pot_won_unseen_can_be_corrected_with_the_cards(room):
    dealer = seated(room, "11")
    for seat, cents in ((1, 1000), (2, 3000), (3, 3000)):
        dealer.do("put-in", seat=seat, amount=cents)
    dealer.do("fold", seat=3)
    dealer.do("show", seat=1, hand="As Ah")
    dealer.do("show", seat=2, hand="side-pot")
    dealer.do("award")
    dealer.do("close")
    changes = {"hands": [{"seat": 2, "hand": "Qh Qc"}], "poker": {"board": BOARD}}
    assert put_right(room, "11", 1, "corrections", changes=changes) == {"seat 1": -2800, "seat 2": 2800}
    verifying.verify(room.service)


def test_a_correction_a_void_and_a_restoring_each_say_who_is_over_or_short(room):
    a_ruled_hand(seated(room, "11"))
    changes = {"hands": [{"seat": 2, "hand": "Ad Qh"}]}
    assert put_right(room, "11", 1, "corrections", changes=changes) == {"seat 1": -2100, "seat 2": 2100}
    voided = {"seat 1": -1100, "seat 2": 1000, "seat 3": 300, "the table (collection)": -200}
    assert put_right(room, "11", 1, "void") == voided
    waived = {"waivers": [{"reason": sample.WAIVERS[0]}], "poker": {"board": "2d 5c 7h Ks Kd"}}
    assert put_right(room, "11", 1, "corrections", changes={"waivers": waived["waivers"]})["the tray"] == -200
    assert "2 of Ks" in put_right(room, "11", 1, "corrections", changes=waived)["detail"]
    assert "no dice" in put_right(room, "11", 1, "corrections", changes={"dice": 9})["detail"]
    assert [(row["Waived"], row["Collected"]) for row in report(room, "collections")] == [("2.00", "0.00")]
    assert verifying.verify(room.service).replayer.rounds == 3


def test_a_hand_that_was_tapped_twice_is_voided_and_one_in_dispute_is_ruled_afterwards(room):
    dealer = seated(room, "11")
    dealer.do("close")
    dealer.do("close")
    assert put_right(room, "11", 2, "void", return_collection=True) == {
        "the tray": -200,
        "the table (collection)": 200,
    }
    wagers = [{"seat": seat, "amounts": [1000]} for seat in (1, 2)]
    changes = {"hands": [{"seat": 1, "hand": "win"}], "wagers": wagers}
    assert put_right(room, "11", 1, "corrections", changes=changes) == {}
    assert [(row["Status"], row["Collection"]) for row in report(room, "rounds")] == [
        ("corrected", "2.00"),
        ("voided", "0.00"),
    ]
    assert [row["Net"] for row in report(room, "wagers")] == ["8.00", "-10.00", "0.00", "", "", ""]
    verifying.verify(room.service)


def test_correcting_the_latest_hand_moves_its_leg_and_voiding_it_takes_its_pot_back(room):
    dealer = seated(room, "13")
    dealer.do("choose-game", game="two-leg-stud")
    for name, body in (("put-in", {"amount": 500}), ("show", {"hand": "win"})):
        dealer.do(name, seat=1, **body)
    dealer.do("put-in", seat=2, amount=500)
    dealer.do("award")
    dealer.do("close")
    put_right(
        room, "13", 1, "corrections", changes={"hands": [{"seat": 1, "hand": "fold"}, {"seat": 2, "hand": "win"}]}
    )
    assert (dealer.table.play.carried.amount, dealer.table.play.carried.legs) == (900, (2,))
    assert put_right(room, "13", 1, "void")["the next pot"] == -900
    assert dealer.table.play.carried.amount == 0
    dealer.do("close")
    verifying.verify(room.service)


def test_one_collection_report_covers_both_kinds_of_table_and_paper(room):
    room.dealer("102").short_bank_round()
    dealer, floor = seated(room, "11", 6), client(room, "201")
    dealer.do("close")
    room.clock.advance(minutes=1)
    sheet = floor.post("/api/v1/tables/11/sheets", {"count": 1}).json["first"]
    tally = {"played_at": room.clock().isoformat(), "dealer": "101", "hands": 7, "players": 5, **SECOND}
    assert (
        "Hands dealt"
        in floor.get("/floor/sheets/enter", query_string={"sheet": sheet, "played_at": tally["played_at"]}).text
    )
    assert "Tick a box" in floor.get(f"/floor/sheets?first={sheet}").text
    number = floor.post(f"/api/v1/sheets/{sheet}/tally", tally).json["round"]
    for page in ("", "/what-if", "/print"):
        assert floor.get(f"/floor/tables/11/rounds/{number}{page}").status_code == 200
    rows = [(row["Table"], row["Rate"], row["Fees"]) for row in report(room, "collections")]
    assert rows == [("9", "1.00", "2"), ("9", "2.00", "1"), ("11", "2.00", "7"), ("11", "4.00", "1")]
    assert [row["Computed"] for row in report(room, "drop") if row["Table"] == "11"] == ["18.00"]
    verifying.verify(room.service)


def test_a_hand_that_is_open_when_the_day_ends_is_followed_from_the_next_days_opening(room):
    dealer = seated(room, "11")
    dealer.do("board", cards="2d 5c 7h")
    room.clock.advance(days=1)
    a_ruled_hand(dealer)
    replayer, opened = Replayer(), room.entries("day.opened")[-1].seq
    for entry in room.entries()[opened:]:
        replayer(entry.seq, entry.line)
    assert replayer.rounds == verifying.verify(room.service).replayer.rounds == 1


@pytest.mark.parametrize(
    ("kind", "old", "new", "finding"),
    [
        ("put_in.set", '"amount":1000', '"amount":900', r"the request \(seats\) \(put_in\)"),
        ("hand.shown", "As Ks", "As Kh", r"the request \(seats\) \(hand\)"),
        ("board.set", "Qd", "Qc", r"the request \(board\)"),
        ("pots.awarded", '"cents":2100', '"cents":2000', "what the dealer was told"),
        ("round.settled pots.awarded", '"cents":2100', '"cents":2000', r"seat 1 the rules give \$21.*short \$1"),
        ("round.collected", '"collection":200', '"collection":100', "the collection"),
        ("round.collected", "[[200,1]]", "[[50,1]]", "the collection"),
        ("round.collected", '"amount":0', '"amount":900', "the wagers"),
        ("deal.opened", '"legs":[]', '"legs":[1]', "the pot carried in"),
        ("button.passed", '"amount":0', '"amount":900', "the pot carried on"),
        ("round.settled", '"patron":2', '"patron":7', "the players"),
    ],
)
def test_the_verifier_catches_a_rewritten_hand(room, kind, old, new, finding):
    dealer, replayer = seated(room, "11"), Replayer()
    a_ruled_hand(dealer)
    dealer.do("close")
    with pytest.raises(Fault, match=finding):
        for entry in room.entries():
            replayer(entry.seq, entry.line.replace(old.encode(), new.encode()) if entry.type in kind else entry.line)


def test_a_table_keeps_its_copy_of_a_rooms_game_until_it_is_saved_again(room):
    admin, source = client(room, "901"), game_file.shipped_file("holdem")
    assert admin.post("/api/v1/games?name=ours", data=f'wild = "K"\n{source}').json["id"] == "ours"
    rules = {"game": "ours", "limits": {"min": 300, "chip": 100}, "collection": [{"from": 2, "fee": 200}]}
    assert admin.post("/api/v1/tables", {"id": "30", **rules}).status_code == 201
    admin.post("/api/v1/games?name=ours", data=f'wild = "J"\n{source}')
    sample.open_table(room.service, "30")
    dealer = seated(room, "30")
    a_ruled_hand(dealer)
    assert admin.open("PATCH", "/api/v1/tables/30/rules", json={}).json["version"] == 2
    dealer.do("close")  # the hand whose cards may have been out
    a_ruled_hand(dealer)
    settled = [entry.data for entry in room.entries("round.settled")]
    assert [data["ruling"]["pots"][0]["winners"][0]["seat"] for data in settled] == [1, 2]
    assert all(write_json(registry.rule_poker(data["request"])) == data["ruling"] for data in settled)
    assert admin.get("/api/v1/games/ours/file").text.startswith('wild = "J"')
    assert {"id": "ours", "name": "Hold'em", "kind": "own"} in admin.get("/api/v1/games").json["items"]
    verifying.verify(room.service)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"game": "hold-em"}, "no game 'hold-em'"),
        ({"game": "holdem", "fees": {}}, "takes no fees"),
        ({"game": "pai-gow-tiles", "collection": []}, "takes no collection"),
        ({"game": "razz", "options": {"seats": 9}}, "from 2 to 8"),
        ({"game": "holdem", "options": {"small_blind": 900}}, "over the big blind"),
        ({"game": "holdem", "options": {"big_blind": 450}}, "whole number of $1 chips"),
        ({"game": "dealers-choice", "options": {"games": ["pan"]}}, "no game 'pan'"),
        ({"game": "holdem", "collection": [{"from": n, "fee": n} for n in range(2, 9)]}, "5 fee rates"),
    ],
)
def test_rules_that_cannot_be_dealt_are_refused_with_the_cause(room, rules, cause):
    answer = client(room, "901").post("/api/v1/tables", {"id": "30", "limits": {"min": 400, "chip": 100}, **rules})
    assert cause in answer.json["detail"]


def test_an_empty_table_turns_from_tiles_to_poker_and_back_and_keeps_its_history(room):
    dealer, admin, floor = room.dealer().short_bank_round(), client(room, "901"), client(room, "201")

    def turn_to(**rules):
        for seat in dealer.table.seats:
            dealer.do("leave", seat=seat)
        assert admin.open("PATCH", "/api/v1/tables/9/rules", json=rules).status_code == 200
        for seat in (1, 2, 3):
            dealer.do("sit", seat=seat, patron=seat)

    turn_to(game="holdem", collection=[{"from": 2, "fee": 200}])
    assert put_right(room, "9", 1, "void")["seat 3"] == -2500
    a_ruled_hand(dealer)
    turn_to(game="pai-gow-tiles")
    assert put_right(room, "9", 2, "void")["seat 2"] == 1000
    room.clock.advance(days=1)
    dealer.do("accept-bank", seat=1)
    assert all(
        floor.get(f"/floor/tables/9/rounds/{n}?step={step}").status_code == 200
        for n in (1, 2, 3)
        for step in (1, 5, 99)
    )
    verifying.verify(room.service)


def test_every_page_and_report_takes_simulated_poker(room):
    simulation.simulate(room.service, 25, seed=5, among=[*sample.POKER_TABLES])
    floor, auditor = client(room, "201"), client(room, "301")
    for entry in room.entries("round.settled", "round.collected", "round.voided"):
        path = f"/tables/{entry.table}/rounds/{entry.round}"
        for page in (f"/floor{path}", f"/floor{path}/what-if", f"/floor{path}/print", f"/api/v1{path}"):
            assert floor.get(page).status_code == 200, page
        for frame in floor.get(f"/api/v1{path}/replay").json["items"][-2:]:
            assert schema_of(TableAnswer)().validate(frame["table"]) == {}
    for table in sample.POKER_TABLES:
        for page in (f"/floor/tables/{table}", f"/floor/tables/{table}/desk", f"/tables/{table}/rule-card"):
            assert floor.get(page).status_code == 200, page
    assert "The house" not in floor.get("/floor/patterns").text + floor.get("/floor").text
    dropped = sum(entry.data["collection"] for entry in room.entries("round.settled", "round.collected"))
    assert sum(round(float(row["Collected"]) * 100) for row in report(room, "collections")) == dropped
    assert auditor.get("/api/v1/search?kind=round.collected&table=11").status_code == 200


@pytest.mark.parametrize(
    "game",
    ["dealers-choice", "baseball", "california-lowball", "mexican-poker", "put-and-take", "chinese-poker", "pan"],
)
def test_whatever_button_the_screen_offers_works(room, game):
    client(room, "901").post(
        "/api/v1/tables", {"id": "30", "game": game, "limits": {"min": 400, "max": 800, "chip": 100}}
    )
    sample.open_table(room.service, "30")
    login, luck = room.token("101"), Random(game)
    dealer, tablet = room.dealer(table="30", actor=login.actor), Client(app_for(room), login.token)
    for seat in (1, 2, 3):
        dealer.do("sit", seat=seat, patron=seat)
    screen = tablet.get("/tables/30/screen").text
    for _ in range(200):
        buttons = re.findall(
            r'data-focus="([^"]*)"(?: data-command="([^"]*)" data-body="([^"]*)")?(?! data-(?:signed|command))', screen
        )
        focus, command, body = map(
            html.unescape, luck.choice([b for b in buttons if b[1] != "release" and "$entry" not in b[0] + b[2]])
        )
        if command:
            answer = tablet.post(
                f"/tables/30/commands/{command}?{focus}", json.loads(body) | {"version": dealer.table.version}
            )
        else:
            answer = tablet.get(f"/tables/30/screen?{focus}")
        assert answer.status_code == 200, (focus, command, body, answer.text)
        screen = answer.text
    verifying.verify(room.service)
