"""The head counts entries by subject, and a box knows the entry that put it on.

The next entry starts the counts. The derived tables are remade from the log after every upgrade.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008_entry_counts"
down_revision = "0007_closing_the_books"


def upgrade() -> None:
    op.add_column("log_head", sa.Column("entry_counts", sa.LargeBinary()))
    op.add_column("drop_box", sa.Column("seq", sa.BigInteger(), nullable=False, server_default="0"))
