"""The games that a room spreads. They shorten its lists, and never stop a table or a ruling from naming another."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import table_setup
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.cardroom_games import CARDROOM_GAMES
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.rules.starting_points import STARTING_POINTS, StartingPoint
from dealerassist.service import games
from dealerassist.service.games import ListedGame
from dealerassist.service.transaction import Transaction
from dealerassist.store import table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.events import AnyRules


def spread(conn: Connection) -> list[ListedGame]:
    """For programs: the room's choice, and any game that a table in service deals. Until it chooses, every game."""
    return games.listed(conn) if room_settings(conn).games is None else for_pages(conn)


def for_pages(conn: Connection, also: Collection[str] = ()) -> list[ListedGame]:
    """As `spread`, but until the room chooses, the cardroom games and its own. `also` is what a form already holds."""
    every, chosen = games.listed(conn), room_settings(conn).games
    if chosen is None:
        chosen = (*CARDROOM_GAMES, *(game.id for game in every if game.kind == "own"))
    dealt = ((table.next_rules or table.rules).game_id for table in table_state.load_all(conn))
    wanted = {*chosen, *dealt, *also}
    return [game for game in every if game.id in wanted]


def starting_points(conn: Connection, offered: Collection[ListedGame]) -> list[StartingPoint]:
    """Those of these games that the room's law allows."""
    ids, is_californian = {game.id for game in offered}, room_settings(conn).jurisdiction == "california"
    return [
        point
        for point in STARTING_POINTS.values()
        if point.game in ids and point.id not in ids and not (is_californian and point.options.get("commission_bp"))
    ]


def named_by(rules: AnyRules) -> list[str]:
    """A table's game, and any that its dealers choose from."""
    return [rules.game_id, *(rules.options.get("games") or ())]


def tables_by_game(conn: Connection) -> dict[str, list[AnyTable]]:
    found: dict[str, list[AnyTable]] = {}
    for table in table_state.load_all(conn):
        for game in named_by(table.next_rules or table.rules):
            found.setdefault(game, []).append(table)
    return found


def to_start_from(conn: Connection) -> list[str]:
    """What a change to the room's choice starts from. A first choice starts from one that changes no table."""
    return list(room_settings(conn).games or (game.id for game in for_pages(conn, also=tables_by_game(conn))))


def checked(conn: Connection, chosen: Collection[str]) -> tuple[str, ...]:
    """Each game once, in a fixed order."""
    if not chosen:
        raise Refusal("bad-request", "A room spreads at least one game.", field="games")
    if unknown := set(chosen) - {game.id for game in games.listed(conn)}:
        why = f"There is no game {quoted(min(unknown))}. `dealerassist game list --all` lists the games."
        raise Refusal("bad-request", why, field="games")
    return tuple(sorted(set(chosen)))


def with_games_to_choose_from(conn: Connection, rules: AnyRules) -> AnyRules:
    """A dealer's-choice table that names no games gets the pot games that the room spreads."""
    if rules.game_id != DEALERS_CHOICE or rules.options.get("games") is not None:
        return rules
    pot_games = [game.id for game in spread(conn) if game.is_for_a_pot]
    if not pot_games:
        why = "This room spreads no pot game to choose from. Add some to its games, or name them in the setting games."
        raise Refusal("bad-request", why, field="games")
    return replace(rules, options=rules.options | {"games": pot_games})


def take_off_tables(tx: Transaction, before: RoomSettings, after: RoomSettings) -> None:
    """Games that the room stops spreading leave its dealer's-choice tables, by a new version of their rules."""
    if after.games is None or after.games == before.games:
        return
    dropped = set(before.games or (game.id for game in games.listed(tx.conn))) - set(after.games)
    for table in table_state.load_all(tx.conn):
        rules = table.next_rules or table.rules
        choices = rules.options.get("games") or []
        kept = [game for game in choices if game not in dropped]
        if kept == choices:
            continue
        if not kept:
            why = f"Table {table.id} would have no game to choose from. Change it or retire it first."
            raise Refusal("in-use", why, field="games")
        locked = table_state.load(tx.conn, table.id, lock=True)
        tx.advance(locked, [table_setup.change(locked, table_setup.changed(rules, {"games": kept}), after)])
