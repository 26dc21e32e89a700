"""What the dealer is told is always what is due, less what has moved."""

import pytest

from dealerassist.screen.to_move import LIST
from dealerassist.table.chips.decide import LAPSE_AFTER
from tests.support.felt import Felt
from tests.support.obedient_dealer import ObedientDealer

SEAT_3 = "1.wager-3-1.103"


def dropped(felt):
    postings = [each for entry in felt.entries if entry.type == "chips.posted" for each in entry.data["postings"]]
    return -sum(each["cents"] for each in postings if each["other"] == "drop-box")


def paid_and_ruled_foul():
    felt = Felt(1, 2, 3).bet(1, wager=6000).deal().do("read", seat=3, hand="win")
    return felt.do("rule-hand", seat=3, call="foul", signed=True)


def test_what_is_owed_after_was_not_paid_stays_in_the_list_and_in_the_box():
    felt = Felt(1, 2, 3, 4).bet(1).deal().do("read-rest", outcome="lose")
    for seat in (2, 3, 4):
        felt.do("read", seat=seat, hand="win")
    screen = ObedientDealer(felt).screen
    felt.do("chips-not-moved", id=SEAT_3)
    assert [row.line for row in screen(LIST).panel.shows["rows"] if row.has_an_order] == [
        "Seat 3 was not taken, so PAY $25"
    ]
    felt.do("chips-moved", id="1.wager-2-1.102").do("chips-moved", id="1.wager-4-1.104")
    assert screen().to_move.lines == ["Seat 3 was not taken, so PAY $25"]

    felt.do("withdraw-answer", id="1.wager-4-1.104").do("chips-not-moved")
    assert screen().to_move.detail == "2 in all: tap here for the whole list"


@pytest.mark.parametrize(("players", "is_long"), [(5, False), (6, True)])
def test_a_list_that_may_not_fit_has_its_answers_for_all_at_its_end(players, is_long):
    felt = Felt(*range(1, players + 2)).bet(1).deal().do("read-rest", outcome="win").do("undo")
    assert ObedientDealer(felt).screen(LIST).panel.shows["is_long"] is is_long


def test_a_collection_is_not_asked_for_again_after_an_undo():
    felt = Felt(1, 2, 3).bet(1).do("no-more-bets").do("undo").do("wager", seat=2, amount=5000)
    assert (felt.prompt.line, felt.prompt.detail) == ("Call no more bets", "$4 is in the drop box already.")
    assert felt.do("wager", seat=2, spot=2, amount=1000).prompt.line == "Drop $1 more, then call no more bets"
    assert (felt.finish().events[-1].collection, dropped(felt)) == (500, 500)


def test_a_misdeal_after_an_undo_logs_what_is_in_the_box():
    felt = Felt(1, 2, 3).bet(1).do("no-more-bets").do("undo").do("misdeal", reason="exposed")
    assert (felt.events[-1].collection, felt.events[-1].rates, dropped(felt)) == (400, ((100, 2), (200, 1)), 400)


def test_a_collection_that_was_never_dropped_is_asked_for_again():
    felt = Felt(1, 2, 3).bet(1).do("no-more-bets")
    assert felt.refusal("chips-not-moved", id="collection").code == "out-of-order"
    assert felt.do("undo").do("chips-not-moved", id="collection").prompt.line == "Drop $4, then call no more bets"
    assert (felt.do("misdeal", reason="exposed").events[-1].collection, dropped(felt)) == (0, 0)


def test_a_waiver_after_the_drop_is_paid_back_from_the_tray():
    felt = Felt(1, 2, 3).bet(1).deal().do("waive", seat=2, reason="Birthday", signed=True)
    assert felt.prompt.line == "Put right: seat 2, collection, GIVE BACK $1"
    assert felt.do("chips-moved").told[0].endswith("$1 from the tray to seat 2.")
    assert (felt.do("read-rest", outcome="push").do("close").events[-1].collection, dropped(felt)) == (300, 400)


