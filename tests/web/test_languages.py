"""Who is answered in which language, and what stays in English."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest

from dealerassist.common.messages import ENGLISH
from dealerassist.screen import language
from dealerassist.service import staff_languages
from dealerassist.web.auth import TABLET_COOKIE
from tests.support.client import Client, app_for
from tests.support.pseudo_language import is_pseudo, pseudo, speak_pseudo
from tests.support.room import PEOPLE, TABLE, Dealer

API = f"/api/v1/tables/{TABLE}"
SPANISH = {"Accept-Language": "es-MX,en;q=0.5"}


@pytest.fixture
def room(lite_room, monkeypatch):
    speak_pseudo(monkeypatch)
    return lite_room


@pytest.fixture
def app(room):
    return app_for(room)


@pytest.fixture
def dealer(room, app):
    issued = room.token("101")
    room.dealer(actor=issued.actor)
    return Client(app, issued.token)


def language_of(response):
    return response.headers.get("Content-Language")


def choose(client, tag):
    return client.open("PUT", "/api/v1/sessions/current/language", json={"language": tag})


def command(client, room, name, headers=(), **body):
    return client.post(f"{API}/commands/{name}", {"version": room.table().version, **body}, headers=headers)


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        *((header, "zh-TW") for header in ("zh-TW", "zh-HK", "zh-Hant", "zh-hant-CN", "zh-MO")),
        *((header, "zh-CN") for header in ("zh", "zh-CN", "zh-Hans", "zh-SG", "zh-Hans-HK")),
        ("es-MX", "es"),
        ("fr, vi-VN;q=0.8, en;q=0.7", "vi"),
        ("es;q=0.4, en-US", "en"),
        ("es;q=0", "en"),
        *((header, "en") for header in ("", "*", "fr", ";;;q=,", "x" * 5000)),
    ],
)
def test_the_browser_decides_until_someone_chooses(app, header, tag):
    page = app.test_client().get("/login", headers={"Accept-Language": header})
    assert language_of(page) == tag
    assert "Accept-Language" in ", ".join(page.headers.getlist("Vary"))
    assert f'<html lang="{tag}">' in page.text
    assert is_pseudo(page.text) == (tag != "en")
    assert language.current() is ENGLISH


def test_a_choice_beats_the_browser_on_every_login_until_it_is_withdrawn(room, app, dealer):
    assert choose(dealer, "vi").status_code == 204
    other_login = Client(app, room.token("101").token)
    assert language_of(other_login.get("/tables", headers=SPANISH)) == "vi"
    assert other_login.get("/api/v1/sessions/current").json["language"] == "vi"
    assert language_of(dealer.get("/offline")) == language_of(dealer.get("/pin")) == "vi"
    choose(dealer, "en")
    assert not is_pseudo(dealer.get(API, headers=SPANISH).text)
    choose(dealer, None)
    assert language_of(dealer.get(API, headers=SPANISH)) == "es"
    choose(dealer, None)
    assert [entry.data["language"] for entry in room.entries("staff.language_chosen")] == ["vi", "en", None]


def test_a_language_that_is_not_on_offer_is_refused(dealer):
    assert choose(dealer, "fr").json["code"] == "bad-request"
    page = dealer.post("/language", data={"language": "fr"})
    assert page.status_code == 400
    assert "is not one of the languages en, vi, zh-TW, zh-CN, es." in page.text


def test_choosing_leads_back_only_to_a_page_of_ours(dealer):
    assert dealer.post("/language", data={"language": "es", "next": "/tables"}).location == "/tables"
    assert dealer.post("/language", data={"language": "vi", "next": "//example.invalid"}).location == "/?back=1"


def test_a_language_tapped_at_sign_in_is_kept_for_that_dealer_alone(room, app):
    tablet = Client(app)
    tablet.http.set_cookie(TABLET_COOKIE, room.tablet())

    def sign_in(badge, page, pin=None):
        action = unescape(re.search(r'action="(/login.*?)"', tablet.get(page).text)[1])
        return tablet.post(action, data={"badge": badge, "pin": pin or PEOPLE[badge].secrets.pin})

    assert pseudo("That badge number and PIN do not match.") in sign_in("101", "/login?language=vi", "0000").text
    assert room.entries("staff.language_chosen") == []
    sign_in("101", "/login?language=vi")
    assert language_of(tablet.get("/tables")) == "vi"
    sign_in("102", "/login")
    assert language_of(tablet.get("/tables")) == "en"
    sign_in("101", "/login")
    assert language_of(tablet.get("/tables")) == "vi"


def test_rest_translates_words_and_leaves_codes_and_the_log(room, dealer):
    refused = command(dealer, room, "close", SPANISH)
    assert (refused.json["code"], language_of(refused)) == ("out-of-order", "es")
    assert is_pseudo(refused.json["detail"])
    done = command(dealer, room, "sit", SPANISH, seat=1, patron=1)
    assert is_pseudo(done.json["prompt"]["line"])
    assert not is_pseudo(done.json["prompt"]["step"])
    assert set(done.json) == {"table", "version", "round", "prompt", "events"}
    assert is_pseudo(dealer.get(API, headers=SPANISH).json["prompt"]["line"])
    asked = {"game": "super-pan-nine", "dice": 9, "banker": {"hand": "4s 4d Kc"}}
    asked["seats"] = [{"seat": 2, "hand": "4h 5d Kd", "wagers": [1000]}]
    assert is_pseudo(dealer.post("/api/v1/rulings", asked, headers=SPANISH).json["settlements"][0]["reason"])
    assert not is_pseudo(str([entry.data for entry in room.entries()]))


def test_someone_with_no_login_is_refused_in_the_browsers_language(app):
    refused = Client(app, "an ended login").get(API, headers=SPANISH)
    assert (refused.json["code"], is_pseudo(refused.json["detail"])) == ("sign-in-needed", True)


def test_a_repeat_gets_its_first_reply_and_names_that_language(room, dealer):
    body, key = {"version": room.table().version, "seat": 1, "patron": 1}, {"Idempotency-Key": "once"}
    first = dealer.post(f"{API}/commands/sit", body, headers=key | SPANISH)
    again = dealer.post(f"{API}/commands/sit", body, headers=key)
    assert (again.json, language_of(again)) == (first.json, "es")


def test_a_tap_that_another_thread_commits_is_answered_in_its_senders_language(room, dealer, monkeypatch):
    def in_another_thread(tap, together):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(together, lambda: [tap]).result()[0]

    monkeypatch.setattr(room.service.taps, "do", in_another_thread)
    assert is_pseudo(command(dealer, room, "sit", SPANISH, seat=1, patron=1).json["prompt"]["line"])
    assert is_pseudo(command(dealer, room, "close", SPANISH).json["detail"])


def test_a_poll_brings_a_new_screen_only_when_the_language_has_changed(dealer):
    def poll(tag, headers=()):
        return dealer.get(f"/tables/{TABLE}/screen", headers={"If-None-Match": tag, **dict(headers)})

    english = poll('"none"').headers["ETag"]
    spanish = poll(english, SPANISH)
    assert is_pseudo(spanish.text)
    assert poll(spanish.headers["ETag"], SPANISH).status_code == 304
    choose(dealer, "vi")
    vietnamese = poll(spanish.headers["ETag"], SPANISH)
    assert language_of(vietnamese) == "vi"
    assert poll(vietnamese.headers["ETag"]).status_code == 304


@pytest.mark.parametrize(
    "path", ["/floor", f"/floor/tables/{TABLE}", "/floor/tables/none", "/reports", "/account", "/api/v1/entries"]
)
def test_the_floor_and_the_office_stay_in_english(room, app, path):
    room.dealer().short_bank_round()
    issued = room.token("201")
    staff_languages.choose(room.service, issued.actor, "vi")
    answer = Client(app, issued.token).get(path, headers=SPANISH)
    assert answer.status_code == (404 if path.endswith("none") else 200)
    assert not is_pseudo(answer.text)


def test_a_dealers_problem_page_is_translated(dealer):
    page = dealer.get("/tables/77", headers=SPANISH)
    assert (page.status_code, language_of(page)) == (404, "es")
    assert pseudo("There is no table 77.") in page.text


def test_a_page_carries_its_scripts_texts_unless_it_is_in_english(dealer):
    assert 'name="texts"' not in dealer.get(f"/tables/{TABLE}").text
    page = dealer.get(f"/tables/{TABLE}", headers=SPANISH).text
    texts = json.loads(re.search(r"name=\"texts\" content='(.*?)'", page)[1])
    assert texts["Not confirmed: {taps}"] == pseudo("Not confirmed: {taps}")


def test_one_tap_shows_a_reason_in_a_players_language_and_nothing_else(room, dealer):
    at_table = Dealer(room, room.token("101").actor, TABLE).to_the_dice()
    at_table.do("dice", total=9)
    at_table.do("hand", seat=1, hand="6-6 6-6 / 1-1 1-1")
    at_table.do("read", seat=3, hand="4-4 4-4 / 1-3 1-3")
    screen = dealer.get(f"/tables/{TABLE}/screen").text
    focus = re.search(r'data-key="language:zh-TW" data-focus="(.*?)"', screen)[1]
    shown = dealer.get(f"/tables/{TABLE}/screen?{focus}").text
    before, reason, after = re.split(r'<p class="reason" lang="zh-TW">(.*?)</p>', shown)
    assert is_pseudo(reason)
    assert not is_pseudo(before + after)
    assert room.entries("staff.language_chosen") == []


def test_one_tap_shows_the_rule_card_in_a_players_language(dealer):
    card = dealer.get(f"/tables/{TABLE}/rule-card").text
    page = dealer.get(re.search(r'lang="vi" href="(.*?)"', card)[1]).text
    dealers_part, players_part = page.split('<main lang="vi">')
    assert not is_pseudo(dealers_part)
    assert pseudo("Collection") in players_part
