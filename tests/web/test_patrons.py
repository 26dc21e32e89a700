"""Links, bars and finding people, over REST and on the pages."""

import re
from datetime import timedelta

import pytest

from dealerassist.service import verifying
from dealerassist.service.clock_watch import ClockWatch
from dealerassist.store.projections import today
from tests.support.client import Client, app_for
from tests.support.evidence import FloorOffice
from tests.support.poker import poker_rules
from tests.support.room import TABLE


class Desk(Client):
    def __init__(self, room, badge):
        super().__init__(app_for(room), room.token(badge).token)

    def patron(self, patron):
        return self.get(f"/api/v1/patrons/{patron}").json

    def change(self, patron, **body):
        return self.open("PATCH", f"/api/v1/patrons/{patron}", json=body)

    def bar(self, patron, barred=True, **body):
        return self.open("PUT", f"/api/v1/patrons/{patron}/bar", json={"barred": barred, "reason": "Test", **body})

    def found(self, **query):
        return self.get("/api/v1/search", query_string=query).json["items"]

    def bars_from(self, text, **query):
        return self.post("/api/v1/bars/import", data=text.encode(), query_string=query)

    def bars(self):
        return [(bar["patron"], bar["kind"], bar["until"]) for bar in self.get("/api/v1/bars").json["items"]]

    def table(self, table=TABLE):
        return next(each for each in self.get("/api/v1/floor").json["items"] if each["table"] == table)


@pytest.fixture
def floor(room):
    return Desk(room, "201")


@pytest.fixture
def compliance(room):
    return Desk(room, "301")


def seat_a_guest(dealer, seat=5):
    return dealer.do("sit", seat=seat, patron="new")["events"][0]["data"]["patron"]


def gaming_day(room):
    with room.database.read() as conn:
        return today(conn)


def test_undoing_a_link_gives_the_guest_back_their_record_their_bar_and_their_play(room, floor):
    dealer = room.dealer()
    guest = seat_a_guest(dealer)
    floor.change(guest, name="Red Cap")
    floor.change(7, is_staff=True)
    assert floor.change(guest, card="10-07").json["same_as"] == 7
    floor.bar(guest)
    assert floor.patron(7)["barred"] and floor.patron(guest)["is_staff"]
    assert floor.found(card="1007", kind="player.sat")

    assert floor.change(guest, card=None).json["same_as"] is None
    after = floor.patron(guest)
    assert (after["name"], after["is_staff"], after["barred"], after["ids"]) == ("Red Cap", False, True, [guest])
    assert not floor.patron(7)["barred"] and not floor.found(card="1007", kind="player.sat")
    assert floor.found(card="1007", kind="patron.unlinked")
    assert floor.change(guest, card=None).json["code"] == "no-change"
    verifying.verify(room.service)


def test_a_patrons_report_follows_a_link_and_its_undoing(room, floor):
    dealer = room.dealer()
    guest = seat_a_guest(dealer, 4)
    dealer.do("sit", seat=1, patron=1)
    for name, body in (
        ("accept-bank", {"seat": 1}),
        ("stake", {"amount": 9000}),
        ("wager", {"seat": 4, "amount": 2500}),
    ):
        dealer.do(name, **body)
    for name, body in (
        ("no-more-bets", {}),
        ("dice", {"total": 9}),
        ("read", {"seat": 4, "hand": "win"}),
        ("close", {}),
    ):
        dealer.do(name, **body)
    for card, rows in (("1007", 1), (None, 0)):
        floor.change(guest, card=card)
        assert floor.get("/api/v1/reports/patron?card=1007&format=csv").text.count(",wager,") == rows


def test_a_guest_who_has_the_holders_name_can_be_linked_and_moved_to_another_card(room, floor):
    guest = seat_a_guest(room.dealer())
    floor.change(guest, name=floor.patron(7)["name"])
    assert floor.change(guest, card="1007").json["same_as"] == 7
    assert floor.change(guest, card="1007").json["code"] == "no-change"
    assert floor.change(guest, card="1008").json["same_as"] == 8
    assert floor.patron(7)["ids"] == [7]
    floor.change(guest, card="555", name="New Member")
    assert [floor.patron(guest)[name] for name in ("card", "name", "same_as")] == ["555", "New Member", None]


