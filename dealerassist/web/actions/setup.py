"""Setting up the room and its tables."""

import re
from functools import partial
from typing import Any

from marshmallow import Schema, fields
from sqlalchemy import Connection

from dealerassist.common.fields import Several, cents, one_of, text, whole, yes_or_no
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.room import table_ranges
from dealerassist.room.idle_settings import is_idle
from dealerassist.room.settings import DATE_ORDERS, JURISDICTIONS
from dealerassist.room.table_setup import changed, collects_nothing, no_fee_warning
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.service import pay_tables, rooms, table_retirement, tablets
from dealerassist.service.games import MAX_LOADS
from dealerassist.service.idempotency import Reply
from dealerassist.table.events import AnyRules
from dealerassist.table.poker.rules import PokerRules
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.actions.bet_inputs import as_pay_tables, offered_field, offered_in_form
from dealerassist.web.actions.fee_inputs import as_rules_hold_them, fee_fields, fees_in_form, has_fee_boxes
from dealerassist.web.actions.schedules import MAX_TABLES_AT_ONCE
from dealerassist.web.auth import service
from dealerassist.web.forms import number


class ShiftSchema(Schema):
    name = text(40, required=True)
    starts = text(5, "On the 24-hour clock, such as 14:00.", required=True)


def _lines(form: Form, name: str) -> list[str]:
    return [line.strip() for line in form.get(name, "").splitlines() if line.strip()]


def _room_form(form: Form) -> dict[str, Any]:
    if "games" in form:  # they have a page of their own
        return {"games": [game for game in form.getlist("games") if game]}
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
    return plain | {
        "shifts": shifts,
        "waiver_reasons": _lines(form, "waiver_reasons"),
        "count_threshold": threshold,
        "requires_pass": "requires_pass" in form,
    }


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
        "requires_pass": yes_or_no("A dealer needs a pass or a supervisor's approval to take a game's tables."),
        "games": Several(
            text(40),
            0,
            MAX_LOADS,
            allow_none=True,
            metadata={"description": "All that the room spreads, from `GET /games?all=true`. Null undoes its choice."},
        ),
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
    given: dict[str, Any] = {
        **{name: form[name].strip() for name in ("id", "through") if form.get(name, "").strip()},
        "game": rules.game_id,
        "title": form.get("title", "").strip() or rules.title,
        "limits": _limits_in_form(form),
        "options": _settings_in_form(form, rules),
        "needs_a_fee": "no_fee" not in form,
    }
    if "fee_schedule" in form:
        given["fee_schedule"] = number(form["fee_schedule"], "Fees") if form["fee_schedule"] else None
    if has_fee_boxes(form):
        given |= fees_in_form(form, rules.kind)
    if isinstance(rules, PokerRules):
        return given
    if "offered" in form:
        given["offered"] = offered_in_form(form)
    if "approval" in form:
        given["approval"] = form["approval"].strip()
    return given | {"house_bank": form.get("bank") == "house"}


def _limits_in_form(form: Form) -> dict[str, int | None]:
    limits: dict[str, int | None] = {}
    for name in ("min", "max", "chip"):
        typed = form.get(name, "").strip()
        with about_field(name):
            limits[name] = None if name == "max" and not typed else read_dollars(typed)
    return limits


def _settings_in_form(form: Form, rules: AnyRules) -> dict[str, Any]:
    settings = {}
    for name, setting in rules.settings().items():
        if name in form:
            with about_field(name):
                settings[name] = setting.from_text(",".join(form.getlist(name)).strip())
        elif is_idle(name, form):  # the form hid it, so it goes back to its default
            settings[name] = setting.default
    return settings


def _rules(required: bool) -> dict[str, fields.Field[Any]]:
    return {
        "game": text(40, "An id from `GET /games?all=true`, or from `GET /starting-points`.", required=required),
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
        "offered": offered_field(),
        "needs_a_fee": yes_or_no("If true, rules that would collect no fee are refused with `no-fee`."),
    }


