"""Pages are drawn in a pseudo-language that has no ASCII letters, so any English word on one was never marked."""

import re
from functools import partial
from html.parser import HTMLParser
from random import Random
from urllib.parse import parse_qs

import pytest

from dealerassist.demo import california, house_room, sample
from dealerassist.demo.player import Player
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.demo.simulation import Sender
from dealerassist.rules.poker import game_file
from dealerassist.service import decision_context
from dealerassist.store.database import Database
from dealerassist.table.banked.state import BankedTable
from dealerassist.web.auth import TABLET_COOKIE
from tests.support.client import Client, app_for
from tests.support.pseudo_language import is_pseudo, speak_pseudo
from tests.support.room import Room, quick_service

ROUNDS = 3
MOST_NEW_PANELS = 40  # that are opened from one screen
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
        self.faults, self.links, self.step = set(), [], None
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
        self.step = given.get("data-step", self.step)
        if given.get("data-focus") and "data-command" not in given:
            self.links.append(given["data-focus"].replace("$entry", "1001"))

    def handle_endtag(self, tag):
        if tag == self._untranslated_tag:
            self._untranslated_tag = None

    def handle_data(self, text):
        if not self._untranslated_tag and re.search(r"[A-Za-z]{2}", _NOT_OURS.sub("", text)):
            self.faults.add(" ".join(text.split()))


class Reader:
    """Looks at a table's screen, and opens each kind of panel that it has not yet seen at that step."""

    def __init__(self, client, table_id):
        self.client, self.table_id = client, table_id
        self.faults, self.seen = set(), set()

    def read(self, path):
        answer = self.client.get(path, headers=VIETNAMESE)
        assert answer.status_code == 200, (path, answer.text)
        page = Page(answer.text)
        self.faults |= page.faults
        return page

    def look_around(self):
        waiting = [""]
        for _ in range(MOST_NEW_PANELS):
            if not waiting:
                return
            page = self.read(f"/tables/{self.table_id}/screen?{waiting.pop(0)}")
            for link in page.links:
                query = parse_qs(link)
                kind = page.step, *query.get("panel", ()), *sorted(query)
                if kind not in self.seen and "language" not in query:
                    self.seen.add(kind)
                    waiting.append(link)


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    made = {}
    for kind in (california, house_room):
        made[kind] = Room(quick_service(Database(tmp_path_factory.mktemp("room") / "data")))
        kind.create(made[kind].service)
    yield {kind: (room, app_for(room)) for kind, room in made.items()}
    for room in made.values():
        room.database.close()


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
def test_a_tables_screens_and_rule_card(rooms, kind, table_id):
    room, app = rooms[kind]
    issued = room.token("101")
    reader, sender = Reader(Client(app, issued.token), table_id), Sender(room.service, issued.actor, table_id)

    def send(command, **more):
        after = sender.send(command, **more)
        reader.look_around()
        return after

    table = sender.take()
    reader.look_around()
    with room.database.read() as conn:
        context = partial(decision_context.context, room.service, conn, issued.actor)
        plays = Player if isinstance(table, BankedTable) else PokerPlayer
        player = plays(table, context, send, list(range(1, 21)), Random(table_id))
        for _ in range(ROUNDS):
            player.settle_a_round()
    for path in (f"/tables/{table_id}", f"/tables/{table_id}/rule-card"):
        reader.read(path)
    assert len(reader.seen) > 5
    assert not reader.faults, "\n".join(sorted(reader.faults))


def test_the_rule_card_of_each_pot_game(rooms):
    room, app = rooms[california]
    reader = Reader(Client(app, room.token("101").token), "13")
    for game in game_file.IDS:
        reader.read(f"/tables/13/rule-card?game={game}")
    assert not reader.faults, "\n".join(sorted(reader.faults))


def test_signing_in_and_choosing_a_table(rooms):
    room, app = rooms[california]
    reader = Reader(Client(app, room.token("102").token), None)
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
