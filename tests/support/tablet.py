"""A dealer's tablet in Chromium. It taps as a finger does, and counts."""

import os
import re
import time
from functools import cached_property
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.room import PEOPLE

SIZES = [(1024, 768), (1280, 800), (800, 1280)]
PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}
# A second touch in the same place too soon is a bounce: see web/static/touch.js.
_PAST_A_BOUNCE = 0.46
_PAST_A_FINAL_BOUNCE = 1.05
_FINGER_DOWN = 0.06

# Playwright finds the buttons in one call and measures them in the next. A redraw in between replaces them all.
_MEASURE = """(buttons) => {
  const box = buttons.map((button) => button.getBoundingClientRect()).find((box) => box.width);
  return {
    middle: box && { x: box.x + box.width / 2, y: box.y + box.height / 2 },
    redrawn: buttons.some((button) => !button.isConnected),
  };
}"""

_LAYOUT_FAULTS = """() => {
  const faults = [], root = document.documentElement;
  if (root.scrollHeight > innerHeight || root.scrollWidth > innerWidth) faults.push("the page scrolls");
  const top = document.querySelector("dialog[open]") ?? document.body;
  for (const target of top.querySelectorAll("button, a, input")) {
    if (!target.checkVisibility({ checkVisibilityCSS: true }) || target.type === "hidden") continue;
    const box = target.getBoundingClientRect(), name = target.textContent.trim() || target.dataset.key;
    if (box.width < 47.9 || box.height < 47.9) faults.push(`${name} is ${box.width} by ${box.height}`);
    const over = document.elementFromPoint(box.x + box.width / 2, box.bottom - 8);
    if (!target.contains(over)) faults.push(`${name} is covered or off the screen`);
  }
  for (const box of document.querySelectorAll("#prompt, #panel, .told, .seat, .middle, #screen button")) {
    if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
      faults.push(`${box.id || box.className || box.textContent.trim()} overflows`);
  }
  return faults;
}"""


def result(seat, word):
    """The selector of one of a seat's own result buttons."""
    return f'[data-key="read:{seat}:{word}"]'


