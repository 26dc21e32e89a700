"""Setting an exam, taking it, and its result."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from markupsafe import escape

from dealerassist.practice import drills
from dealerassist.practice.exam_questions import ExamQuestions
from dealerassist.rules.limits import Limits
from dealerassist.rules.settings import no_charts
from dealerassist.service import exam_attempts, exams, rooms, upkeep
from dealerassist.service.auth import logins
from dealerassist.store import exam_rows
from tests.support.client import Client, app_for
from tests.support.exams import Learner
from tests.support.room import TABLE, code

SEED = 918_273_645


def an_exam(room, table=TABLE, **terms):
    usual = {"questions": 5, "minutes": 2, "pass_mark": 80, "seed": SEED}
    return exams.set_exam(room.service, room.token("201").actor, table, **usual | terms)


def results(room, *fields):
    return [tuple(entry.data[name] for name in fields) for entry in room.entries("exam.finished")]


def qualified(room):
    with room.database.read() as conn:
        return [(each.staff, each.game, each.score) for each in exam_rows.qualifications(conn)]


@pytest.fixture
def floor(lite_room):
    return Client(app_for(lite_room), lite_room.token("201").token)


def test_a_pass_is_logged_with_its_terms_and_no_question_or_answer_is(room):
    learner = Learner(room, an_exam(room))
    size = len(room.entries())
    learner.start()
    for place in range(5):
        room.clock.advance(seconds=7)
        learner.answer(place, is_right=place != 2)
    (entry,) = room.entries()[size:]
    assert (entry.type, entry.by, entry.table) == ("exam.finished", learner.id, None)
    assert entry.data == {
        **{"exam": learner.exam.id, "staff": learner.id, "attempt": 1, "game": "pai-gow-tiles", "seed": SEED},
        **{"questions": 5, "score": 4, "pass_mark": 80, "seconds": 35, "ending": "answered", "passed": True},
    }
    assert qualified(room) == [(learner.id, "pai-gow-tiles", 4)]
    listed = learner.client.get("/practice").text
    assert "Pai Gow Tiles: Passed" in listed
    assert "Start the test" not in listed


def test_the_pass_mark_is_never_rounded_down_and_a_fail_may_be_tried_again(lite_room):
    learner = Learner(lite_room, an_exam(lite_room, pass_mark=61)).take(wrong=(0, 4))
    assert "Not passed" in learner.page()
    assert qualified(lite_room) == []
    learner.take(wrong=(0,))
    assert results(lite_room, "attempt", "score", "passed") == [(1, 3, False), (2, 4, True)]


def test_mistakes_are_explained_only_at_the_end_to_the_learner_and_the_floor(lite_room, floor):
    learner = Learner(lite_room, an_exam(lite_room, questions=2)).start()
    missed = learner.question(0)
    said = [f"The answer: {missed.in_words(missed.right_answer)}", *map(str, missed.why)]
    review = f"/floor/tests/staff/{learner.id}/{learner.exam.id}/1"
    learner.answer(0, is_right=False)
    assert "verdict" not in learner.page()
    assert floor.get(review).status_code == 404
    learner.answer(1)
    for page in (learner.page(), floor.get(review).text):
        assert page.count('class="verdict') == 1
        assert all(escape(sentence) in page for sentence in said)
    assert Learner(lite_room, learner.exam, "102").client.get(learner.address).status_code == 404


def test_a_question_that_is_no_longer_dealt_is_not_shown_as_a_mistake(lite_room):
    questions = ExamQuestions(an_exam(lite_room), 2, 1, no_charts)
    assert questions.mistakes([exam_attempts.Answer("no such choice", False, "another")]) == []


def test_no_page_has_the_seed_and_the_rest_of_practice_is_closed_meanwhile(lite_room):
    learner = Learner(lite_room, an_exam(lite_room))
    pages = [learner.client.get(path).text for path in ("/practice", f"/practice/{TABLE}")]
    assert all("Start the test" in page for page in pages)
    pages.append(learner.start().page())
    assert not any(str(SEED) in page for page in pages)
    for path in ("/practice", f"/practice/{TABLE}", f"/practice/{TABLE}/table/guided/1"):
        assert learner.client.get(path).location == learner.address
    assert learner.client.get("/practice", headers={"X-Requested-With": "fetch"}).json["code"] == "out-of-order"


def test_questions_follow_from_the_seed_the_person_and_the_attempt_and_cover_the_drills(lite_room, monkeypatch):
    exam, asked = an_exam(lite_room), []
    monkeypatch.setattr(drills, "question", lambda rules, drill, seed, charts: asked.append(drill) or (drill, seed))

    def paper(exam, staff, attempt):
        return [ExamQuestions(exam, staff, attempt, no_charts).at(place) for place in range(12)]

    first = paper(exam, 2, 1)
    assert set(asked) == set(drills.drills_for(exam.rules))
    assert paper(exam, 2, 1) == first
    for other in (paper(exam, 3, 1), paper(exam, 2, 2), paper(replace(exam, seed=1), 2, 1)):
        assert not set(other) & set(first)


def test_it_keeps_the_rules_that_it_was_set_on(lite_room):
    exam = an_exam(lite_room)
    rooms.change_table(lite_room.service, None, TABLE, replace(exam.rules, limits=Limits(5000, 9000, 500)))
    with lite_room.database.read() as conn:
        assert exam_rows.find(conn, exam.id).rules == exam.rules != lite_room.table().rules


def test_only_the_first_answer_to_the_question_that_is_next_counts(room):
    learner = Learner(room, an_exam(room, questions=3)).start()
    learner.answer(0, is_right=False)
    for place in (0, 0, 2):  # a double tap, Back or another tab; and a question that is not yet asked
        assert learner.answer(place).location == learner.address
    assert learner.client.post(learner.address, data={"place": 1, "answer": "?"}).status_code == 400
    assert learner.place() == 1
    for place in (1, 2, 2):
        learner.answer(place)
    assert results(room, "score") == [(2,)]


def test_a_last_answer_that_is_sent_several_times_at_once_gives_one_result(room):
    learner, actor = Learner(room, an_exam(room, questions=1)).start(), room.token("101").actor
    seen, given = exam_attempts.under_way(room.service, actor), exam_attempts.Answer("win", True, "")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: exam_attempts.answer(room.service, actor, seen, given), range(4)))
    assert results(room, "staff", "passed") == [(learner.id, True)]


def test_starting_again_neither_resets_the_clock_nor_begins_another_attempt(room):
    learner, other = Learner(room, an_exam(room)).start(), an_exam(room, "3")
    room.clock.advance(seconds=45)
    for path in (learner.address, f"/practice/tests/{learner.exam.id}/2", f"/practice/tests/{other.id}/1"):
        assert learner.client.post(f"{path}/start").location == learner.address
    assert ">1:15</b>" in learner.page()
    for path in ("give-up", "give-up", "start"):
        learner.client.post(f"{learner.address}/{path}")
    assert "Not passed" in learner.page()
    assert results(room, "ending", "seconds") == [("gave-up", 45)]


@pytest.mark.parametrize(("seconds", "result"), [(119, ("answered", 5, True)), (120, ("out-of-time", 4, False))])
def test_an_answer_counts_only_in_time(room, seconds, result):
    learner = Learner(room, an_exam(room)).start()
    for place in range(4):
        learner.answer(place)
    room.clock.advance(seconds=seconds)
    learner.answer(4)
    assert results(room, "ending", "score", "passed") == [result]
    assert ("Time ran out" in learner.page()) == (seconds == 120)


def test_walking_away_is_logged_as_a_fail_once_the_time_is_up(room):
    learner = Learner(room, an_exam(room)).start()
    learner.answer(0, is_right=False)
    room.dealer("101")
    assert learner.answer(1).status_code == 403
    upkeep.tick(room.service)
    assert results(room) == []
    room.clock.advance(minutes=3)
    for _ in range(2):
        upkeep.tick(room.service)
    assert results(room, "staff", "ending", "seconds", "passed") == [(learner.id, "out-of-time", 120, False)]


def test_a_withdrawn_exam_cannot_be_begun_and_does_not_end_an_attempt(lite_room, floor):
    exam = an_exam(lite_room, questions=1)
    begun, late = Learner(lite_room, exam).start(), Learner(lite_room, exam, "102")
    assert floor.open("DELETE", f"/api/v1/exams/{exam.id}").status_code == 200
    assert floor.open("DELETE", f"/api/v1/exams/{exam.id}").json["code"] == "no-change"
    assert late.client.post(f"/practice/tests/{exam.id}/1/start").status_code == 404
    begun.answer(0, is_right=False)
    assert results(lite_room, "staff", "passed") == [(begun.id, False)]


def test_an_exam_for_one_person_is_for_nobody_else_nor_for_a_token_in_their_name(lite_room):
    person = lite_room.record("102").id
    exam = an_exam(lite_room, staff=person)
    other = Learner(lite_room, exam).client
    assert "Start the test" not in other.get("/practice").text
    assert other.post(f"/practice/tests/{exam.id}/1/start").status_code == 404
    borrowed = logins.issue_token(lite_room.service, lite_room.token("901").actor, person, "script", 1).actor
    assert code(exam_attempts.start, lite_room.service, borrowed, exam.id, 1) == "forbidden"
    Learner(lite_room, exam, "102").start()


def test_rest_sets_one_with_defaults_and_reads_the_results(lite_room, floor):
    made = floor.post("/api/v1/exams", {"table": "3"}).json
    assert floor.get("/api/v1/exams").json["items"] == [
        {"id": made["id"], "game": "double-hand-poker", "staff": None}
        | {"questions": 20, "minutes": 15, "pass_mark": 80, "seed": made["seed"]}
    ]
    learner = Learner(lite_room, an_exam(lite_room, questions=1)).take()
    (result,) = floor.get(f"/api/v1/staff/{learner.id}/exam-results").json["items"]
    (held,) = floor.get("/api/v1/qualifications").json["items"]
    assert (held["seq"], held["score"], held["approved_by"]) == (result["seq"], 1, None)
    assert "Passed 1/1" in floor.get("/floor/tests").text


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("table", "77"), ("table", "15"), ("staff", 1), ("staff", 999), ("questions", 0), ("questions", 101)],
        *[("minutes", 0), ("pass_mark", 0), ("pass_mark", 101), ("seed", -1), ("seed", "x")],
    ],
)
def test_bad_terms_are_refused_by_their_field(lite_room, floor, field, value):
    assert floor.post("/api/v1/exams", {"table": TABLE, field: value}).json["field"] == field
    assert lite_room.entries("exam.set") == []


def test_an_enormous_number_in_an_address_is_not_found(room):
    client, big, exam = Client(app_for(room), room.token("201").token), 10**30, an_exam(room).id
    for path in (f"/practice/tests/{big}/1", f"/practice/tests/{exam}/{big}", f"/floor/tests/staff/{big}"):
        assert client.get(path).status_code == 404
