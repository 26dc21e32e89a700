"""From a finger leaving a button to the answer being painted in Chromium, against a page that does the least it can.

That page posts to the baseline, and swaps in the very screen that our server drew for the same tap.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import NamedTuple
from uuid import uuid4

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import baselines, seating, servers
from benchmarks.measure import Figure, at_most
from benchmarks.scripts import RULES, Tap, scripts
from dealerassist.web.auth import LOGIN_COOKIE

TAPS_A_TABLE = 14
# In seconds. A tablet takes a quicker second touch in the same place for a bounce: see web/static/touch.js.
FINGER_DOWN, PAUSE, PAUSE_BEFORE_A_FINAL_BUTTON = 0.06, 0.45, 1.0
FRAME = 1 / 60

# A task that is queued in an animation frame runs once that frame has been painted.
_START_THE_STOPWATCH = """() => {
  window.stopwatch = new Promise((stop) => {
    let liftedAt = null;
    addEventListener("pointerup", (event) => (liftedAt = event.timeStamp), { capture: true, once: true });
    const afterPaint = new MessageChannel();
    afterPaint.port1.onmessage = () => stop(liftedAt && performance.now() - liftedAt);
    const swapped = new MutationObserver(() => {
      swapped.disconnect();
      requestAnimationFrame(() => afterPaint.port2.postMessage(null));
    });
    swapped.observe(document.getElementById("screen"), { childList: true });
    setTimeout(stop, 10_000, null);
  });
}"""
_FIND_THE_BUTTON = """([name, json]) => {
  const { version, ...body } = JSON.parse(json);
  const inOrder = (fields) => JSON.stringify(Object.entries(fields).sort());
  const button = [...document.querySelectorAll(`#screen button[data-command="${name}"]:not([data-signed])`)].find(
    (each) => each.offsetParent && inOrder(JSON.parse(each.dataset.body)) === inOrder(body),
  );
  if (!button) return null;
  const { x, y, width, height } = button.getBoundingClientRect();
  return [{ x: x + width / 2, y: y + height / 2 }, "final" in button.dataset];
}"""


class Touch(NamedTuple):
    point: dict[str, float]
    is_final: bool
    before: str  # the screen's HTML
    after: str
    milliseconds: float


def run() -> Iterator[Figure]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        raise SystemExit("This benchmark needs Chromium on PATH, or named by CHROMIUM.")
    ours, theirs = list[float](), list[float]()
    with servers.scratch() as folder, sync_playwright() as playwright:
        room = seating.new_room(folder / "ours")
        baselines.create(folder / "baseline", None, room)
        with (
            servers.ours(folder / "ours") as server,
            servers.rival("baseline", folder / "baseline") as bare,
            closing(playwright.chromium.launch(executable_path=program)) as browser,
        ):
            servers.take_turns(server, bare)
            for place in room.places[: len(RULES)]:  # one table of each kind
                with server.turn(), closing(_new_tablet(browser)) as page:
                    touches = _play(page, server, place)
                with bare.turn(), closing(_new_tablet(browser)) as page:
                    theirs += _replay(page, bare, folder / "baseline", touches)[1:]
                ours += [touch.milliseconds for touch in touches[1:]]  # the first warms the page up
    # Means, because each time is rounded up to a frame, and so a median would jump from one frame to the next.
    note = f"{_described(ours)} against {_described(theirs)}, over {len(ours)} taps"
    yield at_most("Finger to painted answer in Chromium, to a bare page's", mean(ours) / mean(theirs), 1.5, note)


def _described(times: list[float]) -> str:
    return f"{mean(times):.1f} ms (median {median(times):.1f}; slowest {max(times):.1f})"


def _new_tablet(browser: Browser) -> Page:
    return browser.new_page(viewport={"width": 1024, "height": 768}, has_touch=True)


def _play(page: Page, server: servers.Server, place: seating.Place) -> list[Touch]:
    """The table's script. A command that has a button on the screen is tapped, and any other goes by the API."""
    page.context.add_cookies([{"name": LOGIN_COOKIE, "value": place.token, "url": server.url}])
    page.goto(f"{server.url}/tables/{place.table}")
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.reload()  # so that the service worker sees its requests, as on a tablet that has been used before
    script, touches = iter(scripts()[place.script][place.played :]), list[Touch]()
    while len(touches) <= TAPS_A_TABLE:
        tap = next(script)
        page.wait_for_selector("#screen:not([aria-busy])")
        if button := page.evaluate(_FIND_THE_BUTTON, [tap.name, tap.body.decode()]):
            before = page.inner_html("#screen")
            milliseconds = _timed_touch(page, *button)
            touches.append(Touch(*button, before, page.inner_html("#screen"), milliseconds))
        else:
            _send(page, server, place, tap)
        page.wait_for_selector(f'#screen > header[data-version="{tap.after.version}"]')
    return touches


def _send(page: Page, server: servers.Server, place: seating.Place, tap: Tap) -> None:
    url = f"{server.url}/api/v1/tables/{place.table}/commands/{tap.name}"
    headers = {"Authorization": f"Bearer {place.token}", "Idempotency-Key": str(uuid4())}
    page.request.post(url, data=tap.body, headers=headers, fail_on_status_code=True)
    page.evaluate("dispatchEvent(new Event('online'))")  # which makes the tablet poll at once


def _replay(page: Page, bare: servers.Server, folder: Path, touches: list[Touch]) -> list[float]:
    page.goto(f"{bare.url}/page")
    times = []
    for touch in touches:
        (folder / baselines.NEXT_SCREEN).write_text(touch.after, encoding="utf-8")
        page.evaluate("(html) => { document.getElementById('screen').innerHTML = html; }", touch.before)
        times.append(_timed_touch(page, touch.point, touch.is_final))
    return times


def _timed_touch(page: Page, point: dict[str, float], is_final: bool) -> float:
    devtools = page.context.new_cdp_session(page)
    time.sleep(PAUSE_BEFORE_A_FINAL_BUTTON if is_final else PAUSE)
    page.evaluate(_START_THE_STOPWATCH)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    time.sleep(FINGER_DOWN + Random().uniform(0, FRAME))  # so that it lifts at any moment of a frame
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    milliseconds = page.evaluate("stopwatch")
    devtools.detach()
    if milliseconds is None:
        raise RuntimeError(f"A touch at {point} was not answered, at {page.url}.")
    return float(milliseconds)
