"""A pot game's ruling: each pot, decided on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, load, text, whole, yes_or_no
from dealerassist.common.messages import Message, Sentences, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.answer import Flag
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker import pot_limit, pots, ranking
from dealerassist.rules.poker.answer import Award, DecidedPot, Match, PokerRuling, Winner
from dealerassist.rules.poker.hands import ShownCards, wild_for_all
from dealerassist.rules.poker.pieces import (
    THE_BOARD,
    THE_UP_CARDS,
    impossible,
    read_cards,
    require_count,
    require_distinct_seats,
    require_supply,
    seat_name,
)
from dealerassist.rules.poker.variant import SEATS, Variant

Json = dict[str, Any]
_NOT_SHOWN = ("win", "unread")
SIDE_POT = "side-pot"  # in place of cards: the last player left in a side pot, who gives up the other pots
_HAND = (
    "Left out for a seat that folded. The last player left may give `win`. "
    "The last one left in a side pot may give `side-pot`, and so give up the other pots."
)


class PotSeatSchema(Schema):
    seat = whole(1, SEATS, required=True)
    put_in = cents(0, "Above 0, except where a pot is carried in with no ante.", required=True)
    hand = text(1000, _HAND, least=0)


class PotRequestSchema(Schema):
    game = fields.String(required=True)
    file = fields.String(metadata={"description": "For a game that is not ours, the text of its file."})
    limits = fields.Nested(LimitsSchema)
    collection = cents()
    jackpot = cents(0, "A jackpot drop. It comes out of the pots after the collection.")
    pot_limit = yes_or_no("Flag a bet that is over the pot. A bet of `min`, in the limits, is always allowed.")
    dead = cents(0, "Chips in the main pot that nobody has to match, such as a big blind's ante.")
    button = whole(1, SEATS, "In board and draw games, odd chips go from the seat after it.")
    board = text(1000, least=0)
    up_cards = text(1000, "In the Follow games, every face-up card in the order dealt.", least=0)
    legs = Several(whole(1, SEATS), 0, SEATS, metadata={"description": "In Two-Leg Stud, who has won a hand."})
    checked = Several(whole(1, SEATS), 0, SEATS, metadata={"description": "In lowball, who checked after the draw."})
    before_draw = cents(1, "With `checked`: what each player still in had put in before the draw.")
    seats = Several(fields.Nested(PotSeatSchema), 2, SEATS, required=True)


_SCHEMA = PotRequestSchema()


_ALONE = logged("uncontested", "nobody else is left in it")
_WINS = {
    # Translators: wins the pot, or its high half, with this hand.
    "high": logged("wins-high", "high with {hand}"),
    # Translators: wins the pot, or its low half, with this hand.
    "low": logged("wins-low", "low with {hand}"),
}
_TIES = {
    "high": logged("ties-high", "ties for high with {hand}"),
    "low": logged("ties-low", "ties for low with {hand}"),
}
_NO_LOW = logged("no-low", "{win}, and there is no low")
_ONLY_POT = logged("only-pot", "the pot")
_MAIN_POT = logged("main-pot", "the main pot")
_SIDE_POT = logged("side-pot", "side pot {number}")
_SHARE = logged("share", "{share:dollars} of {pot}: {why}.")
_SHARE_SHOWN = logged("share-shown", "{share:dollars} of {pot}: {why} ({cards}).")
_UNMATCHED = logged("unmatched", "{returned:dollars} that nobody matched goes back.")
_SEVEN_CHECKED = logged("seven-checked", "{returned:dollars} bet after the draw goes back: a seven was checked.")
# Translators: a leg is the first of the two wins that take the pot in Two-Leg Stud.
_LEG = logged("wins-leg", "Wins a leg, and the pot stays.")
# Translators: to match the pot is to put up as much as it holds.
_MATCHES = logged("matches-pot", "Matches the pot: {pot:dollars}.")
_LOSES = logged("loses", "Loses.")
_FOLDED = logged("folded", "Folded.")


def rule(game: Variant, data: Json) -> PokerRuling:
    given = load(_SCHEMA, data)
    put_in = {seat["seat"]: seat["put_in"] for seat in given["seats"]}
    _check(game, given, put_in)
    hands = _hands(game, given)
    middle, decided = _decided(game, given, hands, put_in)
    for seat in _giving_up(given):
        if decided[-1].seats != (seat,):
            why = say("Seat {seat} has no side pot to itself, so enter its cards or its fold.", seat=seat)
            raise Refusal("bad-request", why)
    void = dict.fromkeys(put_in, 0)
    if _a_seven_was_checked(given, hands, decided):
        void = {seat: max(0, cents - given["before_draw"]) for seat, cents in put_in.items()}
        middle, decided = _decided(game, given, hands, {seat: put_in[seat] - void[seat] for seat in put_in})
    collection = min(middle.fees, given.get("collection", 0))
    jackpot = middle.fees - collection if "jackpot" in given else None
    ruling = PokerRuling(awards=(), pots=decided, collection=collection, jackpot=jackpot, flags=_flags(given, put_in))
    if game.two_legs:
        ruling = _with_legs(ruling, decided, given.get("legs", ()))
    elif game.losers_match:
        ruling = _with_matches(ruling, decided, middle)
    awards = [_award(ruling, seat, middle.returned.get(seat, 0), void[seat], seat in hands) for seat in put_in]
    return replace(ruling, awards=tuple(awards))


def _flags(given: Json, put_in: dict[int, int]) -> tuple[Flag, ...] | None:
    """A bet over the limit is ruled like any other. Nobody matched it, so what is over goes back."""
    if not given.get("pot_limit"):
        return None
    over = pot_limit.over_the_limit(put_in, given.get("dead", 0), given.get("limits", Limits()))
    return tuple(Flag("above-maximum", seat) for seat in over) or None


def _award(ruling: PokerRuling, seat: int, unmatched: int, void: int, showed: bool) -> Award:
    decided = ruling.pots or ()
    total = unmatched + void
    reasons = []
    for number, pot in enumerate(decided):
        for winner in pot.winners:
            if winner.seat != seat:
                continue
            total += winner.cents
            share = {"share": winner.cents, "pot": pot_name(number, len(decided)), "why": winner.reason}
            reasons.append(_SHARE_SHOWN(**share, cards=winner.cards) if winner.cards else _SHARE(**share))
    if unmatched:
        reasons.append(_UNMATCHED(returned=unmatched))
    if void:
        reasons.append(_SEVEN_CHECKED(returned=void))
    if seat == ruling.leg:
        reasons.append(_LEG())
    reasons += [_MATCHES(pot=match.cents) for match in ruling.matches or () if match.seat == seat]
    return Award(seat, total, Sentences(reasons or [_LOSES() if showed else _FOLDED()]))


def why_returned(award: Award) -> Sentences:
    """The part of its reason that is about chips going back."""
    return Sentences(each for each in award.reason if each.wording in (_UNMATCHED, _SEVEN_CHECKED))


def pot_name(number: int, pots: int) -> Message:
    if number:
        return _SIDE_POT(number=number)
    return _MAIN_POT() if pots > 1 else _ONLY_POT()


def _check(game: Variant, given: Json, put_in: dict[int, int]) -> None:
    limits = given.get("limits", Limits())
    require_distinct_seats([seat["seat"] for seat in given["seats"]])
    limits.check()
    for seat, amount in put_in.items():
        if amount or not (game.losers_match and given.get("dead")):
            limits.check_chips(amount, say("What seat {seat} put in", seat=seat))
    if given.get("before_draw"):
        limits.check_chips(given["before_draw"], say("What was put in before the draw"))
    for field, belongs in (("legs", game.two_legs), ("checked", game.sevens_rule), ("up_cards", game.follow)):
        if field in given and not belongs:
            raise Refusal("bad-request", say("{game} takes no {field}.", game=game.title, field=field))
    if bool(given.get("checked")) != ("before_draw" in given):
        raise Refusal("bad-request", say("Give both who checked and what was put in before the draw, or neither."))


def _decided(
    game: Variant, given: Json, hands: dict[int, ShownCards], put_in: dict[int, int]
) -> tuple[pots.Middle, tuple[DecidedPot, ...]]:
    fees = given.get("collection", 0) + given.get("jackpot", 0)
    middle = pots.gather(put_in, hands, fees, given.get("dead", 0))
    chip = given.get("limits", Limits()).chip
    button = given.get("button")
    giving_up = _giving_up(given)
    decided = []
    for pot in middle.pots:
        claiming = [seat for seat in pot.seats if seat not in giving_up] or pot.seats[:1]
        winners = _winners(game, pots.Pot(pot.cents, claiming), hands, chip, button)
        decided.append(DecidedPot(pot.cents, tuple(pot.seats), tuple(winners)))
    return middle, tuple(decided)


def _giving_up(given: Json) -> list[int]:
    """The seats that show no cards, and so claim only a pot that nobody else is left in."""
    return [seat["seat"] for seat in given["seats"] if seat.get("hand", "").strip().lower() == SIDE_POT]


def _a_seven_was_checked(given: Json, hands: dict[int, ShownCards], decided: Sequence[DecidedPot]) -> bool:
    """A seven or better that is checked and wins voids the action after the draw."""
    winners = {winner.seat for pot in decided for winner in pot.winners} & {*given.get("checked", ())}
    lows = (hands[seat].strength("low") for seat in winners if len(hands[seat].cards) >= 5)
    return any(low and ranking.qualifies(low, 7) for low in lows)


def _with_legs(ruling: PokerRuling, decided: Sequence[DecidedPot], legs: Sequence[int]) -> PokerRuling:
    """The main pot goes only to a player's second win. A tie is nobody's leg."""
    main, *side_pots = decided
    winner, *tied = main.winners
    if not tied and winner.seat in legs:
        return replace(ruling, carried=0)
    staying = replace(main, winners=())
    return replace(ruling, pots=(staying, *side_pots), carried=main.cents, leg=None if tied else winner.seat)


def _with_matches(ruling: PokerRuling, decided: Sequence[DecidedPot], middle: pots.Middle) -> PokerRuling:
    """Whoever went in and won nothing puts up as much as was played for."""
    winners = {winner.seat for pot in decided for winner in pot.winners}
    pot = sum(each.cents for each in middle.pots) + middle.fees
    matches = tuple(Match(seat, pot) for seat in middle.pots[0].seats if seat not in winners)
    return replace(ruling, matches=matches, carried=pot * len(matches))


def _hands(game: Variant, given: Json) -> dict[int, ShownCards]:
    shown = {seat["seat"]: seat["hand"] for seat in given["seats"] if "hand" in seat}
    giving_up = _giving_up(given)
    contested = len(shown) - len(giving_up) > 1
    if not shown:
        raise Refusal("bad-request", say("Every seat has folded. Give the last one left a hand, or `win`."))
    if "up_cards" not in given and game.follow and contested:
        raise Refusal("bad-request", say("{game} needs up_cards, to know what is wild.", game=game.title))

    def read(text: str, whose: Message) -> list[str]:
        return read_cards(text, whose, game.deck, joker_up=game.joker == "wild-if-down")

    board = read(given.get("board", ""), THE_BOARD)
    up_cards = read(given.get("up_cards", ""), THE_UP_CARDS)
    shared_cards = 1 if game.may_share_a_card and len(board) == 1 else 0
    if board and not (game.board or shared_cards):
        raise Refusal("bad-request", say("{game} has no board.", game=game.title))
    # A pot that nobody contests may be won before all the cards are dealt.
    require_count(board, THE_BOARD, least=game.board if contested else 0, most=game.board + shared_cards)
    own_cards = game.cards - shared_cards
    held = {}
    for seat, written in shown.items():
        if seat in giving_up:
            continue
        whose = seat_name(seat)
        wins_unseen = not contested and written.strip().lower() in _NOT_SHOWN
        held[seat] = [] if wins_unseen else read(written, whose)
        require_count(held[seat], whose, least=own_cards if contested else 0, most=own_cards + game.extra_cards)
    hands = [(seat_name(seat), cards) for seat, cards in held.items()]
    require_supply([(THE_BOARD, board), *hands], game.deck)
    require_supply([(THE_UP_CARDS, up_cards)], game.deck)
    if game.does("match") and contested:
        _require_matched(held)
    return {seat: ShownCards(game, held.get(seat, []), board, wild_for_all(game, up_cards)) for seat in shown}


def _require_matched(held: dict[int, list[str]]) -> None:
    """Each player collects one rank of their own, until someone has all four."""
    taken: set[str] = set()
    for seat, cards in held.items():
        if len({card[0] for card in cards}) > 1 or cards[0][0] in taken:
            raise impossible(seat_name(seat), say("its cards must be of one rank, which no other player has."))
        taken.add(cards[0][0])
    if sum(len(cards) == 4 for cards in held.values()) != 1:
        raise Refusal("impossible-hand", say("The hand ends when one player, and only one, has four of a kind."))


def _winners(
    game: Variant, pot: pots.Pot, hands: dict[int, ShownCards], chip: int, button: int | None
) -> Iterator[Winner]:
    if len(pot.seats) == 1:
        yield Winner(seat=pot.seats[0], cents=pot.cents, reason=_ALONE())
        return
    sides = {}  # for high, and for low if any hand qualifies: each seat's strength
    for side in game.sides:
        ranked = {seat: strength for seat in pot.seats if (strength := hands[seat].strength(side))}
        if ranked:
            sides[side] = ranked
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
            raise Refusal("bad-request", say("Give the button: it decides who gets an odd chip."))
        for seat, share in zip(tied, shares, strict=True):
            why = (_TIES if len(tied) > 1 else _WINS)[side](hand=hands[seat].name(side, best))
            if game.wins == "both" and len(sides) == 1:
                why = _NO_LOW(win=why)
            yield Winner(
                seat=seat, cents=share, side=side, cards=" ".join(hands[seat].best_five(side, best)), reason=why
            )
