"""Indexes that keep a page, or a report of one table's day, from reading the whole history."""

from alembic import op

revision = "0015_indexes_for_lists"
down_revision = "0014_sealed_days"


def upgrade() -> None:
    op.drop_index("ix_closed_round_deck", "closed_round")
    op.create_index("ix_closed_round_deck", "closed_round", ["deck", "seq"])
    op.create_index("ix_closed_round_table_day", "closed_round", ["table_id", "day", "seq"])
    op.create_index("ix_drop_box_table_day", "drop_box", ["table_id", "day"])
    op.create_index("ix_round_difference_resolution", "round_difference", ["resolution"])
    op.create_index("ix_patron_company", "patron", ["company"])
