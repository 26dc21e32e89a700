"""Trays, fills, credits and jackpot boxes, and who entered each count.

The derived tables are remade from the log after every upgrade, so the defaults here are never seen.
"""

import sqlalchemy as sa
from alembic import op

revision = "0007_closing_the_books"
down_revision = "0006_fee_schedules"


def upgrade() -> None:
    op.create_table(
        "tray",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("counted_at", sa.String(), nullable=False),
        sa.Column("last_count", sa.BigInteger(), nullable=False),
        sa.Column("play", sa.BigInteger(), nullable=False),
        sa.Column("refunds", sa.BigInteger(), nullable=False),
        sa.Column("corrections", sa.BigInteger(), nullable=False),
        sa.Column("earlier_paper", sa.BigInteger(), nullable=False),
        sa.Column("unrecorded", sa.Integer(), nullable=False),
    )
    op.create_table(
        "transfer",
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("table_id", sa.String(), nullable=False),
        sa.Column("day", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("slip", sa.String(), nullable=False),
        sa.Column("slip_key", sa.String(), index=True),
    )
    op.create_index("ix_transfer_table", "transfer", ["table_id", "seq"])
    op.add_column("drop_box", sa.Column("removed_by", sa.BigInteger()))
    op.add_column("round_drop", sa.Column("latest", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_index("ix_drop_box_label", "drop_box", ["label", "removed"])
    op.add_column("drop_box", sa.Column("fund", sa.String(), nullable=False, server_default=""))
    op.add_column("round_drop", sa.Column("fund", sa.String(), nullable=False, server_default=""))
    op.add_column("closed_round", sa.Column("jackpot", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("closed_round", sa.Column("has_third_party", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("box_count", sa.Column("staff_id", sa.Integer()))
