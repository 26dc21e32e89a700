"""`dealerassist backup`, `backups` and `restore`."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

import click

from dealerassist.audit import checkpoint as checkpoint_format
from dealerassist.cli.common import open_room, storage
from dealerassist.cli.maintenance import in_words, public_key
from dealerassist.cli.secret_files import SecretFile
from dealerassist.cli.suspending import never_suspended
from dealerassist.cli.verify import NOTE_FILE, faults_as_errors, read_checkpoints
from dealerassist.common.refusal import Refusal
from dealerassist.service import backup as backup_service
from dealerassist.service import backup_watch, incremental_backup, restoring
from dealerassist.service.transaction import Service
from dealerassist.store import backup_files
from dealerassist.store.database import Database

_KEY_FILE = SecretFile(NOTE_FILE)
_MAX_KEY_FILE = 2**16
_UNFINISHED = "The room can deal, but its history is not whole. Run `restore` again, with a good copy if need be. "


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
def backup(out: Path) -> None:
    """Copy the room to the file OUT, or to a dated file in the folder OUT, while tables play. It has no signing key."""
    if not out.parent.is_dir():
        raise click.BadParameter(f"There is no folder {out.parent}.", param_hint="OUT")
    with open_room() as service:
        out = out / f"room-{service.clock():%Y%m%dT%H%M%SZ}.backup" if out.is_dir() else out
        head = backup_service.back_up(service, out, lambda warning: click.echo(warning, err=True))
    click.echo(f"{out} has {in_words(head)}.")


@click.group()
def backups() -> None:
    """Encrypted, incremental backups, which lose at most a minute."""


@backups.command("set-up")
@click.option("--public-key", "given", metavar="age1...", help="Of a key that you made elsewhere with age-keygen.")
@click.option("--replace", is_flag=True, help="Change the key. Files that are written already still need the old one.")
def set_up(given: str | None, replace: bool) -> None:
    """Make the backup key, and print it. The room keeps only its public half."""
    public, key_file = (backup_files.read_public_key(given), None) if given else backup_files.new_key()
    with open_room() as service:
        backup_watch.set_up(service, public, replace)
    if key_file:
        click.echo("Keep this key off this machine. It is not shown again, and no restore works without it.", err=True)
        click.echo(key_file)
    click.echo("The floor now gets an alarm unless `dealerassist backups run` is running.", err=True)


@backups.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path))
@click.option("--once", is_flag=True, help="Bring the folder up to date, and exit.")
def run(folder: Path, once: bool) -> None:
    """Keep FOLDER up to date with the room, while tables play."""
    logging.basicConfig(format="%(message)s")
    with (
        faults_as_errors("The log does not hold. "),
        open_room() as service,
        incremental_backup.into(service, folder) as backing_up,
    ):
        if once:
            chain, size = backing_up.once()
            click.echo(f"{chain} has {size:,} entries.")
            return
        stop = threading.Event()
        for asked_to_stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(asked_to_stop, lambda *_: stop.set())
        backing_up.run(stop)


@backups.command("turn-off")
def turn_off() -> None:
    """Forget the public key, and raise no more alarms about backups."""
    with open_room() as service:
        backup_watch.turn_off(service)
    click.echo("Incremental backups are off. Stop the service that runs them too.")


@click.command()
@click.argument("path", metavar="BACKUP", type=click.Path(exists=True, path_type=Path))
@click.option("--backup-key", type=_KEY_FILE, help="A file with the key from `backups set-up`, or - to paste it.")
@click.option("--signing-key", type=_KEY_FILE, help="The room's signing.key. Without it, a new key is made.")
@click.option("--checkpoint", multiple=True, type=NOTE_FILE, help="A later checkpoint, to record how much is lost.")
@click.option("--until", type=click.IntRange(1), metavar="ENTRIES", help="Stop short, as before a damaged step.")
def restore(
    path: Path, backup_key: TextIO | None, signing_key: TextIO | None, checkpoint: tuple[TextIO, ...], until: int | None
) -> None:
    """Restore a backup's file or folder into an empty data folder, and an empty database if it is PostgreSQL.

    It says when the server may be started, and then goes on with the history. If it is stopped, run it again.
    """
    given = restoring.Backup(path, backup_key.read(_MAX_KEY_FILE) if backup_key else None, until)
    with never_suspended(), faults_as_errors("Nothing is restored. "), storage() as database:
        key = checkpoint_format.read_signing_key(signing_key.read(checkpoint_format.MAX_BYTES)) if signing_key else None
        with restoring.from_backup(Service(database), given) as restore:
            if restore.is_open:
                click.echo("Going on with the restore that was begun here.")
            else:
                _say_opened(restore.open_the_room(key, read_checkpoints(checkpoint)), None if key else database)
            click.echo("The server may be started now. Leave this running: it goes on with the history.")
            with faults_as_errors(_UNFINISHED):
                try:
                    restore.finish(_progress())
                except Refusal as refusal:
                    raise Refusal(refusal.code, _UNFINISHED + refusal.detail) from None
    click.echo("The history is whole. Its hashes hold.")


def _say_opened(opened: restoring.Opened, with_a_new_key: Database | None) -> None:
    click.echo(f"Restored {in_words(opened.head)}. The last is of {opened.last_entry_at:%Y-%m-%d %H:%M:%S} UTC.")
    click.echo("The room goes on under a new origin. Whatever came after the backup is not here.")
    for why in opened.lost:
        click.echo(f"{why} The floor has the alarm.")
    click.echo("Every session and API token has ended. Repeat any bar, revocation or change of PIN made since.")
    if with_a_new_key:
        click.echo(f"It has a new key. Give it to your auditor:\n{public_key(with_a_new_key)}")


def _progress() -> Callable[[int, int], None]:
    said = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal said
        if time.monotonic() - said > 10:
            said = time.monotonic()
            click.echo(f"{100 * done // total}% of the history is restored...", err=True)

    return show
