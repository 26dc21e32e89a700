"""Copying a table, adding a range of them, and what a table's form refuses."""

from dataclasses import replace

import pytest

from dealerassist.service import verifying
from tests.support.admin import Admin

RULES = {"game": "super-pan-nine", "limits": {"min": 1000, "max": 10_000, "chip": 100}}
FORM = {"id": "30", "game": "super-pan-nine", "min": "10", "max": "100", "chip": "1"}
FEE = {"player_from": "0", "player_fee": "1"}


@pytest.fixture
def admin(lite_room):
    return Admin(lite_room)


def test_a_range_is_added_whole(room):
    reply = Admin(room).do("POST /tables", id="b08", through="B11", fee_schedule=1, **RULES)
    assert (reply["message"], reply["tables"]) == ("Tables B08 to B11 are added.", ["B08", "B09", "B10", "B11"])
    assert [room.table(name).rules for name in reply["tables"]] == [room.table("B08").rules] * 4
    verifying.verify(room.service)


def test_if_one_number_of_a_range_is_taken_no_table_is_added(room):
    admin = Admin(room)
    admin.do("POST /tables", id="32", through="33", **RULES)
    problem = admin.refused("POST /tables", id="30", through="35", **RULES)
    assert (problem["detail"], problem["field"]) == ("No table is added. There are already tables 32 and 33.", "id")
    assert "30" not in admin.table_ids()


def test_a_copy_of_any_table_has_its_rules_and_none_of_its_play(admin):
    admin.room.dealer(table="1").short_bank_round()
    admin.do("PATCH /tables/1/rules", title="Tiles")
    for original in admin.table_ids():
        admin.do(f"POST /tables/{original}/copies", id=f"C{original}")
        copy = admin.room.table(f"C{original}")
        assert copy.rules == replace(admin.room.table(original).rules, version=1)
        assert (copy.number, copy.box, copy.dealer, copy.seats) == (1, None, None, {})


def test_a_copy_takes_the_rules_that_wait_for_the_next_round_and_any_that_are_sent(admin):
    admin.room.dealer(table="1").to_the_dice()
    admin.do("PATCH /tables/1/rules", title="Next")
    admin.do("POST /tables/1/copies", id="30", through="31", options={"spots": 1})
    rules = admin.room.table("31").rules
    assert (rules.title, rules.options["spots"], rules.fee_schedule.id) == ("Next", 1, 1)
    assert admin.refused("POST /tables/77/copies", id="40")["code"] == "not-found"


def test_the_list_shows_each_tables_fees(admin):
    admin.do("POST /tables", id="30", fees={"player": [{"from": 0, "fee": 725}]}, **RULES)
    assert "Players' fee $7.25; banker's fee none" in admin.page("/setup/tables")
    assert "No fee" not in admin.page("/setup/tables")
    admin.do("PATCH /tables/30/rules", fees={})
    assert "No fee" in admin.page("/setup/tables")


@pytest.mark.parametrize(
    "boxes",
    [
        {"player_from": "0", "player_fee": ""},
        {"player_from": "0", "player_fee": "0"},
        {"game": "holdem", "hand_from": "2", "hand_fee": "", "jackpot_drop": "1"},
        {"fee_schedule": "free"},
    ],
)
def test_the_form_asks_before_a_table_collects_no_fee(admin, boxes):
    if "fee_schedule" in boxes:
        boxes = {"fee_schedule": admin.do("POST /fee-schedules", name="Free")["id"]}
    asked = admin.client.send_form("/do/add_table", **FORM | boxes).json
    assert (asked["code"], asked["field"], "30" in admin.table_ids()) == ("no-fee", "no_fee", False)
    answered = admin.client.send_form("/do/add_table", **FORM | boxes, no_fee="on").json
    assert answered["message"] == "Table 30 is added. No fee is collected there."


def test_it_asks_too_when_a_new_kind_of_game_clears_the_fees(admin):
    assert admin.refused("PATCH /tables/9/rules", game="holdem", needs_a_fee=True)["code"] == "no-fee"


def test_a_program_is_told_of_no_fee_and_is_refused_only_if_it_asks_to_be(admin):
    assert admin.refused("POST /tables", id="30", needs_a_fee=True, **RULES)["code"] == "no-fee"
    assert "No fee is collected there." in admin.do("POST /tables", id="30", **RULES)["message"]


@pytest.mark.parametrize(
    ("starts", "fees", "box"),
    [
        (["0", "500"], ["2", ""], "banker_fee[1]"),
        (["0", "", ""], ["2", "", "4"], "banker_from[2]"),
        (["0", "500"], ["", "4"], "banker_fee[0]"),
        (["50"], [""], "banker_fee[0]"),
        (["0", "lots"], ["2", "4"], "banker_from[1]"),
        (["0", "0.00"], ["2", "4"], "banker_from[1]"),
    ],
)
def test_a_bad_band_points_at_its_box_on_a_tables_form_and_a_schedules(admin, starts, fees, box):
    bands = {"banker_from": starts, "banker_fee": fees}
    assert admin.client.send_form("/do/add_table", **FORM, **bands).json["field"] == box
    assert admin.client.send_form("/do/add_fee_schedule", name="New", **bands).json["field"] == box


@pytest.mark.parametrize(
    ("boxes", "box"),
    [
        ({"id": "9"}, "id"),
        ({"through": "2"}, "through"),
        ({"min": "ten"}, "min"),
        ({"min": "500"}, "min"),
        ({"max": "100.50"}, "max"),
        ({"chip": ""}, "chip"),
        ({"title": "x" * 100}, "title"),
        ({"spots": "9"}, "spots"),
        ({"bank": "house"}, "bank"),
        ({"commission_bp": "500"}, "commission_bp"),
        ({"all_decline": "resume"}, "approval"),
        ({"game": "holdem", "hand_from": "2", "hand_fee": "1", "big_blind": "x"}, "big_blind"),
        ({"game": "holdem", "hand_from": "2", "hand_fee": "1", "jackpot_drop": "x"}, "jackpot_drop"),
    ],
)
def test_a_refusal_of_a_tables_form_names_its_box(admin, boxes, box):
    assert admin.client.send_form("/do/add_table", **FORM | FEE | boxes).json["field"] == box
