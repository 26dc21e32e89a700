"""A browser keeps a checkpoint, and checks for itself that the log has only grown."""

import shutil

import pytest
from playwright.sync_api import expect

from dealerassist.service import checkpoints
from tests.support import machine
from tests.support.tablet import Browser

pytestmark = pytest.mark.slow

LACKS = {
    "Ed25519": "if (crypto.subtle) crypto.subtle.importKey = () => Promise.reject({ name: 'NotSupportedError' })",
    "any cryptography": "delete Crypto.prototype.subtle",
}


def holds(browser, checkpoint, name="checkpoint"):
    browser.page.reload()
    browser.page.wait_for_function("([name, note]) => localStorage.getItem(name) === note", arg=[name, checkpoint.note])


def test_a_tablet_follows_an_honest_log_with_no_alarm(tablet, lite_room):
    dealer = lite_room.dealer("102", "1")
    for step in range(9):
        dealer.do("sit", seat=1, patron=1) if step % 2 == 0 else dealer.do("leave", seat=1)
        holds(tablet, checkpoints.sign(lite_room.service))
    assert tablet.page.evaluate("localStorage.getItem('contradicted checkpoints')") is None
    assert lite_room.entries("alarm.raised") == []


@pytest.mark.parametrize("lack", ["", *LACKS.values()], ids=["nothing", *LACKS])
def test_a_history_rewritten_with_the_rooms_own_key_raises_the_alarm_on_the_floor(open_page, lite_room, tmp_path, lack):
    folder = lite_room.database.folder
    server = machine.Server(machine.environment(folder))
    lite_room.database.close()
    shutil.copytree(folder, tmp_path / "old")
    with server:
        desk = open_page(Browser, server.url)
        desk.page.add_init_script(lack)
        desk.sign_in_with_password("201")
        lite_room.dealer().short_bank_round()
        held = checkpoints.sign(lite_room.service)
        holds(desk, held, "unchecked checkpoint" if lack else "checkpoint")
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


def stored(browser, name):
    return browser.page.evaluate("name => localStorage.getItem(name)", name)


def look_once(browser):
    """Loads the Proof page, and waits for the witness to set the timer for its next look."""
    browser.page.goto(f"{browser.url}/proof")
    browser.page.wait_for_function("() => window.looked")
    return browser.page.locator("#held")


@pytest.fixture
def witness(desk):
    desk.page.add_init_script(
        "const real = setTimeout; setTimeout = (job, ms) => ((window.looked ||= ms === 60000), real(job, ms));"
    )
    look_once(desk.sign_in_with_password("201"))
    return desk


def grow(room):
    room.token("101")
    return checkpoints.sign(room.service)


def forge(room):
    """The log grows, and its latest checkpoint is stored with the signature of the one before."""
    before, latest = grow(room), grow(room)
    forged = latest.note.split("\n\n")[0] + "\n\n" + before.note.split("\n\n")[1]
    with room.database.write() as conn:
        row = {"size": latest.size + 1, "at": room.service.now(), "note": forged}
        conn.execute(checkpoints.CHECKPOINTS.insert(), row)


@pytest.mark.parametrize("lack", LACKS.values(), ids=LACKS)
def test_an_unchecked_checkpoint_is_shown_as_such_and_displaces_no_checked_one(witness, lite_room, lack):
    checked = stored(witness, "checkpoint")
    witness.page.add_init_script(f"if (!sessionStorage.updated) {lack}")
    latest = grow(lite_room)
    links = look_once(witness).get_by_role("link")
    assert (stored(witness, "checkpoint"), stored(witness, "unchecked checkpoint")) == (checked, latest.note)
    expect(links).to_contain_text(["(signature checked)", f"{latest.size} entries (unchecked)"])
    witness.look("proof-unchecked").page.evaluate("sessionStorage.updated = true")
    expect(look_once(witness).get_by_role("link")).to_contain_text([f"{latest.size} entries (signature checked)"])
    assert stored(witness, "unchecked checkpoint") is None
    assert lite_room.entries("alarm.raised") == []


@pytest.mark.parametrize("lack", ["", *LACKS.values()], ids=["nothing", *LACKS])
def test_no_browser_takes_a_forged_checkpoint(witness, lite_room, lack):
    witness.page.add_init_script(lack)
    grow(lite_room)
    look_once(witness)
    before = witness.page.evaluate("({...localStorage})")
    forge(lite_room)
    look_once(witness)
    assert witness.page.evaluate("({...localStorage})") == before


def test_a_damaged_key_is_not_mistaken_for_a_browser_that_cannot_check(witness, lite_room):
    def with_a_short_key(route):
        route.fulfill(json=route.fetch().json() | {"keys": ["room+00000000+AQID"]})

    before = witness.page.evaluate("({...localStorage})")
    grow(lite_room)
    witness.page.route("**/witness?*", with_a_short_key)
    look_once(witness)
    assert witness.page.evaluate("({...localStorage})") == before


def test_a_checkpoint_that_an_earlier_version_kept_is_not_taken_as_checked(witness):
    witness.page.evaluate("localStorage.removeItem('checked signatures')")
    witness.page.add_init_script(LACKS["Ed25519"])
    expect(look_once(witness).get_by_role("link")).to_contain_text(["(unchecked)"])


def test_a_browser_with_no_locks_is_a_witness_too(witness, lite_room):
    witness.page.add_init_script("delete Navigator.prototype.locks")
    holds(witness, grow(lite_room))


@pytest.mark.parametrize(("granted", "shown"), [("true", "is granted"), ("false", "is not granted"), (None, "is not")])
def test_the_page_says_whether_its_storage_is_persistent(witness, granted, shown):
    answer = f"navigator.storage.persist = async () => {granted}" if granted else "delete Navigator.prototype.storage"
    witness.page.add_init_script(answer)
    expect(look_once(witness)).to_contain_text(f"Persistent storage {shown}")
