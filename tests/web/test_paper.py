"""Rounds that were dealt on paper: what a sheet takes, and how it is named and found. Each log verifies."""

import random
import re
from html import unescape

import pytest

from dealerassist.demo import sample
from dealerassist.service import patron_changes, patrons, verifying
from dealerassist.store.projections import today
from dealerassist.table.closing import PAPER, round_name, round_number, round_slug
from tests.support import packets
from tests.support.paper import API, SECOND, Floor
from tests.support.room import SIGNATURE, TABLE

WAIVER = sample.WAIVERS[0]
POKER, FREE_COLLECTIONS, BLACKJACK = "11", "3", "6"


@pytest.fixture
def room(lite_room):
    yield lite_room
    assert verifying.verify(lite_room.service).replayer.notes == []


@pytest.fixture
def floor(room):
    return Floor(room)


def owners(money):
    return [[part.patron for part in each.parts] for each in money]


# Its deck and its box


def test_a_sheet_is_filed_under_the_deck_that_was_in_play_and_not_the_last_rounds(room, floor):
    dealer = room.dealer().short_bank_round()
    dealer.do("change-deck", deck="new")
    dealt = floor.a_minute_passes()
    dealer.do("change-deck", deck="newer")
    floor.enter(played_at=dealt)
    assert floor.last.deck == "NEW"


def test_a_defective_deck_lists_the_sheets_that_name_it(floor):
    floor.enter(deck=" spare  7 ", new_deck=True)
    floor.tally(POKER, deck="spare 7", new_deck=True)
    touched = floor.get(f"{API}/decks?deck=Spare 7").json
    assert [round["number"] for round in touched["rounds"]] == [PAPER + 2, PAPER + 1]
    reply = floor.post(f"{API}/defects", {"deck": "spare 7", "note": "Marked"}).json
    assert "SPARE 7 touched 2 closed rounds and 2 patrons." in reply["message"]


def test_a_deck_that_is_neither_the_logs_nor_an_earlier_sheets_needs_confirming(room, floor):
    room.dealer().do("change-deck", deck="deck-3b")
    refused = floor.type_in({"deck": "DECK-38"})
    assert (refused["field"], "They have DECK-3B." in refused["detail"]) == ("deck", True)
    assert floor.tally(POKER, deck="DECK-38")["field"] == "deck"
    for typed in ({"deck": "deck-3b"}, {"deck": "deck-4", "new_deck": "on"}, {"deck": "deck-4"}):
        floor.type_in(typed | {"played_at": floor.a_minute_passes()})
    assert [entry.event.deck for entry in room.entries("round.settled")] == ["DECK-3B", "DECK-4", "DECK-4"]


def test_a_sheet_may_name_the_box_that_was_swapped_in_during_the_outage_and_no_other(room, floor):
    dealt = floor.a_minute_passes()
    room.dealer().do("swap-box", box="late-1", tray=0, supervisor=SIGNATURE)
    assert floor.enter(played_at=dealt, box="other")["field"] == "box"
    floor.enter(played_at=dealt, box="late-1")
    assert (floor.last.box, floor.last.late.flags) == (room.table().box.placed, ("later-box",))


# The floor's rulings


def test_a_foul_hand_on_a_sheet_loses_whatever_it_holds(floor):
    floor.enter(rulings=[{"seat": 2, "call": "foul"}])
    assert floor.last.ruling.bank_net == 2000
    floor.type_in({"hand-2": "", "floor-1": "foul", "where-1": "2"})
    assert floor.last.ruling.bank_net == 2000
    assert "Seat 2: The floor ruled a foul hand" in floor.text("/floor/search?round=sheet 2")


def test_a_waiver_on_a_sheet_takes_no_fee_and_needs_a_published_reason(floor):
    assert "published" in floor.enter(waivers=[{"seat": 2, "reason": "A friend"}])["detail"]
    assert "No money is on seat 4" in floor.enter(waivers=[{"seat": 4, "reason": WAIVER}])["detail"]
    floor.type_in({"floor-2": f"waiver {WAIVER}", "where-2": "2, bank 1"})
    assert (floor.last.collection, [each.fee for each in floor.last.forgone]) == (0, [100, 200])
    assert floor.get(f"{API}/sheets/3").json["round"]["waivers"] == 2


def test_a_free_collection_is_taken_only_from_a_table_that_gives_them(floor):
    assert "no free collections" in floor.enter(free_collections=[{"seat": 2}])["detail"]
    floor.enter(FREE_COLLECTIONS, free_collections=[{"seat": 2}])
    assert (floor.last.collection, floor.last.forgone[0].reason) == (200, None)


