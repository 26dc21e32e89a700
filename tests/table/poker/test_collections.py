"""A hand's collection and its jackpot drop: from the pot or the button, and with or without a flop."""

from dataclasses import replace

import pytest

from dealerassist.rules.poker.fees import PokerFees
from dealerassist.table.any_table import rule_card
from dealerassist.table.chips.ledger import BOX, JACKPOT_BOX
from tests.support.poker import FROM_THE_BUTTON, FROM_THE_POT, PokerFelt

SEAT_1_WINS = ((2, 20, None), (3, 20, None), (1, 20, "win"))


def table(game="holdem", fees=FROM_THE_POT):
    return PokerFelt(game, 1, 2, 3, fees=fees)


def labels(felt):
    return [button.label for button in felt.screen().panel.shows["actions"] if button]


def test_a_one_tap_hand_drops_its_collection_and_its_jackpot_drop_in_different_boxes():
    felt = table()
    assert felt.screen().main.note == "$5 dropped, $1 to the jackpot"
    closed = felt.do("close").closed
    assert (closed.collection, closed.jackpot, closed.rates) == (500, 100, ((500, 1),))
    assert (felt.dropped_in(BOX), felt.dropped_in(JACKPOT_BOX)) == ({"table": 5}, {"jackpot-drop": 1})
    assert closed.from_seats == ()


def test_both_come_out_of_the_pot_before_it_is_pushed():
    felt = table().enter(*SEAT_1_WINS)
    assert felt.award() == {1: 54}
    assert felt.prompt.detail == "Put $1 in the jackpot box. Drop $5, and go on to the next hand."


@pytest.mark.parametrize(("each", "collection", "jackpot"), [(1, 200, 0), (2, 400, 0), (3, 500, 100)])
def test_a_small_pot_pays_the_collection_first_and_the_jackpot_with_what_is_left(each, collection, jackpot):
    felt = PokerFelt("holdem", 1, 2, fees=FROM_THE_POT).enter((2, each, None), (1, each, "win"))
    closed = felt.do("award").do("close").closed
    assert (closed.collection, closed.jackpot) == (collection, jackpot)


def test_a_guts_loser_matches_the_pot_as_it_was_before_either_fee():
    felt = PokerFelt("guts", 1, 2, fees=FROM_THE_POT, ante=1000).enter((1, 0, "As Ah"), (2, 0, "Ks Kh"))
    assert (felt.award(), felt.hand.ruling.matched_by(2)) == ({1: 14}, 2000)


def test_a_jackpot_drop_is_given_back_from_the_tray_and_never_from_its_box():
    felt = table().enter(*SEAT_1_WINS).do("award").do("misdeal", reason="exposed", signed=True)
    assert felt.to_move["jackpot-drop"] == "GIVE BACK $1"
    felt.do("chips-moved")
    assert (felt.closed.jackpot, felt.dropped_in(JACKPOT_BOX)) == (0, {"jackpot-drop": 1})
    assert [each.cents for each in felt.events[0].postings if each.other == "tray"] == [500, 100]


def test_a_result_that_was_undone_before_any_chips_moved_leaves_both_boxes_empty():
    felt = table().enter(*SEAT_1_WINS).do("award").do("undo").do("chips-not-moved")
    assert (felt.to_move, felt.dropped_in(BOX), felt.dropped_in(JACKPOT_BOX)) == ({}, {}, {})


@pytest.mark.parametrize("fees", [FROM_THE_POT, FROM_THE_BUTTON])
def test_a_waiver_leaves_the_jackpot_drop(fees):
    closed = table(fees=fees).do("no-flop").do("waive", reason="Birthday", signed=True).do("close").closed
    assert (closed.collection, closed.jackpot, [each.fee for each in closed.forgone]) == (0, 100, [200])


@pytest.mark.parametrize(("game", "label"), [("holdem", "No flop"), ("california-lowball", "No draw")])
@pytest.mark.parametrize("smaller", [0, 200])
def test_a_hand_that_ends_early_pays_less_for_one_more_tap(game, label, smaller):
    felt = table(game, replace(FROM_THE_POT, no_flop_collection=smaller))
    assert label in labels(felt)
    assert felt.do("no-flop").prompt.detail == f"It ended early, so its collection is ${smaller // 100}."
    closed = felt.do("close").closed
    assert (closed.collection, closed.jackpot, closed.no_flop, closed.forgone) == (smaller, 100, True, ())
    assert felt.do("close").closed.collection == 500


@pytest.mark.parametrize("game", ["seven-stud", "guts", "put-and-take", "chinese-poker", "pan"])
def test_a_game_with_no_flop_or_draw_always_pays_in_full(game):
    felt = table(game)
    assert felt.refusal("no-flop").code == "bad-request"
    closed = felt.do("close").closed
    assert (closed.collection, closed.jackpot) == (500, 100)


GOES_ON = [
    lambda felt: felt.do("street"),
    lambda felt: felt.do("board", cards="2c 7d 9h"),
    lambda felt: felt.do("show", seat=1, hand="As Ah").do("show", seat=2, hand="Ks Kh"),
]