def test_a_persons_ids_never_differ_in_what_the_rules_ask(room, floor):
    guest = seat_a_guest(room.dealer())
    floor.change(guest, name="Off Duty", is_staff=True)
    assert "works for the room" in floor.change(guest, card="1007").json["detail"]
    floor.change(guest, is_staff=False)
    floor.change(guest, card="1007")
    floor.change(guest, company="Sample Bank", badge="B1")
    assert floor.patron(7)["company"] == floor.patron(guest)["company"] == "Sample Bank"
    assert floor.change(guest, name="Someone Else").json["code"] == "in-use"
    floor.change(7, card=None)
    assert floor.change(7, card="1008").json["code"] == "in-use"


def test_a_page_links_a_guest_only_to_a_holder_whom_it_has_shown(room, floor):
    guest = seat_a_guest(room.dealer())
    page, url = f"/floor/patrons/{guest}", f"/do/identify_patron?patron={guest}"
    assert "Is this Sample 1007?" in floor.get(f"{page}?card=10 07").text
    assert "No patron has card" in floor.get(f"{page}?card=99").text
    seen = floor.seen(page, "identify_patron")
    assert "Sample 1007" in floor.send_form(url, seen=seen, name="Red Cap", card="1007").json["detail"]
    assert floor.send_form(url, seen=seen, card="1007", holder="8").status_code == 409
    assert floor.send_form(url, seen=seen, card="1007", holder="7").json["same_as"] == 7


def test_a_bar_lapses_by_itself_when_its_last_gaming_day_ends(room, floor):
    day = gaming_day(room)
    assert floor.bar(7, until=str(day.date - timedelta(1))).json["field"] == "until"
    assert floor.bar(7, until="9999-12-31").json["field"] == "until"
    floor.bar(7, until=str(day.date))
    room.clock.now = day.ends - timedelta(seconds=1)
    room.service.clock_watch = ClockWatch(room.clock)
    dealer = room.dealer()
    assert dealer.refused("sit", seat=1, patron=7) == "barred"
    room.clock.advance(seconds=1)
    dealer.do("sit", seat=1, patron=7)
    assert floor.bars() == []


@pytest.mark.parametrize("kind", ["self-exclusion", "state"])
def test_only_compliance_ends_a_self_exclusion_or_the_states_bar_early(room, floor, compliance, kind):
    assert floor.bar(7, kind=kind, until="2090-01-01").status_code == 200
    assert compliance.bar(7).status_code == 200
    assert floor.bar(7, kind=kind, until="2089-01-01").status_code == 403
    assert floor.bar(7, False, kind=kind).status_code == 403
    assert floor.bar(7, kind=kind).status_code == 200
    assert floor.bar(7, False).json["barred"]
    assert floor.bars() == [(7, kind, None)]
    assert not compliance.bar(7, False, kind=kind).json["barred"]
    verifying.verify(room.service)


def test_a_seat_is_marked_at_once_and_no_dealer_is_told_the_kind_of_bar(room, floor):
    tablet = Desk(room, "101")
    tablet.post(f"/api/v1/tables/{TABLE}/commands/take", {})
    tablet.post(f"/api/v1/tables/{TABLE}/commands/sit", {"version": room.table().version, "seat": 2, "patron": 7})
    before = tablet.get(f"/tables/{TABLE}/screen")
    assert f"table {TABLE}, seat 2" in floor.bar(7, kind="self-exclusion").json["message"]
    after = tablet.get(f"/tables/{TABLE}/screen", headers={"If-None-Match": before.headers["ETag"]})
    by_card = tablet.get("/api/v1/patrons?card=1007")
    assert "BARRED" in after.text and by_card.json["items"][0]["barred"]
    assert "exclusion" not in after.text + by_card.text
    assert (floor.table()["attention"], floor.table()["note"]) == (["Barred patron"], "Barred in seat 2.")
    assert ">Barred<" in floor.get("/floor/patrons?q=1007").text


