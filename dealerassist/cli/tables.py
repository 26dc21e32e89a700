"""`dealerassist table`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from dealerassist.cli.common import open_room, show_rows
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import quoted
from dealerassist.room.table_setup import changed
from dealerassist.rules.fees import Bands, Schedule, bands_in_words
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker import chinese, pan
from dealerassist.service import rooms
from dealerassist.store import table_state
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_FEE = "FEE, or FROM:FEE for each band, in dollars."


def _rules_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="NAME=VALUE",
            help="A setting: see docs/games.md and docs/poker.md.",
        ),
        click.option("--collection", multiple=True, help="In poker, each hand's: FEE, or PLAYERS:FEE for each band."),
        click.option("--banker-fee", multiple=True, help=_FEE),
        click.option("--player-fee", multiple=True, help=_FEE),
        click.option("--chip", help="The smallest chip, in dollars; 1 for a new table."),
        click.option("--max", "most", help="The maximum in dollars, or `none`. In poker, the big bet."),
        click.option("--min", "least", help="The minimum, in dollars. In poker, the small bet or a point."),
        click.option("--bank", type=click.Choice(["player", "house"], case_sensitive=False), help="Who banks."),
        click.option("--approval", help="The number of the filing that a banked table's rules stand on, or `none`."),
        click.option("--title", help="What this room calls the game."),
        click.option("--game", help="An id from `dealerassist game list`."),
        click.argument("name"),
    ):
        command = option(command)
    return command


@click.group()
def table() -> None:
    """Add, list and change tables."""


@table.command()
@_rules_options
def add(name: str, game: str | None, **given: Any) -> None:
    """Add a table. It needs --game, --min and, unless it is played for points, --max."""
    if not (game and given["least"] and (given["most"] or game.lower() in (chinese.ID, pan.ID))):
        raise click.UsageError("A new table needs --game, --min and --max.")
    with open_room() as service:
        with service.database.read() as conn:
            rules = _changed(rooms.starting_rules(conn, None, game.lower()), **given)
        added = rooms.add_table(service, None, name, rules)
    click.echo(f"Table {added.id}: {added.rules}.")


@table.command("set")
@_rules_options
def set_rules(name: str, game: str | None, **given: Any) -> None:
    """Change a table's rules, from its next round."""
    with open_room() as service:
        after = rooms.edit_table(service, None, name, game and game.lower(), partial(_changed, **given))
    when = "once its open round closes" if after.next_rules else "now"
    click.echo(f"Table {after.id}, {when}: {after.next_rules or after.rules}.")


@table.command("list")
def list_tables() -> None:
    """List the tables."""
    with open_room() as service, service.database.read() as conn:
        found = table_state.load_all(conn)
    rows = [(t.id, t.rules.title, t.rules.stakes, _fees(t.rules), t.number) for t in found]
    show_rows(("Table", "Game", "Limits", "Fees", "Round"), rows)


def _fees(rules: AnyRules) -> str:
    if isinstance(rules, BankedRules):
        return f"player {bands_in_words(rules.fees.player)}; banker {bands_in_words(rules.fees.banker)}"
    return f"each hand {rules.collection_in_words}"


def _changed(
    rules: AnyRules,
    title: str | None,
    approval: str | None,
    bank: str | None,
    least: str | None,
    most: str | None,
    chip: str | None,
    player_fee: tuple[str, ...],
    banker_fee: tuple[str, ...],
    collection: tuple[str, ...],
    settings: tuple[str, ...],
) -> AnyRules:
    limits = Limits(
        read_dollars(least) if least else rules.limits.min,
        rules.limits.max if not most else None if most.lower() == "none" else read_dollars(most),
        read_dollars(chip) if chip else rules.limits.chip,
    )
    given: dict[str, Any] = {"title": title or rules.title, "limits": limits}
    if player_fee or banker_fee or bank:
        fees = rules.fees if isinstance(rules, BankedRules) else Schedule()
        bankers = _bands(banker_fee) or (() if bank == "house" else fees.banker)
        given["fees"] = Schedule(_bands(player_fee) or fees.player, bankers)
    if approval is not None:
        given["approval"] = approval
    given |= {"house_bank": bank == "house"} if bank else {}
    given |= {"collection": _bands(collection, _players)} if collection else {}
    known = rules.settings()
    typed = (setting.partition("=") for setting in settings)
    options = {name: known[name].from_text(value) if name in known else value for name, _, value in typed}
    return changed(rules, options, **given)


def _players(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > 2:
        raise click.UsageError(
            f"A band of the collection is PLAYERS:FEE, such as 7:5, and {quoted(typed)} is no number of players."
        )
    return int(typed)


def _bands(given: tuple[str, ...], read: Callable[[str], int] = read_dollars) -> Bands:
    bands = (band.rpartition(":") for band in given)
    return tuple(sorted((read(start or "0"), read_dollars(fee)) for start, _, fee in bands))
