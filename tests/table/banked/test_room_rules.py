"""What a room chooses: the clock, third parties, a house bank, no limit and free collections."""

from dataclasses import replace

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.banked.bets import bets_of
from dealerassist.rules.banked.games import GAMES
from dealerassist.table.any_table import rule_card
from dealerassist.table.banked import rotation_clock
from dealerassist.table.commands import Facts
from dealerassist.table.wagers import ThirdParty
from tests.support.felt import Felt, rules

CALIFORNIA = RoomSettings("Test room", "UTC", "california")


def with_third_party(*seats, **settings):
    """Seat 1 is the third party's."""
    felt = Felt(*seats, **settings)
    felt.facts = {patron: Facts(ThirdParty(patron, "Test Co.", f"T{patron}")) for patron in (101, 777)}
    return felt


def minutes_left(felt):
    return (rotation_clock.deadline(felt.table) - felt.now).total_seconds() / 60


@pytest.mark.parametrize(
    ("asked", "why"),
    [({"house": True}, "players must"), ({"commission_bp": 500}, "commission"), ({"all_decline": "resume"}, "rotate")],
)
def test_california_refuses_and_says_why(asked, why):
    assert rules(**asked).version == 1
    with pytest.raises(Refusal, match=f"{why}.*Penal Code"):
        rules(room=CALIFORNIA, **asked)


def test_blackjack_22_never_resumes():
    with pytest.raises(Refusal, match="must be pause"):
        rules("blackjack-22", all_decline="resume")


def test_with_resume_the_last_banker_goes_on_only_after_everyone_declines_each_time():
    felt = Felt(1, 2, all_decline="resume").hand(1).hand(1)
    assert felt.refusal("accept-bank", seat=1).code == "cannot-bank"
    assert felt.do("all-decline").prompt.line == "Does seat 1 go on banking?"
    assert felt.do("accept-bank", seat=1).events[-1].flags == ("resumed",)
    assert felt.do("undo").hand(1).hand(1).refusal("accept-bank", seat=1).code == "cannot-bank"


def test_at_a_no_limit_table_any_seat_may_bank_and_any_wager_plays():
    felt = Felt(1, 2, 3, most=None).bet(1, stake=10**8, players=[2], wager=10**7).deal().do("read", seat=2, hand="win")
    assert felt.prompt.line == "Seat 2: PAY $100,000"
    assert felt.do("close").do("accept-bank", seat=3).events[-1].flags == ()


def test_with_the_clock_on_the_bank_is_offered_before_every_hand():
    felt = Felt(1, 2, 3, rotation_clock="warn").hand(1)
    assert felt.prompt.line == "Offer the bank to seat 3"
    assert [event.seat for event in felt.do("repeat").events if event.type == "bank.declined"] == [3, 2]


def test_the_clock_runs_from_the_second_last_person_who_is_not_the_third_party():
    felt = with_third_party(1, 2, 3, rotation_clock="enforce").hand(1).wait(10).hand(3)
    assert minutes_left(felt) == 30
    assert minutes_left(felt.wait(5).hand(3).wait(5).hand(1)) == 20
    assert minutes_left(felt.wait(5).hand(2)) == 30


def test_an_enforced_clock_stops_the_game_until_somebody_new_has_banked_a_hand():
    felt = with_third_party(1, 2, 3, rotation_clock="enforce").hand(3).wait(39).bet(1).wait(2).finish()
    assert felt.prompt.line == "The game has stopped: 40 minutes are up"
    assert [felt.refusal("accept-bank", seat=seat).code for seat in (1, 3)] == ["cannot-bank"] * 2
    assert felt.do("accept-bank", seat=2).events[-1].flags == ("rotation-overdue",)
    assert felt.do("withdraw-bank").refusal("accept-bank", seat=1).code == "cannot-bank"
    assert minutes_left(felt.hand(2)) == 40


def test_a_warning_clock_only_flags():
    felt = with_third_party(1, 2, rotation_clock="warn").hand(1).wait(41).do("sit", seat=5, patron=777)
    assert "Rotation is overdue" in felt.prompt.detail
    assert felt.do("repeat").events[-2].flags == ("rotation-overdue", "second-third-party")


