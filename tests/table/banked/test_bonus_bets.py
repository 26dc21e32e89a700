"""Bonus bets at a live table. Seat 1 banks, and dice of 9 start the action at seat 2."""

from dataclasses import replace

import pytest

from dealerassist.common.messages import say
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import BonusBet, PayTable, exactly
from dealerassist.screen.build import build
from dealerassist.screen.focus import Focus
from dealerassist.table.event import Names
from dealerassist.table.events import RulesChanged
from tests.support.felt import Felt
from tests.support.obedient_dealer import NoRoom, ObedientDealer

ACE_HIGH, TWO_PAIR = "Ad Jc 9c 7d 3s / 5h 2c", "Ks Kh 9d 7c 4s / As 2d"
QUADS = "Th Td Tc Ts 8c / 6s 6h"


def double_hand(stake=100_000, offered=("fortune", "ace-high"), **settings):
    felt = Felt(1, 2, 3, game="double-hand-poker", offered=offered, **settings).bet(1, stake=stake)
    return felt.do("bonus-bet", seat=2, bet=offered[0], amount=500)


def blackjack(**settings):
    felt = Felt(1, 2, 3, game="blackjack-21", offered=("insurance", "buster"), chip=50, **settings)
    return felt.bet(1)


def moved(felt):
    tallies = felt.table.chips.of_round(felt.table.number).values()
    return {each.owner.party: sum(each.moved.values()) for each in tallies if not each.owner.is_fee}


def nets(felt):
    return [(row.seat, row.bet, row.net) for row in felt.do("close").events[-1].ruling.settlements]


def test_a_table_offers_no_bonus_bet_by_default():
    felt = Felt(1, 2, game="double-hand-poker").bet(1)
    assert felt.refusal("bonus-bet", seat=2, bet="fortune", amount=500).detail == "This table does not offer 'fortune'."


def test_a_bonus_bet_needs_a_base_wager_and_comes_off_with_it():
    felt = double_hand()
    assert "needs a wager" in felt.refusal("bonus-bet", seat=2, spot=2, bet="fortune", amount=500).detail
    felt.do("wager", seat=2, amount=4000)
    assert felt.table.round.wager_on(2, 1).amount_on("fortune") == 500
    felt.do("wager", seat=2, amount=0).do("wager", seat=2, amount=4000)
    assert not felt.table.round.has_bonus_bets


def test_a_bonus_bet_is_one_persons():
    felt, pool = double_hand(), [{"patron": 102, "amount": 1000}, {"patron": 300, "amount": 1000}]
    assert "one person's" in felt.refusal("wager", seat=2, pool=pool).detail
    felt.do("wager", seat=3, spot=2, pool=pool)
    assert "one person's" in felt.refusal("bonus-bet", seat=3, spot=2, bet="fortune", amount=500).detail


def test_a_player_who_leaves_gets_the_bonus_bet_back_too():
    assert "Give back $25 on seat 2 and $5 on Fortune." in double_hand().do("leave", seat=2).prompt.detail


def test_a_bonus_bet_pays_no_fee_and_cannot_change_after_no_more_bets():
    felt = double_hand().do("no-more-bets")
    assert (felt.events[0].players_fees, felt.events[0].banks_fees) == (200, 200)
    assert felt.refusal("bonus-bet", seat=3, bet="fortune", amount=500).code == "bets-closed"
    assert felt.do("dice", total=9).refusal("bonus-bet", seat=2, bet="fortune", amount=0).code == "needs-supervisor"


def test_a_bet_that_nobody_reads_is_taken_only_as_the_round_closes():
    felt = double_hand().deal().do("read-rest", outcome="win")
    assert moved(felt) == {"wager-2-1": 2500, "wager-3-1": 2500}
    felt.do("close")
    assert felt.told[0] == "Chips move as the screen says: $5 from seat 2 (Fortune) to bank 1."


