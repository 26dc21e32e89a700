"""Chinese Poker: every two players settle, row by row."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.refusal import Refusal
from dealerassist.rules import poker_strength
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.rules.cards import RANKS, shoe
from dealerassist.rules.poker import pieces
from dealerassist.rules.poker.ranking import Ranking

ID = "chinese-poker"
DECK, _RANKING = shoe(1, 0), Ranking()
_ROWS = {"front": 3, "middle": 5, "back": 5}
_BONUSES = (
    {poker_strength.TRIPS: 3},
    {poker_strength.FULL_HOUSE: 2, poker_strength.QUADS: 8, poker_strength.STRAIGHT_FLUSH: 10},
    {poker_strength.QUADS: 4, poker_strength.STRAIGHT_FLUSH: 5},
)
_AUTOMATIC = {"three flushes": 3, "three straights": 3, "six pairs": 3, "the Dragon": 13}  # the best last


class ChineseSeatSchema(Schema):
    seat = whole(1, 5, required=True)
    hand = text(1000, "`front / middle / back`, or unset for an automatic win.", least=0, required=True)


class ChineseRequestSchema(Schema):
    game = fields.String(required=True, metadata={"enum": [ID]})
    point = cents(1, required=True)
    limits = fields.Nested(LimitsSchema)
    button = whole(1, 5)
    seats = Several(fields.Nested(ChineseSeatSchema), 2, 4, required=True)


@dataclass(frozen=True, slots=True)
class SetHand:
    cards: list[str]
    rows: tuple[poker_strength.Strength, ...] = ()
    automatic: str | None = None

    @property
    def foul(self) -> bool:
        return bool(self.rows) and not self.rows[0] < self.rows[1] <= self.rows[2]

    def __str__(self) -> str:
        return self.automatic or "; ".join(map(poker_strength.name, self.rows)) + (": foul" if self.foul else "")


def rule(data: dict[str, Any]) -> dict[str, Any]:
    given = load(ChineseRequestSchema(), data)
    pieces.require_distinct_seats([seat["seat"] for seat in given["seats"]])
    if limits := given.get("limits"):
        limits.check()
        limits.check_chips(given["point"], "A point")
    hands = {seat["seat"]: read_hand(seat["hand"], f"Seat {seat['seat']}") for seat in given["seats"]}
    if given.get("button") in hands:
        raise Refusal("bad-request", f"Seat {given['button']} holds the button, and sits out.")
    pieces.require_supply(((f"Seat {seat}", hand.cards) for seat, hand in hands.items()), DECK)
    nets, payments = dict.fromkeys(hands, 0), []
    for one, other in combinations(hands, 2):
        if net := (_won(hands[one], hands[other]) - _won(hands[other], hands[one])) * given["point"]:
            nets[one], nets[other] = nets[one] + net, nets[other] - net
            payer, paid = (other, one) if net > 0 else (one, other)
            payments.append({"from": payer, "to": paid, "cents": abs(net), "reason": _why(hands[paid], hands[payer])})
    return {
        "awards": [{"seat": seat, "cents": net, "reason": str(hands[seat])} for seat, net in nets.items()],
        "payments": payments,
        "flags": [{"flag": "foul-hand", "seat": seat} for seat, hand in hands.items() if hand.foul],
    }


def _won(hand: SetHand, other: SetHand) -> int:
    if hand.automatic or other.automatic:
        order = [None, *_AUTOMATIC]
        return _AUTOMATIC[hand.automatic or ""] if order.index(hand.automatic) > order.index(other.automatic) else 0
    rows = zip(hand.rows, other.rows, _BONUSES, strict=True)
    return 0 if hand.foul else sum(1 + bonus.get(a[0], 0) for a, b, bonus in rows if a > b or other.foul)


def _why(hand: SetHand, other: SetHand) -> str:
    if hand.automatic:
        return f"{hand.automatic}, for {_won(hand, other)} points"

    def rows(one: SetHand, against: SetHand) -> str:
        each = zip(_ROWS, one.rows, against.rows, _BONUSES, strict=True)
        won = [(row, bonus.get(a[0], 0)) for row, a, b, bonus in each if not one.foul and (a > b or against.foul)]
        return ", ".join(row + f" +{bonus}" * bool(bonus) for row, bonus in won)

    lost = rows(other, hand)
    return f"{'a foul hand: ' * other.foul}{rows(hand, other)}{f'; less {lost}' if lost else ''}"


def read_hand(written: str, whose: str) -> SetHand:
    rows = [pieces.read_cards(row, whose, DECK) for row in written.split("/")]
    cards = [card for row in rows for card in row]
    pieces.require_count(cards, whose, 13, 13)
    pieces.require_supply([(whose, cards)], DECK)
    if len(rows) == 1:
        return SetHand(cards, automatic=_automatic(cards, whose))
    if [*map(len, rows)] != [*_ROWS.values()]:
        raise pieces.impossible(whose, "write it as front / middle / back, of 3, 5 and 5 cards.")
    return SetHand(cards, tuple(map(_RANKING.high, rows)))


def _automatic(cards: list[str], whose: str) -> str:
    ranks, suits = Counter(card[0] for card in cards), Counter(card[1] for card in cards)
    line = f"A{RANKS}"
    runs = ([line[start : start + size] for start in range(len(line) - size + 1)] for size in _ROWS.values())
    if len(ranks) == 13:
        return "the Dragon"
    if sum(count // 2 for count in ranks.values()) == 6:
        return "six pairs"
    if any(Counter("".join(three)) == ranks for three in product(*runs)):
        return "three straights"
    if sorted(suits.values()) in ([3, 5, 5], [5, 8], [3, 10]):
        return "three flushes"
    raise pieces.impossible(whose, "it is no automatic win, so set it as front / middle / back.")
