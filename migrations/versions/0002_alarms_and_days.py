"""Alarms of several kinds, gaming days that can be refiled, and a row for health checks to write."""

import sqlalchemy as sa
from alembic import op

revision = "0002_alarms_and_days"
down_revision = "0001_room"


def upgrade() -> None:
    op.add_column("alarm", sa.Column("kind", sa.String(), nullable=False, server_default="checkpoint"))
    op.add_column("alarm", sa.Column("subject", sa.String(), nullable=False, server_default=""))
    op.add_column("gaming_day", sa.Column("opened", sa.BigInteger(), nullable=False, server_default="0"))
    op.execute("UPDATE gaming_day SET opened = seq")
    write_check = op.create_table(
        "write_check",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("checks", sa.BigInteger(), nullable=False),
    )
    op.bulk_insert(write_check, [{"id": 1, "checks": 0}])