def test_a_win_that_is_read_last_of_all_is_still_an_ordinary_payment():
    felt = double_hand().deal().do("read-rest", outcome="lose").do("read-bonus", seat=2, bet="fortune", line="flush")
    assert (felt.prompt.line, felt.to_move) == ("Seat 2: Fortune PAY $20. If you took the bet, give it back too", {})


def test_a_line_that_is_corrected_leaves_the_difference_to_put_right():
    felt = double_hand().deal().do("read", seat=2, hand="win").do("read-bonus", seat=2, bet="fortune", line="flush")
    assert felt.do("read-bonus", seat=2, bet="fortune", line="straight").to_move == {
        "wager-2-1-fortune": "TAKE BACK $10"
    }


def test_a_short_bank_pays_a_bonus_only_once_every_wager_before_it_is_settled():
    felt = double_hand(stake=6000).deal().do("read", seat=2, hand="win")
    felt.do("read-bonus", seat=2, bet="fortune", line="flush")
    assert moved(felt) == {"wager-2-1": 2500}
    felt.do("read", seat=3, hand="lose")
    assert nets(felt) == [(2, None, 2500), (3, None, -2500), (2, "fortune", 1000)]


def test_envy_is_paid_for_a_seat_that_did_not_bet():
    felt = double_hand().deal().do("read-bonus", seat=3, bet="fortune", line="royal-flush")
    assert nets(felt.do("read-rest", outcome="push"))[2:] == [(2, "fortune", -500), (2, "envy", 5000)]


def test_the_cards_speak():
    felt = double_hand().deal().do("read-bonus", seat=2, bet="fortune", line="straight")
    felt.do("hand", seat=2, hand=QUADS)
    assert felt.table.round.reading(2, "fortune") == "four-of-a-kind"
    assert felt.refusal("read-bonus", seat=2, bet="fortune", line="flush").code == "impossible-hand"
    assert nets(felt.do("read-rest", outcome="win"))[2] == (2, "fortune", 12_500)


def test_same_as_last_round_repeats_the_bets_that_the_table_still_offers():
    felt = double_hand().do("bonus-bet", seat=2, bet="ace-high", amount=200).finish()
    rules = felt.table.rules
    felt.apply([RulesChanged(rules, replace(rules, version=2, offered=rules.offered[:1]))])
    assert [(each.bet, each.amount) for each in felt.do("repeat").table.round.wager_on(2, 1).bonus] == [
        ("fortune", 500)
    ]


def test_face_up_pushes_every_wager_with_no_seat_read_and_pays_the_ace_high_bonus():
    felt = double_hand(offered=("ace-high",), pushes_on="A").deal().do("banker-pushes")
    assert felt.refusal("read", seat=3, hand="win").code == "out-of-order"
    assert nets(felt) == [(2, None, 0), (3, None, 0), (2, "ace-high", 2500)]


def test_face_ups_push_takes_back_what_was_paid_before_it_and_can_itself_be_taken_back():
    felt = double_hand(offered=("ace-high",), pushes_on="A").deal().do("read", seat=3, hand="win")
    assert felt.do("hand", seat=1, hand=ACE_HIGH).to_move == {"wager-3-1": "TAKE BACK $25"}
    assert felt.refusal("banker-pushes", pushes=False).code == "impossible-hand"
    felt.do("hand", seat=1, hand=TWO_PAIR)
    assert (felt.table.round.pushes, felt.table.round.reading(2, "ace-high")) == (False, "nothing")


def lines_at(felt, seat):
    seats = build(felt.table, felt.context, Focus(), Names(), NoRoom()).felt.seats
    return [f"{line.text} {line.note}".strip() for each in seats if each.number == seat for line in each.lines]