def test_a_backline_on_a_sheet_can_stay_out_or_be_forfeited(floor):
    typed = {"dice": "", "stake-1": "500 card 1001", "hand-2": "+win", "wager-2-2": "10", "wager-2-3": "5"}
    floor.type_in(
        typed | {"floor-1": "out", "where-1": "2 back 1", "floor-2": "forfeit", "where-2": "2 back 2"}, BLACKJACK
    )
    nets = floor.last.ruling.spot_nets()
    assert (nets[2, 1], nets[2, 2], nets[2, 3] < 0) == (4000, 1000, True)


@pytest.mark.parametrize("table", [POKER, sample.JACKPOT_TABLE])
def test_a_tallys_waiver_is_of_its_whole_collection_and_can_be_lifted(floor, table):
    number = floor.tally(table, waiver=WAIVER)["round"]
    assert (floor.last.collection, floor.last.forgone[0].fee) == (0, 600)
    at = f"{API}/tables/{table}/rounds/{number}"
    lifted = {"latest": floor.get(at).json["round"]["latest"], "reason": "Not waived", "changes": {}}
    assert floor.post(f"{at}/corrections", lifted | SECOND).json["code"] == "no-change"
    lifted["changes"] = {"waivers": [{"reason": None}]}
    assert floor.post(f"{at}/corrections", lifted | SECOND).status_code == 201
    assert floor.get(at).json["round"]["collection"] == 600


def test_what_the_dealer_paid_is_held_against_the_ruling(floor):
    typed = {"paid-2": "-20", "collection": "3", "declined-8": "yes", "hands_running": "3"}
    refused = floor.type_in(typed)
    assert (refused["field"], "-$20 for seat 2, where the rules give +$20" in refused["detail"]) == ("paid-2", True)
    assert floor.type_in({"paid-2": "+20", "collection": "4"})["field"] == "collection"
    floor.type_in(typed | {"keep_discrepancies": "on"})
    late = floor.last.late
    assert (late.declined, late.flags, len(late.discrepancies)) == ((8,), ("long-turn",), 1)
    assert "the sheet has -$20 for seat 2" in floor.text(f"{API}/reports/exceptions?format=csv")


# Whose money it is


def test_money_that_names_nobody_is_the_seated_players_at_that_time(room, floor):
    dealer = room.dealer()
    dealer.do("sit", seat=1, patron=11)
    dealer.do("sit", seat=2, patron=12)
    dealt = floor.a_minute_passes()
    dealer.do("leave", seat=2)
    dealer.do("sit", seat=2, patron=13)
    typed = {"stake-1": "50", "wager-2-1": "10 + 10 card 1005", "wager-2-2": "10"}
    floor.type_in(typed | {"played_at": dealt})
    assert (owners(floor.last.banks), owners(floor.last.wagers)) == ([[11]], [[12, 5], [None]])


def test_a_walk_in_who_banks_becomes_one_guest_for_the_rest_of_the_outage(room, floor):
    typed = {"stake-1": "50", "wager-2-1": "20", "wager-3-1": "10 seat 2", "hand-3": "lose"}
    assert floor.type_in(typed | {"wager-3-1": "10"})["field"] == "player-1"
    floor.type_in(typed | {"player-1": "new", "player-2": "NEW"})
    first = floor.last
    banker, player = (entry.data["patron"] for entry in room.entries("patron.added")[-2:])
    assert (first.banker.patron, owners(first.wagers)) == (banker, [[player], [player]])
    floor.a_minute_passes()
    floor.type_in({"stake-1": "50", "wager-2-1": f"20 guest {player}"})
    assert (floor.last.banker.patron, owners(floor.last.wagers)) == (banker, [[player]])


def test_a_player_who_sits_out_one_sheet_has_that_seat_on_the_next(room, floor):
    room.dealer().do("sit", seat=4, patron=14)
    floor.type_in({"player-4": "card 1020"})
    floor.a_minute_passes()
    floor.type_in({"wager-4-1": "10", "hand-4": "push"})
    assert owners(floor.last.wagers) == [[2], [20]]


def test_a_guest_and_the_card_that_they_turned_out_to_hold_are_one_person_on_a_sheet(room, floor):
    guest = room.dealer().do("sit", seat=5, patron="new")["events"][0]["data"]["patron"]
    patron_changes.identify(room.service, None, guest, card="1009")
    assert "twice" in floor.type_in({"wager-2-1": f"10 guest {guest} + 10 card 1009"})["detail"]
    assert floor.type_in({"player-3": f"guest {guest}", "player-4": "card 1009"})["field"] == "player-4"


def test_a_refused_sheet_adds_no_guest(room, floor):
    before = room.entries("patron.added")
    assert floor.enter(banks=[{"parts": [{"patron": "new", "amount": 5000}]}], dice=None)["code"] == "bad-request"
    assert room.entries("patron.added") == before
    with room.database.read() as conn:
        assert patrons.newest_placeholders(conn, 1) == []