def test_the_floor_sees_one_person_in_two_seats_until_the_link_is_undone(room, floor):
    dealer = room.dealer()
    dealer.do("sit", seat=1, patron=7)
    guest = seat_a_guest(dealer)
    assert "Both are seated now" in floor.get(f"/floor/patrons/{guest}?card=1007").text
    floor.change(guest, card="1007")
    assert floor.table()["attention"] == ["Seated twice"]
    floor.change(guest, card=None)
    assert floor.table()["attention"] == []


def test_a_correction_adds_no_barred_patron_and_nobody_against_their_own_bank(room, floor):
    floor.bar(9)
    dealer = room.dealer()
    bystander, bankers_other_id = seat_a_guest(dealer), floor.post("/api/v1/patrons", {"name": "Red Cap"}).json["id"]
    dealer.short_bank_round()
    room.clock.advance(seconds=1)
    floor.bar(9, False)
    floor.bar(10)
    floor.bar(bystander)
    floor.change(bankers_other_id, card="1001")

    def add(*patrons):
        wager = {"seat": 2, "spot": 2, "amounts": [2500] * len(patrons), "patrons": patrons}
        return FloorOffice(room).put_right("corrections", TABLE, 1, changes={"wagers": [wager]}).json

    assert "was barred when" in add(9)["detail"]
    assert "had no part" in add(10)["detail"]
    assert "their own money" in add(bankers_other_id)["detail"]
    floor.change(bankers_other_id, card="1011")
    assert "twice" in add(11, bankers_other_id)["detail"]
    assert add(bystander)["differences"]
    verifying.verify(room.service)


def test_a_paper_round_is_flagged_by_the_bars_of_its_time_on_any_of_a_persons_ids(room, floor):
    guest = floor.post("/api/v1/patrons", {"name": "Red Cap"}).json["id"]
    floor.bar(guest)
    floor.change(guest, card="1002")
    paper = {
        "dice": 9,
        "hands": [{"seat": 2, "hand": "win"}],
        "wagers": [{"seat": 2, "parts": [{"patron": 2, "amount": 2000}]}],
        "banks": [{"parts": [{"patron": 1, "amount": 5000}]}],
    }
    while_barred = room.clock().isoformat()
    room.clock.advance(seconds=5)
    floor.bar(2, False)
    FloorOffice(room).paper(TABLE, "round", **paper, played_at=while_barred)
    FloorOffice(room).paper(TABLE, "round", **paper)
    assert [entry.event.late.flags for entry in room.entries("round.settled")] == [("barred",), ()]


def test_people_are_found_as_they_are_typed(room, floor):
    guest = seat_a_guest(room.dealer())
    floor.change(7, name="Ana María Reyes")
    typings = {
        f"Guest {guest}": guest,
        f"guest #{guest}": guest,
        "10-07": 7,
        "10 07": 7,
        "10\u201307": 7,
        "reyes, ana": 7,
    }
    for typed, patron in typings.items():
        assert [each["id"] for each in floor.get("/api/v1/patrons", query_string={"q": typed}).json["items"]] == [
            patron
        ]
        page = floor.get("/floor/patrons", query_string={"q": typed}).text
        assert re.findall(r'href="/floor/patrons/(\d+)"', page) == [str(patron)]
    for box in ("patron", "card"):
        assert len(floor.found(kind="player.sat", **{box: f"Guest {guest}"})) == 1


