"""Setting and withdrawing exams."""

import secrets
from collections.abc import Callable

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room.exams import Exam, ExamSet, ExamWithdrawn
from dealerassist.service import qualifications
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import exam_rows, table_state
from dealerassist.table.events import AnyRules

QUESTIONS, MINUTES, PASS_MARK = 20, 15, 80  # unless the supervisor says otherwise
MAX_QUESTIONS, MAX_MINUTES, MAX_SEED = 100, 180, 10**9 - 1
MAX_OPEN = 500


def set_exam(
    service: Service,
    actor: Actor | None,
    table_id: str,
    has_questions: Callable[[AnyRules], bool] = lambda rules: True,
    *,
    staff: int | None = None,
    questions: int = QUESTIONS,
    minutes: int = MINUTES,
    pass_mark: int = PASS_MARK,
    seed: int | None = None,
) -> Exam:
    """On the table's latest rules, which may be waiting for its next round. With no seed, one is picked at random.

    `has_questions` is the caller's to give, since only the layers above this one know the drills.
    """
    with service.transaction(actor, "sign", whole_room=True) as tx:
        with about_field("table"):
            table = table_state.load(tx.conn, table_id)
        rules = table.next_rules or table.rules
        if not has_questions(rules):
            raise Refusal("bad-request", f"{rules.title} has no drills to test. Choose another table.", field="table")
        if staff is not None:
            with about_field("staff"):
                qualifications.someone_who_deals(tx.conn, staff)
        if len(exam_rows.open_exams(tx.conn)) >= MAX_OPEN:
            raise Refusal("too-large", f"A room may have {MAX_OPEN} open tests. Withdraw one first.")
        seed = secrets.randbelow(MAX_SEED + 1) if seed is None else seed
        exam = Exam(exam_rows.next_id(tx.conn), rules, staff, questions, minutes, pass_mark, seed)
        tx.record(ExamSet(exam))
        return exam


def withdraw(service: Service, actor: Actor | None, exam_id: int) -> None:
    """Its passes stand, and an attempt that has begun runs to its end."""
    with service.transaction(actor, "sign", whole_room=True) as tx:
        exam = exam_rows.find(tx.conn, exam_id)
        if not exam_rows.is_open(tx.conn, exam):
            raise Refusal("no-change", f"Test {exam.id} is already withdrawn.")
        tx.record(ExamWithdrawn(exam.id))


def still_to_pass(conn: Connection, staff: int) -> list[Exam]:
    """The open exams for this person, but for those that they have passed. One comes back if the pass is removed."""
    qualified = {each.game for each in exam_rows.qualifications(conn, staff=staff)}
    passed = {each.exam for each in exam_rows.results(conn, staff, passed=True) if each.game in qualified}
    return [exam for exam in exam_rows.open_exams(conn) if exam.is_for(staff) and exam.id not in passed]
