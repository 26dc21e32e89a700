from dataclasses import replace

import pytest

from dealerassist.room import table_setup
from dealerassist.rules.fees import Schedule
from dealerassist.table.any_table import legal
from dealerassist.table.banked import live_ruling
from dealerassist.table.undo import MAX_UNDOS
from tests.support.felt import ELSEWHERE, SUPERVISOR, Felt


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("stake", {"amount": 100}),
        ("wager", {"seat": 2, "amount": 100}),
        ("no-more-bets", {}),
        ("dice", {"total": 9}),
        ("read", {"seat": 2, "hand": "win"}),
        ("close", {}),
        ("misdeal", {"reason": "dice"}),
    ],
)
def test_nothing_comes_before_the_bank_is_taken(name, body):
    assert Felt(1, 2).refusal(name, **body).code == "out-of-order"


def test_seats_settle_in_order_from_the_dice_and_the_round_cannot_close_early():
    felt = Felt(1, 2, 3, 7).bet(3).deal(dice=12)
    assert felt.prompt.line == "First stack to seat 8, then counter-clockwise"
    assert "Seat 2 has not" in felt.do("read", seat=7, hand="win").refusal("close").detail


def test_once_the_bank_is_used_up_the_other_seats_need_no_taps():
    felt = Felt(1, 2, 3, 4).bet(1, stake=4000).deal().do("read", seat=4, hand="lose").do("read", seat=3, hand="win")
    assert (felt.prompt.step, felt.prompt.line) == ("close", "Seat 3: PAY $15 (partial)")
    assert "NO ACTION for seat 2" in felt.prompt.detail
    assert felt.do("close").events[0].request["seats"][0] == {"seat": 2, "hand": "unread", "wagers": [2500]}


def test_no_wager_changes_after_no_more_bets_unless_that_is_undone():
    felt = Felt(1, 2).bet(1).do("no-more-bets")
    assert felt.refusal("wager", seat=2, amount=5000).code == "bets-closed"
    assert felt.refusal("leave", seat=2).code == "out-of-order"
    assert felt.do("undo").do("wager", seat=2, amount=5000).wagers == {(2, 1): [(102, 5000)]}


def test_undoing_the_dice_does_not_get_round_the_supervisor():
    felt = Felt(1, 2).bet(1).deal().do("undo")
    for name, body in [("undo", {}), ("wager", {"seat": 2, "amount": 5000}), ("stake", {"amount": 100})]:
        assert felt.refusal(name, **body).code == "needs-supervisor"
    assert felt.do("wager", seat=2, amount=5000, signed=True).events[0].signed_by == SUPERVISOR
    assert felt.refusal("undo").code == "needs-supervisor"
    felt.do("undo", signed=True).do("undo", signed=True)
    assert felt.do("wager", seat=2, amount=1000).events[0].signed_by is None


def test_a_correction_says_how_every_later_payment_moves():
    felt = Felt(1, 2, 3).bet(1, stake=4000).deal().do("read", seat=3, hand="win").do("read", seat=2, hand="lose")
    assert felt.do("read", seat=3, hand="push").to_move == {"wager-3-1": "TAKE BACK $25", "wager-2-1": "TAKE $10"}


def test_undo_does_not_tell_the_dealer_to_pay_again():
    felt = Felt(1, 2, 3).bet(1).deal().do("read", seat=3, hand="win").do("read", seat=2, hand="win").do("undo")
    assert felt.prompt.line == "Put right: seat 2, TAKE BACK $25"
    assert felt.do("read", seat=2, hand="win").prompt.line == "Seat 2 is as before: do not settle it twice"


def test_undo_reaches_back_a_hundred_taps_and_not_past_a_closed_round():
    felt = Felt(1, 2).hand(1)
    assert felt.refusal("undo").code == "out-of-order"
    felt.bet(1)
    for chips in range(1, MAX_UNDOS + 2):
        felt.do("wager", seat=2, amount=chips * 100)
    for _ in range(MAX_UNDOS):
        felt.do("undo")
    assert (felt.wagers, felt.table.steps) == ({(2, 1): [(102, 100)]}, ())


def test_same_as_last_round_follows_moves_and_leaves_out_the_new_banker():
    felt = Felt(1, 2, 3, 4).bet(1).do("wager", seat=3, spot=2, amount=1000, patron=104).finish()
    felt.do("move", seat=2, to=6).do("accept-bank", seat=4).do("wager", seat=3, amount=5000).do("repeat")
    assert felt.wagers == {(3, 1): [(103, 5000)], (6, 1): [(102, 2500)]}
    assert felt.table.round.banks == ()


def test_same_as_last_round_is_not_a_wager_for_whoever_sits_there_next():
    felt = Felt(1, 2, 3).hand(1).do("leave", seat=2).do("sit", seat=2, patron=555).do("repeat")
    assert felt.wagers == {(3, 1): [(103, 2500)]}


def test_a_bank_and_a_pool_name_everyone_but_a_backliner_may_go_unnamed():
    felt = Felt(1, 2).bet(1)
    assert felt.refusal("stake", bank=2, amount=5000).code == "name-needed"
    assert felt.refusal("stake", amount=5000, patron=102).code == "name-needed"
    assert felt.refusal("wager", seat=2, pool=[{"amount": 1000}] * 2).code == "bad-request"
    assert "twice" in felt.refusal("wager", seat=2, pool=[{"patron": 102, "amount": 1000}] * 2).detail
    assert felt.do("wager", seat=2, spot=2, amount=500).events[0].flags == ("below-minimum",)


