"""Who may win what, and what a ruling counts, as the rules of the house."""

import pytest

from dealerassist.rules.limits import Limits
from tests.support.poker import PokerFelt

BOARD = "2d 5c 7h Qs 9d"
DRAGON = "2s 3h 4d / 5s 6h 7d 8c 9s / Ts Jh Qd Kc As"


def with_a_side_pot():
    """Seat 1 is all in for $10. Seat 3 has folded to seat 2, with $30 in."""
    felt = PokerFelt("holdem", 1, 2, 3).do("put-in", seat=1, amount=1000).do("put-in", seat=2, amount=3000)
    return felt.enter((3, 30, None))


def test_nobody_is_the_last_one_left_past_a_hand_that_is_showing():
    felt = with_a_side_pot().do("show", seat=1, hand="As Ah")
    assert felt.refusal("show", seat=2, hand="win").detail.startswith("Seat 2 is not the last one left.")
    assert felt.do("fold", seat=1).do("show", seat=2, hand="win").award() == {2: 68}


def test_nor_past_a_seat_that_may_be_all_in():
    felt = with_a_side_pot().do("show", seat=2, hand="win")
    assert felt.refusal("award").detail == "Enter the hand or the fold of seat 1."
    assert felt.do("fold", seat=1).award() == {2: 68}


def test_a_player_who_is_all_in_does_not_win_a_side_pot_that_others_are_still_in():
    felt = PokerFelt("holdem", 1, 2, 3).do("put-in", seat=2, amount=3000).do("put-in", seat=3, amount=3000)
    assert felt.enter((1, 10, "win")).refusal("award").detail == "Enter the hand or the fold of seats 2 and 3."


def test_with_one_pot_the_last_one_left_needs_no_folds_entered():
    felt = PokerFelt("holdem", 1, 2, 3).do("put-in", seat=2, amount=1200)
    assert felt.enter((1, 20, "win")).award() == {1: 20 + 12 + 4 - 2}


def test_wins_for_a_side_pot_pays_that_pot_alone():
    felt = with_a_side_pot().do("show", seat=1, hand="As Ah")
    wins = felt.screen(seat=2).panel.shows["tabs"][2]
    assert (wins.label, wins.note) == ("Wins", "side pot only")
    assert felt.do(wins.command, **wins.body).award() == {1: 28, 2: 40}
    assert felt.do("close").replayer.rounds == 1


def test_the_main_pot_is_still_contested_when_the_side_pot_is_won_unseen():
    felt = PokerFelt("holdem", 1, 2, 3, 4).enter((1, 10, "Ks Kh"), (2, 30, "side-pot"), (3, 30, None), (4, 10, "As Ah"))
    assert felt.refusal("award").detail == "Enter the whole board."
    assert felt.do("board", cards=BOARD).award() == {2: 40, 4: 38}


def test_a_side_pot_that_two_are_still_in_needs_their_cards():
    felt = PokerFelt("holdem", 1, 2, 3).enter((1, 10, "As Ah"), (2, 30, "side-pot"), (3, 30, "Ks Kh"), board=BOARD)
    assert felt.refusal("award").detail == "Seat 2 has no side pot to itself, so enter its cards or its fold."


def test_a_leavers_bets_can_be_entered_after_the_seat_is_taken_again():
    felt = PokerFelt("holdem", 1, 2, 3).do("leave-hand", seat=3).do("sit", seat=3, patron=9)
    panel = felt.screen(seat=3).panel
    assert panel.title.endswith(", who left") and not any(panel.shows["tabs"])
    twelve = dict(panel.shows["presets"])[1200]
    assert felt.do(twelve.command, **twelve.body).enter((1, 20, "win"), (2, 20, None)).award() == {1: 50}


def test_guts_counts_a_matched_pot_once():
    felt = PokerFelt("guts", 1, 2, 3, collection=()).enter((1, 1, "As Ah"), (2, 1, "Ks Kh")).do("award").do("close")
    assert "enter what it shows. The pot is counted already." in felt.screen().panel.shows["hint"]
    assert "counted already" in felt.screen(seat=2).panel.shows["barred"]
    assert "counted already" in felt.refusal("put-in", seat=2, amount=300).detail
    assert felt.do("show", seat=2, hand="win").award() == {2: 3}


