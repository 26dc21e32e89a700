"""What a learner is told of a house way is what the house way does."""

from random import Random

import pytest

from dealerassist.rules.banked.games import GAMES, tiles_chart, tiles_house_way_topics
from dealerassist.rules.banked.games.tiles_house_way import step_and_setting
from dealerassist.rules.tiles import TILES

TILES_GAME, DOUBLE_HAND = GAMES["pai-gow-tiles"], GAMES["double-hand-poker"]


def reason(game, pieces, **settings):
    options = game.options(settings)
    hand = game.read(pieces, options)
    return hand, " ".join(map(str, game.house_way_reason(hand, options)))


def step_for(pieces):
    return step_and_setting([TILES[each] for each in pieces.split()], "last")[0]


@pytest.mark.parametrize(("step", "hands"), tiles_house_way_topics.EXAMPLES.items())
def test_each_example_of_tiles_is_set_by_the_step_that_it_shows(step, hands):
    assert {step_for(hand) for hand in hands} == {step}


def test_the_lesson_shows_every_fixed_setting():
    def kind(pieces):
        codes = [TILES[each].code.replace("D", "T").replace("L7", "H7") for each in pieces.split()]
        return tuple(sorted(code.replace("L6", "H6") if "T" in codes else code for code in codes))

    fixed = {kind(hand) for hand, _, _ in tiles_chart.rows(None) if step_for(hand) == "fixed"}
    assert fixed == {kind(hand) for hand in tiles_house_way_topics.EXAMPLES["fixed"]}


def test_a_pair_of_tiles_is_split_only_where_its_reason_says_that_it_may_be():
    split = set()
    for tiles, high, _ in tiles_chart.rows(None):
        _, why = reason(TILES_GAME, tiles)
        if "pair together" in why and len({TILES[each].code for each in high.split()}) == 2:
            split.add(why.split(". ")[1].split(" with ")[0])
    assert split == {"Split Gee Joon", "Split Teens or Days", "Split 9s", "Split 8s", "Split 7s"}


@pytest.mark.parametrize(
    ("cards", "front", "starts"),
    [
        ("As Qh Td 8c 6d 4s 2h", "Qh Td", "No pair"),
        ("Ac Qc 9c 8c Jk 5s 2s", "5s 2s", "With at most one pair or one three of a kind, keep any straight or flush"),
        ("Qs Qh 5d 5c 9d 7s 2h", "5c 5d", "Two pairs"),
        ("9s 9h 9d Kc Kd 4s 2h", "Kc Kd", "Three pairs, or three of a kind with a pair"),
        ("As Ah Jk 9c 7d 4s 2h", "9c As", "Three of a kind"),
        ("7s 7h 7d 7c 3d 3s 3h", "3d 3s", "Four of a kind and another group"),
        ("As Ah Ad Ac Jk Ks Kh", "Kh Ks", "Five aces"),
    ],
)
def test_seven_cards_are_explained_by_their_own_row(cards, front, starts):
    hand, why = reason(DOUBLE_HAND, cards)
    assert why.startswith(starts)
    ranks = sorted("A" if card == "Jk" else card[0] for card in hand.arrangement.front)
    assert ranks == sorted(card[0] for card in front.split())


@pytest.mark.parametrize("joker", ["bug", "wild"])
def test_any_seven_cards_have_a_row_and_the_lessons_examples_are_of_theirs(joker):
    options = DOUBLE_HAND.options({"joker": joker})
    for example in DOUBLE_HAND.house_way_topics(options)[0].examples:
        assert reason(DOUBLE_HAND, example.pieces, joker=joker)[1].startswith(str(example.caption))
    luck, few_ranks = Random(1), [card for card in DOUBLE_HAND.supply(options) if card[0] in "AKQJ"]
    rows = {reason(DOUBLE_HAND, " ".join(luck.sample(few_ranks, 7)), joker=joker)[1].split(":")[0] for _ in range(2000)}
    assert {"Two sets of three", "Four of a kind and another group"} <= rows
