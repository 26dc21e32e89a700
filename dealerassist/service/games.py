"""A room's own pot games. Each is logged whole, and a table's rules hold a copy of those that it deals."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.events import GameLoaded, RoomChanged
from dealerassist.rules import registry
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker import game_file
from dealerassist.rules.starting_points import STARTING_POINTS, StartingPoint
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen, Unshown
from dealerassist.service.transaction import Service
from dealerassist.store import log, search
from dealerassist.store.projections import room_settings
from dealerassist.table.poker.rules import IDS, PokerRules

MAX_LOADS = 2000


@dataclass(frozen=True, slots=True)
class ListedGame:
    id: str
    name: str
    kind: str  # banked; pot; own, for a room's pot game; or poker, for the rest of the poker room

    @property
    def is_for_a_pot(self) -> bool:
        return self.kind in ("pot", "own")


def _loads(conn: Connection) -> list[dict[str, str]]:
    return [entry.data for entry in search.find(conn, [[f"k{GameLoaded.type}"]], 0, log.head(conn).size, MAX_LOADS)]


def files(conn: Connection) -> dict[str, str]:
    """The newest file of each, by id."""
    return dict(sorted({each["id"]: each["file"] for each in reversed(_loads(conn))}.items()))


def listed(conn: Connection | None) -> list[ListedGame]:
    """Every game that a table can deal. With no room, ours alone."""
    own = files(conn) if conn else {}
    poker = PokerRules(0, "", "", Limits(), (), {}, own)
    found = [ListedGame(game.id, game.name, "banked") for game in GAMES.values()]
    found += [ListedGame(game, poker.name_of(game), "pot" if game in game_file.IDS else "poker") for game in IDS]
    return found + [ListedGame(game, poker.name_of(game), "own") for game in own]


def starting_point(conn: Connection, name: str | None) -> StartingPoint | None:
    """A room's own game of the same name comes first."""
    return STARTING_POINTS[name] if name in STARTING_POINTS and name not in files(conn) else None


def file(conn: Connection | None, game_id: str) -> str:
    found = game_file.shipped_file(game_id) if game_id in game_file.IDS else files(conn).get(game_id) if conn else None
    if found is None:
        raise Refusal("not-found", f"There is no pot game {quoted(game_id)}.")
    return found


def editable(conn: Connection, game_id: str) -> Editable:
    return Editable(f"The game {game_id}", {"its file": Unshown(files(conn).get(game_id))})


def load(service: Service, actor: Actor | None, name: str, source: bytes, seen: Seen = None) -> GameLoaded:
    """A file with a known name replaces that game, for tables that are set up or saved afterwards.

    A new game joins those that the room spreads.
    """
    game_id, text = registry.own_game(name, source)
    event = GameLoaded(game_id, game_file.read_variant(game_id, text).name, text)
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        editable(tx.conn, game_id).require_unchanged(seen)
        if len(_loads(tx.conn)) >= MAX_LOADS:
            raise Refusal("too-large", f"A room may load {MAX_LOADS:,} game files in all.")
        earlier, room = files(tx.conn).get(game_id), room_settings(tx.conn)
        if earlier != text:
            tx.record(event)
        if earlier is None and room.games is not None:
            tx.record(RoomChanged(room, replace(room, games=tuple(sorted([*room.games, game_id])))))
    return event
