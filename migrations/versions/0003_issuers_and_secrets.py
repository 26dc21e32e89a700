"""Who issued each token, who set each secret, and a row for each wrong try at one."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003_issuers_and_secrets"
down_revision = "0002_alarms_and_days"

COMMAND_LINE, FIRST_ADMIN = 0, 1
LONG_AGO = "1970-01-01T00:00:00.000Z"


def upgrade() -> None:
    op.add_column("login", sa.Column("issuer", sa.Integer(), nullable=True))
    for column in ("pin_origin", "password_origin"):
        op.add_column("credential", sa.Column(column, sa.String(), nullable=False, server_default="inherited"))
    op.drop_table("attempt")  # it held only the last five minutes
    op.create_table(
        "attempt",
        sa.Column("staff_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("secret", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("address", sa.String(), nullable=True),
        sa.Column("tablet", sa.Integer(), nullable=True),
        sa.Column("guesser", sa.Integer(), nullable=True),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("noticed", sa.String(), nullable=True),
        sa.Column("excused", sa.Boolean(), nullable=False),
        sa.Column("lock_minutes", sa.Integer(), nullable=False),
    )
    op.create_index("ix_attempt_at", "attempt", ["at"])
    _fill_in_from_the_log(op.get_bind())


def _fill_in_from_the_log(conn: sa.Connection) -> None:
    """An entry says whose name it was made in, and not with which login.

    So while someone else held a token in an admin's name, what that admin did may have been the holder's doing. A token
    from such a time ends, since its issuer cannot be named.
    """
    issuers: dict[int, int] = {}  # of the tokens in force at this point of the log, by login
    held_by_another: dict[int, int] = {}  # whose name each such token is in
    to_end: set[int] = set()
    own_secrets = {FIRST_ADMIN}
    for entry in _entries(conn):
        kind, by, data = entry["type"], entry["by"], entry["data"]
        may_be_another = by in held_by_another.values()
        if kind == "login.started" and data["how"] == "token":
            if by != data["staff"]:
                issuers[data["login"]] = by or COMMAND_LINE
            if may_be_another or by not in (None, data["staff"]):
                held_by_another[data["login"]] = data["staff"]
            if may_be_another:
                to_end.add(data["login"])
        elif kind == "login.ended":
            issuers.pop(data["login"], None)
            held_by_another.pop(data["login"], None)
        elif kind == "staff.secrets_reset":
            own_secrets.discard(data["staff"])
            if by == data["staff"] and not may_be_another:
                own_secrets.add(by)
        elif kind == "staff.changed" and not (data["staff"]["active"] and data["staff"]["role"] == "admin"):
            to_end |= {login for login, issuer in issuers.items() if issuer == data["staff"]["id"]}

    for login, issuer in issuers.items():
        conn.execute(sa.text("UPDATE login SET issuer = :issuer WHERE id = :id"), {"issuer": issuer, "id": login})
    for login in to_end:  # the server logs the end of an expired login, which a migration cannot
        conn.execute(sa.text("UPDATE login SET expires = :at WHERE id = :id"), {"at": LONG_AGO, "id": login})
    for staff in own_secrets:
        own = sa.text("UPDATE credential SET pin_origin = 'own', password_origin = 'own' WHERE staff_id = :id")
        conn.execute(own, {"id": staff})


def _entries(conn: sa.Connection) -> Iterator[dict[str, Any]]:
    query = sa.text(
        "SELECT seq, line FROM log_entry WHERE seq > :after "
        "AND type IN ('login.started', 'login.ended', 'staff.changed', 'staff.secrets_reset') "
        "ORDER BY seq LIMIT 1000"
    )
    after = -1
    while rows := conn.execute(query, {"after": after}).all():
        after = rows[-1].seq
        yield from (json.loads(row.line) for row in rows)
