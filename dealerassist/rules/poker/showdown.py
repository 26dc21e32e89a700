"""A pot game's ruling: each pot, decided on its own."""

from collections.abc import Iterator
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker import pots, ranking
from dealerassist.rules.poker.hands import ShownCards, wild_for_all
from dealerassist.rules.poker.pieces import (
    impossible,
    read_cards,
    require_count,
    require_distinct_seats,
    require_supply,
)
from dealerassist.rules.poker.variant import SEATS, Variant

Json = dict[str, Any]
_NOT_SHOWN = ("win", "unread")


class PotSeatSchema(Schema):
    seat = whole(1, SEATS, required=True)
    put_in = cents(0, "Above 0, except where a pot is carried in with no ante.", required=True)
    hand = text(1000, "Left out for a seat that folded. The last player left may give `win`.", least=0)


class PotRequestSchema(Schema):
    game = fields.String(required=True)
    file = fields.String(metadata={"description": "For a game that is not ours, the text of its file."})
    limits = fields.Nested(LimitsSchema)
    collection = cents()
    dead = cents(0, "Chips in the main pot that nobody has to match, such as a big blind's ante.")
    button = whole(1, SEATS, "In board and draw games, odd chips go from the seat after it.")
    board = text(1000, least=0)
    up_cards = text(1000, "In the Follow games, every face-up card in the order dealt.", least=0)
    legs = Several(whole(1, SEATS), 0, SEATS, metadata={"description": "In Two-Leg Stud, who has won a hand."})
    checked = Several(whole(1, SEATS), 0, SEATS, metadata={"description": "In lowball, who checked after the draw."})
    before_draw = cents(1, "With `checked`: what each player still in had put in before the draw.")
    seats = Several(fields.Nested(PotSeatSchema), 2, SEATS, required=True)


_SCHEMA = PotRequestSchema()


def rule(game: Variant, data: Json) -> Json:
    given = load(_SCHEMA, data)
    put_in = {seat["seat"]: seat["put_in"] for seat in given["seats"]}
    _check(game, given, put_in)
    hands = _hands(game, given)
    middle, decided = _decided(game, given, hands, put_in)
    void = dict.fromkeys(put_in, 0)
    if _a_seven_was_checked(given, hands, decided):
        void = {seat: max(0, cents - given["before_draw"]) for seat, cents in put_in.items()}
        middle, decided = _decided(game, given, hands, {seat: put_in[seat] - void[seat] for seat in put_in})
    onward = _legs(given, decided[0]) if game.two_legs else _matches(middle, decided) if game.losers_match else {}
    awards = []
    for seat in put_in:
        back, reasons = middle.returned.get(seat, 0), []
        won = [(number, w) for number, pot in enumerate(decided) for w in pot["winners"] if w["seat"] == seat]
        for number, winner in won:
            reasons.append(f"{dollars(winner['cents'])} of {pot_name(number, len(decided))}: {winner['reason']}.")
        reasons += [f"{dollars(back)} that nobody matched goes back."] if back else []
        reasons += [f"{dollars(void[seat])} bet after the draw goes back: a seven was checked."] if void[seat] else []
        reasons += ["Wins a leg, and the pot stays."] if seat == onward.get("leg") else []
        reasons += [f"Matches the pot: {dollars(m['cents'])}." for m in onward.get("matches", ()) if m["seat"] == seat]
        total = back + void[seat] + sum(winner["cents"] for _, winner in won)
        awards.append(
            {"seat": seat, "cents": total, "reason": " ".join(reasons) or ("Loses." if seat in hands else "Folded.")}
        )
    return {"awards": awards, "pots": decided, "collection": middle.collection, **onward}


def pot_name(number: int, pots: int) -> str:
    return f"side pot {number}" if number else "the main pot" if pots > 1 else "the pot"


def _check(game: Variant, given: Json, put_in: dict[int, int]) -> None:
    limits = given.get("limits", Limits())
    require_distinct_seats([seat["seat"] for seat in given["seats"]])
    limits.check()
    for seat, amount in put_in.items():
        if amount or not (game.losers_match and given.get("dead")):
            limits.check_chips(amount, f"What seat {seat} put in")
    if given.get("before_draw"):
        limits.check_chips(given["before_draw"], "What was put in before the draw")
    for field, belongs in (("legs", game.two_legs), ("checked", game.sevens_rule), ("up_cards", game.follow)):
        if field in given and not belongs:
            raise Refusal("bad-request", f"{game.name} takes no {field}.")
    if bool(given.get("checked")) != ("before_draw" in given):
        raise Refusal("bad-request", "Give both who checked and what was put in before the draw, or neither.")


