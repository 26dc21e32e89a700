"""An attempt at an exam, from its start to its logged result. The server's clock times it.

An attempt that is under way is one row, outside the log. It goes only in the transaction that logs its result, so
every attempt has exactly one. This module never sees a question: its caller says whether an answer is right.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import orjson
from sqlalchemy import Connection, Row, select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room.exams import Ending, Exam, ExamFinished
from dealerassist.service import exams
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import exam_rows
from dealerassist.store.exam_rows import Result
from dealerassist.store.models import ExamAnswers, OpenAttempt, core

_OPEN = core(OpenAttempt)
_ANSWERS = core(ExamAnswers)


@dataclass(frozen=True, slots=True)
class Answer:
    given: str
    is_right: bool
    fingerprint: str  # of its question


@dataclass(frozen=True, slots=True)
class Attempt:
    """One that is under way."""

    exam: Exam
    staff: int
    number: int
    ends: datetime
    answers: tuple[Answer, ...]  # so far, in the questions' order

    def seconds_left(self, now: datetime) -> float:
        return min(max((self.ends - now).total_seconds(), 0), self.exam.minutes * 60)


def under_way(service: Service, actor: Actor) -> Attempt | None:
    """If its time has run out, it is ended first."""
    with service.database.read() as conn:
        attempt = _find(conn, actor.id)
    if attempt is None or attempt.seconds_left(service.clock()):
        return attempt
    with service.transaction(actor, "signed-in") as tx:
        return _lock_unless_late(tx, actor.id)


def next_number(conn: Connection, exam: Exam, staff: int) -> int:
    return 1 + len(exam_rows.results(conn, staff, exam=exam.id))


def start(service: Service, actor: Actor, exam_id: int, number: int) -> None:
    """`number` is the attempt that the page offered. If that has begun already, nothing happens."""
    actor.require_own_login("take a test")
    under_way(service, actor)  # which logs the result of one that was abandoned
    with service.transaction(actor, "deal", whole_room=True) as tx:
        exam = exam_rows.find(tx.conn, exam_id)
        if _find(tx.conn, actor.id) or number != next_number(tx.conn, exam, actor.id):
            return
        if exam not in exams.still_to_pass(tx.conn, actor.id):
            raise Refusal("not-found", say("That test is not open to you."))
        ends = service.now(timedelta(minutes=exam.minutes))
        tx.conn.execute(_OPEN.insert().values(staff=actor.id, exam=exam.id, attempt=number, ends=ends, answers=b"[]"))


def answer(service: Service, actor: Actor, seen: Attempt, given: Answer) -> None:
    """Answer the question that was next in `seen`. Only its first answer counts, and only in time."""
    actor.require_own_login("take a test")
    with service.transaction(actor, "deal") as tx:
        if _lock_unless_late(tx, actor.id) != seen:
            return
        after = replace(seen, answers=(*seen.answers, given))
        if len(after.answers) == after.exam.questions:
            _end(tx, after, "answered")
        else:
            tx.conn.execute(_OPEN.update().filter_by(staff=actor.id).values(answers=orjson.dumps(after.answers)))


def give_up(service: Service, actor: Actor, exam_id: int, number: int) -> None:
    actor.require_own_login("take a test")
    with service.transaction(actor, "deal") as tx:
        attempt = _lock_unless_late(tx, actor.id)
        if attempt and (attempt.exam.id, attempt.number) == (exam_id, number):
            _end(tx, attempt, "gave-up")


def end_those_out_of_time(tx: Transaction) -> None:
    """So that walking away is logged as a fail, even if the person never comes back."""
    late = select(_OPEN).where(_OPEN.c.ends <= tx.service.now()).order_by(_OPEN.c.staff)
    for row in tx.conn.execute(late.with_for_update(skip_locked=True)).all():
        _end(tx, _read(tx.conn, row), "out-of-time")


def result_of(conn: Connection, exam: Exam, staff: int, number: int) -> Result:
    for result in exam_rows.results(conn, staff, exam=exam.id):
        if result.attempt == number:
            return result
    raise Refusal("not-found", say("There is no such test."))


def answers_of(conn: Connection, result: Result) -> tuple[Answer, ...]:
    query = select(_ANSWERS.c.answers).filter_by(staff=result.staff, exam=result.exam, attempt=result.attempt)
    return _read_answers(conn.scalar(query) or b"[]")


def _find(conn: Connection, staff: int, lock: bool = False) -> Attempt | None:
    query = select(_OPEN).filter_by(staff=staff)
    row = conn.execute(query.with_for_update() if lock else query).first()
    return _read(conn, row) if row else None


def _lock_unless_late(tx: Transaction, staff: int) -> Attempt | None:
    """Their attempt, if it still has time. If it has none, it is ended."""
    attempt = _find(tx.conn, staff, lock=True)
    if attempt and not attempt.seconds_left(tx.service.clock()):
        _end(tx, attempt, "out-of-time")
        return None
    return attempt


def _read(conn: Connection, row: Row[Any]) -> Attempt:
    exam = exam_rows.find(conn, row.exam)
    return Attempt(exam, row.staff, row.attempt, datetime.fromisoformat(row.ends), _read_answers(row.answers))


def _read_answers(stored: bytes) -> tuple[Answer, ...]:
    return tuple(Answer(**each) for each in orjson.loads(stored))


def _end(tx: Transaction, attempt: Attempt, ending: Ending) -> None:
    exam = attempt.exam
    key = {"staff": attempt.staff, "exam": exam.id, "attempt": attempt.number}
    tx.conn.execute(_OPEN.delete().filter_by(**key))
    tx.conn.execute(_ANSWERS.insert().values(**key, answers=orjson.dumps(attempt.answers)))
    score = sum(each.is_right for each in attempt.answers)
    tx.record(
        ExamFinished(
            **key,
            game=exam.game,
            seed=exam.seed,
            questions=exam.questions,
            score=score,
            pass_mark=exam.pass_mark,
            seconds=round(exam.minutes * 60 - attempt.seconds_left(tx.service.clock())),
            ending=ending,
            passed=ending == "answered" and score >= exam.needed,
        )
    )
