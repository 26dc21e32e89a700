"""The head counts entries by subject, and a box knows the entry that put it on.

The next entry starts the counts. The derived tables are remade from the log after every upgrade.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006_packet"
down_revision = "0005_where_the_chips_are"


def upgrade() -> None:
    op.add_column("log_head", sa.Column("entry_counts", sa.LargeBinary()))
    op.add_column("drop_box", sa.Column("seq", sa.BigInteger(), nullable=False, server_default="0"))
