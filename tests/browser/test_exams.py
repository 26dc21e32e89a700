"""A test in each game, and the supervisor's pages."""

import pytest
from playwright.sync_api import expect

from dealerassist.demo.california import with_bets
from dealerassist.practice.drills import drills_for
from dealerassist.practice.exam_questions import ExamQuestions
from dealerassist.room.exams import EXAM_GAMES, POKER, game_name
from dealerassist.rules.settings import no_charts
from dealerassist.service import exams, rooms
from tests.support.exams import Learner, right_and_wrong
from tests.support.room import TABLE


def begin(tablet, exam):
    tablet.page.get_by_role("heading", name="Take a table").wait_for()
    tablet.page.goto(f"{tablet.url}/practice")
    tablet.page.locator(".exams summary", has_text=str(game_name(exam.game))).tap()
    return tablet.look("tests-open").click("Start the test")


def answer(page, question, sent):
    if question.answered_by == "choice":
        return page.locator(f'button[name=answer][value="{sent[0]}"]').tap()
    for key in sent[0] if question.answered_by == "amount" else sent:
        page.locator(f'[data-types="{key}"], .pieces input[value="{key}"]').tap()
    return page.get_by_role("button", name="Answer").tap()


@pytest.mark.parametrize("game", EXAM_GAMES)
def test_a_dealer_passes_with_one_mistake(lite_room, new_tablet, game):
    lite_room.move_out_of_california()
    table = "11" if game == POKER else rooms.add_table(lite_room.service, None, "T", with_bets(game)).id
    questions = max(2, len(drills_for(lite_room.table(table).rules)))
    exam = exams.set_exam(lite_room.service, None, table, questions=questions, pass_mark=50, seed=5)
    paper = ExamQuestions(exam, lite_room.record("101").id, 1, no_charts)
    tablet = begin(new_tablet().key_in("101"), exam).look(f"test-{game}")
    for place in range(questions):
        tablet.page.get_by_text(f"Question {place + 1} of").wait_for()
        right, wrong = right_and_wrong(paper.at(place))
        answer(tablet.page, paper.at(place), right if place else wrong)
    expect(tablet.page.locator(".exam-result h2")).to_have_text("✓ Passed")
    expect(tablet.page.locator(".verdict.wrong")).to_have_count(1)
    tablet.look(f"test-{game}-result").page.go_back()
    assert [(each.data["game"], each.data["score"]) for each in lite_room.entries("exam.finished")] == [
        (game, questions - 1)
    ]


def test_the_clock_counts_down_and_asks_the_server_at_zero(lite_room, new_tablet):
    exam = exams.set_exam(lite_room.service, None, TABLE, minutes=10)
    tablet = new_tablet().key_in("101")
    tablet.page.clock.install()
    page = begin(tablet, exam).resize({"width": 768, "height": 1024}).look("test-upright").page
    page.clock.fast_forward("07:00")
    expect(page.get_by_role("timer")).to_contain_text("2:")
    with page.expect_navigation():
        page.clock.fast_forward("03:00")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")  # since only the tablet's clock has run on
    tablet.click("Give up").click("Give up, and fail the test")
    expect(page.locator(".exam-result h2")).to_have_text("✗ Not passed")


def test_a_supervisor_sets_one_reads_the_mistakes_and_approves(lite_room, phone, new_tablet):
    rooms.change(lite_room.service, None, requires_pass=True)
    page = phone.sign_in_with_password("201").go_to("Tests").click("Set a test").look("set-a-test").page
    phone.fill({"Questions": "6", "Pass mark": "50"}).click("Set the test", role="button")
    expect(page.get_by_role("row", name="Everyone")).to_contain_text("50%")
    exam, dealer = lite_room.entries("exam.set")[0].event.exam, lite_room.record("101")
    Learner(lite_room, exam).take(wrong=range(6)).take(wrong=(0,))
    page.reload()
    expect(page.get_by_role("row", name=dealer.name)).to_contain_text("Passed 5/6")
    phone.look("tests").click(dealer.name).click("Approve for a game, with no test")
    page.get_by_label("Game").first.select_option("poker")
    phone.fill({"Reason": "Dealt it for years"}).look("tests-of-a-dealer").click("Approve", role="button")
    expect(page.get_by_role("row", name="Approved by")).to_contain_text("Dealt it for years")
    page.get_by_role("row", name="attempt 1").get_by_role("link").click()
    expect(page.locator(".verdict.wrong")).to_have_count(6)
    phone.look("test-mistakes").go_to("Tests")
    page.on("dialog", lambda dialog: dialog.accept())
    phone.click("Withdraw")
    expect(page.get_by_text("No test is open")).to_be_visible()

    tablet = new_tablet().key_in("101")
    expect(tablet.page.get_by_role("button", name="Table 3 ")).to_contain_text("Ask a supervisor first")
    tablet.look("tables-that-need-a-pass").take(TABLE)
