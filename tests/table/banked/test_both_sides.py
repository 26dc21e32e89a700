"""Nobody with money in any of a round's banks wagers against it."""

import pytest

from dealerassist.table.commands import Facts
from tests.support.felt import Felt

GUEST = 900  # a placeholder who turned out to be seat 3's patron


def pool(*patrons):
    return [{"patron": patron, "amount": 2000} for patron in patrons]


def table():
    felt = Felt(1, 2, 3, 4).bet(1, players=[2])
    felt.facts = {GUEST: Facts(same_as=103)}
    return felt


STAKES = {
    "bank 2": {"bank": 2, "amount": 5000, "patron": 103},
    "bank 2's pool": {"bank": 2, "pool": pool(500, 103)},
    "bank 1's pool": {"bank": 1, "pool": pool(101, 103)},
    "a linked id": {"bank": 2, "amount": 5000, "patron": GUEST},
}
WAGERS = {
    "their seat": {"seat": 3, "amount": 2000},
    "a pool": {"seat": 4, "pool": pool(104, 103)},
    "the backline": {"seat": 2, "spot": 2, "amount": 2000, "patron": 103},
    "a linked id": {"seat": 2, "spot": 2, "amount": 2000, "patron": GUEST},
}


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("wager", WAGERS.values(), ids=WAGERS)
@pytest.mark.parametrize("stake", STAKES.values(), ids=STAKES)
def test_whichever_comes_second_is_refused_by_bank_and_seat_and_no_signature_helps(stake, wager, signed):
    staked, wagered = table().do("stake", **stake), table().do("wager", **wager)
    if signed:
        staked.deal()
        wagered.deal()
    for refusal in (staked.refusal("wager", signed=signed, **wager), wagered.refusal("stake", signed=signed, **stake)):
        assert f"money in bank {stake['bank']}" in refusal.detail
        assert f"seat {wager['seat']}" in refusal.detail
        assert "or first take" in refusal.detail


def test_a_patron_may_change_sides_once_their_money_is_off():
    felt = table().do("stake", **STAKES["bank 2"]).do("stake", bank=2, amount=0).do("wager", seat=3, amount=2000)
    felt.do("wager", seat=3, amount=0).do("stake", **STAKES["bank 2"])
    assert len(felt.deal().table.round.banks) == 2


def test_the_banker_cannot_wager_under_a_linked_id_even_before_staking():
    felt = Felt(1, 2).do("accept-bank", seat=1)
    felt.facts = {GUEST: Facts(same_as=101)}
    assert "own bank" in felt.refusal("wager", seat=2, spot=2, amount=2000, patron=GUEST).detail


def test_an_unnamed_backliner_cannot_be_named_as_someone_in_a_bank():
    felt = table().do("stake", **STAKES["bank 2"]).do("wager", seat=2, spot=2, amount=2000)
    assert "money in bank 2" in felt.refusal("wager", seat=2, spot=2, amount=2000, patron=103).detail


def test_same_as_last_round_leaves_out_the_money_of_someone_who_has_changed_sides():
    felt = table().do("wager", seat=3, amount=2000).finish().do("accept-bank", seat=1).do("stake", pool=pool(101, 103))
    assert list(felt.do("repeat").wagers) == [(2, 1)]
    felt = table().do("stake", **STAKES["bank 2"]).finish().do("accept-bank", seat=1).do("wager", seat=3, amount=2000)
    assert len(felt.do("repeat").table.round.banks) == 1


def test_same_as_last_round_does_not_repeat_both_sides_of_ids_that_were_linked_since():
    felt = table().do("stake", bank=2, amount=5000, patron=901).do("wager", seat=3, amount=2000).finish()
    felt.facts[901] = Facts(same_as=103)
    felt.do("repeat")
    assert (len(felt.table.round.banks), list(felt.wagers)) == (2, [(2, 1)])


def test_no_more_bets_waits_while_two_ids_that_were_linked_since_are_on_both_sides():
    felt = table().do("stake", bank=2, amount=5000, patron=901).do("wager", seat=3, amount=2000)
    felt.facts[901] = Facts(same_as=103)
    assert "money in bank 2 cannot also wager on seat 3" in felt.refusal("no-more-bets").detail
    assert felt.do("wager", seat=3, amount=0).deal().table.round.bets_closed


@pytest.mark.parametrize("named_last_round", [{"patron": 500}, {}])
def test_a_backliner_takes_the_bank_only_once_their_wager_at_another_seat_is_off(named_last_round):
    felt = table().do("wager", seat=2, spot=2, amount=2000, **named_last_round).finish().do("repeat")
    felt.do("wager", seat=4, spot=2, amount=2000, patron=500).do("withdraw-bank")
    assert "has a wager on seat 4" in felt.refusal("accept-bank", seat=2, patron=500).detail
    assert felt.refusal("wager", seat=4, spot=2, amount=3000, patron=500).code == "out-of-order"
    felt.do("wager", seat=4, spot=2, amount=0).do("accept-bank", seat=2, patron=500)
    assert (felt.table.round.banker.patron, felt.wagers) == (500, {})


def test_the_dealer_is_not_asked_for_the_wager_of_a_player_who_is_in_a_bank():
    assert table().do("stake", **STAKES["bank 2"]).prompt.line == "Enter the wager for seat 4"
