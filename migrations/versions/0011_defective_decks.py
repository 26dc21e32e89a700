"""The decks and tile sets that are on record as defective."""

import sqlalchemy as sa
from alembic import op

revision = "0011_defective_decks"
down_revision = "0010_bars_and_links"


def upgrade() -> None:
    op.create_table("defective_deck", sa.Column("deck", sa.String(), primary_key=True))
