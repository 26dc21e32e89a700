"""The usual table: one third party banks, the guests decline, and the room's filing lets the banker go on."""

from dataclasses import replace

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.room.settings import RoomSettings
from dealerassist.room.table_setup import checked
from dealerassist.table.any_table import rule_card
from dealerassist.table.banked import rotation_clock
from dealerassist.table.commands import Facts
from dealerassist.table.wagers import ThirdParty
from tests.support.felt import Felt, rules

CALIFORNIA = RoomSettings("Test room", "UTC", "california")
COLLEAGUE, RIVAL = 777, 888


def usual_table(all_decline="resume", **settings):
    """Seat 1 is the third party's."""
    felt = Felt(1, 2, 3, all_decline=all_decline, **settings)
    companies = {101: "Test Bank Co.", COLLEAGUE: "TESTBANK  co.", RIVAL: "Other Co."}
    felt.facts = {patron: Facts(ThirdParty(patron, company, f"T{patron}")) for patron, company in companies.items()}
    return felt


def offer_and_answers(felt):
    """What the last tap logged of the offer, less the empty seats."""
    offers = [e for e in felt.events if e.type.startswith("bank.") and getattr(e, "why", None) != "empty"]
    return [(event.type, getattr(event, "seat", None)) for event in offers]


ALL_ROUND = [
    ("bank.declined", 3),
    ("bank.declined", 2),
    ("bank.passed_over", 1),
    ("bank.unclaimed", None),
    ("bank.accepted", None),
]


def test_one_tap_records_every_answer_and_repeats_the_round_and_one_undo_takes_it_back():
    felt = usual_table().hand(1).hand(1)
    before = felt.table.play
    felt.do("repeat", all_declined=True)
    assert offer_and_answers(felt) == ALL_ROUND
    assert felt.wagers == {(2, 1): [(102, 2500)], (3, 1): [(103, 2500)]}
    assert felt.table.round.stake(1)[0].amount == 50_000
    assert felt.do("undo").table.play == before


def test_the_last_banker_may_go_on_with_a_new_stake():
    felt = usual_table().hand(1).hand(1).do("accept-bank", seat=1, all_declined=True)
    assert offer_and_answers(felt) == ALL_ROUND
    assert (felt.prompt.step, felt.wagers) == ("stake", {})


def test_each_new_turn_is_two_hands_and_then_the_bank_is_offered_again():
    felt = usual_table().hand(1).hand(1)
    for _ in range(3):
        assert felt.prompt.line == "Offer the bank to seat 3"
        assert felt.refusal("repeat").code == "out-of-order"
        assert felt.do("repeat", all_declined=True).table.round.banker.hand == 1
        run = felt.finish().table.play.past.run
        assert (run.hands, run.seat_hands, felt.prompt.line) == (1, 1, "Does seat 1 bank again?")
        assert "has a hand left" in felt.refusal("repeat", all_declined=True).detail
        accepted = felt.do("repeat").events[0]
        assert (accepted.banker.hand, accepted.flags) == (2, ())
        run = felt.finish().table.play.past.run
        assert (run.hands, run.seat_hands) == (2, 2)


def test_a_new_turn_is_two_hands_for_a_banker_who_changed_seats_in_the_last():
    felt = usual_table().hand(1).do("move", seat=1, to=6).hand(6).do("repeat", all_declined=True).finish()
    assert felt.do("repeat").table.round.banker.hand == 2


def test_answers_that_are_in_the_log_already_are_not_recorded_twice():
    felt = usual_table().hand(1).hand(1).do("all-decline").do("repeat", all_declined=True)
    assert offer_and_answers(felt) == [("bank.accepted", None)]


def test_the_last_banker_goes_on_after_a_guest_takes_the_bank_and_gives_it_up():
    felt = usual_table().hand(1).hand(1).do("accept-bank", seat=3).do("withdraw-bank").do("repeat", all_declined=True)
    assert sorted(offer_and_answers(felt), key=str) == sorted(ALL_ROUND, key=str)
    assert (felt.table.round.banker.seat, felt.table.round.banker.hand) == (1, 1)


def test_a_misdeal_does_not_begin_a_new_turn():
    felt = usual_table().hand(1).hand(1).do("repeat", all_declined=True).deal().do("misdeal", reason="exposed")
    assert felt.refusal("accept-bank", seat=1).code == "cannot-bank"
    assert felt.do("repeat", all_declined=True).table.round.banker.hand == 1


