from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.rules import poker_strength, registry
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.double_hand_house_way import arrange, foxwoods
from dealerassist.rules.banked.games.double_hand_poker import way_of
from dealerassist.rules.cards import JOKER, RANKS, SUITS, shoe

GAME = GAMES["double-hand-poker"]
DECK = sorted(shoe(1, jokers=0))


def five_card_hands():
    """One hand of each sort that could rank differently, and how many hands are of that sort."""
    for size, joker in ((5, []), (4, [JOKER])):
        for ranks in combinations_with_replacement(RANKS, size):
            ways, flushes = prod(comb(4, n) for n in Counter(ranks).values()), 4 * (len(set(ranks)) == size)
            yield [rank + SUITS[i % 4] for i, rank in enumerate(ranks)] + joker, ways - flushes
            yield [rank + "s" for rank in ranks] + joker, flushes


@pytest.mark.parametrize(
    ("wild", "expected"),
    [
        (False, [1, 204, 828, 4368, 7804, 20_532, 63_360, 138_600, 1_215_024, 1_418_964]),
        (True, [13, 204, 3120, 6552, 7804, 20_532, 137_280, 123_552, 1_268_088, 1_302_540]),
    ],
)
def test_the_five_card_counts(wild, expected):
    counts = Counter()
    for cards, ways in five_card_hands():
        if ways:
            counts[poker_strength.strength(cards, wild, False)[0]] += ways
    assert counts.total() == 2_869_685
    assert [counts[kind] for kind in reversed(range(10))] == expected


@st.composite
def hands(draw, joker=st.booleans()):  # noqa: B008
    """Often from few ranks or few suits, so that quads, straights and flushes are common."""
    ranks = draw(st.sets(st.sampled_from(RANKS), min_size=2))
    few = [card for card in DECK if card[0] in ranks]
    if len(ranks) > 3 and draw(st.booleans()):
        few = [card for card in few if card[1] in "sh"]
    cards = draw(st.permutations(few))[:7]
    return draw(st.permutations([*cards[:6], JOKER] if draw(joker) else cards))


FROM = st.sampled_from([*RANKS, "never"])
WAYS = st.fixed_dictionaries(
    {"joker": st.sampled_from(["bug", "wild"]), "wheel": st.sampled_from(["lowest", "second"])},
    optional=dict.fromkeys(["pairs_always_split", "pairs_need_ace", "quads_always_split", "quads_need_king"], FROM),
).map(lambda given: way_of(GAME.options(given)))


@settings(max_examples=1500)
@given(hands(), WAYS)
def test_no_house_way_fouls_loses_a_card_or_depends_on_order(cards, way):
    chosen = foxwoods(cards, way)
    assert not chosen.foul
    assert (len(chosen.front), sorted(chosen.front + chosen.back)) == (2, sorted(cards))
    assert foxwoods(reversed(cards), way) == chosen


@settings(max_examples=600)
@given(hands(joker=st.just(True)), WAYS)
def test_no_other_split_of_a_wild_hand_is_better_in_both_hands(cards, way):
    way = way._replace(wild=True)
    chosen = foxwoods(cards, way)
    for front in combinations(cards, 2):
        other = arrange(front, [card for card in cards if card not in front], way)
        assert not (other.front_strength > chosen.front_strength and other.back_strength > chosen.back_strength)


@pytest.mark.parametrize(
    ("options", "hand", "front"),
    [
        ({}, "9s 9h 4d 4c Ks 7h 2c", "4d 4c"),
        ({"pairs_need_ace": "T"}, "9s 9h 4d 4c Ks 7h 2c", "Ks 7h"),
        ({"pairs_always_split": "2"}, "5s 5h 4d 4c As 7h 9c", "4d 4c"),
        ({"quads_always_split": "never"}, "Qs Qh Qd Qc As 7h 2c", "As 7h"),
        ({"quads_need_king": "2"}, "3s 3h 3d 3c Qs 7h 9c", "3s 3h"),
        ({"joker": "wild"}, "Jk Ks 9h 7d 4c 3s 2h", "9h 7d"),
        ({"joker": "wild"}, "Jk Ks 9h 9d 4c 3s 2h", "9h 9d"),
        ({}, "Jk As Ah Ad Ac Ks Kh", "Ks Kh"),
    ],
)
def test_a_rooms_thresholds_and_the_wild_joker(options, hand, front):
    assert GAME.read(hand, GAME.options(options)).text.split(" / ")[1] == front


def ruled(player, banker):
    seats = [{"seat": 2, "hand": player, "wagers": [100]}]
    return registry.answer({"game": GAME.id, "dice": 9, "banker": {"hand": banker}, "seats": seats})


def test_a_players_foul_hand_loses_and_the_bankers_is_reset_and_both_are_flagged():
    answer = ruled("9s 7h 5d 3c 2s / A♠ A♥", "Qs Jh 8d 6c 4s / Ks Kh")
    assert (answer["settlements"][0]["outcome"], answer["banker"]["hand"]) == ("lose", "Ks Kh 8d 6c 4s / Qs Jh")
    assert answer["flags"] == [{"flag": "foul-hand", "seat": 1}, {"flag": "foul-hand", "seat": 2}]


def test_an_equal_front_is_no_foul_and_the_reason_names_the_kicker_and_the_copy():
    reason = ruled("8s 8h Kd 3c 2s / 8d 8c", "As Ah Qd 3d 2h / 7s 7h")["settlements"][0]["reason"]
    assert reason.endswith("Front: pair of eights beats the banker's pair of sevens.")
    assert ruled("8s 8h Kd 3c 2s / 7d 6c", "8d 8c Qd 3d 2h / 7s 6h")["settlements"][0]["reason"] == (
        "Back: both have pair of eights; the player's king outranks the queen. "
        "Front: both have seven-six, and a copy is the banker's."
    )
