"""Reading seats in any order, and holding each reading to the cards."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.felt import Felt


def test_a_seat_read_out_of_turn_is_paid_at_once_if_the_bank_is_sure_to_cover_it():
    felt = Felt(1, 2, 3, 4).bet(1, stake=7500).deal()
    assert felt.do("read", seat=2, hand="win").prompt.line == "Seat 2: PAY $25"


def test_against_a_short_bank_it_waits_until_the_seats_before_it_are_read():
    felt = Felt(1, 2, 3, 4).bet(1, stake=6000).deal()
    assert felt.do("read", seat=2, hand="win").prompt.line == "Seat 2 waits for its turn"
    assert felt.do("read", seat=3, hand="push").prompt.line == "Seat 3: PUSH · Seat 2: PAY $25"


READINGS = st.sampled_from(["win", "lose", "push", "natural", "+win", "+lose", "+win | +win | +win", "win | lose"])


@given(
    readings=st.lists(READINGS, min_size=4, max_size=4),
    order=st.permutations([2, 3, 4, 5]),
    stakes=st.lists(st.integers(1, 60), min_size=1, max_size=2),
    bank_use=st.sampled_from(["gross", "net"]),
)
def test_a_payment_that_is_shown_early_never_has_to_be_put_right(readings, order, stakes, bank_use):
    felt = Felt(1, 2, 3, 4, 5, game="blackjack-22", bank_use=bank_use, natural_pays=[3, 2]).bet(1, stakes[0] * 1000)
    for stake in stakes[1:]:
        felt.do("stake", bank=2, amount=stake * 1000, patron=500)
    felt.deal()
    for seat, reading in zip(order, readings, strict=True):
        assert felt.do("read", seat=seat, hand=reading).to_move == {}
    felt.do("close")


def test_all_the_rest_leaves_unread_the_seats_that_no_bank_reaches():
    felt = Felt(1, 2, 3, 4, 5).bet(1, stake=4000).deal().do("read", seat=5, hand="push").do("read-rest", outcome="lose")
    assert felt.table.round.results == {5: "push", 4: "lose", 3: "lose"}
    assert felt.refusal("read-rest", outcome="win").code == "out-of-order"
    assert felt.do("undo").table.round.results == {5: "push"}


def test_all_the_rest_gives_way_to_the_floors_ruling_and_to_known_cards():
    felt = Felt(1, 2, 3, 4, game="blackjack-22").bet(1).deal().do("rule-hand", seat=2, call="foul", signed=True)
    felt.do("hand", seat=3, hand="T? 7?").do("hand", seat=1, hand="T? 9?").do("read-rest", outcome="win")
    assert felt.prompt.line == "Seat 2: TAKE $25 · Seat 3: TAKE $25 · Seat 4: PAY $25"


@pytest.mark.parametrize(
    ("game", "hands", "possible"),
    [
        ("blackjack-22", {1: "A? A?"}, {"push", "lose"}),
        ("blackjack-22", {1: "T? 6? 6?"}, {"natural", "push", "lose", "+lose", "lose | push"}),
        ("blackjack-22", {2: "Jk K?"}, {"natural", "push"}),
        ("blackjack-22", {2: "T? 6? 9?"}, {"push", "lose"}),
        ("blackjack-22", {2: "5? 6? +9?"}, {"+win", "+lose"}),
        ("blackjack-22", {2: "T? 9?", 1: "T? 8?"}, {"win"}),
        ("no-bust-blackjack", {1: "Jk Jk"}, {"push", "lose"}),
        ("super-pan-nine", {1: "K? 3? 6?"}, {"push", "lose"}),
        ("super-pan-nine", {2: "K? 3? 6?"}, {"win", "push"}),
        ("pai-gow-tiles", {1: "4-6 1-4 / 5-5 2-2", 2: "6-6 6-6 / 1-1 3-6"}, {"win"}),
    ],
)
def test_a_reading_agrees_with_the_cards_that_are_known(game, hands, possible):
    felt = Felt(1, 2, 3, game=game).bet(1).deal()
    for seat, hand in hands.items():
        felt.do("hand", seat=seat, hand=hand)
    for reading in ("win", "push", "lose", "natural", "+win", "+lose", "lose | push"):
        if reading in possible:
            felt.do("read", seat=2, hand=reading).do("undo")
        else:
            assert felt.refusal("read", seat=2, hand=reading).code in ("impossible-hand", "illegal-draw")


def test_the_bankers_natural_is_refused_until_a_seat_read_as_a_winner_is_corrected():
    felt = Felt(1, 2, 3, game="blackjack-22").bet(1).deal().do("read", seat=2, hand="natural")
    assert "Seat 2 was read as natural" in felt.refusal("hand", seat=1, hand="A? A?").detail
    felt.do("read", seat=2, hand="push").do("hand", seat=1, hand="A? A?")


def test_both_hands_settle_a_seat_in_place_of_a_reading_that_they_rule_out():
    felt = Felt(1, 2, game="blackjack-22").bet(1).deal().do("hand", seat=2, hand="T? 9?").do("read", seat=2, hand="win")
    assert felt.do("hand", seat=1, hand="T? T?").to_move == {"wager-2-1": "TAKE $50"}


def test_under_a_joker_up_a_player_stands_on_anything_and_cannot_win():
    felt = Felt(1, 2, game="no-bust-blackjack").bet(1).deal().do("bankers-up-card", card="Jk")
    assert "the banker's up card is a joker" in felt.refusal("hand", seat=2, hand="5? 4? 9?").detail
    assert felt.refusal("read", seat=2, hand="win").code == "impossible-hand"
    felt.do("hand", seat=2, hand="5? 4?").do("hand", seat=1, hand="Jk 5?", settle=True)
    assert felt.prompt.line == "Seat 2: TAKE $25"
