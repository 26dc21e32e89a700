"""The reports take a misdeal's payers from the log alone, and a correction from the table's state. They must agree."""

from dealerassist.reports.definitions.logged_figures import logged_figures
from dealerassist.service.corrections import figures_in
from tests.audit.test_released_room import RELEASED, restored
from tests.support import eventful


def require_agreement(room):
    misdeals = [entry for entry in room.entries("round.voided") if entry.data["collection"]]
    assert misdeals
    with room.database.read() as conn:
        for entry in misdeals:
            ours, theirs = logged_figures(conn, entry), figures_in(conn, entry)
            assert sorted(ours.paid, key=str) == sorted(theirs.paid, key=str)
    room.database.close()


def test_a_misdeal_has_the_same_payers_either_way(tmp_path):
    require_agreement(eventful.play(tmp_path / "data").room)


def test_so_has_one_of_format_1(tmp_path):
    require_agreement(restored(RELEASED, tmp_path).room)
