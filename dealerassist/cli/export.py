"""`dealerassist export` and `dealerassist counts`."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

import click

from dealerassist.cli.common import ID, open_room, show_rows
from dealerassist.cli.verify import NOTE_FILE, read_checkpoints
from dealerassist.reports import exports
from dealerassist.reports.exports import FORMS, REPORTS, Job
from dealerassist.reports.formats import spreadsheets
from dealerassist.reports.formats.imported_rows import ImportedRows
from dealerassist.reports.formats.writers import NOT_SIGNED
from dealerassist.reports.import_columns import COUNTS
from dealerassist.reports.regulator_request import read_preview
from dealerassist.room import naming
from dealerassist.service import checkpoints, signing_keys
from dealerassist.service import counts as count_service
from dealerassist.service.imports import box_counts
from dealerassist.service.transaction import Service
from dealerassist.store.files import written_whole
from dealerassist.table.closing import round_number

_DAY = click.DateTime(["%Y-%m-%d"])
_old_notes = click.option(
    "--old-notes", is_flag=True, help="Keep the entries of format 1 that hold typed text, such as complaints."
)
_held = click.option(
    "--checkpoint", multiple=True, type=NOTE_FILE, help="One that the auditor holds, to tie these days to."
)
_tables = click.option(
    "--table",
    multiple=True,
    callback=lambda context, option, given: ",".join(given),
    help="One, or several with commas; by default all.",
)
_out = click.argument("out", type=click.Path(dir_okay=False, path_type=Path))


def _days(command: Callable[..., None]) -> Callable[..., None]:
    first = click.option("--day", "--from", "first", type=_DAY, help="A gaming day, or the first of several.")
    return first(click.option("--to", "last", type=_DAY, help="The last gaming day.")(command))


@contextmanager
def whole_file(out: Path) -> Iterator[IO[bytes]]:
    """It appears whole or not at all, and only its owner can read it."""
    if not out.absolute().parent.is_dir():
        raise click.ClickException(f"There is no folder {out.parent}.")
    with written_whole(out) as file:
        yield file


def _sizes(checkpoints: tuple[TextIO, ...]) -> tuple[int, ...]:
    return tuple(each.size for each in read_checkpoints(checkpoints))


def _job(service: Service, what: str, form: str, filters: dict[str, Any], **more: Any) -> Job:
    filters = {name: v.date() if isinstance(v, datetime) else v for name, v in filters.items() if v is not None}
    with service.database.read() as conn:
        return Job(what, form, exports.scope_of(conn, **filters), **more)


def _export(what: str, out: Path, filters: dict[str, Any], form: str = "zip", **more: Any) -> None:
    with open_room() as service, whole_file(out) as file:
        job = _job(service, what, form, filters, **more)
        exports.begin(service, None, job)
        run = exports.write(service, job, file)
    click.echo(f"Wrote {out}, of {run.count:,} rows." if run else f"Wrote {out}.")
    if run and not run.source.checkpoint:
        click.echo(NOT_SIGNED, err=True)
    if run and form == "csv":
        with whole_file(out.with_name(f"{out.name}.txt")) as file:
            file.write(run.described().encode())
        click.echo(f"Its columns, totals and checkpoint are in {out}.txt.")


@click.group()
def export() -> None:
    """Export evidence, reports, receipts, or all that a regulator asks for. Each of those is logged."""


@export.command()
@_out
@_days
@_held
@_old_notes
def evidence(out: Path, checkpoint: tuple[TextIO, ...], old_notes: bool, **days: Any) -> None:
    """The whole log, or some gaming days of it, as a zip that verifies offline."""
    _export("evidence", out, days, whole=not any(days.values()), held=_sizes(checkpoint), old_notes=old_notes)


@export.command()
@click.argument("name", type=click.Choice(list(REPORTS), case_sensitive=False))
@_out
@_days
@click.option("--shift")
@_tables
@click.option("--dealer", metavar="BADGE")
@click.option("--card", help="A patron's card, for the patron and sessions reports.")
@click.option("--patron", type=ID, help="Or their id.")
@click.option("--kind", help="For exceptions: one kind or rank, or several with commas.")
@click.option("--company", help="For third-parties: one banking company.")
def report(name: str, out: Path, **filters: Any) -> None:
    """A report, by default of today, as OUT's ending says: .csv, .xlsx, .pdf, .json, or .zip for a described CSV."""
    if out.suffix[1:].lower() not in FORMS:
        raise click.UsageError(f"OUT must end in one of .{', .'.join(FORMS)}.")
    _export(name, out, filters, out.suffix[1:].lower())


