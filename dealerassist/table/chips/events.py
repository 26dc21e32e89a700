"""What the log says of chips."""

from dataclasses import dataclass, replace
from typing import Literal

from dealerassist.table.chips.ledger import Posting
from dealerassist.table.chips.wording import postings_in_words
from dealerassist.table.event import Event, Names

How = Literal["told", "swept", "confirmed", "confirmed-late", "not-moved", "answer-withdrawn", "inherited"]
_HOW: dict[How, str] = {
    "told": "Chips move as the screen says",
    "swept": "The screen had said to take these bonus bets",
    "confirmed": "The dealer confirms that these chips are put right",
    "confirmed-late": "The dealer says that these chips had been moved before the order changed",
    "not-moved": "The dealer says that these chips had never moved",
    "answer-withdrawn": "The dealer takes an answer back, so the record changes by",
    "inherited": "These chips moved before the upgrade",
}


@dataclass(frozen=True)
class ChipsEvent(Event):
    round: int  # an earlier one than the entry's, for chips that are put right after their round has closed
    postings: tuple[Posting, ...]


@dataclass(frozen=True)
class ChipsPosted(ChipsEvent, logged_as="chips.posted"):
    how: How

    def words(self, names: Names) -> str:
        postings = self.postings
        if self.how == "not-moved":  # its postings reverse what was told, and it is that which is meant
            postings = tuple(replace(each, cents=-each.cents) for each in postings)
        return f"{_HOW[self.how]}: {postings_in_words(postings)}."


@dataclass(frozen=True)
class ChipsToMove(ChipsEvent, logged_as="chips.to_move"):
    """All that the round has still to put right. It is logged whenever that changes."""

    def words(self, names: Names) -> str:
        if not self.postings:
            return f"Round {self.round} has no chips left to put right."
        return f"The dealer is told to put round {self.round} right: {postings_in_words(self.postings)}."


@dataclass(frozen=True)
class ChipsLapsed(ChipsEvent, logged_as="chips.lapsed"):
    def words(self, names: Names) -> str:
        return f"Nobody confirmed that round {self.round} was put right: {postings_in_words(self.postings)}."
