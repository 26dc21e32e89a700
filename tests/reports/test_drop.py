"""A box's expected drop is what went into it. The report says why the collections differ."""

import pytest

from dealerassist.demo import sample
from dealerassist.room.corrections.figures import Changes
from dealerassist.service import counts, verifying
from dealerassist.table.parties import wager_at
from tests.support.room import SIGNATURE, TABLE


@pytest.fixture
def office(office):
    yield office
    verifying.verify(office.service)


def boxes(office):
    """Each box's Computed, Given back, Not dropped and In play. They must lead to the collections report."""
    rows = office.rows("drop", "Computed", "Given back", "Not dropped", "In play", table=TABLE)
    kept = sum(computed - given_back + not_dropped - in_play for computed, given_back, not_dropped, in_play in rows)
    assert kept == sum(cents for (cents,) in office.rows("collections", "Collected", table=TABLE))
    return rows


def swap(office):
    office.floor("swap-box", box="NEXT", tray=0)


def settle(dealer):
    dealer.do("dice", total=9)
    for seat in (3, 2):
        dealer.do("read", seat=seat, hand="push")
    dealer.do("close")


def test_a_later_void_does_not_change_a_box_that_was_counted(office):
    office.room.dealer().short_bank_round()
    swap(office)
    (placed,), _ = office.rows("drop", "Placed", table=TABLE)
    counts.record(office.service, None, [counts.Count(TABLE, placed, 400, ("Ann", "Bo"))])
    office.correct(1, None, return_collection=True)
    assert office.rows("drop", "Computed", "Over", table=TABLE) == [(400, 0), (0, None)]
    assert boxes(office) == [(400, 400, 0, 0), (0, 0, 0, 0)]


def test_a_collection_that_is_charged_later_goes_into_no_box(office):
    dealer = office.room.dealer().to_the_dice()
    dealer.do("undo", supervisor=SIGNATURE)
    dealer.do("chips-not-moved", id="collection")
    office.floor("waive", seat=2, reason=sample.WAIVERS[0])
    dealer.do("no-more-bets")
    settle(dealer)
    office.correct(1, Changes(waivers={wager_at(2, 1): None}))
    assert boxes(office) == [(300, 0, 100, 0)]


def test_a_waiver_after_the_drop_stays_in_the_box(office):
    dealer = office.room.dealer().to_the_dice()
    office.floor("waive", seat=2, reason=sample.WAIVERS[0])
    dealer.do("chips-moved")
    assert boxes(office) == [(400, 0, 0, 400)]
    settle(dealer)
    assert boxes(office) == [(400, 100, 0, 0)]


def test_a_round_that_drops_in_two_boxes_is_expected_in_both(office):
    dealer = office.room.dealer().to_the_dice()
    dealer.do("undo", supervisor=SIGNATURE)
    swap(office)
    dealer.do("wager", seat=2, spot=2, amount=1000, patron=5)
    dealer.do("no-more-bets")
    settle(dealer)
    assert boxes(office) == [(400, 0, 0, 0), (100, 0, 0, 0)]


def test_a_drop_that_was_never_made_is_an_exception_and_comes_off_its_own_box(office):
    dealer = office.room.dealer().to_the_dice()
    dealer.do("undo", supervisor=SIGNATURE)
    swap(office)
    dealer.do("chips-not-moved", id="collection")
    assert boxes(office) == [(0, 0, 0, 0), (0, 0, 0, 0)]
    dealer.do("withdraw-answer")
    assert boxes(office) == [(400, 0, 0, 400), (0, 0, 0, 0)]
    (words,) = (words for kind, words in office.rows("exceptions", "Kind", "What happened") if kind == "chips")
    assert words.startswith("The dealer says that these chips had never moved")
