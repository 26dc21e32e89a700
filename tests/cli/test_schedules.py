"""Fees and fee schedules on the command line."""

import re

import pytest

from dealerassist.rules.fees import Schedule
from dealerassist.rules.poker.fees import PokerFees


def test_a_schedule_is_added_shared_changed_renamed_and_retired(run, lite_room):
    run("fee-schedule add Low --approval A-1 --player-fee 1 --banker-fee 2 --banker-fee 500:4")
    assert "now at tables 2 and 9" in run("fee-schedule use low 2 9")
    run("table add 30 --game super-pan-nine --min 10 --max 100 --schedule Low")
    assert "now at tables 2, 9 and 30" in run("fee-schedule set Low --player-fee 3 --name Lower")
    assert lite_room.table("30").rules.fees == Schedule(((0, 300),), ((0, 200), (50_000, 400)))
    assert re.search(r"Lower +A-1 +2 +2, 9, 30 +players' fee \$3;", run("fee-schedule list"))
    assert run("table list").count("Lower") == 3
    assert "used by tables 2, 9 and 30" in run("fee-schedule retire Lower", exits=1)
    run("fee-schedule retire 'Limit 50 to 300'")
    assert "Limit 50 to 300" not in run("fee-schedule list")


def test_a_table_leaves_its_schedule_only_with_own_fees(run, lite_room):
    assert "--own-fees" in run("table set 1 --player-fee 5", exits=1)
    run("table set 1 --own-fees --player-fee 5")
    rules = lite_room.table("1").rules
    assert (rules.fee_schedule, rules.fees) == (None, Schedule(((0, 500),), ((0, 200),)))


def test_a_house_bank_drops_its_own_bankers_fee_but_not_a_schedules(run, lite_room):
    lite_room.move_out_of_california()
    assert "banker's fee" in run("table set 1 --bank house", exits=1)
    run("table set 9 --bank house")
    assert lite_room.table("9").rules.fees == Schedule(player=((0, 100),))


@pytest.mark.parametrize(("command", "table"), [("table set 19", "19"), ("fee-schedule set 'Poker by the hand'", "11")])
def test_every_poker_fee_can_be_set_and_removed(run, lite_room, command, table):
    run(f"{command} --collection 2:5 --no-flop-collection 0 --jackpot-drop 1 --collection-from Button")
    assert lite_room.table(table).rules.fees == PokerFees(((2, 500),), 0, 0, "button", 100)
    run(f"{command} --collection none --no-flop-collection none --jackpot-drop none --time-collection 7")
    assert lite_room.table(table).rules.fees == PokerFees(time_collection=700, collection_from="button")


@pytest.mark.parametrize(
    ("line", "exits", "says"),
    [
        ("fee-schedule add A", 2, "needs a fee"),
        ("fee-schedule add A --player-fee 1 --collection 3", 1, "takes no collection"),
        ("fee-schedule add A --banker-fee 500:", 2, "each side of its colon"),
        ("table set 9 --time-collection 7", 1, "takes no time collection"),
        ("table set 19 --player-fee 1", 1, "takes no fees"),
        ("table set 9 --schedule Missing", 1, "no fee schedule 'Missing'"),
        ("table set 9 --schedule 'No limit' --own-fees", 2, "not both"),
    ],
)
def test_a_faulty_line_is_refused_with_its_cause(run, line, exits, says):
    assert says in run(line, exits)
