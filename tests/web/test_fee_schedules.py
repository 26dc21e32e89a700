"""Named fee schedules, over REST and by form. In the sample room, schedule 1 is on tables 1, 3 and 5."""

import io
import random
import zipfile
from dataclasses import replace

import pytest

from dealerassist.demo import sample
from dealerassist.rules.fees import Schedule
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.service import fee_schedules, rooms, verifying
from tests.reports.office import Office
from tests.support import admin as admins
from tests.support.room import TABLE, code

LOW, UNUSED, BLACKJACK, POKER = 1, 3, 5, 6
DEARER = {"player": [{"from": 0, "fee": 300}], "banker": [{"from": 0, "fee": 700}]}
SET_UP = ("fee_schedule.added", "fee_schedule.changed", "fee_schedule.retired", "table.added", "table.rules_changed")


class Admin(admins.Admin):
    def refused(self, request_line, **body):
        """The code and the detail, once it is known that nothing changed."""
        before = self.room.entries(*SET_UP), self.do("GET /tables"), self.do("GET /fee-schedules")
        reply = self.send(request_line, **body)
        assert (self.room.entries(*SET_UP), self.do("GET /tables"), self.do("GET /fee-schedules")) == before
        return f"{reply['code']}: {reply['detail']}"

    def save_rules(self, table, **boxes):
        seen = self.client.seen(f"/setup/rules?table={table}", "/do/change_rules")
        limits = {"game": self.room.table(table).rules.game_id, "min": "10", "max": "100", "chip": "1"}
        return self.client.send_form(f"/do/change_rules?table={table}", seen=seen, **limits, **boxes).json


@pytest.fixture
def admin(lite_room):
    return Admin(lite_room)


def finish(dealer):
    dealer.do("dice", total=9)
    for seat in (3, 2):
        dealer.do("read", seat=seat, hand="win")
    dealer.do("close")


def test_one_change_reaches_every_table_on_the_schedule_and_no_other(room):
    admin, start = Admin(room), len(room.entries())
    reply = admin.do(f"PATCH /fee-schedules/{LOW}", fees=DEARER, approval=" NEW  7 ")
    assert (reply["version"], reply["tables"]) == (2, ["1", "3", "5"])
    logged = [entry for entry in room.entries(*SET_UP) if entry.seq >= start]
    assert [(entry.type, entry.table) for entry in logged] == [
        ("fee_schedule.changed", None),
        *(("table.rules_changed", table) for table in "135"),
    ]
    assert logged[0].data["schedule"] == {
        "label": {"id": LOW, "name": "Limit 10 to 100", "approval": "NEW 7", "version": 2},
        "fees": {"player": [[0, 300]], "banker": [[0, 700]]},
        "approved_for": logged[0].data["before"]["approved_for"],
    }
    rules = admin.do("GET /tables/5/rules")
    assert (rules["fees"], rules["fee_schedule"]) == (DEARER, logged[0].data["schedule"]["label"])
    assert rules["approval"] == "SAMPLE-0000"  # the table's own, for rotation
    assert room.table().rules.fees.player == ((0, 100),)


def test_a_round_keeps_the_schedule_that_it_opened_with_and_its_page_says_which(admin):
    dealer = admin.room.dealer(table="1").to_the_dice()
    said = admin.do(f"PATCH /fee-schedules/{LOW}", fees=DEARER, name="Dearer", approval="NEW-7")["message"]
    assert "now at tables 3 and 5. It starts at table 1 once the open round closes." in said
    finish(dealer)
    dealer.do("repeat")
    dealer.do("no-more-bets")
    finish(dealer)
    assert [entry.event.collection for entry in admin.room.entries("round.settled")] == [400, 1300]
    old, new = "“Limit 10 to 100” (version 1, approval SAMPLE-FEES-1)", "“Dearer” (version 2, approval NEW-7)"
    for path, label in (("1", old), ("1/print", old), ("2", new), ("3", new)):
        assert f"Fee schedule {label}." in admin.page(f"/floor/tables/1/rounds/{path}")
    assert new in admin.page("/tables/1/rule-card")
    assert "“Poker by the hand” (version 1" in admin.page("/tables/11/rule-card")
    request = Office(admin.room).client().get("/api/v1/regulator-request?requester=Bureau&case=1")
    listed = zipfile.ZipFile(io.BytesIO(request.data)).read("rules-and-fees.txt").decode()
    assert old in listed
    assert new in listed


def test_if_one_table_cannot_take_a_change_none_does(room):
    room.move_out_of_california()
    admin = Admin(room)
    admin.do(f"PATCH /fee-schedules/{BLACKJACK}", fees={"player": DEARER["player"]})
    admin.do("PATCH /tables/7/rules", house_bank=True, options={"rotation_clock": "off"})
    assert "because of table 7. A house bank" in admin.refused(f"PATCH /fee-schedules/{BLACKJACK}", fees=DEARER)


