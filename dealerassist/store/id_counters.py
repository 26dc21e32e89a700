"""The counter from which a table gives out its ids, on either database."""

from sqlalchemy import Connection, text


def last_id(conn: Connection, name: str) -> int:
    if conn.dialect.name == "sqlite":
        given = conn.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": name})
    else:
        given = conn.scalar(text(f"SELECT last_value FROM {name}_id_seq WHERE is_called"))
    # In a backup from an earlier version, SQLite's count of patrons may be missing, or may have fallen behind.
    return int(max(given or 0, conn.scalar(text(f"SELECT max(id) FROM {name}")) or 0))


def set_last_id(conn: Connection, name: str, last: int) -> None:
    given = {"name": name, "last": last}
    if conn.dialect.name == "sqlite":
        conn.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), given)
        conn.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), given)
    else:
        conn.execute(text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"), given)


def skip_ids(conn: Connection, name: str, count: int) -> None:
    """The next `count` ids are never given out."""
    if conn.dialect.name == "sqlite":
        set_last_id(conn, name, last_id(conn, name) + count)
    else:  # in one statement, since other transactions may be taking ids
        conn.execute(text(f"SELECT setval('{name}_id_seq', nextval('{name}_id_seq') + :count - 1)"), {"count": count})
