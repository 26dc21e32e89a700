"""What each round dropped in each box, and the chips that nobody confirmed. A table's state now holds its chips too.

The derived tables are remade from the log after every upgrade, so nothing is filled in here.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005_where_the_chips_are"
down_revision = "0004_log_format_2"


def upgrade() -> None:
    op.create_table(
        "round_drop",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("placed", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("cents", sa.BigInteger(), nullable=False),
    )
    op.create_index("ix_round_drop_box", "round_drop", ["table_id", "placed"])
    op.create_table(
        "chips_lapse",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
    )
    op.create_index("ix_round_difference_round", "round_difference", ["table_id", "number"])
    op.add_column("closed_round", sa.Column("even", sa.LargeBinary()))
