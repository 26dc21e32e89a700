"""Pot limit: call, and then raise by as much as the pot holds."""

from random import Random

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker.pot_limit import largest_bet, over_the_limit
from tests.support.poker import NO_BIG_BET, PokerFelt, poker_rules


def table(*seats, **settings):
    """Blinds of $2 and $4."""
    return PokerFelt("omaha", *seats, limits=NO_BIG_BET, pot_limit="on", **settings)


def at_seat(felt, seat):
    return felt.screen(seat=seat).prompt.line


def test_the_dealer_is_told_the_largest_raise_at_each_turn():
    felt = table(1, 2, 3, 4)
    assert felt.table.rules.stakes == "$4, pot limit"
    assert "Seat 4 acts first, for $14 in all at most." in felt.prompt.detail
    assert at_seat(felt, 4) == "Seat 4 may call $4 and raise up to $10"
    felt.do("put-in", seat=4, amount=1400)
    assert at_seat(felt, 2) == "Seat 2 may call $12 and raise up to $32"
    assert 4600 in dict(felt.screen(seat=2).panel.shows["presets"])
    felt.do("put-in", seat=2, amount=1400).do("fold", seat=3).do("street")
    assert at_seat(felt, 2) == "Seat 2 may bet up to $32"


def test_a_bet_over_the_pot_is_flagged_and_what_nobody_matched_goes_back():
    felt = table(1, 2, 3).do("put-in", seat=1, amount=1500)
    assert at_seat(felt, 1) == "Seat 1 is over the pot limit: $14 in all"
    assert felt.screen().felt.seats[0].lines[0].style == "flagged"
    assert felt.do("show", seat=1, hand="win").award() == {1: 19}
    assert [(each.flag, each.seat) for each in felt.hand.ruling.flags] == [("above-maximum", 1)]
    assert "Seat 1 is over the pot limit" in felt.prompt.detail
    felt.do("close")


def test_a_big_blind_is_never_over_the_limit():
    felt = table(1, 2, 3, small_blind=100, big_blind=1000).enter((3, 10, "win")).do("award")
    assert felt.hand.ruling.flags is None
    felt.do("close")


def test_a_table_has_a_big_bet_or_a_pot_limit_and_not_both():
    with pytest.raises(Refusal, match="A pot-limit table has no big bet"):
        poker_rules("omaha", pot_limit="on")


@pytest.mark.parametrize("seed", range(20))
def test_the_limit_is_what_counting_street_by_street_gives(seed):
    """Three players are deep, and two go all in for less. Each street has a round of raises, and one of calls."""
    luck, limits, dead = Random(seed), Limits(400, None, 100), 300
    stacks = dict(enumerate(luck.sample([2000, 7500, 10**15, 10**15, 10**15], 5), 1))
    totals = dict.fromkeys(stacks, 100)
    for _ in range(4):
        pot, street = dead + sum(totals.values()), dict.fromkeys(stacks, 0)
        for seat, may_raise in [(seat, may_raise) for may_raise in (True, False) for seat in stacks]:
            call = max(street.values()) - street[seat]
            most = call + (pot + sum(street.values()) + call)
            if may_raise and totals[seat] < stacks[seat]:
                assert largest_bet(totals, seat, dead, limits).in_all == totals[seat] + most
            bet = min(luck.choice((call, most)) if may_raise else call, stacks[seat] - totals[seat])
            street[seat] += bet
            totals[seat] += bet
            assert over_the_limit(totals, dead, limits) == []