@pytest.mark.parametrize("goes_on", GOES_ON)
def test_a_hand_that_is_seen_to_go_on_pays_in_full_whatever_was_said(goes_on):
    assert goes_on(table()).refusal("no-flop").code == "out-of-order"
    felt = goes_on(table().do("no-flop"))
    assert not felt.hand.no_flop
    assert felt.do("undo").hand.no_flop


def test_no_flop_after_the_result_gives_the_difference_back():
    felt = table().enter(*SEAT_1_WINS).do("award").do("no-flop")
    assert felt.award() == {1: 57}
    assert felt.to_move == {"wager-1-1": "PAY $3", "table": "GIVE BACK $3"}


def test_the_button_pays_and_the_pot_is_pushed_whole():
    felt = table(fees=FROM_THE_BUTTON).do("close")
    assert "The button, seat 2, pays $6." in felt.prompt.detail
    assert felt.enter(*SEAT_1_WINS).award() == {1: 60}
    assert [(each.seat, each.fee) for each in felt.do("close").closed.from_seats] == [(2, 500), (2, 100)]
    assert felt.dropped_in(BOX) == {"wager-fee-1-1": 5, "wager-fee-2-1": 5}
    assert felt.dropped_in(JACKPOT_BOX) == {"jackpot-drop-1-1": 1, "jackpot-drop-2-1": 1}


def test_the_button_pays_once_for_a_hand_that_is_misdealt_and_dealt_again():
    felt = table(fees=FROM_THE_BUTTON).do("misdeal", reason="exposed").do("close")
    assert felt.dropped_in(BOX) == {"wager-fee-1-1": 5}


def test_the_button_pays_in_chinese_poker_though_it_sits_the_hand_out():
    closed = PokerFelt("chinese-poker", 1, 2, 3, 4, 5, fees=FROM_THE_BUTTON).do("close").closed
    assert [wager.seat for wager in closed.wagers] == [2, 3, 4, 5]
    assert {(each.seat, each.patron) for each in closed.from_seats} == {(1, 101)}


def test_a_table_with_only_a_collection_from_the_pot_logs_nothing_more():
    felt = table(fees=PokerFees(((2, 500),))).do("close")
    assert not {"jackpot", "from_seats", "charges", "no_flop"} & {name for e in felt.entries for name in e.data}


def test_the_rule_card_states_every_charge():
    assert rule_card(table(fees=FROM_THE_BUTTON).table.rules)["Collection"] == [
        "Each hand pays $5.",
        "In a game with a flop or a draw, a hand that ends before it pays no more than $2.",
        "Each hand also pays a jackpot drop of $1, which goes in its own box.",
        "The player on the button pays for the hand, and nothing comes out of the pot.",
        "A misdeal pays nothing.",
    ]


def paid_fourteen_dollars_less_the_fees():
    felt = (
        PokerFelt("holdem", 1, 2, fees=FROM_THE_POT).do("put-in", seat=1, amount=700).do("put-in", seat=2, amount=700)
    )
    return felt.do("show", seat=1, hand="win").do("award")


def test_a_waiver_after_the_result_moves_only_the_difference():
    felt = paid_fourteen_dollars_less_the_fees().do("waive", reason="Birthday", signed=True)
    assert felt.to_move == {}
    assert felt.do("award").to_move == {"wager-1-1": "PAY $5", "table": "GIVE BACK $5"}
    assert felt.do("chips-moved").do("close").dropped_in("jackpot-box") == {"jackpot-drop": 1}


def test_the_same_result_again_is_no_second_order():
    felt = paid_fourteen_dollars_less_the_fees().do("no-flop").do("no-flop", ended=False).do("award")
    assert (felt.to_move, felt.prompt.line) == ({}, "The result stands: do not settle it twice")


def test_an_order_stays_while_the_result_is_changed_again_and_is_asked_about_once_it_is_replaced():
    felt = paid_fourteen_dollars_less_the_fees().do("no-flop").do("award")
    orders = {"wager-1-1": "PAY $3", "table": "GIVE BACK $3"}
    assert felt.to_move == felt.do("no-flop", ended=False).to_move == orders
    assert felt.do("award").to_move == {}
    assert felt.do("chips-moved-earlier").to_move == {"wager-1-1": "TAKE BACK $3", "table": "DROP $3"}
    felt.do("chips-moved").do("close")


def test_an_order_can_be_answered_while_the_result_is_being_changed():
    felt = paid_fourteen_dollars_less_the_fees().do("no-flop").do("award").do("no-flop", ended=False)
    assert felt.do("chips-moved").to_move == {}
    assert felt.do("award").to_move == {"wager-1-1": "TAKE BACK $3", "table": "DROP $3"}
    felt.do("chips-moved").do("close")


def test_the_button_is_given_back_what_it_no_longer_owes():
    felt = PokerFelt("holdem", 1, 2, 3, fees=FROM_THE_BUTTON).do("no-flop")
    assert "pays $3: give back the other $3 if it is up." in felt.prompt.detail
