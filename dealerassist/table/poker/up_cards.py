"""What the cards that are face up mean in a pot game: who acts first, what is wild, and what is due."""

from dataclasses import replace
from typing import NamedTuple

from dealerassist.common.messages import Message, say
from dealerassist.rules.cards import ACE, RANK, SUITS, rank_name
from dealerassist.rules.poker import hands
from dealerassist.rules.poker.streets import Penalty
from dealerassist.rules.poker.variant import Variant
from dealerassist.table.poker.state import PokerHand, around

# Translators: each of these follows "Wild now:".
_WILD_JOKERS = {"wild": say("the joker"), "bug": say("the joker, in part"), "wild-if-down": say("a joker dealt down")}


def ranks_in_words(ranks: set[str] | str) -> Message:
    *most, last = (rank_name(value, plural=True) for value in sorted(RANK[rank] for rank in ranks))
    return say("{most:commas} and {last}", most=most, last=last) if most else last


def wild_for_all(game: Variant, hand: PokerHand) -> set[str]:
    return hands.wild_for_all(game, [each.card for each in hand.up])


def is_followed(game: Variant, card: str) -> bool:
    return card[0] == game.follow and not hands.is_joker(card)


def awaits_follower(game: Variant, hand: PokerHand) -> bool:
    """The latest up card is of the rank that is followed, and another may come up after it."""
    if not hand.up or not is_followed(game, hand.up[-1].card) or hand.nothing_follows:
        return False
    return not _is_the_last_up(game, hand)


def shows_no_more(game: Variant, hand: PokerHand) -> bool:
    """The deal has gone past every street on which a card comes up."""
    return not any(street.shows or street.repeats for street in game.streets[hand.street :])


def _is_the_last_up(game: Variant, hand: PokerHand) -> bool:
    """Whether the latest up card is the last of the whole deal. Not every card need have been entered."""
    latest = hand.up[-1]
    short = [seat for seat in hand.live if len(hand.up_cards(seat)) < most_up(game, hand.up_cards(seat))]
    if game.does("beat", "match") or any(extras_earned(game, hand.up_cards(seat)) for seat in short):
        return not short
    street = game.streets[latest.street]
    on_this_street = sum((up.seat, up.street) == (latest.seat, latest.street) for up in hand.up)
    shown_later = any(each.shows for each in game.streets[latest.street + 1 :])
    seat_has_all = latest.seat not in short and latest.seat in hand.live
    ends_its_deal = seat_has_all or (not shown_later and 0 < street.shows <= on_this_street)
    order = around(hand.players, hand.button)
    return ends_its_deal and not any(seat in short for seat in order[order.index(latest.seat) + 1 :])


def most_up(game: Variant, cards: list[str]) -> int:
    """How many cards a seat may have face up, if these are its first. A card cannot earn its own place."""
    if game.does("match"):
        return game.cards + game.extra_cards
    most = game.cards if game.does("beat") else sum(street.shows for street in game.streets)
    for place, card in enumerate(cards):
        if place < most and penalty_for(game, card) == Penalty("extra up"):
            most += 1
    return most


def most_extras(game: Variant, up: list[str], cards: list[str]) -> int:
    """How many extra cards a hand may hold. Until all its `up` cards are entered, any of `cards` may have been up."""
    if game.does("match"):
        return game.extra_cards
    return min(game.extra_cards, extras_earned(game, up if len(up) >= most_up(game, up) else cards))


def ways_up(game: Variant) -> list[str]:
    """The step that brings each of a player's up cards up, in order."""
    steps = [step for street in game.streets for step in street.steps]
    return [verb for verb, count in steps if verb in ("up", "either", "roll") for _ in range(count)]


def own_wild(game: Variant, hand: PokerHand, seat: int) -> str | None:
    """The card whose rank is wild for this seat alone, if it has been entered."""
    faces = [
        verb
        for street in game.streets
        for verb, n in street.steps
        if verb in ("down", "up", "either")
        for _ in range(n)
    ]
    before = faces[: game.wild_card or 0]
    if before[-1:] != ["up"] or "either" in before or game.does("roll"):
        return None
    return next(iter(hand.up_cards(seat)[before.count("up") - 1 :]), None)


