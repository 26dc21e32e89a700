"""The bytes that a round stores, on each database. There is no target."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from benchmarks import seating, servers
from benchmarks.load import Load
from benchmarks.measure import Figure
from benchmarks.scripts import taps_a_round
from dealerassist.store import search
from dealerassist.store.database import Database
from dealerassist.store.projections import ROUNDS

ROUNDS_PLAYED = 300
_SQLITE = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY tbl_name"
_POSTGRESQL = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
_KEPT = {"log_entry": "the log", "closed_round": "its summary", "search_term": "the search index"}


def run() -> Iterator[Figure]:
    with servers.scratch() as folder:
        yield stored("SQLite", folder / "room", None)
    with servers.scratch() as folder, servers.postgresql() as new_database:
        yield stored("PostgreSQL", folder / "room", new_database("room"))


def stored(database: str, folder: Path, url: str | None) -> Figure:
    room = seating.new_room(folder, url)
    before, taps = _sizes(folder, url), 0
    with servers.ours(folder, url) as server:
        load = Load(server, room)
        while taps < ROUNDS_PLAYED * taps_a_round():
            taps += len(load.flat_out(2).taps)
    after = _sizes(folder, url)
    rounds = after["rounds"] - before["rounds"]
    each = {name: (size - before[name]) / rounds for name, size in after.items()}
    parts = ", ".join(f"{what} {each[name]:,.0f}" for name, what in _KEPT.items())
    note = f"{parts}; and for seven days, replies {each['stored_reply']:,.0f}; over {rounds} rounds of {taps:,} taps"
    return Figure(f"Bytes stored a round on {database}", round(sum(each[name] for name in _KEPT)), None, True, note)


def _sizes(folder: Path, url: str | None) -> dict[str, int]:
    """Of each table with its indexes."""
    with closing(Database(folder, url)) as database:
        search.catch_up(database)
        with database.read() as conn:
            sizes = dict(conn.exec_driver_sql(_SQLITE if database.is_sqlite else _POSTGRESQL).all())
            return sizes | {"rounds": conn.scalar(select(func.count()).select_from(ROUNDS))}
