"""A pot game's deal, street by street, and what a card dealt face up may cost."""

from dataclasses import dataclass

from dealerassist.common.messages import Message, Wording, say

# Each thing that a street may do, as a file writes it and as the dealer is told. {n} is a number of cards.
STEPS = {
    "down": Wording(None, "{n} down"),
    "up": Wording(None, "{n} up"),
    "either": Wording(None, "{n} up, or down to whoever turns their hole card up"),
    "board": Wording(None, "{n} on the board"),
    "draw": Wording(None, "each may draw up to {n}"),
    "discard": Wording(None, "each discards {n}"),
    "pass": Wording(None, "each passes {n} to the left"),
    "roll": Wording(None, "each turns {n} up"),
    "beat": Wording(None, "the next player turns cards up until they lead"),
    "match": Wording(None, "turn cards until one matches a player's rank"),
    "declare": Wording(None, "each says in or out"),
}
UNCOUNTED = ("beat", "match", "declare")
FIRST = {
    "after-blinds": say("The seat after the blinds acts first"),
    "after-button": say("The first player after the button acts first"),
    "low-card": say("The lowest card showing brings it in"),
    "high-card": say("The highest card showing brings it in"),
    "best-hand": say("The best hand showing acts first"),
    "lowest-hand": say("The lowest hand showing acts first"),
    "last-dealt": say("That player acts first"),
    "none": say("There is no betting"),
}


@dataclass(frozen=True, slots=True)
class Street:
    name: str
    steps: tuple[tuple[str, int], ...]
    first: str
    big: bool = False  # bet at the higher limit
    say: str = ""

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
        first, *later = (STEPS[verb](n=cards) for verb, cards in self.steps)
        for step in later:
            first = say("{one}, then {other}", one=first, other=step)
        return say("{name}: {steps}", name=self.name, steps=first)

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
