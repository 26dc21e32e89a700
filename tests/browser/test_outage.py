"""A page that was loaded during an outage comes back by itself."""

import pytest
from playwright.sync_api import expect

from tests.deploy.parts import nginx, serve_as_the_unit_does
from tests.support import machine
from tests.support.room import TABLE
from tests.support.tablet import Tablet

pytestmark = pytest.mark.slow

SOON = {"timeout": 30_000}
LIVE_SCREEN = "#screen[data-url]"  # and not the offline page's copy


@pytest.fixture
def behind_nginx(lite_room, tmp_path):
    env = machine.environment(lite_room.database.folder)
    with machine.Server(env, *serve_as_the_unit_does()) as server, nginx(tmp_path, server.port) as port:
        yield server, f"https://127.0.0.1:{port}"


def every_page_comes_back(tablet, server):
    """The tablet is at its table, and signed in as a supervisor, who may see the floor too."""
    table = tablet.page
    pages = {path: table.context.new_page() for path in ("/", "/login", "/floor")}
    server.kill()
    table.reload()
    for path, page in pages.items():
        page.goto(tablet.url + path)
    for page in (table, *pages.values()):
        expect(page.locator("h1")).to_have_text("No connection")
    server.start()
    for page, part in [
        (table, LIVE_SCREEN),
        (pages["/"], LIVE_SCREEN),
        (pages["/login"], ".pin"),
        (pages["/floor"], "#live"),
    ]:
        expect(page.locator(part).first).to_be_visible(**SOON)
    table.wait_for_load_state()
    tablet.tap(1, "Seat a new guest")
    expect(tablet.find(1)).to_contain_text("Guest")


@pytest.mark.parametrize("service_workers", ["allow", "block"])
def test_every_page_comes_back_behind_nginx(open_page, behind_nginx, service_workers):
    server, url = behind_nginx
    tablet = open_page(Tablet, url, service_workers=service_workers)
    tablet.enrol().key_in("201").click("Deal").take(TABLE)
    if service_workers == "allow":
        tablet.wait_for_the_service_worker()
    every_page_comes_back(tablet, server)


def test_every_page_comes_back_with_no_proxy(new_tablet, server):
    tablet = new_tablet().key_in("201").click("Deal").take(TABLE)
    tablet.wait_for_the_service_worker()
    every_page_comes_back(tablet, server)


def test_a_form_sent_while_the_app_is_down_leads_back_to_the_start(open_page, behind_nginx):
    server, url = behind_nginx
    tablet = open_page(Tablet, url).enrol().key_in("101")
    button = tablet.page.get_by_role("button", name=f"Table {TABLE} ")
    button.wait_for()
    server.kill()
    button.tap()
    expect(tablet.page.locator("h1")).to_have_text("No connection")
    server.start()
    expect(button).to_be_visible(**SOON)


def test_the_service_worker_covers_another_proxys_error_page(open_page, lite_room, tmp_path):
    stock_pages = {"error_page 502 503 504": "error_page 503"}
    server = machine.Server(machine.environment(lite_room.database.folder), *serve_as_the_unit_does())
    with server, nginx(tmp_path, server.port, stock_pages) as port:
        tablet = open_page(Tablet, f"https://127.0.0.1:{port}")
        tablet.enrol().key_in("101").take(TABLE).wait_for_the_service_worker()
        server.kill()
        tablet.page.reload()
        expect(tablet.page.locator("h1")).to_have_text("No connection")
        server.start()
        expect(tablet.page.locator(LIVE_SCREEN)).to_be_visible(**SOON)


def test_the_apps_own_page_for_a_failed_database_comes_back(tablet, lite_room):
    tablet.wait_for_the_service_worker()
    with lite_room.database.write() as conn:
        conn.exec_driver_sql("ALTER TABLE login RENAME TO login_away")
    assert tablet.page.goto(tablet.url).status == 503
    expect(tablet.page.locator("main")).to_contain_text("trying again by itself")
    with lite_room.database.write() as conn:
        conn.exec_driver_sql("ALTER TABLE login_away RENAME TO login")
    expect(tablet.page.locator(LIVE_SCREEN)).to_be_visible(**SOON)


def test_a_table_taken_while_the_database_is_busy_leads_back_to_the_start(new_tablet, lite_room):
    tablet = new_tablet().key_in("101")
    button = tablet.page.get_by_role("button", name=f"Table {TABLE} ")
    button.wait_for()
    with lite_room.database.write():
        button.tap(**SOON)
        expect(tablet.page.locator("h1")).to_have_text("Service Unavailable", **SOON)
    expect(button).to_be_visible(**SOON)


def test_a_table_whose_script_did_not_arrive_loads_again(tablet):
    tablet.page.context.route("**/static/wire.js", lambda route: route.fulfill(status=503), times=1)
    with tablet.page.expect_response(lambda response: response.url.endswith("wire.js") and response.status != 503):
        tablet.page.reload()
    tablet.page.wait_for_load_state()
    tablet.tap(1, "Seat a new guest")
    expect(tablet.find(1)).to_contain_text("Guest")
