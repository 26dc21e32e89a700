"""A round's figures, from the log's entries alone. A regulator's packet has no table's state to replay a round from."""

import orjson
from sqlalchemy import Connection

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.replay.chips import CHIPS_ENTRIES
from dealerassist.audit.replay.corrections import misdeal_with_payers
from dealerassist.audit.upcast import upcast
from dealerassist.room.corrections.figures import Figures
from dealerassist.service import earlier_entries
from dealerassist.service.corrections import figures_in
from dealerassist.table.closing import RoundVoided


def logged_figures(conn: Connection, entry: Entry) -> Figures:
    """Of an entry that closes a round or corrects one, with who paid its collection."""
    if entry.type != RoundVoided.type or not entry.data["collection"]:
        return figures_in(conn, entry)
    assert entry.table and entry.round
    chips = earlier_entries.of_round(conn, entry.table, entry.round, CHIPS_ENTRIES)
    rules = [read_entry(earlier_entries.line_at(conn, seq)) for seq in earlier_entries.rules_of(conn, entry)]
    *earlier, misdeal = (upcast(orjson.loads(each.line)) for each in (*rules, *chips, entry))
    return misdeal_with_payers(misdeal, earlier)
