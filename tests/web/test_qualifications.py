"""A supervisor's say-so, and a room that requires it or a pass."""

from dataclasses import replace

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.service import exams, qualifications, rooms
from dealerassist.store import exam_rows
from tests.support.client import Client, app_for
from tests.support.exams import Learner
from tests.support.room import TABLE, Dealer, code

TILES = "pai-gow-tiles"


def require_a_pass(room):
    rooms.change(room.service, None, requires_pass=True)


def approve(room, badge, game=TILES):
    qualifications.give(room.service, room.token("201").actor, room.record(badge).id, game, "Ten years of it")


def at(room, table, badge="101"):
    return Dealer(room, room.token(badge).actor, table)


def test_the_setting_is_off_and_unwritten_until_an_admin_turns_it_on(lite_room):
    admin = Client(app_for(lite_room), lite_room.token("901").token)
    assert "requires_pass" not in lite_room.entries("room.opened")[0].data["settings"]
    assert admin.open("PATCH", "/api/v1/room", json={"requires_pass": True}).status_code == 200
    assert admin.get("/api/v1/room").json["requires_pass"] is True
    assert "requires_pass from False to True" in admin.get("/api/v1/entries?limit=500").text
    assert 'name="requires_pass" checked' in admin.get("/setup").text


def test_a_pass_opens_every_table_of_its_game_and_no_other(room):
    require_a_pass(room)
    learner = Learner(room, exams.set_exam(room.service, None, TABLE, questions=1))
    listed = learner.client.get("/tables").text
    assert listed.count("Pass its test first") == 3  # tables 1, 2 and 9
    assert "Ask a supervisor first" in listed  # the games that have no test
    refusal = learner.client.post(f"/api/v1/tables/{TABLE}/commands/take", {})
    assert (refusal.status_code, refusal.json["code"]) == (403, "not-qualified")
    assert "ask a supervisor" in learner.client.post(f"/tables/{TABLE}/take", data={"key": "k"}).text
    learner.take(wrong=(0,))
    assert at(room, TABLE).refused("take") == "not-qualified"
    learner.take()
    assert "Pass its test first" not in learner.client.get("/tables").text
    at(room, "2").do("take")
    assert at(room, "3").refused("take") == "not-qualified"


def test_all_poker_is_one_game(lite_room):
    require_a_pass(lite_room)
    approve(lite_room, "101", "poker")
    for table in ("11", "14", "15"):
        assert lite_room.dealer("101", table).table.dealer


def test_a_supervisor_approves_with_a_reason_and_takes_it_away(room):
    require_a_pass(room)
    floor, dealer = Client(app_for(room), room.token("201").token), room.record("101").id
    path, body = f"/api/v1/staff/{dealer}/qualifications", {"game": TILES, "reason": "<b>Seen dealing</b>"}
    assert floor.post(path, body | {"reason": " "}).json["field"] == "reason"
    assert floor.post(path, body | {"game": "holdem"}).json["field"] == "game"
    assert floor.post(f"{path}/removals", body).json["code"] == "no-change"
    assert floor.post(path, body).status_code == 201
    assert floor.post(path, body).json["code"] == "no-change"
    assert "&lt;b&gt;Seen dealing" in floor.get(f"/floor/tests/staff/{dealer}").text
    holder = room.dealer("101")
    assert floor.post(f"{path}/removals", body).status_code == 200
    holder.do("sit", seat=1, patron=1)
    holder.do("release")
    assert holder.refused("take") == "not-qualified"
    logged = room.entries("qualification.given", "qualification.removed")
    assert [(entry.by, entry.table) for entry in logged] == [(room.record("201").id, None)] * 2


@pytest.mark.parametrize(("badge", "refusal"), [("201", "cannot-sign"), ("301", "not-found")])
def test_nobody_approves_themselves_or_someone_who_does_not_deal(lite_room, badge, refusal):
    assert code(approve, lite_room, badge) == refusal


def test_a_fail_takes_nothing_away_and_a_removal_opens_the_exam_again(lite_room):
    first, second = (exams.set_exam(lite_room.service, None, TABLE, questions=1) for _ in range(2))
    learner = Learner(lite_room, first).take()
    Learner(lite_room, second).take(wrong=(0,))
    with lite_room.database.read() as conn:
        assert [each.score for each in exam_rows.qualifications(conn)] == [1]
        assert exams.still_to_pass(conn, learner.id) == [second]
    qualifications.remove(lite_room.service, lite_room.token("201").actor, learner.id, TILES, "Too many errors")
    with lite_room.database.read() as conn:
        assert exams.still_to_pass(conn, learner.id) == [first, second]


def test_a_dealer_keeps_the_table_through_the_change_a_new_game_and_a_spare_tablet(room):
    dealer = room.dealer(actor=room.sign_in("101", room.tablet()).actor)
    require_a_pass(room)
    rooms.change_table(room.service, None, TABLE, replace(room.table("3").rules, fee_schedule=None))
    dealer.do("sit", seat=1, patron=1)
    spare = room.sign_in("101", room.tablet()).actor
    assert room.dealer(actor=spare).table.dealer == spare.dealer
    assert at(room, TABLE, "102").refused("take") == "not-qualified"
    assert room.dealer("201").table.dealer.staff == room.record("201").id


def test_signing_in_on_a_tables_tablet_takes_it_only_with_a_pass(room):
    tablet = room.tablet()
    approve(room, "101")
    require_a_pass(room)
    first = room.dealer(actor=room.sign_in("101", tablet).actor)
    with pytest.raises(Refusal, match="stays with its dealer"):
        room.sign_in("102", tablet)
    first.do("release")  # so they are still signed in, and still hold it
    room.sign_in("102", tablet)
    assert room.table().dealer is None
    room.sign_in("101", tablet)
    assert room.table().dealer == first.actor.dealer


def test_no_tap_but_take_looks_for_a_pass(lite_room, monkeypatch):
    require_a_pass(lite_room)
    approve(lite_room, "101")
    dealer, looks = lite_room.dealer(), []
    monkeypatch.setattr(qualifications, "may_take", lambda *arguments: looks.append(arguments))
    dealer.short_bank_round()
    Client(app_for(lite_room), lite_room.token("101").token).get(f"/tables/{TABLE}/screen")
    assert looks == []
