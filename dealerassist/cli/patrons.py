"""`dealerassist patron`."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, BinaryIO

import click

from dealerassist.cli.common import ID, open_room, show_rows
from dealerassist.common.refusal import Refusal
from dealerassist.reports.formats import spreadsheets
from dealerassist.reports.formats.headers import with_parts
from dealerassist.reports.formats.imported_rows import ImportedRows
from dealerassist.reports.import_columns import BARS
from dealerassist.room.bar_kinds import BAR_KINDS, BarKind
from dealerassist.service import bars, patron_changes, patron_outcomes, patrons
from dealerassist.service.imports import bar_lists


@click.group()
def patron() -> None:
    """Add, list, identify and bar patrons."""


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
        click.echo(patron_outcomes.warned(service, added, f"{added.name} is patron {added.id}.").message)


@patron.command("list")
@click.option("--placeholders", is_flag=True, help="Only those who are still to be identified.")
@click.option("--find", "words", help="Only those who match: parts of a name, a card, or 'Guest 17'.")
def list_patrons(placeholders: bool, words: str | None) -> None:
    """List the patrons."""
    with open_room() as service, service.database.read() as conn:
        found = patrons.matching(conn, words, None) if words else patrons.page(conn, 0, None, placeholders)
        barred = {patrons.get(conn, bar.patron).person for bar in bars.page(conn, bars.time_now(service))}
    rows = [(p.id, p.card, p.label, p.same_as, p.company, "yes" if p.person in barred else "") for p in found]
    show_rows(("Id", "Card", "Name", "Same as", "Company", "Barred"), rows)


@patron.command()
@click.argument("number", metavar="ID", type=ID)
@click.option("--name")
@click.option("--card", help="A card already on record links the placeholder to its holder.")
@_standing
def identify(number: int, **given: Any) -> None:
    """Say who a placeholder is: Guest 17 has the id 17."""
    with open_room() as service:
        change = partial(patron_changes.identify, service, None, number, **_given(given))
        outcome = patron_outcomes.of_change(service, number, change)
    click.echo(f"Patron {number} is {outcome.record.label}.\n{outcome.message}")


@patron.command()
@click.argument("number", metavar="ID", type=ID)
def unlink(number: int) -> None:
    """Undo a guest's link to a card."""
    with open_room() as service:
        with service.database.read() as conn:
            guest = patrons.get(conn, number)
        if not guest.same_as:
            raise Refusal("no-change", f"Patron {number} is not a guest who is linked to a card.")
        change = partial(patron_changes.identify, service, None, number, card=None)
        click.echo(patron_outcomes.of_change(service, number, change).message)


_KIND = click.option("--kind", type=click.Choice(BAR_KINDS), default="room", show_default=True)
_REASON = click.option("--reason", required=True)


@patron.command()
@click.argument("number", metavar="ID", type=ID)
@_KIND
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), help="Its last gaming day. Without one, it has no end.")
@_REASON
def bar(number: int, kind: BarKind, until: datetime | None, reason: str) -> None:
    """Bar a patron, who can then neither sit, bet nor bank."""
    with open_room() as service:
        patron_changes.bar(service, None, number, reason, kind, until.date() if until else None)
        with service.database.read() as conn:
            standing = bars.of_person(conn, number, bars.time_now(service))
            click.echo(f"{patrons.get(conn, number).label} is barred: {bars.listed(standing)}.")


@patron.command("lift-bar")
@click.argument("number", metavar="ID", type=ID)
@_KIND
@_REASON
def lift_bar(number: int, kind: BarKind, reason: str) -> None:
    """Lift a patron's bar of one kind."""
    with open_room() as service:
        left = patron_changes.lift_bar(service, None, number, reason, kind)
    click.echo(f"The bar is lifted. They are still barred: {bars.listed(left)}." if left else "The bar is lifted.")


@patron.command("bars")
@click.option("--find", "words", default="", help="Only those of someone who matches: parts of a name, or a card.")
def list_bars(words: str) -> None:
    """List the bars in force."""
    with open_room() as service, service.database.read() as conn:
        found = [
            (each, patrons.get(conn, each.patron)) for each in bars.page(conn, bars.time_now(service), words=words)
        ]
    rows = [(who.id, who.card, who.label, each.kind, each.until or "no end") for each, who in found]
    show_rows(("Id", "Card", "Name", "Kind", "Until"), rows)


@patron.command("import-bars")
@click.argument("file", type=click.File("rb"))
@click.option("--preview", is_flag=True, help="Only show who would be barred.")
@click.option("--kind", type=click.Choice(BAR_KINDS), help="For the rows that give none.")
@click.option(
    "--column",
    "headings",
    type=(click.Choice([column.name for column in with_parts(BARS)], case_sensitive=False), str),
    multiple=True,
    metavar="COLUMN HEADING",
    help="The file's own heading for a column, as in --column Until 'Term ends'.",
)
def import_bars(file: BinaryIO, preview: bool, kind: BarKind | None, headings: tuple[tuple[str, str], ...]) -> None:
    """Import bars from CSV or XLSX: Card or Name, and perhaps Kind, Until, Reason and Born."""
    rows = ImportedRows(file.read(spreadsheets.MAX_BYTES + 1), BARS, dict(headings))
    with open_room() as service:
        with service.database.read() as conn:
            found, new = bar_lists.preview(conn, rows, kind, bars.time_now(service))
        found.require_clean()
        if not preview:
            bar_lists.record(service, None, new)
    if found.new:
        show_rows([name.capitalize() for name in found.new[0]], [list(row.values()) for row in found.new])
    for remark in (*rows.remarks, *found.doubts):
        click.echo(remark, err=True)
    click.echo(found.summary(preview))
