"""Chinese Poker: every two players settle, row by row."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.messages import Message, Sentences, Wording, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules import poker_strength
from dealerassist.rules.banked.answer import Flag
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.rules.cards import RANKS, shoe
from dealerassist.rules.poker import pieces
from dealerassist.rules.poker.answer import Award, Payment, PokerRuling
from dealerassist.rules.poker.ranking import Ranking

ID = "chinese-poker"
DECK = shoe(decks=1, jokers=0)
_RANKING = Ranking()
_ROWS = {"front": 3, "middle": 5, "back": 5}
_BONUSES = (
    {poker_strength.TRIPS: 3},
    {poker_strength.FULL_HOUSE: 2, poker_strength.QUADS: 8, poker_strength.STRAIGHT_FLUSH: 10},
    {poker_strength.QUADS: 4, poker_strength.STRAIGHT_FLUSH: 5},
)
_THREE_FLUSHES = logged("three-flushes", "three flushes")
_THREE_STRAIGHTS = logged("three-straights", "three straights")
_SIX_PAIRS = logged("six-pairs", "six pairs")
# Translators: in Chinese Poker, one card of each rank.
_DRAGON = logged("dragon", "the Dragon")
_AUTOMATIC = {_THREE_FLUSHES: 3, _THREE_STRAIGHTS: 3, _SIX_PAIRS: 3, _DRAGON: 13}  # their points, with the best last

# Translators: the three rows of a Chinese Poker hand.
_ROW_NAMES = (logged("front-row", "front"), logged("middle-row", "middle"), logged("back-row", "back"))
_SET = logged("set-rows", "{rows:semicolons}")
_FOUL = logged("foul-rows", "{rows:semicolons}: foul")
_AUTOMATIC_WIN = logged("automatic-win", "{hand}, for {points} points")
_WITH_BONUS = logged("row-bonus", "{row} +{bonus}")
_ROWS_WON = logged("rows-won", "{won:commas}")
_ROWS_WON_AND_LOST = logged("rows-won-and-lost", "{won:commas}; less {lost:commas}")
# Translators: what a player wins because the other player's hand is foul.
_AGAINST_A_FOUL = logged("against-a-foul", "a foul hand: {won:commas}")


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
class ChineseHand:
    cards: list[str]
    rows: tuple[poker_strength.Strength, ...] = ()
    automatic: Wording | None = None

    @property
    def foul(self) -> bool:
        return bool(self.rows) and not self.rows[0] < self.rows[1] <= self.rows[2]

    @property
    def makes(self) -> Message:
        if self.automatic:
            return self.automatic()
        return (_FOUL if self.foul else _SET)(rows=[*map(poker_strength.name, self.rows)])


def rule(data: dict[str, Any]) -> PokerRuling:
    given = load(ChineseRequestSchema(), data)
    pieces.require_distinct_seats([seat["seat"] for seat in given["seats"]])
    if limits := given.get("limits"):
        limits.check()
        limits.check_chips(given["point"], say("A point"))
    hands = {seat["seat"]: read_hand(seat["hand"], pieces.seat_name(seat["seat"])) for seat in given["seats"]}
    if given.get("button") in hands:
        raise Refusal("bad-request", say("Seat {seat} holds the button, and sits out.", seat=given["button"]))
    pieces.require_supply(((pieces.seat_name(seat), hand.cards) for seat, hand in hands.items()), DECK)
    nets = dict.fromkeys(hands, 0)
    payments = []
    for one, other in combinations(hands, 2):
        points = _won(hands[one], hands[other]) - _won(hands[other], hands[one])
        if net := points * given["point"]:
            nets[one] += net
            nets[other] -= net
            payer, paid = (other, one) if net > 0 else (one, other)
            payments.append(Payment(payer, paid, abs(net), _why(hands[paid], hands[payer])))
    return PokerRuling(
        awards=tuple(Award(seat, net, Sentences([hands[seat].makes])) for seat, net in nets.items()),
        payments=tuple(payments),
        flags=tuple(Flag("foul-hand", seat) for seat, hand in hands.items() if hand.foul),
    )


def _rows_won(hand: ChineseHand, other: ChineseHand) -> list[tuple[int, int]]:
    """The place of each row that this hand wins, with its bonus."""
    if hand.foul:
        return []
    rows = enumerate(zip(hand.rows, other.rows, strict=True))
    return [(row, _BONUSES[row].get(mine[0], 0)) for row, (mine, theirs) in rows if mine > theirs or other.foul]


def _won(hand: ChineseHand, other: ChineseHand) -> int:
    if not (hand.automatic or other.automatic):
        return sum(1 + bonus for _, bonus in _rows_won(hand, other))
    order = [None, *_AUTOMATIC]
    if hand.automatic and order.index(hand.automatic) > order.index(other.automatic):
        return _AUTOMATIC[hand.automatic]
    return 0


def _why(hand: ChineseHand, other: ChineseHand) -> Message:
    if hand.automatic:
        return _AUTOMATIC_WIN(hand=hand.automatic(), points=_won(hand, other))

    def named(rows: list[tuple[int, int]]) -> list[Message]:
        return [_WITH_BONUS(row=_ROW_NAMES[row](), bonus=bonus) if bonus else _ROW_NAMES[row]() for row, bonus in rows]

    won = named(_rows_won(hand, other))
    lost = named(_rows_won(other, hand))
    if other.foul:
        return _AGAINST_A_FOUL(won=won)
    return _ROWS_WON_AND_LOST(won=won, lost=lost) if lost else _ROWS_WON(won=won)


def read_hand(written: str, whose: Message | str) -> ChineseHand:
    rows = [pieces.read_cards(row, whose, DECK) for row in written.split("/")]
    cards = [card for row in rows for card in row]
    pieces.require_count(cards, whose, 13, 13)
    pieces.require_supply([(whose, cards)], DECK)
    if len(rows) == 1:
        if not (automatic := _automatic(cards)):
            raise pieces.impossible(whose, say("it is no automatic win, so set it as front / middle / back."))
        return ChineseHand(cards, automatic=automatic)
    if [*map(len, rows)] != [*_ROWS.values()]:
        raise pieces.impossible(whose, say("write it as front / middle / back, of 3, 5 and 5 cards."))
    return ChineseHand(cards, tuple(map(_RANKING.high, rows)))


def as_automatic_win(cards: list[str]) -> Message | None:
    """What 13 cards would be if they were left unset, with the points."""
    automatic = _automatic(cards)
    return _AUTOMATIC_WIN(hand=automatic(), points=_AUTOMATIC[automatic]) if automatic else None


def _automatic(cards: list[str]) -> Wording | None:
    ranks = Counter(card[0] for card in cards)
    suits = Counter(card[1] for card in cards)
    line = f"A{RANKS}"
    runs = ([line[start : start + size] for start in range(len(line) - size + 1)] for size in _ROWS.values())
    if len(ranks) == 13:
        return _DRAGON
    if sum(count // 2 for count in ranks.values()) == 6:
        return _SIX_PAIRS
    if any(Counter("".join(three)) == ranks for three in product(*runs)):
        return _THREE_STRAIGHTS
    if sorted(suits.values()) in ([3, 5, 5], [5, 8], [3, 10]):
        return _THREE_FLUSHES
    return None
