"""A supervisor's exams, the attempts at them, and who is qualified for which game."""

import sqlalchemy as sa
from alembic import op

revision = "0017_exams"
down_revision = "0016_backups"


def upgrade() -> None:
    op.create_table(
        "exam",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("exam", sa.LargeBinary(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "exam_result",
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("exam", sa.Integer(), nullable=False),
        sa.Column("staff", sa.Integer(), nullable=False, index=True),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.Column("questions", sa.Integer(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.Column("pass_mark", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Integer(), nullable=False),
        sa.Column("ending", sa.String(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "qualification",
        sa.Column("staff", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("game", sa.String(), primary_key=True),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("approved_by", sa.Integer()),
        sa.Column("score", sa.Integer()),
        sa.Column("questions", sa.Integer()),
    )
    op.create_table(
        "open_attempt",
        sa.Column("staff", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("exam", sa.Integer(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("ends", sa.String(), nullable=False),
        sa.Column("answers", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "exam_answers",
        sa.Column("staff", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("exam", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("attempt", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("answers", sa.LargeBinary(), nullable=False),
    )