@pytest.mark.parametrize("house", [False, True])
def test_fortune_and_envy_stay_paid_when_face_ups_push_is_withdrawn(house):
    felt = Felt(2, 3, 4, game="double-hand-poker", offered=("fortune", "ace-high"), pushes_on="A", house=house)
    if not house:
        felt.do("accept-bank", seat=4).do("stake", amount=10_000_000)
    for seat in (2, 3):
        felt.do("wager", seat=seat, amount=2500).do("bonus-bet", seat=seat, bet="fortune", amount=500)
    felt.do("bonus-bet", seat=3, bet="ace-high", amount=1000).deal().do("banker-pushes")
    felt.do("read-bonus", seat=2, bet="fortune", line="four-of-a-kind")
    paid = {"wager-2-1-fortune": 12_500, "wager-3-1-envy": 500}
    assert moved(felt).items() >= paid.items()

    assert felt.do("banker-pushes", pushes=False).to_move == {
        "wager-3-1-ace-high": "TAKE BACK $50",
        "wager-3-1-fortune": "GIVE BACK $5",
    }
    assert "WON $125 Fortune, pay only if not paid" in lines_at(felt, 2)
    assert "WON $5 Envy, pay only if not paid" in lines_at(felt, 3)

    felt.do("chips-moved").do("read-rest", outcome="lose")
    assert "WON $125 Fortune, pay only if not paid" in lines_at(felt, 2)
    assert not felt.to_move and moved(felt).items() >= paid.items()
    assert (2, "fortune", 12_500) in nets(felt)


def test_a_bonus_win_stays_paid_when_its_seat_is_undone_until_its_line_is_withdrawn():
    felt = double_hand().deal().do("read-bonus", seat=2, bet="fortune", line="flush").do("read", seat=2, hand="win")
    assert felt.do("undo").to_move == {"wager-2-1": "TAKE BACK $25"}
    assert felt.do("chips-moved").do("undo").to_move == {"wager-2-1-fortune": "TAKE BACK $20"}


def test_a_bonus_win_comes_back_if_the_bank_may_not_reach_it_or_the_round_is_called_off():
    def paid_and_undone(stake):
        felt = double_hand(stake).deal().do("read-bonus", seat=2, bet="fortune", line="flush")
        return felt.do("read-rest", outcome="push").do("undo")

    assert paid_and_undone(stake=5000).to_move == {"wager-2-1-fortune": "TAKE BACK $20"}
    felt = paid_and_undone(stake=100_000)
    assert felt.to_move == {}
    assert felt.do("misdeal", signed=True, reason="exposed").to_move == {"wager-2-1-fortune": "TAKE BACK $20"}


@pytest.mark.parametrize(
    "change",
    [("undo", {}), ("misdeal", {"signed": True, "reason": "exposed"}), ("read", {"seat": 2, "hand": "win"})],
    ids=["an undo", "a misdeal", "a bank that no longer reaches it"],
)
def test_a_losing_bonus_bet_goes_back_when_the_order_to_take_it_is_withdrawn(change):
    felt = double_hand(stake=2500).deal().do("read-rest", outcome="push")
    assert "TAKE $5 Fortune, unless it won" in lines_at(felt, 2)
    assert felt.do(change[0], **change[1]).to_move == {"wager-2-1-fortune": "GIVE BACK $5"}
    assert felt.do("chips-not-moved").to_move == {}
    felt.replayer.finish()


def test_a_losing_bonus_bet_asks_nothing_while_its_order_stands_or_when_it_is_read_as_a_win():
    felt = double_hand().deal().do("read-rest", outcome="push")
    assert felt.do("read", seat=3, hand="win").to_move == {}
    assert felt.do("read-bonus", seat=2, bet="fortune", line="flush").to_move == {}
    assert felt.prompt.line == "Seat 2: Fortune PAY $20. If you took the bet, give it back too"


def test_a_seat_is_not_called_as_before_while_its_bonus_bet_is_to_be_put_right():
    felt = double_hand().deal().do("read-rest", outcome="win").do("hand", seat=1, hand=TWO_PAIR)
    assert felt.do("read", seat=2, hand=QUADS).to_move == {"wager-2-1-fortune": "PAY $130"}
    assert "as before" not in ObedientDealer(felt).screen().prompt.line