def test_typing_fees_never_takes_a_table_off_its_schedule(admin):
    assert admin.refused("PATCH /tables/1/rules", fees=DEARER).startswith("uses-schedule: ")
    assert admin.refused("PATCH /tables/11/rules", jackpot_drop=100).startswith("uses-schedule: ")
    assert admin.refused(f"PATCH /tables/{TABLE}/rules", fee_schedule=LOW, fees=DEARER).startswith("uses-schedule: ")
    assert admin.save_rules("1", fee_schedule=LOW, player_from="0", player_fee="9")["code"] == "uses-schedule"
    admin.do("PATCH /tables/1/rules", title="Tiles", fees=admin.do("GET /tables/1/rules")["fees"])
    admin.do("PATCH /tables/3/rules", game="super-pan-nine")
    assert "code" not in admin.save_rules("1", fee_schedule=LOW, title="Pai Gow")
    assert admin.do(f"GET /fee-schedules/{LOW}")["tables"] == ["1", "3", "5"]


def test_a_table_leaves_its_schedule_when_asked_and_is_then_left_alone(admin):
    kept = admin.room.table("1").rules.fees
    admin.do("PATCH /tables/1/rules", fee_schedule=None)
    admin.save_rules("3", fee_schedule="", player_from="0", player_fee="9")
    admin.do("PATCH /tables/5/rules", game="holdem")
    assert admin.do(f"PATCH /fee-schedules/{LOW}", fees=DEARER)["tables"] == []
    assert [admin.room.table(table).rules.fees for table in "135"] == [kept, Schedule(((0, 900),)), PokerFees()]


def test_tables_are_put_on_a_schedule_all_together_or_not_at_all(admin):
    put = f"POST /fee-schedules/{LOW}/tables"
    assert "table 11. The fee schedule “Limit 10 to 100” is for banked" in admin.refused(put, tables=["2", "11"])
    assert admin.refused(put, tables=["2", "77"]) == "not-found: There is no table 77."
    assert admin.refused(put, tables=["1"]).startswith("no-change")
    assert admin.do(put, tables=["1", "2", "2", TABLE])["tables"] == ["2", TABLE]
    admin.do("POST /tables", id="30", game="blackjack-22", limits={"min": 500, "chip": 100}, fee_schedule=LOW)
    assert admin.do(f"GET /fee-schedules/{LOW}")["tables"] == ["1", "2", "3", "5", "9", "30"]


def test_a_schedule_is_retired_only_when_no_table_and_no_open_round_uses_it(admin):
    retire = f"DELETE /fee-schedules/{LOW}"
    dealer = admin.room.dealer(table="1").to_the_dice()
    assert "in-use: This schedule is used by tables 1, 3 and 5" in admin.refused(retire)
    admin.do(f"POST /fee-schedules/{UNUSED}/tables", tables=["1", "3", "5"])
    assert "at table 1 until the open round closes" in admin.refused(retire)
    finish(dealer)
    admin.do(retire)
    assert "has been retired" in admin.refused("PATCH /tables/1/rules", fee_schedule=LOW)
    assert admin.do("POST /fee-schedules", name="Limit 10 to 100")["id"] == len(sample.SCHEDULES) + 1


@pytest.mark.parametrize(
    ("request_line", "body", "says"),
    [
        ("POST /fee-schedules", {"name": " no  LIMIT"}, "already a fee schedule “No limit”"),
        (f"PATCH /fee-schedules/{LOW}", {"name": "No Limit"}, "already a fee schedule “No limit”"),
        ("POST /fee-schedules", {"name": "  "}, "The name of a fee schedule"),
        ("POST /fee-schedules", {"name": "A", "jackpot_drop": 100}, "A banked schedule takes no jackpot drop"),
        (f"PATCH /fee-schedules/{POKER}", {"fees": {}}, "A poker schedule takes no fees"),
        (f"PATCH /fee-schedules/{POKER}", {"time_collection": 700}, "for each hand or by time"),
        (f"PATCH /fee-schedules/{LOW}", {"approval": "SAMPLE-FEES-1"}, "no-change"),
        (f"PATCH /fee-schedules/{10**30}", {"name": "A"}, "not-found"),
        (
            f"PATCH /fee-schedules/{UNUSED}",
            {"fees": {"banker": [{"from": n, "fee": n} for n in range(1, 7)]}},
            "has 6 for the banker",
        ),
    ],
)
def test_a_faulty_schedule_is_refused_with_its_cause(admin, request_line, body, says):
    assert says in admin.refused(request_line, **body)


