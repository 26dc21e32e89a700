"""Buy-ins, and the books of each drop box.

The derived tables are remade from the log after every upgrade, so the default here is never seen.
"""

import sqlalchemy as sa
from alembic import op

revision = "0013_buy_ins"
down_revision = "0012_patron_ids"


def upgrade() -> None:
    op.add_column("tray", sa.Column("buy_ins", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "box_books",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("placed", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("opening", sa.BigInteger(), nullable=False),
        sa.Column("closing", sa.BigInteger()),
        sa.Column("fills", sa.BigInteger(), nullable=False),
        sa.Column("credits", sa.BigInteger(), nullable=False),
        sa.Column("play", sa.BigInteger(), nullable=False),
        sa.Column("refunds", sa.BigInteger(), nullable=False),
        sa.Column("corrections", sa.BigInteger(), nullable=False),
        sa.Column("unrecorded", sa.Integer(), nullable=False),
        sa.Column("is_of_format_1", sa.Boolean(), nullable=False),
        sa.Column("commission", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "buy_in",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("placed", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("bought_at", sa.String(), nullable=False),
        sa.Column("is_late", sa.Boolean(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.Column("seat", sa.Integer()),
        sa.Column("patron_id", sa.Integer()),
        sa.Column("staff_id", sa.Integer()),
        sa.Column("amount", sa.BigInteger(), nullable=False),
    )
    op.create_index("ix_buy_in_box", "buy_in", ["table_id", "placed"])
    op.create_table(
        "buy_in_figure",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
    )