def test_a_table_on_the_clock_has_one_third_party_and_each_bank_records_the_company():
    felt = with_third_party(1, 2, rotation_clock="enforce").do("sit", seat=3, patron=103).bet(2, players=[3])
    assert felt.refusal("sit", seat=5, patron=777).code == "second-third-party"
    assert felt.refusal("stake", bank=2, amount=5000, patron=777).code == "second-third-party"
    assert "plays for Test Co., badge T101" in felt.do("stake", bank=2, amount=5000, patron=101).told[0]
    assert felt.finish().events[0].banks[1].third_parties[0].badge == "T101"


def test_staff_are_passed_over_and_may_have_no_money_in_a_bank():
    felt = Felt(1, 2, 8)
    felt.facts = {101: Facts(may_not_bank=True)}
    assert "staff may not bank" in felt.do("accept-bank", seat=8).told[0]
    assert felt.do("stake", amount=100).refusal("stake", bank=2, amount=5000, patron=101).code == "cannot-bank"


def test_a_house_bank_has_no_limit_no_rotation_and_takes_its_commission():
    felt = Felt(2, 3, house=True, commission_bp=500)
    assert felt.refusal("sit", seat=1, patron=101).code == "seat-taken"
    assert {felt.refusal("accept-bank", seat=2).code, felt.refusal("stake", amount=100).code} == {"out-of-order"}
    felt.do("wager", seat=2, amount=10_000)
    for _ in range(3):
        assert felt.deal().do("read", seat=2, hand="win").prompt.line == "Seat 2: PAY $95"
        settled = felt.do("close").events[0]
        assert (settled.request["banker"]["banks"], settled.ruling.banks[0].net, settled.collection) == (
            "house",
            -10_000,
            100,
        )
        felt.do("repeat")


@pytest.mark.parametrize(("setting", "collections"), [("on", [400, 300, 400, 0]), ("off", [400] * 4)])
def test_a_free_collection_is_for_the_next_round_after_no_action_or_a_misdeal(setting, collections):
    felt = Felt(1, 2, 3, free_collection=setting).bet(1, stake=2500).deal().do("read", seat=3, hand="win").do("close")
    closed = [felt.events[0], felt.do("move", seat=2, to=5).hand(1).events[0]]
    closed += [felt.bet(3).deal().do("misdeal", reason="dice").events[0], felt.do("repeat").finish().events[0]]
    assert [each.collection for each in closed] == collections


@pytest.mark.parametrize("game", GAMES)
def test_the_rule_card_follows_the_settings(game):
    def card(**settings):
        table = replace(rules(game, **settings), offered=offered)
        return " ".join(line for lines in rule_card(table).values() for line in lines)

    offered = tuple(bet.common for bet in bets_of(GAMES[game]).values())
    others = {"natural_pays": [7, 5], "decks": 2, "commission_bp": 250, "house_way": "sha256:" + "0" * 64}
    others |= {"commission_step": 25, "split_hands": 2}
    needs = {"commission_step": {"commission_bp": 500}, "commission_rounds": {"commission_bp": 500}}
    needs["player_banking"] = {"house": True}
    for name, setting in GAMES[game].settings().items():
        other = next(
            (v for v in [others.get(name), "K", *setting.expected.split(" or ")[1:]] if setting.allows(v)), None
        )
        if other and name not in ("house_way_help", "records", "spots") and (offered or name != "settle_by"):
            assert card(**{name: other}, **needs.get(name, {})) != card(**needs.get(name, {})), name
    assert "commission of 2.5%" in card(house=True, commission_bp=250)


@pytest.mark.parametrize(
    ("settle_by", "order"),
    [
        ("bet", "It goes round once for the wagers on Player, and again for those on Banker."),
        ("seat", "At each seat, wagers on Player come before those on Banker."),
    ],
)
def test_baccarats_rule_card_gives_the_order_that_a_short_bank_pays_in(settle_by, order):
    card = " ".join(
        str(line)
        for lines in rule_card(rules("baccarat", offered=("tie",), settle_by=settle_by)).values()
        for line in lines
    )
    assert order in card
    assert "The order of settlement is Player, then Banker, then Tie." in card
