"""A poker hand's ruling as a value: who gets what. Each kind of game fills in the fields that it has."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.common.messages import Message, Sentences
from dealerassist.rules.banked.answer import Flag, Nets


@dataclass(frozen=True, slots=True)
class Award:
    """In a pot game, all that is pushed to a seat. In the others, what it gains or loses."""

    seat: int
    cents: int
    reason: Sentences


@dataclass(frozen=True, slots=True, kw_only=True)
class Winner:
    seat: int
    cents: int
    side: Annotated[str | None, OMIT_NONE] = None  # high or low; none if nobody else was left
    cards: Annotated[str | None, OMIT_NONE] = None
    reason: Message


@dataclass(frozen=True, slots=True)
class DecidedPot:
    cents: int
    seats: tuple[int, ...]  # who contested it
    winners: tuple[Winner, ...]


@dataclass(frozen=True, slots=True)
class Match:
    """What a loser puts up for the next hand."""

    seat: int
    cents: int


@dataclass(frozen=True, slots=True)
class Payment:
    payer: Annotated[int, Field(alias="from")]
    payee: Annotated[int, Field(alias="to")]
    cents: int
    reason: Annotated[Message | None, OMIT_NONE] = None


@dataclass(frozen=True, slots=True, kw_only=True)
class PokerRuling:
    kind: Literal["poker"] = "poker"
    awards: tuple[Award, ...]  # in the order of the request's seats
    # In a pot game:
    pots: Annotated[tuple[DecidedPot, ...] | None, OMIT_NONE] = None  # the main one first
    collection: Annotated[int | None, OMIT_NONE] = None  # what came out of the pots
    jackpot: Annotated[int | None, OMIT_NONE] = None  # what came out of them after that, if the request had one
    matches: Annotated[tuple[Match, ...] | None, OMIT_NONE] = None  # in Guts
    carried: Annotated[int | None, OMIT_NONE] = None  # to the next hand, in Guts and Two-Leg Stud
    leg: Annotated[int | None, OMIT_NONE] = None  # the seat that wins its first
    # Where the players pay each other:
    payments: Annotated[tuple[Payment, ...] | None, OMIT_NONE] = None
    # A foul hand in Chinese Poker, or a bet that is over the pot limit:
    flags: Annotated[tuple[Flag, ...] | None, OMIT_NONE] = None

    def spot_nets(self) -> Nets:
        """Each seat's award, as its spot 1."""
        return {(award.seat, 1): award.cents for award in self.awards}

    def matched_by(self, seat: int) -> int:
        return sum(match.cents for match in self.matches or () if match.seat == seat)

    def collection_taken(self, due: int) -> int:
        """A pot that is smaller than the collection gives only what it has."""
        return due if self.collection is None else self.collection

    def jackpot_taken(self, due: int) -> int:
        return due if self.jackpot is None else self.jackpot
