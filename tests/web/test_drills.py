"""A drill's pages, and what they keep."""

import re
from dataclasses import replace

import pytest
from markupsafe import escape
from sqlalchemy import select
from sqlmodel import SQLModel

from dealerassist.practice import drills
from dealerassist.practice.progress.learner import Learner
from dealerassist.service import rooms
from dealerassist.store import table_state
from tests.support.client import Client, app_for
from tests.support.drills import answer_to
from tests.support.room import TABLE


class AtADrill:
    def __init__(self, room, drill="who-wins", table=TABLE, badge="101"):
        self.room, self.place = room, (room.record(badge).id, table, drill)
        self.client = Client(app_for(room), room.token(badge).token)
        self.path = f"/practice/{table}/drills/{drill}"

    @property
    def learner(self):
        return Learner.at(self.room.service, *self.place)

    def question(self):
        return self.learner.question(self.learner.next_up()[1])

    def form(self, rightly=True):
        hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.client.get(self.path).text)
        return dict(hidden) | {"answer": answer_to(self.question(), rightly)}

    def send(self, form):
        return self.client.post(self.path, data=form, follow_redirects=True)


def all_but_progress(room):
    tables = [table for name, table in SQLModel.metadata.tables.items() if name not in ("drill_progress", "login")]
    with room.database.read() as conn:
        return {table.name: conn.execute(select(table)).all() for table in tables}


def test_a_run_is_ten_questions_and_a_summary_and_changes_nothing_else_in_the_room(room):
    drill = AtADrill(room)
    before = all_but_progress(room)
    for number in range(10):
        question, form = drill.question(), drill.form(rightly=number != 3)
        room.service.clock.advance(seconds=3)
        page = drill.send(form).text
        assert f"Question {number + 1} of 10" in page
        assert ("✓ Right" in page) == (number != 3)
        assert all(str(escape(sentence)) in page for sentence in question.why)
    assert "How it went" in page
    assert "9 of 10 right, at 3.0 seconds each" in drill.client.get(f"{drill.path}/progress").text
    assert "<b>90%</b>" in drill.client.get(f"/practice/{TABLE}").text
    assert "Question 1 of 10" in drill.client.get(drill.path).text
    assert all_but_progress(room) == before


def test_a_reload_shows_the_same_question_and_a_second_answer_does_not_count(room):
    drill = AtADrill(room)
    assert drill.client.get(drill.path).text.count("<svg") == 8
    wrong, right = drill.form(rightly=False), drill.form()
    assert wrong["mark"] == right["mark"]
    pages = [drill.send(wrong).text, drill.send(right).text]
    drill.send(drill.form())
    pages.append(drill.send(right).text)  # after Back
    assert all("You said" in page and "Question 1 of 10" in page for page in pages)
    assert ["answered already" in page for page in pages] == [False, True, True]
    assert [each.is_right for each in drill.learner.record.run] == [False, True]


@pytest.mark.parametrize("answered_before", [0, 1])
def test_of_two_answers_that_race_only_the_first_counts(room, answered_before):
    drill = AtADrill(room)
    for _ in range(answered_before):
        drill.send(drill.form())
    one, other, question = drill.learner, drill.learner, drill.question()
    one.answer(room.service, answer_to(question, rightly=False), 1000)
    other.answer(room.service, answer_to(question), 1000)
    assert [each.is_right for each in drill.learner.record.run[answered_before:]] == [False]


def test_a_miss_comes_back_on_a_later_day_and_each_day_has_its_row(room):
    drill = AtADrill(room)
    missed, _ = drill.learner.next_up()
    drill.send(drill.form(rightly=False))
    yesterdays_page = drill.form()
    room.service.clock.advance(days=1)
    drill = AtADrill(room)
    assert "out of date" in drill.send(yesterdays_page).text
    assert drill.learner.next_up()[0] == missed
    assert "Question 1 of 10" in drill.send(drill.form()).text
    assert re.findall(r"<span>(\d+)%", drill.client.get(f"{drill.path}/progress").text) == ["100", "0"]


def test_an_answer_by_rules_that_have_since_changed_does_not_count(lite_room):
    drill = AtADrill(lite_room)
    drill.send(drill.form())
    form, rules = drill.form(), lite_room.table().rules
    rooms.change_table(lite_room.service, None, TABLE, replace(rules, options=rules.options | {"spots": 2}))
    assert "out of date" in drill.send(form).text
    assert drill.learner.record.answered == 1
    assert drill.client.get(f"{drill.path}/answers/1").location == drill.path


def test_a_learner_sees_only_their_own_progress(lite_room):
    drill, other = AtADrill(lite_room), AtADrill(lite_room, badge="201")
    drill.send(drill.form())
    for path in (f"/practice/{TABLE}", f"{drill.path}/progress"):
        assert "100%" in drill.client.get(path).text
        assert "100%" not in other.client.get(path).text
    assert other.client.get(f"{drill.path}/answers/1").status_code == 302


@pytest.mark.parametrize(
    ("drill_id", "answer", "says"),
    [
        ("who-wins", [], "Choose one"),
        ("who-wins", ["win", "lose"], "Choose one"),
        ("collection", ["1.2.3"], "Give an amount"),
        ("collection", ["-5"], "Give an amount"),
        ("collection", ["9" * 5000], "Give an amount"),
        ("house-way", ["0", "1", "2"], "exactly two"),
        ("house-way", ["0", "0"], "exactly two"),
    ],
)
def test_what_is_no_answer_is_asked_again_and_is_not_a_mistake(lite_room, drill_id, answer, says):
    drill = AtADrill(lite_room, drill_id)
    response = drill.send(drill.form() | {"answer": answer})
    assert (response.status_code, says in response.text, drill.learner.record.answered) == (400, True, 0)


def test_bad_addresses_and_forms_are_refused(lite_room):
    drill = AtADrill(lite_room)
    for path in (f"{TABLE}/drills/side-pots", f"{TABLE}/drills/juggling", "404/drills/dice", "14/drills/side-pots"):
        assert drill.client.get(f"/practice/{path}").status_code == 404
    for bad in ({"number": "-1"}, {"number": "9" * 30}, {"shown_at": "noon"}):
        assert drill.send(drill.form() | bad).status_code == 400
    drill.send(drill.form() | {"shown_at": "0"})
    assert [each.ms for each in drill.learner.record.run] == [120_000]


def test_whoever_holds_a_table_can_neither_open_a_drill_nor_answer_one(lite_room):
    drill = AtADrill(lite_room)
    form = drill.form()
    lite_room.dealer("101")
    for response in (drill.client.get(drill.path), drill.send(form)):
        assert "so practice is closed" in response.text
    assert drill.learner.record.answered == 0


def test_no_question_of_any_table_shows_its_explanation_until_it_is_answered(lite_room):
    with lite_room.database.read() as conn:
        tables = {table.rules.game_id: table for table in table_state.load_all(conn)}
    learner = AtADrill(lite_room)
    for table in tables.values():
        for each in drills.drills_for(table.rules):
            learner.place, learner.path = (
                (learner.place[0], table.id, each.id),
                f"/practice/{table.id}/drills/{each.id}",
            )
            question = learner.question()
            kept_back = [str(escape(text)) for text in question.why if str(text) not in map(str, question.facts)]
            asking, explaining = learner.client.get(learner.path).text, learner.send(learner.form()).text
            assert [text for text in kept_back if text in asking or text not in explaining] == []
            assert "✓ Right" in explaining
