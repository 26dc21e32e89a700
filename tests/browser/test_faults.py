"""No tap is lost, and none acts twice."""

import pytest
from playwright.sync_api import expect

from dealerassist.service import tablets
from tests.support.room import TABLE

pytestmark = pytest.mark.slow

SLOW_FETCH = """(ms) => {
  const real = fetch;
  fetch = (...request) => new Promise((resolve) => setTimeout(resolve, ms)).then(() => real(...request));
}"""


@pytest.fixture
def settling(tablet):
    """Seat 1 banks $500, and seats 4, 3 and 2 are to be read, with $25 each."""
    for seat in (1, 2, 3, 4):
        tablet.tap(seat, "Seat a new guest")
    return tablet.tap("Seat 1 banks", "$500", "$25", "$25", "$25", "No more bets", "9")


def reads(room):
    return [(entry.data["seat"], entry.data["hand"]) for entry in room.entries("seat.read")]


def test_a_double_tap_acts_once(settling, lite_room):
    box = settling.find("WIN").bounding_box()
    for _ in range(2):
        settling.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        settling.page.wait_for_timeout(100)  # long enough for the next seat's WIN to be there
    settling.says("Seat 4: PAY $25").tap("LOSE").says("Seat 3: TAKE $25")
    assert reads(lite_room) == [(4, "win"), (3, "lose")]


def test_taps_quicker_than_the_network_all_count_in_order(settling, lite_room):
    held = []
    settling.page.route("**/commands/**", lambda route: held.append(route), times=1)
    settling.page.evaluate(
        "['WIN', 'LOSE', 'PUSH'].forEach((w) => document.querySelector(`[data-key='read:${w}']`).click())"
    )
    while not held:
        settling.page.wait_for_timeout(10)
    held[0].continue_()
    settling.says("Seat 2: PUSH")
    assert reads(lite_room) == [(4, "win"), (3, "lose"), (2, "push")]


def test_a_reload_resumes_in_the_middle_of_a_hand(settling):
    settling.tap("Pick tiles").pieces("6-6 1-1").page.reload()
    expect(settling.page.locator(".picked svg")).to_have_count(2)
    settling.pieces("1-3 2-2")
    expect(settling.page.locator("#panel h2")).to_have_text("Seat 4's tiles")


def test_a_lost_reply_is_asked_for_again_with_the_same_key(settling, lite_room):
    keys, page = [], settling.page

    def lose_the_reply(route):
        keys.append(route.request.headers["idempotency-key"])
        route.fetch()
        route.abort()

    page.route("**/commands/**", lose_the_reply)
    settling.find("WIN").tap()
    expect(page.locator("#alert")).to_contain_text("Not confirmed: WIN for seat 4")
    expect(settling.find(4)).not_to_contain_text("PAY")
    settling.fits("not-confirmed").find("LOSE").tap()
    page.reload()
    expect(page.locator("#alert")).to_contain_text("Not confirmed: WIN for seat 4")
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#alert")).to_be_hidden()
    settling.says("Seat 4: PAY $25")
    assert len(keys) > 1
    assert len(set(keys)) == 1
    assert reads(lite_room) == [(4, "win")]


def test_a_tap_outlives_the_server_and_a_reload_while_it_is_down(settling, server, lite_room):
    page = settling.page
    page.evaluate("navigator.serviceWorker.ready")
    server.kill()
    expect(page.locator("#alert")).to_contain_text("No connection")
    settling.find("LOSE").tap()
    expect(page.locator("#saved")).to_contain_text("Not confirmed")
    page.reload()
    expect(page.locator("h1")).to_have_text("No connection")
    assert reads(lite_room) == []
    server.start()
    expect(page.locator("#prompt h1")).to_have_text("Seat 4: TAKE $25", timeout=15_000)
    assert reads(lite_room) == [(4, "lose")]


def test_a_stale_screen_is_refused_and_redrawn(settling, lite_room):
    other = settling.page.context.new_page()
    other.goto(settling.page.url)
    other.route(
        "**/screen?*",
        lambda route: route.fulfill(status=304) if "if-none-match" in route.request.headers else route.continue_(),
    )
    settling.tap("WIN")
    other.get_by_role("button", name="LOSE").tap()
    expect(other.locator("#alert")).to_contain_text("The table has changed")
    expect(other.locator("#seat-4")).to_contain_text("PAY $25")
    assert reads(lite_room) == [(4, "win")]


def test_the_next_dealer_and_a_spare_tablet_carry_on_mid_round(settling, new_tablet, lite_room):
    settling.tap("WIN").page.get_by_role("link", name="Change dealer").tap()
    settling.look("pin")
    settling.key_in("102").says("Seat 1 (Guest 182) banks, hand 1 of 2", "before: Seat 4: PAY $25").fits(
        "handover"
    ).tap("LOSE")

    spare = new_tablet().key_in("101")
    spare.page.get_by_text(f"Table {TABLE}", exact=True).tap()
    spare.look("choose")
    spare.page.get_by_role("button", name=f"Take over table {TABLE}").tap()
    spare.says("Seat 1 (Guest 182) banks, hand 1 of 2", "Then read seat 2").tap("PUSH", "Close the round")
    settling.page.wait_for_url("**/login")
    a, b = lite_room.record("101").id, lite_room.record("102").id
    assert [(entry.by, entry.device) for entry in lite_room.entries("seat.read")] == [(a, 1), (b, 1), (a, 2)]

    tablets.revoke(lite_room.service, None, 2)
    expect(spare.page.locator("main")).to_contain_text("not an enrolled tablet")


@pytest.mark.parametrize(("gap", "delay"), [(150, 0), (500, 0.8)], ids=["a quick hand", "a slow network"])
def test_a_tap_that_is_left_out_never_puts_the_next_on_the_wrong_seat(settling, lite_room, gap, delay):
    page = settling.page
    page.evaluate(SLOW_FETCH, delay * 1000)
    page.wait_for_function("() => !document.querySelector('.shield')")
    boxes = [settling.find(word).bounding_box() for word in ("WIN", "WIN", "LOSE")]
    for box in boxes:
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        page.wait_for_timeout(gap)
    settling.idle()
    taken = reads(lite_room)
    assert taken == [(4, "win"), (3, "win"), (2, "lose")][: len(taken)]
    assert len(taken) == 3 or "Too quick" in page.locator("#alert").text_content()
