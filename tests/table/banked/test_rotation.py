from dealerassist.table.commands import Facts
from tests.support.felt import Felt


def answers(felt):
    return [
        (e.seat, getattr(e, "why", "declined")) for e in felt.events if e.type in ("bank.declined", "bank.passed_over")
    ]


def test_taking_the_bank_records_every_offer_before_it():
    felt = Felt(1, 2, 5, 7, 8).hand(1, players=[2, 5, 8]).do("accept-bank", seat=2)
    assert answers(felt) == [
        *((1, "declined"), (8, "declined"), (7, "no-wager"), (6, "empty")),
        *((5, "declined"), (4, "empty"), (3, "empty")),
    ]


def test_nobody_banks_a_third_hand_running():
    felt = Felt(1, 2, 3).hand(1).hand(1)
    assert "two hands running" in felt.refusal("accept-bank", seat=1).detail
    assert felt.refusal("repeat").code == "out-of-order"
    assert felt.prompt.line == "Offer the bank to seat 3"
    assert felt.hand(3).do("accept-bank", seat=1).events[-1].banker.hand == 1


def test_the_count_follows_the_person_to_another_seat_and_out_of_the_room():
    felt = Felt(1, 2, 3).hand(1).do("move", seat=1, to=6)
    assert felt.do("accept-bank", seat=6).events[-1].banker.hand == 2
    felt.do("undo").hand(6).do("leave", seat=6).do("leave", seat=2).do("sit", seat=2, patron=101)
    assert felt.refusal("accept-bank", seat=2).code == "cannot-bank"


def test_a_seat_that_has_banked_twice_is_passed_over_whoever_sits_there():
    felt = Felt(1, 2).hand(1).hand(1).do("leave", seat=1).do("sit", seat=1, patron=555)
    assert "the seat has banked" in felt.refusal("accept-bank", seat=1).detail


def test_a_misdeal_neither_counts_nor_resets_the_count():
    felt = Felt(1, 2).hand(1).bet(1).deal().do("misdeal", reason="exposed")
    assert felt.do("repeat").events[0].banker.hand == 2
    felt.finish().bet(2).do("misdeal", reason="dice")
    assert felt.refusal("accept-bank", seat=1).code == "cannot-bank"
    assert felt.prompt.line == "Misdeal. Does seat 2 keep the bank?"


def test_a_seat_with_no_wager_on_the_last_hand_cannot_bank_but_banking_behind_counts():
    felt = Felt(1, 2, 3, 4).bet(1, players=[2]).do("stake", bank=2, amount=5000, patron=103).finish()
    assert "no wager" in felt.refusal("accept-bank", seat=4).detail
    assert felt.do("accept-bank", seat=3).events[-1].banker.hand == 1


def test_the_seated_player_has_first_option_and_then_the_backliners():
    felt = (
        Felt(1, 8).bet(1).do("wager", seat=8, spot=2, amount=1000, patron=500).do("wager", seat=8, spot=3, amount=1000)
    )
    felt.finish().do("accept-bank", seat=8, patron=501)
    assert [(e.seat, e.patron) for e in felt.events[:-1]] == [(1, 101), (8, 108), (8, 500)]
    assert felt.refusal("wager", seat=8, amount=1000).code == "bad-request"
    assert felt.do("undo").refusal("accept-bank", seat=1, patron=501).code == "cannot-bank"


def test_play_pauses_when_everyone_declines_until_another_seat_accepts():
    felt = Felt(1, 2).hand(1).hand(1).do("all-decline")
    assert answers(felt)[-2:] == [(2, "declined"), (1, "two-hands")]
    assert felt.prompt.line == "No banker: play is paused"
    assert felt.refusal("accept-bank", seat=1).code == "cannot-bank"
    assert felt.do("accept-bank", seat=2).prompt.step == "stake"


def test_when_nobody_from_the_last_hand_can_bank_a_new_game_starts_and_is_flagged():
    felt = Felt(1, 2).hand(1).hand(1).do("leave", seat=2).do("sit", seat=5, patron=105)
    assert felt.do("accept-bank", seat=5).events[-1].flags == ("new-game",)


def test_a_banker_who_withdraws_leaves_the_wagers_for_the_next():
    felt = Felt(1, 2, 3).bet(1).do("withdraw-bank").do("accept-bank", seat=3)
    assert (felt.wagers, felt.table.round.banks) == ({(2, 1): [(102, 2500)]}, ())


def test_after_everyone_declines_a_new_game_lets_a_newcomer_bank():
    felt = Felt(1, 2).hand(1).hand(1).do("sit", seat=3, patron=103)
    assert felt.refusal("new-game").code == "out-of-order"
    assert felt.do("all-decline").refusal("accept-bank", seat=3).code == "cannot-bank"
    assert felt.do("new-game").refusal("accept-bank", seat=1).code == "cannot-bank"
    assert felt.do("accept-bank", seat=3).prompt.step == "stake"


def test_a_placeholders_count_follows_them_once_the_floor_has_identified_them():
    felt = Felt(1, 2, 3).hand(1).hand(1).do("leave", seat=1).do("leave", seat=2).do("sit", seat=2, patron=7)
    felt.facts = {101: Facts(same_as=7)}
    assert "two hands running" in felt.refusal("accept-bank", seat=2).detail


def test_every_partner_who_banks_behind_may_bank_next_from_where_they_now_sit():
    pool = [{"patron": 103, "amount": 1000}, {"patron": 104, "amount": 9000}]
    felt = Felt(1, 2, 3, 4).bet(1, players=[2]).do("stake", bank=2, pool=pool).do("move", seat=3, to=6).finish()
    assert felt.table.play.past.wagered == (1, 2, 4, 6)


def test_the_last_banker_staying_in_the_first_bank_is_flagged():
    pool = [{"patron": 102, "amount": 100}, {"patron": 101, "amount": 500_000}]
    felt = Felt(1, 2).hand(1).hand(1).do("accept-bank", seat=2).do("stake", pool=pool)
    assert felt.events[0].flags == ("last-banker-in-first-bank",)
