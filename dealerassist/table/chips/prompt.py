"""Chips that are still to move, as part of the prompt."""

from collections.abc import Iterable

from dealerassist.common.messages import say, say_count
from dealerassist.table.base import BaseTable
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.chips.ledger import BOXES
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.event import Event
from dealerassist.table.prompt import Prompt, as_sentence, last_events, sentences

MAX_IN_THE_LINE = 2


def just_told(events: Iterable[Event]) -> set[str]:
    """The parties to which a tap's events give an ordinary payment."""
    told = (event for event in events if isinstance(event, ChipsPosted) and event.how == "told")
    return {posting.party for event in told for posting in event.postings if posting.other not in BOXES}


def with_to_move(table: BaseTable, prompt: Prompt) -> Prompt:
    """They take the line, unless that has a payment of its own to give or the table is on hold."""
    tallies = table.chips.to_put_right
    if not tallies:
        return prompt
    words = ChipWords(table)
    each = [say("{whose}, {order}", whose=words.whose(one), order=words.instruction(one)) for one in tallies]
    listed = say("Put right: {each:semicolons}", each=each)
    if prompt.step == "held" or just_told(last_events(table)):
        return Prompt(prompt.step, prompt.line, sentences(as_sentence(listed), prompt.detail))
    then = sentences(say("Then: {line}.", line=prompt.line), prompt.detail)  # which may hold an order of its own
    if len(tallies) > MAX_IN_THE_LINE:
        line = say_count("Put {count} payment right", "Put {count} payments right", count=len(tallies))
        return Prompt(prompt.step, line, sentences(say("{each:semicolons}.", each=each), then))
    return Prompt(prompt.step, listed, sentences(*map(words.why, tallies), then))
