"""How many fee rates a table may have."""

from hypothesis import given
from hypothesis import strategies as st

from dealerassist.rules.fees import Schedule
from tests.support.room import code

FEES = st.lists(st.sampled_from(range(0, 800, 100)), max_size=12)


def bands(fees):
    return tuple((10_000 * n, fee) for n, fee in enumerate(fees))


def test_five_banker_tiers_may_stand_beside_a_players_fee():
    schedule = Schedule(player=bands([50]), banker=bands([100, 200, 300, 400, 500]))
    schedule.check()
    assert (schedule.for_spot(2500), schedule.for_bank([20_000, 20_000])) == (50, 500)


@given(FEES, FEES)
def test_distinct_amounts_other_than_zero_are_counted_for_each_side_apart(player, banker):
    schedule = Schedule(bands(player), bands(banker))
    if len(set(player) - {0}) > 5 or len(set(banker) - {0}) > 5:
        assert code(schedule.check) == "too-many-rates"
    else:
        schedule.check()
