"""Commission, and a player's turn with the bank at a house table."""

import pytest

from dealerassist.rules import registry
from tests.rules.banked.asking import bet, common, refused, rows, ruled, seat

FIVE_PERCENT = {"commission_bp": 500, "commission_step": 25, "commission_rounds": "up"}
CO_BANK = {"seat": 5, "co_bank": True}


def houses_hand(hand, wager=2000):
    return {"seat": 5, "hand": hand, "wager": wager}


def players_bank(house, *seats, stake=10_000, banker=None, **more):
    return ruled("double-hand-poker", banker, *seats, banks=[stake], house=house, **{"options": FIVE_PERCENT} | more)


@pytest.mark.parametrize(
    ("win", "options", "commission"),
    [
        (1100, FIVE_PERCENT, 75),
        (1100, FIVE_PERCENT | {"commission_rounds": "down"}, 50),
        (1000, FIVE_PERCENT, 50),
        (3900, {"commission_bp": 500}, 100),
        (2100, {"commission_bp": 500, "commission_rounds": "up"}, 200),
        (100, FIVE_PERCENT | {"commission_step": 500}, 100),
    ],
)
def test_commission_is_rounded_to_its_step_and_is_never_more_than_the_win(win, options, commission):
    answer = ruled("pai-gow-tiles", None, seat(2, "win", wagers=[win]), seat(3, "lose"), options=options)
    assert set(rows(answer, "net", "commission")) == {(win - commission, commission), (-1000, None)}
    assert (answer["banks"], answer["house"]) == ([{"net": 1000 - win}], {"net": 1000 - win + commission})


def test_the_house_banks_from_seat_1_unless_the_request_says_otherwise():
    answer = registry.answer({"game": "blackjack-21", "seats": [seat(4, "lose")]})
    assert (answer["first_seat"], answer["house"]) == (2, {"net": 1000})


def test_a_round_that_players_bank_among_themselves_has_no_house():
    assert "house" not in ruled("pai-gow-tiles", None, seat(2, "win"), banks=[5000])


@pytest.mark.parametrize(
    ("outcome", "bank", "tray"),
    [
        ("lose", {"net": 3800, "commission": 200}, -1750),
        ("push", {"net": 1900, "commission": 100}, 150),
        ("win", {"net": 0}, 2050),
    ],
)
def test_the_banker_pays_commission_once_on_the_net_win_and_the_house_pays_none(outcome, bank, tray):
    answer = players_bank(houses_hand(outcome), seat(2, "win"), seat(3, "lose", wagers=[3000]))
    assert rows(answer, "seat", "net") == [(2, 950), (3, -3000)]
    assert (answer["banks"], answer["house"]) == ([bank], {"net": tray, "outcome": outcome})


def test_the_house_may_be_the_only_one_against_the_banker():
    answer = players_bank(houses_hand("As Ad Kc Kd 9s 5h 3c"), banker="Jc Jd 9c 7d 4c 3d 2c")
    assert (answer["settlements"], answer["banks"]) == ([], [{"net": -2000}])
    assert answer["house"] == {"net": 2000, "outcome": "win"}


def test_face_up_pushes_the_houses_wager_too():
    answer = players_bank(houses_hand("unread"), banker="Ac Qd 9c 7d 4c 3d 2c", options={"pushes_on": "A"})
    assert answer["house"] == {"net": 0, "outcome": "push"}


@pytest.mark.parametrize(("hand", "bank", "tray"), [("lose", 500, 501), ("win", -500, -501)])
def test_a_co_bank_halves_the_result_and_the_odd_cent_is_the_houses_won_or_lost(hand, bank, tray):
    answer = players_bank(CO_BANK, seat(2, hand, wagers=[1001]), chip=1, options={})
    assert (answer["banks"], answer["house"]) == ([{"net": bank}], {"net": tray})


def test_a_co_banker_pays_commission_on_their_own_half():
    answer = players_bank(CO_BANK, seat(2, "lose", wagers=[4000]))
    assert (answer["banks"], answer["house"]) == ([{"net": 1900, "commission": 100}], {"net": 2100})


@pytest.mark.parametrize(
    ("written", "plays"), [("5-5 2-2 2-2 3-5", "2-2 2-2 / 5-5 3-5"), ("5-5 2-2 / 2-2 3-5", "5-5 2-2 / 2-2 3-5")]
)
def test_a_co_banks_hand_is_set_the_house_way_unless_it_is_given_as_it_was_set(written, plays):
    answer = ruled("pai-gow-tiles", written, seat(2, "push"), banks=[1000], house=CO_BANK)
    assert answer["banker"] == {"hand": plays}


@pytest.mark.parametrize("house", [CO_BANK, houses_hand("push")])
def test_bonus_bets_are_against_the_house_however_small_the_stake(house):
    royal = seat(2, "push", bet("fortune"), makes={"fortune": "royal-flush"})
    answer = players_bank(house, royal, stake=3000, offered=[common("fortune")])
    assert rows(answer, "cover", "net")[1] == ("full", 75_000)
    assert (answer["banks"], answer["house"]["net"]) == ([{"net": 0}], -75_000)


@pytest.mark.parametrize(("house", "least"), [(houses_hand("win"), 6000), (CO_BANK, 2000)])
def test_the_stake_covers_every_base_wager_or_half_of_them_in_a_co_bank(house, least):
    winner = seat(2, "win", wagers=[1000, 3000])
    assert players_bank(house, winner, stake=least)["banks"] == [{"net": -least}]
    said = refused(players_bank, house, winner, stake=least - 100)
    assert said.startswith("bad-request") and said.endswith(f"that is ${least // 100}.")


@pytest.mark.parametrize(
    ("house", "banks", "names"),
    [
        (CO_BANK, "house", "one stake"),
        (CO_BANK, [5000, 5000], "one stake"),
        (CO_BANK | {"wager": 1000}, [5000], "has neither"),
        ({"seat": 5, "hand": "win"}, [5000], "a hand and a wager"),
        (CO_BANK | {"seat": 1}, [5000], "the banker's"),
        (CO_BANK | {"seat": 2}, [5000], "given twice"),
        (CO_BANK | {"seat": 8}, [5000], "no seat 8"),
        (houses_hand("win", 1050), [5000], "$10.50"),
        (houses_hand("unread"), [5000], "Seat 5 is unread"),
    ],
)
def test_a_house_that_cannot_be_is_a_bad_request(house, banks, names):
    said = refused(ruled, "double-hand-poker", None, seat(2, "win"), banks=banks, house=house)
    assert said.startswith("bad-request") and names in said
