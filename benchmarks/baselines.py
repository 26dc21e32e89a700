"""The two apps that commands are measured against. Neither checks a login, a key or a rule.

Each is tuned as our server is.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import orjson
from flask import Flask, render_template_string, request
from sqlalchemy import Connection, Index, event
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from benchmarks.scripts import scripts
from benchmarks.seating import Room
from dealerassist import paths
from dealerassist.store import table_state
from dealerassist.store.database import Database
from dealerassist.web import tuning

COMMAND, RECORDED = "/api/v1/tables/<table>/commands/<name>", "recorded.json"
NEXT_SCREEN = "next-screen.html"
# It has a tablet's styles, and does nothing but post a tap and swap in the answer.
_BARE_PAGE = """{% extends "base.html" %}
{% block kind %}tablet{% endblock %}
{% block head %}{% include "table/styles.html" %}{% endblock %}
{% block body %}
<div id="screen"></div>
<script>
  addEventListener("pointerup", async ({ target }) => {
    const answer = await fetch("/page", { method: "POST", body: target.closest("button").dataset.body });
    document.getElementById("screen").innerHTML = await answer.text();
  });
</script>
{% endblock %}"""


class Base(DeclarativeBase):
    pass


class Row(Base):
    __tablename__ = "row"

    id: Mapped[int] = mapped_column(primary_key=True)
    body: Mapped[bytes]


class Shared(Base):
    __tablename__ = "shared"

    id: Mapped[int] = mapped_column(primary_key=True)
    size: Mapped[int]


class Stored(Base):
    __tablename__ = "event"
    __table_args__ = (Index("ix_event_table", "table_id", "version"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    table_id: Mapped[str]
    version: Mapped[int]
    type: Mapped[str]
    data: Mapped[bytes]


class Snapshot(Base):
    __tablename__ = "snapshot"

    table_id: Mapped[str] = mapped_column(primary_key=True)
    script: Mapped[int]
    version: Mapped[int]
    state: Mapped[bytes]


def create(folder: Path, url: str | None, room: Room) -> None:
    folder.mkdir()
    recorded = [
        [([each.write() for each in tap.events], table_state.written(tap.after).decode()) for tap in script]
        for script in scripts()
    ]
    (folder / RECORDED).write_bytes(orjson.dumps(recorded))
    with closing(Database(folder, url)) as database, database.write() as conn, Session(conn) as session:
        Base.metadata.create_all(conn)
        session.add(Shared(id=1, size=0))
        session.add_all(Snapshot(table_id=p.table, script=p.script, version=p.played, state=b"") for p in room.places)
        session.flush()


@contextmanager
def _writing(database: Database) -> Iterator[Connection]:
    """SQLite's writers queue as ours do. On PostgreSQL there is no room to lock."""
    with database.write() if database.is_sqlite else database.engine.begin() as conn:
        yield conn


def _database() -> Database:
    """Ours, but with psycopg left to begin their transactions and prepare their statements, as it does by default."""
    database = Database(paths.data_folder(), paths.database_url())

    @event.listens_for(database.engine, "connect")
    def as_usual(connection: Any, record: object) -> None:
        if not database.is_sqlite:
            connection.autocommit, connection.prepare_threshold = False, 5

    return database


def baseline() -> Flask:
    tuning.keep_memory_flat()
    static = Path(tuning.__file__).with_name("static")
    app, database = Flask(__name__, static_folder=static, template_folder=paths.TEMPLATES), _database()
    insert, shared = Base.metadata.tables["row"].insert().inline(), Base.metadata.tables["shared"]
    update = shared.update().values(size=shared.c.size + 1)

    def store(body: bytes) -> None:
        with _writing(database) as conn:
            conn.execute(insert, {"body": body})
            if not database.is_sqlite:
                conn.execute(update)

    @app.post(COMMAND)
    def command(table: str, name: str) -> dict[str, str]:
        store(request.get_data())
        return {"table": table}

    @app.get("/page")
    def page() -> str:
        return render_template_string(_BARE_PAGE, language_tag=lambda: "en", texts_for_scripts=dict)

    @app.post("/page")
    def tap() -> bytes:
        store(request.get_data())
        return (database.folder / NEXT_SCREEN).read_bytes()

    tuning.keep_pauses_short()
    return app


def orm() -> Flask:
    """It is handed each command's events and the state after them, ready made."""
    tuning.keep_memory_flat()
    app, database = Flask(__name__), _database()
    recorded = orjson.loads((database.folder / RECORDED).read_bytes())

    @app.post(COMMAND)
    def command(table: str, name: str) -> dict[str, object]:
        request.get_json()
        with _writing(database) as conn, Session(conn) as session:
            snapshot = session.get_one(Snapshot, table, with_for_update=True)
            events, state = recorded[snapshot.script][snapshot.version]
            version = snapshot.version + 1
            snapshot.version, snapshot.state = version, state.encode()
            session.add_all(Stored(table_id=table, version=version, type=k, data=orjson.dumps(d)) for k, d in events)
            session.flush()
        return {"table": table, "version": version, "events": events}

    tuning.keep_pauses_short()
    return app
