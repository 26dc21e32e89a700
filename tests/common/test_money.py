import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealerassist.common.money import dollars, read_dollars, shares
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.banks import Banks


@pytest.mark.parametrize(
    ("offsetting", "moved", "net"), [(False, [-60, 0, 40, 0, 0], 20), (True, [-60, 0, 70, 80, -40], -50)]
)
def test_a_hundred_dollar_bank(offsetting, moved, net):
    banks = Banks([100], offsetting)
    assert [banks.settle(due) for due in (-60, 0, 70, 80, -40)] == moved
    assert banks.nets == [net]


@given(st.lists(st.integers(1, 50), min_size=1, max_size=4), st.lists(st.integers(-40, 40)), st.booleans())
def test_no_bank_passes_its_stake_and_what_is_left_is_sure(stakes, dues, offsetting):
    banks, paid = Banks(stakes, offsetting), 0
    for due in dues:
        left, moved = banks.left(), banks.settle(due)
        paid += moved
        assert min(abs(due), left) <= abs(moved) <= abs(due)
        assert moved * due >= 0
        assert all(abs(net) <= stake for net, stake in zip(banks.nets, stakes, strict=True))
    assert paid + sum(banks.nets) == 0


def test_odd_chips_go_by_largest_remainder_and_then_to_the_earlier_partner():
    assert shares(2500, [1000, 3000], 100) == (600, 1900)
    assert shares(-200, [500, 500, 500], 100) == (-100, -100, 0)


@given(st.integers(-999, 999), st.lists(st.integers(1, 99), min_size=1, max_size=8), st.sampled_from([1, 50, 500]))
def test_shares_add_up_and_each_is_within_a_chip_of_exact(chips, contributions, chip):
    cut = shares(chips * chip, contributions, chip)
    assert sum(cut) == chips * chip
    for share, contribution in zip(cut, contributions, strict=True):
        assert share % chip == 0
        assert abs(share * sum(contributions) - chips * chip * contribution) < chip * sum(contributions)


@given(st.integers(0, 10**11))
def test_dollars_are_read_as_they_are_written(cents):
    assert read_dollars(dollars(cents)) == cents


@pytest.mark.parametrize("text", ["1,5", "1.234", "-5", "1e3", "", "ten"])
def test_an_ambiguous_amount_is_refused(text):
    with pytest.raises(Refusal, match="not an amount"):
        read_dollars(text)
