from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealerassist.common.messages import Sentences
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.tiles_house_way import foxwoods
from dealerassist.rules.tiles import SET, TILES, beats, strength

GAME = GAMES["pai-gow-tiles"]


def of(text, gee_joon="last"):
    return strength(*(TILES[tile] for tile in text.split()), gee_joon)


def test_the_house_way_against_itself_gives_the_exact_counts():
    hands = list(combinations(range(32), 4))
    splits = [foxwoods([SET[i] for i in hand], "last") for hand in hands]

    def those(test):
        """A set of the banker's hands, as the bits of one number."""
        return int("".join("01"[passes] for passes in test), 2)

    without = [those(tile not in hand for hand in hands) for tile in range(32)]
    high = {s: those(beats(s, b.high_strength) for b in splits) for s in {split.high_strength for split in splits}}
    low = {s: those(beats(s, b.low_strength) for b in splits) for s in {split.low_strength for split in splits}}
    counts = Counter()
    for (a, b, c, d), split in zip(hands, splits, strict=True):
        possible = without[a] & without[b] & without[c] & without[d]
        beaten_high, beaten_low = high[split.high_strength], low[split.low_strength]
        counts["win"] += (possible & beaten_high & beaten_low).bit_count()
        counts["push"] += (possible & (beaten_high ^ beaten_low)).bit_count()
        counts["lose"] += (possible & ~(beaten_high | beaten_low)).bit_count()

    assert (len(hands), len({tuple(SET[i].code for i in hand) for hand in hands})) == (35_960, 3620)
    assert counts == {"win": 216_954_384, "push": 295_368_216, "lose": 223_958_400}


def test_hands_rank_from_gee_joon_down_to_zero():
    ladder = ["1-2 2-4", "6-6 6-6", "1-1 1-1", "1-4 2-3", "6-6 3-6", "1-1 4-5", "6-6 2-6", "1-1 4-4", "6-6 1-6"]
    ladder += ["4-4 5-6", "1-2 3-3", "6-6 1-2", "4-4 2-6", "5-5 5-6", "5-5 4-6"]
    assert all(of(stronger) > of(weaker) for stronger, weaker in pairwise(ladder))


@pytest.mark.parametrize(
    ("player", "banker", "reason"),
    [
        ("4-4 5-5 / 1-2 1-3", "6-6 3-3 / 2-2 1-5", "both make 8; the banker's Teen outranks the Yun"),
        ("6-6 3-6 / 5-5 4-6", "1-3 1-4 / 2-2 1-5", "zero against zero is the banker's"),
        ("6-6 4-4 / 1-3 1-4", "6-6 2-6 / 2-2 1-5", "both make Teen Gong with a Teen, and a copy is the banker's"),
        ("1-2 2-4 / 1-3 1-4", "6-6 6-6 / 2-2 1-5", "Gee Joon pair beats the banker's Teen pair"),
    ],
)
def test_the_reason_can_be_read_aloud(player, banker, reason):
    options = GAME.options({})
    assert reason in str(
        Sentences(GAME.compare(GAME.read(player, options), GAME.read(banker, options), options)[0].reason)
    )


@given(st.permutations(SET), st.permutations(range(4)), st.sampled_from(["last", "split"]))
def test_the_house_way_keeps_its_tiles_whatever_their_order(shuffled, order, gee_joon):
    hand = shuffled[:4]
    split = foxwoods(hand, gee_joon)
    assert Counter(split.high + split.low) == Counter(hand)
    assert split.high_strength >= split.low_strength
    assert foxwoods([hand[i] for i in order], gee_joon) == split
