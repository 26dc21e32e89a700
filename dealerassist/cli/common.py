"""What the commands that touch a room share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from sqlalchemy.exc import DBAPIError

from dealerassist import paths
from dealerassist.common.refusal import Refusal
from dealerassist.service import rooms
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.transaction import Service
from dealerassist.store.breaker import Busy
from dealerassist.store.database import Database

ID = click.IntRange(1, 2**31 - 1)


@contextmanager
def storage(database: Database | None = None) -> Iterator[Database]:
    """The room's database, or the one given, with its failures as sentences."""
    database = database or Database(paths.data_folder(), paths.database_url())
    try:
        yield database
    except DBAPIError as error:
        raise Refusal("unavailable", f"The database failed: {error.orig}") from None
    except Busy:
        raise Refusal("unavailable", "The database is busy. Try again.") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal("unavailable", f"{error.filename or database.folder}: {error.strerror}.") from None
    finally:
        database.close()


@contextmanager
def open_room() -> Iterator[Service]:
    with storage() as database:
        rooms.require_room(database)
        yield Service(database)


def show_rows(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [heading, *(["" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  " + "  ".join(map(str.ljust, line, widths)).rstrip())


def show_secrets(badge: str, secrets: Secrets) -> None:
    click.echo(f"  Badge:     {badge}")
    if secrets.pin:
        click.echo(f"  PIN:       {secrets.pin}")
    if secrets.password:
        click.echo(f"  Password:  {secrets.password}")
    click.echo("Only hashes are kept, so this is not shown again.")
