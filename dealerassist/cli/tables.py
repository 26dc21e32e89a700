"""`dealerassist table`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import click
from sqlalchemy import Connection

from dealerassist.cli.bet_options import bet_option, typed_bets
from dealerassist.cli.common import open_room, show_rows
from dealerassist.cli.fee_options import fee_options, typed_fees
from dealerassist.common.money import read_dollars
from dealerassist.room import table_ranges
from dealerassist.room.fee_schedules import fees_in_words
from dealerassist.room.table_setup import changed, collects_nothing, no_fee_warning
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker import chinese, pan
from dealerassist.service import pay_tables, rooms, table_retirement
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules


def _rules_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="NAME=VALUE",
            help="A setting: see docs/games.md and docs/poker.md.",
        ),
        bet_option,
        fee_options,
        click.option("--own-fees", is_flag=True, help="Take the table off its fee schedule. The fees become its own."),
        click.option("--schedule", help="Take the fees from this one of `dealerassist fee-schedule list`."),
        click.option("--chip", help="The smallest chip, in dollars; 1 for a new table."),
        click.option("--max", "most", help="The maximum in dollars, or `none`. In poker, the big bet."),
        click.option("--min", "least", help="The minimum, in dollars. In poker, the small bet or a point."),
        click.option("--bank", type=click.Choice(["player", "house"], case_sensitive=False), help="Who banks."),
        click.option("--approval", help="The number of the filing that a banked table's rules stand on, or `none`."),
        click.option("--title", help="What this room calls the game."),
        click.option("--game", help="An id from `dealerassist game list`, or from `game starting-points`."),
        click.option("--no-fee", is_flag=True, help="The table is meant to collect no fee, so do not ask."),
    ):
        command = option(command)
    return command


_through = click.option(
    "--through",
    metavar="LAST",
    help=f"Add a range from NAME to this, of up to {table_ranges.MAX_TABLES_IN_A_RANGE} tables: all, or none.",
)


@click.group()
def table() -> None:
    """Add, copy, list, change and retire tables."""


@table.command()
@click.argument("name")
@_through
@_rules_options
def add(name: str, through: str | None, game: str | None, no_fee: bool, **given: Any) -> None:
    """Add a table. It needs --game, --min and, unless it is played for points, --max."""
    if not (game and given["least"] and (given["most"] or game.lower() in (chinese.ID, pan.ID))):
        raise click.UsageError("A new table needs --game, --min and --max.")
    with open_room() as service:
        with service.database.read() as conn:
            rules = _changed(conn, rooms.starting_rules(conn, None, game.lower()), **given)
        _add(service, name, through, rules, no_fee)


@table.command()
@click.argument("original")
@click.argument("name")
@_through
@_rules_options
def copy(original: str, name: str, through: str | None, game: str | None, no_fee: bool, **given: Any) -> None:
    """Add the table NAME with the rules of the table ORIGINAL, but for any that you give."""
    with open_room() as service:
        with service.database.read() as conn:
            rules = _changed(conn, rooms.rules_to_copy(conn, original, game and game.lower()), **given)
        _add(service, name, through, rules, no_fee)


def _add(service: Service, first: str, last: str | None, rules: AnyRules, no_fee: bool) -> None:
    if collects_nothing(rules) and not no_fee:
        _ask_about_no_fee()
    added = rooms.add_tables(service, None, first, last, rules)
    click.echo(f"{table_ranges.in_words([each.id for each in added])}: {added[0].rules}.{no_fee_warning(rules)}")


def _ask_about_no_fee() -> None:
    """A script has nobody to answer, so it is only told."""
    if sys.stdin.isatty():
        click.confirm("With these rules, no fee is collected. Go on?", abort=True)


@table.command("set")
@click.argument("name")
@_rules_options
def set_rules(name: str, game: str | None, no_fee: bool, **given: Any) -> None:
    """Change a table's rules, from its next round."""
    game = game and game.lower()
    with open_room() as service:
        with service.database.read() as conn:  # the room is not locked while someone thinks
            had_a_fee = not collects_nothing(rooms.starting_rules(conn, name, None))
            wanted = _changed(conn, rooms.starting_rules(conn, name, game), **given)
            loses_its_fee = had_a_fee and collects_nothing(wanted)
        if loses_its_fee and not no_fee:
            _ask_about_no_fee()
        after = rooms.edit_table(service, None, name, game, partial(_changed, **given))
    when, rules = "once its open round closes" if after.next_rules else "now", after.next_rules or after.rules
    click.echo(f"Table {after.id}, {when}: {rules}.{no_fee_warning(rules)}")


