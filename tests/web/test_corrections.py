"""Floor rulings, corrections, voids and paper rounds. Each leaves a log that verifies."""

import re
from html import unescape

import pytest

from dealerassist.service import patron_changes, patrons, verifying
from dealerassist.table.closing import PAPER
from tests.support.client import Client, app_for
from tests.support.room import SIGNATURE, TABLE, Dealer

BLACKJACK = "6"
SECOND = {"supervisor": {"badge": "101", "pin": "1111"}}
REASON = "A hand after a dealer's error"


@pytest.fixture
def room(lite_room):
    yield lite_room
    assert verifying.verify(lite_room.service).replayer.notes == []


@pytest.fixture
def floor(room):
    return Client(app_for(room), room.token("201").token)


def put_right(floor, how, table=TABLE, number=1, **body):
    at = f"/api/v1/tables/{table}/rounds/{number}"
    latest = floor.get(at).json["round"]["latest"]
    reply = floor.post(f"{at}/{how}", {"latest": latest, "reason": "The camera", **SECOND, **body}).json
    return reply.get("code") or {each["who"]: each["short"] for each in reply["differences"]}


def correct(floor, table=TABLE, **changes):
    return put_right(floor, "corrections", table, changes=changes)


def nets(dealer):
    return [row["net"] for row in dealer.do("close")["events"][-1]["data"]["ruling"]["settlements"]]


def test_a_supervisor_who_dealt_part_of_a_round_cannot_rule_on_it(room):
    first = room.dealer("201").to_the_dice()
    first.do("dice", total=9)
    first.do("read", seat=3, hand="win")
    first.do("release")
    assert first.refused("rule-hand", seat=3, call="foul") == "needs-supervisor"
    first.do("hold", complaint="Misread")
    assert first.refused("wager", seat=3, amount=5000) == first.refused("misdeal", reason="dice") == "on-hold"
    assert first.refused("decide", decision="Mine") == "needs-supervisor"
    Dealer(room, room.token("202").actor, TABLE).do("decide", decision="It stands")
    relief = room.dealer()
    assert relief.refused("misdeal", reason="dice", supervisor=SIGNATURE) == "needs-supervisor"
    relief.do("read", seat=2, hand="lose")
    relief.do("close")
    relief.do("repeat")
    first.do("waive", seat=2, reason=REASON)


def test_a_hold_lets_the_floor_neither_release_the_table_nor_deal_the_next_round(room, floor):
    dealer, supervisor = room.dealer().to_the_dice(), Dealer(room, room.token("201").actor, TABLE)
    supervisor.do("hold", complaint="Misread")
    assert supervisor.refused("release") == "not-your-table"
    dealer.do("release")
    assert floor.get(f"/api/v1/tables/{TABLE}").status_code == 200
    supervisor.do("misdeal", reason="dice")
    assert supervisor.refused("accept-bank", seat=1) == "on-hold"
    assert floor.get(f"/tables/{TABLE}").status_code == 200


@pytest.mark.parametrize(
    ("hand", "command", "ruling", "paid"),
    [
        ("+lose", "rule-hand", {"call": "illegal-draw", "outcome": "lose"}, [-6000]),
        ("+lose", "rule-hand", {"call": "illegal-draw", "outcome": "win"}, [6000]),
        ("+win | +lose", "rule-hand", {"call": "foul"}, [-6000, -6000]),
        ("win | +lose", "rule-hand", {"call": "dead"}, [0, 0]),
        ("natural", "rule-hand", {"call": "illegal-draw", "outcome": "win"}, [3000]),
        ("win | +lose", "forfeit", {}, [-3000, -6000]),
    ],
)
def test_a_ruling_keeps_splits_and_doubles(room, hand, command, ruling, paid):
    dealer = room.dealer(table=BLACKJACK).to_the_dice((1, 2), 50_000, 3000)
    dealer.do("read", seat=2, hand=hand)
    dealer.do(command, seat=2, supervisor=SIGNATURE, **ruling)
    assert "error" in dealer.send("read", seat=2, hand="ruled")
    assert nets(dealer) == paid


def test_a_ruling_made_before_the_seat_is_read_keeps_them_too(room):
    dealer = room.dealer(table=BLACKJACK).to_the_dice((1, 2, 3), 50_000, 3000)
    dealer.do("hand", seat=3, hand="6s 5d +9c")
    for seat in (2, 3):
        dealer.do("rule-hand", seat=seat, call="foul", supervisor=SIGNATURE)
    assert dealer.refused("read", seat=2, hand="win | +lose") == "out-of-order"
    dealer.do("read", seat=2, hand="lose | +lose")
    dealer.do("read", seat=3, hand="ruled")
    assert nets(dealer) == [-3000, -6000, -6000]


