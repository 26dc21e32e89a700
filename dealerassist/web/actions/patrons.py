"""Patrons: their records, their links and their bars."""

from datetime import date
from functools import partial
from typing import Any

from marshmallow import fields

from dealerassist.common.fields import one_of, text, whole, yes_or_no
from dealerassist.common.refusal import Refusal
from dealerassist.reports.seated_patrons import seats_of
from dealerassist.room.bar_kinds import BAR_KINDS, BarKind
from dealerassist.service import bars, patron_changes, patron_outcomes, patrons
from dealerassist.service.idempotency import Reply
from dealerassist.service.patron_outcomes import Outcome
from dealerassist.table.new_patron import MAX_PATRON_ID
from dealerassist.web import forms
from dealerassist.web.actions.base import ACTIONS, ActionCall, Form, action


def _identity(required: bool) -> dict[str, fields.Field[Any]]:
    return {
        "name": text(200, "Name", required=required),
        "card": text(40, "Card number", allow_none=True),
        "company": text(200, "Third party's company", allow_none=True),
        "badge": text(200, "Third party's badge", allow_none=True),
        "is_staff": yes_or_no("Works for the room"),
    }


def _reply(outcome: Outcome) -> Reply:
    barred_namesakes = [each.record.id for each in outcome.namesakes]
    return {"message": outcome.message, "id": outcome.record.id, "barred_namesakes": barred_namesakes}


@action("POST /patrons", "patrons", _identity(True), status=201)
def add_patron(call: ActionCall, **given: Any) -> Reply:
    """Add a patron. `barred_namesakes` has the ids of barred people of the same name."""
    added = patrons.add(call.service, call.actor, **given)
    return _reply(patron_outcomes.warned(call.service, added, "The patron is added."))


def _record_from_form(form: Form) -> dict[str, Any]:
    """A page links a guest only to a holder whom it has shown."""
    body = {"holder": None} | forms.as_json(ACTIONS["identify_patron"].schema, form)
    if "name" not in form:  # it is one of the forms that make and undo a link, so no box was left unticked
        del body["is_staff"]
    return body


_HOLDER = whole(1, MAX_PATRON_ID, "Refuse unless `card` links to this patron. Null refuses any link.", allow_none=True)


@action(
    "PATCH /patrons/<int:patron>",
    "patrons",
    _identity(False) | {"holder": _HOLDER},
    edits=True,
    from_form=_record_from_form,
)
def identify_patron(call: ActionCall, patron: int, **changes: Any) -> Reply:
    """Identify a guest, or correct a record.

    A `card` that is on record links a guest to its holder, whom `GET /patrons?card=` shows. Null undoes the link.
    Under a self-exclusion or the state's bar, a name or a card can be filled in here, but not replaced.
    """
    change = partial(patron_changes.identify, call.service, call.actor, patron, call.seen, **changes)
    outcome = patron_outcomes.of_change(call.service, patron, change)
    return _reply(outcome) | {"same_as": outcome.record.same_as}


@action(
    "PATCH /patrons/<int:patron>/identity",
    "exclusions",
    {name: _identity(False)[name] for name in ("name", "card")},
    edits=True,
)
def correct_excluded(call: ActionCall, patron: int, **changes: Any) -> Reply:
    """Correct the name or card of someone who is under a self-exclusion or the state's bar."""
    change = partial(patron_changes.correct_excluded, call.service, call.actor, patron, call.seen, **changes)
    return _reply(patron_outcomes.of_change(call.service, patron, change))


@action(
    "PUT /patrons/<int:patron>/bar",
    "bar",
    {
        "barred": yes_or_no(required=True),
        "kind": one_of(BAR_KINDS, "Kind", load_default="room"),
        "until": fields.Date(load_default=None, metadata={"description": "Last gaming day"}),
        "reason": text(bars.MAX_REASON, "Reason", required=True),
    },
    edits=True,
)
def bar_patron(call: ActionCall, patron: int, barred: bool, kind: BarKind, until: date | None, reason: str) -> Reply:
    """Bar a patron, who can then neither sit, bet nor bank; or lift their bar of one kind.

    Only compliance may lift or shorten a self-exclusion or the state's bar.
    """
    if not barred:
        if until:
            raise Refusal("bad-request", "A bar is lifted at once. To move its end, set it again.", field="until")
        left = patron_changes.lift_bar(call.service, call.actor, patron, reason, kind, call.seen)
        still = f" They are still barred: {bars.listed(left)}." if left else ""
        return {"message": f"The bar is lifted.{still}", "barred": bool(left)}
    patron_changes.bar(call.service, call.actor, patron, reason, kind, until, call.seen)
    with call.service.database.read() as conn:
        seats = seats_of(conn, patrons.ids_of(conn, patron))
    where = f" They are at {' and '.join(map(str, seats))}." if seats else ""
    return {"message": f"The patron is barred.{where}", "barred": True}
