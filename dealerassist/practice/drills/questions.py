"""A question, and the three ways of answering one. An answer is a short text, whichever way it was given."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars, read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.practice.table.steps import Held
from dealerassist.rules.banked.games.base import Game

Text = Message | str  # a plain text is the same in every language, as an amount is


@dataclass(frozen=True, slots=True)
class Grid:
    """A small table, such as each seat's wager."""

    headings: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    marked: int | None = None  # the row, from 0, that the question is about


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    answered_by: ClassVar[str]  # which of the template's ways of answering it has

    # What the learner is shown:
    line: Message
    headline: Message | None = None  # above the rest, such as the bank's stake
    facts: tuple[Text, ...] = ()  # what a dealer could read off the felt or the rule card
    game: Game[Any] | None = None  # whose pieces the hands are
    hands: tuple[Held, ...] = ()
    dice: tuple[int, ...] = ()
    grid: Grid | None = None

    # What is kept back until they have answered:
    why: tuple[Text, ...]
    named_hands: tuple[Held, ...] = ()  # in place of `hands`, each with what it makes
    worked: Grid | None = None  # in place of `grid`

    @property
    @abstractmethod
    def right_answer(self) -> str:
        """One that it accepts."""

    @abstractmethod
    def read(self, sent: Sequence[str]) -> str:
        """The answer in a form's `answer` fields. What is no answer at all is refused, and is not a mistake."""

    @abstractmethod
    def in_words(self, answer: str) -> Text:
        """Of an answer that `read` gave."""

    def accepts(self, answer: str) -> bool:
        return answer == self.right_answer


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    answered_by = "choice"
    choices: Mapping[str, Message]
    key: str

    @property
    def right_answer(self) -> str:
        return self.key

    def read(self, sent: Sequence[str]) -> str:
        if len(sent) != 1 or sent[0] not in self.choices:
            raise Refusal("bad-request", say("Choose one of the answers."))
        return sent[0]

    def in_words(self, answer: str) -> Text:
        return self.choices[answer]


@dataclass(frozen=True, kw_only=True)
class Amount(Question):
    """It is typed in dollars, and the answer is the cents."""

    answered_by = "amount"
    cents: int

    @property
    def right_answer(self) -> str:
        return str(self.cents)

    def read(self, sent: Sequence[str]) -> str:
        typed = " ".join(sent).strip()
        try:
            return str(read_dollars(f"0{typed}" if typed.startswith(".") else typed.removesuffix(".")))
        except Refusal:
            raise Refusal("bad-request", say("Give an amount of dollars, such as 25 or 0.50.")) from None

    def in_words(self, answer: str) -> Text:
        return dollars(int(answer))


@dataclass(frozen=True, kw_only=True)
class TwoPieces(Question):
    """A hand is set by tapping two of its pieces. The answer is their places from 0, in order, as "0 3"."""

    answered_by = "pieces"
    pieces: tuple[str, ...]
    makes: Mapping[str, Message]  # by each answer that there is
    accepted: tuple[str, ...]

    @property
    def right_answer(self) -> str:
        return self.accepted[0]

    def read(self, sent: Sequence[str]) -> str:
        answer = " ".join(sorted(sent))
        if answer not in self.makes:
            raise Refusal("bad-request", say("Tap exactly two."))
        return answer

    def in_words(self, answer: str) -> Text:
        return self.makes[answer]

    def accepts(self, answer: str) -> bool:
        return answer in self.accepted
