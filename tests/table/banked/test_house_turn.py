"""A player banks in turn at a house table. The house has seat 1."""

import pytest

from tests.support.felt import Felt

CASINO = {"house": True, "commission_bp": 500, "commission_step": 25, "commission_rounds": "up"}


def after_a_house_hand(player_banking="on", **settings):
    """Seats 2 and 3 wagered $40 on it, and seat 4 sat it out."""
    felt = Felt(2, 3, 4, game="double-hand-poker", player_banking=player_banking, **CASINO, **settings)
    return felt.do("wager", seat=2, amount=4000).do("wager", seat=3, amount=4000).finish()


def seat_2_banks(felt, stake=20_000):
    return felt.do("accept-bank", seat=2).do("stake", amount=stake).do("repeat")


def test_no_player_banks_unless_the_table_is_set_so():
    assert after_a_house_hand("off").refusal("accept-bank", seat=2).detail == "The house banks at this table."


def test_only_a_player_who_wagered_on_the_houses_last_hand_may_bank():
    felt = after_a_house_hand()
    assert felt.prompt.line == "Offer the bank to seat 2"
    assert felt.refusal("accept-bank", seat=4).code == "cannot-bank"
    assert felt.do("accept-bank", seat=3).told[0] == "Seat 2 (patron 102) is offered the bank and declines."


def test_the_bank_goes_back_to_the_house_after_one_hand_and_is_then_offered_to_the_next_seat():
    felt = seat_2_banks(after_a_house_hand()).finish()
    assert felt.table.round.banker.patron is None
    assert felt.refusal("accept-bank", seat=3).code == "cannot-bank"
    felt.do("repeat").do("wager", seat=2, amount=1000).finish()
    assert felt.prompt.line == "Offer the bank to seat 3"


def test_the_house_wagers_the_bankers_last_wager_or_any_less():
    felt = after_a_house_hand().do("accept-bank", seat=2)
    assert felt.table.round.house.wager == 4000
    assert "no more than the banker's last wager" in felt.refusal("house-wager", amount=4100).detail
    assert felt.do("house-wager", amount=1000).table.round.house.wager == 1000


def test_the_stake_must_cover_every_wager_before_the_deal_and_after_it():
    felt = seat_2_banks(after_a_house_hand(), stake=7900)
    assert "that is $80" in felt.refusal("no-more-bets").detail
    felt.do("stake", amount=8000).deal()
    assert "that is $90" in felt.refusal("wager", signed=True, seat=3, amount=5000).detail
    assert "nobody banks behind" in felt.refusal("stake", signed=True, bank=2, amount=1000, patron=104).detail


def test_the_banker_pays_commission_once_on_the_net_win_and_the_house_has_the_bonus_bets():
    felt = seat_2_banks(after_a_house_hand(offered=("fortune",))).do("wager", seat=4, amount=1100)
    felt.do("bonus-bet", seat=3, bet="fortune", amount=500).deal().do("read", seat=1, hand="lose")
    felt.do("read", seat=3, hand="lose").do("read-bonus", seat=3, bet="fortune", line="flush")
    felt.do("read", seat=4, hand="win")
    assert felt.prompt.line == "Seat 4: PAY $10.25"
    assert "PAY $65.50, at the banker's seat 2 (after $3.50 commission)" in felt.prompt.detail
    ruling = felt.do("close").events[-1].ruling
    assert (ruling.bank_net, ruling.commission, ruling.house.net) == (6550, 425, -4000 - 2000 + 425)


def test_the_rest_leaves_the_houses_hand_to_be_read_by_itself():
    felt = seat_2_banks(after_a_house_hand()).deal().do("read-rest", outcome="lose")
    assert felt.refusal("close").detail == "Seat 1 has not been settled."


def test_a_corrected_seat_changes_the_bankers_total_too():
    felt = seat_2_banks(after_a_house_hand()).deal().do("read", seat=1, hand="push").do("read", seat=3, hand="lose")
    assert felt.do("read", seat=3, hand="push").to_move == {"wager-3-1": "GIVE BACK $40", "bank-1": "TAKE BACK $38"}


def test_a_lone_player_may_bank_against_the_house_alone():
    felt = after_a_house_hand().do("accept-bank", seat=2).do("stake", amount=4000).deal()
    assert felt.do("read", seat=1, hand="win").do("close").events[-1].ruling.house.net == 4000


def test_a_co_bank_covers_half_takes_half_and_is_set_the_house_way():
    felt = seat_2_banks(after_a_house_hand(house_way_help="off"), stake=2000).do("co-bank").deal()
    assert "set the house way" in felt.refusal("hand", seat=2, hand="Ks Kh As 9d 7c / 4s 2d").detail
    felt.do("house-way", seat=2, hand="Ks Kh As 9d 7c 4s 2d")
    assert felt.refusal("read", seat=1, hand="win").code == "bad-request"
    ruling = felt.do("read", seat=3, hand="lose").do("close").events[-1].ruling
    assert (ruling.bank_net, ruling.house.net) == (1900, 2100)


@pytest.mark.parametrize(("name", "body"), [("withdraw-bank", {}), ("leave", {"seat": 2})])
def test_the_house_takes_back_a_bank_that_is_given_up(name, body):
    felt = seat_2_banks(after_a_house_hand()).do(name, **body).deal().do("read-rest", outcome="lose")
    assert felt.do("close").events[-1].ruling.house.net == 4000
    assert felt.refusal("sit", seat=1, patron=300).code == "seat-taken"
