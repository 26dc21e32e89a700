"""`python -m tests.faults --kills 200 --seed N`"""

import shutil
import tempfile
from pathlib import Path

import click

from tests.faults.harness import run

DATABASES = ("sqlite", "postgresql")


def _with_progress(faults):
    for number, fault in enumerate(faults, 1):
        click.echo(f"{number} of {len(faults)}: {fault}", err=True)
        yield fault


@click.command(context_settings={"show_default": True})
@click.option("--kills", default=200, help="On each database.")
@click.option("--seed", default=1)
@click.option("--tables", default=14)
@click.option("--database", "databases", multiple=True, default=DATABASES, type=click.Choice(DATABASES))
def main(kills, seed, tables, databases):
    """Play through crashes and outages, and check the log against what was acknowledged."""
    for database in databases:
        folder = Path(tempfile.mkdtemp(prefix="dealerassist-faults-"))
        click.echo(f"{database}, seed {seed}. A failure leaves the servers' logs in {folder}.")
        for what, count in sorted(run(folder, database, kills, seed, tables, _with_progress).items()):
            click.echo(f"{count:>9,}  {what}")
        click.echo("Nothing acknowledged was lost, nothing was applied twice, and the log verifies.")
        shutil.rmtree(folder)


main()
