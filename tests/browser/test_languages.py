"""A live round in each language, at both sizes of tablet. Buttons are found by what they do, not by their words."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dealerassist.languages.catalogs import catalog
from dealerassist.languages.offered import LANGUAGES
from tests.support.clipped_text import TABLET_SIZES, clipped_text
from tests.support.room import TABLE
from tests.support.tablet import result

pytestmark = pytest.mark.slow
each_language = pytest.mark.parametrize("tag", LANGUAGES)


class Proofreader:
    def __init__(self, tablet, tag):
        self.page, self.tag, self.faults = tablet.page, tag, []

    def __call__(self, name):
        self.page.wait_for_load_state()
        expect(self.page.locator("html")).to_have_attribute("lang", self.tag)
        self.faults += [f"{name}: {fault}" for fault in clipped_text(self.page)]
        if folder := os.environ.get("SCREENSHOTS"):
            for width, height in TABLET_SIZES:
                self.page.set_viewport_size({"width": width, "height": height})
                self.page.screenshot(path=Path(folder) / f"{self.tag}-{name}-{width}.png")


def sign_in(new_tablet, tag, table):
    tablet = new_tablet()
    proofread = Proofreader(tablet, tag)
    with tablet.page.expect_navigation():
        tablet.page.get_by_role("link", name=LANGUAGES[tag].own_name).tap()
    proofread("sign-in")
    take = tablet.key_in("101").page.locator(f'form[action="/tables/{table}/take"] button')
    take.wait_for()
    proofread("tables")
    take.tap()
    tablet.page.wait_for_selector("#screen:not(.starting)")
    return tablet.idle(), proofread


def another_than(tag):
    return "zh-TW" if tag == "es" else "es"


@each_language
def test_a_round_of_tiles(new_tablet, lite_room, tag):
    dealer = lite_room.dealer("102")
    for seat in (1, 2, 3):
        dealer.do("sit", seat=seat, patron=seat)
    dealer.do("release")
    tablet, proofread = sign_in(new_tablet, tag, TABLE)
    for name, targets in (
        ("sit", [4]),
        ("offer", ['[data-command="sit"]']),
        ("stake", ['[data-command="accept-bank"]']),
        ("pad", ["$500", 2]),
        ("collection", ["$25", 3, "$40", 4, "$20"]),
        ("dice", ['[data-command="no-more-bets"]']),
        ("first-stack", ["9"]),
        ("picker", ["#repeat"]),
    ):
        tablet.tap(*targets)
        proofread(name)
    tablet.pieces("5-5 4-6 1-4 2-2").pieces("6-6 6-6 1-1 3-6")
    proofread("reason")

    prompt = tablet.find("#prompt").inner_text()
    tablet.tap(f'[data-key="language:{another_than(tag)}"]')
    expect(tablet.find(".reason")).to_have_attribute("lang", another_than(tag))
    assert tablet.find("#prompt").inner_text() == prompt
    proofread("players-reason")

    tablet.tap(result(2, "lose"), result(3, "push"))
    proofread("settled")
    tablet.tap("#main")
    proofread("next-round")
    assert lite_room.entries("round.settled")[-1].data["ruling"]["banks"] == [{"net": 500}]
    expect(tablet.find("#saved")).to_have_text(catalog(tag, lite_room.database.folder).gettext("✓ Saved"))
    tablet.tap("#more")
    proofread("more")
    with tablet.page.expect_navigation():
        tablet.find('[href*="rule-card"]').tap()
    proofread("rule-card")
    assert not proofread.faults, "\n".join(proofread.faults)


@each_language
def test_a_hand_of_poker(new_tablet, lite_room, tag):
    dealer = lite_room.dealer("102", "12")
    for seat in (1, 2, 3):
        dealer.do("sit", seat=seat, patron=seat)
    for seat, amount, hand in ((1, 1000, "Ah 3h Js Ts"), (2, 3000, "Qc 7c Kd 9d"), (3, 3000, "Ad 3d 9s 9c")):
        dealer.do("put-in", seat=seat, amount=amount)
        dealer.do("show", seat=seat, hand=hand)
    dealer.do("board", cards="2d 5c 7h Qs Qd")
    dealer.do("release")
    tablet, proofread = sign_in(new_tablet, tag, "12")
    proofread("poker-pots")
    tablet.tap("#main")
    proofread("poker-awards")
    tablet.tap(f'[data-key="language:{another_than(tag)}"]')
    expect(tablet.find(".in-a-language")).to_have_attribute("lang", another_than(tag))
    proofread("poker-players-awards")
    tablet.tap("#main")
    proofread("poker-next-hand")
    assert lite_room.entries("round.settled")
    assert not proofread.faults, "\n".join(proofread.faults)


def test_a_dealer_changes_language_at_the_table_and_gets_the_rooms_own_words(tablet, lite_room):
    corrections = lite_room.database.folder / "translations"
    corrections.mkdir()
    (corrections / "es.po").write_text('msgid "✓ Saved"\nmsgstr "✓ Anotado"\n', encoding="utf-8")
    tablet.tap("#more").find("#language").tap()
    tablet.page.wait_for_url("**/language")
    tablet.look("language").page.get_by_role("button", name="Español").tap()
    tablet.page.wait_for_selector("#screen:not(.starting)")
    expect(tablet.page.locator("html")).to_have_attribute("lang", "es")
    expect(tablet.find("#saved")).to_have_text("✓ Anotado")


def test_the_check_finds_text_that_is_cut_off_or_spills_out(chromium):
    page = chromium.new_page()
    page.set_content(
        """<p id="cut" style="width: 40px; overflow: hidden; white-space: nowrap">Much too wide</p>
        <button id="low" style="width: 60px; height: 20px">Far too many words for it</button><p>This fits</p>"""
    )
    faults = clipped_text(page)
    page.close()
    assert {fault.partition(", ")[2] for fault in faults} == {
        '"Much too wide" is too wide for cut',
        '"Far too many words for it" is too tall for low',
    }
