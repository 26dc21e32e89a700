"""Fortune: the best poker hand in a seat's seven cards, with Envy for the other seats' hands."""

from collections.abc import Sequence

from dealerassist.common.messages import say
from dealerassist.rules.banked.bets.base import BonusBet, Hands, Made, PayTable, Shown, exactly
from dealerassist.rules.banked.games.seven_cards import group_sizes, has_flush, has_run, has_straight, ranks_by_suit
from dealerassist.rules.cards import ACE, JOKER, KING, RANK

_ROYAL = set(range(10, ACE + 1))
_MATCH = {KING, RANK["Q"]}
_A_STRAIGHT_FLUSH = ("straight-flush", "flush", "straight")


def lines_of(cards: Sequence[str]) -> list[str]:
    jokers = cards.count(JOKER)
    suits = ranks_by_suit(cards)
    most, second, third, *_ = [*group_sizes(cards), 0]
    royals = [ranks for ranks in suits if len(ranks & _ROYAL) + jokers >= 5]
    has_seven = any(has_run(ranks, 7, jokers) for ranks in suits)
    makes = {
        "seven-card-straight-flush": has_seven and not jokers,
        "royal-and-match": bool(royals) and any(ranks >= _MATCH for ranks in suits if ranks not in royals),
        "seven-card-straight-flush-joker": has_seven and bool(jokers),
        "five-aces": most == 5,
        "royal-flush": bool(royals),
        "straight-flush": any(has_run(ranks, 5, jokers) for ranks in suits),
        "four-of-a-kind": most >= 4,
        "full-house": most >= 3 and second >= 2,
        "flush": has_flush(cards),
        "three-of-a-kind": most >= 3,
        "straight": has_straight(cards),
        "three-pair": third >= 2,
    }
    return [line for line, is_made in makes.items() if is_made]


class Fortune(BonusBet):
    games = ("double-hand-poker",)
    name = say("Fortune")
    rule = say(
        "It is paid on the seat's seven cards, however they are set. The joker is an ace, or fills a straight or flush."
    )
    lines = {
        "seven-card-straight-flush": say("7-card straight flush"),
        "royal-and-match": say("Royal and match"),
        "seven-card-straight-flush-joker": say("7-card straight flush, joker"),
        "five-aces": say("Five aces"),
        "royal-flush": say("Royal flush"),
        "straight-flush": say("Straight flush"),
        "four-of-a-kind": say("Four of a kind"),
        "full-house": say("Full house"),
        "flush": say("Flush"),
        "three-of-a-kind": say("Three of a kind"),
        "straight": say("Straight"),
        "three-pair": say("Three pair"),
    }
    shows = dict.fromkeys(lines, Shown("seat", "ace-high", False))
    implies = {
        "seven-card-straight-flush": _A_STRAIGHT_FLUSH,
        "royal-and-match": ("royal-flush", *_A_STRAIGHT_FLUSH),
        "seven-card-straight-flush-joker": _A_STRAIGHT_FLUSH,
        "five-aces": ("four-of-a-kind", "three-of-a-kind"),
        "royal-flush": _A_STRAIGHT_FLUSH,
        "straight-flush": _A_STRAIGHT_FLUSH,
        "four-of-a-kind": ("three-of-a-kind",),
        "full-house": ("three-of-a-kind",),
    }
    common = PayTable(
        "fortune",
        pays={
            "seven-card-straight-flush": (8000, 1),
            "royal-and-match": (2000, 1),
            "seven-card-straight-flush-joker": (1000, 1),
            "five-aces": (400, 1),
            "royal-flush": (150, 1),
            "straight-flush": (50, 1),
            "four-of-a-kind": (25, 1),
            "full-house": (5, 1),
            "flush": (4, 1),
            "three-of-a-kind": (3, 1),
            "straight": (2, 1),
        },
        envy={
            "seven-card-straight-flush": 500_000,
            "royal-and-match": 100_000,
            "seven-card-straight-flush-joker": 50_000,
            "five-aces": 25_000,
            "royal-flush": 5000,
            "straight-flush": 2000,
            "four-of-a-kind": 500,
        },
        envy_from=500,
    )

    def made(self, hands: Hands) -> Made:
        return exactly(*lines_of(hands.seat.pieces)) if hands.seat else self.not_known