@pytest.fixture
def ruled_round(room):
    """Seat 2 doubles $30 and wins, but is forfeited; its $10 backliner stays out. Seat 3 is foul, and pays no fee."""
    dealer = room.dealer(table=BLACKJACK).to_the_dice((1, 2, 3), 50_000, 3000)
    dealer.do("wager", seat=2, spot=2, amount=1000, supervisor=SIGNATURE)
    dealer.do("follow", seat=2, spot=2, follows=False)
    dealer.do("waive", seat=3, reason=REASON, supervisor=SIGNATURE)
    dealer.do("forfeit", seat=2, supervisor=SIGNATURE)
    dealer.do("rule-hand", seat=3, call="foul", supervisor=SIGNATURE)
    dealer.do("read", seat=2, hand="+win")
    dealer.do("read", seat=3, hand="ruled")
    dealer.do("chips-moved")
    assert nets(dealer) == [-6000, 1000, -3000]


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({"forfeits": [{"seat": 2, "forfeited": False}]}, {"seat 2": 12_000, "bank 1": -12_000}),
        ({"follows": [{"seat": 2, "spot": 2, "follows": True}]}, {"seat 2, backline 1": 1000, "bank 1": -1000}),
        ({"rulings": [{"seat": 3, "call": "dead"}]}, {"seat 3": 3000, "bank 1": -3000}),
        ({"hands": [{"seat": 3, "hand": "win"}]}, {}),
        (
            {"hands": [{"seat": 3, "hand": "win"}], "rulings": [{"seat": 3, "call": None}]},
            {"seat 3": 6000, "bank 1": -6000},
        ),
        ({"waivers": [{"seat": 3, "reason": None}]}, {"seat 3 (collection)": -50, "the tray": 50}),
        ({"waivers": [{"reason": REASON}]}, {"bank 1 (collection)": 100, "the tray": -100}),
        ({"waivers": [{"seat": 2, "reason": "A friend"}]}, "bad-request"),
        ({"forfeits": [{"seat": 5, "forfeited": True}]}, "bad-request"),
        ({"rulings": [{"seat": 1, "call": "foul"}]}, "bad-request"),
        ({"wagers": [{"seat": 3, "spot": 2, "amounts": [1000]}]}, "name-needed"),
        ({"wagers": [{"seat": 3, "spot": 2, "amounts": [1000], "patrons": [1]}]}, "bad-request"),
        ({}, "no-change"),
    ],
)
def test_a_correction_can_change_whatever_moved_money(floor, ruled_round, changes, found):
    assert correct(floor, BLACKJACK, **changes) == found


def test_a_waiver_that_a_correction_lifts_leaves_the_collections_report(floor, ruled_round):
    assert REASON in floor.get("/api/v1/reports/collections").text
    correct(floor, BLACKJACK, waivers=[{"seat": 3, "reason": None}])
    assert REASON not in floor.get("/api/v1/reports/collections").text


def test_the_what_if_form_sent_as_it_is_shown_changes_nothing(floor, ruled_round):
    path = f"/floor/tables/{BLACKJACK}/rounds/1/what-if"
    html = floor.get(path).text
    shown = re.findall(r'<input name="([\w-]+)" aria-label="[^"]*" value="([^"]*)"', html)
    shown += re.findall(r'<select name="([\w-]+)"(?:(?!</select>).)*?value="([^"]*)" selected', html, re.DOTALL)
    form = {name: unescape(value) for name, value in shown}
    assert [form[name] for name in ("ruling-3", "forfeit-2-1", "follows-2-2", "waiver-3-1")] == [
        "foul",
        "yes",
        "no",
        REASON,
    ]
    again = floor.get(path, query_string=form).text
    assert "Nobody is over or short" in again
    assert "Correct the round" not in again
    assert "over $10" in floor.get(path, query_string=form | {"wager-3-2": "10 card 1005"}).text


def test_an_added_backline_wager_has_its_owner(room, floor, ruled_round):
    correct(floor, BLACKJACK, wagers=[{"seat": 3, "spot": 2, "amounts": [1000], "patrons": [5]}])
    found = {
        str(each.party): (each.patrons, each.short) for each in room.entries("round.corrected")[0].event.differences
    }
    assert (found["seat 3, backline 1"], found["seat 3, backline 1 (collection)"]) == (((5,), -1000), ((5,), -50))


def test_a_misdeals_returned_collection_names_who_paid_it(room, floor):
    room.dealer().to_the_dice().do("misdeal", reason="dice")
    assert correct(floor) == "out-of-order"
    put_right(floor, "void", return_collection=True)
    assert [
        (str(each.party), each.patrons, each.short) for each in room.entries("round.corrected")[0].event.differences
    ] == [
        ("seat 2 (collection)", (2,), 100),
        ("seat 3 (collection)", (3,), 100),
        ("bank 1 (collection)", (1,), 200),
        ("the tray", (), -400),
    ]


def test_a_void_can_be_put_right_and_the_bankers_count_follows(room, floor):
    dealer = room.dealer().short_bank_round()
    correct(floor, hands=[{"seat": 3, "hand": "push"}])
    voided = put_right(floor, "void", return_collection=True)
    assert dealer.table.play.past.run is None
    page = floor.get(f"/floor/tables/{TABLE}/rounds/1/what-if").text
    assert "Rule it again" in page
    assert "What if it is void?" not in page
    assert voided["the tray"] == -400
    assert correct(floor) == {"seat 2": -1000, "seat 3": -2500, "bank 1": 3500}  # as after the first correction
    round = floor.get(f"/api/v1/tables/{TABLE}/rounds/1").json["round"]
    assert (round["bank_net"], round["collection"], dealer.table.play.past.run.hands) == (2500, 400, 1)


