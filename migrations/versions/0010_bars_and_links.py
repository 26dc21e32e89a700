"""A bar has a kind and an end, and a link between two patrons can be undone.

The bars are derived, so they are remade from the log after the upgrade.
"""

import sqlalchemy as sa
from alembic import op

revision = "0010_bars_and_links"
down_revision = "0009_sections_and_turns"


def upgrade() -> None:
    op.drop_table("bar")
    op.create_table(
        "bar",
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("patron_id", sa.Integer(), nullable=False, index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("since", sa.String(), nullable=False),
        sa.Column("until", sa.String()),
        sa.Column("ends", sa.String()),
        sa.Column("lifted", sa.String()),
        sa.Column("other_id", sa.Integer()),
    )
    op.create_table(
        "record_before_link",
        sa.Column("patron_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("name", sa.String()),
        sa.Column("company", sa.String()),
        sa.Column("badge", sa.String()),
        sa.Column("is_staff", sa.Boolean(), nullable=False),
    )
    # A guest could be linked to a record that was itself linked. Each now points to the end of that chain.
    op.execute(
        "UPDATE patron SET same_as = (SELECT NULLIF(holder.same_as, patron.id) FROM patron holder "
        "WHERE holder.id = patron.same_as) WHERE same_as IN (SELECT id FROM patron WHERE same_as IS NOT NULL)"
    )
