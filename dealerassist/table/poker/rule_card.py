"""A poker table's rules in plain words, made from its games' files and its settings."""

from collections.abc import Iterator
from gettext import NullTranslations

from dealerassist.common.messages import ENGLISH, Message, in_one_line, say
from dealerassist.common.money import dollars
from dealerassist.rules.cards import RANK, RANKS, rank_name
from dealerassist.rules.poker import chinese, pan
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.rules.poker.streets import FIRST, Penalty, Street
from dealerassist.rules.poker.variant import Variant
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.up_cards import ranks_in_words

Card = dict[Message, list[Message]]
_OUR_DEFAULTS = say("Our defaults")


def rule_card(rules: PokerRules, game_id: str | None = None) -> Card:
    """At a dealer's-choice table, the card is of one game if that is named."""
    game_id = game_id if game_id in rules.pot_games else rules.game_id
    collection = {say("Collection"): [*_collection(rules.fees)]}
    if rules.by_points:
        return (_chinese(rules) if game_id == chinese.ID else _pan(rules)) | collection
    games = [*map(rules.variant, rules.pot_games)] if game_id == DEALERS_CHOICE else [rules.variant(game_id)]
    own = _choice(games) if game_id == DEALERS_CHOICE else game_card(games[0])
    return own | {say("Betting"): [*_betting(rules, games)]} | collection


class _WithACapital(Message):
    def words(self, language: NullTranslations = ENGLISH) -> str:
        words = super().words(language)
        return words[:1].upper() + words[1:]


def _with_a_capital(sentence: Message) -> Message:
    """For one that may begin with the name of a rank."""
    return _WithACapital(sentence.wording, sentence.values)


def _choice(games: list[Variant]) -> Card:
    names = say("{games:commas}.", games=[game.title for game in games])
    return {say("The games"): [say("The button picks each hand's game from these."), names]}


def _collection(fees: PokerFees) -> Iterator[Message]:
    if time := fees.time_collection:
        yield say("Each seated player pays {amount:dollars} each half hour, with its first hand.", amount=time)
        yield say("Someone who sits down later in the half hour pays with the next hand. Nobody pays twice for one.")
    else:
        yield say("Each hand pays {fees}.", fees=fees.bands_in_words)
    if fees.no_flop_collection:
        yield say(
            "In a game with a flop or a draw, a hand that ends before it pays no more than {amount:dollars}.",
            amount=fees.no_flop_collection,
        )
    elif fees.no_flop_collection == 0:
        yield say("In a game with a flop or a draw, a hand that ends before it pays no collection.")
    if drop := fees.jackpot_drop:
        yield say("Each hand also pays a jackpot drop of {amount:dollars}, which goes in its own box.", amount=drop)
    if fees.collection_from == "button":
        yield say("The player on the button pays for the hand, and nothing comes out of the pot.")
    yield say("A misdeal pays nothing but any time that is due.") if time else say("A misdeal pays nothing.")


def _street(street: Street) -> Message:
    dealt, who = street.described, FIRST[street.first]
    if street.big:
        return in_one_line(say("{street}. {who_opens}, at the higher limit.", street=dealt, who_opens=who), street.note)
    return in_one_line(say("{street}. {who_opens}.", street=dealt, who_opens=who), street.note)


def game_card(game: Variant) -> Card:
    card = {
        game.title: [*_cards(game), *_showdown(game), *map(game.says, game.notes)],
        say("The deal"): [*map(_street, game.streets)],
        _OUR_DEFAULTS: [*map(game.says, game.ours)],
    }
    return {heading: lines for heading, lines in card.items() if lines}


def _cards(game: Variant) -> Iterator[Message]:
    size = game.deck.total()
    if gone := set(RANKS) - set(game.ranks):
        yield say("The deck has {size} cards, with no {ranks}.", size=size, ranks=ranks_in_words(gone))
    else:
        yield say("The deck has {size} cards.", size=size)
    if game.joker != "none":
        yield _joker(game)
    if game.wild:
        yield _with_a_capital(say("{ranks} are wild.", ranks=ranks_in_words(game.wild)))
    if game.wild_together:
        ranks = ranks_in_words(game.wild_together)
        yield _with_a_capital(say("{ranks} are wild for a player who has at least one of each.", ranks=ranks))
    if number := game.wild_card:
        yield say("The rank of each player's card number {number} is wild, for that player alone.", number=number)
    if game.follow:
        yield say(
            "The rank dealt face up next after the last face-up {rank} is wild. If no card follows it, none is.",
            rank=rank_name(RANK[game.follow]),
        )
    for rank, penalty in game.face_up.items():
        yield _penalty(rank_name(RANK[rank]), penalty)
    if game.draw_costs:
        first, *later = game.draw_costs
        costs: Message | int = first
        for cost in later:
            costs = say("{one}, then {other}", one=costs, other=cost)
        yield say("A player's draws cost {costs} chips, paid to the pot.", costs=costs)


