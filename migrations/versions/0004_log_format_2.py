"""Notes beside the log, a closed round's kind, and a difference's party.

The derived tables are remade from the log after every upgrade, so their rows need no converting here.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004_log_format_2"
down_revision = "0003_issuers_and_secrets"


def upgrade() -> None:
    op.create_table(
        "note",
        sa.Column("seq", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("field", sa.String(), primary_key=True),
        sa.Column("salt", sa.LargeBinary(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
    )
    op.add_column("closed_round", sa.Column("kind", sa.String(), nullable=False, server_default=""))
    op.alter_column("round_difference", "who", new_column_name="party")
