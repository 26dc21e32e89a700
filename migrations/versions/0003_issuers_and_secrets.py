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
    tokens = set(conn.scalars(sa.text("SELECT id FROM login WHERE how = 'token'")))
    issuers: dict[int, int] = {}
    orphaned: set[int] = set()  # tokens whose issuer has stopped being an admin since
    own_secrets = {FIRST_ADMIN}
    for entry in _entries(conn):
        by, data = entry["by"], entry["data"]
        if entry["type"] == "login.started":
            if data["login"] in tokens and by != data["staff"]:
                issuers[data["login"]] = by or COMMAND_LINE
        elif entry["type"] == "staff.secrets_reset":
            own_secrets.discard(data["staff"])
            if by == data["staff"]:
                own_secrets.add(by)
        elif not (data["staff"]["active"] and data["staff"]["role"] == "admin"):
            orphaned |= {login for login, issuer in issuers.items() if issuer == data["staff"]["id"]}

    for login, issuer in issuers.items():
        conn.execute(sa.text("UPDATE login SET issuer = :issuer WHERE id = :id"), {"issuer": issuer, "id": login})
    for login in orphaned:  # the server logs the end of an expired login, which a migration cannot
        conn.execute(sa.text("UPDATE login SET expires = :at WHERE id = :id"), {"at": LONG_AGO, "id": login})
    for staff in own_secrets:
        own = sa.text("UPDATE credential SET pin_origin = 'own', password_origin = 'own' WHERE staff_id = :id")
        conn.execute(own, {"id": staff})


def _entries(conn: sa.Connection) -> Iterator[dict[str, Any]]:
    query = sa.text(
        "SELECT seq, line FROM log_entry WHERE seq > :after "
        "AND type IN ('login.started', 'staff.changed', 'staff.secrets_reset') ORDER BY seq LIMIT 1000"
    )
    after = -1
    while rows := conn.execute(query, {"after": after}).all():
        after = rows[-1].seq
        yield from (json.loads(row.line) for row in rows)
