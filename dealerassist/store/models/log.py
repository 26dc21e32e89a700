"""The log's own tables."""

from sqlalchemy import BigInteger, Index
from sqlmodel import SQLModel

from dealerassist.store.models.columns import big, given


class LogEntry(SQLModel, table=True):
    """An entry that is not sealed yet."""

    __tablename__ = "log_entry"
    __table_args__ = (Index("ix_log_entry_round", "table_id", "round_no", "seq"),)

    seq: int = given(sa_type=BigInteger)
    type: str
    table_id: str | None
    round_no: int | None
    line: bytes
    hashes: bytes  # of this leaf, and of each subtree that it completes


class LogBlock(SQLModel, table=True):
    """Entries of one sealed gaming day. `store/blocks.py` packs and reads them."""

    __tablename__ = "log_block"

    first: int = given(sa_type=BigInteger)
    stop: int = big()  # the entry after its last
    root: bytes  # of the log as far as `stop`
    hashes: bytes  # of each tall subtree that its entries complete
    packed: bytes


class LogHead(SQLModel, table=True):
    __tablename__ = "log_head"

    id: int = given()
    size: int = big()
    edge: bytes
    at: str
    entry_counts: bytes | None  # JSON, by subject; none until the first entry of format 2
