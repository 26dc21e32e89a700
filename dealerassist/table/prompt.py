"""The one line that says what to do now: what every kind of table has of it."""

from dataclasses import dataclass
from gettext import NullTranslations
from typing import Literal

from dealerassist.common.messages import AS_WRITTEN, ENGLISH, Message, Sentences, say
from dealerassist.common.refusal import Refusal
from dealerassist.table.base import BaseTable
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.commands import Context
from dealerassist.table.event import Event, read_event
from dealerassist.table.guards import supervisor_at

Stage = Literal[
    "closed",
    "jackpot-box",
    "held",
    "seating",
    "resume",
    "offer",
    "action",
    "stake",
    "wagers",
    "dice",
    "settle",
    "game",
    "deal",
    "showdown",
    "close",
]


@dataclass(frozen=True, slots=True)
class PromptText:
    """A prompt in the words of one language."""

    step: Stage
    line: str
    detail: str


@dataclass(frozen=True, slots=True)
class Prompt:
    step: Stage
    line: Message
    detail: Message | Sentences
    is_a_stop: bool = False  # the step cannot be taken, and the detail says why

    def words(self, language: NullTranslations = ENGLISH) -> PromptText:
        return PromptText(self.step, self.line.words(language), self.detail.words(language))


class _Headline(Message):
    def words(self, language: NullTranslations = ENGLISH) -> str:
        return super().words(language).rstrip(".。")


def headline(sentence: Message | Sentences | str) -> Message:
    """A sentence as the prompt's line, which has no full stop."""
    return _Headline(AS_WRITTEN, {"text": sentence})


def as_sentence(line: Message) -> Message:
    """A prompt's line, for use in its detail."""
    return say("{line}.", line=line)


def sentences(*parts: Message | Sentences | None) -> Sentences:
    """One after another, leaving out each None."""
    found: list[Message] = []
    for part in parts:
        if isinstance(part, Sentences):
            found.extend(part)
        elif part:
            found.append(part)
    return Sentences(found)


def last_events(table: BaseTable) -> list[Event]:
    return [read_event(*written) for written in table.last_events]


def last_mentioned(table: BaseTable) -> Event | None:
    """The event of the last tap that the prompt speaks of."""
    return next(
        (event for event in reversed(last_events(table)) if not isinstance(event, ChipsPosted)),
        None,
    )


def stopped_by(refusal: Refusal, step: Stage) -> Prompt:
    """For a round that cannot begin because of who is in it."""
    return Prompt(step, say("Do not deal. Call the floor"), AS_WRITTEN(text=refusal.message), is_a_stop=True)


def waiting_on_the_floor(table: BaseTable, context: Context) -> Prompt | None:
    if table.box is None:
        return Prompt(
            "closed", say("Open the table"), say("It takes the drop box's number, the tray count and a supervisor.")
        )
    if table.hold and not supervisor_at(table, context):
        return Prompt("held", say("On hold: leave everything as it lies"), say("The floor is deciding a dispute."))
    if table.hold and not table.opened:
        return Prompt("held", say("Record the decision on the dispute"), say("The next round waits for it."))
    return None