def wild_is_open(game: Variant, hand: PokerHand) -> bool:
    """Whether a Follow game's wild rank is unknown: none has shown, but some up cards have not been entered."""
    if not game.follow or hand.nothing_follows or wild_for_all(replace(game, wild=""), hand):
        return False
    return bool(short_of_cards(game, replace(hand, street=len(game.streets) - 1))) or game.does("beat")


def wild_now(game: Variant, hand: PokerHand) -> Message:
    """In a few words. It has none in a game where nothing is ever wild."""
    wild = []
    if ranks := wild_for_all(game, hand):
        wild.append(ranks_in_words(ranks))
    if awaits_follower(game, hand):
        wild.append(say("any card that followed") if shows_no_more(game, hand) else say("the next card up"))
    if game.wild_together:
        wild.append(say("{ranks}, held together", ranks=ranks_in_words(game.wild_together)))
    if game.wild_card:
        wild.append(say("each player's card {number}", number=game.wild_card))
    if game.joker in _WILD_JOKERS:
        wild.append(_WILD_JOKERS[game.joker])
    if game.follow and not wild:
        return say("nothing")
    return say("{wild:semicolons}", wild=wild)


def penalty_for(game: Variant, card: str) -> Penalty | None:
    return None if hands.is_joker(card) else game.face_up.get(card[0])


def extras_earned(game: Variant, cards: list[str]) -> int:
    return sum(penalty.kind.startswith("extra") for card in cards if (penalty := penalty_for(game, card)))


def strikes_out(game: Variant, cards: list[str]) -> bool:
    return any(penalty_for(game, card) == Penalty("out") for card in cards)


class Due(NamedTuple):
    seat: int
    card: str
    cents: int | None  # none for as much as the pot


def due(game: Variant, hand: PokerHand, chip: int) -> list[Due]:
    """Each seat that has to pay or drop, with the first card that it has not paid for."""
    return [unpaid for seat in hand.live if (unpaid := _first_unpaid(game, hand, seat, chip))]


def _first_unpaid(game: Variant, hand: PokerHand, seat: int, chip: int) -> Due | None:
    """The seat's payments since any redeal are set against its up cards, each in order."""
    payments = hand.paid(seat)[dict(hand.excused).get(seat, 0) :]
    credit = 0
    for card in hand.up_cards(seat):
        penalty = penalty_for(game, card)
        if not (penalty and penalty.costs):
            continue
        if price := penalty.chips * chip:
            while payments and credit < price:
                credit += payments.pop(0)
            if credit < price:
                return Due(seat, card, price - credit)
            credit -= price
        elif credit:  # the table does not know the size of the pot, so any amount counts as matching it
            credit = 0
        elif payments:
            payments.pop(0)
        else:
            return Due(seat, card, None)
    return None


def short_of_cards(game: Variant, hand: PokerHand) -> list[int]:
    """The seats whose up cards have not all been entered so far, in the order of the deal. Extra cards come last."""
    dealt = sum(street.shows for street in game.streets[: hand.street + 1])
    regular, extra = [], []
    for seat in hand.live:
        earning = [up for up in hand.up if up.seat == seat and penalty_for(game, up.card) == Penalty("extra up")]
        has = len(hand.up_cards(seat))
        earlier = sum(up.street < hand.street for up in earning)
        if has < dealt + earlier:
            regular.append(seat)
        elif has < dealt + len(earning):
            extra.append(seat)
    return regular + extra


def _last_up(hand: PokerHand) -> int | None:
    return next((each.seat for each in hand.up[-1:] if each.street == hand.street), None)


def _leads(game: Variant, hand: PokerHand, seat: int) -> bool:
    """Whether the cards that it shows beat those of everyone else who is still in."""
    if not hand.up_cards(seat):
        return False
    side = "low" if game.wins == "low" else "high"
    own = _showing(game, hand, seat).showing(side)
    others = [other for other in hand.live if other != seat and hand.up_cards(other)]
    return all(own > _showing(game, hand, other).showing(side) for other in others)


