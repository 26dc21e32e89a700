"""A pot game's deal, street by street, and what a card dealt face up may cost."""

from dataclasses import dataclass

# Each thing that a street may do, as a file writes it and as the dealer is told. {n} is a number of cards.
STEPS = {
    "down": "{n} down",
    "up": "{n} up",
    "either": "{n} up, or down to whoever turns their hole card up",
    "board": "{n} on the board",
    "draw": "each may draw up to {n}",
    "discard": "each discards {n}",
    "pass": "each passes {n} to the left",
    "roll": "each turns {n} up",
    "beat": "the next player turns cards up until they lead",
    "match": "turn cards until one matches a player's rank",
    "declare": "each says in or out",
}
UNCOUNTED = ("beat", "match", "declare")
FIRST = {
    "after-blinds": "The seat after the blinds acts first",
    "after-button": "The first player after the button acts first",
    "low-card": "The lowest card showing brings it in",
    "high-card": "The highest card showing brings it in",
    "best-hand": "The best hand showing acts first",
    "lowest-hand": "The lowest hand showing acts first",
    "last-dealt": "That player acts first",
    "none": "There is no betting",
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

    def __str__(self) -> str:
        return f"{self.name}: {', then '.join(STEPS[verb].format(n=cards) for verb, cards in self.steps)}"


@dataclass(frozen=True, slots=True)
class Penalty:
    """What follows a rank that is dealt face up."""

    kind: str  # out, match, pay, extra up or extra down
    chips: int = 0

    @property
    def costs(self) -> bool:
        return self.kind in ("match", "pay")
