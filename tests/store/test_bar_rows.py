"""The bars of a room that the first release kept."""

from dataclasses import replace

import pytest

from dealerassist.room.events import Affiliation, PatronBarred, PatronIdentified
from dealerassist.service import bars, patron_changes
from dealerassist.service.patrons import PATRONS
from dealerassist.store import bar_rows
from tests.audit.test_released_room import RELEASED, restored

GUEST, HOLDER = 20, 21
NONE = Affiliation(None, None, False)
LINK = PatronIdentified(GUEST, HOLDER, ("name",), NONE, NONE)
GUEST_BARRED, HOLDER_BARRED = (PatronBarred(patron, True, "Test") for patron in (GUEST, HOLDER))
COPIED = PatronBarred(HOLDER, True, "", as_guest=GUEST)
LIFTED = PatronBarred(HOLDER, False, "Test")


def barred(room):
    with room.database.read() as conn:
        return bars.barred_among(conn, [GUEST, HOLDER], room.clock())


@pytest.mark.parametrize(
    ("history", "while_linked", "once_undone"),
    [
        ([GUEST_BARRED, LINK, COPIED], {GUEST, HOLDER}, {GUEST}),
        ([GUEST_BARRED, LINK, COPIED, LIFTED], set(), set()),
        ([GUEST_BARRED, HOLDER_BARRED, LINK], {GUEST, HOLDER}, {GUEST, HOLDER}),
        ([GUEST_BARRED, HOLDER_BARRED, LINK, LIFTED], set(), set()),
        ([LINK, HOLDER_BARRED], {GUEST, HOLDER}, {HOLDER}),
    ],
)
def test_whoever_format_1_barred_is_barred_and_nobody_else(lite_room, history, while_linked, once_undone):
    any_entry = lite_room.entries()[0]
    with lite_room.database.write() as conn:
        conn.execute(PATRONS.update().filter_by(id=GUEST).values(card=None, same_as=HOLDER))
        for seq, event in enumerate(history):
            bar_rows.project(conn, replace(any_entry, seq=seq, v=1), event)
    assert barred(lite_room) == while_linked
    assert patron_changes.identify(lite_room.service, None, GUEST, card=None).label == f"Guest {GUEST}"
    assert barred(lite_room) == once_undone


def test_a_released_rooms_bars_become_the_rooms_own_with_no_end(tmp_path):
    room = restored(RELEASED, tmp_path).room
    logged = {entry.data["patron"] for entry in room.entries("patron.barred")}
    with room.database.read() as conn:
        found = bars.page(conn, room.clock())
    room.database.close()
    assert logged and {(bar.patron, bar.kind, bar.until) for bar in found} == {(each, "room", None) for each in logged}
