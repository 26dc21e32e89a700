"""`dealerassist staff` and `dealerassist token`.

Each command imports the service that it needs. Most services bring in every rule of play, and `staff list` needs none.
"""

import textwrap
from typing import TYPE_CHECKING, Any

import click

from dealerassist.cli.common import ID, open_room, read_room, show_rows, show_secrets
from dealerassist.common.refusal import Refusal
from dealerassist.room.roles import ROLES, SECRET_NAMES, Role, has_password, has_pin
from dealerassist.room.staff_record import StaffRecord
from dealerassist.service import roster
from dealerassist.service.roster import Origins

if TYPE_CHECKING:
    from dealerassist.service.auth.credentials import Secrets
    from dealerassist.service.transaction import Service

_CUT_HERE = "- " * 35 + "-"
_ROLE = click.Choice(ROLES, case_sensitive=False)
_ask = click.option("--ask", is_flag=True, help="Type the one-time PIN or password, in place of having one made up.")


@click.group()
def staff() -> None:
    """Add, list and change staff."""


@staff.command("add")
@click.argument("badge")
@click.option("--name", required=True)
@click.option("--role", type=_ROLE, required=True)
@_ask
def add_staff(badge: str, name: str, role: Role, ask: bool) -> None:
    """Add someone, and print the one-time secrets with which they choose their own."""
    from dealerassist.service import staff as staff_service

    with open_room() as service:
        secrets = staff_service.add(service, None, badge, name, role, _chosen(role, ask))
    click.echo(f"{name} is added as {role}.")
    _show_one_time(badge, None if ask else secrets)


@staff.command("list")
def list_staff() -> None:
    """List everyone."""
    with read_room() as conn:
        everyone = roster.everyone(conn)
        origins = roster.origins(conn)
    rows = [(s.badge, s.name, s.role, origins[s.id].in_words(), _standing(s, origins[s.id])) for s in everyone]
    show_rows(("Badge", "Name", "Role", "Secret set by someone else", ""), rows)


def _standing(person: StaffRecord, origins: Origins) -> str:
    if not person.active:
        return "switched off"
    return ", ".join(f"no {SECRET_NAMES[secret]} yet" for secret in origins.lacking(person.role))


@staff.command("set")
@click.argument("badge")
@click.option("--name")
@click.option("--role", type=_ROLE)
@click.option("--new-badge")
@click.option("--on/--off", "active", default=None, help="Someone who is switched off cannot sign in.")
def set_staff(badge: str, name: str | None, role: Role | None, new_badge: str | None, active: bool | None) -> None:
    """Change someone's record. A new role, or --off, ends their logins and the tokens that they issued."""
    from dealerassist.service import staff as staff_service

    given = {"name": name, "role": role, "badge": new_badge, "active": active}
    changes: dict[str, Any] = {field: value for field, value in given.items() if value not in (None, "")}
    with open_room() as service, service.transaction(None, "set-up", whole_room=True) as tx:
        was = staff_service.by_badge(tx.conn, badge)
        now = staff_service.change(service.joined(tx), None, was.id, **changes)
        lack = staff_service.lack_of(tx.conn, now)
    click.echo(f"Now: {now}.")
    if lack:
        click.echo(f"{lack} To give them a one-time code, run `dealerassist staff slips {now.badge}`.")


@staff.command("slips")
@click.argument("badges", metavar="[BADGE]...", nargs=-1)
@click.option("--again", is_flag=True, help="Also replace the codes that are not yet used, which then stop working.")
def print_slips(badges: tuple[str, ...], again: bool) -> None:
    """Print one-time codes, as slips to cut apart, for these people or for all who cannot yet sign in."""
    from dealerassist.service import staff as staff_service
    from dealerassist.service.auth import slips

    with open_room() as service:
        with service.database.read() as conn:
            people = [staff_service.by_badge(conn, badge) for badge in badges] or slips.waiting(conn, again)
        if not people:
            raise Refusal("no-change", "Nobody needs a code." + ("" if again else " --again replaces unused ones."))
        later = 0 if badges or again else max(0, len(people) - slips.MAX_SLIPS)
        sheet = slips.make(service, None, [person.id for person in people[: len(people) - later]], again)
    for slip in sheet.slips:
        click.echo(f"{_CUT_HERE}\n{slip.person.name}, badge {slip.person.badge}")
        for secret, code in slip.codes.given().items():
            click.echo(f"One-time {SECRET_NAMES[secret]}: {code}")
        click.echo(textwrap.fill(slip.how_to_use, len(_CUT_HERE)))
    click.echo(_CUT_HERE)
    click.echo(f"{sheet} Run this again for the other {later:,}." if later else sheet, err=True)  # not for the printer


@staff.command()
@click.argument("badge")
@_ask
def reset(badge: str, ask: bool) -> None:
    """Give someone new one-time secrets. This ends their logins and lifts any lock-out."""
    from dealerassist.service import staff as staff_service

    with open_room() as service:
        person = _find(service, badge)
        secrets = staff_service.reset(service, None, person, _chosen(person.role, ask))
    _show_one_time(badge, None if ask else secrets)


@click.group()
def token() -> None:
    """Issue API tokens; list and revoke tokens and sessions."""


@token.command("add")
@click.argument("badge")
@click.option("--label", default="API token", show_default=True)
@click.option("--days", default=90, show_default=True)
def add_token(badge: str, label: str, days: int) -> None:
    """Print a bearer token that acts as this staff member. The log says that the command line issued it."""
    from dealerassist.service.auth import logins

    with open_room() as service:
        click.echo(logins.issue_token(service, None, _find(service, badge).id, label, days).token)


@token.command("list")
def list_tokens() -> None:
    """List the tokens and sessions in force."""
    from dealerassist.service import queries
    from dealerassist.service.auth import logins

    with open_room() as service, service.database.read() as conn:
        found = logins.in_force(service, conn, queries.names(conn))
    rows = [(each.id, each.badge, each.name, each.how, each.label, each.expires, each.issued_by) for each in found]
    show_rows(("Id", "Badge", "Name", "Kind", "Label", "Expires", "Issued by"), rows)


@token.command()
@click.argument("login", metavar="ID", type=ID)
def revoke(login: int) -> None:
    """End a token or a session at once."""
    from dealerassist.service.auth import logins

    with open_room() as service:
        logins.revoke(service, None, login)
    click.echo(f"Login {login} is revoked.")


def _show_one_time(badge: str, secrets: "Secrets | None") -> None:
    show_secrets(badge, secrets)
    click.echo("It is good only for choosing their own, which their first sign-in asks for.")


def _find(service: "Service", badge: str) -> StaffRecord:
    from dealerassist.service import staff as staff_service

    with service.database.read() as conn:
        return staff_service.by_badge(conn, badge)


def _chosen(role: Role, ask: bool) -> "Secrets":
    from dealerassist.service.auth.credentials import Secrets

    def typed(what: str, used: bool) -> str | None:
        return click.prompt(what, hide_input=True, confirmation_prompt=True) if ask and used else None

    return Secrets(typed("PIN", has_pin(role)), typed("Password", has_password(role)))
