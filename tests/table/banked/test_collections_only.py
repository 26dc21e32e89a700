"""A table that records the offer, the banker, the total action and the fee, and no payouts."""

from dataclasses import replace

import pytest

from dealerassist.rules.fees import Schedule
from dealerassist.table.events import RulesChanged
from tests.support.felt import Felt

TIERS = Schedule(player=((0, 100), (5000, 200)), banker=((0, 200), (30_000, 500)))


def fast_table(*seats, fees=None, **settings):
    felt = Felt(*seats, game="blackjack-22", records="collections", **settings)
    rules = felt.table.rules
    return felt.apply([RulesChanged(rules, replace(rules, fees=fees, version=2))]) if fees else felt


def test_a_round_is_the_banker_and_then_the_action_with_its_fee():
    felt = fast_table(1, 2, 3, 4).do("accept-bank", seat=2)
    assert (felt.prompt.step, felt.prompt.line) == ("action", "Tap the total action")
    assert felt.do("collect", action=10_000, at_least=True).told == [
        "Chips move as the screen says: $5 from the table to the drop box.",
        "The round closes with no payouts entered. The action is $100 or more, and the collection $5.",
    ]


def test_the_bankers_fee_follows_the_action_and_each_band_has_its_own_count():
    felt = fast_table(1, 2, 3, 4, fees=TIERS).do("accept-bank", seat=1)
    assert "2 numbers" in felt.refusal("collect", action=30_000, wagers=[3]).detail
    assert felt.do("collect", action=30_000, wagers=[1, 3]).events[-1].rates == ((100, 1), (200, 3), (500, 1))


@pytest.mark.parametrize("body", [{"action": 10_100}, {"action": 1050}, {"action": 1000, "wagers": [0]}])
def test_an_action_that_the_wagers_cannot_make_is_refused(body):
    assert fast_table(1, 2).do("accept-bank", seat=1).refusal("collect", **body).code == "bad-request"


def test_the_bank_rotates_even_where_no_fee_is_due_and_any_seat_may_take_it():
    felt = fast_table(1, 2, 3, fees=Schedule())
    for _ in range(2):
        felt.do("accept-bank", seat=1).do("collect", action=5000)
    assert felt.refusal("accept-bank", seat=1).code == "cannot-bank"
    assert felt.do("accept-bank", seat=3).events[-1].flags == ()


def test_a_stake_switches_that_one_round_to_full_entry():
    felt = fast_table(1, 2, 3).bet(1, stake=3000)
    assert felt.refusal("collect", action=5000).code == "out-of-order"
    assert felt.deal().do("read-rest", outcome="win").prompt.line == "Seat 2: PAY $25 · Seat 3: PAY $5 (partial)"
    assert felt.do("close").do("accept-bank", seat=1).prompt.step == "action"


def test_another_table_records_every_wager():
    assert Felt(1, 2).do("accept-bank", seat=1).refusal("collect", action=5000).code == "bad-request"