def test_guest_17_is_never_the_card_holder_whose_id_is_17(room, floor):
    room.dealer().short_bank_round()
    refused = floor.type_in({"stake-1": "50 guest 17"})
    assert (refused["field"], refused["code"]) == ("stake-1", "not-found")
    assert floor.type_in({"player-2": "17"})["field"] == "player-2"
    assert floor.enter(players=[{"seat": 2, "guest": 17}])["code"] == "not-found"
    page = floor.text(f"/floor/tables/{TABLE}/rounds/1/what-if?wager-2-2=10 guest 17")
    assert ("Nobody has been seated as Guest 17" in page, "Their PIN" in page) == (True, False)


def test_a_guest_who_has_since_been_given_a_card_is_still_that_guest(room, floor):
    guest = room.dealer().do("sit", seat=5, patron="new")["events"][0]["data"]["patron"]
    patron_changes.identify(room.service, None, guest, name="Test Patron", card="5555")
    floor.type_in({"stake-1": f"50 guest {guest}"})
    assert floor.last.banker.patron == guest


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"dealer": "999"}, "dealer"),
        ({"wager-2-1": "twenty"}, "wager-2-1"),
        ({"wager-2-1": "20 card 4"}, "wager-2-1"),
        ({"wager-2-2": "20 seat 55"}, "wager-2-2"),
        ({"wager-2-2": "20 seat 5"}, "player-5"),
        ({"player-3": "card 1004", "player-4": "card 1004"}, "player-4"),
        ({"player-9": "new"}, "player-9"),
        ({"stake-2": "50"}, "stake-2"),
        ({"stake-3": "50 card 1009"}, "stake-2"),
        ({"floor-1": "foul", "where-1": "bank 1"}, "where-1"),
        ({"floor-1": "foul", "where-1": ""}, "where-1"),
        ({"floor-1": "", "where-1": "2"}, "floor-1"),
        ({"declined-1": "yes"}, "declined-1"),
        ({"paid-5": "20"}, "paid-5"),
    ],
)
def test_a_slip_in_a_sheet_points_at_its_box(floor, typed, field):
    assert floor.type_in(typed)["field"] == field


def test_a_word_that_is_not_known_is_answered_with_those_that_are(floor):
    assert "a walk-in is new" in floor.type_in({"player-2": "walk-in"})["detail"]
    refused = floor.type_in({"hand-2": "psuh"})
    assert (refused["field"], "win, push or lose" in refused["detail"]) == ("hand-2", True)
    assert "never a result" in floor.type_in({"hand-1": "win"})["detail"]
    sheet = floor.enter()["sheet"]
    assert "win, push or lose, or its tiles. 'psuh'" in floor.text(
        f"/floor/tables/{TABLE}/rounds/sheet-{sheet}/what-if?hand-2=psuh"
    )


def test_a_sheet_is_ruled_as_the_same_round_is_at_a_live_table(room, floor):
    chance = random.Random(16)
    for table in ("1", "3", TABLE):
        stake, dice = chance.randrange(20, 90) * 100, chance.randint(3, 18)
        dealer = room.dealer(table=table).to_the_dice((1, 2, 3, 4), stake)
        dealer.do("dice", total=dice)
        fouled = chance.choice((2, 3, 4))
        dealer.do("waive", seat=fouled, reason=WAIVER, supervisor=SIGNATURE)
        hands = [{"seat": seat, "hand": chance.choice(("win", "push", "lose"))} for seat in (2, 3, 4) if seat != fouled]
        dealer.do("rule-hand", seat=fouled, call="foul", supervisor=SIGNATURE)
        for hand in (*hands, {"seat": fouled, "hand": "lose"}):
            dealer.send("read", **hand)  # refused, where the bank does not reach that seat
        dealer.send("chips-moved")
        dealer.do("close")
        live = floor.last
        floor.enter(
            table,
            dice=dice,
            hands=hands,
            banks=[{"parts": [{"amount": stake}]}],
            wagers=[{"seat": seat, "parts": [{"amount": 2500}]} for seat in (2, 3, 4)],
            rulings=[{"seat": fouled, "call": "foul"}],
            waivers=[{"seat": fouled, "reason": WAIVER}],
        )
        paper = floor.last
        assert paper.late
        assert (paper.ruling, paper.wagers, paper.forgone) == (live.ruling, live.wagers, live.forgone)


# The sheet and its form


