"""Reading where a closed round's chips are, and the entries that prove it."""

import orjson
from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.replay.earlier_entries import FEES_OF_A_MISDEAL
from dealerassist.room.corrections.books import Books, Debt
from dealerassist.room.corrections.figures import Figures
from dealerassist.room.round_events import DifferenceResolved
from dealerassist.service import earlier_entries
from dealerassist.service.edit_versions import Editable, Unshown
from dealerassist.store import log_lines
from dealerassist.store.projections import DIFFERENCES, lapses
from dealerassist.table.any_table import AnyTable
from dealerassist.table.chips.events import ChipsLapsed
from dealerassist.table.chips.ledger import Posting, as_postings
from dealerassist.table.closing import RoundVoided
from dealerassist.table.parties import party_with_id


def read(conn: Connection, table: AnyTable, number: int, played: Figures) -> Books:
    rows = select(DIFFERENCES).filter_by(table_id=table.id, number=number)
    debts = [
        Debt(party_with_id(row.party), tuple(orjson.loads(row.patrons)), row.short, row.resolution)
        for row in conn.execute(rows.order_by(DIFFERENCES.c.seq, DIFFERENCES.c.party))
    ]
    lapsed: list[Posting] = []
    for seq in lapses(conn, table.id, number):
        event = read_entry(log_lines.one(conn, seq)).event
        assert isinstance(event, ChipsLapsed)
        lapsed += event.postings
    tallies = table.chips.of_round(number).values()
    to_move = [posting for tally in tallies for posting in as_postings(tally.owner, tally.to_move)]
    return Books(played, tuple(debts), tuple(lapsed), tuple(to_move))


def editable(books: Books) -> Editable:
    """All that a correction's differences rest on, apart from the round's figures."""
    resolutions = [(debt.party.id, debt.short, debt.resolution) for debt in books.debts]
    unconfirmed = [(each.party, each.other, each.cents) for each in (*books.lapsed, *books.to_move)]
    return Editable(
        "What has moved in this round",
        {
            "the settling of its differences": Unshown(resolutions),
            "what the dealer has to put right": Unshown(unconfirmed),
        },
    )


def proof_of(conn: Connection, history: list[Entry]) -> list[int]:
    """The other entries that a receipt needs. `history` is the entry that closed a round, and its corrections."""
    closing, last = history[0], history[-1]
    assert closing.table and closing.round
    needed = set(earlier_entries.rules_for(conn, history))
    if last is not closing and last.v > 1:  # a correction of format 1 rests on figures alone
        kinds = [DifferenceResolved.type, *(FEES_OF_A_MISDEAL if closing.type == RoundVoided.type else ())]
        needed.update(entry.seq for entry in earlier_entries.of_round(conn, closing.table, closing.round, kinds))
        needed.update(lapses(conn, closing.table, closing.round))
    return sorted(seq for seq in needed if seq < last.seq)