def test_a_banker_whose_second_hand_is_voided_may_bank_it_again(room, floor):
    dealer = room.dealer().short_bank_round()
    for name, body in (("repeat", {}), ("no-more-bets", {}), ("dice", {"total": 9})):
        dealer.do(name, **body)
    for seat in (3, 2):
        dealer.do("read", seat=seat, hand="push")
    dealer.do("close")
    put_right(floor, "void", number=1)
    assert dealer.refused("accept-bank", seat=1) == "cannot-bank"
    put_right(floor, "void", number=2)
    dealer.do("accept-bank", seat=1)
    assert dealer.table.round.banker.hand == 2
    assert floor.get(f"/floor/tables/{TABLE}/rounds/3").status_code == 200


def enter_paper(room, floor, **more):
    sheet = floor.post(f"/api/v1/tables/{TABLE}/sheets", {"count": 1}).json["first"]
    paper = {"played_at": room.clock().isoformat(), "dealer": "102", "dice": 9, "hands": [{"seat": 2, "hand": "win"}]}
    paper |= {"wagers": [{"seat": 2, "parts": [{"patron": 2, "amount": 2000}]}], "banks": banked_by(1)}
    return floor.post(f"/api/v1/sheets/{sheet}/round", paper | SECOND | more).json


def banked_by(patron):
    return [{"parts": [{"patron": patron, "amount": 5000}]}]


def test_a_paper_round_that_broke_the_rules_is_flagged(room, floor):
    before = room.clock().isoformat()
    room.clock.advance(minutes=1)
    patron_changes.bar(room.service, None, 3, "Changed a wager")
    employee = patrons.add(room.service, None, name="Test Employee", is_staff=True).id
    for patron in (1, 3, employee, 2):
        enter_paper(room, floor, banks=banked_by(patron))
    enter_paper(room, floor, banks=banked_by(3), played_at=before)
    flags = [entry.event.late.flags for entry in room.entries("round.settled")]
    assert flags == [(), ("barred",), ("staff-banked",), ("both-sides",), ()]
    assert "⚑ A barred patron" in floor.get(f"/floor/tables/{TABLE}/rounds/{PAPER + 2}").text
    found = floor.get("/api/v1/search?dealer=102&kind=round.settled").json["items"]
    assert len(found) == len(flags)


def test_a_paper_round_that_cannot_have_happened_is_refused(room, floor):
    assert "neither a dealer" in enter_paper(room, floor, dealer="901")["detail"]
    hands = [{"seat": seat, "hand": "win"} for seat in (2, 4)]
    assert enter_paper(room, floor, hands=hands)["detail"] == "Seat 4 has a hand, but no wager."
    while_open = room.clock().isoformat()
    room.clock.advance(minutes=1)
    room.dealer().do("close-table", tray=0, supervisor=SIGNATURE)
    room.clock.advance(minutes=1)
    assert "was closed" in enter_paper(room, floor)["detail"]
    assert "round" in enter_paper(room, floor, played_at=while_open)
    assert "closed" in Client(app_for(room), room.token("101").token).get("/tables").text


def test_the_paper_form_is_for_the_game_of_the_sheets_time(room, floor):
    floor.post(f"/api/v1/tables/{BLACKJACK}/sheets", {"count": 1})
    then = room.clock().isoformat()
    room.clock.advance(minutes=1)
    admin = Client(app_for(room), room.token("901").token)
    assert admin.open("PATCH", f"/api/v1/tables/{BLACKJACK}/rules", json={"game": "pai-gow-tiles"}).status_code == 200
    for at, has_dice in ((then, False), (room.clock().isoformat(), True)):
        page = floor.get("/floor/sheets/enter", query_string={"sheet": 1, "played_at": at}).text
        assert ('name="dice"' in page, "+win" in page) == (has_dice, not has_dice)
    assert 'role="alert"' in floor.get("/floor/sheets/enter?sheet=1&played_at=noon").text


def test_a_card_number_given_as_a_patron_stays_out_of_the_log(room):
    dealer, card = room.dealer(), 77_001_234
    assert dealer.refused("sit", seat=1, patron=card) == "not-found"
    assert dealer.refused("sit", seat=1, patron=card, version=0) == "stale"
    dealer.refused("wager", seat=1, pool=[{"patron": 1, "amount": 1000}, {"patron": card, "amount": 1000}])
    refused = room.entries("command.refused")
    assert [str(card).encode() in entry.line for entry in refused] == [False] * 3
    assert [part["patron"] for part in refused[-1].data["arguments"]["pool"]] == [1, "unknown"]


def test_a_tables_settings_are_told_in_words(room):
    assert "Commission: 0%" in str(room.table(BLACKJACK).rules)
    assert "A natural pays: 3 to 2" in str(room.table(BLACKJACK).rules)
