"""Setting up the room and its tables."""

import re
from functools import partial
from typing import Any

from marshmallow import Schema, fields
from sqlalchemy import Connection

from dealerassist.common.fields import Several, cents, one_of, text, whole, yes_or_no
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.settings import DATE_ORDERS, JURISDICTIONS
from dealerassist.room.table_setup import changed
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.service import rooms, tablets
from dealerassist.service.idempotency import Reply
from dealerassist.table.events import AnyRules
from dealerassist.table.poker.rules import PokerRules
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.actions.fee_inputs import as_rules_hold_them, fee_fields, fees_in_form, has_fee_boxes
from dealerassist.web.auth import service
from dealerassist.web.forms import number


class ShiftSchema(Schema):
    name = text(40, required=True)
    starts = text(5, "On the 24-hour clock, such as 14:00.", required=True)


def _lines(form: Form, name: str) -> list[str]:
    return [line.strip() for line in form.get(name, "").splitlines() if line.strip()]


def _room_form(form: Form) -> dict[str, Any]:
    shifts = []
    for line in _lines(form, "shifts"):
        match = re.fullmatch(r"(.*?)[\s,]+(\d{1,2}:\d\d)", line)
        if not match:
            raise Refusal("bad-request", f"{quoted(line)} is not a shift's name and its start, such as Swing 14:00.")
        shifts.append({"name": match[1], "starts": match[2].zfill(5)})
    plain = {
        name: form.get(name, "").strip() for name in ("name", "time_zone", "jurisdiction", "day_starts", "date_order")
    }
    threshold = read_dollars(form.get("count_threshold", "").strip() or "0")
    return plain | {"shifts": shifts, "waiver_reasons": _lines(form, "waiver_reasons"), "count_threshold": threshold}


@action(
    "PATCH /room",
    "set-up",
    {
        "name": text(200),
        "time_zone": text(64),
        "jurisdiction": one_of(JURISDICTIONS),
        "day_starts": text(5, "On the 24-hour clock, such as 06:00."),
        "shifts": Several(fields.Nested(ShiftSchema), 1, 12),
        "waiver_reasons": Several(text(200), 0, 30),
        "date_order": one_of(DATE_ORDERS),
        "count_threshold": cents(0, "A box that is over or short by more than this is an exception."),
    },
    edits=True,
    from_form=_room_form,
)
def change_room(call: ActionCall, **changes: Any) -> Reply:
    """Change the room's settings. The gaming day that is open keeps its end and its shifts."""
    if "shifts" in changes:
        changes["shifts"] = tuple((shift["name"], shift["starts"]) for shift in changes["shifts"])
    if "waiver_reasons" in changes:
        changes["waiver_reasons"] = tuple(changes["waiver_reasons"])
    rooms.change(call.service, call.actor, call.seen, **changes)
    return {"message": "The room's settings are saved."}


def _rules_form(form: Form) -> dict[str, Any]:
    with service().database.read() as conn:
        rules = rooms.starting_rules(conn, None, form.get("game"))
        most = form.get("max", "").strip()
    limits = {"min": read_dollars(form.get("min", "")), "chip": read_dollars(form.get("chip", ""))}
    typed = {name: ",".join(form.getlist(name)).strip() for name in rules.settings() if name in form}
    given: dict[str, Any] = {
        **({"id": form["id"].strip()} if "id" in form else {}),
        "game": rules.game_id,
        "title": form.get("title", "").strip(),
        "limits": limits | {"max": read_dollars(most) if most else None},
        "options": {name: rules.settings()[name].from_text(value) for name, value in typed.items()},
    }
    if "fee_schedule" in form:
        given["fee_schedule"] = number(form["fee_schedule"], "Fees") if form["fee_schedule"] else None
    if has_fee_boxes(form):
        given |= fees_in_form(form, rules.kind)
    if isinstance(rules, PokerRules):
        return given
    if "approval" in form:
        given["approval"] = form["approval"].strip()
    return given | {"house_bank": form.get("bank") == "house"}


def _rules(required: bool) -> dict[str, fields.Field[Any]]:
    return {
        "game": text(40, "An id from `GET /games`.", required=required),
        "title": text(200, "What this room calls the game.", least=0),
        "house_bank": yes_or_no(),
        "approval": text(
            200,
            "The number of the filing that a banked table's rules stand on. In California, `all_decline=resume` needs "
            "one. Left out, it is kept unless the game changes. Null or empty clears it.",
            least=0,
            allow_none=True,
        ),
        "limits": fields.Nested(LimitsSchema, required=required),
        "fee_schedule": whole(
            1,
            2**31 - 1,
            "An id from `GET /fee-schedules`, or null for fees of the table's own. Left out, it stays as it is. "
            "A table that is on a schedule refuses any other fees.",
            allow_none=True,
        ),
        **fee_fields(),
        "options": fields.Dict(metadata={"description": "Settings. Those left out stay as they are."}),
    }


def _changed(conn: Connection, rules: AnyRules, **given: Any) -> AnyRules:
    if "fee_schedule" in given:
        rules = rooms.with_schedule(conn, rules, given.pop("fee_schedule"))
    return changed(rules, **as_rules_hold_them(given))


@action("POST /tables", "set-up", {"id": text(40, required=True), **_rules(True)}, status=201, from_form=_rules_form)
def add_table(call: ActionCall, id: str, game: str, **given: Any) -> Reply:
    """Add a table."""
    with call.service.database.read() as conn:
        rules = _changed(conn, rooms.starting_rules(conn, None, game), **given)
    table = rooms.add_table(call.service, call.actor, id, rules)
    return {"message": f"Table {table.id} is added.", "table": table.id}


@action("PATCH /tables/<table>/rules", "set-up", _rules(False), edits=True, from_form=_rules_form)
def change_rules(call: ActionCall, table: str, game: str | None = None, **given: Any) -> Reply:
    """Change a table's rules, as a new version. A round that is open keeps the old one."""
    after = rooms.edit_table(call.service, call.actor, table, game, partial(_changed, **given), call.seen)
    when = "once its open round closes" if after.next_rules else "now"
    version = (after.next_rules or after.rules).version
    return {"message": f"Table {after.id} deals by rules version {version} {when}.", "version": version}


@action("POST /tablets", "set-up", {"name": text(200, "The tablet's name", required=True)}, status=201, secret=True)
def add_tablet(call: ActionCall, name: str) -> Reply:
    """Make a one-time code that enrols a tablet."""
    tablet, code = tablets.add(call.service, call.actor, name)
    message = (
        "On the tablet, add this site to the home screen and open it from there. "
        "Then tap Enrol with a code, and type this within a day."
    )
    return {"message": message, "id": tablet, "secrets": {"code": code}}


@action("DELETE /tablets/<int:tablet>", "set-up", {})
def revoke_tablet(call: ActionCall, tablet: int) -> Reply:
    """Shut a tablet out, and end its session."""
    tablets.revoke(call.service, call.actor, tablet)
    return {"message": "The tablet is revoked."}