def test_a_player_who_leaves_after_an_undo_gets_their_collection_back_at_once():
    felt = Felt(1, 2, 3).bet(1).do("no-more-bets").do("undo").do("leave", seat=3)
    assert felt.to_move == {"wager-fee-3-1": "GIVE BACK $1"}


def test_a_new_banker_pays_their_own_collection_and_the_last_one_gets_theirs_back():
    felt = Felt(1, 2, 3).bet(1, players=[2]).do("no-more-bets").do("undo").do("withdraw-bank")
    felt.do("accept-bank", seat=3).do("stake", amount=10_000)
    assert felt.do("wager", seat=1, amount=1000).prompt.line == "Drop $3 more, then call no more bets"
    assert felt.do("no-more-bets").to_move == {"bank-fee-1": "GIVE BACK $2"}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("call-floor", {}),
        ("hold", {"complaint": "It was no foul"}),
        ("waive", {"seat": 2, "reason": "Birthday", "signed": True}),
        ("read", {"seat": 2, "hand": "win"}),
        ("change-dice", {"total": 10}),
        ("sit", {"seat": 5, "patron": 105}),
        ("release", {}),
    ],
)
def test_chips_to_put_right_outlast_any_other_tap(name, body):
    felt = paid_and_ruled_foul().do(name, **body)
    assert felt.to_move["wager-3-1"] == "TAKE $120"
    assert "seat 3, TAKE $120" in felt.prompt.line + felt.prompt.detail


def test_the_dealer_confirms_them_or_says_that_they_had_not_moved():
    assert paid_and_ruled_foul().do("chips-moved", id=SEAT_3).told[0].endswith("$120 from seat 3 to bank 1.")
    felt = paid_and_ruled_foul().do("chips-not-moved", id=SEAT_3)
    assert (felt.prompt.line, felt.to_move) == ("Seat 3: TAKE $60", {})


@pytest.mark.parametrize("answer", ["chips-moved", "chips-not-moved"])
def test_a_mis_tapped_answer_is_taken_back_until_play_goes_on(answer):
    felt = paid_and_ruled_foul().do(answer).do("withdraw-answer")
    assert felt.to_move == {"wager-3-1": "TAKE $120"}
    assert felt.do(answer).do("read", seat=2, hand="push").refusal("withdraw-answer").code == "no-change"


def test_an_undo_never_takes_back_what_has_moved():
    felt = paid_and_ruled_foul().do("chips-moved").do("undo", signed=True)
    assert felt.to_move == {"wager-3-1": "PAY $120"}
    assert felt.refusal("chips-not-moved").code == "no-change"  # the dealer has said that they did


def test_wrong_dice_are_changed_without_reading_any_seat_again():
    felt = Felt(1, 2, 3).bet(1, stake=4000).deal().do("read", seat=3, hand="win").do("read", seat=2, hand="win")
    assert felt.do("change-dice", total=8).to_move == {"wager-3-1": "TAKE BACK $10", "wager-2-1": "PAY $10"}
    assert felt.prompt.step == "close"


def test_chips_move_between_banks_when_a_correction_changes_which_one_paid():
    felt = Felt(1, 2, 3).bet(1, stake=2500).do("stake", bank=2, amount=5000, patron=500).deal()
    felt.do("read-rest", outcome="win").do("read", seat=3, hand="push")
    assert felt.to_move == {"wager-3-1": "TAKE BACK $25", "wager-2-1": "MOVE $25"}
    assert "$25 to bank 2, $25 from bank 1" in felt.prompt.detail


def test_a_misdeals_chips_stay_through_later_rounds_and_lapse_in_the_end():
    felt = Felt(1, 2, 3, all_decline="resume").bet(1).deal().do("read", seat=3, hand="win")
    felt.do("misdeal", reason="exposed", signed=True)
    for number in range(LAPSE_AFTER):
        assert felt.to_move == {"wager-3-1": "TAKE BACK $25"}
        felt.hand(1 + number % 2)
    assert (felt.to_move, felt.told[0]) == (
        {},
        "Nobody confirmed that round 1 was put right: $25 from seat 3 to bank 1.",
    )