def test_a_player_may_refuse_backliners_but_one_admitted_stays_until_the_bank_moves():
    felt = (
        Felt(1, 2, 3).bet(1).do("wager", seat=2, spot=2, amount=1000, patron=500).do("backline", seat=2, allowed=False)
    )
    assert felt.refusal("wager", seat=2, spot=3, amount=1000, patron=501).code == "backline-refused"
    assert (2, 2) in felt.finish().do("repeat").wagers
    assert (2, 2) not in felt.finish().do("accept-bank", seat=3).do("repeat").wagers
    assert (2, 2) in felt.do("wager", seat=2, amount=0).do("wager", seat=2, spot=2, amount=1000).wagers


def test_a_third_six_six_is_refused_even_after_a_seat_is_read_again():
    felt = Felt(1, 2, 3).bet(1).deal().do("hand", seat=1, hand="6-6 1-1 / 1-2 1-3")
    felt.do("read", seat=3, hand="6-6 5-5 / 2-2 3-3")
    felt.do("read", seat=3, hand=felt.events[1].calls[0].outcome)
    assert "Seat 2: That puts 3 of the 6-6" in felt.refusal("read", seat=2, hand="6-6 4-4 / 1-4 2-3").detail


def test_the_house_way_is_given_only_on_a_recorded_request_and_can_be_switched_off():
    felt = Felt(1, 2).bet(1).deal()
    assert "not set" in felt.refusal("hand", seat=1, hand="5-5 4-6 1-4 2-2").detail
    assert felt.do("house-way", seat=1, hand="5-5 4-6 1-4 2-2").events[0].hand == "4-6 1-4 / 5-5 2-2"
    off = Felt(1, 2, house_way_help="off").bet(1).deal()
    assert off.refusal("house-way", seat=1, hand="5-5 4-6 1-4 2-2").code == "house-way-off"


def test_a_misdeal_keeps_the_collection_only_once_it_was_dropped():
    assert Felt(1, 2).bet(1).do("misdeal", reason="dice").events[0].collection == 0
    assert Felt(1, 2).bet(1).deal().do("misdeal", reason="dice").events[-1].collection == 300
    assert "note" in Felt(1, 2).bet(1).refusal("misdeal", reason="other").detail


def test_a_round_keeps_the_fees_that_it_opened_with():
    felt = Felt(1, 2).bet(1)
    dearer = replace(felt.table.rules, fees=Schedule(((0, 300),), ((0, 500),)))
    felt.apply([table_setup.change(felt.table, dearer, ELSEWHERE)])
    first, second = felt.finish().events[0], felt.hand(1).events[0]
    assert [(r.rules_version, r.collection) for r in (first, second)] == [(1, 300), (2, 800)]


def test_a_player_may_ask_how_much_of_the_bank_reaches_them():
    felt = Felt(1, 2, 3, 4).bet(1, stake=6000)
    assert live_ruling.sure_cover(felt.table, 4) == (1000, 2500)
    assert [live_ruling.sure_cover(felt.deal().table, 4)[0], live_ruling.sure_cover(felt.table, 2)[0]] == [2500, 1000]
    assert live_ruling.sure_cover(felt.do("read", seat=4, hand="push").table, 2)[0] == 2500


def test_the_largest_stake_decides_the_banks_hand():
    felt = Felt(1, 2).bet(1).do("stake", pool=[{"patron": 101, "amount": 1000}, {"patron": 500, "amount": 2000}])
    assert [live_ruling.decider(felt.table, seat) for seat in (1, 2)] == [500, 102]


def test_only_legal_commands_are_listed():
    felt = Felt(1, 2).bet(1).deal()
    assert set(legal(felt.table, felt.context)) == {
        *("release", "sit", "backline", "misdeal", "undo", "read", "hand", "house-way", "call-floor", "hold"),
        *("read-rest", "change-dice", "buy-in"),
    }


def test_same_as_last_round_does_not_bring_back_a_wager_that_was_taken_off():
    assert Felt(1, 2, 3).hand(1).do("repeat").do("wager", seat=2, amount=0).refusal("repeat").code == "no-change"


def test_a_player_who_leaves_takes_their_backlines_and_the_dealer_is_told_what_to_give_back():
    felt = Felt(1, 2, 3).bet(1).do("wager", seat=2, spot=2, amount=1000, patron=103).finish()
    assert list(felt.do("leave", seat=3).do("repeat").wagers) == [(2, 1)]
    felt.do("wager", seat=2, spot=2, amount=1000).do("leave", seat=2)
    assert felt.prompt.detail == "Seat 2 has left. Give back $25 on seat 2 and $10 on seat 2, backline 1."


def test_once_a_seat_has_been_read_a_misdeal_takes_a_supervisor():
    felt = Felt(1, 2).bet(1).deal().do("read", seat=2, hand="win")
    assert felt.refusal("misdeal", reason="exposed").code == "needs-supervisor"
    assert felt.do("undo").refusal("misdeal", reason="exposed").code == "needs-supervisor"
    assert felt.do("misdeal", reason="exposed", signed=True).events[-1].signed_by == SUPERVISOR


def test_a_missed_wager_that_comes_first_pays_its_collection_and_takes_its_share_of_a_short_bank():
    felt = Felt(1, 2, 3).bet(1, stake=4000, players=[2]).deal().do("read", seat=2, hand="win")
    felt.do("wager", seat=3, amount=2500, signed=True).do("read", seat=3, hand="win")
    assert felt.to_move == {"wager-2-1": "TAKE BACK $10", "wager-fee-3-1": "DROP $1"}
    assert felt.prompt.line == "Seat 3: PAY $25"


def test_the_banker_cannot_wager_against_their_own_bank():
    assert "own bank" in Felt(1, 2).bet(1).refusal("wager", seat=2, spot=2, amount=1000, patron=101).detail
