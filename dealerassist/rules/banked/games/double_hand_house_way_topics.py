"""The table of double_hand_house_way.py in words, for a lesson and to explain one setting."""

from collections.abc import Callable

from dealerassist.common.messages import Message, say
from dealerassist.rules.banked.games.double_hand_house_way import CardArrangement, Way, best_made, group_sizes
from dealerassist.rules.banked.games.topics import Example, Topic
from dealerassist.rules.cards import ACE, JOKER

_NO_PAIR = say("No pair: the second and third highest cards go in front.")
_ONE_PAIR = say("One pair: the two highest other cards go in front.")
_TWO_PAIRS = say(
    "Two pairs: to split them, put the lower in front. To keep them, put the two highest other cards there."
)
_THREE_PAIRS = say("Three pairs, or three of a kind with a pair: the highest pair goes in front.")
_THREE = say(
    "Three of a kind: the two highest other cards go in front. With three aces, one ace and the highest other card do."
)
_TWO_THREES = say("Two sets of three: a pair from the higher goes in front.")
_FOUR = say("Four of a kind: to split it, put two in front. To keep it, put the two highest other cards there.")
_FOUR_AND_MORE = say("Four of a kind and another group: a pair from the other group goes in front.")
_FIVE = say("Five aces: a pair of kings goes in front if there is one, and otherwise two aces.")
_MADE = say(
    "With at most one pair or one three of a kind, keep any straight or flush behind, with the best front that it "
    "leaves. But with a pair of tens to kings and an ace, keep the pair behind if that gives a better front."
)
_WILD = say(
    "A wild joker first joins the highest of the smallest groups. "
    "Then take the best front that leaves the back no weaker."
)
# By the sizes of a hand's groups of two or more. Each has a hand to show it.
_ROWS = {
    (): (_NO_PAIR, "As Qh Td 8c 6d 4s 2h"),
    (2,): (_ONE_PAIR, "8s 8h Kd Jc 6d 4s 2h"),
    (2, 2): (_TWO_PAIRS, "Qs Qh 5d 5c 9d 7s 2h"),
    (2, 2, 2): (_THREE_PAIRS, "Ks Kh 8d 8c 3d 3s 6h"),
    (3,): (_THREE, "9s 9h 9d Kc Jd 4s 2h"),
    (3, 3): (_TWO_THREES, "Js Jh Jd 4c 4d 4s 8h"),
    (4,): (_FOUR, "Qs Qh Qd Qc 9d 5s 2h"),
    (4, 2): (_FOUR_AND_MORE, "7s 7h 7d 7c 3d 3s Kh"),
    (5,): (_FIVE, "As Ah Ad Ac Jk 9s 4h"),
}
_SAME_ROW_AS = {(3, 2): (2, 2, 2), (3, 2, 2): (2, 2, 2), (4, 3): (4, 2), (5, 2): (5,)}


def splitting(way: Way) -> Message:
    """The part of the house way that a table's settings change."""

    def upward(rank: int) -> Message:
        return say("no rank") if rank > ACE else say("{rank:ranks} up", rank=rank)

    return say(
        "The house way is after Foxwoods. It always splits two pairs from {pairs}, and keeps lower ones with "
        "a king or ace in front (only an ace, from {with_ace}). It always splits four of a kind from {quads}, "
        "and from {without_king} with no king or ace.",
        pairs=upward(way.pairs_always_split),
        with_ace=upward(way.pairs_need_ace),
        quads=upward(way.quads_always_split),
        without_king=upward(way.quads_need_king),
    )


def reason(hand: CardArrangement, way: Way) -> list[Message]:
    cards = [*hand.front, *hand.back]
    sizes = group_sizes(cards, way)
    row, _ = _ROWS[_SAME_ROW_AS.get(sizes, sizes)]
    if row in (_TWO_PAIRS, _FOUR):
        why = [row, splitting(way)]
    elif row in (_NO_PAIR, _ONE_PAIR, _THREE) and best_made(cards, way):
        why = [_MADE]
    else:
        why = [row]
    return [*why, _WILD] if way.wild and JOKER in cards else why


def topic(way: Way, set_the_house_way: Callable[[str], str]) -> Topic:
    rows = [(row, cards) for row, cards in _ROWS.values() if not (way.wild and row is _FIVE)]
    examples = tuple(Example(set_the_house_way(cards), row) for row, cards in rows)
    return Topic(say("The house way"), splitting(way), examples, points=(_MADE, _WILD) if way.wild else (_MADE,))
