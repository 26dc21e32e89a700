"""The oldest supported browsers deal, and older ones say so. Chromium plays each, with features removed."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.room import TABLE
from tests.support.tablet import Tablet, result
from tests.test_docs import page as doc

pytestmark = pytest.mark.slow

STATIC = Path(__file__).parents[2] / "dealerassist" / "web" / "static"

# What iPadOS 15.5 or Chrome 105 lacks.
NEWER_APIS = [
    *("AbortSignal.timeout", "AbortSignal.any", "HTMLFormElement.prototype.requestSubmit"),
    *("Navigator.prototype.wakeLock", "Element.prototype.checkVisibility", "HTMLElement.prototype.showPopover"),
    *("Array.prototype.toSorted", "Array.prototype.toReversed", "Array.prototype.toSpliced", "Array.fromAsync"),
    *("Object.groupBy", "Promise.withResolvers", "URL.canParse", "Uint8Array.fromBase64"),
]
HANDLED = ("requestSubmit", "wakeLock")  # browser.js supplies the first, and the second is used only if it is there
NEWER_SYNTAX = {
    "js": [r"\(\?<[=!]", r"\bstatic \{"],  # a lookbehind; a class's static block
    "css": ["@container", r"\dcq[whib]", "color-mix", "light-dark", "subgrid", "&", "text-wrap", r"@media[^{]*[<>]"],
}


def source(file):
    return re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)


@pytest.fixture
def oldest(open_page, server):
    tablet = open_page(Tablet, server.url, service_workers="block")
    removed = [name for name in NEWER_APIS if "checkVisibility" not in name]  # which the tests themselves use
    tablet.page.add_init_script("".join(f"delete {name};" for name in removed))

    def without_dvh(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("dvh", "unknown"))

    tablet.page.route("**/*.css", without_dvh)
    return tablet


def test_the_oldest_supported_tablet_signs_in_deals_and_takes_a_supervisors_pin(oldest, lite_room):
    oldest.enrol().key_in("101").take(TABLE)
    for seat in (1, 2):
        oldest.tap(seat, "Seat a new guest")
    oldest.tap("Seat 1 banks", "$500", 2, "$25", "No more bets", "9", "#undo", "#undo")
    oldest.key_in("201").idle()
    expect(oldest.find("No more bets")).to_be_visible()
    oldest.tap("No more bets", "9", result(2, "win")).says("Seat 2: PAY $25").fits("oldest-tablet").tap(
        "Close the round"
    )
    assert oldest.page.evaluate("document.body.offsetHeight === innerHeight")
    assert len(lite_room.entries("round.settled")) == 1


def test_the_oldest_supported_browser_follows_the_floor(oldest, lite_room):
    oldest.sign_in_with_password("201").page.wait_for_selector("#live")
    lite_room.dealer("102")
    expect(oldest.page.locator("#live")).to_contain_text("Sample Dealer B")
    expect(oldest.page.locator("#too-old")).to_have_count(0)


@pytest.mark.parametrize(
    "removal",
    [
        "delete HTMLElement.prototype.inert",
        "delete HTMLDialogElement.prototype.showModal",
        "CSS.supports = () => false",
    ],
)
def test_an_older_browser_says_so_and_shows_no_table(open_page, server, removal):
    tablet = open_page(Tablet, server.url)
    tablet.page.add_init_script(removal)
    tablet.enrol()
    expect(tablet.page.locator("#too-old")).to_contain_text("too old to deal on")
    tablet.look("too-old-warning").key_in("101").page.get_by_role("button", name=f"Table {TABLE} ").tap()
    expect(tablet.page.locator("h1")).to_have_text("This browser is too old")
    oldest_supported = tablet.look("too-old").page.locator("li").all_text_contents()
    assert len(oldest_supported) == 3
    assert [each for each in oldest_supported if each not in doc("deploying")] == []


def test_the_script_that_says_so_has_no_syntax_newer_than_es5():
    assert re.findall(r"=>|`|\?[.?]|\.\.\.|\b(?:const|let|class|async|import)\b", source(STATIC / "browser.js")) == []


def test_no_script_or_style_uses_what_the_oldest_supported_browsers_lack():
    names = [name.rpartition(".prototype")[2] for name in NEWER_APIS if not name.endswith(HANDLED)]
    patterns = {"js": [*map(re.escape, names), *NEWER_SYNTAX["js"]], "css": NEWER_SYNTAX["css"]}
    found = [
        (file.name, pattern)
        for ending, newer in patterns.items()
        for file in STATIC.glob(f"*.{ending}")
        for pattern in newer
        if re.search(pattern, source(file))
    ]
    assert found == []
