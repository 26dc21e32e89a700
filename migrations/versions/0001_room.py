"""A room: the log and its guards, what is derived from it, and what is kept beside it."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001_room"
down_revision = None

INT, BIG, TEXT, BYTES, BOOL = sa.Integer(), sa.BigInteger(), sa.String(), sa.LargeBinary(), sa.Boolean()

# INSERT OR REPLACE gets past SQLite's update and delete triggers, hence those on inserts.
# A later migration must not use batch_alter_table on these two tables: it drops triggers silently.
SQLITE_GUARDS = {
    "log_entry_no_update": "BEFORE UPDATE ON log_entry",
    "log_entry_no_delete": "BEFORE DELETE ON log_entry",
    "log_entry_in_order": "BEFORE INSERT ON log_entry"
    " WHEN NEW.seq IS NOT (SELECT coalesce(max(seq) + 1, 0) FROM log_entry)",
    "log_head_only_one": "BEFORE INSERT ON log_head",
    "log_head_no_delete": "BEFORE DELETE ON log_head",
    "log_head_follows": "BEFORE UPDATE ON log_head"
    " WHEN NEW.size <= OLD.size OR NEW.size IS NOT (SELECT max(seq) + 1 FROM log_entry)",
}

POSTGRESQL_GUARDS = (
    """CREATE FUNCTION log_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
       BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only'; END $$""",
    """CREATE FUNCTION log_entry_check() RETURNS trigger LANGUAGE plpgsql AS $$
       BEGIN
         IF NEW.seq <> (SELECT coalesce(max(seq) + 1, 0) FROM log_entry) THEN
           RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';
         END IF;
         RETURN NEW;
       END $$""",
    """CREATE FUNCTION log_head_check() RETURNS trigger LANGUAGE plpgsql AS $$
       BEGIN
         IF NEW.size <= OLD.size OR NEW.size IS DISTINCT FROM (SELECT max(seq) + 1 FROM log_entry) THEN
           RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';
         END IF;
         RETURN NEW;
       END $$""",
    "CREATE TRIGGER log_entry_fixed BEFORE UPDATE OR DELETE OR TRUNCATE ON log_entry EXECUTE FUNCTION log_refuse()",
    "CREATE TRIGGER log_entry_in_order BEFORE INSERT ON log_entry FOR EACH ROW EXECUTE FUNCTION log_entry_check()",
    "CREATE TRIGGER log_head_only_one BEFORE INSERT OR DELETE OR TRUNCATE ON log_head EXECUTE FUNCTION log_refuse()",
    "CREATE TRIGGER log_head_follows BEFORE UPDATE ON log_head FOR EACH ROW EXECUTE FUNCTION log_head_check()",
)


def key(name: str, kind: Any = INT, counted: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=counted)


def has(name: str, kind: Any, unique: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, unique=unique)


def may(name: str, kind: Any, unique: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, unique=unique)


def upgrade() -> None:
    _log()
    _derived()
    _beside()


def _log() -> None:
    op.create_table(
        "log_entry",
        *(key("seq", BIG), has("type", TEXT), may("table_id", TEXT), may("round_no", INT)),
        *(has("line", BYTES), has("hashes", BYTES)),
    )
    op.create_index("ix_log_entry_round", "log_entry", ["table_id", "round_no", "seq"])
    head = op.create_table("log_head", key("id"), has("size", BIG), has("edge", BYTES), has("at", TEXT))
    op.bulk_insert(head, [{"id": 1, "size": 0, "edge": b"", "at": ""}])
    if op.get_bind().dialect.name == "sqlite":
        for name, when in SQLITE_GUARDS.items():
            op.execute(f"CREATE TRIGGER {name} {when} BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END")
    else:
        for statement in POSTGRESQL_GUARDS:
            op.execute(statement)


