"""No tap is lost, and none acts twice."""

import json

import pytest
from playwright.sync_api import expect

from dealerassist.service import tablets
from tests.support.dealt_tables import at_the_results, hand_to_tablet, reads
from tests.support.room import TABLE
from tests.support.tablet import result

pytestmark = pytest.mark.slow


@pytest.fixture
def settling(lite_room, new_tablet):
    return hand_to_tablet(at_the_results(lite_room), new_tablet)


def test_a_reload_resumes_in_the_middle_of_a_hand(settling):
    settling.open("panel=pick&seat=1&then=4").pieces("6-6 1-1").page.reload()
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
    settling.hurry(result(4, "win"))
    expect(page.locator("#alert")).to_contain_text("Not confirmed: WIN for seat 4", ignore_case=True)
    expect(settling.find(4)).not_to_contain_text("PAY")
    settling.fits("not-confirmed").hurry(result(3, "lose"))
    page.reload()
    expect(page.locator("#alert")).to_contain_text("Not confirmed: WIN for seat 4, LOSE for seat 3", ignore_case=True)
    keys_while_lost = list(keys)
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#alert")).to_be_hidden()
    expect(settling.find(3)).to_contain_text("TAKE $25")
    assert len(keys_while_lost) > 1
    assert len(set(keys_while_lost)) == 1
    assert reads(lite_room) == [(4, "win"), (3, "lose")]


def test_a_tap_outlives_the_server_and_a_reload_while_it_is_down(settling, server, lite_room):
    page = settling.page
    page.evaluate("navigator.serviceWorker.ready")
    server.kill()
    expect(page.locator("#alert")).to_contain_text("No connection")
    settling.hurry(result(4, "lose"))
    expect(page.locator("#saved")).to_contain_text("Not confirmed")
    page.reload()
    expect(page.locator("h1")).to_have_text("No connection")
    assert reads(lite_room) == []
    server.start()
    expect(page.locator("#prompt h1")).to_have_text("Seat 4: TAKE $25", timeout=15_000)
    assert reads(lite_room) == [(4, "lose")]


def test_a_stale_screen_is_refused_and_redrawn(settling, lite_room):
    settling.tap(result(4, "lose"))
    other = settling.page.context.new_page()
    other.goto(settling.page.url)
    other.route(
        "**/screen?*",
        lambda route: route.fulfill(status=304) if "if-none-match" in route.request.headers else route.continue_(),
    )
    settling.tap(result(4, "win"))
    other.locator("#undo").tap()
    expect(other.locator("#alert")).to_contain_text("The table has changed")
    expect(other.locator("#seat-4")).to_contain_text("PAY $50 to put right")
    assert reads(lite_room) == [(4, "lose"), (4, "win")]


def test_the_next_dealer_and_a_spare_tablet_carry_on_mid_round(settling, new_tablet, lite_room):
    settling.tap(result(4, "win")).page.get_by_role("link", name="Change dealer").tap()
    settling.page.wait_for_url("**/login*")
    settling.look("pin")
    settling.key_in("102").says("Seat 1 (Sample 1001) banks, hand 1 of 2", "before: Seat 4: PAY $25").fits(
        "handover"
    ).tap(result(3, "lose"))

    spare = new_tablet().key_in("101")
    spare.page.get_by_text(f"Table {TABLE}", exact=True).tap()
    spare.look("choose")
    spare.page.get_by_role("button", name=f"Take over table {TABLE}").tap()
    spare.says("Seat 1 (Sample 1001) banks, hand 1 of 2", "Then read seat 2").tap(result(2, "push"), "#main")
    settling.page.wait_for_url("**/login")
    a, b = lite_room.record("101").id, lite_room.record("102").id
    assert [(entry.by, entry.device) for entry in lite_room.entries("seat.read")] == [(a, 1), (b, 1), (a, 2)]

    tablets.revoke(lite_room.service, None, 2)
    expect(spare.page.locator("main")).to_contain_text("not an enrolled tablet")


def test_a_tap_that_the_version_before_left_unconfirmed_is_sent(settling, lite_room):
    body = {"seat": 4, "hand": "win", "version": lite_room.table().version}
    staff = str(lite_room.record("101").id)
    left = {"command": "read", "body": body, "label": "WIN for seat 4", "focus": "", "key": "k1", "staff": staff}
    settling.page.evaluate(f"(left) => localStorage.setItem('unconfirmed /tables/{TABLE}', left)", json.dumps(left))
    settling.page.reload()
    expect(settling.find(4)).to_contain_text("PAY $25")
    assert reads(lite_room) == [(4, "win")]