def pan_with_a_condition_paid():
    return PokerFelt("pan", 1, 2, 3, limits=Limits(100, None, 100)).do("show", seat=2, hand="5s 5s 5s")


def test_in_pan_nobody_retires_once_a_condition_has_been_paid():
    assert "too late to retire" in pan_with_a_condition_paid().refusal("fold", seat=3).detail
    assert pan_with_a_condition_paid().do("show", seat=2, hand="").do("fold", seat=3).hand.folded == (3,)


def test_in_pan_whoever_leaves_after_paying_a_condition_stays_in_the_reckoning():
    felt = pan_with_a_condition_paid().do("leave", seat=3).do("sit", seat=3, patron=9)
    assert "Whoever left seat 3 still pays" in felt.prompt.detail
    assert "has left" in felt.refusal("show", seat=3, hand="3s 3s 3s").detail
    felt.do("show", seat=2, hand="5s 5s 5s / 2h 3h 4h 5h 6h / 6c 6d 6h")
    assert felt.award() == {1: -4 - 4 - 2, 2: 20, 3: -4 - 4 - 2}
    assert felt.prompt.line == "Seat 2 goes out, and collects $12"
    assert felt.do("close").events[-1].wagers[2].parts[0].patron == 103


def test_a_hand_of_pan_that_breaks_up_records_the_conditions_that_were_paid():
    felt = pan_with_a_condition_paid().do("leave", seat=1).do("leave", seat=3).do("close")
    assert {award.seat: award.cents for award in felt.events[-1].ruling.awards} == {1: -400, 2: 800, 3: -400}
    assert felt.replayer.rounds == 1


def test_in_pan_whoever_leaves_before_any_condition_retires():
    assert PokerFelt("pan", 1, 2, 3).do("leave-hand", seat=3).hand.folded == (3,)


def test_an_automatic_win_entered_as_rows_is_pointed_out_until_the_ruling():
    felt = PokerFelt("chinese-poker", 1, 2, limits=Limits(100, None, 100)).do("show", seat=1, hand=DRAGON)
    hint = "If left unset, seat 1 has the Dragon, for 13 points."
    assert hint in felt.prompt.detail
    assert hint in felt.do("show", seat=2, hand="2h 2d 3s / 4s 4h 5d 6c 7s / Ks Kh Kd 9c 8s").prompt.detail
    (unset,) = felt.screen().panel.shows["offers"]
    assert felt.do(unset.command, **unset.body).award() == {1: 13, 2: -13}


@pytest.mark.parametrize(("name", "body"), [("sit-out", {"away": True}), ("leave", {})])
def test_jacks_or_better_takes_no_second_ante_from_a_seat_that_is_away(name, body):
    felt = PokerFelt("jacks-or-better", 1, 2, 3).do("deal").do(name, seat=3, **body).do("redeal")
    assert ([felt.hand.staked(seat) for seat in (1, 2, 3)], felt.hand.live) == ([200, 200, 100], [2, 1])


def test_whoever_missed_an_ante_stays_out_of_that_pot():
    felt = PokerFelt("jacks-or-better", 1, 2, 3).do("deal").do("sit-out", seat=3, away=True).do("redeal")
    assert felt.do("sit-out", seat=3, away=False).do("redeal").hand.live == [2, 1]
    assert "needs two" in felt.do("sit-out", seat=2, away=True).refusal("redeal").detail


def test_a_hand_that_somebody_opened_is_not_dealt_again():
    assert "reached the draw" in PokerFelt("jacks-or-better", 1, 2).do("street").refusal("redeal").detail
    assert not PokerFelt("jacks-or-better", 1, 2).do("put-in", seat=1, amount=500).allows("redeal")
    assert not PokerFelt("guts", 1, 2).do("show", seat=1, hand="As Ah").allows("redeal")
