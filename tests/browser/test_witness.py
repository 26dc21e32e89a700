"""A browser keeps a checkpoint, and checks for itself that the log has only grown."""

import shutil

from playwright.sync_api import expect

from dealerassist.service import checkpoints
from tests.support import machine
from tests.support.tablet import Browser


def holds(browser, checkpoint):
    browser.page.reload()
    browser.page.wait_for_function("note => localStorage.getItem('checkpoint') === note", arg=checkpoint.note)


def test_a_tablet_follows_an_honest_log_with_no_alarm(tablet, lite_room):
    dealer = lite_room.dealer("102", "1")
    for step in range(9):
        dealer.do("sit", seat=1, patron=1) if step % 2 == 0 else dealer.do("leave", seat=1)
        holds(tablet, checkpoints.sign(lite_room.service))
    assert tablet.page.evaluate("localStorage.getItem('contradicted checkpoints')") is None
    assert lite_room.entries("alarm.raised") == []


def test_a_history_rewritten_with_the_rooms_own_key_raises_the_alarm_on_the_floor(open_page, lite_room, tmp_path):
    folder = lite_room.database.folder
    server = machine.Server(machine.environment(folder))
    lite_room.database.close()
    shutil.copytree(folder, tmp_path / "old")
    with server:
        desk = open_page(Browser, server.url).sign_in_with_password("201")
        lite_room.dealer().short_bank_round()
        held = checkpoints.sign(lite_room.service)
        holds(desk, held)
        desk.page.goto("about:blank")

    lite_room.database.close()
    shutil.rmtree(folder)
    shutil.copytree(tmp_path / "old", folder)
    lite_room.dealer().to_the_dice(seats=range(1, 9), wager=1000)
    assert checkpoints.sign(lite_room.service).size > held.size
    with server:
        page = desk.sign_in_with_password("201").page
        expect(page.get_by_text("The log has been contradicted")).to_be_visible()
        desk.look("floor-alarm").click("See the alarm").look("proof")
        with page.expect_download() as download:
            page.get_by_role("link", name="A checkpoint that the log contradicted").click()
        assert download.value.path().read_text("utf-8") == held.note
        desk.fill({"What was found": "Sent to the auditor"}).click("Acknowledge")
        expect(page.get_by_text("The alarm is acknowledged.")).to_be_visible()
    assert [entry.data["checkpoint"] for entry in lite_room.entries("alarm.raised")] == [held.note]
