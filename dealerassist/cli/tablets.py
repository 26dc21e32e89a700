"""`dealerassist tablet`."""

from dataclasses import astuple

import click

from dealerassist.cli.common import ID, open_room, show_rows
from dealerassist.service import tablets


@click.group()
def tablet() -> None:
    """Enrol, list and revoke tablets."""


@tablet.command()
@click.argument("name")
def add(name: str) -> None:
    """Print a one-time code that enrols a tablet."""
    with open_room() as service:
        number, code = tablets.add(service, None, name)
    click.echo(f"Tablet {number}: add the site to its home screen, and open it from there.")
    click.echo(f"Tap Enrol with a code, and type this within a day:\n  {code}")


@tablet.command("list")
def list_tablets() -> None:
    """List the tablets."""
    with open_room() as service, service.database.read() as conn:
        show_rows(("Id", "Name", "Status", "Table", "Last heard"), map(astuple, tablets.everything(conn)))


@tablet.command()
@click.argument("number", metavar="ID", type=ID)
def revoke(number: int) -> None:
    """Shut a tablet out, and end its session."""
    with open_room() as service:
        tablets.revoke(service, None, number)
    click.echo(f"Tablet {number} is revoked.")
