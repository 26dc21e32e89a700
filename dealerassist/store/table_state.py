"""Each table's current state, kept as one row so that a tap need not replay the log."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, get_args

import zstandard
from pydantic import Field, TypeAdapter
from sqlalchemy import ColumnElement, Connection, bindparam, select, true

from dealerassist.common.json_forms import adapter
from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.store.models import GamingTable, core
from dealerassist.store.prepared import Prepared, PreparedForMany
from dealerassist.table.any_table import AnyTable

TABLES = core(GamingTable)
KEPT_EVERY = 8  # rounds. A closed round whose number this divides keeps the state that it left
_THIS = TABLES.c.id == bindparam("table")
_READ = Prepared(select(TABLES.c.state).where(_THIS))
_LOCK = Prepared(select(TABLES.c.state).where(_THIS).with_for_update())
_LOCK_FREE = PreparedForMany(
    lambda ids: select(TABLES.c.id, TABLES.c.state).where(TABLES.c.id.in_(ids)).with_for_update(skip_locked=True)
)
_SAVE = Prepared(TABLES.update().where(_THIS), "version", "dealer_id", "tablet_id", "touched", "state")
# Each table's last state in this process, with its bytes. It is used only when the row holds those very bytes.
_LAST: dict[str, tuple[bytes, AnyTable]] = {}


def load(conn: Connection, table_id: str, lock: bool = False) -> AnyTable:
    name = naming.table_id(table_id)
    row = (_LOCK if lock else _READ).first(conn, {"table": name})
    if row is None:
        raise Refusal("not-found", say("There is no table {table}.", table=table_id))
    return _remembered(name, row[0])


def lock_available(conn: Connection, ids: Sequence[str]) -> dict[str, AnyTable]:
    """Those of these tables that no other transaction holds."""
    return {name: _remembered(name, state) for name, state in _LOCK_FREE.all(conn, ids)}


def _remembered(name: str, state: bytes) -> AnyTable:
    last = _LAST.get(name)
    if last is None or last[0] != state:
        last = _LAST[name] = state, read(state)
    return last[1]


@cache
def _reader() -> TypeAdapter[AnyTable]:
    return TypeAdapter(Annotated[AnyTable, Field(union_mode="left_to_right")])


def warm_up() -> None:
    """Make the adapters now. They are slow to make, so a command makes only those that it uses."""
    _reader()
    for kind in get_args(AnyTable):
        adapter(kind)


def read(state: bytes) -> AnyTable:
    return _reader().validate_json(state)


def written(table: AnyTable) -> bytes:
    return adapter(type(table)).dump_json(table, by_alias=True)


def packed(table: AnyTable) -> bytes:
    return zstandard.compress(written(table))


def unpacked(state: bytes) -> AnyTable:
    return read(zstandard.decompress(state))


def load_all(conn: Connection, where: ColumnElement[bool] | None = None, with_retired: bool = False) -> list[AnyTable]:
    """Those in service, in the order that people number tables: 2 comes before 10."""
    states = conn.scalars(select(TABLES.c.state).where(true() if where is None else where))
    tables = (table for table in map(read, states) if with_retired or not table.retired)
    return sorted(tables, key=lambda table: floor_order(table.id))


def load_retired(conn: Connection) -> list[AnyTable]:
    return [table for table in load_all(conn, with_retired=True) if table.retired]


def floor_order(table_id: str) -> tuple[int, str]:
    return len(table_id), table_id


def add(conn: Connection, table: AnyTable) -> None:
    conn.execute(TABLES.insert(), {"id": table.id, "touched": "", **_row(table)})


def save(conn: Connection, tables: Iterable[AnyTable], at: str) -> None:
    _SAVE.run_each(conn, [{"table": table.id, "touched": at, **_row(table)} for table in tables])


def _row(table: AnyTable) -> dict[str, object]:
    state = written(table)
    _LAST[table.id] = state, table
    return {
        "version": table.version,
        "dealer_id": table.dealer and table.dealer.staff,
        "tablet_id": table.dealer and table.dealer.tablet,
        "state": state,
    }
