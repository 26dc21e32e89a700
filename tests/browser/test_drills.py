"""Chromium completes a drill in each banked game, and one of side pots."""

import pytest
from playwright.sync_api import expect

from dealerassist.demo import california
from dealerassist.practice.progress.learner import Learner
from dealerassist.rules.banked.games import GAMES
from dealerassist.service import rooms
from tests.support.drills import answer_to
from tests.support.tablet import PHONE

WIDE, TALL = {"width": 1024, "height": 768}, {"width": 768, "height": 1024}
RUNS = [
    ("pai-gow-tiles", "1", "who-wins", WIDE),
    ("double-hand-poker", "3", "house-way", PHONE),
    ("super-pan-nine", "5", "dice", TALL),
    ("blackjack-22", "6", "short-bank", WIDE),
    ("no-bust-blackjack", "7", "draws", PHONE),
    ("blackjack-21", "24", "bonus-lines", TALL),
    ("baccarat", "23", "third-cards", WIDE),
    ("holdem", "11", "side-pots", PHONE),
]


@pytest.fixture
def learners_tablet(lite_room, new_tablet):
    for table in ("23", "24"):
        rooms.add_table(lite_room.service, None, table, california.BONUS_TABLES[table])
    tablet = new_tablet().key_in("101")
    tablet.page.wait_for_url("**/tables")
    return tablet


def next_question(room, table, drill):
    learner = Learner.at(room.service, room.record("101").id, table, drill)
    return learner.question(learner.next_up()[1])


def tap_in(page, question, answer):
    if question.answered_by == "choice":
        page.locator(f'.answers [value="{answer[0]}"]').tap()
        return
    for key in answer[0] if question.answered_by == "amount" else ():
        page.locator(f'[data-types="{key}"]').tap()
    for place in answer if question.answered_by == "pieces" else ():
        page.locator(f'.pieces [value="{place}"]').tap()
    page.get_by_role("button", name="Answer", exact=True).tap()


def test_every_banked_game_has_a_run():
    assert {game for game, *_ in RUNS} >= set(GAMES)


@pytest.mark.parametrize(("game", "table", "drill", "size"), RUNS, ids=[game for game, *_ in RUNS])
def test_a_learner_completes_a_drill(lite_room, learners_tablet, game, table, drill, size):
    tablet, page = learners_tablet.resize(size), learners_tablet.page
    assert lite_room.table(table).rules.game_id == game
    page.goto(f"{tablet.url}/practice/{table}")
    page.locator(f'a[href$="/drills/{drill}"]').tap()
    for number in range(1, 11):
        expect(page.locator("form.question")).to_be_visible()
        page.wait_for_load_state()
        question, rightly = next_question(lite_room, table, drill), number != 1
        if number == 1:
            tablet.look(f"drill-{drill}")
        tap_in(page, question, answer_to(question, rightly))
        expect(page.locator(".verdict h3")).to_contain_text("Right" if rightly else "The answer")
        if number == 1:
            tablet.look(f"drill-{drill}-explained")
        page.locator("#go-on").tap()
    expect(page.locator(".progress h2")).to_contain_text("9 of 10 right")
    tablet.look(f"drill-{drill}-progress").click("Back", role="link")
    expect(page.locator(".drills")).to_contain_text("90%")
    tablet.look(f"drill-{drill}-list")


def test_an_amount_takes_a_keyboard_and_back_and_reload_lose_nothing(lite_room, learners_tablet):
    page = learners_tablet.page
    page.goto(f"{learners_tablet.url}/practice/1/drills/collection")
    (typed,) = answer_to(next_question(lite_room, "1", "collection"))
    page.locator('[data-types="9"]').tap()
    page.get_by_role("button", name="Delete the last digit").tap()
    page.keyboard.type(f"{typed}\n")
    expect(page.locator(".verdict h3")).to_contain_text("Right")
    page.reload()
    expect(page.locator("#go-on")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".run")).to_contain_text("Question 2 of 10")
    page.go_back()
    expect(page.locator(".verdict h3")).to_contain_text("Right")
    page.locator("#go-on").tap()
    expect(page.locator(".run")).to_contain_text("Question 2 of 10")
