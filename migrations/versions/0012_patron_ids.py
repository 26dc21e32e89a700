"""SQLite keeps a counter of patrons' ids, as PostgreSQL does, so that a restore can skip the ids that it lost."""

from alembic import op

revision = "0012_patron_ids"
down_revision = "0011_defective_decks"


def upgrade() -> None:
    if op.get_bind().dialect.name != "sqlite":
        return
    # An earlier restore may have written a count that SQLite has not kept up. Copying the rows makes a true one.
    op.execute("DELETE FROM sqlite_sequence WHERE name = 'patron'")
    with op.batch_alter_table("patron", recreate="always", table_kwargs={"sqlite_autoincrement": True}):
        pass
