"""Making the schema with Alembic, and knowing whether a database has ours.

Every command compares revisions and few migrate, so Alembic is imported only to migrate.
"""

from functools import cache

from sqlalchemy import Connection, inspect, text

from dealerassist.paths import MIGRATIONS
from dealerassist.store.database import SQLITE_FILE, Database


def upgrade(conn: Connection, to: str = "head") -> None:
    """Runs in the caller's transaction, so that a room is made whole or not at all."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)


@cache
def revisions() -> tuple[str, ...]:
    """Oldest first. Each migration's file is named after its revision, which starts with its number."""
    return tuple(sorted(file.stem for file in (MIGRATIONS / "versions").glob("[0-9]*.py")))


def is_known(found: str | None) -> bool:
    return found in revisions()


def our_revision() -> str:
    return revisions()[-1]


def revision(conn: Connection) -> str | None:
    if not inspect(conn).has_table("alembic_version"):
        return None
    found: str | None = conn.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def stored_revision(database: Database) -> str | None:
    """None where there is no room. Looking creates nothing."""
    if database.is_sqlite and not (database.folder / SQLITE_FILE).exists():
        return None
    with database.read() as conn:
        return revision(conn)
