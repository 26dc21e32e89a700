"""Taps queue, in order, and none is dropped in silence."""

from contextlib import contextmanager
from time import time

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support.dealt_tables import at_the_results, at_the_wagers, floor_touches, hand_to_tablet, reads, wagers
from tests.support.room import TABLE
from tests.support.tablet import result

pytestmark = pytest.mark.slow

CHIP_5, CHIP_25 = '[data-chip="500"]', '[data-chip="2500"]'


@pytest.fixture
def betting(lite_room, new_tablet):
    return hand_to_tablet(at_the_wagers(lite_room), new_tablet)


@pytest.fixture
def settling(lite_room, new_tablet):
    return hand_to_tablet(at_the_results(lite_room), new_tablet)


@contextmanager
def requests_held(tablet):
    """No tap or poll reaches the server until the block ends. Then waits for the queue to empty."""
    tablet.page.evaluate(
        """() => {
          const real = fetch, open = new Promise((resolve) => (window.release = resolve));
          fetch = (...request) => open.then(() => real(...request));
        }"""
    )
    yield
    tablet.page.evaluate("window.release?.()")
    tablet.idle()


def all_is_saved(tablet):
    expect(tablet.find("#saved")).to_have_text("✓ Saved")
    expect(tablet.find("#alert")).to_be_hidden()
    expect(tablet.find(".waiting")).to_have_count(0)


@pytest.mark.parametrize("delay", [150, 400])
def test_four_taps_a_second_on_the_pad_all_land_in_order(betting, lite_room, delay):
    betting.tap(2).delay_network(delay)
    betting.hurry("$25", 3, "$40", 4, CHIP_25, CHIP_25, CHIP_5, 5, "$50", 6, "$10", 7, "$30").idle()
    assert list(wagers(lite_room).items()) == [(2, 25), (3, 40), (4, 55), (5, 50), (6, 10), (7, 30)]
    assert [entry.data["seat"] for entry in lite_room.entries("wager.set")] == [2, 3, 4, 5, 6, 7]
    all_is_saved(betting)


@pytest.mark.parametrize("delay", [150, 400])
def test_four_results_a_second_all_land_in_order(lite_room, new_tablet, delay):
    tablet = hand_to_tablet(at_the_results(lite_room, range(1, 9)), new_tablet).delay_network(delay)
    meant = [(8, "win"), (7, "win"), (6, "lose"), (5, "push"), (4, "win"), (3, "lose"), (2, "win")]
    tablet.hurry(*(result(seat, word) for seat, word in meant)).idle()
    assert reads(lite_room) == meant
    assert tablet.waits == 0
    all_is_saved(tablet)


def test_only_a_button_that_is_not_there_counts_as_a_wait(settling):
    """What the test above relies on: a screen that is redrawn while a button is measured keeps nobody waiting."""
    place = settling.place_of(result(4, "win"))
    settling.page.evaluate(
        """() => {
          const screen = document.getElementById("screen"), html = screen.innerHTML;
          window.redrawing = setInterval(() => (screen.innerHTML = html), 40);
        }"""
    )
    assert [settling.place_of(result(4, "win")) for _ in range(60)] == [place] * 60
    assert settling.waits == 0

    settling.page.evaluate("clearInterval(redrawing)")
    settling.page.set_default_timeout(500)
    with pytest.raises(PlaywrightTimeout):
        settling.place_of(result(8, "win"))  # an empty seat
    assert settling.waits == 1


def test_a_press_shows_at_once_and_an_amount_only_when_saved(settling):
    held = []
    settling.page.route("**/commands/**", lambda route: held.append(route))
    settling.hurry(result(4, "win"), result(3, "lose"))
    expect(settling.find(".waiting")).to_have_count(2)
    expect(settling.find(4)).not_to_contain_text("PAY")
    held[0].continue_()
    expect(settling.find(4)).to_contain_text("PAY $25")
    expect(settling.find(".waiting")).to_have_attribute("data-key", "read:3:lose")
    expect(settling.find("#saved")).not_to_contain_text("✓")
    settling.look("waiting").page.unroute_all(behavior="ignoreErrors")
    expect(settling.find(3)).to_contain_text("TAKE $25")
    all_is_saved(settling)


