"""`dealerassist verify`."""

import click

from dealerassist.audit.checks import Fault
from dealerassist.cli.common import open_room
from dealerassist.service import reading


@click.command()
def verify() -> None:
    """Recompute the log's tree from its entries. Exits with 0 if all holds, and 1 if not."""
    with open_room() as service:
        try:
            tree = reading.verify(service)
        except Fault as fault:
            raise click.ClickException(f"The log does not hold. {fault}") from None
    click.echo(f"The log holds: {tree.size:,} entries, with the root {tree.root().hex()}.")
    click.echo("Keep that size and root elsewhere: the tree alone cannot show a cut tail or a full rewrite.")
