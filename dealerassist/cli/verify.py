"""`dealerassist verify` and `dealerassist rebuild`."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from dealerassist.audit import checkpoint as checkpoint_format
from dealerassist.audit.bundle import verify_file
from dealerassist.audit.bundle_files import is_a_packet
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.audit.workers import every_core
from dealerassist.reports.packet import verifier

NOTE_FILE = click.File(encoding="utf-8-sig", errors="replace")
cores_option = click.option(
    "--cores",
    type=click.IntRange(min=1),
    default=every_core,
    help="How many to use for a long log. The default is all.",
)


@contextmanager
def faults_as_errors(lead: str = "") -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise click.ClickException(f"{'' if isinstance(fault, Unproved) else lead}{fault}") from None


def read_checkpoints(files: tuple[TextIO, ...]) -> list[checkpoint_format.Checkpoint]:
    found = []
    for file in files:
        with faults_as_errors(f"{file.name}: "):
            found.append(checkpoint_format.read_checkpoint(file.read(checkpoint_format.MAX_BYTES)))
    return found


def show_progress() -> Callable[[int, int], None]:
    said = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal said
        if time.monotonic() - said > 2:
            said = time.monotonic()
            click.echo(f"{100 * done // total}% checked...", err=True)

    return show


@click.command()
@click.argument("bundle", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--key", multiple=True, type=NOTE_FILE, help="The room's public key, from somewhere that you trust.")
@click.option("--checkpoint", multiple=True, type=NOTE_FILE, help="A checkpoint that was held elsewhere.")
@click.option("--hashes-only", is_flag=True, help="Skip the replay.")
@click.option(
    "--resume", is_flag=True, help="Start at the gaming day of the newest --checkpoint, having verified that far."
)
@cores_option
def verify(
    bundle: Path | None,
    key: tuple[TextIO, ...],
    checkpoint: tuple[TextIO, ...],
    hashes_only: bool,
    resume: bool,
    cores: int,
) -> None:
    """Check an evidence BUNDLE, a regulator's packet or a receipt, or with none the room's database.

    Exits with 0 if all holds, 1 if not.
    """
    if resume and not checkpoint:
        raise click.UsageError("--resume needs a --checkpoint to resume from.")
    if not bundle and verifier.is_the_running_one():
        raise click.UsageError("Name the packet to check, as in `dealerassist-verify packet.zip`.")
    with faults_as_errors("--key: "):
        keys = [
            checkpoint_format.read_key(line)
            for file in key
            for line in file.read(checkpoint_format.MAX_BYTES).split() or [""]
        ]
    options = VerifyOptions(keys, read_checkpoints(checkpoint), not hashes_only, resume, show_progress(), cores)
    is_packet = bundle is not None and is_a_packet(bundle)
    with faults_as_errors(f"The {'packet' if is_packet else 'log'} does not hold. "):
        if bundle and is_packet:
            from dealerassist.reports.packet.checks import verify_packet  # with the reports, which a bundle lacks

            verdict = verify_packet(bundle, options)
        elif bundle:
            verdict = verify_file(bundle, options)
        else:
            from dealerassist.cli.common import open_room  # a bundle needs no database, nor the wait for its drivers
            from dealerassist.service import verifying

            os.nice(10)  # since tables may be playing on this machine
            with open_room() as service:
                verdict = verifying.verify(service, options)
    click.echo("\n".join(verdict.lines(options)))


@click.command()
@cores_option
def rebuild(cores: int) -> None:
    """Remake every derived table from the log, and put right the rows that differ. Tables play on."""
    from dealerassist.cli.common import open_room
    from dealerassist.cli.suspending import never_suspended
    from dealerassist.service import verifying

    with never_suspended(), faults_as_errors("The log does not hold. "), open_room() as service:
        size = verifying.rebuild(service, VerifyOptions(progress=show_progress(), cores=cores))
    click.echo(f"Rebuilt from {size:,} entries.")
