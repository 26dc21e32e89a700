"""The option `--bet`, which says what bonus bets a table offers."""

from collections.abc import Sequence
from dataclasses import replace

import click

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.typed_bets import NOT_PAID, read_odds
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import PayTable

bet_option = click.option(
    "--bet",
    "bets",
    multiple=True,
    metavar="'ID [NAME=VALUE]...'",
    help="A bonus bet from `dealerassist game bets`, with any changes to its pay table: LINE=5:1, LINE=push, "
    "LINE=none, envy.LINE=20, envy_from=5 or max=25. Give every bet, in order of settlement, or `none`.",
)


def typed_bets(before: Sequence[PayTable], typed: Sequence[str]) -> tuple[PayTable, ...]:
    """Each bet starts from its pay table in `before`, or else from its common one."""
    if [each.lower() for each in typed] == ["none"]:
        return ()
    known = {bet.id: bet.common for bet in BETS.values()} | {each.bet: each for each in before}
    offered = []
    for words in typed:
        bet, *changes = words.lower().split() or [""]
        if bet not in known:
            raise Refusal("bad-request", f"There is no bonus bet {quoted(bet)}. The bets are {', '.join(BETS)}.")
        pay_table = known[bet]
        for change in changes:
            pay_table = _changed(pay_table, change)
        offered.append(pay_table)
    return tuple(offered)


def _changed(table: PayTable, change: str) -> PayTable:
    name, _, value = change.partition("=")
    line, bet = name.removeprefix("envy."), BETS[table.bet]
    if not value or (line not in bet.lines and name not in ("max", "envy_from")):
        names = ", ".join(["max", *(["envy_from", "envy.LINE"] if bet.has_envy else []), *bet.lines])
        raise Refusal("bad-request", f"{bet.name} takes NAME=VALUE, not {quoted(change)}. The names are {names}.")
    if name in bet.lines:
        return replace(table, pays={n: odds for n, odds in (table.pays | {line: read_odds(value)}).items() if odds})
    amount = None if value in NOT_PAID else read_dollars(value)
    if name == "max":
        return replace(table, max=amount)
    if name == "envy_from":
        return replace(table, envy_from=amount or 0)
    return replace(table, envy={n: cents for n, cents in (table.envy | {line: amount}).items() if cents})
