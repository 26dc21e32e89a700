"""`dealerassist table`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from dealerassist.cli.common import open_room, show_rows
from dealerassist.rules.fees import Bands, Schedule, bands_in_words
from dealerassist.rules.games import GAMES
from dealerassist.rules.limits import Limits
from dealerassist.rules.money import read_dollars
from dealerassist.service import rooms
from dealerassist.store import tables
from dealerassist.table.rules import TableRules

_FEE = "FEE, or FROM:FEE for each band, in dollars."


def _rules_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A setting: see docs/games.md."),
        click.option("--banker-fee", multiple=True, help=_FEE),
        click.option("--player-fee", multiple=True, help=_FEE),
        click.option("--chip", help="The smallest chip, in dollars; 1 for a new table."),
        click.option("--max", "most", help="The maximum in dollars, or `none`."),
        click.option("--min", "least", help="The minimum, in dollars."),
        click.option("--bank", type=click.Choice(["player", "house"], case_sensitive=False), help="Who banks."),
        click.option("--title", help="What this room calls the game."),
        click.option("--game", type=click.Choice(list(GAMES), case_sensitive=False)),
        click.argument("name"),
    ):
        command = option(command)
    return command


@click.group()
def table() -> None:
    """Add, list and change tables."""


@table.command()
@_rules_options
def add(name: str, **given: Any) -> None:
    """Add a table. It needs --game, --min and --max."""
    if not (given["game"] and given["least"] and given["most"]):
        raise click.UsageError("A new table needs --game, --min and --max.")
    blank = TableRules(1, given["game"], "", Limits(chip=100), Schedule(), {})
    with open_room() as service:
        added = rooms.add_table(service, None, name, _changed(blank, **given))
    click.echo(f"Table {added.id}: {added.rules}.")


@table.command("set")
@_rules_options
def set_rules(name: str, **given: Any) -> None:
    """Change a table's rules, from its next round."""
    with open_room() as service:
        with service.database.read() as conn:
            before = tables.load(conn, name)
        after = rooms.change_table(service, None, name, _changed(before.next_rules or before.rules, **given))
    when = "once its open round closes" if after.next_rules else "now"
    click.echo(f"Table {after.id}, {when}: {after.next_rules or after.rules}.")


@table.command("list")
def list_tables() -> None:
    """List the tables."""
    with open_room() as service, service.database.read() as conn:
        found = tables.load_all(conn)
    show_rows(
        ("Table", "Game", "Limits", "Player's fee", "Banker's fee", "Round"),
        [
            (t.id, t.rules.title, t.rules.limits, *map(bands_in_words, (fees.player, fees.banker)), t.number)
            for t in found
            for fees in [t.rules.fees]
        ],
    )


def _changed(
    rules: TableRules,
    game: str | None,
    title: str | None,
    bank: str | None,
    least: str | None,
    most: str | None,
    chip: str | None,
    player_fee: tuple[str, ...],
    banker_fee: tuple[str, ...],
    settings: tuple[str, ...],
) -> TableRules:
    if game and game != rules.game_id:
        rules = replace(rules, game_id=game, title="", options={})
    limits = Limits(
        read_dollars(least) if least else rules.limits.min,
        rules.limits.max if not most else None if most.lower() == "none" else read_dollars(most),
        read_dollars(chip) if chip else rules.limits.chip,
    )
    fees = Schedule(_bands(player_fee) or rules.fees.player, _bands(banker_fee) or rules.fees.banker)
    known, typed = rules.game.settings(), (setting.partition("=") for setting in settings)
    options = {name: known[name].from_text(value) if name in known else value for name, _, value in typed}
    if bank:
        rules = replace(rules, house_bank=bank == "house")
        fees = replace(fees, banker=_bands(banker_fee)) if rules.house_bank else fees
    return replace(rules, title=title or rules.title, limits=limits, fees=fees, options=rules.options | options)


def _bands(given: tuple[str, ...]) -> Bands:
    bands = (band.rpartition(":") for band in given)
    return tuple(sorted((read_dollars(start or "0"), read_dollars(fee)) for start, _, fee in bands))
