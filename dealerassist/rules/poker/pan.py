"""Pan: melds, their conditions, forfeits, and going out."""

from collections import Counter
from itertools import permutations
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, load, text, whole, yes_or_no
from dealerassist.common.messages import Message, Sentences, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import shoe
from dealerassist.rules.poker import pieces
from dealerassist.rules.poker.answer import Award, Payment, PokerRuling

ID = "pan"
OUT = 11  # the cards that a player must meld to go out
LINE = "A234567JQK"  # the ranks, in the order of a run
_VALLE_RANKS = "357"
DECK = shoe(decks=8, jokers=0, ranks=LINE)
PAYS = {
    "valle_mixed": 1,
    "valle_suited": 2,
    "valle_spades": 4,
    "set_suited": 1,
    "set_spades": 2,
    "end_run": 1,
    "end_run_spades": 2,
    "forfeit": 2,
    "going_out": 2,
}


# Translators: in Pan, to go out is to win by melding every card.
_GOES_OUT = logged("goes-out", "Goes out.")
_MELD_PAYS = logged("meld-pays", "{meld} pays {count} chip", "{meld} pays {count} chips")
_MELDS = logged("melds", "{melds:commas}.")
_NO_MELDS = logged("no-melds", "No melds.")
# Translators: in Pan, to retire is to drop out before play begins.
_RETIRED = logged("retired", "Retired.")


class PanSeatSchema(Schema):
    seat = whole(1, 10, required=True)
    melds = Several(text(1000, least=0), 0, 3)
    retired = yes_or_no()


class PanRequestSchema(Schema):
    game = fields.String(required=True, metadata={"enum": [ID]})
    point = cents(1, "What one chip is worth.", required=True)
    pays = fields.Nested(Schema.from_dict({name: whole(0, 100) for name in PAYS}, name="PanPays"))
    seats = Several(fields.Nested(PanSeatSchema), 2, 10, required=True)


def rule(data: dict[str, Any]) -> PokerRuling:
    """Until someone goes out, the forfeits are nobody's and are left out."""
    given = load(PanRequestSchema(), data)
    pieces.require_distinct_seats([seat["seat"] for seat in given["seats"]])
    pays = PAYS | given.get("pays", {})
    melds = _melds(given["seats"])
    out = [seat for seat, own in melds.items() if sum(map(len, own)) == OUT or len(melds) == 1]
    if len(out) > 1:
        why = say("Seats {one} and {other} have both gone out, and only one can.", one=out[0], other=out[1])
        raise Refusal("bad-request", why)
    priced = {seat: [_price(meld, seat, pays) for meld in own] for seat, own in melds.items()}
    owed = Counter[tuple[int, int]]()
    for payer, paid in permutations(melds, 2):
        owed[payer, paid] = 2 * sum(priced[paid]) + pays["going_out"] if paid in out else sum(priced[paid])
    seats = [seat["seat"] for seat in given["seats"]]
    owed.update({(seat, winner): pays["forfeit"] for seat in seats if seat not in melds for winner in out})
    awards = []
    for seat in seats:
        chips = sum(owed[other, seat] - owed[seat, other] for other in seats)
        reason = _reason(melds[seat], priced[seat], seat in out) if seat in melds else [_RETIRED()]
        awards.append(Award(seat, chips * given["point"], Sentences(reason)))
    nets = ((payer, paid, owed[payer, paid] - owed[paid, payer]) for payer, paid in permutations(seats, 2))
    payments = [Payment(payer, paid, chips * given["point"]) for payer, paid, chips in nets if chips > 0]
    return PokerRuling(awards=tuple(awards), payments=tuple(payments))


def _price(meld: list[str], seat: int, pays: dict[str, int]) -> int:
    """In chips."""
    earned = condition(meld, pieces.seat_name(seat))
    return pays[earned] if earned else 0


def _reason(melds: list[list[str]], prices: list[int], goes_out: bool) -> list[Message]:
    each = [_MELD_PAYS(meld=" ".join(meld), count=chips) for meld, chips in zip(melds, prices, strict=True)]
    held = _MELDS(melds=each) if each else _NO_MELDS()
    return [_GOES_OUT(), held] if goes_out else [held]


def _melds(seats: list[dict[str, Any]]) -> dict[int, list[list[str]]]:
    """The melds of each seat that has not retired."""
    melds = {}
    held = []
    for seat in seats:
        whose = pieces.seat_name(seat["seat"])
        own = [pieces.read_cards(meld, whose, DECK) for meld in seat.get("melds", [])]
        if own and seat.get("retired"):
            raise Refusal("bad-request", say("Seat {seat} has retired, and cannot meld.", seat=seat["seat"]))
        cards = [card for meld in own for card in meld]
        pieces.require_count(cards, whose, 0, OUT)
        held.append((whose, cards))
        if not seat.get("retired"):
            melds[seat["seat"]] = own
    pieces.require_supply(held, DECK)
    if not melds:
        raise Refusal("bad-request", say("Every seat has retired."))
    return melds


def condition(meld: list[str], whose: Message | str) -> str | None:
    """Which of the pays a meld earns, if any. A set of more than three is priced as its best three."""
    ranks = "".join(sorted((card[0] for card in meld), key=LINE.index))
    suits = Counter(card[1] for card in meld)
    is_set = len(set(ranks)) == 1
    if len(meld) >= 3 and len(suits) == 1 and ranks in LINE:
        if ranks[0] != "A" and ranks[-1] != "K":
            return None
        return "end_run_spades" if "s" in suits else "end_run"
    if is_set and max(suits.values()) >= 3:
        in_spades = suits["s"] >= 3
        if ranks[0] in _VALLE_RANKS:
            return "valle_spades" if in_spades else "valle_suited"
        return "set_spades" if in_spades else "set_suited"
    if is_set and (len(suits) >= 3 or (len(meld) >= 3 and ranks[0] in "AK")):
        return "valle_mixed" if ranks[0] in _VALLE_RANKS else None
    if not meld:
        raise pieces.impossible(whose, say("an empty meld is neither a set nor a run."))
    raise pieces.impossible(whose, say("{meld} is neither a set nor a run.", meld=" ".join(meld)))
