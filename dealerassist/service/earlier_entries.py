"""Finding what a stretch of the log rests on: the entries that its corrections, paper rounds and recounts refer to."""

from collections.abc import Iterable, Iterator

from sqlalchemy import ColumnElement, Connection, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.replay.earlier_entries import CHANGE_A_BUY_IN, CLOSES, OF_A_ROUND, PUT_RIGHT, SET_RULES, Round
from dealerassist.store import buy_ins, search
from dealerassist.store.log import ENTRIES
from dealerassist.store.projections import COUNTS, lapses
from dealerassist.table.closing import PAPER

MAX_SCANNED = 50_000  # entries in one statement, so that none runs for long
MAX_RULES_VERSIONS = 500  # how far back a table's rules are looked for


def scan(conn: Connection, first: int, stop: int, wanted: ColumnElement[bool]) -> Iterator[tuple[int, str, int]]:
    """The place, table and round of each entry that is wanted."""
    for start in range(first, stop, MAX_SCANNED):
        within = ENTRIES.c.seq >= start, ENTRIES.c.seq < min(start + MAX_SCANNED, stop)
        query = select(ENTRIES.c.seq, ENTRIES.c.table_id, ENTRIES.c.round_no).where(*within, wanted)
        yield from conn.execute(query).all()


def corrected_rounds(conn: Connection, first: int, stop: int) -> set[Round]:
    return {(table, number) for _, table, number in scan(conn, first, stop, ENTRIES.c.type.in_(PUT_RIGHT))}


def line_at(conn: Connection, seq: int) -> bytes:
    line: bytes = conn.execute(select(ENTRIES.c.line).filter_by(seq=seq)).scalar_one()
    return line


def before(conn: Connection, first: int, stop: int) -> list[int]:
    """The entries before `first` that are needed to check those from there up to `stop`."""
    if not first:
        return []
    on_paper = ENTRIES.c.type.in_(CLOSES) & (ENTRIES.c.round_no > PAPER)
    needed: set[int] = set()
    looks_back = ENTRIES.c.type.in_((*PUT_RIGHT, *CHANGE_A_BUY_IN, "box.counted"))
    for seq, table, number in scan(conn, first, stop, looks_back | on_paper):
        entry = read_entry(line_at(conn, seq))
        if entry.type == "box.counted":
            needed.update(conn.scalars(select(COUNTS.c.seq).filter_by(table_id=table, placed=entry.data["placed"])))
        elif entry.type in CHANGE_A_BUY_IN:
            needed.update(buy_ins.entries_of(conn, table, entry.data["number"]))
        else:
            history = of_round(conn, table, number, OF_A_ROUND)
            needed.update(each.seq for each in history)
            needed.update(rules_for(conn, history))
            needed.update(lapses(conn, table, number))
    return sorted(seq for seq in needed if seq < first)


def of_round(conn: Connection, table: str, number: int, kinds: Iterable[str]) -> list[Entry]:
    query = select(ENTRIES.c.line).filter_by(table_id=table, round_no=number).where(ENTRIES.c.type.in_([*kinds]))
    return [*map(read_entry, conn.scalars(query.order_by(ENTRIES.c.seq)))]


def rules_for(conn: Connection, history: list[Entry]) -> list[int]:
    """The entry that set a round's rules, where checking the round needs it: for paper, and a corrected misdeal."""
    for entry in history:
        if entry.data.get("late") or (entry.type == "round.voided" and entry is not history[-1]):
            rules = rules_of(conn, entry)
            return [rules.seq] if rules else []
    return []


def rules_of(conn: Connection, closing: Entry) -> Entry | None:
    """The entry that set the rules of the round that this one closes."""
    terms = [[f"t{closing.table}"], [f"k{kind}" for kind in SET_RULES]]
    versions = search.find(conn, terms, 0, closing.seq, MAX_RULES_VERSIONS)
    return next((each for each in versions if each.data["rules"]["version"] == closing.data["rules_version"]), None)
