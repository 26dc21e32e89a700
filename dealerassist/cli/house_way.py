"""`dealerassist house-way`."""

from pathlib import Path
from typing import BinaryIO

import click

from dealerassist.cli.common import open_room, show_rows
from dealerassist.reports import house_way_sheets
from dealerassist.reports.formats.spreadsheets import MAX_BYTES, TYPES
from dealerassist.service import house_way_charts


@click.group("house-way")
def house_way() -> None:
    """Download, load and list house-way charts for tiles."""


@house_way.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--chart", help="A loaded chart's name or id, in place of our own way.")
def download(out: Path, chart: str | None) -> None:
    """Write a chart to OUT, a new .csv or .xlsx file."""
    form = out.suffix[1:].lower()
    stored = None
    if form not in TYPES:
        raise click.UsageError("OUT must end in .csv or .xlsx.")
    if chart:
        with open_room() as service, service.database.read() as conn:
            stored = house_way_charts.find(conn, house_way_charts.id_of(conn, chart))
    try:
        with out.open("xb") as file:
            file.write(house_way_sheets.write(form, stored))
    except OSError as error:
        raise click.FileError(str(out), error.strerror) from None


@house_way.command()
@click.argument("file", type=click.File("rb"))
@click.option("--name", default="House way", show_default=True)
@click.option("--check", is_flag=True, help="Only check the file, and print its id. This needs no room.")
def load(file: BinaryIO, name: str, check: bool) -> None:
    """Load a chart from CSV or XLSX. A bad one is refused whole, with its rows named."""
    chart = house_way_sheets.read(file.read(MAX_BYTES + 1))
    if check:
        return click.echo(house_way_sheets.summary(chart))
    with open_room() as service:
        loaded = house_way_charts.load(service, None, name, chart)
    click.echo(f"{loaded.name}, version {loaded.version}. {house_way_sheets.summary(chart)}")
    return click.echo(f'To deal by it: dealerassist table set TABLE --set house_way="{loaded.name}"')


@house_way.command("list")
def list_charts() -> None:
    """List the room's charts."""
    with open_room() as service, service.database.read() as conn:
        show_rows(
            ("Name", "Version", "Loaded", "Id"),
            [(c.name, c.version, c.at, c.id) for c in house_way_charts.everything(conn)],
        )