@table.command("bets")
@click.argument("names", nargs=-1, required=True)
@click.option("--through", metavar="LAST", help="With every table from the last of NAMES to this one.")
@bet_option
@click.option("--settle-by", help="The setting settle_by.")
def offer_bets(names: tuple[str, ...], through: str | None, bets: tuple[str, ...], settle_by: str | None) -> None:
    """Give these tables the bonus bets of the first, with any changes: all of them, or none."""
    ids = [*names[:-1], *table_ranges.table_ids(names[-1], through)]
    with open_room() as service:
        with service.database.snapshot() as conn:
            first, seen = pay_tables.latest_rules(conn, ids[0]), [pay_tables.editable(conn).version]
        offered = typed_bets(first.offered, bets) if bets else first.offered
        click.echo(pay_tables.offer(service, None, ids, offered, settle_by or first.options["settle_by"], seen))


@table.command()
@click.argument("name")
def retire(name: str) -> None:
    """Retire a table that is closed and settled. Its history stays."""
    with open_room() as service:
        retired = table_retirement.retire(service, None, name)
    click.echo(f"Table {retired.id} is retired. `dealerassist table reinstate {retired.id}` brings it back.")


@table.command()
@click.argument("name")
def reinstate(name: str) -> None:
    """Bring a retired table back."""
    with open_room() as service:
        click.echo(table_retirement.reinstate(service, None, name))


@table.command("list")
@click.option("--retired", is_flag=True, help="List the retired tables instead.")
def list_tables(retired: bool) -> None:
    """List the tables that are in service."""
    with open_room() as service, service.database.read() as conn:
        found = table_state.load_retired(conn) if retired else table_state.load_all(conn)
    rows = [
        (t.id, t.rules.title, t.rules.stakes, fees_in_words(t.rules.fees), t.number, _schedule_name(t.rules))
        for t in found
    ]
    show_rows(("Table", "Game", "Limits", "Fees", "Round", "Fee schedule"), rows)


def _changed(
    conn: Connection,
    rules: AnyRules,
    title: str | None,
    approval: str | None,
    bank: str | None,
    least: str | None,
    most: str | None,
    chip: str | None,
    schedule: str | None,
    own_fees: bool,
    settings: tuple[str, ...],
    bets: tuple[str, ...],
    **fees: Any,
) -> AnyRules:
    if schedule is not None and own_fees:
        raise click.UsageError("Give --schedule or --own-fees, and not both.")
    if schedule is not None or own_fees:
        rules = rooms.with_schedule(conn, rules, schedule)
    if bank == "house" and isinstance(rules, BankedRules) and not rules.fee_schedule:
        rules = replace(rules, fees=replace(rules.fees, banker=()))  # a house bank pays no fee
    limits = Limits(
        read_dollars(least) if least else rules.limits.min,
        rules.limits.max if not most else None if most.lower() == "none" else read_dollars(most),
        read_dollars(chip) if chip else rules.limits.chip,
    )
    given: dict[str, Any] = {"title": title or rules.title, "limits": limits, **typed_fees(rules.fees, **fees)}
    if approval is not None:
        given["approval"] = approval
    given |= {"house_bank": bank == "house"} if bank else {}
    if bets:
        given["offered"] = typed_bets(rules.offered if isinstance(rules, BankedRules) else (), bets)
    known = rules.settings()
    typed = (setting.partition("=") for setting in settings)
    options = {name: known[name].from_text(value) if name in known else value for name, _, value in typed}
    return changed(rules, options, **given)


def _schedule_name(rules: AnyRules) -> str:
    return rules.fee_schedule.name if rules.fee_schedule else ""
