"""Whether a database holds a room that this version can use."""

from sqlalchemy import URL

from dealerassist.common.refusal import Refusal
from dealerassist.store import copying, schema
from dealerassist.store.database import Database


def require_room(database: Database) -> None:
    require_schema(database)
    with database.read() as conn:
        if moved_to := copying.moved_to(conn):
            raise Refusal("no-room", f"This room has moved to {moved_to}. Set DEALERASSIST_DATABASE_URL to that.")


def require_schema(database: Database) -> None:
    if (found := known_schema(database)) != schema.our_revision():
        raise Refusal(
            "no-room", f"The room in {where(database)} has the earlier schema {found}. Run `dealerassist upgrade`."
        )


def known_schema(database: Database) -> str:
    found = schema.stored_revision(database)
    if found is None:
        raise Refusal("no-room", f"There is no room in {where(database)}. Make one with `dealerassist init`.")
    if not schema.is_known(found):
        raise Refusal(
            "no-room",
            f"The room in {where(database)} has schema {found}, which this version does not know. "
            "Install the version that last served it, or a later one, and run `dealerassist upgrade`.",
        )
    return found


def where(database: Database) -> str:
    """With no password."""
    url = database.engine.url
    bare = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
    return str(database.folder if database.is_sqlite else bare)
