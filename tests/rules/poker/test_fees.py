"""What a poker table may charge."""

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.rules.poker.fees import PokerFees

FIVE_BANDS = ((2, 200), (3, 300), (4, 400), (5, 500), (6, 600))


@pytest.mark.parametrize(
    ("fees", "why"),
    [
        (PokerFees(((2, 300),), time_collection=700), "each hand or by time, and not both"),
        (PokerFees(((2, 300),), no_flop_collection=300), r"no flop, \$3, must be less than a whole hand's, \$3"),
        (PokerFees(time_collection=700, no_flop_collection=0), "must be less than a whole hand's"),
        (PokerFees(FIVE_BANDS, no_flop_collection=100), "may have 5 fee rates, and this one has 6"),
        (PokerFees(jackpot_drop=-100), r"is from \$0 to"),
        (PokerFees(((11, 300),)), "up to 10"),
    ],
)
def test_fees_that_make_no_sense_are_refused(fees, why):
    with pytest.raises(Refusal, match=why):
        fees.check()


def test_neither_a_free_hand_nor_the_jackpot_drop_is_one_of_the_five_rates():
    fees = PokerFees(FIVE_BANDS, no_flop_collection=0, jackpot_drop=100)
    fees.check()
    assert str(fees).endswith("$6 with 6 or more players, $0 with no flop or draw, and $1 a hand for the jackpot")


def test_a_hand_with_no_flop_never_pays_more_than_its_band():
    fees = PokerFees(((2, 100), (6, 500)), no_flop_collection=200)
    assert [fees.with_no_flop(players) for players in (5, 6)] == [None, 200]
