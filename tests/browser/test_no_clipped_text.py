"""Every kind of screen, of each game and in each language, fits at both sizes of tablet."""

import re
from urllib.parse import urlsplit

import pytest

from dealerassist.demo import california, house_room
from dealerassist.languages.offered import LANGUAGES
from tests.support import screen_walk
from tests.support.client import Client
from tests.support.clipped_text import clipped_screens, clipped_text

pytestmark = pytest.mark.slow
ADDRESS = "http://127.0.0.1:1"  # nothing is sent there: the app's test client answers every request
TABLES = ("1", "5", "6", "7", "12", "13", "14", "15", "22", "23", "24")  # one of each game
_SHAPE = re.compile(r'<h1>(.*?)</h1>|class="(for-.*?)"')


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    yield from screen_walk.both_sample_rooms(tmp_path_factory)


class Drawings:
    """One of each kind of screen, in every language."""

    def __init__(self):
        self.by_language = {tag: {} for tag in LANGUAGES}
        self._shapes = set()

    def look(self, client, path):
        english = client.get(path).text
        shape = re.sub(r"[\d$,.]+", "", str(_SHAPE.findall(english))), re.sub(r"=[^&]*", "", path)
        if shape not in self._shapes:
            self._shapes.add(shape)
            for tag, screens in self.by_language.items():
                screens[f"{len(screens)} {path}"] = client.get(path, headers={"Accept-Language": tag}).text
        return english


def page_in(tag, chromium, client):
    """A tab whose requests this client answers, in that language. It runs no script."""

    def answer(route):
        served = client.get(urlsplit(route.request.url).path, headers={"Accept-Language": tag})
        body = b"" if route.request.url.endswith(".js") else served.data
        route.fulfill(body=body, content_type=served.content_type)

    page = chromium.new_page()
    page.route("**/*", answer)
    return page


def faults_in(chromium, client, drawings, frame, pages=()):
    """`frame` is a page that has a screen, for its styles."""
    faults = []
    for tag, screens in drawings.by_language.items():
        page = page_in(tag, chromium, client)
        page.goto(ADDRESS + frame)
        assert page.get_attribute("html", "lang") == tag
        faults += [f"{tag}: {fault}" for fault in clipped_screens(page, screens)]
        for path in pages:
            page.goto(ADDRESS + path)
            faults += [f"{tag}: {path}: {fault}" for fault in clipped_text(page)]
        page.close()
    return faults


@pytest.mark.parametrize(
    ("kind", "table_id"),
    [
        *(pytest.param(california, table, id=f"california-{table}") for table in TABLES),
        pytest.param(house_room, "2", id="house-2"),
    ],
)
def test_a_live_table(rooms, chromium, kind, table_id):
    room, app = rooms[kind]
    drawings = Drawings()
    client = screen_walk.walk_a_table(room, app, table_id, 2, drawings.look)
    faults = faults_in(chromium, client, drawings, f"/tables/{table_id}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("table_id", ["1", "22", "23", "24"])
def test_practice(rooms, chromium, table_id):
    room, app = rooms[california]
    client, rules, drawings = Client(app, room.token("102").token), room.table(table_id).rules, Drawings()
    for path in screen_walk.practice_screens(rules, table_id):
        drawings.look(client, path)
    pages = [page for page in screen_walk.practice_pages(rules, table_id) if table_id == "1"]
    faults = faults_in(chromium, client, drawings, f"/practice/{table_id}/table/guided/1", pages)
    assert not faults, "\n".join(faults)
