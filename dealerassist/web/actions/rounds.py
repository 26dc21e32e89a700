"""Corrections and disputes."""

import re
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, one_of, text, whole, yes_or_no
from dealerassist.room.corrections.figures import RESOLUTIONS, Changes, Difference, Resolution
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.service import corrections, difference_resolutions, disputes
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.actions.correction_changes import ChangesSchema, changes_form
from dealerassist.web.forms import number, signature

_ROUND = "/tables/<table>/rounds/<int:round>"


def _correction_form(form: Form) -> dict[str, Any]:
    voiding = {"return_collection": "return_collection" in form} if "void" in form else {"changes": changes_form(form)}
    resolutions = dict(zip(form.getlist("who"), form.getlist("resolution"), strict=False))
    given = {"latest": number(form.get("latest", ""), "latest"), "reason": form.get("reason", "").strip()}
    return given | voiding | {"resolutions": resolutions} | signature(form)


def _correction() -> dict[str, fields.Field[Any]]:
    return {
        "latest": whole(0, 2**53, "The round's `latest` as you saw it.", required=True),
        "reason": text(500, required=True),
        "resolutions": fields.Dict(
            text(60),
            one_of(RESOLUTIONS),
            load_default=dict,
            metadata={
                "description": "By `party` or by `who`. The rest are open, unless the same amount was let go before."
            },
        ),
    }


def difference_answer(difference: Difference) -> dict[str, Any]:
    return {
        "party": difference.party.id,
        "who": str(difference.party),
        "patrons": difference.patrons,
        "was": difference.was,
        "now": difference.now,
        "short": difference.short,
    }


def _correct(call: ActionCall, table: str, round: int, changes: Changes | None = None, **given: Any) -> Reply:
    done = corrections.correct(
        call.service, call.actor, call.second, table, round, changes=changes, seen=call.seen, **given
    )
    return {
        "message": f"The round is {'corrected' if changes else 'void'}.",
        "differences": [*map(difference_answer, done.differences)],
    }


@action(
    f"POST {_ROUND}/corrections",
    "deal",
    _correction() | {"changes": fields.Nested(ChangesSchema, required=True)},
    status=201,
    signed=True,
    edits=True,
    from_form=_correction_form,
)
def correct_round(call: ActionCall, **given: Any) -> Reply:
    """Correct a closed round, or restore a voided one, with two signatures. The original stays in the log."""
    return _correct(call, **given)


@action(
    f"POST {_ROUND}/void",
    "deal",
    _correction() | {"return_collection": yes_or_no()},
    status=201,
    signed=True,
    edits=True,
    from_form=_correction_form,
)
def void_round(call: ActionCall, **given: Any) -> Reply:
    """Void a closed round, with two signatures."""
    return _correct(call, **given)


@action(
    "PUT /corrections/<int:correction>/resolution",
    "sign",
    {
        "who": text(60, "The difference's `party`, or its `who`.", required=True),
        "resolution": one_of(RESOLUTIONS, "How it was settled", required=True),
        "note": text(200, "Note", load_default=""),
    },
    edits=True,
)
def resolve_difference(call: ActionCall, correction: int, who: str, resolution: Resolution, note: str) -> Reply:
    """Record how one difference of a correction was settled. `correction` is its entry's number."""
    difference_resolutions.resolve(call.service, call.actor, correction, who, resolution, note, call.seen)
    return {"message": "That is recorded."}


class SettledDifferenceSchema(Schema):
    correction = whole(0, 2**53, "The number of its entry.", required=True)
    who = text(60, "The difference's `party`, or its `who`.", required=True)
    resolution = one_of(RESOLUTIONS, required=True)


def _resolutions_form(form: Form) -> dict[str, Any]:
    """Each list is called `settled-CORRECTION-PARTY`."""
    lists = [(name.split("-", 2), chosen) for name, chosen in form.items() if re.fullmatch(r"settled-\d+-.+", name)]
    differences = [
        {"correction": number(correction, "The correction"), "who": who, "resolution": chosen}
        for (_, correction, who), chosen in lists
    ]
    return {"differences": differences, "note": form.get("note", "").strip()}


@action(
    f"PUT {_ROUND}/resolutions",
    "sign",
    {
        "differences": Several(fields.Nested(SettledDifferenceSchema), 1, 500, required=True),
        "note": text(200, "Note", least=0, load_default=""),
    },
    edits=True,
    from_form=_resolutions_form,
)
def resolve_differences(
    call: ActionCall, table: str, round: int, differences: list[dict[str, Any]], note: str
) -> Reply:
    """Record how several of a round's differences were settled: all of them, or none.

    `If-Match` is the round's `etag`.
    """
    given = [(each["correction"], each["who"], each["resolution"]) for each in differences]
    count = difference_resolutions.resolve_several(call.service, call.actor, table, round, given, note, call.seen)
    return {"message": "That is recorded." if count == 1 else f"Those {count} are recorded."}


@action(
    f"POST {_ROUND}/disputes",
    "sign",
    {
        "seat": whole(1, 99, "From seat", load_default=None),
        "complaint": text(500, "The complaint", required=True),
        "decision": text(500, "The decision", required=True),
    },
    status=201,
)
def record_dispute(call: ActionCall, table: str, round: int, **dispute: Any) -> Reply:
    """Record a complaint about a closed round and its decision, whether or not money moves."""
    disputes.record_dispute(call.service, call.actor, table, round, DisputeRecorded(**dispute))
    return {"message": "The dispute is recorded."}