def test_a_dispute_is_found_by_the_patron_who_had_its_seat(room, floor):
    office = FloorOffice(room)
    banked = room.dealer().short_bank_round()
    banked.do("leave", seat=2)
    banked.do("sit", seat=2, patron=9)
    poker = office.table("P", poker_rules("holdem"), 4, 5, 6, badge="102")
    poker.do("hold", complaint="A string bet", seat=5)
    floor.post("/api/v1/tables/P/commands/decide", {"version": poker.table.version, "decision": "It stands"})
    poker.do("leave", seat=6)
    poker.do("sit", seat=6, patron=9)
    poker.do("close")
    for table, seat in ((TABLE, 1), (TABLE, 2), ("P", 6)):
        floor.post(f"/api/v1/tables/{table}/rounds/1/disputes", {"seat": seat, "complaint": "Short", "decision": "No"})
    assert [len(floor.found(patron=patron, kind="dispute.recorded")) for patron in (1, 2, 6, 9)] == [1, 1, 1, 0]
    assert [len(floor.found(patron=5, kind=kind)) for kind in ("dispute.opened", "dispute.decided")] == [1, 1]
    verifying.verify(room.service)


LIST = """Card,Name,Type,End date,Notes
10-07,Sample 1007,Self-Exclusion,12/31/2090,Asked at the cage
555,New Member,State,Lifetime,
555,New Member,Room's bar,2090-01-01,
,"Núñez, Ana",self excluded,9999-12-31,
1008,,room,2020-01-01,Over long ago
"""


def test_a_list_of_bars_is_previewed_then_set_and_sets_nothing_a_second_time(room, floor, compliance):
    assert floor.bars_from(LIST).status_code == 403
    preview = compliance.bars_from(LIST, preview=True).json
    assert preview["added"] == 4 and "Row 6: It ended on 2020-01-01" in preview["message"]
    assert compliance.bars() == []
    compliance.bars_from(LIST)
    member, ana = (floor.get(f"/api/v1/patrons?q={q}").json["items"][0]["id"] for q in ("555", "Ana"))
    assert compliance.bars() == [
        (7, "self-exclusion", "2090-12-31"),
        (member, "state", None),
        (member, "room", "2090-01-01"),
        (ana, "self-exclusion", None),
    ]
    assert room.dealer().refused("sit", seat=1, patron=member) == "barred"
    assert compliance.bars_from(LIST.replace("Núñez, Ana", "ANA NUNEZ")).json["added"] == 0
    assert not [entry for entry in room.entries() if b"cage" in entry.line]
    verifying.verify(room.service)


def test_an_import_lengthens_a_bar_and_never_shortens_one(compliance):
    for until, stands in (("2080-01-01", "2080-01-01"), ("2090-01-01", "2090-01-01"), ("2070-01-01", "2090-01-01")):
        compliance.bars_from(f"Card,Until\n1007,{until}\n", kind="state")
        assert compliance.bars() == [(7, "state", stands)]


def test_a_long_list_gives_each_new_person_one_record(compliance):
    rows = [f"{7000 + n},Sample Listed {n},{kind}" for kind in ("state", "room") for n in range(40)]
    compliance.bars_from("\n".join(["Card,Name,Kind", *rows]))
    found = compliance.bars()
    assert (len(found), len({patron for patron, _, _ in found})) == (80, 40)


def test_a_name_alone_bars_no_card_holder_and_the_preview_says_so(compliance):
    assert (
        "does not bar Sample 1007 (card 1007)"
        in compliance.bars_from("Name\nSample 1007\n", kind="state").json["message"]
    )
    assert not compliance.patron(7)["barred"]


def test_a_list_with_any_fault_bars_nobody(compliance):
    rows = {
        "1007,Ana Reyes,state,": "not Ana Reyes",
        "01007,Ana Reyes,state,": "leading zeros",
        "555,,state,": "give a name",
        "1007,,,": "no kind",
        "1007,,federal,": "not one of",
        "1007,,state,soon": "not a date",
    }
    answer = compliance.bars_from("\n".join(["Card,Name,Kind,Until", *rows, "1009,,state,"]))
    for line, why in zip(answer.json["detail"].splitlines()[1:], rows.values(), strict=True):
        assert why in line
    assert compliance.bars() == []