def _can_roll(game: Variant, hand: PokerHand, seat: int) -> bool:
    cards = hand.up_cards(seat)
    return len(cards) < game.cards + extras_earned(game, cards)


def roller(game: Variant, hand: PokerHand) -> int | None:
    """Who turns the next card, where each rolls until they lead. None once only the leader has any left."""
    last = _last_up(hand)
    order = around(hand.live, last - 1) if last else hand.live
    return next((seat for seat in order if _can_roll(game, hand, seat) and not _leads(game, hand, seat)), None)


def ran_out(game: Variant, hand: PokerHand, seat: int) -> bool:
    """Whether it rolled its last card without taking the lead."""
    if not game.does("beat") or _can_roll(game, hand, seat):
        return False
    its_last = max(place for place, up in enumerate(hand.up) if up.seat == seat)
    return not _leads(game, replace(hand, up=hand.up[: its_last + 1]), seat)


def put_out(game: Variant, hand: PokerHand, seat: int) -> bool:
    """Whether the seat's up cards put it out of the hand."""
    return strikes_out(game, hand.up_cards(seat)) or ran_out(game, hand, seat)


def next_up(game: Variant, hand: PokerHand) -> int | None:
    """Whose up card comes next: the deal goes on from the last one entered. None once the street has gone round."""
    street = game.streets[hand.street]
    last = _last_up(hand)
    short = short_of_cards(game, hand)
    if street.repeats:
        return roller(game, hand) if street.does("beat") else hand.live[0]
    if last is None:
        return next(iter(short), None)
    if last in short and sum((up.seat, up.street) == (last, hand.street) for up in hand.up) < street.shows:
        return last
    order = around(hand.players, hand.button)
    later = [seat for seat in short if seat in order[order.index(last) + 1 :]]
    owed = [
        seat for seat in short if any(penalty_for(game, card) == Penalty("extra up") for card in hand.up_cards(seat))
    ]
    return next(iter(later + owed), None)


def holder(hand: PokerHand, card: str) -> int | None:
    """Who has this card's rank, in a game where each player collects one."""
    return next((each.seat for each in hand.up if each.card[0] == card[0]), None)


def first_to_act(game: Variant, hand: PokerHand) -> int | None:
    """None where it depends on cards that have not been entered."""
    first = game.streets[hand.street].first
    live = hand.live
    if first == "after-blinds":
        killers = [each.seat for each in hand.forced if each.what == "kill"]
        return next((seat for seat in around(live, hand.blinds[-1]) if seat not in killers), None)
    if first == "after-button":
        return live[0]
    if first == "last-dealt":
        last = _last_up(hand)
        return last if last and last in live and (not game.does("beat") or _leads(game, hand, last)) else None
    if first == "none" or short_of_cards(game, hand) or not all(map(hand.up_cards, live)):
        return None
    if first in ("low-card", "high-card"):
        cards = {seat: _order(hand.up_cards(seat)[-1], ace_low=game.wins == "low") for seat in live}
        return (min if first == "low-card" else max)(cards, key=cards.__getitem__)
    return max(live, key=lambda seat: _showing(game, hand, seat).showing("high" if first == "best-hand" else "low"))


def _order(card: str, ace_low: bool) -> tuple[int, int]:
    """By rank, and then clubs, diamonds, hearts and spades. A joker is an ace."""
    rank, suit = (ACE, 0) if hands.is_joker(card) else (RANK[card[0]], SUITS.index(card[1]))
    return 1 if rank == ACE and ace_low else rank, -suit


def _showing(game: Variant, hand: PokerHand, seat: int) -> hands.ShownCards:
    own = own_wild(game, hand, seat)
    wild = wild_for_all(game, hand) | ({own[0]} if own and not hands.is_joker(own) else set())
    return hands.ShownCards(replace(game, wild_card=None), hand.up_cards(seat), [], wild)