def test_a_losing_bonus_bet_that_the_floor_reads_as_a_win_on_hold_goes_back_with_the_win():
    felt = double_hand().deal().do("read-rest", outcome="push").do("hold", signed=True, seat=2, complaint="A flush")
    felt.do("read-bonus", signed=True, seat=2, bet="fortune", line="flush")
    assert felt.to_move == {"wager-2-1-fortune": "PAY $25"}


def test_envy_that_is_to_come_back_shows_on_its_seat():
    felt = double_hand().deal().do("read-bonus", seat=3, bet="fortune", line="four-of-a-kind")
    felt.do("read-rest", outcome="push").do("read-bonus", seat=3, bet="fortune", line="nothing")
    assert "TAKE BACK $5 Envy, to put right" in lines_at(felt, 2)


def test_the_close_says_more_when_other_losing_bonus_bets_were_ordered_already():
    felt = double_hand().do("bonus-bet", seat=3, bet="fortune", amount=1000).deal().do("read-rest", outcome="push")
    assert ObedientDealer(felt).screen().main.note == "$15 of bonus bets taken"
    felt.do("read-bonus", seat=3, bet="fortune", line="nothing")
    assert ObedientDealer(felt).screen().main.note == "$5 more of bonus bets taken"


def test_one_seats_ace_high_is_the_bankers_for_every_seat():
    felt = double_hand(offered=("ace-high",)).do("bonus-bet", seat=3, bet="ace-high", amount=500).deal()
    felt.do("read-bonus", seat=2, bet="ace-high", line="both").do("read-rest", outcome="push")
    assert nets(felt)[2:] == [(2, "ace-high", 20_000), (3, "ace-high", 2500)]


def test_a_seat_whose_entered_cards_are_ace_high_is_paid_for_both_once_the_banker_is_read_so():
    felt = double_hand(offered=("ace-high",), pushes_on="A").deal().do("hand", seat=2, hand=ACE_HIGH)
    assert nets(felt.do("read-bonus", seat=2, bet="ace-high", line="banker"))[2] == (2, "ace-high", 20_000)


def test_insurance_is_against_an_ace_for_at_most_half_and_before_any_result():
    felt, insure = blackjack(), {"seat": 2, "bet": "insurance", "amount": 1250}
    assert felt.refusal("bonus-bet", **insure).detail == "Call no more bets first."
    assert "only against an ace" in felt.deal().do("bankers-up-card", card="K?").refusal("bonus-bet", **insure).detail
    assert felt.do("bankers-up-card", card="A?").prompt.line == "Offer Insurance"
    assert "at most half" in felt.refusal("bonus-bet", **insure | {"amount": 1300}).detail
    felt.do("bonus-bet", **insure).do("undo").do("bonus-bet", **insure)
    assert "only against an ace" in felt.refusal("hand", seat=1, hand="K? A?").detail
    assert felt.do("read", seat=3, hand="lose").refusal("bonus-bet", **insure | {"seat": 3}).code == "needs-supervisor"


def test_insurance_that_wins_rules_out_a_seats_win_and_is_not_repeated():
    felt = blackjack().deal().do("bankers-up-card", card="A?").do("bonus-bet", seat=2, bet="insurance", amount=1250)
    felt.do("read-bonus", seat=2, bet="insurance", line="natural")
    assert felt.refusal("read", seat=3, hand="win").code == "impossible-hand"
    assert nets(felt.do("read-rest", outcome="lose"))[2] == (2, "insurance", 2500)
    assert not felt.do("repeat").table.round.has_bonus_bets


@pytest.mark.parametrize("has_buster", [False, True])
def test_the_banker_may_stop_when_no_wager_depends_on_it_but_not_with_a_buster_placed(has_buster):
    felt = blackjack()
    if has_buster:
        felt.do("bonus-bet", seat=2, bet="buster", amount=500)
    felt.deal().do("read", seat=2, hand="surrender").do("hand", seat=3, hand="T? 6? K?")
    if has_buster:
        assert felt.refusal("hand", seat=1, hand="T? 2?").code == "illegal-draw"
    else:
        assert nets(felt.do("hand", seat=1, hand="T? 2?", settle=True)) == [(2, None, -1250), (3, None, -2500)]


