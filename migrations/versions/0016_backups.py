"""How far the room is backed up, and what a room needs while its history is still being restored."""

import sqlalchemy as sa
from alembic import op

revision = "0016_backups"
down_revision = "0015_indexes_for_lists"


def upgrade() -> None:
    op.create_table(
        "backup_mark",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("public_key", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.String(), nullable=False),
    )
    op.create_table(
        "restore_mark",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.Column("edge", sa.LargeBinary(), nullable=False),
        sa.Column("backup", sa.String(), nullable=False),
    )
    op.create_table(
        "standing_entry",
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("line", sa.LargeBinary(), nullable=False),
    )
