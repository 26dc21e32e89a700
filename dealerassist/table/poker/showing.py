"""What the cards that are face up mean in a pot game: who acts first, what is wild, and what is due."""

from dataclasses import replace

from dealerassist.rules.cards import ACE, RANK, SUITS, rank_name
from dealerassist.rules.poker_room import hands
from dealerassist.rules.poker_room.streets import Penalty
from dealerassist.rules.poker_room.variant import Variant
from dealerassist.table.poker.state import Hand, around


def ranks_in_words(ranks: set[str] | str) -> str:
    *most, last = (rank_name(value, plural=True) for value in sorted(RANK[rank] for rank in ranks))
    return f"{', '.join(most)} and {last}" if most else last


def wild_for_all(game: Variant, hand: Hand) -> set[str]:
    return hands.wild_for_all(game, [each.card for each in hand.up])


def follows_next(game: Variant, hand: Hand) -> bool:
    """The next card up will be wild."""
    return bool(hand.up) and hand.up[-1].card[0] == game.follow and not hands.is_joker(hand.up[-1].card)


def own_wild(game: Variant, hand: Hand, seat: int) -> str | None:
    """The card whose rank is wild for this seat alone, if it has been entered."""
    dealt = 0
    for number, street in enumerate(game.streets):
        dealt += street.count("down", "up", "either")
        if game.wild_card == dealt and street.steps[-1] == ("up", 1):
            return next((each.card for each in hand.up if (each.seat, each.street) == (seat, number)), None)
    return None


def wild_now(game: Variant, hand: Hand) -> str:
    """In a few words. Empty in a game where nothing ever is."""
    ranks = wild_for_all(game, hand)
    said = {
        ranks_in_words(ranks or "2"): ranks,
        "the next card up": follows_next(game, hand),
        f"{ranks_in_words(game.wild_together or '2')}, held together": game.wild_together,
        f"each player's card {game.wild_card}": game.wild_card,
        "the joker": game.joker == "wild",
        "the joker, in part": game.joker == "bug",
        "a joker dealt down": game.joker == "wild-if-down",
    }
    return "; ".join(words for words, applies in said.items() if applies) or ("nothing" if game.follow else "")


def _costly(game: Variant, hand: Hand, seat: int) -> list[tuple[str, Penalty]]:
    cards = (card for card in hand.up_cards(seat) if card[0] in game.face_up and not hands.is_joker(card))
    return [(card, game.face_up[card[0]]) for card in cards if game.face_up[card[0]].costs]


def due(game: Variant, hand: Hand) -> list[tuple[int, str, Penalty]]:
    """Each seat that has to pay or drop, with the card that says so."""
    return [
        (seat, card, penalty)
        for seat in hand.live
        for paid in [len(hand.paid(seat)) - dict(hand.excused).get(seat, 0)]
        for card, penalty in _costly(game, hand, seat)[paid:]
    ]


def short_of_cards(game: Variant, hand: Hand) -> list[int]:
    """The seats whose up cards have not all been entered so far, in the order of the deal. Extra cards come last."""
    dealt = sum(street.shows for street in game.streets[: hand.street + 1])
    regular, extra = [], []
    for seat in hand.live:
        earning = [up for up in hand.up if up.seat == seat and game.face_up.get(up.card[0]) == Penalty("extra up")]
        has, earlier = len(hand.up_cards(seat)), sum(up.street < hand.street for up in earning)
        if has < dealt + earlier:
            regular.append(seat)
        elif has < dealt + len(earning):
            extra.append(seat)
    return regular + extra


def first_to_act(game: Variant, hand: Hand) -> int | None:
    """None where it depends on cards that have not been entered."""
    first, live = game.streets[hand.street].first, hand.live
    if first == "after-blinds":
        blinds = [each.seat for each in hand.forced if each.what == "blind"]
        return around(live, blinds[-1] if blinds else hand.button)[0]
    if first == "after-button":
        return live[0]
    if first == "last-dealt":
        return next((each.seat for each in hand.up[-1:] if each.street == hand.street and each.seat in live), None)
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


def _showing(game: Variant, hand: Hand, seat: int) -> hands.Hand:
    own = own_wild(game, hand, seat)
    wild = wild_for_all(game, hand) | ({own[0]} if own and not hands.is_joker(own) else set())
    return hands.Hand(replace(game, wild_card=None), hand.up_cards(seat), [], wild)