class Browser:
    def __init__(self, page, url, faults):
        self.page, self.url, self._faults = page, url, faults

    def look(self, name):
        """No sideways scroll, and no serious finding by axe. Set SCREENSHOTS to a folder to see the page.

        A page of the floor or the office is also tried on a phone and a desktop, each light and dark.
        """
        size = self.page.viewport_size
        if not self.page.locator("link[href$='office.css']").count():
            self._inspect(f"{name}-{size['width']}")
            return self
        self._check_width(name)
        for viewport in (PHONE, DESKTOP):
            self.resize(viewport)
            for theme in ("dark", "light"):
                self.page.emulate_media(color_scheme=theme)
                # Only the colours differ in the dark.
                self._inspect(f"{name}-{viewport['width']}-{theme}", "color-contrast" if theme == "dark" else None)
        return self.resize(size)

    def resize(self, viewport):
        self.page.set_viewport_size(viewport)
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        return self

    def _inspect(self, name, only_rule=None):
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
        options = {"resultTypes": ["violations"]} | ({"runOnly": [only_rule]} if only_rule else {})
        violations = Axe().run(self.page, options=options).response["violations"]
        serious = [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
        self._faults += [f"{name}: {finding}" for finding in serious]
        self._check_width(name)

    def _check_width(self, name):
        if self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            self._faults.append(f"{name} scrolls sideways")

    def go_to(self, name):
        """A page in the menu, which a narrow screen opens first."""
        self.page.locator("#menu").wait_for(state="attached")
        self.page.wait_for_load_state()
        if (menu := self.page.get_by_role("button", name="Menu", exact=True)).is_visible():
            menu.click()
        return self.click(name, role="link")

    def click(self, name, role=None):
        """A link, a button or a fold, by the start of its name."""
        named = {"name": re.compile(f"^{re.escape(name)}" + ("$" if role else r"(\s|$)"))}
        found = self.page.get_by_role(role or "link", **named)
        if not role:
            found = found.or_(self.page.get_by_role("button", **named)).or_(
                self.page.locator("summary").get_by_text(name, exact=True)
            )
        found.first.click()
        self.page.wait_for_function(
            "() => !document.querySelector('form[aria-busy]') || document.querySelector('dialog[open]')"
        )
        self.page.wait_for_load_state()
        return self

    def fill(self, boxes):
        for label, text in boxes.items():
            self.page.get_by_label(re.compile(rf"^\s*{re.escape(label)}")).locator("visible=true").first.fill(text)
        return self

    def sign(self, badge, pin=None):
        return self.fill({"Their badge": badge, "Their PIN": pin or PEOPLE[badge].secrets.pin})

    def secret(self, name):
        shown = self.page.locator(f"#secrets dt:text-is('{name}') + dd").text_content()
        with self.page.expect_navigation():
            self.click("Done")
        return shown

    def printed_pages(self):
        return len(re.findall(rb"/Type\s*/Page\b", self.page.pdf(format="Letter")))

    def sign_in_with_password(self, badge, password=None):
        self.page.goto(f"{self.url}/login?with=password")
        self.page.get_by_label("Badge number").fill(badge)
        self.page.get_by_label("Password").fill(password or PEOPLE[badge].secrets.password)
        self.page.get_by_role("button", name="Sign in").click()
        return self


class Tablet(Browser):
    taps = 0
    waits = 0  # how many of `hurry`'s targets were not on the screen when their moment came
    _last_touch = (0.0, {"x": 0, "y": 0})  # when, and where

    def enrol(self):
        self.page.goto(self.url)
        self.page.get_by_role("button", name="sample tablet").tap()
        return self

    def key_in(self, badge, pin=None):
        return self.key_boxes(badge, pin or PEOPLE[badge].secrets.pin)

    def key_boxes(self, *boxes):
        self.page.locator(".pin .keypad").wait_for()
        self.page.wait_for_load_state()  # so that the keypad's script has run
        for key in (key for digits in boxes for key in (*digits, "Enter")):
            self.page.locator(f'.pin [data-digit="{key}"]').tap()
        return self

    def take(self, table):
        self.page.get_by_role("button", name=f"Table {table} ").tap()
        self.page.wait_for_selector("#screen")
        self.page.wait_for_load_state()
        return self

    def take_over(self, table):
        self.page.get_by_text(f"Table {table}", exact=True).tap()
        self.page.get_by_role("button", name=f"Take over table {table}").tap()
        return self

    def tap(self, *targets):
        """Each is a seat's number, a CSS selector, or a button's exact label."""
        for target in targets:
            button = self.find(target).first
            button.wait_for()
            self.page.wait_for_load_state()
            place = self.place_of(target)
            self._outlast_a_bounce(place, is_final=button.get_attribute("data-final") is not None)
            button.tap()
            self._last_touch = (time.monotonic(), place)
            self.taps += 1
            self.idle()
        return self

    def _outlast_a_bounce(self, place, is_final):
        when, where = self._last_touch
        if abs(place["x"] - where["x"]) < 30 and abs(place["y"] - where["y"]) < 30:
            self._pause_until(when + (_PAST_A_FINAL_BOUNCE if is_final else _PAST_A_BOUNCE))

    def _pause_until(self, moment):
        self.page.wait_for_timeout(max(0, moment - time.monotonic()) * 1000)

    @cached_property
    def _devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def delay_network(self, milliseconds):
        """Each request that this page makes takes at least this long."""
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        self._devtools.send("Network.enable")
        self._devtools.send("Network.emulateNetworkConditions", {"latency": milliseconds, **unlimited})
        return self

    def place_of(self, target):
        """The middle of a target, once it is on the screen."""
        while True:
            measured = self.find(target).evaluate_all(_MEASURE)
            if measured["middle"]:
                return measured["middle"]
            if not measured["redrawn"]:
                self.waits += 1
                self.find(target).locator("visible=true").first.wait_for()

    def finger_down(self, place, at=None):
        """`at` is the time that the page is told, in seconds since 1970."""
        touch = {"type": "touchStart", "touchPoints": [place], "timestamp": at or time.time()}
        self._devtools.send("Input.dispatchTouchEvent", touch)
        self._last_touch = (time.monotonic(), place)
        return self

    def finger_up(self):
        self._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self

    def hurry(self, *targets, per_second=4):
        """Touches each target at a steady rate, without waiting for any answer. Call `idle` to wait for them all.

        Like a dealer, it waits only for a target that is not on the screen at all, and counts that in `waits`.
        """
        next_touch = self._last_touch[0] + 1 / per_second
        for target in targets:
            self._pause_until(next_touch)
            place = self.place_of(target)
            touched_at = time.monotonic()
            self.finger_down(place)
            self._pause_until(touched_at + _FINGER_DOWN)
            self.finger_up()
            self.taps += 1
            next_touch = touched_at + 1 / per_second
        return self

    def find(self, target):
        if isinstance(target, int):
            return self.page.locator(f"#seat-{target}")
        if target[0] in "#[.":
            return self.page.locator(target)
        return self.page.locator(":is(#panel, footer) button:visible").filter(
            has=self.page.locator(f'b:text-is("{target}")')
        )

    def chips(self, *dollars):
        return self.tap(*(f'[data-chip="{amount * 100}"]' for amount in dollars))

    def digits(self, text):
        return self.tap(*(f'#panel [data-digit="{digit}"]' for digit in text))

    def pieces(self, text):
        return self.tap(*(f'[data-key^="piece:{piece}."], [data-key="piece:{piece}"]' for piece in text.split()))

    def idle(self):
        self.page.wait_for_function(
            "() => !document.querySelector('[aria-busy]') || document.querySelector('dialog[open]')"
        )
        return self

    def wait_for_the_service_worker(self):
        """Until then, a reload with no connection gets the browser's own error."""
        self.page.evaluate("void navigator.serviceWorker.ready.then(() => (window.ready = true))")
        self.page.wait_for_function("() => window.ready")
        self.page.reload()
        assert self.page.evaluate("navigator.serviceWorker.controller !== null")
        return self

    def open(self, focus):
        """Loads the table's page with this query, such as `panel=pick&seat=2`."""
        self.page.goto(f"{self.page.url.partition('?')[0]}?{focus}")
        return self.idle()

    def says(self, line, detail=""):
        expect(self.page.locator("#prompt h1")).to_have_text(line)
        expect(self.page.locator("#prompt p")).to_contain_text(detail)
        return self

    def fits(self, name):
        return self.is_laid_out(name).look(name)

    def is_laid_out(self, name):
        """At each tablet's size: no scrolling, nothing cut off, and every target large enough."""
        for width, height in (*SIZES[1:], SIZES[0]):
            self.resize({"width": width, "height": height})
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder) / f"{name}-{width}.png")
            self._faults += [f"{name} at {width}: {fault}" for fault in self.page.evaluate(_LAYOUT_FAULTS)]
        return self