def test_a_result_tapped_twice_is_taken_once_and_nothing_is_said(settling, lite_room):
    with requests_held(settling):
        settling.hurry(result(4, "win"), result(4, "win"), result(3, "lose"), result(4, "win"))
    settling.tap(result(3, "lose"))
    assert reads(lite_room) == [(4, "win"), (3, "lose")]
    all_is_saved(settling)


def test_undo_twice_on_one_screen_takes_back_one_tap_and_on_two_screens_two(betting, lite_room):
    betting.tap(2, "$25", 3, "$25", 4, "$25", 5, "$25")
    with requests_held(betting):
        betting.hurry("#undo", "#undo")
    assert list(wagers(lite_room)) == [2, 3, 4]
    betting.tap("#undo", "#undo")
    assert list(wagers(lite_room)) == [2]


def test_a_poker_hand_closed_twice_in_impatience_is_closed_once(lite_room, new_tablet):
    dealer = lite_room.dealer("102", "11")
    for seat in range(1, 7):
        dealer.do("sit", seat=seat, patron=seat)
    tablet = hand_to_tablet(dealer, new_tablet)
    with requests_held(tablet):
        tablet.hurry("#main", "#main", 3)
    assert lite_room.table("11").number == 2
    expect(tablet.find("#panel h2")).to_contain_text("Seat 3")
    all_is_saved(tablet)


def test_a_bounce_is_one_tap_whatever_is_under_the_finger_by_then(betting, lite_room):
    place, first = betting.place_of("#more"), time()
    betting.finger_down(place, first).finger_up().idle()
    expect(betting.find("#more")).to_have_text("Back")
    betting.finger_down({"x": place["x"] + 10, "y": place["y"]}, first + 0.15).finger_up().idle()
    expect(betting.find("#panel h2")).to_have_text("More")
    betting.finger_down(place, first + 0.25).finger_up().idle()
    expect(betting.find("#more")).to_have_text("More")
    all_is_saved(betting)


def test_chips_count_however_quickly_they_are_tapped(betting):
    place, first = betting.tap(2).place_of(CHIP_25), time()
    for count in range(3):
        betting.finger_down(place, first + count * 0.08).finger_up()
    expect(betting.find("[data-entry]")).to_have_text("$75")


def test_set_may_be_tapped_before_it_has_taken_the_main_buttons_place(betting, lite_room):
    betting.tap(2, "$25", 3)
    with requests_held(betting):
        betting.hurry(4, CHIP_25, CHIP_5, "#main")
    assert wagers(lite_room) == {2: 25, 4: 30}
    assert not lite_room.table().round.bets_closed


def test_pieces_tapped_ahead_of_the_screen_make_the_hand(settling, lite_room):
    settling.open("panel=pick&seat=1").delay_network(400)
    settling.hurry(*(f'[data-key="piece:{tile}"]' for tile in ("6-6.0", "6-6.1", "1-3.0", "2-2.0"))).idle()
    assert sorted(lite_room.table().round.hands[1].replace("/", " ").split()) == ["1-3", "2-2", "6-6", "6-6"]


@pytest.mark.parametrize(("table", "keys"), [("5", "KK"), ("3", "KsKh")], ids=["by rank", "by rank and suit"])
def test_two_kings_tapped_ahead_of_the_screen_are_two_kings(lite_room, new_tablet, table, keys):
    dealer = lite_room.dealer("102", table).to_the_dice()
    dealer.do("dice", total=9)
    tablet = hand_to_tablet(dealer, new_tablet).open("panel=pick&seat=2")
    with requests_held(tablet):
        tablet.hurry(*(f'[data-key="piece:{key}"]' for key in keys), per_second=8)
    expect(tablet.find(".picked .card b")).to_have_text(["K", "K"])
    all_is_saved(tablet)


