"""Put-and-Take: the button banks, and players pay and collect as its cards match theirs."""

from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.messages import Sentences, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.poker import pieces
from dealerassist.rules.poker.answer import Award, Payment, PokerRuling
from dealerassist.rules.poker.variant import SEATS, Variant

_ANTE = 1  # in chips

_PUTS_AND_TAKES = logged("puts-and-takes", "In chips: antes 1, puts {puts} and takes {takes}.")
_BANKS = logged("banks", "Banks.")


class PutAndTakeSeatSchema(Schema):
    seat = whole(1, SEATS, required=True)
    hand = text(1000, least=0, required=True)


class PutAndTakeRequestSchema(Schema):
    game = fields.String(required=True)
    file = fields.String(metadata={"description": "For a game that is not ours, the text of its file."})
    point = cents(1, "What one chip is worth.", required=True)
    button = whole(1, SEATS, "The banker, who has no hand.", required=True)
    board = text(1000, "The put cards and then the take cards, in the order turned.", least=0, required=True)
    seats = Several(fields.Nested(PutAndTakeSeatSchema), 1, SEATS - 1, required=True)


def rule(game: Variant, data: dict[str, Any]) -> PokerRuling:
    given = load(PutAndTakeRequestSchema(), data)
    rates = game.put_and_take
    banker = given["button"]
    point = given["point"]
    seats = [seat["seat"] for seat in given["seats"]]
    if banker in seats:
        raise Refusal("bad-request", say("Seat {seat} holds the button and banks, so it has no hand.", seat=banker))
    pieces.require_distinct_seats(seats)
    board = pieces.read_cards(given["board"], pieces.THE_BOARD, game.deck)
    pieces.require_count(board, pieces.THE_BOARD, game.board, game.board)
    held = {s["seat"]: pieces.read_cards(s["hand"], pieces.seat_name(s["seat"]), game.deck) for s in given["seats"]}
    hands = [(pieces.seat_name(seat), cards) for seat, cards in held.items()]
    pieces.require_supply([(pieces.THE_BOARD, board), *hands], game.deck)
    awards = []
    for seat, cards in held.items():
        pieces.require_count(cards, pieces.seat_name(seat), game.cards, game.cards)
        put = _chips_matched(cards, board[: len(rates)], rates)
        take = _chips_matched(cards, board[len(rates) :], rates)
        awards.append(Award(seat, (take - put - _ANTE) * point, Sentences([_PUTS_AND_TAKES(puts=put, takes=take)])))
    payments = [
        Payment(banker, award.seat, award.cents) if award.cents > 0 else Payment(award.seat, banker, -award.cents)
        for award in awards
        if award.cents
    ]
    banks = Award(banker, -sum(award.cents for award in awards), Sentences([_BANKS()]))
    return PokerRuling(awards=(*awards, banks), payments=tuple(payments))


def _chips_matched(hand: list[str], turned: list[str], rates: tuple[int, ...]) -> int:
    """Each turned card has a rate, which counts once if the hand holds its rank."""
    ranks = {card[0] for card in hand}
    return sum(rate for rate, card in zip(rates, turned, strict=True) if card[0] in ranks)
