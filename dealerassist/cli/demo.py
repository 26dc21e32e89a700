"""`dealerassist demo` and `dealerassist simulate`."""

import os
import sys
from pathlib import Path

import click

from dealerassist import paths
from dealerassist.cli import demo_folder
from dealerassist.cli.common import show_rows, storage
from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample, sample_rooms, simulation
from dealerassist.service import staff, stored_room
from dealerassist.service.auth import logins
from dealerassist.service.transaction import Service
from dealerassist.store import log, schema
from dealerassist.store.database import Database

_REAL_ROOM_VARIABLES = ("DEALERASSIST_DATA", "DEALERASSIST_DATABASE_URL", "DEALERASSIST_CHECKPOINTS")


@click.command()
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep the sample room: a new or empty folder, or one that has a sample room.",
)
@click.option("--fresh", is_flag=True, help="Start the sample room again.")
@click.option("--house-banked", is_flag=True, help="Serve a room outside California, whose tables the house banks.")
def demo(port: int, folder: Path | None, fresh: bool, house_banked: bool) -> None:
    """Serve a sample room with some history, from a folder of its own, on loopback."""
    from dealerassist.web.server import Listener, run  # with Flask, which only a server needs

    listener = Listener("127.0.0.1", port)
    room = sample_rooms.chosen(house_banked)
    folder = (folder or paths.demo_folder(house_banked)).expanduser().absolute()
    _ignore_the_real_room(folder)
    listening = listener.bind()
    with storage(Database(folder)) as database:
        click.get_current_context().with_resource(demo_folder.held(folder))  # until the server stops
        demo_folder.prepare(database, room, fresh, click.echo)
        with database.read() as conn:
            dealer = staff.by_badge(conn, sample.STAFF[1].badge)
        token = logins.issue_token(Service(database), None, dealer.id, "demo", days=1).token

    def ready(address: str) -> None:
        click.echo(f"\nThe sample room is at {address}\n")
        people = (*sample.STAFF, sample.ADMIN)
        show_rows(
            ("Role", "Badge", "PIN", "Password"), [(p.role, p.badge, p.secrets.pin, p.secrets.password) for p in people]
        )
        click.echo(
            f"\nNew to these games? Open that address, and tap “Deal a guided round”."
            f"\nTo deal at a live table, tap “Use this browser as a sample tablet” and sign in with a PIN."
            f"\n{room.where_to_start}"
            f"\nThe room is kept in {folder}"
            f"\n\nThe REST API is described at {address}/api/v1/docs. As dealer {dealer.badge}:"
            f"\n  export URL={address} TOKEN={token}\n\nCtrl-C stops it."
        )

    run(folder, None, listener, listening, workers=2, ready=ready, log_level="warning")


def _ignore_the_real_room(folder: Path) -> None:
    """The variables are unset, or the sample room's checkpoints would be copied in among a real room's."""
    same_folder = paths.data_folder().resolve() == folder.resolve()
    for name in _REAL_ROOM_VARIABLES:
        if os.environ.pop(name, None) and not (name == "DEALERASSIST_DATA" and same_folder):
            click.echo(f"Ignoring {name}: the demo uses only {folder}. --folder names another folder.", err=True)


@click.command()
@click.option("--rounds", default=100, show_default=True, type=click.IntRange(0))
@click.option("--seed", default=1, show_default=True)
@click.option("--house-banked", is_flag=True, help="If there is no room, make the one whose tables the house banks.")
def simulate(rounds: int, seed: int, house_banked: bool) -> None:
    """Play seeded rounds through the real service. Makes the sample room if there is no room; refuses a real one."""
    with storage() as database:
        service = Service(database)
        if schema.stored_revision(database) is None:
            sample_rooms.chosen(house_banked).create(service)
        stored_room.require_room(database)
        room = sample_rooms.kept_in(database)
        if house_banked and room is not sample_rooms.HOUSE_BANKED:
            why = f"This is {room.name}. Leave out --house-banked, or set DEALERASSIST_DATA to an empty folder."
            raise Refusal("already-exists", why)
        with click.progressbar(length=rounds, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            simulation.simulate(service, rounds, seed, lambda: bar.update(1), room.simulated)
        with database.read() as conn:
            click.echo(f"Settled {rounds:,} rounds. The log has {log.head(conn).size:,} entries.")
