"""Retiring a table, and bringing it back."""

from datetime import timedelta

import pytest

from dealerassist.audit.hash_checks import Fault
from dealerassist.service import table_retirement, verifying
from dealerassist.table.retirement import TableReinstated, TableRetired
from tests.support import packets
from tests.support.admin import Admin
from tests.support.client import Client, app_for
from tests.support.evidence import FloorOffice, Forger, said
from tests.support.room import SIGNATURE, Dealer

OPENING = {"box": "NEW", "tray": "5000", "second_badge": "101", "second_pin": "1111"}
DEARER = {"player": [{"from": 0, "fee": 300}], "banker": [{"from": 0, "fee": 700}]}


def close(room, table="1"):
    Dealer(room, room.token("202").actor, table).do("close-table", tray=500_000, supervisor=SIGNATURE)


def retire(room, *tables):
    for table in tables:
        close(room, table)
        table_retirement.retire(room.service, None, table)


def test_a_table_is_retired_only_when_closed_and_settled(lite_room):
    admin, office = Admin(lite_room), FloorOffice(lite_room)
    dealer = lite_room.dealer(table="1").short_bank_round()
    office.correct("1", 1, hands=[{"seat": 2, "hand": "push"}])
    assert "Table 1 is open" in admin.refused("DELETE /tables/1")["detail"]
    close(lite_room)
    dealer.do("call-floor")
    assert "has called the floor" in admin.refused("DELETE /tables/1")["detail"]
    dealer.do("answer-call")
    assert "must first settle round 1." in admin.refused("DELETE /tables/1")["detail"]
    assert "must first settle round 1." in admin.page("/setup/rules?table=1")
    correction = lite_room.entries("round.corrected")[0]
    for difference in correction.event.differences:
        settled = {"who": difference.party.id, "resolution": "recovered"}
        assert office.client.open("PUT", f"/api/v1/corrections/{correction.seq}/resolution", json=settled).json[
            "message"
        ]

    admin.do("DELETE /tables/1")
    logged = [(entry.type, entry.table, entry.by) for entry in lite_room.entries()[-2:]]
    assert logged == [(kind, "1", lite_room.record("901").id) for kind in ("dealer.left", "table.retired")]
    assert admin.refused("DELETE /tables/1")["code"] == "no-change"
    assert admin.refused("POST /tables/2/reinstatement")["code"] == "no-change"


def test_a_retired_table_leaves_every_list_of_tables_until_it_is_brought_back(room):
    admin = Admin(room)
    supervisor = Client(app_for(room), room.token("201").token)

    def listed():
        return {
            "REST": "1" in admin.table_ids(),
            "floor": "1" in [each["table"] for each in admin.do("GET /floor")["items"]],
            "dealers": "/tables/1/take" in supervisor.get("/tables").text,
            "schedule": "1" in admin.do("GET /fee-schedules/1")["tables"],
        }

    everywhere = listed()
    assert all(everywhere.values())
    retire(room, "1")
    assert not any(listed().values())
    assert (admin.table_ids("&retired=true"), admin.do("GET /tables/1")["retired"]) == (["1"], True)
    assert admin.do("POST /tables/1/reinstatement")["message"] == "Table 1 is back in service, and closed."
    assert listed() == everywhere
    assert (
        supervisor.send_form(
            "/do/tables/1/open-table", seen=supervisor.seen("/floor/tables/1/desk", "open-table"), **OPENING
        ).status_code
        == 200
    )
    verifying.verify(room.service)


def test_a_retired_table_takes_no_play_and_no_rules_even_from_a_page_that_was_left_open(lite_room):
    admin = Admin(lite_room)
    close(lite_room)
    supervisor = Client(app_for(lite_room), lite_room.token("201").token)
    seen = supervisor.seen("/floor/tables/1/desk", "open-table")
    admin.do("DELETE /tables/1")
    assert supervisor.send_form("/do/tables/1/open-table", seen=seen, **OPENING).json["code"] == "retired"
    assert "Table 1 is retired" in supervisor.post("/tables/1/take", data={"key": "k"}).text
    assert supervisor.post("/api/v1/tables/1/sheets", {"count": 1}).json["code"] == "retired"
    assert "cannot be opened" in supervisor.get("/floor/tables/1/desk").text
    assert admin.refused("PATCH /tables/1/rules", title="New")["code"] == "retired"
    assert admin.refused("POST /fee-schedules/2/tables", tables=["1"])["code"] == "retired"
    assert "bring back table 1" in admin.refused("POST /tables/2/copies", id="1")["detail"]
    assert (lite_room.table("1").box, lite_room.table("1").dealer) == (None, None)