def _joker(game: Variant) -> Message:
    if game.joker == "wild":
        return say("The joker is wild.")
    ranks = ranks_in_words(game.bug)
    if game.joker == "bug":
        return say("The joker counts as one of the {ranks}, or fills a straight or a flush.", ranks=ranks)
    return say(
        "A joker dealt down is wild. Dealt up, it counts as one of the {ranks}, or fills a straight or a flush.",
        ranks=ranks,
    )


def _penalty(rank: Message, penalty: Penalty) -> Message:
    return {
        "out": say("Each {rank} face up puts its player out of the hand.", rank=rank),
        "match": say("Each {rank} face up costs as much as is in the pot, or its player drops.", rank=rank),
        "pay": say("Each {rank} face up costs {chips} chips, or its player drops.", rank=rank, chips=penalty.chips),
        "extra up": say("Each {rank} face up earns an extra card face up.", rank=rank),
        "extra down": say("Each {rank} face up earns an extra card face down.", rank=rank),
    }[penalty.kind]


def _who_wins(game: Variant) -> Message:
    if game.wins == "high":
        return say("The best high hand wins.")
    if game.wins == "low":
        return say("The best low hand wins.")
    if not game.low_qualifier:
        return say("The best high and the best low split each pot.")
    return say(
        "The best high and the best low of five different ranks, {rank} or under split each pot. "
        "With no such low, high takes it all.",
        rank=rank_name(game.low_qualifier),
    )


def _showdown(game: Variant) -> Iterator[Message]:
    if game.put_and_take:
        yield say("The button banks. Each other player antes a chip. Then its cards are turned, one at a time.")
        yield say("Whoever has that rank pays for a put card, and collects for a take card: once, even with a pair.")
        yield say("The banker keeps what is left in the pot, and makes good any shortfall.")
        return
    yield _who_wins(game)
    if own := game.from_hand:
        yield say("A hand is exactly {own} of the player's cards and {shared} of the board.", own=own, shared=5 - own)
    elif game.cards + game.board > 5:
        yield say("A hand is the best five cards.")
    if game.wins != "high":
        two_aces = say("Two aces are the worst low.") if game.aces_pair_high else None
        yield in_one_line(say("A low counts the ace as one, and ignores straights and flushes."), two_aces)
    if game.flush_beats_full_house:
        yield say("A flush beats a full house.")
    in_order = "".join(rank for rank in RANKS if rank in game.ranks)
    if in_order not in RANKS:
        yield say("A straight skips the ranks that the deck lacks.")
    if "A" in game.ranks and not set("2345") <= set(game.ranks):
        yield say("In a straight, the ace is only high.")
    if game.sevens_rule:
        yield say("If a seven or better is checked after the draw and wins, every bet after the draw goes back.")
    if game.two_legs:
        yield say("The pot stays, hand after hand, until one player has won two.")
    if game.losers_match:
        yield say(
            "The best hand of those who go in takes the pot. Each of the others who went in matches it for the next."
        )


def _bets(rules: PokerRules) -> Message:
    small, big = rules.limits.min, rules.limits.max
    if big:
        return say("Bets are {small:dollars}, and {big:dollars} at the higher limit.", small=small, big=big)
    if rules.is_pot_limit:
        return say(
            "The least bet is {amount:dollars}. A player may call, and then raise by as much as the pot holds.",
            amount=small,
        )
    return say("The least bet is {amount:dollars}, with no limit.", amount=small)


def _blinds(rules: PokerRules, games: list[Variant]) -> Iterator[Message]:
    for number in sorted({game.blinds for game in games} - {0}):
        blinds = [*map(dollars, rules.blinds(number))]
        if len(games) > 1:
            yield say("Where there are {number}, the blinds are {blinds:commas}.", number=number, blinds=blinds)
        else:
            yield say("The blinds are {blinds:commas}.", blinds=blinds)
        if number == 3 and rules.options["opening"] == "straddle":
            yield say("After three blinds, the first player in opens for twice the big blind.")
        elif number == 3:
            yield say("After three blinds, the first player in opens for as little as the big blind.")
    if any(game.blinds for game in games):
        yield say("Someone who arrives between the button and the big blind waits for the button to pass.")
    if any(game.blinds and not game.kills for game in games):
        yield say("A player who was away when the big blind passed waits for it, or posts it.")


