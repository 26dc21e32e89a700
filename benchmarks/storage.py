"""The bytes that are kept for a round of a sealed day, on each database."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from benchmarks import rooms, servers
from benchmarks.measure import Figure, at_most
from dealerassist.service import backup, old_days
from dealerassist.service.transaction import Service
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.projections import ROUNDS

TARGET = 2000
_SQLITE = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY tbl_name"
_POSTGRESQL = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
_NAMED = {"log_block": "the log", "closed_round": "its summary", "search_term": "the search index"}


def run() -> Iterator[Figure]:
    """By how much the whole database grows from the small room to the large one. Each has one day that is open."""
    with rooms.copy_of(rooms.SMALL) as small, rooms.copy_of(rooms.LARGE) as large:
        yield _kept("SQLite", *(_sealed_size(folder) for folder in (small, large)))
        with servers.postgresql() as new_database:
            sizes = _moved_size(small, new_database("small")), _moved_size(large, new_database("large"))
            yield _kept("PostgreSQL", *sizes)


def _kept(database: str, small: Counter[str], large: Counter[str]) -> Figure:
    rounds = large["rounds"] - small["rounds"]
    each = {name: (large[name] - small[name]) / rounds for name in large}
    parts = ", ".join(f"{what} {each[name]:,.0f}" for name, what in _NAMED.items())
    rest = each["everything"] - sum(each[name] for name in _NAMED)
    note = f"{parts}, all else {rest:,.0f}; over {rounds:,} rounds"
    return at_most(f"Bytes kept for a round of a sealed day on {database}", round(each["everything"]), TARGET, note)


def _sealed_size(folder: Path) -> Counter[str]:
    with closing(Database(folder)) as database:
        old_days.seal_now(Service(database))
        sizes = _sizes(database, _SQLITE)
    sizes["everything"] = (folder / SQLITE_FILE).stat().st_size
    return sizes


def _moved_size(folder: Path, url: str) -> Counter[str]:
    with closing(Database(folder)) as old, closing(Database(folder, url)) as new:
        backup.move(old, new)
        sizes = _sizes(new, _POSTGRESQL)
        with new.read() as conn:
            sizes["everything"] = conn.scalar(select(func.pg_database_size(func.current_database())))
    return sizes


def _sizes(database: Database, query: str) -> Counter[str]:
    """Of each table with its indexes, and the number of rounds."""
    with database.read() as conn:
        sizes = Counter(dict(conn.exec_driver_sql(query).all()))
        sizes["rounds"] = conn.scalar(select(func.count()).select_from(ROUNDS))
    return sizes
