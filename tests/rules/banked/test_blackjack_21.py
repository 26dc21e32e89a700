"""Blackjack 21, its insurance, and Buster."""

import pytest

from tests.rules.banked.asking import bet, common, refused, rows, ruled, seat

OFFERED = [common("insurance"), common("buster")]


def blackjack(banker, hand, *bets, wagers=(1000,), makes=None, **options):
    one_seat = seat(2, hand, *bets, wagers=wagers, makes=makes or {})
    return ruled("blackjack-21", banker, one_seat, offered=OFFERED, options=options)


@pytest.mark.parametrize(
    ("banker", "hand", "options", "nets"),
    [
        ("Ts 9d", "As Kd", {}, [1500]),
        ("Ts 9d", "As Kd", {"natural_pays": [6, 5]}, [1200]),
        ("Ts Ad", "As Kd", {}, [0]),
        ("Ts Ad", "Ks Kd", {}, [-1000]),
        ("Ts 5d 6c", "As Kd", {}, [1500]),
        ("Ts 5d 6c", "As Kd | Ah 9d", {}, [0, -1000]),
        ("As 6d 2c", "Ts 9d", {}, [0]),
        ("As 6d", "Ts 8d", {"soft_17": "stand"}, [1000]),
        ("Ts 6d Kc", "Ts 5d 7c", {}, [-1000]),
        ("Ts 6d Kc", "Ts 5d 7c", {"both_over": "closer-pushes"}, [0]),
        ("Ts 6d 6c", "Ts 5d 7c", {"both_over": "closer-pushes"}, [-1000]),
        ("Ts 7d", "Ts 2d +8c", {}, [2000]),
        ("Ts 7d", "Ks 9d | Qh 2d +Kc | Td 7c | Jc Ac", {}, [1000, -2000, 0, 1000]),
        ("Ts 7d", "Th 6d surrender", {}, [-500]),
    ],
)
def test_a_hand_is_paid_as_at_ordinary_blackjack(banker, hand, options, nets):
    assert rows(blackjack(banker, hand, **options), "net") == nets


@pytest.mark.parametrize("hand", ["Th 6d surrender", "surrender"])
def test_a_surrender_loses_half_rounded_down_to_the_chip(hand):
    answer = blackjack("Ts 7d", hand, wagers=[1500, 100])
    assert rows(answer, "outcome", "cover", "net") == [("lose", "full", -700), ("lose", "full", 0)]


@pytest.mark.parametrize(
    ("banker", "hand", "options", "names"),
    [
        ("Ts 6d", "Ts 9d", {}, "16: the banker must draw"),
        ("As 6d", "Ts 9d", {}, "Soft 17: the banker must draw"),
        ("As 6d 2c", "Ts 9d", {"soft_17": "stand"}, "must stand"),
        ("Ts 6d", "Ts 5d 9c", {"both_over": "closer-pushes"}, "must draw"),
        ("Ts Ad", "5s 5d 9c", {}, "the banker has a natural"),
        ("Ts Ad", "8s 2d | 8h 9c", {}, "nobody splits"),
        ("Ts 7d", "As 5d 5c 2h", {}, "Soft 21"),
        ("Ts 7d", "8s 2d | 9h 9c", {}, "equal values"),
        ("Ts 7d", " | ".join(["8s Td"] * 5), {}, "at most 4"),
        ("Ts 7d", "As 2d 5c | Ah 9c", {}, "one card"),
        ("Ts 7d", "As 2d +5c | Ah 9c", {}, "one card"),
        ("Ts 7d", "As 2d | Ah 9c | Ad 9h", {}, "only once"),
        ("Ts 7d", "2s 3d 5c +9h", {}, "first two cards"),
        ("Ts 7d", "Ts 2d 4c surrender", {}, "first two cards"),
        ("Ts 7d", "8s 8d surrender | 8h Tc", {}, "never after a split"),
        ("Ts 7d", "win | surrender", {}, "not surrendered"),
        ("Ts Ad", "Th 6d surrender", {}, "natural"),
        ("Ts Ad", "surrender", {}, "Seat 2: There is no surrender against the banker's natural"),
        ("Ts 7d surrender", "Th 6d", {}, "Only a player"),
        ("Ts 7d", "Th 6d surrender", {"surrender": "off"}, "no surrender"),
        ("Ts 7d", "surrender", {"surrender": "off"}, "no surrender"),
        ("Ts 7d", "5s 4d +Tc", {"double_on": "10-11"}, "not on 9"),
        ("Ts 7d", "8s 3d +Tc | 8h Tc", {"double_after_split": "off"}, "not doubled"),
        ("Ts 7d", "+win | win", {"double_after_split": "off"}, "not doubled"),
        ("Ts 7d", "8s Td | 8h Tc | 8d Th", {"split_hands": 2}, "at most 2"),
    ],
)
def test_a_play_that_the_rules_forbid_is_an_illegal_draw(banker, hand, options, names):
    said = refused(blackjack, banker, hand, **options)
    assert said.startswith("illegal-draw") and names in said