def test_a_room_has_only_so_many_schedules(admin, monkeypatch):
    monkeypatch.setattr(fee_schedules, "MAX_SCHEDULES", len(sample.SCHEDULES))
    assert admin.refused("POST /fee-schedules", name="One more").startswith("too-large")
    admin.do(f"DELETE /fee-schedules/{UNUSED}")
    admin.do("POST /fee-schedules", name="One more")


def test_rules_made_from_an_older_version_of_a_schedule_are_not_saved(admin):
    old = admin.room.table("1").rules
    admin.do(f"PATCH /fee-schedules/{LOW}", approval=None)
    assert admin.room.table("1").rules.fee_schedule.approval is None
    assert code(rooms.add_table, admin.room.service, None, "30", old) == "stale-edit"
    assert code(rooms.change_table, admin.room.service, None, "1", replace(old, title="Tiles")) == "stale-edit"


def test_every_poker_fee_can_be_entered_on_a_table_and_in_a_schedule(admin):
    boxes = {"collection_from": "button", "no_flop_collection": "0", "jackpot_drop": "1", "time_collection": ""}
    boxes |= {"hand_from": ["2", "7", ""], "hand_fee": ["3", "5", ""]}
    fees = PokerFees(((2, 300), (7, 500)), 0, 0, "button", 100)
    assert "code" not in admin.save_rules("19", fee_schedule="", **boxes)
    added = admin.client.send_form("/do/add_fee_schedule", kind="poker", name="Button", **boxes).json["id"]
    admin.do(f"POST /fee-schedules/{added}/tables", tables=["11"])
    assert admin.room.table("19").rules.fees == admin.room.table("11").rules.fees == fees
    admin.do(f"PATCH /fee-schedules/{added}", collection=[], no_flop_collection=None, time_collection=700)
    assert admin.room.table("11").rules.fees == PokerFees((), None, 700, "button", 100)
    assert admin.do("GET /tables/11/rules")["time_collection"] == 700


@pytest.mark.parametrize(
    ("starts", "fees", "says"),
    [
        (["0", "500"], ["2", ""], "Each bank's fee, band 2: “Fee” is empty"),
        (["0", ""], ["2", "4"], "Each bank's fee, band 2: “From” is empty"),
        (["0", "500"], ["", "4"], "Each bank's fee, band 1: “Fee” is empty"),
        (["0", "500"], ["2", "4%"], "Each bank's fee, band 2: '4%' is not an amount"),
    ],
)
def test_a_half_filled_band_is_an_error_on_both_forms(admin, starts, fees, says):
    boxes = {"banker_from": starts, "banker_fee": fees}
    assert says in admin.save_rules(TABLE, **boxes)["detail"]
    assert says in admin.client.send_form("/do/add_fee_schedule", name="A", **boxes).json["detail"]


@pytest.mark.parametrize("seed", range(3))
def test_tables_always_charge_what_their_schedule_says_and_the_log_remakes_it_all(room, seed):
    admin, luck = Admin(room), random.Random(seed)
    room.dealer(table="1").to_the_dice()
    for step in range(40):
        schedule, table = luck.randint(1, 8), luck.choice(["1", "2", "3", "9", "11", "19"])
        fees = {"player": [{"from": 0, "fee": luck.randint(1, 9) * 100}]}
        line, body = luck.choice(
            [
                ("POST /fee-schedules", {"name": f"S{step}", "kind": luck.choice(["banked", "poker"])}),
                (f"PATCH /fee-schedules/{schedule}", {"fees": fees}),
                (f"PATCH /fee-schedules/{POKER}", {"jackpot_drop": step, "name": f"S{step}"}),
                (f"POST /fee-schedules/{schedule}/tables", {"tables": [table, "4"]}),
                (f"PATCH /tables/{table}/rules", {"fee_schedule": luck.choice([schedule, None])}),
                (f"PATCH /tables/{table}/rules", {"fees": fees}),
                (f"DELETE /fee-schedules/{schedule}", {}),
            ]
        )
        assert admin.send(line, **body).get("status", 200) < 500
        for listed in admin.do("GET /fee-schedules")["items"]:
            for user in listed["tables"]:
                rules = admin.do(f"GET /tables/{user}/rules")
                assert rules["fee_schedule"] == {key: listed[key] for key in ("id", "name", "approval", "version")}
                assert all(rules.get(key) == listed.get(key) for key in ("fees", "collection", "jackpot_drop"))
    before = admin.do("GET /fee-schedules")
    verifying.verify(room.service)
    verifying.rebuild(room.service)
    assert admin.do("GET /fee-schedules") == before
