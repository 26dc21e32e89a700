"""Super Pan Nine and the two blackjack games."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Turn

PAN, BJ, NO_BUST = "super-pan-nine", "blackjack-22", "no-bust-blackjack"


def test_pan_nines_exact_figures():
    game = GAMES[PAN]
    options, shoe = game.options({}), {"K?": 96} | dict.fromkeys(["A?", "2?", "3?", "4?", "5?", "6?"], 32)
    assert sum(game.supply(options).values()) == sum(shoe.values())
    orders = Counter()
    for dealt in product(shoe, repeat=3):
        stands = game.advise(game.read(" ".join(dealt), options))[1]
        orders.update(tuple(sorted((*dealt, *drawn))) for drawn in ([()] if stands else [(card,) for card in shoe]))
    hands = {cards: game.read(" ".join(cards), options) for cards in orders}
    chances = Counter()
    for mine, theirs in product(orders, repeat=2):
        ways = prod(perm(shoe[card], count) for card, count in Counter(mine + theirs).items())
        chance = Fraction(orders[mine] * orders[theirs] * ways, perm(288, len(mine + theirs)))
        chances[game.compare(hands[mine], hands[theirs], options)[0].outcome] += chance
    assert chances.total() == 1
    assert [round(float(chances[o]), 6) for o in ("win", "lose", "push")] == [0.440346, 0.440346, 0.119307]


def ruled(game, banker, *hands, wagers=(1000,), banks="house", options=None, **more):
    seats = [{"seat": seat, "hand": hand, "wagers": list(wagers), **more} for seat, hand in enumerate(hands, 2)]
    request = {"game": game, "options": options or {}, "limits": {"chip": 100}, "seats": seats}
    request |= {"banker": {"hand": banker, "banks": banks}} | ({"dice": 10} if GAMES[game].dice else {})
    return registry.answer(request)["settlements"]


@pytest.mark.parametrize(
    ("game", "banker", "player", "outcome", "reason"),
    [
        (BJ, "9c 9s", "Th 8d", "lose", "18 against 18: the banker takes this tie."),
        (BJ, "As 7s", "Jk 7d", "win", "19 beats the banker's 18."),
        (BJ, "Ts 9s", "Jk Jk", "lose", "14 loses to the banker's 19."),
        (BJ, "As Ad", "Jk Kd", "push", "Two naturals push."),
        (BJ, "Ts 6s 7s", "Td 6d 8d", "lose", "24 against 23, both over: the banker is closer."),
        (BJ, "Ts 2s", "Jk Kd", "win", "A natural wins, and pays even money."),
        (BJ, "T? 9?", "T? 2? T? A?", "lose", "23 is over, and the banker has 19."),
        (NO_BUST, "Ts 6s 8s", "Td 6d 7d", "push", "23 against 24, both over: the player is closer, so it pushes."),
        (NO_BUST, "Ts 6s 7s", "Td 6d 7d", "lose", "23 against 23, both over: the banker takes the tie."),
        (NO_BUST, "Jk 5s", "2d 3d", "lose", "5 loses to the banker's 21."),
        (NO_BUST, "As 6s Ts", "2d Jk", "win", "21 beats the banker's 17."),
        (PAN, "Ks 4d Js", "6s 6d 3c 4c", "win", "9 beats the banker's 4."),
    ],
)
def test_each_result_is_explained(game, banker, player, outcome, reason):
    assert [(row["outcome"], row["reason"]) for row in ruled(game, banker, player)] == [(outcome, reason)]


@pytest.mark.parametrize(
    ("game", "banker", "player", "code", "cause"),
    [
        (BJ, "Ts 8s 2s", "Td 9d", "illegal-draw", "18: the banker must stand, but drew"),
        (BJ, "As Ad", "Td 5d 2c", "illegal-draw", "the banker has a natural"),
        (BJ, "As Ad", "8d 5d | 8c 2c", "illegal-draw", "nobody splits"),
        (BJ, "Ts 9s", "Jk Td 2c", "illegal-draw", "it is a natural"),
        (BJ, "Ts 9s", "Jk Td +2c", "illegal-draw", "it is a natural"),
        (BJ, "Ts 9s", "Td 5d 8c 2c", "illegal-draw", "23: the player must stand"),
        (BJ, "Ts 9s", "Jk 5d | 2c 5c", "illegal-draw", "Only a pair"),
        (BJ, "Ts 9s", "8d 5d | 8c 5c | 8h 5h | 8s 5s", "illegal-draw", "at most 3"),
        (BJ, "Ts 9s", "5d 6d +2c 2d", "illegal-draw", "exactly one more"),
        (BJ, "5s 6s +9s", "Td 9d", "illegal-draw", "neither splits nor doubles"),
        (BJ, "Ts 9s", "natural | win", "illegal-draw", "never split"),
        (BJ, "Ts 9s", "8d | 8c 5c", "impossible-hand", "has 1"),
        (BJ, "Ts 9s", "win | 8c 5c", "impossible-hand", "not a card"),
        (BJ, "Ts 9s", " ".join(["As"] * 9), "impossible-hand", "9 of the As"),
        (NO_BUST, "Ts 9s", "5d 6d", "illegal-draw", "11: the player must draw, but stood"),
        (NO_BUST, "Ts 9s", "Ad 9d 2c", "illegal-draw", "Soft 20: the player must stand"),
        (NO_BUST, "As 6s", "Td 9d", "illegal-draw", "Soft 17: the banker must draw"),
        (NO_BUST, "Jk 9s", "5d 6d 2c", "illegal-draw", "up card is a joker"),
        (NO_BUST, "Ts 9s", "+win", "illegal-draw", "no splits or doubles"),
        (PAN, "Ks 4d 3s 2c", "6s 6d 3c", "illegal-draw", "7: the banker must stand"),
        (PAN, "Ks 4d 3s", "6s 6d Jk", "impossible-hand", "without the joker"),
        (PAN, "Ks 4d 3s", "6s 6d T?", "impossible-hand", "without the tens"),
        (PAN, "Ks 4d 3s", "natural", "impossible-hand", "no naturals"),
    ],
)
def test_what_the_rules_forbid_is_refused_with_its_cause(game, banker, player, code, cause):
    with pytest.raises(Refusal) as refused:
        ruled(game, banker, player)
    assert (refused.value.code, cause in refused.value.detail) == (code, True), refused.value.detail


def test_cards_with_no_suit_still_come_from_the_shoe():
    with pytest.raises(Refusal, match="5 of the kings"):
        ruled(PAN, "K? K? 6?", "Ks K? K?", options={"decks": 1})


def test_a_backliner_who_does_not_follow_rides_on_the_first_hand_for_the_original_amount():
    rows = ruled(BJ, "Ts 9s", "8d 3d +Tc | 8c Kc", wagers=[1000, 500, 300], not_following=[2])
    assert [(r["hand"], r["spot"], r["net"]) for r in rows] == [
        *((1, 1, 2000), (1, 2, 500), (1, 3, 600), (2, 1, -1000), (2, 3, -300))
    ]


def test_a_premium_is_rounded_down_to_the_chip_and_draws_on_the_bank_for_all_of_it():
    rows = ruled(BJ, "Ts 9s", "natural", "As Ad", wagers=[500], banks=[1200], options={"natural_pays": [3, 2]})
    assert [(row["net"], row["cover"]) for row in rows] == [(700, "full"), (500, "partial")]


@settings(max_examples=400)
@given(st.sampled_from([PAN, BJ, NO_BUST]), st.data())
def test_the_picker_leads_only_to_hands_that_the_ruling_takes(name, data):
    game = GAMES[name]
    options = game.options({})
    cards = st.sampled_from(sorted({card[0] + "?" if card != "Jk" else card for card in game.supply(options)}))

    def pick(turn):
        taps = []
        while not (draft := game.draft(taps, turn)).finished:
            if draft.choices and data.draw(st.booleans()):
                taps.append(data.draw(st.sampled_from(draft.choices))[1])
            elif draft.hand and data.draw(st.booleans()):
                break
            else:
                taps.append(data.draw(cards | st.sampled_from(["4?", "6?"])))
        return draft.hand

    banker = pick(Turn(options, is_banker=True))
    player = pick(Turn(options, banker=game.read(banker, options)))
    assert len(ruled(name, banker, player)) == player.count("|") + 1
