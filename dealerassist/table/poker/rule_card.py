"""A poker table's rules in plain words, made from its games' files and its settings."""

from collections.abc import Iterator

from dealerassist.common.money import dollars
from dealerassist.rules.cards import RANK, RANKS, rank_name
from dealerassist.rules.poker import chinese, pan
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.rules.poker.streets import FIRST, Street
from dealerassist.rules.poker.variant import Variant
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.up_cards import ranks_in_words

Card = dict[str, list[str]]
_JOKERS = {
    "wild": "The joker is wild.",
    "bug": "The joker counts as one of the {bug}, or fills a straight or a flush.",
    "wild-if-down": "A joker dealt down is wild. Dealt up, it counts as one of the {bug}, or fills a straight or a "
    "flush.",
}
_PENALTIES = {
    "out": "puts its player out of the hand",
    "match": "costs as much as is in the pot, or its player drops",
    "pay": "costs {chips} chips, or its player drops",
    "extra up": "earns an extra card face up",
    "extra down": "earns an extra card face down",
}


def rule_card(rules: PokerRules, game_id: str | None = None) -> Card:
    """At a dealer's-choice table, the card is of one game if that is named."""
    game_id = game_id if game_id in rules.pot_games else rules.game_id
    collection = {"Collection": [*_collection(rules.fees)]}
    if rules.by_points:
        return (_chinese(rules) if game_id == chinese.ID else _pan(rules)) | collection
    games = [*map(rules.variant, rules.pot_games)] if game_id == DEALERS_CHOICE else [rules.variant(game_id)]
    choice = {"The games": ["The button picks each hand's game from these.", ", ".join(g.name for g in games) + "."]}
    own = choice if game_id == DEALERS_CHOICE else game_card(games[0])
    return own | {"Betting": [*_betting(rules, games)]} | collection


def _collection(fees: PokerFees) -> Iterator[str]:
    if fees.time_collection:
        yield f"Each seated player pays {dollars(fees.time_collection)} each half hour, with its first hand."
        yield "Someone who sits down later in the half hour pays with the next hand. Nobody pays twice for one."
    else:
        yield f"Each hand pays {fees.bands_in_words}."
    if fees.no_flop_collection is not None:
        smaller = f"no more than {dollars(fees.no_flop_collection)}" if fees.no_flop_collection else "no collection"
        yield f"In a game with a flop or a draw, a hand that ends before it pays {smaller}."
    if fees.jackpot_drop:
        yield f"Each hand also pays a jackpot drop of {dollars(fees.jackpot_drop)}, which goes in its own box."
    if fees.collection_from == "button":
        yield "The player on the button pays for the hand, and nothing comes out of the pot."
    yield "A misdeal pays nothing but any time that is due." if fees.time_collection else "A misdeal pays nothing."


def _street(street: Street) -> str:
    limit = ", at the higher limit" if street.big else ""
    return f"{street}. {FIRST[street.first]}{limit}. {street.say}".strip()


def game_card(game: Variant) -> Card:
    deal = [_street(street) for street in game.streets]
    card = {game.name: [*_cards(game), *_showdown(game), *game.notes], "The deal": deal, "Our defaults": [*game.ours]}
    return {heading: lines for heading, lines in card.items() if lines}


def _cards(game: Variant) -> Iterator[str]:
    gone = set(RANKS) - set(game.ranks)
    yield f"The deck has {game.deck.total()} cards{f', with no {ranks_in_words(gone)}' if gone else ''}."
    if game.joker != "none":
        yield _JOKERS[game.joker].format(bug=ranks_in_words(game.bug))
    if game.wild:
        yield f"{ranks_in_words(game.wild).capitalize()} are wild."
    if game.wild_together:
        yield f"{ranks_in_words(game.wild_together).capitalize()} are wild for a player who has at least one of each."
    if game.wild_card:
        yield f"The rank of each player's card number {game.wild_card} is wild, for that player alone."
    if game.follow:
        led = rank_name(RANK[game.follow])
        yield f"The rank dealt face up next after the last face-up {led} is wild. If no card follows it, none is."
    for rank, penalty in game.face_up.items():
        yield f"Each {rank_name(RANK[rank])} face up {_PENALTIES[penalty.kind].format(chips=penalty.chips)}."
    if game.draw_costs:
        yield f"A player's draws cost {', then '.join(map(str, game.draw_costs))} chips, paid to the pot."


def _showdown(game: Variant) -> Iterator[str]:
    if game.put_and_take:
        yield "The button banks. Each other player antes a chip. Then its cards are turned, one at a time."
        yield "Whoever has that rank pays for a put card, and collects for a take card: once, even with a pair."
        yield "The banker keeps what is left in the pot, and makes good any shortfall."
        return
    low = f" of five different ranks, {rank_name(game.low_qualifier)} or under" if game.low_qualifier else ""
    both = f"The best high and the best low{low} split each pot."
    if low:
        both += " With no such low, high takes it all."
    yield {"high": "The best high hand wins.", "low": "The best low hand wins.", "both": both}[game.wins]
    if game.from_hand:
        yield f"A hand is exactly {game.from_hand} of the player's cards and {5 - game.from_hand} of the board."
    elif game.cards + game.board > 5:
        yield "A hand is the best five cards."
    if game.wins != "high":
        two_aces = " Two aces are the worst low." if game.aces_pair_high else ""
        yield f"A low counts the ace as one, and ignores straights and flushes.{two_aces}"
    if game.flush_beats_full_house:
        yield "A flush beats a full house."
    in_order = "".join(rank for rank in RANKS if rank in game.ranks)
    if in_order not in RANKS:
        yield "A straight skips the ranks that the deck lacks."
    if "A" in game.ranks and not set("2345") <= set(game.ranks):
        yield "In a straight, the ace is only high."
    if game.sevens_rule:
        yield "If a seven or better is checked after the draw and wins, every bet after the draw goes back."
    if game.two_legs:
        yield "The pot stays, hand after hand, until one player has won two."
    if game.losers_match:
        yield "The best hand of those who go in takes the pot. Each of the others who went in matches it for the next."