def _derived() -> None:
    op.create_table("room", key("id"), has("settings", BYTES))
    op.create_table(
        "staff", key("id"), has("badge", TEXT, unique=True), has("name", TEXT), has("role", TEXT), has("active", BOOL)
    )
    op.create_table("tablet", key("id"), has("name", TEXT), has("status", TEXT), may("table_id", TEXT))
    op.create_table(
        "chart", key("id", TEXT), has("name", TEXT), has("version", INT), has("chart", TEXT), has("at", TEXT)
    )
    op.create_table(
        "gaming_table",
        *(key("id", TEXT), has("version", BIG), may("dealer_id", INT), may("tablet_id", INT)),
        *(has("touched", TEXT), has("state", BYTES)),
    )
    op.create_table("gaming_day", key("date", TEXT), has("seq", BIG), has("day", BYTES))
    op.create_table(
        "closed_round",
        *(key("table_id", TEXT), key("number"), has("seq", BIG), has("latest", BIG), has("at", TEXT)),
        *(may("played_at", TEXT), has("day", TEXT), has("shift", TEXT), has("status", TEXT), may("dealer_id", INT)),
        *(may("banker_seat", INT), may("banker_id", INT), may("box", BIG), may("deck", TEXT), has("undos", INT)),
        *(has("waivers", INT), has("wagered", BIG), has("bank_net", BIG), has("collection", BIG), has("seats", BYTES)),
        *(has("fees", BYTES), may("state", BYTES)),
    )
    indexes = {"at": ["at", "table_id"], "day": ["day", "seq"], "deck": ["deck"], "table": ["table_id", "seq"]}
    for name, columns in (indexes | {"box": ["table_id", "box"]}).items():
        op.create_index(f"ix_closed_round_{name}", "closed_round", columns)
    op.create_table("shift_total", key("day", TEXT), key("shift", TEXT), key("table_id", TEXT), has("collection", BIG))
    op.create_table(
        "drop_box",
        *(key("table_id", TEXT), key("placed", BIG), has("label", TEXT), has("at", TEXT), may("removed", TEXT)),
        *(has("day", TEXT), has("shift", TEXT)),
    )
    op.create_index("ix_drop_box_day", "drop_box", ["day"])
    op.create_table(
        "round_difference",
        *(key("seq", BIG), key("who", TEXT), has("table_id", TEXT), has("number", INT), has("short", BIG)),
        *(has("resolution", TEXT), has("patrons", BYTES)),
    )
    op.create_table("bar", key("patron_id"))
    op.create_table("paper_sheet", key("number"), has("table_id", TEXT))
    op.create_table("origin", key("seq", BIG), has("name", TEXT), has("key", TEXT), has("why", TEXT))
    op.create_table(
        "alarm", key("seq", BIG), has("at", TEXT), has("why", TEXT), has("checkpoint", TEXT), has("acknowledged", BOOL)
    )
    op.create_table(
        "box_count",
        key("table_id", TEXT),
        key("placed", BIG),
        key("seq", BIG),
        has("amount", BIG),
        has("counters", TEXT),
    )
    op.create_table(
        "sign_off",
        *(
            key("seq", BIG),
            has("report", TEXT),
            has("first", TEXT),
            has("last", TEXT),
            has("size", BIG),
            has("staff_id", INT),
        ),
    )
    op.create_table("search_term", key("term", TEXT), key("seq", BIG), sqlite_with_rowid=False)
    op.bulk_insert(op.create_table("search_mark", key("id"), has("size", BIG)), [{"id": 1, "size": 0}])


def _beside() -> None:
    op.create_table("credential", key("staff_id"), may("pin", TEXT), may("password", TEXT))
    op.create_table(
        "tablet_secret",
        key("tablet_id"),
        has("digest", BYTES, unique=True),
        may("code_expires", TEXT),
        may("seen", TEXT),
    )
    op.create_table(
        "login",
        *(key("id", counted=True), has("digest", BYTES, unique=True), has("staff_id", INT), may("tablet_id", INT)),
        *(has("how", TEXT), has("label", TEXT), has("started", TEXT), has("expires", TEXT)),
        sqlite_autoincrement=True,
    )
    op.create_table("attempt", key("staff_id"), key("source", TEXT), has("failures", INT), has("last", TEXT))
    op.create_table(
        "patron",
        *(key("id", counted=True), may("card", TEXT, unique=True), may("name", TEXT), may("same_as", INT)),
        *(may("company", TEXT), may("badge", TEXT), has("is_staff", BOOL)),
    )
    op.create_index("ix_patron_same_as", "patron", ["same_as"])
    op.create_table(
        "stored_reply", key("staff_id"), key("key", TEXT), has("digest", BYTES), has("reply", BYTES), has("at", TEXT)
    )
    op.create_index("ix_stored_reply_at", "stored_reply", ["at"])
    op.create_table("signed_checkpoint", key("size", BIG), has("at", TEXT), has("note", TEXT))
    tally = op.create_table("tally", key("id"), has("counts", BYTES), has("summarised", TEXT))
    op.bulk_insert(tally, [{"id": 1, "counts": b"{}", "summarised": ""}])