def test_the_floor_may_rule_on_a_seat_that_surrendered_against_a_natural():
    ruled_on = seat(2, "surrender", floor={"call": "illegal-draw", "outcome": "lose"})
    assert rows(ruled("blackjack-21", "As Kd", ruled_on), "net") == [-1000]


def test_the_shoe_has_no_joker():
    assert refused(blackjack, "Ts 7d", "Jk 5d").startswith("impossible-hand")


@pytest.mark.parametrize("hand", ["As Kd", "Ts 5d 9c", "Th 6d surrender", "surrender", "natural"])
def test_the_banker_may_stop_when_no_wager_depends_on_the_hand_unless_a_buster_is_live(hand):
    assert rows(blackjack("Ts 2d", hand), "net") == rows(blackjack("Ts 2d 7c", hand), "net")
    assert "the banker must draw" in refused(blackjack, "Ts 2d", hand, bet("buster"))


@pytest.mark.parametrize(
    ("game", "banker", "line", "net"),
    [
        ("blackjack-21", "Ts 6d 6c", "3-cards", 500),
        ("blackjack-21", "2s 2d 2c 2h 2s 2d As As As Kd", "8-cards", 100_000),
        ("blackjack-21", "Ts 6d 5c", None, -500),
        ("blackjack-22", "Ts 6d 6c", None, -500),
        ("blackjack-22", "Ts 2d 4h 7c", "4-cards", 1500),
        ("no-bust-blackjack", "Ts 6d 6c", "3-cards", 500),
        ("no-bust-blackjack", "Ts 6d Jk", None, -500),
    ],
)
def test_buster_is_paid_by_the_cards_with_which_the_banker_goes_over(game, banker, line, net):
    answer = ruled(game, banker, seat(2, "Th 9h", bet("buster")), offered=[common("buster")])
    assert rows(answer, "line", "net")[1] == (line, net)


@pytest.mark.parametrize(("banker", "nets"), [("As Kd", [-1000, 1000]), ("As 5d 5c", [-1000, -500])])
def test_insurance_wins_only_on_the_bankers_natural(banker, nets):
    assert rows(blackjack(banker, "Ts 9d", bet("insurance")), "net") == nets


def test_insurance_may_be_read_with_no_cards():
    assert rows(blackjack(None, "lose", bet("insurance"), makes={"insurance": "natural"}), "net") == [-1000, 1000]


def test_insurance_is_against_an_ace_up_for_at_most_half_the_wager_in_play():
    said = refused(blackjack, "Kd As", "Ts 9d", bet("insurance"))
    assert said == "bad-request: Seat 2, spot 1: Insurance is only against an ace up."
    over_the_maximum = seat(2, "Ts 9d", bet("insurance", 600), wagers=[2000])
    said = refused(ruled, "blackjack-21", "As Kd", over_the_maximum, offered=OFFERED, limits={"max": 1000})
    assert said == "bad-request: Seat 2, spot 1: Insurance is at most half of the $10 in play."
