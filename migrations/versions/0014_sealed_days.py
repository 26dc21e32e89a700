"""Sealed blocks of the log, and a search index with one row for a term's entries in a whole span.

An entry may now be deleted from `log_entry`, but only once a block holds it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0014_sealed_days"
down_revision = "0013_buy_ins"

SEALED_TO = "coalesce((SELECT stop FROM log_block ORDER BY first DESC LIMIT 1), 0)"
NEXT_SEQ = f"coalesce((SELECT max(seq) + 1 FROM log_entry), {SEALED_TO})"
# A block follows the last one. A restore, which brings the newest first, puts each before the first one.
DOES_NOT_ADJOIN = (
    "NEW.first >= NEW.stop OR (EXISTS (SELECT 1 FROM log_block)"
    f" AND NEW.first <> {SEALED_TO} AND NEW.stop <> (SELECT min(first) FROM log_block))"
)

SQLITE_GUARDS = {
    "log_entry_no_delete": f"BEFORE DELETE ON log_entry WHEN OLD.seq >= {SEALED_TO}",
    "log_entry_in_order": f"BEFORE INSERT ON log_entry WHEN NEW.seq IS NOT {NEXT_SEQ}",
    "log_block_no_update": "BEFORE UPDATE ON log_block",
    "log_block_no_delete": "BEFORE DELETE ON log_block",
    "log_block_adjoins": f"BEFORE INSERT ON log_block WHEN {DOES_NOT_ADJOIN}",
}

POSTGRESQL_CHECKS = {
    "log_entry_check": f"NEW.seq <> {NEXT_SEQ}",
    "log_entry_check_sealed": f"(SELECT max(seq) FROM deleted) >= {SEALED_TO}",
    "log_block_check": DOES_NOT_ADJOIN,
}
POSTGRESQL_GUARDS = (
    "DROP TRIGGER log_entry_fixed ON log_entry",
    "CREATE TRIGGER log_entry_fixed BEFORE UPDATE OR TRUNCATE ON log_entry EXECUTE FUNCTION log_refuse()",
    "CREATE TRIGGER log_entry_no_delete AFTER DELETE ON log_entry REFERENCING OLD TABLE AS deleted"
    " EXECUTE FUNCTION log_entry_check_sealed()",
    "CREATE TRIGGER log_block_fixed BEFORE UPDATE OR DELETE OR TRUNCATE ON log_block EXECUTE FUNCTION log_refuse()",
    "CREATE TRIGGER log_block_adjoins BEFORE INSERT ON log_block FOR EACH ROW EXECUTE FUNCTION log_block_check()",
)


def upgrade() -> None:
    op.create_table(
        "log_block",
        sa.Column("first", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("stop", sa.BigInteger(), nullable=False),
        sa.Column("root", sa.LargeBinary(), nullable=False),
        sa.Column("hashes", sa.LargeBinary(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
    )
    _guard_the_log()
    op.drop_table("search_term")
    op.create_table(
        "search_term",
        sa.Column("term", sa.String(), primary_key=True),
        sa.Column("span", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("bitmap", sa.LargeBinary(), nullable=False),
    )
    op.create_index("ix_search_term_span", "search_term", ["span"])
    op.execute("UPDATE search_mark SET size = 0")


def _guard_the_log() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for name, when in SQLITE_GUARDS.items():
            op.execute(f"DROP TRIGGER IF EXISTS {name}")
            op.execute(f"CREATE TRIGGER {name} {when} BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END")
        return
    for name, is_refused in POSTGRESQL_CHECKS.items():
        op.execute(
            f"""CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                  IF {is_refused} THEN
                    RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';
                  END IF;
                  RETURN NEW;
                END $$"""
        )
    for statement in POSTGRESQL_GUARDS:
        op.execute(statement)
