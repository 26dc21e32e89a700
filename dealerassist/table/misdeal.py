"""Calling a round off, at a table of any kind."""

from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.table import closing
from dealerassist.table import commands as c
from dealerassist.table.base import BaseTable
from dealerassist.table.event import Event
from dealerassist.table.guards import needs_supervisor, supervisor_at


def void(table: BaseTable, command: c.Misdeal, context: c.Context, closed: dict[str, Any]) -> list[Event]:
    """`closed` has the fields of `RoundClosed`."""
    if command.reason not in closing.MISDEALS:
        raise Refusal(
            "bad-request",
            say(
                "{given} is not one of {reasons:commas}.", given=quoted(command.reason), reasons=list(closing.MISDEALS)
            ),
        )
    if command.reason == "other" and not command.note.strip():
        raise Refusal("bad-request", say("Say in a note what the other reason is."))
    supervisor = supervisor_at(table, context)
    if table.paid and not supervisor:  # otherwise a dealer alone could void any result
        raise needs_supervisor(
            say(
                "A result has been given, so a misdeal "
                "takes the PIN of a supervisor who has dealt no part of this round."
            )
        )
    return [closing.RoundVoided(**closed, reason=command.reason, note=command.note.strip(), signed_by=supervisor)]