def _decided(
    game: Variant, given: Json, hands: dict[int, ShownCards], put_in: dict[int, int]
) -> tuple[pots.Middle, list[Json]]:
    middle = pots.gather(put_in, hands, given.get("collection", 0), given.get("dead", 0))
    chip, button = given.get("limits", Limits()).chip, given.get("button")
    return middle, [
        {"cents": pot.cents, "seats": pot.seats, "winners": [*_winners(game, pot, hands, chip, button)]}
        for pot in middle.pots
    ]


def _a_seven_was_checked(given: Json, hands: dict[int, ShownCards], decided: list[Json]) -> bool:
    """A seven or better that is checked and wins voids the action after the draw."""
    winners = {winner["seat"] for pot in decided for winner in pot["winners"]} & {*given.get("checked", ())}
    lows = (hands[seat].strength("low") for seat in winners if len(hands[seat].cards) >= 5)
    return any(low and ranking.qualifies(low, 7) for low in lows)


def _legs(given: Json, main: Json) -> Json:
    """The main pot goes only to a player's second win. A tie is nobody's leg."""
    winner, *tied = main["winners"]
    if not tied and winner["seat"] in given.get("legs", ()):
        return {"carried": 0}
    main["winners"] = []
    return {"carried": main["cents"]} | ({} if tied else {"leg": winner["seat"]})


def _matches(middle: pots.Middle, decided: list[Json]) -> Json:
    """Whoever went in and won nothing puts up as much as was played for."""
    winners = {winner["seat"] for pot in decided for winner in pot["winners"]}
    pot = sum(each.cents for each in middle.pots) + middle.collection
    matches = [{"seat": seat, "cents": pot} for seat in middle.pots[0].seats if seat not in winners]
    return {"matches": matches, "carried": pot * len(matches)}


def _hands(game: Variant, given: Json) -> dict[int, ShownCards]:
    shown = {seat["seat"]: seat["hand"] for seat in given["seats"] if "hand" in seat}
    contested = len(shown) > 1
    if not shown:
        raise Refusal("bad-request", "Every seat has folded. Give the last one left a hand, or `win`.")
    if "up_cards" not in given and game.follow and contested:
        raise Refusal("bad-request", f"{game.name} needs up_cards, to know what is wild.")

    def read(text: str, whose: str) -> list[str]:
        return read_cards(text, whose, game.deck, game.joker == "wild-if-down")

    board, up_cards = read(given.get("board", ""), "The board"), read(given.get("up_cards", ""), "The up cards")
    common = int(game.may_share_a_card and len(board) == 1)
    if board and not (game.board or common):
        raise Refusal("bad-request", f"{game.name} has no board.")
    require_count(board, "The board", game.board * contested, game.board + common)
    held = {}
    for seat, written in shown.items():
        held[seat] = [] if written.strip().lower() in _NOT_SHOWN and not contested else read(written, f"Seat {seat}")
        require_count(
            held[seat], f"Seat {seat}", (game.cards - common) * contested, game.cards - common + game.extra_cards
        )
    require_supply([("The board", board), *((f"Seat {seat}", cards) for seat, cards in held.items())], game.deck)
    require_supply([("The up cards", up_cards)], game.deck)
    if game.does("match") and contested:
        _require_matched(held)
    return {seat: ShownCards(game, cards, board, wild_for_all(game, up_cards)) for seat, cards in held.items()}


def _require_matched(held: dict[int, list[str]]) -> None:
    """Each player collects one rank of their own, until someone has all four."""
    taken: set[str] = set()
    for seat, cards in held.items():
        if len({card[0] for card in cards}) > 1 or cards[0][0] in taken:
            raise impossible(f"Seat {seat}", "its cards must be of one rank, which no other player has.")
        taken.add(cards[0][0])
    if sum(len(cards) == 4 for cards in held.values()) != 1:
        raise Refusal("impossible-hand", "The hand ends when one player, and only one, has four of a kind.")


def _winners(
    game: Variant, pot: pots.Pot, hands: dict[int, ShownCards], chip: int, button: int | None
) -> Iterator[Json]:
    if len(pot.seats) == 1:
        yield {"seat": pot.seats[0], "cents": pot.cents, "reason": "nobody else is left in it"}
        return
    sides = {
        side: ranked
        for side in game.sides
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