def test_a_redraw_under_a_finger_loses_no_tap_and_holds_nothing_back(settling, lite_room):
    with requests_held(settling):
        settling.hurry(result(4, "win"))
        settling.finger_down(settling.place_of(result(3, "lose")))
    expect(settling.find(4)).to_contain_text("PAY $25")
    settling.finger_up().idle()
    assert reads(lite_room) == [(4, "win"), (3, "lose")]


def test_a_finger_that_slides_away_presses_nothing(settling, lite_room):
    place = settling.place_of(result(4, "win"))
    mouse = settling.page.mouse
    mouse.move(place["x"], place["y"])
    mouse.down()
    mouse.move(5, 100)
    mouse.up()
    settling.find(result(4, "lose")).press("Enter")
    settling.idle()
    assert reads(lite_room) == [(4, "lose")]


def test_a_tap_before_the_pages_modules_have_run_lands(settling, lite_room):
    held = []
    settling.page.context.route("**/static/tablet.js", lambda route: held.append(route))
    settling.page.reload(wait_until="commit")
    settling.hurry(result(4, "win"), result(3, "lose"))
    expect(settling.find(".waiting")).to_have_count(2)
    held[0].continue_()
    settling.idle()
    assert reads(lite_room) == [(4, "win"), (3, "lose")]


def test_the_queue_and_a_keyed_amount_outlive_a_reload(betting, lite_room):
    betting.tap(2).chips(25)
    with requests_held(betting):
        betting.hurry(CHIP_5, 3, CHIP_25, 4, "$40")
        betting.page.reload()
    betting.tap(5).chips(25, 1).page.reload()
    betting.tap("#enter")
    assert wagers(lite_room) == {2: 30, 3: 25, 4: 40, 5: 26}


def test_a_second_tab_sends_no_tap_a_second_time(betting, lite_room):
    betting.tap(2, "$25", 3, "$25", 4, "$25", 5)
    with requests_held(betting):
        betting.hurry("#undo", 5, "$40")
        other = betting.page.context.new_page()
        other.goto(betting.page.url)
        expect(other.locator("#seat-5")).to_contain_text("$40")
    assert wagers(lite_room) == {2: 25, 3: 25, 5: 40}
    assert len(lite_room.entries("wager.set")) == 4
    all_is_saved(betting)


def test_taps_that_name_their_seats_go_on_after_the_floor_touches_the_table(settling, lite_room):
    with requests_held(settling):
        settling.hurry(result(4, "win"), result(3, "lose"))
        floor_touches(lite_room)
    assert reads(lite_room) == [(4, "win"), (3, "lose")]
    all_is_saved(settling)


def test_a_refused_tap_is_named_and_takes_with_it_only_those_that_lean_on_it(betting, lite_room):
    betting.tap(2, "$25", 3)
    with requests_held(betting):
        betting.hurry("$40", CHIP_5, 4, "$50", "#undo")
        floor_touches(lite_room)
    expect(betting.find("#alert b")).to_have_text("Not taken: $40 for seat 3, $5 chip, Undo")
    assert wagers(lite_room) == {2: 25, 4: 50}
    betting.look("not-taken").find("#alert").tap()
    all_is_saved(betting)


def test_no_tap_is_replayed_into_another_round(settling, lite_room):
    with requests_held(settling):
        settling.hurry(result(4, "win"), result(3, "lose"))
        floor = lite_room.dealer("201")
        floor.do("misdeal", reason="exposed")
        floor.do("accept-bank", seat=1)
        floor.do("stake", amount=50_000)
        for seat in (2, 3, 4):
            floor.do("wager", seat=seat, amount=2500)
        floor.do("no-more-bets")
        floor.do("dice", total=9)
        floor.do("release")
        settling.page.goto(f"{settling.url}/login")
    settling.key_in("101").take(TABLE)
    expect(settling.find("#alert")).to_contain_text("for seat 4")
    expect(settling.find("#alert")).to_contain_text("for seat 3")
    assert reads(lite_room) == []


def test_a_signed_tap_can_be_cancelled_made_again_and_signed_after_a_reload(betting, lite_room):
    betting.tap(2, "$25", 3, "$25", "No more bets", "9", "#undo")
    with requests_held(betting):
        betting.hurry("#undo")
    betting.page.get_by_role("button", name="Cancel").tap()
    betting.tap("#undo").page.reload()
    betting.key_in("201")
    expect(betting.find("No more bets")).to_be_visible()
    assert not lite_room.table().round.bets_closed


