"""`dealerassist patron`."""

from collections.abc import Callable
from typing import Any

import click

from dealerassist.cli.common import ID, open_room, show_rows
from dealerassist.service import patrons


@click.group()
def patron() -> None:
    """Add, list and identify patrons."""


def _standing(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--staff/--not-staff", "is_staff", default=None, help="They work for the room."),
        click.option("--badge", help="A third-party player's badge."),
        click.option("--company", help="The banking company that a third-party player works for."),
    ):
        command = option(command)
    return command


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@patron.command()
@click.argument("card")
@click.option("--name", required=True)
@_standing
def add(**given: Any) -> None:
    """Add a patron, whom dealers can then seat by card number."""
    with open_room() as service:
        added = patrons.add(service, None, **_given(given))
    click.echo(f"{added.name} is patron {added.id}.")


@patron.command("list")
@click.option("--placeholders", is_flag=True, help="Only those who are still to be identified.")
def list_patrons(placeholders: bool) -> None:
    """List the patrons."""
    with open_room() as service, service.database.read() as conn:
        found = patrons.page(conn, 0, None, placeholders)
    show_rows(
        ("Id", "Card", "Name", "Same as", "Company"), [(p.id, p.card, p.label, p.same_as, p.company) for p in found]
    )


@patron.command()
@click.argument("number", metavar="ID", type=ID)
@click.option("--name")
@click.option("--card", help="A card already on record links the placeholder to its holder.")
@_standing
def identify(number: int, **given: Any) -> None:
    """Say who a placeholder is: Guest 17 has the id 17."""
    with open_room() as service:
        click.echo(f"Patron {number} is {patrons.identify(service, None, number, **_given(given)).label}.")
