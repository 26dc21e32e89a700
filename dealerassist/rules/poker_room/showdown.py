"""A pot game's ruling: each pot, decided on its own."""

from collections.abc import Iterator
from typing import Any

from marshmallow import Schema, fields

from dealerassist.rules.limits import Limits
from dealerassist.rules.money import dollars
from dealerassist.rules.poker_room import pots
from dealerassist.rules.poker_room.hands import Hand, wild_for_all
from dealerassist.rules.poker_room.pieces import need_count, need_distinct_seats, need_supply, read_cards
from dealerassist.rules.poker_room.variant import IDS, Variant
from dealerassist.rules.reading import Several, cents, load, text, whole
from dealerassist.rules.refusal import Refusal
from dealerassist.rules.request_schema import LimitsSchema

SEATS = 10
Json = dict[str, Any]
_NOT_SHOWN = ("win", "unread")


class PotSeatSchema(Schema):
    seat = whole(1, SEATS, required=True)
    put_in = cents(1, required=True)
    hand = text(1000, "Left out for a seat that folded. The last player left may give `win`.", least=0)


class PotRequestSchema(Schema):
    game = fields.String(required=True, metadata={"enum": IDS})
    limits = fields.Nested(LimitsSchema)
    collection = cents()
    dead = cents(0, "Chips in the main pot that nobody has to match, such as a big blind's ante.")
    button = whole(1, SEATS, "In board and draw games, odd chips go from the seat after it.")
    board = text(1000, least=0)
    up_cards = text(1000, "In the Follow games, every face-up card in the order dealt.", least=0)
    seats = Several(fields.Nested(PotSeatSchema), 2, SEATS, required=True)


_SCHEMA = PotRequestSchema()


def rule(game: Variant, data: Json) -> Json:
    given = load(_SCHEMA, data)
    limits, put_in = given.get("limits", Limits()), {seat["seat"]: seat["put_in"] for seat in given["seats"]}
    need_distinct_seats([seat["seat"] for seat in given["seats"]])
    limits.check()
    for seat, amount in put_in.items():
        limits.check_chips(amount, f"What seat {seat} put in")
    if given.get("dead"):
        limits.check_chips(given["dead"], "The dead money")
    hands = _hands(game, given)
    middle = pots.gather(put_in, hands, given.get("collection", 0), given.get("dead", 0))
    decided: list[Json] = [
        {
            "cents": pot.cents,
            "seats": pot.seats,
            "winners": [*_winners(game, pot, hands, limits.chip, given.get("button"))],
        }
        for pot in middle.pots
    ]
    awards = []
    for seat in put_in:
        back, reasons = middle.returned.get(seat, 0), []
        won = [(number, w) for number, pot in enumerate(decided) for w in pot["winners"] if w["seat"] == seat]
        for number, winner in won:
            pot = f"side pot {number}" if number else "the main pot" if len(decided) > 1 else "the pot"
            reasons.append(f"{dollars(winner['cents'])} of {pot}: {winner['reason']}.")
        reasons += [f"{dollars(back)} that nobody matched goes back."] if back else []
        total = back + sum(winner["cents"] for _, winner in won)
        awards.append(
            {"seat": seat, "cents": total, "reason": " ".join(reasons) or ("Loses." if seat in hands else "Folded.")}
        )
    return {"awards": awards, "pots": decided, "collection": middle.collection}


def _hands(game: Variant, given: Json) -> dict[int, Hand]:
    shown = {seat["seat"]: seat["hand"] for seat in given["seats"] if "hand" in seat}
    contested = len(shown) > 1
    if not shown:
        raise Refusal("bad-request", "Every seat has folded. Give the last one left a hand, or `win`.")
    if "up_cards" in given and not game.follow:
        raise Refusal("bad-request", f"{game.name} takes no up_cards.")
    if "up_cards" not in given and game.follow and contested:
        raise Refusal("bad-request", f"{game.name} needs up_cards, to know what is wild.")

    def read(text: str, whose: str) -> list[str]:
        return read_cards(text, whose, game.deck, game.joker == "wild-if-down")

    board, up_cards = read(given.get("board", ""), "The board"), read(given.get("up_cards", ""), "The up cards")
    # When a stud game's deck runs out, its last card is one for all.
    common = int(game.family == "stud" and not game.board and len(board) == 1)
    if board and not (game.board or common):
        raise Refusal("bad-request", f"{game.name} has no board.")
    need_count(board, "The board", game.board * contested, game.board + common)
    held = {}
    for seat, written in shown.items():
        held[seat] = [] if written.strip().lower() in _NOT_SHOWN and not contested else read(written, f"Seat {seat}")
        need_count(
            held[seat], f"Seat {seat}", (game.cards - common) * contested, game.cards - common + game.extra_cards
        )
    need_supply([("The board", board), *((f"Seat {seat}", cards) for seat, cards in held.items())], game.deck)
    need_supply([("The up cards", up_cards)], game.deck)
    return {seat: Hand(game, cards, board, wild_for_all(game, up_cards)) for seat, cards in held.items()}


def _winners(game: Variant, pot: pots.Pot, hands: dict[int, Hand], chip: int, button: int | None) -> Iterator[Json]:
    if len(pot.seats) == 1:
        yield {"seat": pot.seats[0], "cents": pot.cents, "reason": "nobody else is left in it"}
        return
    sides = {
        side: ranked
        for side in (("high", "low") if game.wins == "both" else (game.wins,))
        if (ranked := {seat: strength for seat in pot.seats if (strength := hands[seat].strength(side))})
    }
    amounts = pots.halves(pot.cents, chip) if len(sides) == 2 else (pot.cents,)
    for (side, ranked), amount in zip(sides.items(), amounts, strict=True):
        best = max(ranked.values())
        tied = [seat for seat in ranked if ranked[seat] == best]
        shares = pots.divide(amount, len(tied), chip)
        if game.family == "stud":
            tied.sort(key=lambda seat: hands[seat].odd_chip_order(side))
        elif button:
            tied.sort(key=lambda seat: (seat <= button, seat))
        elif len(set(shares)) > 1:
            raise Refusal("bad-request", "Give the button: it decides who gets an odd chip.")
        for seat, share in zip(tied, shares, strict=True):
            five, name = hands[seat].best_five(side, best), hands[seat].name(side, best)
            why = f"{'ties for ' * (len(tied) > 1)}{side} with {name} ({' '.join(five)})"
            no_low = ", and there is no low" if game.wins == "both" and len(sides) == 1 else ""
            yield {"seat": seat, "cents": share, "side": side, "cards": " ".join(five), "reason": why + no_low}
