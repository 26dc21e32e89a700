"""What the commands that touch a room share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from dealerassist import paths
from dealerassist.common.refusal import Refusal
from dealerassist.service import stored_room
from dealerassist.store.breaker import Busy
from dealerassist.store.database import Database

if TYPE_CHECKING:
    from dealerassist.service.auth.credentials import Secrets
    from dealerassist.service.transaction import Service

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
def read_room() -> Iterator[Connection]:
    """For a command that only reads. It starts sooner than with `open_room`, which imports every rule of play."""
    with storage() as database:
        stored_room.require_room(database)
        with database.read() as conn:
            yield conn


@contextmanager
def open_room() -> Iterator["Service"]:
    from dealerassist.service.transaction import Service

    with storage() as database:
        stored_room.require_room(database)
        yield Service(database)


def show_rows(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [heading, *(["" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  " + "  ".join(map(str.ljust, line, widths)).rstrip())


def show_secrets(badge: str, secrets: "Secrets | None") -> None:
    """With no secrets where the operator typed them."""
    click.echo(f"  Badge:     {badge}")
    if secrets and secrets.pin:
        click.echo(f"  PIN:       {secrets.pin}")
    if secrets and secrets.password:
        click.echo(f"  Password:  {secrets.password}")
    click.echo("Only hashes are kept, so this is not shown again.")
