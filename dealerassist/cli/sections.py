"""`dealerassist section`."""

import click

from dealerassist.cli.common import open_room, show_rows
from dealerassist.service import sections
from dealerassist.store import section_rows


@click.group()
def section() -> None:
    """Group tables into sections, for supervisors to watch."""


@section.command()
@click.argument("name")
@click.argument("tables", nargs=-1)
def add(name: str, tables: tuple[str, ...]) -> None:
    """Add a section. Its tables leave any other."""
    with open_room() as service:
        click.echo(sections.add(service, None, name, tables))


@section.command("set")
@click.argument("name")
@click.argument("tables", nargs=-1)
@click.option("--name", "new_name", help="Rename it.")
def change(name: str, tables: tuple[str, ...], new_name: str | None) -> None:
    """Rename a section, or give it these tables in place of those that it has."""
    with open_room() as service:
        click.echo(sections.change(service, None, name, new_name, tables or None))


@section.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a section. Its tables are then in none."""
    with open_room() as service:
        removed = sections.remove(service, None, name)
    click.echo(f"The section “{removed.name}” is removed.")


@section.command("list")
def list_sections() -> None:
    """List the sections, and the tables of each."""
    with open_room() as service, service.database.snapshot() as conn:
        rows = [(each.name, ", ".join(each.tables)) for each in section_rows.current(conn)]
    show_rows(("Section", "Tables"), rows)
