"""Exams, their results, and who is qualified for which game, all derived from the log."""

from dataclasses import asdict, dataclass
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from dealerassist.audit.entry import Entry
from dealerassist.common.json_forms import read_json_as, write_json
from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room import exams as e
from dealerassist.store import models
from dealerassist.store.models import core

EXAMS = core(models.StoredExam)
RESULTS = core(models.ExamResult)
QUALIFICATIONS = core(models.StoredQualification)
_LARGEST_ID = 2**31 - 1  # that PostgreSQL can compare with one of these columns


@dataclass(frozen=True, slots=True)
class Result:
    """The fields of an `exam.finished` entry, with its place and time in the log."""

    seq: int
    at: str
    exam: int
    staff: int
    attempt: int
    game: str
    seed: int
    questions: int
    score: int
    pass_mark: int
    seconds: int
    ending: e.Ending
    passed: bool


@dataclass(frozen=True, slots=True)
class Qualification:
    staff: int
    game: str
    seq: int  # of the latest pass, or of the approval
    at: str
    approved_by: int | None  # none for a pass
    score: int | None  # this and `questions` are none for an approval
    questions: int | None


def project(conn: Connection, entry: Entry, event: e.ExamEvent) -> None:
    match event:
        case e.ExamSet(exam):
            conn.execute(EXAMS.insert().values(id=exam.id, exam=orjson.dumps(write_json(exam)), withdrawn=False))
        case e.ExamWithdrawn(exam_id):
            conn.execute(EXAMS.update().filter_by(id=exam_id).values(withdrawn=True))
        case e.ExamFinished():
            conn.execute(RESULTS.insert().values(seq=entry.seq, at=entry.at, **asdict(event)))
            if event.passed:
                _qualify(conn, entry, event.staff, event.game, score=event.score, questions=event.questions)
        case e.QualificationGiven(staff, game):
            _qualify(conn, entry, staff, game, approved_by=entry.by)
        case e.QualificationRemoved(staff, game):
            conn.execute(QUALIFICATIONS.delete().filter_by(staff=staff, game=game))


def _qualify(conn: Connection, entry: Entry, staff: int, game: str, **how: int | None) -> None:
    conn.execute(QUALIFICATIONS.delete().filter_by(staff=staff, game=game))
    conn.execute(QUALIFICATIONS.insert().values(staff=staff, game=game, seq=entry.seq, at=entry.at, **how))


def next_id(conn: Connection) -> int:
    return 1 + (conn.scalar(select(func.max(EXAMS.c.id))) or 0)


def find(conn: Connection, exam_id: int) -> e.Exam:
    """Even if it is withdrawn."""
    stored = conn.scalar(select(EXAMS.c.exam).filter_by(id=min(exam_id, _LARGEST_ID)))
    if stored is None:
        raise Refusal("not-found", say("There is no such test."))
    return _read(stored)


def open_exams(conn: Connection) -> list[e.Exam]:
    return [*map(_read, conn.scalars(select(EXAMS.c.exam).filter_by(withdrawn=False).order_by(EXAMS.c.id)))]


def is_open(conn: Connection, exam: e.Exam) -> bool:
    return not conn.scalar(select(EXAMS.c.withdrawn).filter_by(id=exam.id))


def _read(stored: bytes) -> e.Exam:
    return read_json_as(e.Exam, orjson.loads(stored))


def results(conn: Connection, staff: int, **filters: Any) -> list[Result]:
    """One person's, latest first."""
    query = select(RESULTS).filter_by(staff=min(staff, _LARGEST_ID), **filters).order_by(RESULTS.c.seq.desc())
    return [Result(**row._asdict()) for row in conn.execute(query)]


def attempts_made(conn: Connection) -> dict[tuple[int, str], int]:
    """By person and game."""
    keys = RESULTS.c["staff", "game"]
    rows = conn.execute(select(*keys, func.count().label("attempts")).group_by(*keys))
    return {(row.staff, row.game): row.attempts for row in rows}


def qualifications(conn: Connection, **filters: Any) -> list[Qualification]:
    query = select(QUALIFICATIONS).filter_by(**filters).order_by(*QUALIFICATIONS.primary_key)
    return [Qualification(**row._asdict()) for row in conn.execute(query)]