@export.command()
@_out
@_days
@_tables
@click.option("--requester", required=True)
@click.option("--case", required=True)
@click.option("--notes", is_flag=True, help="Include what people typed at those tables, such as complaints.")
@_held
@click.option("--preview", is_flag=True, help="Only show what would leave. Nothing is written or logged.")
def request(
    out: Path, requester: str, case: str, notes: bool, checkpoint: tuple[TextIO, ...], preview: bool, **filters: Any
) -> None:
    """A regulator's packet: those tables' evidence, reports, rules and fees, a separate roster, and a verifier."""
    asker = {"requester": naming.name(requester, "a requester"), "case": naming.name(case, "a case")}
    if preview:
        _preview(filters, notes)
    else:
        _export("request", out, filters, notes=notes, held=_sizes(checkpoint), **asker)


def _preview(filters: dict[str, Any], notes: bool) -> None:
    with open_room() as service:
        exports.write(service, _job(service, "request", exports.PREVIEW, filters, notes=notes), shown := io.BytesIO())
    preview = read_preview(shown.getvalue())
    for heading, text in preview.lines():
        click.echo(f"{heading}: {text}")
    for note in preview.note_texts:
        click.echo(f"Note of entry {note.entry}: {note.text}")
    click.echo("Nothing has been written.")


@export.command()
@click.argument("table")
@click.argument("round")
@_out
@_old_notes
def receipt(table: str, round: str, out: Path, old_notes: bool) -> None:
    """One round, with the proof that it is in the log. ROUND is its number, or such as sheet-6."""
    _export("receipt", out, {"table": naming.table_id(table)}, "json", round=round_number(round), old_notes=old_notes)


@export.command()
def checkpoint() -> None:
    """Sign a checkpoint now, and print it. Keep it somewhere else."""
    with open_room() as service:
        signed = checkpoints.sign(service)
    if signed is None:
        raise click.ClickException(
            "Signing has stopped: the log contradicts the last checkpoint. Run `dealerassist verify`."
        )
    click.echo(signed.note, nl=False)


@export.command()
def key() -> None:
    """Print the room's public key."""
    with open_room() as service, service.database.read() as conn:
        click.echo(signing_keys.public_key(conn))


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--preview", is_flag=True, help="Only show what would be recorded.")
@click.option(
    "--column",
    "headings",
    type=(click.Choice([column.name for column in COUNTS], case_sensitive=False), str),
    multiple=True,
    metavar="COLUMN HEADING",
    help="The file's own heading for a column, as in --column Box 'Can number'.",
)
def counts(file: BinaryIO, preview: bool, headings: tuple[tuple[str, str], ...]) -> None:
    """Import drop counts from CSV or XLSX: Box, Count and Counters, and if need be Day, Table and Shift."""
    rows = ImportedRows(file.read(spreadsheets.MAX_BYTES + 1), COUNTS, dict(headings))
    with open_room() as service:
        with service.database.read() as conn:
            found, new = box_counts.preview(conn, rows)
        found.require_clean()
        if not preview:
            count_service.record(service, None, new)
    if shown := [box_counts.in_dollars(row) for row in found.new]:
        show_rows(list(shown[0]), [list(row.values()) for row in shown])
    for remark in rows.remarks:
        click.echo(remark, err=True)
    recorded = "would be" if preview else "is" if len(new) == 1 else "are"
    click.echo(f"{len(new)} {recorded} recorded; {found.unchanged} are on record already.")
