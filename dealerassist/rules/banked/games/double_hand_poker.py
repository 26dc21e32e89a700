"""Double Hand Poker: seven cards set as a back of five and a front of two."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dealerassist.common.messages import Message, in_one_line, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules import poker_strength
from dealerassist.rules.banked.games import double_hand_house_way_topics
from dealerassist.rules.banked.games.base import (
    BEATS,
    LOSES_TO,
    BankedHand,
    Draft,
    Game,
    Result,
    SettingHints,
    Turn,
    set_draft,
    two_hands,
)
from dealerassist.rules.banked.games.double_hand_house_way import CardArrangement, Way, arrange, foxwoods
from dealerassist.rules.banked.games.double_hand_topics import TOPICS
from dealerassist.rules.banked.games.seven_cards import high_card
from dealerassist.rules.banked.games.topics import Topic
from dealerassist.rules.cards import ACE, ANY_SUIT, JOKER, RANK, RANKS, SUITS, read_card, shoe
from dealerassist.rules.poker_strength import Strength
from dealerassist.rules.settings import PLAYER_BANKING, Options, Setting, choice

_DECK = shoe(1, jokers=1)
_FROM = RANK | {"never": ACE + 1}
_WHOLE_HAND = say("7 cards")
_HINTS = SettingHints(
    first_half=say("Tap the two cards of the front hand"),
    second_half=say("Now the five of the back hand"),
    house_way=say("Tap all seven cards, in any order"),
)


_SET = logged("set-cards", "{back}, with {front} in front")
_FOUL = logged("foul-cards", "a foul hand: {hand}")
_RESET = logged("reset-cards", "a foul hand, reset to {hand}")
_FOUL_LOSES = logged("foul-loses", "A foul hand loses: the front, {front}, outranks the back, {back}.")
_BACK = logged("back", "Back: {result}.")
_FRONT = logged("front", "Front: {result}.")
_COPY = logged("copy-of-cards", "both have {hand}, and a copy is the banker's")
_PLAYERS_KICKER = logged("players-kicker", "both have {hand}; the player's {high:rank} outranks the {low:rank}")
_BANKERS_KICKER = logged("bankers-kicker", "both have {hand}; the banker's {high:rank} outranks the {low:rank}")
_HIGH = logged("high-card-only", "{top:rank}-high")


def _threshold(name: str, label: str, default: str) -> Setting:
    spellings = {rank.lower(): rank for rank in _FROM} | {"10": "T"}
    return Setting(
        name,
        label,
        default,
        f"one of {', '.join(RANKS)} or never, as text",
        lambda value: isinstance(value, str) and value in _FROM,
        lambda text: spellings.get(text.lower(), text),
        choices=tuple(_FROM),
    )


_PUSHES_ON = replace(
    choice("pushes_on", "Every wager pushes on the banker's high card", "never", "A", "Q"),
    from_text=lambda text: text.upper() if len(text) == 1 else text.lower(),
)


def way_of(options: Options) -> Way:
    return Way(
        wild=options["joker"] == "wild",
        wheel_second=options["wheel"] == "second",
        pairs_always_split=_FROM[options["pairs_always_split"]],
        pairs_need_ace=_FROM[options["pairs_need_ace"]],
        quads_always_split=_FROM[options["quads_always_split"]],
        quads_need_king=_FROM[options["quads_need_king"]],
    )


@dataclass(frozen=True, kw_only=True)
class DoubleHand(BankedHand):
    arrangement: CardArrangement


class DoubleHandPoker(Game[DoubleHand]):
    id = "double-hand-poker"
    label = say("Double Hand Poker")
    how_to_win = say(
        "Compare the five cards with the banker's five, and the two with the two, as poker hands. "
        "Beat the banker in both to win, in one to push, and in neither to lose."
    )
    seats = 7
    piece = "card"
    example = "Kh Kd 9c 7s 2d / As Qd"
    picker = "rank and suit"
    own_settings = (
        choice("joker", "The joker", "bug", "wild"),
        choice("wheel", "A-2-3-4-5 ranks", "lowest", "second"),
        choice("house_way", "House way", "foxwoods"),
        _threshold("pairs_always_split", "Always split two pairs from", "J"),
        _threshold("pairs_need_ace", "Two pairs need an ace from", "7"),
        _threshold("quads_always_split", "Always split quads from", "J"),
        _threshold("quads_need_king", "Quads need a king or ace from", "7"),
        _PUSHES_ON,
        PLAYER_BANKING,
    )

    def supply(self, options: Options) -> Mapping[str, int]:
        return _DECK

    def read_piece(self, text: str) -> str:
        card = read_card(text)
        if card[1] == ANY_SUIT:
            raise Refusal("impossible-hand", say("Suits matter in this game, and {card} has none.", card=card))
        return card

    def read(self, text: str, options: Options, is_banker: bool = False) -> DoubleHand:
        halves = self.read_halves(text, (5, 2), _WHOLE_HAND)
        house_set = len(halves) == 1
        pieces = tuple(card for half in halves for card in half)
        way = way_of(options)
        self.check_seen(Counter(pieces), options)
        as_set = foxwoods(pieces, way) if house_set else arrange(front=halves[1], back=halves[0], way=way)
        plays = foxwoods(pieces, way) if as_set.foul and is_banker else as_set
        makes = _SET(back=poker_strength.name(plays.back_strength), front=poker_strength.name(plays.front_strength))
        if as_set.foul:
            makes = _RESET(hand=makes) if is_banker else _FOUL(hand=makes)
        return DoubleHand(
            text=_written(as_set),
            pieces=pieces,
            makes=makes,
            house_set=house_set,
            flags=("foul-hand",) if as_set.foul else (),
            reset_to=None if plays is as_set else _written(plays),
            arrangement=plays,
        )

    def compare(self, player: DoubleHand, banker: DoubleHand, options: Options) -> tuple[Result, ...]:
        mine, theirs = player.arrangement, banker.arrangement
        if mine.foul:
            front, back = poker_strength.name(mine.front_strength), poker_strength.name(mine.back_strength)
            return (Result("lose", (_FOUL_LOSES(front=front, back=back),)),)
        wins = [mine.back_strength > theirs.back_strength, mine.front_strength > theirs.front_strength]
        reason = (
            _BACK(result=_against(mine.back_strength, theirs.back_strength)),
            _FRONT(result=_against(mine.front_strength, theirs.front_strength)),
        )
        return (Result(two_hands(wins), reason),)

    def pushing_hand(self, options: Options) -> Message | None:
        return None if options["pushes_on"] == "never" else _HIGH(top=RANK[options["pushes_on"]])

    def pushes_every_wager(self, banker: DoubleHand, options: Options) -> bool:
        rank = RANK.get(options["pushes_on"])
        return rank is not None and high_card(banker.pieces, options["joker"] == "wild") == rank

    def draft(self, taps: Sequence[str], turn: Turn[DoubleHand]) -> Draft:
        return set_draft(taps, turn, 7, _HINTS)

    def topics(self, options: Options) -> list[Topic]:
        return TOPICS

    def house_way_topics(self, options: Options) -> list[Topic]:
        return [double_hand_house_way_topics.topic(way_of(options), lambda cards: self.read(cards, options).text)]

    def house_way_reason(self, hand: DoubleHand, options: Options) -> list[Message]:
        return double_hand_house_way_topics.reason(hand.arrangement, way_of(options))

    def rule_card(self, options: Options) -> list[Message]:
        way = way_of(options)
        joker = (
            say("The joker is wild.")
            if way.wild
            else say("The joker is an ace, unless it completes a straight or a flush.")
        )
        wheel = (
            say("A-2-3-4-5 is the second highest straight.")
            if way.wheel_second
            else say("A-2-3-4-5 is the lowest straight.")
        )

        pushing = self.pushing_hand(options)
        face_up = say(
            "If the banker's seven cards are {hand}, with no pair, straight or flush, every wager pushes, a foul "
            "hand's too.",
            hand=pushing,
        )
        return [
            say("Each seat sets seven cards, of 52 and a joker, as a back hand of five and a front hand of two."),
            say(
                "Beat both of the banker's hands to win, and neither to lose. One of each pushes. Copies are the "
                "banker's."
            ),
            in_one_line(joker, say("Five of a kind is the best hand, and suits break no ties."), wheel),
            say("A front that outranks its back is foul. A player's foul hand loses, and the banker's is set again."),
            double_hand_house_way_topics.splitting(way),
            *([face_up] if pushing else []),
        ]


def _written(hand: CardArrangement) -> str:
    return f"{_in_order(hand.back)} / {_in_order(hand.front)}"


def _in_order(cards: Sequence[str]) -> str:
    """Groups first and high cards first, as a dealer spreads a hand. The joker comes last."""
    naturals = [card for card in cards if card != JOKER]
    counts = Counter(card[0] for card in naturals)
    naturals.sort(key=lambda card: (-counts[card[0]], -RANK[card[0]], SUITS.index(card[1])))
    jokers = [card for card in cards if card == JOKER]
    return " ".join(naturals + jokers)


def _against(mine: Strength, theirs: Strength) -> Message:
    my_name, their_name = poker_strength.name(mine), poker_strength.name(theirs)
    if my_name != their_name:
        return (BEATS if mine > theirs else LOSES_TO)(player=my_name, banker=their_name)
    if mine == theirs:
        return _COPY(hand=my_name)
    high, low = next(sorted(ranks, reverse=True) for ranks in zip(mine, theirs, strict=True) if ranks[0] != ranks[1])
    return (_PLAYERS_KICKER if mine > theirs else _BANKERS_KICKER)(hand=my_name, high=high, low=low)
