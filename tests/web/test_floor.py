"""The floor over REST, on both databases."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from dealerassist.demo import simulation
from dealerassist.service import idempotency, staff, upkeep
from dealerassist.store import search, terms
from dealerassist.table.closing import PAPER
from dealerassist.web.pages import floor_board
from tests.support.client import Client, app_for
from tests.support.room import TABLE

AT = f"/api/v1/tables/{TABLE}"
SECOND = {"supervisor": {"badge": "101", "pin": "1111"}}


@pytest.fixture
def floor(room):
    return Client(app_for(room), room.token("201").token)


def table_status(floor, table=TABLE):
    return next(each for each in floor.get("/api/v1/floor").json["items"] if each["table"] == table)


def correction(floor, **more):
    latest = floor.get(f"{AT}/rounds/1").json["round"]["latest"]
    changes = {"hands": [{"seat": 3, "hand": "push"}]}
    return {"latest": latest, "reason": "The camera", "changes": changes, **SECOND, **more}


def test_a_correction_rules_the_whole_round_again_and_counts_once(room, floor):
    room.dealer().short_bank_round()
    size, sent = len(room.entries()), correction(floor, resolutions={"seat 3": "recovered"})
    preview = floor.post(f"{AT}/rounds/1/what-if", sent["changes"]).json["differences"]
    assert [(each["who"], each["short"]) for each in preview] == [
        ("seat 3", -2500),
        ("seat 2", -1000),
        ("bank 1", 3500),
    ]
    assert len(room.entries()) == size

    for _ in range(2):
        assert (
            floor.post(f"{AT}/rounds/1/corrections", sent, headers={"Idempotency-Key": "k"}).json["differences"]
            == preview
        )
    (entry,) = room.entries("round.corrected")
    floor.open(
        "PUT", f"/api/v1/corrections/{entry.seq}/resolution", json={"who": "seat 2", "resolution": "written-off"}
    )
    round = floor.get(f"{AT}/rounds/1").json
    assert [each["resolution"] for each in sorted(round["differences"], key=lambda d: d["who"])] == [
        "open",
        "written-off",
        "recovered",
    ]
    assert (round["original"]["ruling"]["banks"], round["round"]["bank_net"]) == ([{"net": -1000}], 2500)

    assert table_status(floor)["collection"] == 400
    void = {"latest": entry.seq, "reason": "A marked tile", "return_collection": True, **SECOND}
    differences = floor.post(f"{AT}/rounds/1/void", void).json["differences"]
    assert sum(each["short"] for each in differences) == 0
    assert (table_status(floor)["collection"], floor.get(f"{AT}/rounds").json["items"][0]["status"]) == (0, "voided")


def test_a_correction_takes_two_different_people_one_of_them_a_supervisor(room, floor):
    issued = room.token("101")
    room.dealer(actor=issued.actor).short_bank_round()
    dealer, path = Client(app_for(room), issued.token), f"{AT}/rounds/1/corrections"
    for client, second in ((floor, ("201", "3333")), (dealer, ("102", "2222")), (dealer, ("101", "1111"))):
        sent = correction(floor, supervisor=dict(zip(("badge", "pin"), second, strict=True)))
        assert client.post(path, sent).json["code"] == "cannot-sign"
    signed = correction(floor, supervisor={"badge": "201", "pin": "3333"})
    assert Client(app_for(room), room.token("102").token).post(path, signed).json["code"] == "not-your-table"
    assert dealer.post(path, signed).status_code == 201


def test_of_two_supervisors_correcting_at_once_one_is_told_to_look_again(room, floor):
    room.dealer().short_bank_round()
    clients, sent = [floor, Client(app_for(room), room.token("202").token)], correction(floor)
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda client: client.post(f"{AT}/rounds/1/corrections", sent).json.get("code"), clients)
        assert sorted(answers, key=str) == [None, "stale"]


def test_a_correction_that_brings_an_unread_seat_into_action_asks_for_its_hand(room, floor):
    dealer = room.dealer().to_the_dice(stake=2500)
    for name, body in (("dice", {"total": 9}), ("read", {"seat": 3, "hand": "win"}), ("close", {})):
        dealer.do(name, **body)
    assert "Seat 2 is unread" in floor.post(f"{AT}/rounds/1/corrections", correction(floor)).json["detail"]


def test_what_needs_attention_comes_first(room, floor):
    session = room.sign_in("101", room.tablet())
    room.dealer(actor=session.actor).to_the_dice()
    room.dealer("102", "7").do("call-floor", approval=True, note="A wager")
    assert [(each["table"], each["attention"]) for each in floor.get("/api/v1/floor").json["items"][:2]] == [
        *(("7", ["Approval waiting"]), ("1", []))
    ]
    room.clock.advance(minutes=6)
    assert table_status(floor)["attention"] == ["Stalled", "Tablet silent"]
    Client(app_for(room), session.token).get(f"/tables/{TABLE}/screen")
    upkeep.tick(room.service)
    assert table_status(floor) | {"table": 0} == table_status(floor) | {
        "table": 0,
        "attention": ["Stalled"],
        "banker_seat": 1,
        "hands": 1,
    }
    floor.post("/api/v1/tables/7/commands/answer-call", {})
    assert table_status(floor, "7")["attention"] == []


def test_the_floors_rows_follow_changes_that_come_with_no_tap(room, floor, monkeypatch):
    monkeypatch.setattr(floor_board, "FRESH_SECONDS", -1)
    room.dealer("101", "7").to_the_dice()
    tag = floor.get("/floor/live").headers["ETag"]
    assert floor.get("/floor/live", headers={"If-None-Match": tag}).status_code == 304
    staff.change(room.service, None, room.record("101").id, name="<b>Renamed")
    room.clock.advance(minutes=41)
    for page in (floor.get("/floor/live", headers={"If-None-Match": tag}).text, floor.get("/floor").text):
        assert "&lt;b&gt;Renamed" in page
        assert re.findall(r'class="tag warn">(.+?)<', page) == ["Rotation overdue", "Stalled"]
        assert '<dt>Attention</dt><dd class="flagged">1</dd>' in page


def test_a_search_finds_what_a_look_at_every_entry_would(room, floor):
    simulation.simulate(room.service, 20, seed=2)
    middle = room.clock() + timedelta(minutes=1)
    room.clock.advance(minutes=2)
    room.dealer().short_bank_round()  # these are not in the index yet
    entries, dealer = room.entries(), room.record("101").id

    def found(**query):
        items, query = [], query | {"limit": 7}
        while query.get("before", True) is not None:
            page = floor.get("/api/v1/search", query_string=query).json
            items, query["before"] = items + page["items"], page["next"]
        return [item["seq"] for item in items][::-1]

    for query, holds in [
        ({"table": TABLE, "round": 1, "kind": "seat.read"}, lambda e: (e.table, e.type) == (TABLE, "seat.read")),
        ({"round": 2, "table": "3"}, lambda e: (e.table, e.round) == ("3", 2)),
        ({"dealer": "101"}, lambda e: e.by == dealer),
        ({"since": middle.isoformat()}, lambda e: e.time > middle),
        ({"until": middle.isoformat(), "kind": "bets.closed"}, lambda e: e.time < middle and e.type == "bets.closed"),
        ({"card": "1002", "kind": "player.sat"}, lambda e: e.type == "player.sat" and e.data["patron"] == 2),
        ({"amount": 1500, "table": TABLE}, lambda e: e.table == TABLE and b"-1500" in e.line),
    ]:
        assert found(**query) == [entry.seq for entry in entries if holds(entry)] != [], query
    search.catch_up(room.database)
    assert found(dealer="101") == [entry.seq for entry in entries if entry.by == dealer]


def test_replay_shows_the_bank_running_down(room, floor):
    dealer = room.dealer().short_bank_round()
    dealer.do("repeat")
    assert [frame["table"]["bank_left"] for frame in floor.get(f"{AT}/rounds/1/replay").json["items"][-4:]] == [
        4000,
        1500,
        0,
        0,
    ]
    assert floor.get(f"{AT}/rounds/2/replay").json["items"][-1]["table"]["version"] == dealer.table.version


def test_a_paper_round_is_entered_late_by_the_rules_of_its_time_and_the_dealer_is_asked_who_banks(room, floor):
    dealer = room.dealer().short_bank_round()
    sheets = floor.post(f"{AT}/sheets", {"count": 3}).json
    room.clock.advance(minutes=10)
    played = room.clock().isoformat()
    room.clock.advance(minutes=10)
    dearer = {"fees": {"player": [{"from": 0, "fee": 300}]}}
    Client(app_for(room), room.token("901").token).open("PATCH", f"{AT}/rules", json=dearer)
    paper = {"played_at": played, "dealer": "102", "banker_seat": 3, "dice": 9, "hands": [{"seat": 2, "hand": "win"}]}
    paper |= {
        "wagers": [{"seat": 2, "parts": [{"amount": 2000}]}],
        "banks": [{"parts": [{"patron": 3, "amount": 5000}]}],
    }
    path = f"/api/v1/sheets/{sheets['last']}/round"
    assert floor.post(path, paper | SECOND).json["round"] == PAPER + 3
    assert floor.post(path, paper | SECOND).json["code"] == "already-exists"
    round = floor.get(f"{AT}/rounds").json["items"][0]
    assert (round["collection"], round["dealer"]) == (300, room.record("102").id)
    assert round["played_at"] < round["at"]
    assert "paper" in dealer.send("repeat")["error"]["detail"]
    dealer.do("resume", seat=3, hands=2)
    assert dealer.refused("accept-bank", seat=3) == "cannot-bank"


def test_a_defective_set_lists_every_round_and_patron_that_it_touched(room, floor):
    dealer = room.dealer().short_bank_round()
    dealer.do("change-deck", deck="new")
    assert floor.post("/api/v1/defects", {"deck": f"set-{TABLE}", "note": "Marked"}).status_code == 201
    touched = floor.get(f"/api/v1/decks?deck=set-{TABLE}").json
    assert ([round["number"] for round in touched["rounds"]], touched["patrons"]) == ([1], {"1": 1, "2": 1, "3": 1})


def test_a_set_that_has_been_long_in_play_is_listed_a_page_at_a_time(lite_room):
    simulation.simulate(lite_room.service, 5, seed=1, among=["2"])
    floor = Client(app_for(lite_room), lite_room.token("201").token)
    whole = floor.get("/api/v1/decks?deck=set-2").json
    first = floor.get("/api/v1/decks?deck=set-2&limit=3").json
    second = floor.get(f"/api/v1/decks?deck=set-2&limit=3&before={first['next']}").json
    assert (len(first["rounds"]), first["total"], second["next"]) == (3, len(whole["rounds"]), None)
    assert first["rounds"] + second["rounds"] == whole["rounds"]
    assert Counter(first["patrons"]) + Counter(second["patrons"]) == whole["patrons"]


def test_a_bar_follows_a_placeholder_to_their_card(room, floor):
    dealer = room.dealer()
    guest = dealer.do("sit", seat=1, patron="new")["events"][0]["data"]["patron"]
    floor.open("PUT", f"/api/v1/patrons/{guest}/bar", json={"barred": True, "reason": "Changed a wager"})
    floor.open("PATCH", f"/api/v1/patrons/{guest}", json={"card": "1005"})
    assert dealer.refused("sit", seat=2, patron=5) == "barred"
    floor.open("PUT", "/api/v1/patrons/5/bar", json={"barred": False, "reason": "Served"})
    dealer.do("accept-bank", seat=1)


def test_set_up_is_logged_with_before_and_after_and_keeps_the_law(room):
    admin = Client(app_for(room), room.token("901").token)
    assert admin.open("PATCH", "/api/v1/room", json={"jurisdiction": "other"}).status_code == 200
    change = room.entries("room.changed")[0].data
    assert (change["before"]["jurisdiction"], change["settings"]["jurisdiction"]) == ("california", "other")
    house = {"id": "h1", "game": "blackjack-22", "limits": {"min": 500, "chip": 100}, "house_bank": True}
    assert admin.post("/api/v1/tables", house).json["table"] == "H1"
    assert (
        "Change table H1 first"
        in admin.open("PATCH", "/api/v1/room", json={"jurisdiction": "california"}).json["detail"]
    )
    pin = admin.post("/api/v1/staff", {"badge": "555", "name": "Test Dealer", "role": "dealer"}).json["secrets"]["pin"]
    with room.database.read() as conn:
        assert not [
            reply
            for reply in conn.exec_driver_sql("SELECT reply FROM stored_reply").scalars()
            if pin in str(idempotency.unpacked(reply))
        ]


def test_a_new_gaming_day_opens_by_itself_and_carries_every_table(room):
    dealer = room.dealer().to_the_dice()
    room.clock.advance(hours=25)
    dealer.do("dice", total=9)
    *_, opened, dice = room.entries("day.opened", "dice.entered")
    tables = room.entries("day.table_opened")
    assert [each.seq for each in tables] == [*range(opened.seq + 1, dice.seq)]
    assert (len(tables), len(room.entries("day.opened"))) == (len(room.entries("table.added")), 2)
    assert next(each for each in tables if each.table == TABLE).event.snapshot.position.bets_closed


@pytest.mark.parametrize(
    ("kind", "good", "bad", "faults"),
    [
        (
            "staff",
            "Our staff\n\nNAME;Role;Badge no.\nNguyễn 陈;Dealer;0042\n=1+1;supervisor;43\nSample Dealer A;dealer;101\n",
            "Badge,Name,Role\n44,A,dealer\n101,B,dealer\n45,C,chef\n44,D,dealer\n",
            ["Row 3: badge 101 is on record", "Row 4: The role 'chef'", "Row 5: badge 44 is in row 2"],
        ),
        (
            "patrons",
            "Card number,Name,Company,Badge,Staff\n7001,Nguyễn 陈,,,No\n70-02,=1+1,Test Co.,T9,\n1001,Sample 1001,,,\n",
            "Card,Name,Staff\n7003,A,no\n7.0E+03,B,no\n7004,,no\n7005,C,maybe\n",
            ["Row 3: 7.0E+03 has lost digits", "Row 4: The name", "Row 5: Staff is yes or no"],
        ),
    ],
)
def test_an_import_is_previewed_and_is_all_or_nothing(room, kind, good, bad, faults):
    admin, path = Client(app_for(room), room.token("901").token), f"/api/v1/{kind}/import"
    before = admin.get(f"/api/v1/{kind}?limit=500" if kind == "patrons" else "/api/v1/staff").json
    lines = admin.post(path, data=bad.encode()).json["detail"].splitlines()[1:]
    assert [line[: len(fault)] for line, fault in zip(lines, faults, strict=True)] == faults
    preview = admin.post(f"{path}?preview=true", data=good.encode()).json
    assert [row["name"] for row in preview["rows"]] == ["Nguyễn 陈", "=1+1"]
    assert admin.get(f"/api/v1/{kind}?limit=500" if kind == "patrons" else "/api/v1/staff").json == before
    assert [admin.post(path, data=good.encode()).json["added"] for _ in range(2)] == [2, 0]


def test_a_search_that_has_to_look_far_says_so_and_its_pages_miss_nothing(room, monkeypatch):
    monkeypatch.setattr(terms, "SPAN", 16)
    with room.database.write() as conn:  # its index is in spans of the usual length
        conn.execute(terms.TERMS.delete())
        conn.execute(terms.MARK.update().values(size=0))
    simulation.simulate(room.service, 24, seed=1)
    floor, wanted = Client(app_for(room), room.token("201").token), "table=1&kind=seat.read"
    whole = floor.get(f"/api/v1/search?{wanted}&limit=500").json
    monkeypatch.setattr(search, "MAX_SPANS", 1)
    pages = [floor.get(f"/api/v1/search?{wanted}").json]
    while pages[-1]["next"]:
        pages.append(floor.get(f"/api/v1/search?{wanted}&before={pages[-1]['next']}").json)
    assert len(pages) > 1 and whole["items"]
    assert [item for page in pages for item in page["items"]] == whole["items"]
    assert "looked back only to" in floor.get("/floor/search?table=1&kind=seat.read").text