def test_a_new_bonus_bet_needs_only_its_class_and_its_place_in_the_registry(monkeypatch):
    class Bug(BonusBet):
        games = ("double-hand-poker",)
        name, rule = say("Bug"), "The seat holds the joker."
        lines = {"joker": say("Holds the joker")}  # noqa: RUF012
        common = PayTable("bug", {"joker": (6, 1)})

        def made(self, hands):
            if hands.seat is None:
                return self.not_known
            return exactly("joker") if "Jk" in hands.seat.pieces else exactly()

    monkeypatch.setitem(BETS, "bug", Bug())
    felt = double_hand(offered=("bug",)).deal().do("read-rest", outcome="push")
    ((heading, (button, _)),) = build(felt.table, felt.context, Focus(seat=2), Names(), NoRoom()).panel.shows["bets"]
    assert (heading, button.label) == ("Bug", "Holds the joker")
    assert nets(felt.do(button.command, **button.body))[2] == (2, "bug", 3000)
    felt.replayer.finish()


def test_a_bet_that_is_added_after_the_bankers_hand_was_read_makes_what_the_others_do():
    felt = Felt(2, 3, game="blackjack-21", house=True, offered=("buster",))
    felt.do("wager", seat=2, amount=2000).do("bonus-bet", seat=2, bet="buster", amount=500).deal()
    felt.do("read", seat=2, hand="win").do("read-bonus", seat=2, bet="buster", line="4-cards")
    felt.do("wager", signed=True, seat=3, amount=2000).do("bonus-bet", signed=True, seat=3, bet="buster", amount=500)
    felt.do("read", seat=3, hand="win").do("close")
    assert felt.events[-1].ruling.spot_nets() == {(2, 1): 3500, (3, 1): 3500}


@pytest.mark.parametrize("order", [1, -1])
def test_a_seat_is_not_both_ace_high_and_a_flush(order):
    felt = double_hand().do("bonus-bet", seat=2, bet="ace-high", amount=200).do("no-more-bets").do("dice", total=9)
    first, second = [{"bet": "ace-high", "line": "both"}, {"bet": "fortune", "line": "flush"}][::order]
    felt.do("read-bonus", seat=2, **first)
    assert felt.refusal("read-bonus", seat=2, **second).detail.startswith("Seat 2's hand cannot make both")
    felt.do("read-bonus", seat=2, bet="ace-high", line="banker")


@pytest.mark.parametrize("order", [1, -1])
def test_the_banker_does_not_both_have_a_natural_and_go_over(order):
    felt = blackjack().do("bonus-bet", seat=3, bet="buster", amount=500).do("no-more-bets")
    felt.do("bankers-up-card", card="As").do("bonus-bet", seat=2, bet="insurance", amount=500)
    natural, over = {"seat": 2, "bet": "insurance", "line": "natural"}, {"seat": 3, "bet": "buster", "line": "4-cards"}
    first, second = [natural, over][::order]
    felt.do("read-bonus", **first)
    assert felt.refusal("read-bonus", **second).detail.startswith("The banker's hand cannot make both")
    panel = build(felt.table, felt.context, Focus("bet", bet=second["bet"]), Names(), NoRoom()).panel
    assert panel.shows["why_not"].startswith("The banker's hand cannot make both")


def test_no_split_is_offered_against_the_bankers_natural():
    felt = blackjack().do("no-more-bets").do("bankers-up-card", card="As")
    felt.do("bonus-bet", seat=2, bet="insurance", amount=500)

    def offered():
        panel = build(felt.table, felt.context, Focus(seat=3), Names(), NoRoom()).panel
        return [button.label for button in panel.shows["reading"].others if button]

    assert "Split" in offered()
    felt.do("read-bonus", seat=2, bet="insurance", line="natural")
    assert "Split" not in offered()
