"""A pot game's deal, street by street, and what a card dealt face up may cost."""

from collections.abc import Callable
from dataclasses import dataclass, field

from dealerassist.common.messages import AS_WRITTEN, Message, Wording, say

# Each thing that a street may do, as a file writes it and as the dealer is told. {n} is a number of cards.
STEPS: dict[str, Callable[[int], Message]] = {
    # Translators: each player is dealt {n} cards face down.
    "down": lambda n: say("{n} down", n=n),
    # Translators: each player is dealt {n} cards face up.
    "up": lambda n: say("{n} up", n=n),
    "either": lambda n: say("{n} up, or down to whoever turns their hole card up", n=n),
    "board": lambda n: say("{n} on the board", n=n),
    "draw": lambda n: say("each may draw up to {n}", n=n),
    "discard": lambda n: say("each discards {n}", n=n),
    "pass": lambda n: say("each passes {n} to the left", n=n),
    "roll": lambda n: say("each turns {n} up", n=n),
    "beat": lambda n: say("the next player turns cards up until they lead"),
    "match": lambda n: say("turn cards until one matches a player's rank"),
    "declare": lambda n: say("each says in or out"),
}
UNCOUNTED = ("beat", "match", "declare")
FIRST = {
    "after-blinds": say("The seat after the blinds acts first"),
    "after-button": say("The first player after the button acts first"),
    # Translators: to bring it in is to make the forced first bet in stud.
    "low-card": say("The lowest card showing brings it in"),
    "high-card": say("The highest card showing brings it in"),
    "best-hand": say("The best hand showing acts first"),
    "lowest-hand": say("The lowest hand showing acts first"),
    "last-dealt": say("That player acts first"),
    "none": say("There is no betting"),
}


def from_a_file(text: str, is_built_in: bool) -> Message:
    """The catalogs have the texts of our own games. A room's stay as the room wrote them."""
    return Wording(None, text)() if is_built_in else AS_WRITTEN(text=text)


@dataclass(frozen=True, slots=True)
class Street:
    name: str
    steps: tuple[tuple[str, int], ...]
    first: str
    big: bool = False  # bet at the higher limit
    say: str = ""
    is_built_in: bool = field(default=False, compare=False)

    @property
    def title(self) -> Message:
        return from_a_file(self.name, self.is_built_in)

    @property
    def note(self) -> Message | None:
        return from_a_file(self.say, self.is_built_in) if self.say else None

    def count(self, *verbs: str) -> int:
        return sum(cards for verb, cards in self.steps if verb in verbs)

    def does(self, *verbs: str) -> bool:
        return any(verb in verbs for verb, _ in self.steps)

    @property
    def shows(self) -> int:
        """How many more cards each player has face up."""
        return self.count("up", "either", "roll")

    @property
    def repeats(self) -> bool:
        return self.does("beat", "match")

    @property
    def described(self) -> Message:
        first, *later = (STEPS[verb](cards) for verb, cards in self.steps)
        for step in later:
            first = say("{one}, then {other}", one=first, other=step)
        return say("{name}: {steps}", name=self.title, steps=first)

    def __str__(self) -> str:
        return str(self.described)


@dataclass(frozen=True, slots=True)
class Penalty:
    """What follows a rank that is dealt face up."""

    kind: str  # out, match, pay, extra up or extra down
    chips: int = 0

    @property
    def costs(self) -> bool:
        return self.kind in ("match", "pay")
