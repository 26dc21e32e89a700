"""Baccarat: two hands, drawn by fixed rules, serve the whole table. Together they are the coup."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

from dealerassist.common.messages import STYLES, Message, in_one_line, logged, say, say_as
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.games.base import NO_SEAT, BankedHand, Draft, Game, Outcome, Result, Turn, illegal
from dealerassist.rules.banked.games.drawn import check_shoe, pips, shoe_of
from dealerassist.rules.cards import JOKER, read_card
from dealerassist.rules.settings import Options, choice, number

# By the banker hand's total: the player hand's third cards against which it draws.
_BANKER_DRAWS_AGAINST = {3: {0, 1, 2, 3, 4, 5, 6, 7, 9}, 4: {2, 3, 4, 5, 6, 7}, 5: {4, 5, 6, 7}, 6: {6, 7}}
_READINGS = {
    "player": say_as("a side in baccarat", "Player"),
    "banker": say_as("a side in baccarat", "Banker"),
    "tie": say("Tie"),
    "dragon-7": say("Dragon 7"),
    "panda-8": say("Panda 8"),
}
_HANDS = say("The player hand"), say("The banker hand")
_WINNERS = {"player": "player", "banker": "banker", "dragon-7": "banker", "panda-8": "player"}

STYLES["coup"] = _READINGS.__getitem__
_READ = logged("coup-read", "{result:coup}")
_TOTALS = logged("coup-totals", "{result:coup} (player hand {player}, banker hand {banker})")
_COUP_IS = logged("coup-is", "The coup: {coup}.")
_SEVEN_PUSHES = logged("three-card-seven", "A win with a three-card 7 pushes the Banker wager.")


def points(cards: Sequence[str]) -> int:
    return sum(pips(card) for card in cards if card != JOKER) % 10  # a joker is refused later, as not in the shoe


def player_draws(player: int, banker: int) -> bool:
    """Each is the total of a hand's first two cards."""
    return player <= 5 and banker <= 7


def banker_draws(player: int, banker: int, players_third: int | None) -> bool:
    if player >= 8 or banker >= 7:
        return False
    if players_third is None:
        return banker <= 5
    return banker <= 2 or players_third in _BANKER_DRAWS_AGAINST[banker]


def result_of(player: Sequence[str], banker: Sequence[str]) -> str:
    """As the dealer would read it."""
    if points(player) == points(banker):
        return "tie"
    if points(player) > points(banker):
        return "panda-8" if (len(player), points(player)) == (3, 8) else "player"
    return "dragon-7" if (len(banker), points(banker)) == (3, 7) else "banker"


def _third_cards(player: Sequence[str], banker: Sequence[str]) -> tuple[bool, bool]:
    """Whether each hand draws. The second is right only once the player hand has any card that it draws."""
    first, second = points(player[:2]), points(banker[:2])
    return player_draws(first, second), banker_draws(first, second, points(player[2:]) if player[2:] else None)


@dataclass(frozen=True, kw_only=True)
class Coup(BankedHand):
    result: str
    player: tuple[str, ...] = ()  # neither hand is known if the dealer gave only a reading
    banker: tuple[str, ...] = ()


