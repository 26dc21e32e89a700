"""A drill comes back to what was missed, and a learner's record stays small."""

from datetime import date, timedelta
from random import Random

from dealerassist.practice.progress.coming_back import next_case
from dealerassist.practice.progress.record import DAYS_KEPT, QUESTIONS_A_RUN, Answered, Record, Score, Sitting

CASES = [f"case-{number}" for number in range(20)]
MONDAY = date(2027, 1, 4)
TUESDAY, WEDNESDAY = MONDAY + timedelta(1), MONDAY + timedelta(2)


def play(record, day, marks, cases=CASES):
    """Each mark is + for a right answer or - for a wrong one. Gives the new record, and the cases that were asked."""
    sitting, asked = Sitting("1", 1, day), []
    for mark in marks:
        lately = [each.case for each in record.open_run(sitting)]
        asked.append(next_case(cases, record.missed, lately, record.next_number, day, Random(record.answered)))
        record = record.plus(Answered(record.next_number, asked[-1], 0, "", mark == "+", 2000), sitting)
    return record, asked


def places_of(case, asked):
    return [place for place, each in enumerate(asked) if each == case]


def test_with_no_mistake_a_run_has_ten_different_cases():
    record, asked = play(Record(), MONDAY, "+" * 10)
    assert (len(set(asked)), record.missed, record.days) == (10, (), ((MONDAY, Score(10, 10, 20_000)),))


def test_a_missed_case_comes_back_soon_then_later_then_on_another_day():
    record, asked = play(Record(), MONDAY, "-+++++++++")
    assert places_of(asked[0], asked) == [0, 2, 6]
    record, next_day = play(record, TUESDAY, "+")
    assert (next_day, record.missed) == (asked[:1], ())


def test_it_keeps_coming_back_while_it_is_missed():
    _, asked = play(Record(), MONDAY, "-+-+-+-+++")
    assert places_of(asked[0], asked) == [0, 2, 4, 6, 8]


def test_a_miss_on_the_later_day_starts_it_over():
    record, (case, *_) = play(Record(), MONDAY, "-+++++++++")
    record, asked = play(record, TUESDAY, "-+++++++++")
    assert places_of(case, asked) == [0, 2, 6]
    assert play(record, WEDNESDAY, "+")[1] == [case]


def test_what_was_missed_just_before_stopping_is_first_on_another_day():
    record, asked = play(Record(), MONDAY, "++--")
    assert play(record, WEDNESDAY, "++")[1] == asked[2:]


def test_a_case_that_this_tables_rules_lack_is_not_asked():
    record, (case,) = play(Record(), MONDAY, "-")
    assert case not in play(record, TUESDAY, "+++", [each for each in CASES if each != case])[1]


def test_a_record_stays_small_however_long_someone_practises():
    record = Record()
    for day in range(100):
        record, _ = play(record, MONDAY + timedelta(day), "--+" * 10)
    assert (record.answered, len(record.days), len(record.run)) == (3000, DAYS_KEPT, QUESTIONS_A_RUN)
    assert record.days[-1] == (MONDAY + timedelta(99), Score(30, 10, 60_000))
    assert len(record.missed) <= len(CASES)
