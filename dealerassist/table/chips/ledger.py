"""What has moved at a table, and the subtraction that says what has still to move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, TypeVar

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.table.parties import THE_TABLE, THE_TABLES_JACKPOT_DROP, Party

# An account is named by its party's id.
BOX = Party("drop-box").id
JACKPOT_BOX = Party("jackpot-box").id
BOXES = (BOX, JACKPOT_BOX)
TRAY = Party("tray").id
POT = Party("pot").id
NEXT_POT = Party("next-pot").id
_FEES = ("wager-fee", "bank-fee", THE_TABLE.id, THE_TABLES_JACKPOT_DROP.id)

_Key = TypeVar("_Key")
Legs = dict[str, int]  # what one party gains from each other account, in cents; negative for what it gives


def still_to_move(due: Mapping[_Key, int], moved: Mapping[_Key, int]) -> dict[_Key, int]:
    """Due minus moved, leaving out whatever is even."""
    differences = {key: due.get(key, 0) - moved.get(key, 0) for key in {**moved, **due}}
    return {key: cents for key, cents in differences.items() if cents}


def added(one: Legs, other: Legs) -> Legs:
    return still_to_move(one, reverse(other))


def reverse(legs: Legs) -> Legs:
    return {account: -cents for account, cents in legs.items()}


class Owner(NamedTuple):
    """An account, such as a spot, a bank or someone's collection, and whose it is."""

    party: str
    patron: int | None = None  # so that one person's chips are never set against another's in the same place

    @property
    def key(self) -> str:
        """As `Legs` has an account."""
        return f"{self.party}.{self.patron}" if self.patron else self.party

    @property
    def is_fee(self) -> bool:
        return self.party.startswith(_FEES)

    @property
    def box(self) -> str:
        """The one that a fee goes into."""
        return JACKPOT_BOX if self.party.startswith(THE_TABLES_JACKPOT_DROP.id) else BOX


def account_named(key: str) -> Owner:
    party, _, patron = key.partition(".")
    return Owner(party, int(patron) if patron else None)


Due = dict[Owner, Legs]


@dataclass(frozen=True, slots=True)
class Posting:
    """`party` gains these cents, and `other` gives them. So every posting sums to zero."""

    party: str
    other: str
    cents: int  # negative if the chips go the other way
    patron: Annotated[int | None, OMIT_NONE] = None  # whose money `party` is
    other_patron: Annotated[int | None, OMIT_NONE] = None  # and `other`, if that is a bank


def as_postings(owner: Owner, legs: Legs) -> list[Posting]:
    others = ((account_named(key), cents) for key, cents in legs.items())
    return [Posting(owner.party, other.party, cents, owner.patron, other.patron) for other, cents in others]


def by_owner(postings: Iterable[Posting]) -> dict[Owner, Legs]:
    found: dict[Owner, Legs] = {}
    for posting in postings:
        found.setdefault(Owner(posting.party, posting.patron), {})[Owner(posting.other, posting.other_patron).key] = (
            posting.cents
        )
    return found


@dataclass(frozen=True, slots=True)
class Tally:
    """One owner's chips in one round."""

    round: int
    owner: Owner
    moved: Legs = field(default_factory=dict)
    assumed: Legs = field(default_factory=dict)  # the part of `moved` that the dealer was told, and has not confirmed
    to_move: Legs = field(default_factory=dict)
    questioned: bool = False  # it has had chips to put right since its last ordinary instruction
    unanswered: Legs = field(default_factory=dict)  # `to_move`, until any chips are posted
    replaced: tuple[Legs, ...] = ()  # unanswered orders that changes took off the screen, the latest first

    @property
    def id(self) -> str:
        """As a command names it."""
        return f"{self.round}.{self.owner.key}"

    @property
    def due(self) -> Legs:
        return added(self.moved, self.to_move)

    def short_of(self, due: Legs) -> Legs:
        """What has to move for this to be what is due.

        Nothing comes back out of either box, so a fee that is given back comes from the tray.
        """
        if not self.owner.is_fee:
            return still_to_move(due, self.moved)
        cents = sum(due.values()) - sum(self.moved.values())
        return {TRAY if cents > 0 else self.owner.box: cents} if cents else {}


Answer = Literal["confirmed", "confirmed-late", "not-moved"]


@dataclass(frozen=True, slots=True)
class Answered:
    answer: Answer
    before: Tally
    legs: Legs  # what it posted


@dataclass(frozen=True, slots=True)
class Chips:
    tallies: tuple[Tally, ...] = ()  # the open round's, and any of a closed one that has chips to put right
    answered: tuple[Answered, ...] = ()  # since the last tap of play: until the next, an answer can be taken back

    def of_round(self, number: int) -> dict[Owner, Tally]:
        return {tally.owner: tally for tally in self.tallies if tally.round == number}

    @property
    def to_put_right(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.to_move]

    @property
    def with_a_replaced_order(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.replaced]

    def has_to_move(self, number: int) -> bool:
        return any(tally.round == number for tally in self.to_put_right)

    def last_answer(self, tally: Tally) -> Answered | None:
        return next((each for each in reversed(self.answered) if each.before.id == tally.id), None)

    def was_just_denied(self, tally: Tally) -> bool:
        """Whether the dealer has said, since the last tap of play, that these chips had not moved."""
        answered = self.last_answer(tally)
        return answered is not None and answered.answer == "not-moved"
