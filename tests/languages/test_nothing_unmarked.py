"""Pages are drawn in a pseudo-language that has no ASCII letters, so any English word on one was never marked."""

import re
from html.parser import HTMLParser

import pytest

from dealerassist.demo import california, house_room, sample
from dealerassist.rules.poker import game_file
from dealerassist.web.auth import TABLET_COOKIE
from tests.support import screen_walk
from tests.support.client import Client
from tests.support.pseudo_language import is_pseudo, speak_pseudo

ROUNDS = 3
VIETNAMESE = {"Accept-Language": "vi"}
# What a room has typed stays as it is, and so does the way that a card is written.
_NOT_OURS = re.compile(
    "|".join(
        [
            *(re.escape(name) for name, _, _ in sample.SCHEDULES),
            r"Wild Double Hand|Fortune Pai Gow|dealerassist|SAMPLE-[\w-]+|Test tablet",
            r"Sample(\s+[A-Z][\w-]*)*|Guest \d+",
            r"\b([2-9TJQKA][shdc]|Jk)\b",
        ]
    )
)
_READ_ALOUD = ("aria-label", "title", "placeholder", "alt", "data-about")
_FOR_PROGRAMS = ("data-key", "data-body", "data-focus", "data-english", "class", "id", "href", "action", "value")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults = set()
        self._untranslated_tag = None  # the element that is open, and is marked as not to be translated
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        if given.get("translate") == "no":
            self._untranslated_tag = tag
        for name in _READ_ALOUD:
            self.handle_data(given.get(name, ""))
        self.faults |= {
            f"{name} is translated: {given[name]}" for name in _FOR_PROGRAMS if is_pseudo(given.get(name, ""))
        }

    def handle_endtag(self, tag):
        if tag == self._untranslated_tag:
            self._untranslated_tag = None

    def handle_data(self, text):
        if not self._untranslated_tag and re.search(r"[A-Za-z]{2}", _NOT_OURS.sub("", text)):
            self.faults.add(" ".join(text.split()))


class Reader:
    def __init__(self, client=None):
        self.client, self.faults = client, set()

    def look(self, client, path):
        answer = client.get(path, headers=VIETNAMESE)
        assert answer.status_code == 200, (path, answer.text)
        self.faults |= Page(answer.text).faults
        return answer.text

    def read(self, path):
        self.look(self.client, path)


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    yield from screen_walk.both_sample_rooms(tmp_path_factory)


@pytest.fixture(autouse=True)
def in_pseudo(monkeypatch):
    speak_pseudo(monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "table_id"),
    [
        *(pytest.param(california, table, id=f"california-{table}") for table in california.SIMULATED),
        *(pytest.param(house_room, table, id=f"house-{table}") for table in house_room.TABLES),
    ],
)
def test_a_tables_screens_rule_card_and_practice(rooms, kind, table_id):
    room, app = rooms[kind]
    reader, rules = Reader(Client(app, room.token("102").token)), room.table(table_id).rules
    for path in (*screen_walk.practice_pages(rules, table_id), *screen_walk.practice_screens(rules, table_id)):
        reader.read(path)
    reader.client = screen_walk.walk_a_table(room, app, table_id, ROUNDS, reader.look)
    for path in (f"/tables/{table_id}", f"/tables/{table_id}/rule-card"):
        reader.read(path)
    assert not reader.faults, "\n".join(sorted(reader.faults))


def test_the_rule_card_of_each_pot_game(rooms):
    room, app = rooms[california]
    reader = Reader(Client(app, room.token("101").token))
    for game in game_file.IDS:
        reader.read(f"/tables/13/rule-card?game={game}")
    assert not reader.faults, "\n".join(sorted(reader.faults))


def test_signing_in_and_choosing_a_table(rooms):
    room, app = rooms[california]
    reader = Reader(Client(app, room.token("102").token))
    for path in ("/login", "/login?with=code", "/pin", "/offline", "/tables", "/language"):
        reader.read(path)
    reader.client.http.set_cookie(TABLET_COOKIE, room.tablet())
    for path in ("/login", "/login?with=password", "/pin"):
        reader.read(path)
    for path, boxes in (
        ("/login", {"badge": "101", "pin": "0000"}),
        ("/login", {"badge": "201", "password": "not the password"}),
        ("/login", {"badge": "101", "pin": "1111", "new_pin": "7305", "new_pin_again": "7306"}),
        ("/login", {"badge": "201", "password": "sample-supervisor", "new_password": "x", "pin_origin": "one-time"}),
        ("/pin", {"badge": "101", "pin": "1111", "new_pin": "1", "new_pin_again": "1"}),
        ("/enrol", {"code": "wrong"}),
        ("/tables/77/take", {"key": "a-key"}),
    ):
        refused = reader.client.post(path, data=boxes, headers=VIETNAMESE)
        assert refused.status_code in (400, 403, 404)
        reader.faults |= Page(refused.text).faults
    assert not reader.faults, "\n".join(sorted(reader.faults))


def test_english_on_a_page_is_found():
    page = Page('<p title="Seat 2">Sample Dealer A, Ks <b translate="no">English</b></p><i>Pay</i>')
    assert page.faults == {"Seat 2", "Pay"}