class Baccarat(Game[Coup]):
    id = "baccarat"
    label = say("Baccarat")
    how_to_win = say(
        "Add each hand's cards: an ace is 1, and a ten or a face 0. The hand with the higher last digit wins."
    )
    dice = has_house_way = False
    piece = "card"
    example = "5d Kc 9d / 9c 4c 4d"
    picker = "rank"
    house_seat = NO_SEAT
    sides = MappingProxyType({side: _READINGS[side] for side in ("player", "banker")})
    coup_readings = MappingProxyType(_READINGS)
    own_settings = (
        number("seats", "Seats", 8, 8, 14),
        number("decks", "Decks", 8, 1, 24),
        choice("three_card_seven", "Banker's win with a three-card 7", "push", "pays"),
    )

    def __init__(self, seats: int = 8) -> None:
        self.seats = seats

    def as_set(self, options: Options) -> "Baccarat":
        return _as_set(options["seats"])

    def reading_of(self, coup: Coup) -> str:
        return coup.result

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe_of(options["decks"], jokers=0)

    def read_piece(self, text: str) -> str:
        return read_card(text)

    def check_seen(self, seen: Counter[str], options: Options) -> None:
        check_shoe(seen, self.supply(options))

    def read(self, text: str, options: Options, is_banker: bool = False) -> Coup:
        """A reading, or the player hand and the banker hand with a slash between them."""
        if (result := "-".join(text.lower().split())) in _READINGS:
            return Coup(text=result, pieces=(), makes=_READ(result=result), result=result)
        if text.count("/") != 1:
            why = say(
                "{typed} is not a coup. Give both hands' cards, or one of {readings:commas}.",
                typed=quoted(text),
                readings=list(_READINGS),
            )
            raise Refusal("impossible-hand" if "/" in text else "bad-request", why)
        player, banker = (tuple(self.read_pieces(hand)) for hand in text.split("/"))
        for side, cards in zip(_HANDS, (player, banker), strict=True):
            if len(cards) not in (2, 3):
                why = say("{side} is 2 or 3 cards, but this one has {count}.", side=side, count=len(cards))
                raise Refusal("impossible-hand", why)
        result = result_of(player, banker)
        return Coup(
            text=f"{' '.join(player)} / {' '.join(banker)}",
            pieces=player + banker,
            makes=_TOTALS(result=result, player=points(player), banker=points(banker)),
            result=result,
            player=player,
            banker=banker,
        )

    def check_draws(self, hand: Coup, turn: Turn[Coup]) -> None:
        if not hand.pieces:
            return
        draws = _third_cards(hand.player, hand.banker)
        for side, cards, must_draw in zip(_HANDS, (hand.player, hand.banker), draws, strict=True):
            if must_draw and len(cards) == 2:
                raise illegal(say("{side} must draw on {on}, but stood.", side=side, on=points(cards)))
            if not must_draw and len(cards) == 3:
                raise illegal(say("{side} must stand on {on}, but drew.", side=side, on=points(cards[:2])))

    def compare(self, player: Coup, banker: Coup, options: Options) -> tuple[Result, ...]:
        raise Refusal("bad-request", say("A seat has no hand of its own in {game}.", game=self.label))

    def on_side(self, side: str, coup: Coup, options: Options) -> Result:
        reason = _COUP_IS(coup=coup.makes)
        if (side, coup.result, options["three_card_seven"]) == ("banker", "dragon-7", "push"):
            return Result("push", (reason, _SEVEN_PUSHES()))
        outcome: Outcome = "push" if coup.result == "tie" else "win" if _WINNERS[coup.result] == side else "lose"
        return Result(outcome, (reason,))

    def side_in_a_sentence(self, side: str) -> Message:
        # Translators: the two sides of baccarat, as in "choose player or banker".
        return say("player") if side == "player" else say("banker")

    def takes_commission(self, side: str | None) -> bool:
        return side == "banker"

    def draft(self, taps: Sequence[str], turn: Turn[Coup]) -> Draft:
        """The player hand's two cards, the banker hand's two, and then each third card that the rules draw."""
        player, banker, thirds = [*taps[:2]], [*taps[2:4]], [*taps[4:]]

        def asking(hint: Message) -> Draft:
            return Draft(hint, " ".join([*player, "/", *banker] if len(player) > 1 else player))

        if len(player) < 2:
            return asking(say("Tap the player hand's two cards"))
        if len(banker) < 2:
            return asking(say("Player has {on}. Tap the banker hand's two cards", on=points(player)))
        if _third_cards(player, banker)[0]:
            if not thirds:
                return asking(say("Player has {on} and draws: tap the third card", on=points(player)))
            player.append(thirds.pop(0))
        if _third_cards(player, banker)[1]:
            if not thirds:
                return asking(say("Banker has {on} and draws: tap the third card", on=points(banker)))
            banker.append(thirds.pop(0))
        shown = " ".join([*player, "/", *banker])
        return Draft(None, shown, hand=shown, finished=True)

    def rule_card(self, options: Options) -> list[Message]:
        seven = say("If the banker hand wins with a three-card 7, Banker pushes and Player still loses.")
        return [
            say(
                "The shoe has {decks} decks. Two hands serve the whole table: the player hand and the banker hand. An "
                "ace is 1, a ten or a face card 0, and only the last digit of a total counts.",
                decks=options["decks"],
            ),
            say(
                "Nobody draws if either hand has 8 or 9. The player hand draws on 0 to 5. If it stood, the banker "
                "hand draws on 0 to 5."
            ),
            say(
                "Otherwise the banker hand draws on 0 to 2; on 3, unless the player hand drew an 8; on 4 against a 2 "
                "to 7; on 5 against a 4 to 7; and on 6 against a 6 or a 7."
            ),
            in_one_line(
                say("A wager is on Player or on Banker. The higher total wins even money, and a tie pushes."),
                seven if options["three_card_seven"] == "push" else None,
            ),
        ]


_as_set = cache(Baccarat)