def test_closing_the_table_logs_a_drop_that_no_round_has_kept():
    felt = Felt(1, 2).hand(1).do("same-again").do("undo")
    assert (felt.to_move, felt.prompt.detail) == ({}, "Undone: same again. $3 is in the drop box already.")
    assert "chips.lapsed" in [event.type for event in felt.do("close-table", tray=0, signed=True).events]


def test_what_the_last_banker_paid_goes_back_to_them_and_not_to_whoever_banks_now():
    felt = Felt(1, 2, 3).bet(1, players=[2]).deal().do("read", seat=2, hand="win")
    while felt.table.opened:
        felt.do("undo", signed=True)
    assert "Move $25 to seat 1's bank." in felt.bet(3, players=[2]).prompt.detail
    felt.deal().do("read", seat=2, hand="win")
    assert felt.to_move == {"bank-fee-1": "GIVE BACK $2", "wager-2-1": "MOVE $25"}
    assert "seat 1's bank, collection" in felt.prompt.line
    assert "Move $25 to seat 1's bank, $25 from bank 1." in felt.prompt.detail


def test_saying_that_no_payment_had_moved_leaves_the_drop_as_it_was():
    felt = paid_and_ruled_foul().do("waive", seat=2, reason="Birthday", signed=True).do("chips-not-moved")
    assert (felt.to_move, dropped(felt)) == ({"wager-fee-2-1": "GIVE BACK $1"}, 400)


def won_and_then_lost():
    """Seat 3 was paid $60, and the dealer is told to take $120."""
    return Felt(1, 2, 3).bet(1, wager=6000).deal().do("read", seat=3, hand="win").do("read", seat=3, hand="lose")


@pytest.mark.parametrize(
    ("changes", "if_not_done", "if_done"),
    [
        (["push"], "TAKE BACK $60", "GIVE BACK $60"),
        (["win"], None, "PAY $120"),
        (["undo"], None, "PAY $120"),
        (["undo", "push"], "TAKE BACK $60", "GIVE BACK $60"),
    ],
)
def test_an_order_that_was_carried_out_with_no_answer_can_be_answered_after_it_is_replaced(
    changes, if_not_done, if_done
):
    felt = won_and_then_lost()
    assert felt.refusal("chips-moved-earlier").code == "no-change"
    for change in changes:
        felt.do("undo") if change == "undo" else felt.do("read", seat=3, hand=change)
    assert felt.to_move.get("wager-3-1") == if_not_done
    assert felt.do("chips-moved-earlier", id=SEAT_3).to_move == {"wager-3-1": if_done}
    assert felt.refusal("chips-moved-earlier").code == "no-change"
    felt.do("chips-moved").do("read", seat=2, hand="push").do("close")


def test_saying_by_mistake_that_a_replaced_order_was_carried_out_can_be_taken_back():
    felt = won_and_then_lost().do("read", seat=3, hand="push").do("chips-moved-earlier")
    assert felt.do("withdraw-answer").to_move == {"wager-3-1": "TAKE BACK $60"}
    assert felt.do("chips-moved-earlier").to_move == {"wager-3-1": "GIVE BACK $60"}


def test_an_order_that_was_answered_or_has_come_back_is_not_asked_about():
    answered = won_and_then_lost().do("chips-moved").do("read", seat=3, hand="push")
    come_back = won_and_then_lost().do("undo").do("read", seat=3, hand="lose")
    assert answered.refusal("chips-moved-earlier").code == come_back.refusal("chips-moved-earlier").code == "no-change"


def test_an_order_that_was_replaced_twice_over_is_still_asked_about():
    felt = won_and_then_lost().do("read", seat=3, hand="push").do("read", seat=3, hand="win")
    rows = ObedientDealer(felt).screen(LIST).panel.shows["rows"]
    assert [row.done_earlier.note for row in rows] == ["“TAKE BACK $60”", "“TAKE $120”"]
    assert felt.do("chips-moved-earlier", **rows[1].done_earlier.body).to_move == {"wager-3-1": "PAY $120"}
