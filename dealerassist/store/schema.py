"""Making the schema with Alembic, and knowing whether a database has ours."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from dealerassist.paths import MIGRATIONS
from dealerassist.store.database import SQLITE_FILE, Database


def upgrade(conn: Connection, to: str = "head") -> None:
    """Runs in the caller's transaction, so that a room is made whole or not at all."""
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)


def is_known(found: str | None) -> bool:
    return found in [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]


@cache
def our_revision() -> str | None:
    return ScriptDirectory(str(MIGRATIONS)).get_current_head()


def revision(conn: Connection) -> str | None:
    return MigrationContext.configure(conn).get_current_revision()


def stored_revision(database: Database) -> str | None:
    """None where there is no room. Looking creates nothing."""
    if database.is_sqlite and not (database.folder / SQLITE_FILE).exists():
        return None
    with database.read() as conn:
        return revision(conn)
