"""Staff, and their tokens."""

from dataclasses import asdict
from typing import Any

from marshmallow import fields

from dealerassist.common.fields import Several, one_of, text, whole, yes_or_no
from dealerassist.common.refusal import Refusal
from dealerassist.room.roles import ROLES, Role
from dealerassist.service import staff
from dealerassist.service.auth import credentials, logins, slips
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.forms import number

_CHOSEN = {
    "pin": text(8, "One-time PIN (empty to have one made)"),
    "password": text(200, "One-time password (empty to have one made)"),
}
_ONE_TIME = "At their first sign-in they give these, and then choose their own. They are not shown again."


def _person(required: bool) -> dict[str, fields.Field[Any]]:
    return {
        "badge": text(40, "Badge number", required=required),
        "name": text(200, "Name", required=required),
        "role": one_of(ROLES, "Role", required=required),
    }


def _issued(badge: str, secrets: Secrets, message: str = _ONE_TIME) -> Reply:
    given = {name: value for name, value in asdict(secrets).items() if value}
    return {"message": message, "secrets": {"badge": badge, **given}}


@action("POST /staff", "set-up", _person(True) | _CHOSEN, status=201, secret=True)
def add_staff(call: ActionCall, badge: str, name: str, role: Role, **chosen: str) -> Reply:
    """Add a staff member, and get the one-time secrets with which they choose their own."""
    return _issued(badge, staff.add(call.service, call.actor, badge, name, role, Secrets(**chosen)))


@action("PATCH /staff/<int:person>", "set-up", _person(False) | {"active": yes_or_no("May sign in")}, edits=True)
def change_staff(call: ActionCall, person: int, **changes: Any) -> Reply:
    """Change a staff record. A new role, or being switched off, ends their logins and the tokens that they issued.

    The answer's `lacks` lists any secret that their role needs and they do not have. `POST /staff/slips` makes it.
    """
    with call.service.transaction(call.actor, "set-up", whole_room=True) as tx:
        saved = staff.change(call.service.joined(tx), call.actor, person, call.seen, **changes)
        lack = staff.lack_of(tx.conn, saved)
    return {"message": f"Saved: {saved}. {lack or ''}".strip(), "lacks": lack.secrets if lack else []}


def slips_form(form: Form) -> dict[str, Any]:
    if "staff" not in form:
        raise Refusal("bad-request", "Tick at least one person.")
    return {"staff": [number(typed, "staff") for typed in form.getlist("staff")], "again": "again" in form}


@action(
    "POST /staff/slips",
    "set-up",
    {
        "staff": Several(whole(1, 2**31 - 1), 1, slips.MAX_SLIPS, required=True),
        "again": yes_or_no("Also replace the one-time codes that they have not used, which then stop working."),
    },
    status=201,
    secret=True,
    from_form=slips_form,
)
def make_slips(call: ActionCall, staff: list[int], again: bool = False) -> Reply:
    """Make one-time codes for whatever these people cannot yet sign in with. Nobody's own secret is replaced."""
    sheet = slips.make(call.service, call.actor, staff, again)
    made = [
        {"badge": slip.person.badge, "name": slip.person.name, **slip.codes.given(), "how_to_use": slip.how_to_use}
        for slip in sheet.slips
    ]
    return {"message": str(sheet), "slips": made, "left_out": [person.id for person in sheet.left_out]}


@action("POST /staff/<int:person>/secrets", "set-up", _CHOSEN, secret=True, edits=True)
def reset_secrets(call: ActionCall, person: int, **chosen: str) -> Reply:
    """Give someone new one-time secrets. It ends their logins and lifts any lock-out."""
    with call.service.database.read() as conn:
        record = staff.by_id(conn, person)
    secrets = staff.reset(call.service, call.actor, record, Secrets(**chosen), call.seen)
    own = staff.resets_own(call.actor, record)
    return _issued(record.badge, secrets, "Sign in with these. They are not shown again." if own else _ONE_TIME)


@action(
    "PUT /sessions/current/pin",
    "signed-in",
    {"pin": text(200, "Current PIN", required=True), "new_pin": text(200, "New PIN", required=True)},
    secret=True,
)
def change_pin(call: ActionCall, pin: str, new_pin: str) -> Reply:
    """Change your own PIN. Other sessions that were opened with the old one end."""
    credentials.change_own(call.service, call.actor, "pin", pin, new_pin)
    return {"message": "Your PIN is changed."}


@action(
    "PUT /sessions/current/password",
    "signed-in",
    {
        "password": text(200, "Current password", required=True),
        "new_password": text(200, "New password", required=True),
    },
    secret=True,
)
def change_password(call: ActionCall, password: str, new_password: str) -> Reply:
    """Change your own password. Other sessions that were opened with the old one end."""
    credentials.change_own(call.service, call.actor, "password", password, new_password)
    return {"message": "Your password is changed."}


@action("DELETE /staff/<int:person>/lock-outs", "set-up", {}, edits=True)
def lift_lock_out(call: ActionCall, person: int) -> Reply:
    """Lift someone's lock-outs, on every device."""
    staff.unlock(call.service, call.actor, person, call.seen)
    return {"message": "The lock-out is lifted."}


@action(
    "POST /logins",
    "set-up",
    {
        "badge": text(40, "Acts as badge", required=True),
        "label": text(200, "What it is for", required=True),
        "days": whole(1, logins.MAX_TOKEN_DAYS, "Days (90 if empty)", load_default=90),
    },
    status=201,
    secret=True,
)
def issue_token(call: ActionCall, badge: str, label: str, days: int) -> Reply:
    """Issue an API token that acts as a staff member.

    One for someone else names you wherever it is used, ends if you are switched off, and cannot sign or count.
    """
    with call.service.database.read() as conn:
        person = staff.by_badge(conn, badge)
    issued = logins.issue_token(call.service, call.actor, person.id, label, days)
    return {"message": "This is not shown again.", "id": issued.actor.login, "secrets": {"token": issued.token}}


@action("DELETE /logins/<int:login>", "set-up", {})
def revoke_login(call: ActionCall, login: int) -> Reply:
    """End a token or a session at once."""
    logins.revoke(call.service, call.actor, login)
    return {"message": "It is revoked."}