def test_a_dealer_can_still_sign_in_on_the_tablet_that_was_at_a_retired_table(lite_room):
    tablet = lite_room.tablet()
    lite_room.dealer(table="1", actor=lite_room.sign_in("101", tablet).actor)
    retire(lite_room, "1")
    assert lite_room.sign_in("102", tablet).actor.badge == "102"
    assert lite_room.table("1").dealer is None


def test_its_past_is_still_reported_corrected_and_proved(lite_room, tmp_path):
    office = FloorOffice(lite_room)
    lite_room.dealer(table="1").short_bank_round()
    first_day = office.next_day()
    report = f"/api/v1/reports/drop?first={first_day - timedelta(days=1)}&last={first_day}&table=1"
    close(lite_room)
    before = office.client.get(report).json["rows"]
    table_retirement.retire(lite_room.service, None, "1")
    assert before
    assert office.client.get(report).json["rows"] == before

    second_day = office.next_day()
    office.correct("1", 1, hands=[{"seat": 2, "hand": "push"}])
    office.void("1", 1)
    assert office.client.get("/floor/tables/1/rounds/1").status_code == 200
    office.next_day()
    table_retirement.reinstate(lite_room.service, None, "1")
    verifying.verify(lite_room.service)
    for day in (first_day, second_day):
        assert "holds" in said(office.export(day=day), tmp_path)
        for tables in ("1", ""):
            assert "is complete" in packets.export(lite_room, day, tables=tables).said(tmp_path)


def test_it_comes_back_on_the_latest_version_of_its_schedule(lite_room):
    admin = Admin(lite_room)
    retire(lite_room, "1")
    assert admin.do("PATCH /fee-schedules/1", fees=DEARER)["tables"] == ["3", "5"]
    admin.do("POST /tables/1/copies", id="30")
    assert "Its fee schedule has changed" in admin.do("POST /tables/1/reinstatement")["message"]
    assert [admin.do(f"GET /tables/{table}/rules")["fees"] for table in ("1", "30")] == [DEARER, DEARER]
    verifying.verify(lite_room.service)


def test_it_keeps_its_old_fees_as_its_own_if_its_schedule_has_been_retired(lite_room):
    admin, fees = Admin(lite_room), lite_room.table("1").rules.fees
    retire(lite_room, "1", "3", "5")
    admin.do("DELETE /fee-schedules/1")
    admin.do("POST /tables/1/copies", id="30")
    assert "has been retired. So it keeps its old fees" in admin.do("POST /tables/1/reinstatement")["message"]
    for table in ("1", "30"):
        assert (lite_room.table(table).rules.fees, lite_room.table(table).rules.fee_schedule) == (fees, None)
    verifying.verify(lite_room.service)


def test_a_house_bank_comes_back_off_a_schedule_that_has_gained_a_bankers_fee(lite_room):
    lite_room.move_out_of_california()
    admin = Admin(lite_room)
    schedule = admin.do("POST /fee-schedules", name="House", fees={"player": DEARER["player"]})["id"]
    admin.do(
        "POST /tables/9/copies", id="30", fee_schedule=schedule, house_bank=True, options={"rotation_clock": "off"}
    )
    admin.do("DELETE /tables/30")
    admin.do(f"PATCH /fee-schedules/{schedule}", fees=DEARER)
    assert "Bring table 30 back and change it" in admin.refused("PATCH /room", jurisdiction="california")["detail"]
    assert "no longer suits it (A house bank" in admin.do("POST /tables/30/reinstatement")["message"]
    assert lite_room.table("30").rules.fee_schedule is None


@pytest.mark.parametrize(
    ("event", "finding"), [(TableRetired(), "was open"), (TableReinstated(), "had not been retired")]
)
def test_verify_finds_a_retirement_that_could_not_have_happened(lite_room, event, finding):
    with lite_room.service.transaction(None, "set-up", whole_room=True) as tx:
        tx.advance(lite_room.table("1"), [event])
    with pytest.raises(Fault, match=finding):
        verifying.verify(lite_room.service)


def test_verify_finds_a_retired_table_opened_or_passed_off_as_in_service(lite_room, tmp_path):
    office = FloorOffice(lite_room)
    retire(lite_room, "1")
    office.next_day()
    forger = Forger(lite_room)
    opening = forger.find("day.table_opened", "1")[-1]
    del opening["data"]["snapshot"]["retired"]
    with pytest.raises(Fault, match="whether table 1 is retired"):
        said(forger.rewrite({opening["seq"]: opening}).whole(), tmp_path)

    opened = lite_room.entries("table.opened")[0].event
    with lite_room.service.transaction(None, "set-up", whole_room=True) as tx:
        tx.advance(lite_room.table("1"), [opened])
    with pytest.raises(Fault, match=r"had been retired, so it takes no table\.opened"):
        verifying.verify(lite_room.service)
