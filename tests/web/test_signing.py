"""Whoever dealt any part of a round is not its supervisor, at the table or afterwards."""

from itertools import product

import pytest

from dealerassist.room.corrections.figures import Changes
from dealerassist.service import corrections, paper_rounds, staff
from dealerassist.service.auth import signatures
from dealerassist.table.signing import RULES, Signer, supervisor_for
from tests.support.client import Client, app_for
from tests.support.room import PEOPLE, SIGNATURE, TABLE, code

API = "/api/v1"
ROUND = f"{API}/tables/{TABLE}/rounds/1"


def signed(badge):
    return {"supervisor": {"badge": badge, "pin": PEOPLE[badge].secrets.pin}}


def client(room, badge):
    return Client(app_for(room), room.token(badge).token)


def deal(room, first, *reliefs):
    """One round, which the first dealer opens and the last closes."""
    dealer = room.dealer(first).to_the_dice()
    for badge in reliefs:
        dealer = room.dealer(badge)
    dealer.do("dice", total=9)
    dealer.do("read", seat=3, hand="win")
    dealer.do("read", seat=2, hand="lose")
    dealer.do("close")


def put_right(room, how, sender, second, path=ROUND):
    person = client(room, sender)
    body = {"latest": person.get(path).json["round"]["latest"], "reason": "The camera", **signed(second)}
    changes = {"changes": {"hands": [{"seat": 3, "hand": "push"}]}} if how == "corrections" else {}
    answer = person.post(f"{path}/{how}", body | changes)
    return answer.json.get("code", answer.status_code)


def test_no_act_is_ever_signed_without_a_supervisor_or_by_one_person_twice():
    people = [None, Signer(1, False), Signer(2, False), Signer(3, True), Signer(4, True)]
    for (act, rule), sender, second, dealers in product(RULES.items(), people, people, [(), (3,), (1, 4), (3, 4)]):
        present = {each.staff for each in (sender, second) if each}
        eligible = (present & {3, 4}) - set(dealers if rule.about_a_round else ())
        found = supervisor_for(act, sender, second, dealers)
        assert found in eligible if eligible and len(present) > rule.two_people else found is None


@pytest.mark.parametrize("how", ["corrections", "void"])
@pytest.mark.parametrize("dealers", [["201"], ["201", "101"], ["101", "201"], ["102", "201", "101"]], ids="-".join)
def test_a_supervisor_who_dealt_any_part_needs_another_to_put_it_right(lite_room, how, dealers):
    deal(lite_room, *dealers)
    assert put_right(lite_room, how, "201", "102") == "cannot-sign"
    lite_room.dealer("102")
    assert put_right(lite_room, how, "102", "201") == "cannot-sign"
    assert [entry.data["code"] for entry in lite_room.entries("command.refused")] == ["cannot-sign"] * 2
    assert put_right(lite_room, how, "201", "202") == 201


def test_two_supervisors_who_both_dealt_cannot_sign_for_each_other(lite_room):
    deal(lite_room, "201", "202")
    assert put_right(lite_room, "void", "201", "202") == "cannot-sign"


def test_holding_the_table_before_or_after_a_round_is_not_dealing_it(room):
    room.dealer("201")
    deal(room, "101")
    room.dealer("201")
    assert put_right(room, "corrections", "201", "101") == 201


def test_the_dealer_of_a_one_tap_poker_hand_does_not_supervise_its_void(lite_room):
    dealer, path = lite_room.dealer("201", "11"), f"{API}/tables/11/rounds/1"
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    dealer.do("close")
    assert [put_right(lite_room, "void", "201", second, path) for second in ("101", "202")] == ["cannot-sign", 201]


def test_a_supervisor_neither_settles_differences_nor_decides_disputes_over_their_own_round(lite_room):
    deal(lite_room, "201", "101")
    put_right(lite_room, "corrections", "202", "101")
    resolution = f"{API}/corrections/{lite_room.entries('round.corrected')[0].seq}/resolution"
    for badge, statuses in (("201", [403, 403]), ("202", [200, 201])):
        person = client(lite_room, badge)
        assert ("Record a dispute" in person.get(f"/floor/tables/{TABLE}/rounds/1").text) == (badge == "202")
        settled = person.open("PUT", resolution, json={"who": "seat 3", "resolution": "written-off"})
        decided = person.post(f"{ROUND}/disputes", {"complaint": "Misread", "decision": "It was not"})
        assert [settled.status_code, decided.status_code] == statuses


@pytest.mark.parametrize("table", [TABLE, "11"], ids=["round", "tally"])
def test_the_dealer_on_a_paper_sheet_supervises_neither_its_entry_nor_its_void(lite_room, table):
    sheet = paper_rounds.issue_sheets(lite_room.service, lite_room.token("201").actor, table, 1).first
    lite_room.clock.advance(minutes=2)
    wager, bank = {"seat": 2, "parts": [{"amount": 2000}]}, {"parts": [{"patron": 1, "amount": 5000}]}
    played = {"dice": 9, "hands": [{"seat": 2, "hand": "win"}], "wagers": [wager], "banks": [bank]}
    kind, body = ("round", played) if table == TABLE else ("tally", {"hands": 3, "players": 6})
    body |= {"played_at": lite_room.clock().isoformat(), "dealer": "201"}
    person, path = client(lite_room, "201"), f"{API}/sheets/{sheet}/{kind}"
    assert person.post(path, body | signed("101")).json["code"] == "cannot-sign"
    number = person.post(path, body | signed("202")).json["round"]
    assert put_right(lite_room, "void", "201", "101", f"{API}/tables/{table}/rounds/{number}") == "cannot-sign"


@pytest.mark.parametrize("change", [{"active": False}, {"role": "dealer"}])
def test_a_signature_does_not_slip_past_its_signers_dismissal(lite_room, change):
    dealer = lite_room.dealer().short_bank_round().actor
    signature = signatures.check(lite_room.service, dealer, SIGNATURE, "correct")
    staff.change(lite_room.service, None, signature.staff, **change)
    correction = TABLE, 1, lite_room.entries("round.settled")[0].seq, "The camera", Changes(hands={3: "push"}), {}
    assert code(corrections.correct, lite_room.service, dealer, signature, *correction) == "cannot-sign"
