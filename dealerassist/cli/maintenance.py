"""`dealerassist move`, `upgrade`, `seal`, `key` and `refile`."""

import click

from dealerassist import paths
from dealerassist.audit.merkle import Tree
from dealerassist.cli.common import open_room, storage
from dealerassist.cli.suspending import never_suspended
from dealerassist.cli.verify import cores_option, faults_as_errors, show_progress
from dealerassist.service import backup as backup_service
from dealerassist.service import gaming_days, old_days, rooms, signing_keys, stored_room
from dealerassist.service.transaction import Transaction
from dealerassist.store import upgrading
from dealerassist.store.database import Database


def in_words(head: Tree) -> str:
    return f"{head.size:,} entries, with the root {head.root().hex()}"


def public_key(database: Database) -> str:
    with database.read() as conn:
        return str(signing_keys.public_key(conn))


@click.command()
@click.argument("url", envvar="DEALERASSIST_DATABASE_URL")
def move(url: str) -> None:
    """Move the room from SQLite to the empty PostgreSQL database at URL or DEALERASSIST_DATABASE_URL."""
    folder = paths.data_folder()
    with (
        faults_as_errors("Nothing is moved. "),
        storage(Database(folder)) as old,
        storage(Database(folder, url)) as new,
    ):
        stored_room.require_schema(old)
        click.echo(f"Moved {in_words(backup_service.move(old, new))}.")
    click.echo("The SQLite file is shut. Set DEALERASSIST_DATABASE_URL, and keep the data folder: it has the keys.")


@click.command()
@click.option("--pause", is_flag=True, help="Read the log while the old servers still deal, then ask you to stop them.")
@cores_option
def upgrade(pause: bool, cores: int) -> None:
    """Bring the room's schema up to this version's, in one transaction. Back up first, with the old version."""

    def wait_for_the_servers_to_stop() -> None:
        click.echo("The log is read, and nothing is changed yet. Stop every server, its socket, and `backups run`.")
        click.confirm("Are they all stopped?", abort=True)

    steps = upgrading.Steps(
        cores=cores,
        progress=show_progress(),
        before_changing=wait_for_the_servers_to_stop if pause else lambda: None,
        once_changed=lambda: click.echo("Servers of this version can start now. Writing the search index...", err=True),
    )
    with never_suspended(), faults_as_errors(), storage() as database:
        click.echo("The room is upgraded." if rooms.upgrade(database, steps) else "The room is up to date.")


@click.command()
def seal() -> None:
    """Pack every gaming day but the open one, while tables play. The server packs all but the last two by itself."""
    with never_suspended(), faults_as_errors("Sealing has stopped, and nothing is lost. "), open_room() as service:
        entries = old_days.seal_now(service)
    click.echo(f"Sealed {entries:,} entries." if entries else "Every closed gaming day is sealed already.")


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask whether the clock is right.")
@click.option("--undo", is_flag=True, help="The last refiling was by a wrong clock: file that play by its own times.")
def refile(yes: bool, undo: bool) -> None:
    """File play under its true gaming days, when the clock is right and the open day is still ahead of it."""
    with open_room() as service:
        if not yes:
            click.confirm(f"This machine's clock says {service.clock():%Y-%m-%d %H:%M} UTC. Is that right?", abort=True)
        with service.database.write(whole_room=True, long=True) as conn:
            tx = Transaction(service, conn)
            day = gaming_days.refile_by_the_clock(tx, undo)
            tx.finish()
    click.echo(f"Play is refiled. The latest is under gaming day {day.date}.")


@click.group()
def key() -> None:
    """The key that signs checkpoints."""


@key.command()
@click.confirmation_option(prompt="The old private key is destroyed, and auditors will need the new one. Go on?")
def replace() -> None:
    """Make a new key, if the old one is lost or exposed. Old checkpoints still verify with the old public key."""
    with open_room() as service:
        backup_service.replace_key(service)
        click.echo(f"Copy {service.database.folder / signing_keys.SIGNING_KEY} to every other host. Give your auditor:")
        click.echo(public_key(service.database))