def _changed(conn: Connection, rules: AnyRules, needs_a_fee: bool = False, **given: Any) -> AnyRules:
    if "fee_schedule" in given:
        rules = rooms.with_schedule(conn, rules, given.pop("fee_schedule"))
    if "offered" in given:
        given["offered"] = as_pay_tables(given["offered"])
    rules = changed(rules, **as_rules_hold_them(given))
    if needs_a_fee and collects_nothing(rules):
        raise Refusal(
            "no-fee",
            "These rules collect no fee. Give the table its fees, or say that it may collect none.",
            field="no_fee",
        )
    return rules


def _new_tables() -> dict[str, fields.Field[Any]]:
    most = table_ranges.MAX_TABLES_IN_A_RANGE
    return {
        "id": text(40, required=True),
        "through": text(40, f"The last of a range that starts at `id`, of up to {most}. All are added, or none."),
    }


def _add(call: ActionCall, first: str, last: str | None, rules: AnyRules) -> Reply:
    ids = [table.id for table in rooms.add_tables(call.service, call.actor, first, last, rules)]
    message = f"{table_ranges.in_words(ids)} {'is' if len(ids) == 1 else 'are'} added.{no_fee_warning(rules)}"
    return {"message": message, "table": ids[0], "tables": ids}


@action("POST /tables", "set-up", _new_tables() | _rules(True), status=201, from_form=_rules_form)
def add_table(call: ActionCall, id: str, game: str, through: str | None = None, **given: Any) -> Reply:
    """Add a table, or a range of them."""
    with call.service.database.read() as conn:
        rules = _changed(conn, rooms.starting_rules(conn, None, game), **given)
    return _add(call, id, through, rules)


@action("POST /tables/<table>/copies", "set-up", _new_tables() | _rules(False), status=201, from_form=_rules_form)
def copy_table(
    call: ActionCall, table: str, id: str, through: str | None = None, game: str | None = None, **given: Any
) -> Reply:
    """Add a table, or a range of them, with this table's latest rules. Any rules that you send take their place."""
    with call.service.database.read() as conn:
        rules = _changed(conn, rooms.rules_to_copy(conn, table, game), **given)
    return _add(call, id, through, rules)


@action("PATCH /tables/<table>/rules", "set-up", _rules(False), edits=True, from_form=_rules_form)
def change_rules(call: ActionCall, table: str, game: str | None = None, **given: Any) -> Reply:
    """Change a table's rules, as a new version. A round that is open keeps the old one."""
    after = rooms.edit_table(call.service, call.actor, table, game, partial(_changed, **given), call.seen)
    when = "once its open round closes" if after.next_rules else "now"
    rules = after.next_rules or after.rules
    message = f"Table {after.id} deals by rules version {rules.version} {when}.{no_fee_warning(rules)}"
    return {"message": message, "version": rules.version}


def _pay_tables_form(form: Form) -> dict[str, Any]:
    if "tables" not in form:
        raise Refusal("bad-request", "Tick at least one table.", field="tables")
    return {"tables": form.getlist("tables"), "offered": offered_in_form(form), "settle_by": form.get("settle_by")}


@action(
    "PUT /pay-tables",
    "set-up",
    {
        "tables": Several(text(40), 1, MAX_TABLES_AT_ONCE, required=True),
        "offered": offered_field(required=True),
        "settle_by": text(40, "The setting. Left out, each table keeps its own.", allow_none=True),
    },
    edits=True,
    from_form=_pay_tables_form,
)
def offer_bets(
    call: ActionCall, tables: list[str], offered: list[dict[str, Any]], settle_by: str | None = None
) -> Reply:
    """Give these tables exactly these bonus bets: all of them, or none. A round that is open keeps its own."""
    done = pay_tables.offer(call.service, call.actor, tables, as_pay_tables(offered), settle_by, call.seen)
    return {"message": str(done), "tables": [table.id for table in done.tables]}


@action("DELETE /tables/<table>", "set-up", {})
def retire_table(call: ActionCall, table: str) -> Reply:
    """Retire a table that is closed and settled. Its rounds stay in the reports, and can still be corrected."""
    return {"message": f"Table {table_retirement.retire(call.service, call.actor, table).id} is retired."}


@action("POST /tables/<table>/reinstatement", "set-up", {})
def reinstate_table(call: ActionCall, table: str) -> Reply:
    """Bring a retired table back. It takes up the latest version of its fee schedule."""
    return {"message": str(table_retirement.reinstate(call.service, call.actor, table))}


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
