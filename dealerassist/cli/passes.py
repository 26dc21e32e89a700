"""`dealerassist require-pass`."""

import click

from dealerassist.cli.common import open_room
from dealerassist.service import rooms


@click.command()
@click.argument("state", type=click.Choice(("on", "off")))
def require_pass(state: str) -> None:
    """Say whether a dealer needs a pass, or a supervisor's approval, to take a game's tables."""
    with open_room() as service:
        rooms.change(service, None, requires_pass=state == "on")
    needs = "now needs" if state == "on" else "no longer needs"
    click.echo(f"A dealer {needs} a pass or an approval to take a table.")
