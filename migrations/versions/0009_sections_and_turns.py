"""Sections, and each dealer's turn at a table."""

import sqlalchemy as sa
from alembic import op

revision = "0009_sections_and_turns"
down_revision = "0008_entry_counts"


def upgrade() -> None:
    op.create_table(
        "section",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "section_table",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("section_id", sa.Integer(), nullable=False),
    )
    op.create_table(
        "dealer_turn",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("staff_id", sa.Integer(), nullable=False),
        sa.Column("since", sa.String(), nullable=False),
    )
