"""The room's named fee schedules."""

import sqlalchemy as sa
from alembic import op

revision = "0006_fee_schedules"
down_revision = "0005_where_the_chips_are"


def upgrade() -> None:
    op.create_table(
        "fee_schedule",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("schedule", sa.LargeBinary(), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
    )
