"""`dealerassist game`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import click
from sqlalchemy import Connection

from dealerassist.cli.common import open_room, show_rows
from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.poker import game_file
from dealerassist.rules.poker.variant import Variant
from dealerassist.rules.starting_points import STARTING_POINTS
from dealerassist.service import games, room_games, rooms
from dealerassist.store.projections import room_settings
from dealerassist.table.banked.bonus_card import pay_row
from dealerassist.table.poker.rule_card import game_card


@click.group()
def game() -> None:
    """List the games, choose those that the room spreads, and load a pot game of the room's own."""


@contextmanager
def _any_room() -> Iterator[Connection | None]:
    """Our own games need no room."""
    with ExitStack() as stack:
        try:
            service = stack.enter_context(open_room())
        except Refusal:
            service = None
        yield stack.enter_context(service.database.read()) if service else None


def _print_card(variant: Variant) -> None:
    for heading, lines in game_card(variant).items():
        click.echo("\n".join([str(heading), *(f"  {line}" for line in lines)]))


@game.command("list")
@click.option("--all", "every", is_flag=True, help="List those that it does not spread, too.")
def list_games(every: bool) -> None:
    """List the games that the room spreads. Until it has chosen, that is every game."""
    with _any_room() as conn:
        found = room_games.spread(conn) if conn and not every else games.listed(conn)
    show_rows(("Id", "Name", "Kind"), [(each.id, each.name, each.kind) for each in found])


@game.command("starting-points")
def list_starting_points() -> None:
    """List the other names that the room's games go by. A table takes one as its --game."""
    with _any_room() as conn:
        found = room_games.starting_points(conn, room_games.spread(conn)) if conn else STARTING_POINTS.values()
    rows = [(each.id, each.name, each.game, ", ".join(f"{n}={v}" for n, v in each.options.items())) for each in found]
    show_rows(("Id", "Name", "Game", "Settings"), rows)


@game.command("bets")
def list_bets() -> None:
    """List the bonus bets, each with its lines and its common pay table."""
    for bet in BETS.values():
        click.echo(f"{bet.id}: {bet.name}, at {', '.join(bet.games)}. {bet.rule}")
        rows = [(f"  {line}", *map(str, pay_row(bet.common, line))) for line in bet.lines]
        show_rows(("  Line", "Name", "Pays", "Envy" if bet.has_envy else ""), rows)
        click.echo()


@game.command()
@click.argument("ids", nargs=-1)
@click.option("--add", multiple=True, metavar="ID", help="Spread this game too. Repeat it.")
@click.option("--drop", multiple=True, metavar="ID", help="Stop spreading this game. Repeat it.")
def spread(ids: tuple[str, ...], add: tuple[str, ...], drop: tuple[str, ...]) -> None:
    """Choose the room's games: exactly IDS, or those that it has now, with any changes."""
    if not (ids or add or drop):
        raise click.UsageError("Name the games, or give --add or --drop.")
    with open_room() as service:
        with service.database.read() as conn:
            seen = [rooms.editable_room(room_settings(conn)).version]
            chosen = [*map(str.lower, (*(ids or room_games.to_start_from(conn)), *add))]
            dropped = room_games.checked(conn, [*map(str.lower, drop)]) if drop else ()
        room = rooms.change(service, None, seen, games=[each for each in chosen if each not in dropped])
    click.echo(f"The room spreads {', '.join(room.games or ())}.")


@game.command()
@click.argument("id")
@click.option("--file", "as_file", is_flag=True, help="Print its TOML file, to start your own from.")
def show(id: str, as_file: bool) -> None:
    """Print a pot game's rule card."""
    with _any_room() as conn:
        source = games.file(conn, id.lower())
    if as_file:
        click.echo(source.encode(), nl=False)
    else:
        _print_card(game_file.read_variant(id.lower(), source))


@game.command()
@click.argument("file", type=click.File("rb"))
@click.option("--check", is_flag=True, help="Only check the file, and print its rule card. This needs no room.")
def load(file: BinaryIO, check: bool) -> None:
    """Load a pot game from a TOML file, whose name is the game's id. A faulty one is refused with its cause."""
    name = Path(file.name).stem
    source = file.read(game_file.MAX_BYTES + 1)
    if check:
        return _print_card(game_file.read_variant(*registry.own_game(name, source)))
    with open_room() as service:
        loaded = games.load(service, None, name, source)
    return click.echo(
        f"{loaded.name} is loaded. To deal it: dealerassist table add TABLE --game {loaded.id} --min 2 --max 4"
    )
