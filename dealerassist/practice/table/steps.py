"""The kinds of step in a practice round. Each knows which answer it takes, and how to explain a wrong one."""

from dataclasses import dataclass, field

from dealerassist.common.messages import Message, Sentences
from dealerassist.common.refusal import Refusal
from dealerassist.practice.table.own_table import after
from dealerassist.rules.banked.games.base import BankedHand
from dealerassist.rules.banked.showdown import dealers_reading, written_reading
from dealerassist.table.banked.commands import EnterCoup
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Command, Context, Read

# A real command, from a real button. Or what the learner says aloud at a table: an amount in cents, or a choice's key.
Answer = Command | int | str


@dataclass(frozen=True, slots=True)
class Held:
    holder: Message | None  # none for a coup
    hand: BankedHand


@dataclass(frozen=True, kw_only=True)
class Step:
    table: BankedTable  # as the learner sees it
    line: Message
    detail: Sentences = field(default_factory=Sentences)
    hands: tuple[Held, ...] = ()
    dice: tuple[int, ...] = ()
    seat: int | None = None  # that it is about

    def takes(self, answer: Answer, context: Context) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class Look(Step):
    """The real screen has just said what the learner did. Its prompt stays, with `detail` added."""


@dataclass(frozen=True, kw_only=True)
class Done(Step):
    """The round is closed."""


@dataclass(frozen=True, kw_only=True)
class Tap(Step):
    """Something to enter on the real screen. Any command that has the same effect will do."""

    command: Command

    def takes(self, answer: Answer, context: Context) -> bool:
        if not isinstance(answer, Command):
            return False
        try:
            return after(self.table, answer, context).play == after(self.table, self.command, context).play
        except Refusal:
            return False


@dataclass(frozen=True, kw_only=True)
class Question(Step):
    """Something to say before the screen does. These are what a round's score counts."""

    right: Message  # the answer, in words
    why: Sentences


@dataclass(frozen=True, kw_only=True)
class Amount(Question):
    cents: int
    facts: tuple[Message | str, ...] = ()  # what a dealer could read off the felt or the rule card
    bank_left: int | None = None  # once the payments before this one are made

    def takes(self, answer: Answer, context: Context) -> bool:
        return answer == self.cents


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    choices: dict[str, Message]
    key: str
    is_of_seats: bool = False  # so a tap on a seat answers it too
    facts: tuple[Message, ...] = ()

    def takes(self, answer: Answer, context: Context) -> bool:
        return answer == self.key


@dataclass(frozen=True, kw_only=True)
class Result(Question):
    """A seat's result or the coup, given with the real buttons."""

    readings: tuple[str, ...]  # each that is right
    unread: BankedTable  # with no hand entered. Its buttons are shown, since entered cards would rule some out

    def takes(self, answer: Answer, context: Context) -> bool:
        if isinstance(answer, EnterCoup):
            return self.seat is None and answer.coup in self.readings
        if not (isinstance(answer, Read) and answer.seat == self.seat):
            return False
        results = dealers_reading(self.table.game, answer.hand)
        return results is not None and written_reading(results) in self.readings
