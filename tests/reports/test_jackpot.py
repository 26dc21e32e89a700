from datetime import timedelta

import pytest

from dealerassist.service import counts, rooms
from tests.support.evidence import SECOND, FloorOffice
from tests.support.poker import BY_TIME, FROM_THE_BUTTON, FROM_THE_POT, NO_BIG_BET, poker_rules

FIGURES = ("Box", "Computed", "Given back", "Not dropped")


def table(office, fees):
    return FloorOffice(office.room).table("P", poker_rules("holdem", NO_BIG_BET, fees=fees), 1, 2, 3)


def test_the_jackpot_drop_has_its_own_box_and_is_in_no_other_total(office):
    dealer = table(office, FROM_THE_POT)
    dealer.do("close")
    dealer.do("close")
    dealer.do("change-jackpot-box", box="j 2", **SECOND)
    dealer.do("close")
    assert office.rows("jackpot", *FIGURES, table="P") == [("P-JA", 200, 0, 0), ("J 2", 100, 0, 0)]
    assert office.rows("drop", *FIGURES, table="P") == [("P-A", 1500, 0, 0)]
    assert office.rows("collections", "Collected") == [(1500,)]

    placed = office.rows("jackpot", "Placed", table="P")[0][0]
    counts.record(office.service, None, [counts.Count("P", placed, 100, ("Ann",))])
    assert office.rows("jackpot", "Over", table="P") == [(-100,), (None,)]
    assert office.rows("exceptions", "Kind", kind="high") == [("box variance",)]


def test_a_void_gives_the_jackpot_drop_back_from_the_tray(lite_office):
    table(lite_office, FROM_THE_POT).do("close")
    FloorOffice(lite_office.room).void("P", 1, return_collection=True)
    assert lite_office.rows("jackpot", *FIGURES, table="P") == [("P-JA", 100, 100, 0)]
    assert lite_office.rows("drop", *FIGURES, table="P") == [("P-A", 500, 500, 0)]


def test_no_hand_is_dealt_until_a_jackpot_box_is_on(lite_office):
    dealer = table(lite_office, BY_TIME)
    rooms.change_table(lite_office.service, None, "P", dealer.table.rules.with_fees(FROM_THE_POT))
    dealer.do("close")  # the hand whose cards may have been out
    assert dealer.do("sit", seat=4, patron=4)["prompt"]["line"] == "Put a jackpot box on"
    assert dealer.refused("close") == dealer.refused("put-in", seat=1, amount=400) == "out-of-order"
    dealer.do("change-jackpot-box", box="J", **SECOND)
    dealer.do("close")
    dealer.do("close-table", tray=500_000, **SECOND)
    assert dealer.do("open-table", box="B", tray=500_000, **SECOND)["prompt"]["step"] == "jackpot-box"
    assert [off is not None for (off,) in lite_office.rows("jackpot", "Off", table="P")] == [True]


def test_a_paper_tally_drops_in_the_jackpot_box_of_its_time(lite_office):
    dealer, clock = table(lite_office, FROM_THE_POT), lite_office.room.clock
    clock.advance(hours=1)
    dealer.do("change-jackpot-box", box="J2", **SECOND)
    earlier = (clock() - timedelta(minutes=30)).isoformat()
    FloorOffice(lite_office.room).paper("P", "tally", hands=3, players=4, played_at=earlier)
    assert lite_office.rows("jackpot", *FIGURES, table="P") == [("P-JA", 300, 0, 0), ("J2", 0, 0, 0)]


@pytest.mark.parametrize(
    ("fees", "paid"), [(FROM_THE_POT, {}), (FROM_THE_BUTTON, {1: 600}), (BY_TIME, dict.fromkeys((1, 2, 3), 700))]
)
def test_a_patrons_fees_are_those_from_their_own_stack(lite_office, fees, paid):
    dealer = table(lite_office, fees)
    dealer.do("sit-out", seat=3, away=True)
    dealer.do("close")
    assert {patron: cents for patron, cents in lite_office.rows("wagers", "Patron id", "Fees") if cents} == paid
