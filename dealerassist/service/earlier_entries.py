"""Finding what a stretch of the log rests on: the entries that its corrections, paper rounds and recounts refer to."""

from collections.abc import Collection

import orjson
from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.replay.earlier_entries import CHANGE_A_BUY_IN, CLOSES, OF_A_ROUND, PUT_RIGHT, SET_RULES, Round
from dealerassist.store import buy_ins, log_lines, search
from dealerassist.store.projections import COUNTS, lapses
from dealerassist.table.closing import PAPER

MAX_RULES_VERSIONS = 500  # how far back a table's rules are looked for


def corrected_rounds(conn: Connection, first: int, stop: int) -> set[Round]:
    entries = (orjson.loads(line) for _, line in log_lines.between(conn, first, stop, PUT_RIGHT))
    return {(entry["table"], entry["round"]) for entry in entries}


def before(conn: Connection, first: int, stop: int) -> list[int]:
    """The entries before `first` that are needed to check those from there up to `stop`."""
    if not first:
        return []
    needed: set[int] = set()
    for _, line in log_lines.between(conn, first, stop, (*PUT_RIGHT, *CHANGE_A_BUY_IN, "box.counted", *CLOSES)):
        filed = orjson.loads(line)
        table, number = filed["table"], filed["round"]
        if filed["type"] in CLOSES and number <= PAPER:
            continue
        entry = read_entry(line)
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


def of_round(conn: Connection, table: str, number: int, kinds: Collection[str]) -> list[Entry]:
    return [*map(read_entry, log_lines.of_rounds(conn, table, [number], kinds))]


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
