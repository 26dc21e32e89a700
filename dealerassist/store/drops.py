"""What each round dropped in each box. Nothing comes back out of a box, so no correction changes these rows."""

from sqlalchemy import Connection, bindparam, func, select, text

from dealerassist.audit.entry import Entry
from dealerassist.store import boxes, models
from dealerassist.store.boxes import Fund
from dealerassist.store.models import core
from dealerassist.store.prepared import Prepared
from dealerassist.table.any_table import AnyTable
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.chips.ledger import BOX, JACKPOT_BOX
from dealerassist.table.closing import PAPER, RoundClosed, RoundCollected
from dealerassist.table.events import BetsClosed

DROPS = core(models.RoundDrop)
_FUND_OF_ACCOUNT: dict[str, Fund] = {BOX: "collection", JACKPOT_BOX: "jackpot"}
_ADD = Prepared(
    text(
        "INSERT INTO round_drop (table_id, number, placed, fund, cents, latest) "
        "VALUES (:table_id, :number, :placed, :fund, :cents, :latest) "
        "ON CONFLICT (table_id, number, placed) "
        "DO UPDATE SET cents = round_drop.cents + excluded.cents, latest = excluded.latest"
    )
)
_IN_BOX = select(func.sum(DROPS.c.cents)).filter_by(table_id=bindparam("table"), placed=bindparam("placed"))


def _add(conn: Connection, entry: Entry, number: int | None, placed: int, fund: Fund, cents: int) -> None:
    key = {"table_id": entry.table, "number": number, "placed": placed}
    _ADD.run(conn, key | {"fund": fund, "cents": cents, "latest": entry.seq})


def in_box(conn: Connection, table: str, placed: int) -> int:
    return int(conn.scalar(_IN_BOX, {"table": table, "placed": placed}) or 0)


def post(conn: Connection, entry: Entry, event: ChipsPosted, table: AnyTable) -> None:
    """A drop goes into the box that is on. What is said of an earlier drop is about the box of that drop."""
    for account, fund in _FUND_OF_ACCOUNT.items():
        cents = -sum(posting.cents for posting in event.postings if posting.other == account)
        if not cents:
            continue
        placed = None
        if event.how not in ("told", "confirmed", "confirmed-late"):
            earlier = select(func.max(DROPS.c.placed)).filter_by(table_id=table.id, number=event.round, fund=fund)
            placed = conn.scalar(earlier)
        if placed is None:
            box = table.jackpot_box if fund == "jackpot" else table.box
            assert box
            placed = box.placed
        _add(conn, entry, event.round, placed, fund, cents)


def note_box(conn: Connection, entry: Entry, event: BetsClosed) -> None:
    """For format 1. If the round is open at the upgrade, its drop is posted later, when another box may be on."""
    if event.box:
        _add(conn, entry, entry.round, event.box, "collection", 0)


def close_round(conn: Connection, entry: Entry, event: RoundClosed, table: AnyTable | None) -> None:
    """A round with no postings dropped its fees as played. Any other gets a row even if it dropped nothing."""
    assert entry.table and entry.round
    has_postings = entry.v > 1 and entry.round < PAPER
    if event.box:
        _add(conn, entry, entry.round, event.box, "collection", 0 if has_postings else event.collection)
    if isinstance(event, RoundCollected) and event.late and event.jackpot:
        placed = event.late.jackpot_box or boxes.placed_at(conn, entry.table, "jackpot", event.late.played_at)
        assert placed
        _add(conn, entry, entry.round, placed, "jackpot", event.jackpot)
    elif table and table.jackpot_box:
        _add(conn, entry, entry.round, table.jackpot_box.placed, "jackpot", 0)
