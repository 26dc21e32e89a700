"""Changing the room's named fee schedules."""

from dataclasses import asdict
from functools import partial
from typing import Any

from marshmallow import Schema, fields, post_load

from dealerassist.common.fields import Several, cents, one_of, text
from dealerassist.common.refusal import Refusal
from dealerassist.room.approved_limits import MAX_GAMES, MAX_LIMITS, Spread, read_spread
from dealerassist.room.fee_schedules import NO_FEES, Kind, changed_fees
from dealerassist.service import fee_schedules
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.actions.fee_inputs import as_rules_hold_them, fee_fields, fees_in_form

MAX_TABLES_AT_ONCE = 500


class GivenLimitsSchema(Schema):
    min = cents(1, "In poker, the small bet or a point.", required=True)
    max = cents(1, "In poker, the big bet. Null if there is no maximum.", load_default=None)

    @post_load
    def _as_a_spread(self, given: dict[str, Any], **_: Any) -> Spread:
        return Spread(**given)


def _schedule_fields(is_new: bool) -> dict[str, fields.Field[Any]]:
    approval = "The number of the regulator's filing for these fees. Null or empty means that there is none."
    limits = "Those that it is approved for. A supervisor may put a table on it at any of them."
    return {
        "name": text(200, required=is_new),
        "approval": text(200, approval, least=0, allow_none=True),
        **fee_fields(),
        "limits": Several(fields.Nested(GivenLimitsSchema), 0, MAX_LIMITS, metadata={"description": limits}),
        "games": Several(text(80), 0, MAX_GAMES, metadata={"description": "Those limits are for these. None is all."}),
    }


def _schedule_form(form: Form) -> dict[str, Any]:
    named = {box: form.get(box, "").strip() for box in ("name", "approval")}
    return named | fees_in_form(form, form.get("kind", "banked")) | _approved_in_form(form)


def _approved_in_form(form: Form) -> dict[str, Any]:
    if "limits" not in form:
        return {}
    limits = [asdict(read_spread(line)) for line in form["limits"].splitlines() if line.strip()]
    return {"limits": limits, "games": form.getlist("games")}


def _taken_from(given: dict[str, Any]) -> dict[str, Any]:
    """Takes the limits and the games out of a loaded request, which leaves its fees."""
    return {name: tuple(given.pop(name)) for name in ("limits", "games") if name in given}


def _new_schedule_form(form: Form) -> dict[str, Any]:
    return _schedule_form(form) | {"kind": form.get("kind", "banked")}


def _tables_form(form: Form) -> dict[str, Any]:
    if "tables" not in form:
        raise Refusal("bad-request", "Tick at least one table.")
    return {"tables": form.getlist("tables")}


def _reply(applied: fee_schedules.Applied) -> Reply:
    tables = [table.id for table in applied.tables]
    return {"message": str(applied), "version": applied.schedule.label.version, "tables": tables}


@action(
    "POST /fee-schedules",
    "set-up",
    {"kind": one_of(NO_FEES, "The tables that can use it.", load_default="banked"), **_schedule_fields(is_new=True)},
    status=201,
    from_form=_new_schedule_form,
)
def add_fee_schedule(call: ActionCall, kind: Kind, name: str, approval: str | None = None, **given: Any) -> Reply:
    """Add a fee schedule."""
    approved_for = _taken_from(given)
    fees = changed_fees(NO_FEES[kind], **as_rules_hold_them(given))
    added = fee_schedules.add(call.service, call.actor, name, approval, fees, **approved_for)
    return {"message": f"The fee schedule “{added.label.name}” is added.", "id": added.label.id}


@action(
    "PATCH /fee-schedules/<int:schedule>",
    "set-up",
    _schedule_fields(is_new=False),
    edits=True,
    from_form=_schedule_form,
)
def change_fee_schedule(call: ActionCall, schedule: int, name: str | None = None, **given: Any) -> Reply:
    """Change a fee schedule, and with it every table that uses it. A round that is open keeps the old fees."""
    approval = (given.pop("approval") or "") if "approval" in given else None
    approved_for = _taken_from(given)
    edit_fees = partial(changed_fees, **as_rules_hold_them(given))
    return _reply(
        fee_schedules.change(call.service, call.actor, schedule, edit_fees, name, approval, call.seen, **approved_for)
    )


@action(
    "POST /fee-schedules/<int:schedule>/tables",
    "set-up",
    {"tables": Several(text(40), 1, MAX_TABLES_AT_ONCE, required=True)},
    edits=True,
    from_form=_tables_form,
)
def put_tables_on_schedule(call: ActionCall, schedule: int, tables: list[str]) -> Reply:
    """Put tables on a fee schedule: all of them, or none. The tables that already use it stay on it."""
    return _reply(fee_schedules.put_tables_on(call.service, call.actor, schedule, tables, call.seen))


@action("DELETE /fee-schedules/<int:schedule>", "set-up", {}, edits=True)
def retire_fee_schedule(call: ActionCall, schedule: int) -> Reply:
    """Retire a fee schedule that no table uses. Its versions stay in the log."""
    retired = fee_schedules.retire(call.service, call.actor, schedule, call.seen)
    return {"message": f"The fee schedule “{retired.label.name}” is retired."}