def _betting(rules: PokerRules, games: list[Variant]) -> Iterator[Message]:
    yield in_one_line(_bets(rules), say("The smallest chip is {amount:dollars}.", amount=rules.limits.chip))
    yield from _blinds(rules, games)
    if ante := rules.options.get("ante_with_blinds"):
        yield say("Beside the blinds, everyone antes {amount:dollars}.", amount=ante)
    if any(not (game.blinds or game.put_and_take) for game in games):
        yield say("The ante is {amount:dollars}.", amount=rules.ante) if rules.ante else say("There is no ante.")
    if any(street.first in ("low-card", "high-card") for game in games for street in game.streets):
        yield say("The bring-in is {amount:dollars}.", amount=rules.bring_in)
    if any(game.follow and game.redeal for game in games):
        if rules.options["no_follow"] == "redeal":
            yield say("In Follow Mary, a hand in which no queen shows is dealt again.")
        else:
            yield say("In Follow Mary, a hand in which no queen shows is played.")
    from_the_pot = rules.collection_from == "pot" and not rules.time_collection
    whence = say("The collection comes out of the main pot.") if from_the_pot else None
    yield in_one_line(say("Each all-in makes a side pot, which is decided alone."), whence)
    yield say("An odd chip goes to high before low. In a tie it goes by card in stud, and otherwise from the button.")


def _chinese(rules: PokerRules) -> Card:
    game = [
        say(
            "Each player sets 13 cards as 3 in front, 5 in the middle and 5 at the back. With five seated, the button "
            "sits out."
        ),
        say("The back must at least equal the middle, and the middle must beat the front."),
        say("The front makes no straight or flush."),
        say(
            "Every two players settle. Each row is a point, of {amount:dollars}. A tied row is nobody's.",
            amount=rules.limits.min,
        ),
    ]
    bonuses = [
        say("Three of a kind in front adds 3 points."),
        say("In the middle, a full house adds 2, four of a kind 8, and a straight flush 10."),
        say("At the back, four of a kind adds 4, and a straight flush 5."),
    ]
    automatic_wins = [
        say("A player claims one by leaving the hand unset. The Dragon, one card of each rank, is 13 points."),
        say("Then come six pairs, three straights and three flushes, at 3 each. The higher collects in full."),
    ]
    ours = [
        say("A bonus is paid only when its row wins."),
        say("A foul hand loses every row, and pays the other's bonuses. Two foul hands push."),
    ]
    return {
        rules.shown_name(chinese.ID): game,
        say("Bonuses"): bonuses,
        say("Automatic wins"): automatic_wins,
        _OUR_DEFAULTS: ours,
    }


def _pan(rules: PokerRules) -> Card:
    pays = {name: rules.options[name] * rules.limits.min for name in pan.PAYS}
    game = [
        say(
            "The deck is 320 cards, with no eights, nines or tens, so the seven runs on to the jack. Play goes to the "
            "right."
        ),
        say("Each player gets ten cards, and may then retire for {amount:dollars}.", amount=pays["forfeit"]),
        # Translators: in Pan, a condition is a meld that the other players pay for.
        say("Nobody retires once a condition has been paid. A player who leaves after that pays to the hand's end."),
        say(
            "A turn is a draw, any melds, and a discard. A card from the deck is melded or discarded at once. A "
            "discard may be taken only by the next player, if it came straight from the deck and they meld it."
        ),
        say(
            "A meld is a run of three or more in one suit, or a set in one suit or in three. Any three aces or kings "
            "are a set."
        ),
        say("Eleven melded cards go out. The player on the winner's left deals next."),
    ]
    conditions = [
        say(
            "Threes, fives or sevens pay {mixed:dollars} in three suits, {suited:dollars} in one, and "
            "{spades:dollars} in spades.",
            mixed=pays["valle_mixed"],
            suited=pays["valle_suited"],
            spades=pays["valle_spades"],
        ),
        say(
            "Another set in one suit pays {suited:dollars}, or {spades:dollars} in spades.",
            suited=pays["set_suited"],
            spades=pays["set_spades"],
        ),
        say(
            "A run from the ace or to the king pays {suited:dollars}, or {spades:dollars} in spades.",
            suited=pays["end_run"],
            spades=pays["end_run_spades"],
        ),
        say(
            "Going out collects the forfeits, each condition once more, and {amount:dollars}.", amount=pays["going_out"]
        ),
    ]
    ours = [say("A set of more than three is priced as its best three, and a run is priced once.")]
    return {
        rules.shown_name(pan.ID): game,
        say("Conditions, from each active player"): conditions,
        _OUR_DEFAULTS: ours,
    }
