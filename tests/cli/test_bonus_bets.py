"""Bonus bets and starting points on the command line."""

import pytest

from dealerassist.rules.banked.bets import BETS

ADD = "table add 30 --through 33 --game face-up-pai-gow --min 10 --max 100 --player-fee 1"


def test_the_lists_name_what_a_table_takes(run):
    assert "face-up-pai-gow" in run("game starting-points")
    assert all(line in run("game bets") for line in BETS["fortune"].lines)


def test_a_range_gets_a_pay_table_and_one_command_changes_them_all(run, lite_room):
    run(f"{ADD} --bet 'fortune flush=9:2 three-pair=push straight=none max=25 envy.four-of-a-kind=none'")
    said = run("table bets 30 --through 33 --bet ace-high --bet 'fortune envy_from=10' --settle-by seat")
    assert said == "The bonus bets are saved at tables 30, 31, 32 and 33.\n"
    rules = lite_room.table("33").rules
    ace_high, fortune = rules.offered
    assert (rules.title, rules.options["settle_by"], ace_high) == ("Face Up Pai Gow", "seat", BETS["ace-high"].common)
    assert [fortune.pays.get(line) for line in ("flush", "three-pair", "straight")] == [(9, 2), (0, 1), None]
    assert (fortune.max, fortune.envy_from, "four-of-a-kind" in fortune.envy) == (2500, 1000, False)


def test_bets_are_copied_from_the_first_table_named_and_taken_off_with_none(run, lite_room):
    run(f"{ADD} --bet fortune")
    run("table bets 30 3")
    run("table set 30 --bet none")
    assert (lite_room.table("3").rules.offered, lite_room.table("30").rules.offered) == ((BETS["fortune"].common,), ())


@pytest.mark.parametrize(
    ("bet", "why"),
    [
        ("lucky", "There is no bonus bet"),
        ("buster", "has no bonus bet"),
        ("fortune flsh=5", "The names are"),
        ("fortune flush", "takes NAME=VALUE"),
        ("fortune flush=x", "is not odds"),
        ("fortune max=0", "Must be from"),
        ("ace-high envy.both=5", "has no Envy"),
    ],
)
def test_a_mistyped_bet_is_refused_with_its_cause(run, bet, why):
    assert why in run(f"{ADD} --bet '{bet}'", exits=1)
