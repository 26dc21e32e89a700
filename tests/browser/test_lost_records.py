"""A tablet that has seen more than the server has says so, and does not quietly go back."""

import shutil

import pytest
from playwright.sync_api import expect

from dealerassist.store.database import SQLITE_FILE
from tests.support.room import TABLE, Dealer
from tests.support.tablet import result

pytestmark = pytest.mark.slow


@pytest.fixture
def lose_a_round(tablet, server, lite_room, tmp_path):
    """Plays a round, and returns a function that restarts the server without it."""
    for seat in (1, 2):
        tablet.tap(seat, "Seat a new guest")
    file, earlier = lite_room.database.folder / SQLITE_FILE, tmp_path / "earlier"
    with lite_room.database.read() as conn:
        conn.exec_driver_sql("VACUUM INTO ?", (str(earlier),))
    tablet.tap("Seat 1 banks", "$500", 2, "$25", "No more bets", "9", result(2, "win"), "#main")
    assert len(lite_room.entries("round.settled")) == 1

    def lose():
        server.kill()
        lite_room.database.checkpoint_wal()
        lite_room.database.close()
        for beside in file.parent.glob(f"{SQLITE_FILE}-*"):
            beside.unlink()
        shutil.copy(earlier, file)
        server.start()

    return lose


def is_told(tablet, room):
    notice = tablet.page.get_by_role("alertdialog")
    expect(notice).to_contain_text("at least the last 7 taps at this table, with the close of round 1", timeout=15_000)
    expect(tablet.page.locator("header")).to_contain_text("Round 1")
    assert "table/9/1" in [entry.data["subject"] for entry in room.entries("alarm.raised")]
    return notice


def test_a_tablet_that_is_lying_idle_finds_it_and_says_so_until_it_is_read(tablet, lite_room, lose_a_round):
    lose_a_round()
    is_told(tablet, lite_room)
    tablet.fits("records-lost").page.reload()
    is_told(tablet, lite_room).get_by_role("button", name="Call the floor").tap()
    expect(tablet.page.locator("#call")).to_contain_text("Floor called")
    tablet.page.reload()
    tablet.tap("Seat 1 banks").says("Enter seat 1's stake")


def test_so_does_one_that_was_closed_meanwhile(tablet, lite_room, lose_a_round):
    address = tablet.page.url
    tablet.page.goto(f"{tablet.url}/healthz")
    lose_a_round()
    tablet.page.goto(address)
    is_told(tablet, lite_room)


def test_so_does_one_whose_dealer_taps_first(tablet, lite_room, lose_a_round):
    tablet.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")  # which stops its polls
    lose_a_round()
    tablet.find("Same as last round").tap()
    is_told(tablet, lite_room)
    assert lite_room.entries("bank.accepted") == []


def test_so_does_one_whose_lost_versions_were_used_again_while_it_was_cut_off(tablet, lite_room, lose_a_round):
    seen = lite_room.table().version
    tablet.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    lose_a_round()
    floor = Dealer(lite_room, lite_room.token("201").actor, TABLE)
    while floor.table.version < seen:
        floor.do("change-deck", deck=f"SET-{floor.table.version}-B")
    tablet.find("Same as last round").tap()
    expect(tablet.page.get_by_role("alertdialog")).to_contain_text("The server has lost the last taps", timeout=15_000)
    expect(tablet.page.locator("header")).to_contain_text("Round 1")
    assert lite_room.table().version == seen