def test_change_dealer_waits_for_the_taps_before_it(settling, lite_room):
    settling.delay_network(400).hurry(result(4, "win"), result(3, "lose"), result(2, "push"), '[href="/login"]')
    settling.page.wait_for_url("**/login")
    assert reads(lite_room) == [(4, "win"), (3, "lose"), (2, "push")]


def test_one_dealers_taps_are_never_sent_as_the_next_dealers(settling, lite_room):
    with requests_held(settling):
        settling.hurry(result(4, "win"), result(3, "lose"))
        settling.page.goto(f"{settling.url}/login")
    settling.key_in("102")
    expect(settling.find("#alert b")).to_have_text(
        "Not confirmed before you came: WIN for seat 4, LOSE for seat 3", ignore_case=True
    )
    assert reads(lite_room) == []


def test_a_misdeals_note_stays_when_its_reason_changes(settling, lite_room):
    settling.open("panel=misdeal&reason=exposed").find("[data-entry]").fill("spilt tea")
    settling.tap("Other")
    expect(settling.find("[data-entry]")).to_have_value("spilt tea")
    settling.tap("#enter")
    assert lite_room.entries("round.voided")[0].notes["note"].text == "spilt tea"


def test_a_keyed_amount_stays_when_a_poll_redraws_its_panel(betting, lite_room):
    betting.tap(2).chips(25, 5)
    floor_touches(lite_room)
    expect(betting.find("#screen > header")).to_have_attribute("data-version", str(lite_room.table().version))
    betting.tap("#enter")
    assert wagers(lite_room) == {2: 30}


def test_a_tap_whose_button_is_gone_goes_as_pressed_only_if_it_names_its_seat(settling, lite_room):
    """The server never draws these keys, so a redraw removes them. The second WIN changes nothing, in silence."""
    settling.tap(result(4, "lose"))
    for number, target in enumerate((result(4, "win"), result(3, "lose"), "#undo")):
        settling.find(target).evaluate("(button, key) => Object.assign(button.dataset, { key })", f"gone-{number}")
    with requests_held(settling):
        settling.hurry('[data-key="gone-0"]', '[data-key="gone-1"]', '[data-key="gone-0"]', '[data-key="gone-2"]')
    assert reads(lite_room) == [(4, "lose"), (4, "win"), (3, "lose")]
    expect(settling.find("#alert b")).to_have_text("Not taken: Undo")


def test_the_second_tap_of_a_slow_double_never_closes_the_round(settling, lite_room):
    place, first = settling.tap("Rest PUSH", 2).place_of("#main"), time()
    settling.finger_down(place, first).finger_up().idle()
    expect(settling.find("#main")).to_have_text("Close the round")
    settling.finger_down(place, first + 0.45).finger_up().idle()
    assert lite_room.table().number == 1
    settling.finger_down(place, first + 0.7).finger_up().idle()
    assert lite_room.table().number == 2


def test_a_slow_double_on_the_dice_reads_no_seat(lite_room, new_tablet):
    tablet = hand_to_tablet(lite_room.dealer("102").to_the_dice(range(1, 9)), new_tablet)
    fifteen, first = tablet.find("15").bounding_box(), time()
    place = {"x": fifteen["x"] + fifteen["width"] / 2, "y": fifteen["y"] + fifteen["height"] - 20}
    tablet.finger_down(place, first).finger_up().idle()
    under = tablet.page.evaluate("({x, y}) => document.elementFromPoint(x, y).closest('button').dataset.key", place)
    tablet.finger_down(place, first + 0.3).finger_up().idle()
    assert (under, reads(lite_room)) == ("read-rest:lose", [])


def test_a_dealer_who_left_the_table_comes_back_to_an_empty_queue(settling):
    settling.tap("More").find("Leave the table").tap()
    settling.page.wait_for_url("**/tables")
    assert "release" not in settling.page.evaluate("JSON.stringify(localStorage)")
