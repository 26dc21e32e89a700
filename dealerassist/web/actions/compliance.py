"""Counts, sign-offs and alarms."""

from dataclasses import replace
from datetime import date

from marshmallow import fields, validate

from dealerassist.audit.checkpoint import MAX_BYTES
from dealerassist.common.fields import cents, one_of, text, whole
from dealerassist.reports.exports import REPORTS
from dealerassist.reports.own_counts import own_counts
from dealerassist.reports.report import Scope, current_source
from dealerassist.room.proof_events import SignedOff
from dealerassist.service import alarms, checkpoints, counts
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, action


@action(
    "POST /tables/<table>/boxes/<int:placed>/counts",
    "count",
    {"amount": cents(0, "Count", required=True), "counters": text(300, "Counters, with commas", required=True)},
    status=201,
    edits=True,
)
def count_box(call: ActionCall, table: str, placed: int, amount: int, counters: str) -> Reply:
    """Record the count of a box that has come off. A recount leaves the first figure visible."""
    count = counts.Count(table, placed, amount, counts.counters_in(counters), call.seen)
    (recorded,) = counts.record(call.service, call.actor, [count])
    return {"message": f"The count is recorded. {recorded.finding}"}


@action(
    "POST /sign-offs",
    "count",
    {
        "report": one_of(REPORTS, required=True),
        "first": fields.Date(required=True),
        "last": fields.Date(required=True),
        "size": whole(1, 2**53, "The point of the log that the report named.", required=True),
        "note": text(500, "Note", load_default=""),
    },
    status=201,
)
def sign_off(call: ActionCall, report: str, first: date, last: date, size: int, note: str) -> Reply:
    """Sign a report off, as its reviewer."""
    with call.service.database.snapshot() as conn:
        seen = replace(current_source(conn, Scope(first, last)), size=size)
        signed = SignedOff(report, first, last, size, note, own_counts(seen, report, call.actor.id))
    counts.sign_off(call.service, call.actor, signed)
    return {"message": f"It is signed off. {signed.flag}".strip()}


@action(
    "POST /alarms", "signed-in", {"checkpoint": fields.String(required=True, validate=validate.Length(1, MAX_BYTES))}
)
def check_checkpoint(call: ActionCall, checkpoint: str) -> Reply:
    """Hand in a checkpoint that you hold. If the room signed it and the log contradicts it, the alarm is raised."""
    contradicted = checkpoints.report(call.service, call.actor, checkpoint)
    return {"message": f"The log {'contradicts' if contradicted else 'agrees with'} it.", "contradicted": contradicted}


@action(
    "POST /alarms/<int:alarm>/acknowledgement",
    "alarms",
    {"note": text(500, "What was found, or is being done", required=True)},
)
def acknowledge_alarm(call: ActionCall, alarm: int, note: str) -> Reply:
    """Acknowledge an alarm. Its checkpoint stays, to download."""
    alarms.acknowledge(call.service, call.actor, alarm, note)
    return {"message": "The alarm is acknowledged."}