def _betting(rules: PokerRules, games: list[Variant]) -> Iterator[str]:
    limits, openers = rules.limits, {street.first for game in games for street in game.streets}
    small, big = dollars(limits.min), dollars(limits.max or 0)
    if limits.max:
        bets = f"Bets are {small}, and {big} at the higher limit"
    elif rules.is_pot_limit:
        bets = f"The least bet is {small}. A player may call, and then raise by as much as the pot holds"
    else:
        bets = f"The least bet is {small}, with no limit"
    yield f"{bets}. The smallest chip is {dollars(limits.chip)}."
    for count in sorted({game.blinds for game in games} - {0}):
        which = f"Where there are {count}, the blinds" if games[1:] else "The blinds"
        yield f"{which} are {', '.join(map(dollars, rules.blinds(count)))}."
        if count == 3:
            opens = "twice the big blind" if rules.options["opening"] == "straddle" else "as little as the big blind"
            yield f"After three blinds, the first player in opens for {opens}."
    if any(game.blinds for game in games):
        yield "Someone who arrives between the button and the big blind waits for the button to pass."
    if any(game.blinds and not game.kills for game in games):
        yield "A player who was away when the big blind passed waits for it, or posts it."
    if rules.options.get("ante_with_blinds"):
        yield f"Beside the blinds, everyone antes {dollars(rules.options['ante_with_blinds'])}."
    if any(not (game.blinds or game.put_and_take) for game in games):
        yield f"The ante is {dollars(rules.ante)}." if rules.ante else "There is no ante."
    if openers & {"low-card", "high-card"}:
        yield f"The bring-in is {dollars(rules.bring_in)}."
    if any(game.follow and game.redeal for game in games):
        fate = "dealt again" if rules.options["no_follow"] == "redeal" else "played"
        yield f"In Follow Mary, a hand in which no queen shows is {fate}."
    from_the_pot = rules.collection_from == "pot" and not rules.time_collection
    whence = " The collection comes out of the main pot." if from_the_pot else ""
    yield f"Each all-in makes a side pot, which is decided alone.{whence}"
    yield "An odd chip goes to high before low. In a tie it goes by card in stud, and otherwise from the button."


def _chinese(rules: PokerRules) -> Card:
    return {
        "Chinese Poker": [
            "Each player sets 13 cards as 3 in front, 5 in the middle and 5 at the back. With five seated, the button "
            "sits out.",
            "The back must at least equal the middle, and the middle must beat the front.",
            "The front makes no straight or flush.",
            f"Every two players settle. Each row is a point, of {dollars(rules.limits.min)}. A tied row is nobody's.",
        ],
        "Bonuses": [
            "Three of a kind in front adds 3 points.",
            "In the middle, a full house adds 2, four of a kind 8, and a straight flush 10.",
            "At the back, four of a kind adds 4, and a straight flush 5.",
        ],
        "Automatic wins": [
            "A player claims one by leaving the hand unset. The Dragon, one card of each rank, is 13 points.",
            "Then come six pairs, three straights and three flushes, at 3 each. The higher collects in full.",
        ],
        "Our defaults": [
            "A bonus is paid only when its row wins.",
            "A foul hand loses every row, and pays the other's bonuses. Two foul hands push.",
        ],
    }


def _pan(rules: PokerRules) -> Card:
    pays = {name: dollars(rules.options[name] * rules.limits.min) for name in pan.PAYS}
    return {
        "Pan": [
            "The deck is 320 cards, with no eights, nines or tens, so the seven runs on to the jack. Play goes to the "
            "right.",
            f"Each player gets ten cards, and may then retire for {pays['forfeit']}.",
            "Nobody retires once a condition has been paid. A player who leaves after that pays to the hand's end.",
            "A turn is a draw, any melds, and a discard. A card from the deck is melded or discarded at once. A "
            "discard may be taken only by the next player, if it came straight from the deck and they meld it.",
            "A meld is a run of three or more in one suit, or a set in one suit or in three. Any three aces or kings "
            "are a set.",
            "Eleven melded cards go out. The player on the winner's left deals next.",
        ],
        "Conditions, from each active player": [
            "Threes, fives or sevens pay {valle_mixed} in three suits, {valle_suited} in one, and {valle_spades} in "
            "spades.".format(**pays),
            "Another set in one suit pays {set_suited}, or {set_spades} in spades.".format(**pays),
            "A run from the ace or to the king pays {end_run}, or {end_run_spades} in spades.".format(**pays),
            f"Going out collects the forfeits, each condition once more, and {pays['going_out']}.",
        ],
        "Our defaults": ["A set of more than three is priced as its best three, and a run is priced once."],
    }