def test_only_the_last_banker_goes_on_and_only_where_the_rules_allow_it():
    assert "Nobody here banked" in usual_table().refusal("repeat", all_declined=True).detail
    felt = usual_table().hand(1).hand(1)
    assert "not seat 2" in felt.refusal("accept-bank", seat=2, all_declined=True).detail
    assert "already has the bank" in felt.do("accept-bank", seat=2).refusal("repeat", all_declined=True).detail
    assert "Nobody here banked" in felt.do("undo").do("leave", seat=1).refusal("repeat", all_declined=True).detail
    for pausing in (usual_table("pause"), usual_table("pause", game="blackjack-22")):
        assert "play pauses" in pausing.hand(1).hand(1).refusal("repeat", all_declined=True).detail
        assert "play pauses" in pausing.refusal("accept-bank", seat=1, all_declined=True).detail


@pytest.mark.parametrize("seat", [1, 3])
def test_a_colleague_who_relieves_the_banker_continues_the_count(seat):
    felt = usual_table().hand(1).do("leave", seat=1).do("leave", seat=3).do("sit", seat=seat, patron=COLLEAGUE)
    assert felt.prompt.line == f"Does seat {seat} bank again?"
    assert felt.bet(seat).table.round.banker.hand == 2
    assert "TESTBANK  co. has banked two hands" in felt.finish().refusal("accept-bank", seat=seat).detail
    banker = felt.do("repeat", all_declined=True).table.round.banker
    assert (banker.patron, banker.hand) == (COLLEAGUE, 1)


def test_two_colleagues_cannot_pass_the_bank_between_them_but_another_company_starts_its_own_count():
    felt = usual_table("pause").do("sit", seat=4, patron=COLLEAGUE).do("sit", seat=5, patron=RIVAL).hand(1).hand(4)
    assert [felt.refusal("accept-bank", seat=seat).code for seat in (1, 4)] == ["cannot-bank"] * 2
    assert felt.do("accept-bank", seat=5).table.round.banker.hand == 1


def test_a_colleague_may_share_the_stake_of_a_new_turn_but_is_flagged_in_a_guests():
    def flags(banker):
        pool = [{"patron": banker, "amount": 1000}, {"patron": COLLEAGUE, "amount": 9000}]
        return felt.do("stake", pool=pool).events[0].flags

    felt = usual_table().hand(1).hand(1).do("accept-bank", seat=1, all_declined=True)
    assert flags(101) == ()
    felt.do("withdraw-bank").do("accept-bank", seat=2)
    assert flags(102) == ("last-banker-in-first-bank",)


def test_hands_on_paper_count_for_the_whole_company():
    felt = usual_table().do("sit", seat=4, patron=COLLEAGUE).do("resume", seat=1, hands=1)
    assert felt.do("accept-bank", seat=4).table.round.banker.hand == 2
    felt = usual_table().do("resume", seat=1, hands=2).do("leave", seat=1).do("sit", seat=4, patron=COLLEAGUE)
    assert felt.refusal("accept-bank", seat=4).code == "cannot-bank"
    assert felt.do("accept-bank", seat=4, all_declined=True).table.round.banker.hand == 1


def test_going_on_gains_no_time_and_cannot_restart_a_game_that_the_clock_has_stopped():
    felt = usual_table(rotation_clock="enforce").hand(1).hand(1)
    deadline = rotation_clock.deadline(felt.table)
    felt.wait(30).do("repeat", all_declined=True).finish().do("repeat")
    assert offer_and_answers(felt) == [("bank.declined", 3), ("bank.declined", 2), ("bank.accepted", None)]
    assert rotation_clock.deadline(felt.finish().table) == deadline
    assert "the game has stopped" in felt.wait(11).refusal("repeat", all_declined=True).detail


def test_going_on_past_a_warning_clock_is_flagged():
    felt = usual_table(rotation_clock="warn").hand(1).hand(1).wait(41).do("accept-bank", seat=1, all_declined=True)
    assert felt.events[-1].flags == ("resumed", "rotation-overdue")


@pytest.mark.parametrize("blank", [None, "", "  "])
def test_california_lets_the_last_banker_resume_only_with_an_approval(blank):
    resuming = rules(all_decline="resume")
    with pytest.raises(Refusal, match="no approval"):
        checked(replace(resuming, approval=blank), CALIFORNIA)
    approved = checked(replace(resuming, approval=" TEST  12 "), CALIFORNIA)
    assert str(approved).endswith("Approval: TEST 12")
    assert "TEST 12" in rule_card(approved)["Approval"][0]
    assert "Approval" not in rule_card(resuming)


def test_no_approval_lets_blackjack_22_resume():
    asked = replace(rules("blackjack-22"), options={"all_decline": "resume"}, approval="TEST-12")
    with pytest.raises(Refusal, match="must be pause"):
        checked(asked, CALIFORNIA)
