"""A pot game as data: its deck, its deal, its wild cards, how five cards are chosen, and which hands win."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from dealerassist.common.messages import Message
from dealerassist.rules.cards import RANKS, SUITS, shoe
from dealerassist.rules.poker.ranking import Ranking
from dealerassist.rules.poker.streets import Penalty, Street, from_a_file

MAX_CARDS = 11
SEATS = 10
_STUD_SEATS = 8


@dataclass(frozen=True)
class Variant:
    """docs/poker.md says what each field means, under the key of the same name."""

    id: str
    name: str
    family: str
    streets: tuple[Street, ...]
    blinds: int = 0  # with none, everyone antes
    kills: bool = False
    from_hand: int | None = None
    ranks: str = RANKS
    joker: str = "none"
    bug: str = "A"
    flush_beats_full_house: bool = False
    wins: str = "high"
    low_qualifier: int | None = None
    aces_pair_high: bool = False
    sevens_rule: bool = False
    wild: str = ""
    wild_together: str = ""
    wild_card: int | None = None
    follow: str | None = None
    face_up: dict[str, Penalty] = field(default_factory=dict)
    draw_costs: tuple[int, ...] = ()
    redeal: str = ""
    two_legs: bool = False
    losers_match: bool = False
    put_and_take: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    ours: tuple[str, ...] = ()
    is_built_in: bool = field(default=False, compare=False)  # no file can set this

    @property
    def title(self) -> Message:
        return self.says(self.name)

    def says(self, text: str) -> Message:
        """One of the texts in its file."""
        return from_a_file(text, self.is_built_in)

    def _count(self, *verbs: str) -> int:
        return sum(street.count(*verbs) for street in self.streets)

    def does(self, *verbs: str) -> bool:
        return any(street.does(*verbs) for street in self.streets)

    @cached_property
    def cards(self) -> int:
        """In a hand at the showdown."""
        return self._count("down", "up", "either") - self._count("discard")

    @cached_property
    def board(self) -> int:
        return self._count("board")

    @cached_property
    def extra_cards(self) -> int:
        """How many more cards than `cards` a hand may come to hold."""
        if self.does("match"):
            return len(SUITS) - 1
        ranks = sum(each.kind.startswith("extra") for each in self.face_up.values())
        return min(ranks * len(SUITS), MAX_CARDS - self.cards)

    @property
    def sides(self) -> tuple[str, ...]:
        return ("high", "low") if self.wins == "both" else (self.wins,)

    @property
    def may_share_a_card(self) -> bool:
        """When a stud game's deck runs out, its last card is one for all."""
        return self.family == "stud" and not self.board and self.cards >= 5

    @cached_property
    def keeps_up_cards(self) -> bool:
        """A card that is face up stays in that player's hand: no card changes hands once one has been shown."""
        verbs = [verb for street in self.streets for verb, _ in street.steps]
        shown = [place for place, verb in enumerate(verbs) if verb in ("up", "either", "roll", "beat", "match")]
        return bool(shown) and not {"draw", "discard", "pass"} & set(verbs[shown[0] :])

    @cached_property
    def flop_or_draw(self) -> int | None:
        """The place of the first street after the deal that has a board or a draw, if the game has one."""
        later = (place for place, street in enumerate(self.streets) if place and street.does("board", "draw"))
        return None if self.put_and_take else next(later, None)

    @property
    def has_bets(self) -> bool:
        """Guts has none."""
        return any(street.first != "none" for street in self.streets)

    @cached_property
    def max_players(self) -> int:
        dealt = self._count("down", "up", "either")
        deck = self.deck.total() - self.board
        at_once = deck // max(1, self.streets[0].count("down", "up", "either"))
        in_all = (deck - 1) // (dealt - 1) if self.may_share_a_card else deck // dealt
        return min(at_once, in_all, SEATS if self.family == "board" else _STUD_SEATS)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.ranks, self.flush_beats_full_house)

    @cached_property
    def deck(self) -> Counter[str]:
        return shoe(decks=1, jokers=0 if self.joker == "none" else 1, ranks=self.ranks)
