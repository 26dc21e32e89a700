"""`dealerassist patron`."""

import click

from dealerassist.cli.common import ID, open_room, show_rows
from dealerassist.service import patrons


@click.group()
def patron() -> None:
    """Add, list and identify patrons."""


@patron.command()
@click.argument("card")
@click.option("--name", required=True)
def add(card: str, name: str) -> None:
    """Add a patron, whom dealers can then seat by card number."""
    with open_room() as service:
        click.echo(f"{name} is patron {patrons.add(service, None, name, card).id}.")


@patron.command("list")
@click.option("--placeholders", is_flag=True, help="Only those who are still to be identified.")
def list_patrons(placeholders: bool) -> None:
    """List the patrons."""
    with open_room() as service, service.database.read() as conn:
        found = patrons.page(conn, 0, None, placeholders)
    show_rows(("Id", "Card", "Name", "Same as"), [(p.id, p.card, p.label, p.same_as) for p in found])


@patron.command()
@click.argument("number", metavar="ID", type=ID)
@click.option("--name")
@click.option("--card", help="A card already on record links the placeholder to its holder.")
def identify(number: int, name: str | None, card: str | None) -> None:
    """Say who a placeholder is: Guest 17 has the id 17."""
    with open_room() as service:
        click.echo(f"Patron {number} is {patrons.identify(service, None, number, name, card).label}.")
