"""At a poker table too, the dealer is told what is due less what has moved."""

from tests.support.poker import PokerFelt

BOARD = "2c 5d 9h Jc 3s"


def awarded():
    return PokerFelt("holdem", 1, 2).enter((1, 50, "As Ah"), (2, 50, "Ks Kh"), board=BOARD).do("award")


def test_the_drop_is_not_asked_for_twice():
    felt = awarded()
    assert felt.prompt.detail == "Drop $2, and go on to the next hand."
    assert "only if that was not done" in felt.do("undo").do("award").prompt.detail
    assert [event.type for event in felt.do("close").events] == ["button.passed", "round.settled"]


def test_a_misdeal_after_the_result_makes_the_pot_whole_from_the_tray():
    felt = awarded().do("misdeal", reason="exposed", signed=True)
    assert felt.to_move == {"wager-1-1": "TAKE BACK $98", "table": "GIVE BACK $2"}


def test_a_redeals_antes_are_asked_for_once_and_go_back_if_it_is_undone():
    felt = PokerFelt("jacks-or-better", 1, 2, 3).do("deal").do("redeal")
    assert "Antes of $1" in felt.prompt.detail
    assert "Antes" not in felt.do("sit-out", seat=3, away=True).prompt.line
    assert felt.do("undo").do("undo").to_move == {f"ante-{seat}-1": "GIVE BACK $1" for seat in (1, 2, 3)}
    assert "in already" in felt.do("redeal").prompt.detail


def test_a_condition_in_pan_is_collected_once():
    felt = PokerFelt("pan", 1, 2, 3).do("show", seat=1, hand="3s 3h 3d")
    assert felt.prompt.line == "Seat 1: collects $4 from each of seats 2 and 3"
    assert felt.do("undo").to_move == {"wager-1-1": "TAKE BACK $8"}
    assert "collects" not in felt.do("show", seat=1, hand="3s 3h 3d").prompt.line
