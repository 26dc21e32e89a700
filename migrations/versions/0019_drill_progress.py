"""Each learner's record in the drills."""

import sqlalchemy as sa
from alembic import op

revision = "0019_drill_progress"
down_revision = "0018_languages"


def upgrade() -> None:
    op.create_table(
        "drill_progress",
        sa.Column("staff_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("game", sa.String(), primary_key=True),
        sa.Column("drill", sa.String(), primary_key=True),
        sa.Column("answered", sa.Integer(), nullable=False),
        sa.Column("record", sa.String(), nullable=False),
    )
