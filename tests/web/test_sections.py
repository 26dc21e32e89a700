"""Sections, and what the floor shows of seats and dealers."""

import re

import pytest
from click.testing import CliRunner

from dealerassist.cli import main
from dealerassist.service import sections, verifying
from dealerassist.web.auth import LOGIN_COOKIE
from dealerassist.web.pages import floor_board
from tests.support.client import Client, app_for
from tests.support.evidence import SECOND
from tests.support.room import TABLE

PAI_GOW, CARDS, POKER = 1, 2, 3  # the sample room's


@pytest.fixture(autouse=True)
def _always_fresh(monkeypatch):
    monkeypatch.setattr(floor_board, "FRESH_SECONDS", -1)


def client(room, badge="201"):
    return Client(app_for(room), room.token(badge).token)


def listed(someone):
    return {each["name"]: each["tables"] for each in someone.get("/api/v1/sections").json["items"]}


def shown(page):
    return re.findall(r">Table (\w+)</a>", page.text)


def status(floor):
    return next(each for each in floor.get("/api/v1/floor").json["items"] if each["table"] == TABLE)


def test_a_table_is_in_one_section_at_most_and_the_log_alone_says_which(room):
    admin = client(room, "901")
    added = admin.post("/api/v1/sections", {"name": " High  limit", "tables": ["11", "4", "2", "4"]}).json
    admin.open("PATCH", f"/api/v1/sections/{CARDS}", json={"name": "Blackjack"})
    admin.open("DELETE", f"/api/v1/sections/{POKER}")
    expected = {"Pai Gow": ["1", "3", "9"], "Blackjack": ["5", "6", "7"], "High limit": ["2", "4", "11"]}
    assert listed(admin) == expected
    assert [each["table"] for each in admin.get(f"/api/v1/floor?section={added['id']}").json["items"]] == [
        "2",
        "4",
        "11",
    ]
    assert admin.get(f"/api/v1/floor?section={POKER}").status_code == 404
    assert {each.by for each in room.entries("section.set", "section.removed")[3:]} == {room.record("901").id}
    verifying.verify(room.service)
    verifying.rebuild(room.service)
    assert listed(admin) == expected


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"name": "poker"}, "already-exists"),
        ({"name": "New", "tables": ["1", "77"]}, "not-found"),
        ({"name": " "}, "bad-request"),
        ({"name": "New", "tables": ["1"] * 501}, "bad-request"),
    ],
)
def test_a_section_that_is_refused_takes_no_table(lite_room, body, code):
    admin = client(lite_room, "901")
    before = listed(admin)
    assert (admin.post("/api/v1/sections", body).json["code"], listed(admin)) == (code, before)


def test_nobody_takes_a_table_from_a_section_that_they_did_not_see_it_in(lite_room):
    admin = client(lite_room, "901")
    tag = admin.get("/api/v1/sections").headers["ETag"]
    sections.add(lite_room.service, None, "High limit", ["2"])
    refused = admin.open("PATCH", f"/api/v1/sections/{PAI_GOW}", json={"tables": ["2"]}, headers={"If-Match": tag})
    assert (refused.status_code, "“High limit” is now 2" in refused.json["detail"]) == (412, True)


def test_the_command_line_keeps_sections_and_approved_limits(lite_room):
    def run(*words):
        done = CliRunner().invoke(main, words, env={"DEALERASSIST_DATA": str(lite_room.database.folder)})
        assert done.exit_code == 0, done.output
        return done.output

    assert run("section", "add", "High limit", "4", "2") == "The section “High limit” has tables 2, 4.\n"
    run("section", "set", "high LIMIT", "--name", "Salon")
    run("section", "set", "cards", "5")
    run("section", "remove", "Poker")
    assert run("section", "list").split() == "Section Tables Pai Gow 1, 3, 9 Cards 5 Salon 2, 4".split()  # noqa: SIM905
    added = run("fee-schedule", "add", "New", "--player-fee", "1", "--limits", "25", "--limits", "5-50")
    assert added.endswith("approved for $5-$50, $25 in any game.\n")
    assert "approved for $5-$50, $25 in super-pan-nine" in run("fee-schedule", "set", "New", "--game", "super-pan-nine")
    assert "approved for" not in run("fee-schedule", "set", "New", "--limits", "none")


def test_each_supervisor_is_shown_the_sections_that_they_last_chose(lite_room):
    floor = client(lite_room)
    assert shown(floor.get(f"/floor?sections={CARDS}")) == shown(floor.get("/floor")) == ["5", "6", "7"]
    assert len(shown(floor.get("/floor?look=all"))) == 14
    assert len(shown(floor.get("/floor"))) == 3
    floor.http.set_cookie(LOGIN_COOKIE, lite_room.token("202").token)
    assert len(shown(floor.get("/floor"))) == 14
    assert len(shown(floor.get(f"/floor?sections={CARDS}-{POKER}"))) == 9
    for section in (CARDS, POKER):
        sections.remove(lite_room.service, None, section)
    assert len(shown(floor.get("/floor"))) == len(shown(floor.get(f"/floor/live?sections={CARDS}"))) == 14


def test_another_sections_play_changes_nothing_but_its_call_is_not_hidden(lite_room):
    floor, path = client(lite_room), f"/floor/live?sections={CARDS}"
    seen = {"If-None-Match": floor.get(path).headers["ETag"]}
    dealer = lite_room.dealer().short_bank_round()
    assert floor.get(path, headers=seen).status_code == 304
    dealer.do("call-floor")
    assert "1 other table needs attention" in floor.get(path, headers=seen).text


def test_the_passing_of_seconds_does_not_change_the_floors_tag(lite_room):
    """Not by a dealer's time, nor by each round in turn becoming an hour old."""
    floor, dealer = client(lite_room), lite_room.dealer(table="11")
    for seat in (1, 2):
        dealer.do("sit", seat=seat, patron=seat)
    for _ in range(20):
        dealer.do("close")
        lite_room.clock.advance(seconds=1)
    lite_room.clock.advance(minutes=59, seconds=35)
    tags = set()
    for _ in range(30):
        lite_room.clock.advance(seconds=1)
        tags.add(floor.get("/floor/live").headers["ETag"])
    assert len(tags) <= 2


def test_a_dealers_time_runs_from_when_they_took_the_open_table(room):
    floor, came = client(room), room.service.now()
    assert status(floor)["dealer_since"] is None
    dealer = room.dealer().short_bank_round()
    room.clock.advance(minutes=20)
    room.dealer(actor=room.sign_in("101", room.tablet()).actor)
    assert [status(floor)[name] for name in ("dealer_since", "seats", "open_seats")] == [came, 8, 5]
    dealer = room.dealer("102")
    assert status(floor)["dealer_since"] == room.service.now()
    dealer.do("close-table", tray=500_000, **SECOND)
    assert (status(floor)["dealer_since"], status(floor)["open_seats"]) == (None, 0)
    room.clock.advance(hours=2)
    dealer.do("open-table", box="9-B", tray=500_000, **SECOND)
    assert status(floor)["dealer_since"] == room.service.now()
    dealer.do("release")
    assert status(floor)["dealer_since"] is None
