import pytest

from dealerassist.rules import registry
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.baccarat import banker_draws
from dealerassist.rules.banked.games.base import Turn
from tests.rules.banked.asking import bet, common, refused, rows

OFFERED = [common("tie"), common("dragon-7"), common("panda-8")]
EVERY_BET = [
    {"seat": 2, "bets": [bet("banker", 2000), *(bet(table["bet"], 100) for table in OFFERED)]},
    {"seat": 3, "bets": [bet("player", 1000)]},
]


def baccarat(coup, seats=EVERY_BET, **more):
    if "/" in coup:
        coup = dict(zip(("player", "banker"), coup.split("/"), strict=True))
    return registry.answer({"game": "baccarat", "coup": coup, "seats": seats, "offered": OFFERED} | more)


@pytest.mark.parametrize(
    ("reading", "cards", "nets"),
    [
        ("player", "9s Kd / 2c 3c", [1000, -2000, -100, -100, -100]),
        ("banker", "6s Kd / 3c 4c", [-1000, 2000, -100, -100, -100]),
        ("tie", "2s 3s 2d / 2c Kc 5d", [0, 0, 800, -100, -100]),
        ("dragon-7", "5d Kc 9d / 9c 4c 4d", [-1000, 0, -100, 4000, -100]),
        ("panda-8", "2s 3s 3d / 7c Kc", [1000, -2000, -100, -100, 2500]),
    ],
)
def test_player_settles_before_banker_and_a_reading_pays_what_its_cards_pay(reading, cards, nets):
    for coup in (reading, cards):
        assert rows(baccarat(coup), "bet", "net") == [
            *zip(("player", "banker", "tie", "dragon-7", "panda-8"), nets, strict=True)
        ]
        assert rows(baccarat(coup), "line")[:2] == [None, None]


def test_only_the_banker_bet_pays_commission():
    options = {"three_card_seven": "pays", "commission_bp": 500}
    assert rows(baccarat("dragon-7", options=options), "net")[:4] == [-1000, 1900, -100, 4000]
    assert rows(baccarat("panda-8", options=options), "commission") == [None] * 5


@pytest.mark.parametrize(
    ("total", "against"),
    [(0, "0123456789"), (2, "0123456789"), (3, "012345679"), (4, "234567"), (5, "4567"), (6, "67"), (7, "")],
)
def test_the_banker_hand_draws_by_the_player_hands_third_card(total, against):
    assert "".join(str(third) for third in range(10) if banker_draws(5, total, third)) == against
    assert banker_draws(6, total, None) == (total <= 5)


@pytest.mark.parametrize(
    ("coup", "said"),
    [
        ("2s 3s / 7c Kc", "illegal-draw: The player hand must draw on 5"),
        ("2s 4s 2d / 7c Kc", "illegal-draw: The player hand must stand on 6"),
        ("2s 3s 2d / 8c Kc", "illegal-draw: The player hand must stand on 5"),
        ("8s Ks / 2c Kc 4d", "illegal-draw: The banker hand must stand on 2"),
        ("2s 3s 8d / 3c Kc 4d", "illegal-draw: The banker hand must stand on 3"),
        ("7s Ks / 5c Kc", "illegal-draw: The banker hand must draw on 5"),
        ("9s / 5c Kc", "impossible-hand: The player hand is 2 or 3 cards"),
        ("9s Ks / Kc Kd Kh 2c", "impossible-hand: The banker hand is 2 or 3 cards"),
        ("9s Jk / 5c Kc", "impossible-hand: This game is played without the joker"),
        ("dragon", "bad-request: 'dragon' is not a coup"),
    ],
)
def test_a_coup_that_the_rules_do_not_deal_is_refused(coup, said):
    assert refused(baccarat, coup).startswith(said)


@pytest.mark.parametrize(("banker", "order"), [(12, [14, 1, 11]), (0, [1, 11, 14])])
def test_action_starts_after_the_player_dealer_or_at_seat_1_where_the_house_has_no_seat(banker, order):
    seats = [{"seat": number, "bets": [bet("player")]} for number in (1, 11, 14)]
    assert rows(baccarat("tie", seats, options={"seats": 14}, banker={"seat": banker}), "seat") == order


def test_a_base_wager_takes_the_tables_limits_and_fees_and_a_bonus_bet_neither():
    answer = baccarat("banker", limits={"min": 1100, "max": 1500}, fees={"player": [{"from": 0, "fee": 100}]})
    assert rows(answer, "net")[:2] == [-1000, 1500]
    assert [(flag["seat"], flag["flag"]) for flag in answer["flags"]] == [(2, "above-maximum"), (3, "below-minimum")]
    assert answer["fees"]["players"] == 200


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({"dice": 7}, "no dice"),
        ({"options": {"seats": 15}}, "from 8 to 14"),
        ({"seats": [{"seat": 9, "bets": [bet("player")]}]}, "no seat 9"),
        ({"seats": [{"seat": 2, "bets": [bet("tie")]}]}, "needs a base wager"),
        ({"seats": [{"seat": 2, "hand": "win", "wagers": [100]}]}, "only bets"),
        ({"banker": {"hand": "9s Kd"}}, "Give the coup"),
        ({"banker": {"seat": 0, "banks": [5000]}}, "no seat 0"),
        ({"banker": {"banks": [9000]}, "house": {"seat": 5, "co_bank": True}}, "No player banks"),
    ],
)
def test_what_no_baccarat_table_has_is_a_bad_request(changes, names):
    said = refused(baccarat, "tie", **changes)
    assert said.startswith("bad-request") and names in said


def test_entering_the_cards_prompts_each_third_card():
    game, taps = GAMES["baccarat"], ["5?", "K?", "9?", "4?", "9?", "4?"]
    drafts = [game.draft(taps[:count], Turn(game.options({}))) for count in (4, 5, 6)]
    assert str(drafts[0].hint) == "Player has 5 and draws: tap the third card"
    assert str(drafts[1].hint) == "Banker has 3 and draws: tap the third card"
    assert (drafts[2].finished, drafts[2].hand) == (True, "5? K? 9? / 9? 4? 4?")
