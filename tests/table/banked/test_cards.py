"""The card games at a live table."""

from dealerassist.common.json_forms import write_json
from dealerassist.table.banked import live_ruling
from tests.support.felt import Felt


def blackjack(*seats, game="blackjack-22"):
    return Felt(*seats, game=game).bet(1)


def test_blackjack_has_no_dice_and_starts_after_the_banker():
    felt = blackjack(1, 4, 8).deal()
    assert felt.prompt.line == "First card to seat 4, then clockwise"
    assert felt.refusal("dice", total=9).code == "bad-request"
    assert felt.refusal("house-way", seat=4, hand="T? 6?").code == "house-way-off"
    assert felt.do("hand", seat=4, hand="T? 6?").do("undo").refusal("undo").code == "needs-supervisor"


def test_the_bankers_choice_on_soft_18_is_recorded():
    felt = blackjack(1, 2).deal()
    assert felt.do("hand", seat=1, hand="A? 7?").told == ["Seat 1 holds A? 7?: 18, chose to stand on soft 18."]
    assert felt.do("hand", seat=1, hand="A? 7? 2?").prompt.line == "The banker has 20, chose to draw on soft 18"


def test_the_banker_stops_early_only_when_every_player_is_known_to_hold_a_natural():
    felt = blackjack(1, 2, 3).deal().do("read", seat=2, hand="natural")
    assert felt.refusal("hand", seat=1, hand="T? 2?").code == "illegal-draw"
    felt.do("hand", seat=3, hand="A? A?").do("hand", seat=1, hand="T? 2?")
    assert felt.refusal("read", seat=3, hand="win").code == "impossible-hand"


def test_players_who_drew_against_a_joker_up_cannot_be_settled():
    felt = blackjack(1, 2, game="no-bust-blackjack").deal().do("hand", seat=2, hand="5? 4? 9?")
    assert "Seat 2: 9: the player must stand" in felt.refusal("hand", seat=1, hand="Jk 5?").detail


def test_a_backliner_who_stays_out_of_a_double_is_paid_the_original_amount():
    felt = blackjack(1, 2).do("wager", seat=2, spot=2, amount=1000).deal().do("follow", seat=2, spot=2, follows=False)
    assert felt.do("read", seat=2, hand="+WIN|lose").prompt.line == "Seat 2: PAY $25 in all · back PAY $10"
    assert felt.refusal("follow", seat=2, spot=3, follows=False).code == "bad-request"
    assert felt.do("close").events[0].request["seats"][0]["not_following"] == [2]


def test_pan_nines_house_way_says_draw_and_the_largest_wager_decides():
    felt = Felt(1, 2, game="super-pan-nine").bet(1).do("wager", seat=2, spot=2, amount=2500, patron=500)
    assert live_ruling.decider(felt.table, 2) == 102
    assert live_ruling.decider(felt.do("wager", seat=2, spot=2, amount=2600, patron=500).table, 2) == 500
    assert felt.deal().do("house-way", seat=2, hand="K? 2? 3?").prompt.line == "House way, seat 2: draw on 5"
    assert felt.table.round.hands == {}
    assert felt.do("house-way", seat=1, hand="K? 3? 3?").table.round.hands == {1: "K? 3? 3?"}


def test_the_dealer_is_told_to_reset_a_bankers_foul_hand_and_the_round_flags_it():
    felt = Felt(1, 2, game="double-hand-poker").bet(1).deal().do("hand", seat=1, hand="Ks Kh / Qs Jh 8d 6c 4s")
    assert felt.prompt.line == "The banker has a foul hand, reset to pair of kings, with queen-jack in front"
    assert write_json(felt.do("read", seat=2, hand="win").do("close").events[0].ruling)["flags"] == [
        {"flag": "foul-hand", "seat": 1}
    ]
