"""A tablet that is cut off keeps its table in sight, and afterwards asks about paper rounds."""

import re
from time import time

import pytest
from playwright.sync_api import expect

from tests.support.dealt_tables import at_the_results, at_the_wagers, hand_to_tablet, reads, wagers
from tests.support.room import TABLE
from tests.support.tablet import result

pytestmark = pytest.mark.slow

SOON = {"timeout": 30_000}
QUESTION = "Were any rounds dealt on paper?"


@pytest.fixture
def settling(lite_room, new_tablet):
    return hand_to_tablet(at_the_results(lite_room), new_tablet).wait_for_the_service_worker()


def cut(tablet, server):
    server.kill()
    expect(tablet.find("#alert")).to_contain_text("No connection", **SOON)


def five_minutes_pass(tablet):
    tablet.page.clock.set_system_time(time() + 300)


def reconnect(tablet, server):
    server.start()
    expect(tablet.find("#saved")).to_have_text("✓ Saved", **SOON)
    tablet.idle()


def stored(tablet):
    return " ".join(tablet.page.evaluate("Object.values(localStorage)"))


def test_a_reload_shows_the_table_as_last_saved_and_the_taps_that_were_not(settling, server, lite_room):
    cut(settling.tap(result(4, "win")), server)
    settling.hurry(result(3, "lose")).look("cut-off").page.reload()
    expect(settling.find("#alert")).to_contain_text("a copy of the table as saved at")
    expect(settling.find("#alert p")).to_contain_text(re.compile(r"as saved at \d+:\d\d"))
    expect(settling.find(4)).to_contain_text("PAY $25")
    expect(settling.find(3)).to_contain_text("$25")
    expect(settling.find("#unsent")).to_have_text("Not confirmed: LOSE for seat 3", ignore_case=True)
    expect(settling.find(".felt")).to_have_css("display", "grid")
    settling.look("copy")
    reconnect(settling, server)
    assert reads(lite_room) == [(4, "win"), (3, "lose")]
    expect(settling.find("#paper-reminder")).to_have_count(0)


def test_so_does_a_reload_while_the_database_is_down(settling, lite_room):
    with lite_room.database.write() as conn:
        conn.exec_driver_sql("ALTER TABLE login RENAME TO login_away")
    settling.page.reload()
    expect(settling.find(".copy #seat-4")).to_contain_text("$25")
    with lite_room.database.write() as conn:
        conn.exec_driver_sql("ALTER TABLE login_away RENAME TO login")
    expect(settling.find("#saved")).to_have_text("✓ Saved", **SOON)


def test_the_copy_shows_a_table_that_a_deck_of_cards_was_covering(lite_room, new_tablet, server):
    dealer = lite_room.dealer("102", "12")
    for seat in (1, 2, 3):
        dealer.do("sit", seat=seat, patron=seat)
    tablet = hand_to_tablet(dealer, new_tablet).wait_for_the_service_worker()
    cut(tablet.open("panel=hand&seat=1").pieces("Ah 3h"), server)
    tablet.page.reload()
    expect(tablet.find(".copy #seat-2")).to_contain_text("Sample 1002")
    expect(tablet.find(".picked .card")).to_have_count(2)
    tablet.look("copy-poker")


def test_the_copy_goes_at_sign_out(settling):
    assert "Sample 1004" in stored(settling)
    settling.page.goto(f"{settling.url}/tables")
    settling.click("Sign out").page.wait_for_url("**/login")
    assert "Sample 1004" not in stored(settling)


@pytest.mark.parametrize("showing", ["", "/rule-card"], ids=["at the table", "on another page"])
def test_the_copy_goes_when_the_table_is_lost(settling, lite_room, showing):
    settling.page.goto(f"{settling.url}/tables/{TABLE}{showing}")
    assert "Sample 1004" in stored(settling)
    lite_room.dealer("102")
    if showing:
        settling.page.goto(settling.url)
    settling.page.wait_for_url(lambda url: f"/tables/{TABLE}" not in url.partition("?")[0])
    settling.page.wait_for_function("() => !Object.values(localStorage).join().includes('Sample 1004')")


def test_pieces_picked_before_and_during_a_long_cut_are_kept(settling, server):
    cut(settling.open("panel=pick&seat=1").pieces("6-6"), server)
    settling.hurry('[data-key="piece:1-1.0"]', '[data-key="piece:1-3.0"]')
    five_minutes_pass(settling)
    settling.page.goto(settling.url)  # as when the app is opened again from the home screen
    expect(settling.find("#unsent")).to_have_text("Not confirmed: 1-1, 1-3")
    reconnect(settling, server)
    expect(settling.find(".picked svg")).to_have_count(3)


def test_a_short_cut_keeps_every_tap(lite_room, new_tablet, server):
    tablet = hand_to_tablet(at_the_wagers(lite_room), new_tablet).tap(2)
    cut(tablet, server)
    reconnect(tablet.hurry("$25", 3, "$40"), server)
    assert wagers(lite_room) == {2: 25, 3: 40}


def test_after_a_long_cut_results_are_sent_but_nothing_that_may_be_on_paper(settling, server, lite_room):
    cut(settling, server)
    settling.hurry(result(4, "win"), "#undo", result(3, "lose"))
    five_minutes_pass(settling)
    reconnect(settling, server)
    expect(settling.find("#alert b")).to_have_text("Not taken: Undo, LOSE for seat 3", ignore_case=True)
    assert reads(lite_room) == [(4, "win")]


def test_the_paper_question_waits_for_the_open_round_and_stays_until_it_is_answered(settling, server, lite_room):
    cut(settling, server)
    settling.page.reload()
    five_minutes_pass(settling)
    reconnect(settling, server)
    expect(settling.find("#paper-reminder")).to_be_visible()
    settling.fits("paper-reminder").page.get_by_role("link", name="Change dealer").tap()
    settling.key_in("102").tap(result(4, "push"), result(3, "push"), result(2, "push"))
    expect(settling.find("#paper-reminder")).to_be_visible()
    settling.tap("#main").says(QUESTION).fits("paper-question")
    settling.tap("#more").says(QUESTION).open("").says(QUESTION)
    settling.tap(8, "Seat a new guest").says(QUESTION).tap("Seat 8", "Two hands").open("")
    expect(settling.find(".for-resume")).to_have_count(0)
    assert [entry.data["seat"] for entry in lite_room.entries("play.resumed")] == [8]


def test_nothing_on_paper_is_an_answer(tablet, server, lite_room):
    cut(tablet.tap(1, "Seat a new guest"), server)
    five_minutes_pass(tablet)
    reconnect(tablet, server)
    tablet.says(QUESTION).tap("Nothing was on paper").open("")
    expect(tablet.find(".for-resume")).to_have_count(0)
    assert lite_room.entries("play.resumed") == []
