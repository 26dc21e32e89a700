"""The language that each staff member has chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0018_languages"
down_revision = "0017_exams"


def upgrade() -> None:
    op.create_table(
        "staff_language",
        sa.Column("staff_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("language", sa.String(), nullable=False),
    )
