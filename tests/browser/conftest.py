import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import machine
from tests.support.room import TABLE
from tests.support.tablet import PHONE, Browser, Tablet

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The tests of nginx make their own certificate. Playwright's `ignore_https_errors` does not cover a service worker.
_OWN_CERTIFICATE = ["--ignore-certificate-errors"]


@pytest.fixture(scope="session")
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        machine.missing("Chromium is not on PATH, and CHROMIUM does not name it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET + _OWN_CERTIFICATE)
        yield browser
        browser.close()


@pytest.fixture
def server(lite_room):
    with machine.Server(machine.environment(lite_room.database.folder)) as server:
        yield server


@pytest.fixture
def open_page(chromium):
    """Every test also shows that no page asks another host, breaks its policy, throws, or looks wrong."""
    contexts, faults = [], []

    def open_page(kind, url, **options):
        context = chromium.new_context(**{"viewport": {"width": 1024, "height": 768}, "has_touch": True} | options)
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return kind(page, url, faults)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture
def new_tablet(open_page, server):
    return lambda: open_page(Tablet, server.url).enrol()


@pytest.fixture
def desk(open_page, server):
    return open_page(Browser, server.url)


@pytest.fixture
def phone(open_page, server):
    return open_page(Browser, server.url, viewport=PHONE)


@pytest.fixture
def tablet(new_tablet):
    """Dealer 101, at the empty table."""
    return new_tablet().key_in("101").take(TABLE)