@pytest.mark.parametrize("table", [*sample.TABLES, *sample.POKER_TABLES])
def test_the_printed_sheet_and_its_form_have_the_same_boxes_in_the_same_order(room, floor, table):
    sheet = floor.issue(table)
    printed = floor.get(f"/floor/sheets?first={sheet}").text
    form = floor.get("/floor/sheets/enter", query_string={"sheet": sheet, "played_at": room.clock().isoformat()}).text
    on_paper = re.findall(r'data-box="(.+?)"><span>(.+?)</span>', printed)
    assert on_paper == re.findall(r'data-box="(.+?)">(.+?)\n', form)
    inputs = set(re.findall(r'<(?:input|select)[^>]* name="(.+?)"', form.partition("<main")[2]))
    confirmations = {"new_deck", "keep_discrepancies", "second_badge", "second_pin"}
    assert inputs - dict(on_paper).keys() <= {"rules_version", *confirmations}
    assert {"played_at", "dealer", "deck", "box"} < dict(on_paper).keys()


def test_a_sheet_that_has_been_entered_is_refused_before_it_is_typed(room, floor):
    floor.enter()
    for query in ({}, {"played_at": room.clock().isoformat()}):
        page = floor.get("/floor/sheets/enter", query_string={"sheet": 1, **query}).text
        assert ("has been entered already" in page, 'name="played_at"' in page) == (True, False)
    assert "nothing to print" in floor.text("/floor/sheets?first=1")
    assert floor.get(f"{API}/sheets/1").json["round"]["number"] == PAPER + 1


@pytest.mark.parametrize("typed", ["7", "0", "six", "9" * 30, "", "²"])
def test_a_number_that_is_no_sheet_keeps_the_form(floor, typed):
    assert 'data-field="sheet"' in floor.get("/floor/sheets/enter", query_string={"sheet": typed}).text


# Its name, and finding it


def test_a_rounds_names_all_lead_back_to_it():
    chance = random.Random(16)
    for number in [chance.randint(1, 10**6) + chance.choice((0, PAPER)) for _ in range(100)]:
        assert round_number(round_name(number)) == round_number(round_slug(number)) == number


def test_nobody_reads_a_sheets_number_in_the_log(floor):
    floor.enter(deck="spare", new_deck=True)
    page = f"/floor/tables/{TABLE}/rounds/sheet-1"
    assert floor.get("/floor/sheets/1").headers["Location"] == page
    pages = [page, f"{page}/print", f"/floor/tables/{TABLE}", "/floor/incidents", "/floor/incidents?deck=spare"]
    pages += [
        f"/floor/search?kind=round.settled&table={TABLE}",
        f"{page}/what-if",
        f"/floor/sheets/stock?table={TABLE}",
    ]
    for report in ("rounds", "wagers", "exceptions"):
        pages += [f"/reports/{report}"]
    for path in pages:
        read = re.sub(r'action="/do/[^"]*"', "", floor.text(path))
        assert ("sheet 1" in read.lower(), "90000000" in read) == (True, False), path
    receipt = floor.get(unescape(re.search(r'href="([^"]*receipt[^"]*)"', floor.get(page).text)[1]))
    assert receipt.headers["Content-Disposition"].endswith(f"table-{TABLE}-sheet-1.json")


def test_a_regulators_packet_with_a_sheet_in_it_verifies(room, floor, tmp_path):
    floor.type_in({"player-1": "new", "stake-1": "50", "floor-1": f"waiver {WAIVER}", "where-1": "2"})
    with room.database.read() as conn:
        day = today(conn).date
    assert packets.export(room, day, tables=TABLE).said(tmp_path).startswith("The log holds: ")


def test_a_program_and_an_old_link_still_have_the_logs_number(floor):
    floor.enter()
    assert ",900000001," in floor.text(f"{API}/reports/rounds?format=csv")
    assert floor.get(f"/floor/tables/{TABLE}/rounds/{PAPER + 1}").status_code == 200
    assert floor.get(f"{API}/reports/rounds?table={TABLE}").json["rows"][0][3] == PAPER + 1
    assert floor.get(f"{API}/search?round={PAPER + 1}").json == floor.get(f"{API}/search?round=Sheet 1").json


def test_a_sheet_is_found_by_the_time_that_it_was_dealt(room, floor):
    since = floor.a_minute_passes()
    dealt = [floor.a_minute_passes() for _ in range(3)]
    until, too_late = floor.a_minute_passes(), floor.a_minute_passes()
    for each in (*dealt, too_late):
        floor.enter(played_at=each)
    floor.enter("1", played_at=dealt[0])
    query = {"since": since, "until": until, "table": TABLE, "kind": "round.settled", "limit": 2}
    first = floor.get(f"{API}/search", query_string=query).json
    second = floor.get(f"{API}/search", query_string=query | {"before": first["next"]}).json
    assert [entry["round"] - PAPER for entry in first["items"] + second["items"]] == [3, 2, 1]
    assert second["next"] is None
