"""Making the sample room takes longer than most tests do. So it is made now and then, and each test gets a copy."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import psycopg

from dealerassist.demo import sample
from dealerassist.store.database import Database
from tests.support.room import Clock, Room, quick_service

# A copy's clock starts where the original's stood. That must stay close to the true time, which a real server uses.
MAX_AGE = timedelta(seconds=20)


def create_database(server, template="template1"):
    name = f"room_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as conn:
        conn.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return name


def drop_database(server, name):
    with psycopg.connect(f"{server}/postgres", autocommit=True) as conn:
        conn.execute(f"DROP DATABASE {name} WITH (FORCE)")


@dataclass(frozen=True)
class Original:
    folder: Path
    database_name: str | None  # on PostgreSQL
    made_at: datetime

    def copy(self, folder, url):
        """On PostgreSQL, `url` names a database that was created with the original's as its template."""
        shutil.copytree(self.folder, folder)
        clock = Clock()
        clock.now = self.made_at
        return Room(quick_service(Database(folder, url), clock))


class Originals:
    def __init__(self, tmp_path_factory):
        self._folders, self.latest = tmp_path_factory, {}

    def recent(self, server):
        """The sample room on this PostgreSQL server, or on SQLite for None."""
        latest = self.latest.get(server)
        if latest and datetime.now(UTC) - latest.made_at < MAX_AGE:
            return latest
        if latest and server:
            drop_database(server, latest.database_name)
        folder, name = self._folders.mktemp("original") / "data", server and create_database(server)
        service = quick_service(Database(folder, server and f"{server}/{name}"))
        sample.create(service)
        service.database.close()
        self.latest[server] = Original(folder, name, service.clock())
        return self.latest[server]
