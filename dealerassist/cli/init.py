"""`dealerassist init`."""

import click

from dealerassist.cli.common import show_secrets, storage
from dealerassist.room.settings import JURISDICTIONS, Jurisdiction, RoomSettings
from dealerassist.service import rooms
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.transaction import Service

_NEXT = "\nNext, run `dealerassist serve` and sign in. The Set-up page leads from there to a first round."


@click.command(context_settings={"show_default": True})
@click.option("--name", default="Cardroom", help="The room's name.")
@click.option("--time-zone", default="America/Los_Angeles", help="The zone that pages show times in.")
@click.option("--jurisdiction", type=click.Choice(JURISDICTIONS, case_sensitive=False), default="california")
@click.option("--admin-badge", default="1", help="The first admin's badge number.")
@click.option("--admin-name", default="Admin")
def init(name: str, time_zone: str, jurisdiction: Jurisdiction, admin_badge: str, admin_name: str) -> None:
    """Set up a real room, and print its first admin's password."""
    with storage() as database:
        settings = RoomSettings(name, time_zone, jurisdiction)
        secrets = rooms.create(Service(database), settings, admin_badge, admin_name, Secrets())
    click.echo(f"{name} is set up in {database.folder} ({time_zone}, {jurisdiction}). Its admin signs in with:")
    show_secrets(admin_badge, secrets)
    click.echo(_NEXT)
