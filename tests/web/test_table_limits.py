"""A supervisor changes a table's limits and fees among those that are approved, and nothing else."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from dealerassist.audit.hash_checks import Fault
from dealerassist.room.approved_limits import Spread, read_spread
from dealerassist.rules.limits import Limits
from dealerassist.service import fee_schedules, verifying
from tests.support.client import Client, app_for
from tests.support.evidence import FloorOffice, Forger, said
from tests.support.room import TABLE

LOW, HIGH, BLACKJACK, BY_THE_HAND, JACKPOT, BY_TIME = 1, 2, 5, 6, 7, 8  # the sample room's schedules
POKER = "11"  # on BY_THE_HAND, which takes $2 from a hand of two


def client(room, badge="201"):
    return Client(app_for(room), room.token(badge).token)


def change(floor, table, schedule, least, most=None, headers=(), **more):
    body = {"fee_schedule": schedule, "limits": {"min": least, "max": most}, **more}
    return floor.open("PUT", f"/api/v1/tables/{table}/limits", json=body, headers=headers)


def offered(floor, table):
    items = floor.get(f"/api/v1/tables/{table}/limits").json["items"]
    return [(each["fee_schedule"]["id"], each["limits"]["min"], each["current"]) for each in items]


def poker_table(room, players=2):
    dealer = room.dealer(table=POKER)
    for seat in range(1, players + 1):
        dealer.do("sit", seat=seat, patron=seat)
    return dealer


def test_the_open_round_keeps_its_fees_and_the_tablet_tells_of_the_new_ones(room):
    issued, floor = room.token("101"), client(room)
    dealer, tablet = room.dealer(actor=issued.actor).to_the_dice(), Client(app_for(room), issued.token)
    before = room.table().rules
    assert change(floor, TABLE, HIGH, 5000, 30_000).json["in_force"] is False
    assert "Next: $50 to $300" in tablet.get(f"/tables/{TABLE}/screen").text
    for name, body in (("dice", {"total": 9}), ("read-rest", {"outcome": "win"}), ("close", {})):
        dealer.do(name, **body)
    assert "The limits or fees have changed. The table is $50 to $300." in tablet.get(f"/tables/{TABLE}/screen").text
    dealer.do("repeat")
    dealer.do("no-more-bets")
    assert "have changed" not in tablet.get(f"/tables/{TABLE}/screen").text
    assert [each.data["players_fees"] + each.data["banks_fees"] for each in room.entries("bets.closed")] == [400, 800]
    after = room.table().rules
    assert after.limits == Limits(5000, 30_000, before.limits.chip)
    assert replace(after, version=1, limits=before.limits, fees=before.fees, fee_schedule=None) == before
    assert verifying.verify(room.service).replayer.unchecked == []


def test_it_is_among_the_exceptions_with_who_did_it(lite_room):
    change(client(lite_room), TABLE, HIGH, 5000, 30_000)
    (row,) = client(lite_room, "301").get("/api/v1/reports/exceptions?kind=limit-change").json["rows"]
    assert row[6:8] == ["limit change", "Sample Supervisor A"]
    assert "are: $50 to $300, on the schedule “Limit 50 to 300”" in row[8]
    assert "They were: $10 to $100, on the table's own fees" in row[8]


@pytest.mark.parametrize(
    ("table", "choice", "code"),
    [
        (TABLE, (LOW, 5000, 30_000), "not-approved"),  # high limits, at the low limits' fees
        (TABLE, (LOW, 1000, None), "not-approved"),
        (TABLE, (BLACKJACK, 500, 5000), "not-approved"),  # another game's
        (TABLE, (BY_THE_HAND, 400, 800), "not-approved"),
        (TABLE, (99, 1000, 10_000), "not-found"),
        ("1", (LOW, 1000, 10_000), "no-change"),
    ],
)
def test_whatever_is_not_approved_is_refused(lite_room, table, choice, code):
    before = lite_room.table(table)
    assert (change(client(lite_room), table, *choice).json["code"], lite_room.table(table)) == (code, before)


def test_only_what_the_table_can_take_is_offered(lite_room):
    floor, admin = client(lite_room), client(lite_room, "901")
    assert offered(floor, "6") == [(BLACKJACK, 500, True), (BLACKJACK, 1000, False)]
    limits = [{"min": 1000, "max": 5025}, {"min": 2500, "max": 5000}]  # its chip is 50 cents
    assert admin.open("PATCH", f"/api/v1/fee-schedules/{BLACKJACK}", json={"limits": limits}).status_code == 200
    assert offered(floor, "6") == [(BLACKJACK, 2500, False)]
    assert admin.open("PATCH", f"/api/v1/fee-schedules/{BLACKJACK}", json={"limits": []}).status_code == 200
    assert offered(floor, "6") == []
    assert "No other limits are approved" in floor.get("/floor/tables/6/limits").text


def test_a_stale_page_is_refused_whether_the_table_or_a_schedule_has_changed(lite_room):
    floor = client(lite_room)
    for meanwhile in (
        lambda: change(client(lite_room, "202"), TABLE, LOW, 2000, 10_000),
        lambda: fee_schedules.change(lite_room.service, None, HIGH, lambda fees: replace(fees, banker=((0, 900),))),
    ):
        tag = floor.get(f"/api/v1/tables/{TABLE}/limits").headers["ETag"]
        seen = floor.seen(f"/floor/tables/{TABLE}/limits", "change_limits")
        meanwhile()
        assert change(floor, TABLE, HIGH, 5000, 30_000, {"If-Match": tag}).status_code == 412
        assert floor.send_form(f"/do/change_limits?table={TABLE}", choice="2 50-300", seen=seen).status_code == 412


@pytest.mark.parametrize("who", ["supervisor", "admin"])
@pytest.mark.parametrize("taps", [(), ("deal",), ("deal", "undo")])
def test_a_poker_hand_that_may_be_out_keeps_its_fees_with_or_without_a_tap(lite_room, who, taps):
    dealer = poker_table(lite_room)
    for name in taps[:1]:
        dealer.do(name)
    if who == "supervisor":
        change(client(lite_room), POKER, BY_TIME, 2000, 4000)
    else:
        fee_schedules.put_tables_on(lite_room.service, None, BY_TIME, [POKER])
    for name in (*taps[1:], "close", "close"):
        dealer.do(name)
    assert [each.data["collection"] for each in lite_room.entries("round.collected")] == [200, 1400]
    assert verifying.verify(lite_room.service).replayer.unchecked == []


def test_poker_waits_for_no_hand_if_no_cards_are_out_or_the_game_breaks(lite_room):
    dealer, floor = poker_table(lite_room), client(lite_room)
    assert change(floor, POKER, BY_THE_HAND, 400, 800, no_cards_are_out=True).json["in_force"]
    assert not change(floor, POKER, BY_THE_HAND, 800, 1600).json["in_force"]
    dealer.do("leave", seat=2)
    assert (dealer.table.rules.limits.min, dealer.table.next_rules) == (800, None)
    assert "Put a jackpot box on" in change(floor, POKER, JACKPOT, 400, 800).json["message"]


@pytest.mark.parametrize("seed", range(3))
def test_the_verifier_and_the_table_agree_on_when_new_poker_rules_start(lite_room, tmp_path, seed):
    luck, office, dealer = Random(seed), FloorOffice(lite_room), poker_table(lite_room)
    for step in range(90):
        seat = luck.randint(1, 3)
        if step % 30 == 29:
            day = office.next_day()
        if step % 30 == 28 or luck.random() < 0.2:
            choice = luck.choice([(BY_THE_HAND, 400, 800), (BY_THE_HAND, 800, 1600), (BY_TIME, 2000, 4000)])
            change(office.client, POKER, *choice, no_cards_are_out=luck.random() < 0.2)
        elif (name := luck.choice(["sit", "sit", "leave", "deal", "undo", "close", "close"])) in ("sit", "leave"):
            dealer.send(name, seat=seat, **({"patron": seat} if name == "sit" else {}))
        else:
            dealer.send(name)
    assert len(lite_room.entries("round.collected")) > 2
    assert verifying.verify(lite_room.service).replayer.unchecked == []
    assert said(office.export(day=day - timedelta(days=1)), tmp_path).startswith("The log holds")


@pytest.mark.parametrize(
    ("forged", "finding"),
    [({"limits": {"min": 100, "max": 30_000, "chip": 100}}, "not approved"), ({"title": "Other"}, "rest of the rules")],
)
def test_the_verifier_holds_a_supervisor_to_what_was_approved(lite_room, tmp_path, forged, finding):
    change(client(lite_room), TABLE, HIGH, 5000, 30_000)
    forger = Forger(lite_room)
    (entry,) = forger.find("table.rules_changed")
    entry["data"]["rules"] |= forged
    with pytest.raises(Fault, match=finding):
        said(forger.rewrite({entry["seq"]: entry}).whole(), tmp_path)


@pytest.mark.parametrize("typed", ["10-100", " $10 to $100.00", "10/100", str(Spread(1000, 10_000))])
def test_limits_are_read_as_people_write_them(typed):
    assert read_spread(typed) == Spread(1000, 10_000)


@pytest.mark.parametrize(
    ("boxes", "field"),
    [
        ({"limits": "ten"}, "limits"),
        ({"limits": "100-10"}, "limits"),
        ({"limits": "", "games": "pai-gow-tiles"}, "limits"),
        ({"limits": "10-100", "games": "holdem"}, "games"),
    ],
)
def test_a_schedule_takes_only_limits_and_games_that_make_sense(lite_room, boxes, field):
    refused = client(lite_room, "901").send_form("/do/add_fee_schedule", name="New", kind="banked", **boxes).json
    assert (refused["code"], refused["field"]) == ("bad-request", field)
