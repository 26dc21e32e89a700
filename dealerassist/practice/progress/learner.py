"""A learner at one drill. Their record decides the next question, so showing a question writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from sqlalchemy import Connection

from dealerassist.common.json_forms import read_json_as, write_json
from dealerassist.practice import drills
from dealerassist.practice.drills import Drill, Question
from dealerassist.practice.drills.drill import GiveWay
from dealerassist.practice.progress import coming_back
from dealerassist.practice.progress.record import LONGEST_ANSWER_MS, Answered, Record, Sitting
from dealerassist.room.days import day_at
from dealerassist.rules.settings import CHART, with_chart
from dealerassist.service import house_way_charts
from dealerassist.service.transaction import Service
from dealerassist.store import drill_progress, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.events import AnyRules

_SECONDS_GIVING_WAY = 2.0  # to live taps, in all, while one request is answered


def records_of(conn: Connection, staff: int, rules: AnyRules) -> list[tuple[Drill, Record]]:
    """For each drill that these rules have. Tables of one game share a learner's records."""
    stored = drill_progress.of_a_game(conn, staff, rules.game_id)
    return [
        (drill, read_json_as(Record, stored[drill.id]) if drill.id in stored else Record())
        for drill in drills.drills_for(rules)
    ]


@dataclass(frozen=True, slots=True)
class Learner:
    staff: int
    rules: AnyRules
    chart: str | None  # the table's house way, if it is the room's own
    drill: Drill
    sitting: Sitting
    record: Record
    give_way: GiveWay

    @staticmethod
    def at(service: Service, staff: int, table: str, drill_id: str) -> "Learner":
        with service.database.read() as conn:
            rules = table_state.load(conn, table).rules
            drill = drills.find_drill(rules, drill_id)
            chart = with_chart(rules.options, lambda chart_id: house_way_charts.find(conn, chart_id)).get(CHART)
            sitting = Sitting(table, rules.version, day_at(room_settings(conn), service.clock()).date)
            record = dict(records_of(conn, staff, rules))[drill]
        give_way = service.right_of_way.giving_way(_SECONDS_GIVING_WAY)
        return Learner(staff, rules, chart, drill, sitting, record, give_way)

    def question(self, seed: int) -> Question:
        return drills.question(self.rules, self.drill, seed, lambda _: self.chart, self.give_way)

    def next_up(self) -> tuple[str, int]:
        """The case and the seed of the next question."""
        record, sitting = self.record, self.sitting
        cases = drills.cases_of(self.rules, self.drill, lambda _: self.chart, self.give_way)
        luck = Random(f"{self.staff} {self.drill.id} {sitting.table} {self.mark}")
        lately = [each.case for each in record.open_run(sitting)]
        case = coming_back.next_case(cases, record.missed, lately, record.next_number, sitting.day, luck)
        return case, drills.seed_for(case, cases, luck)

    @property
    def mark(self) -> str:
        """It changes whenever the next question does, and so tells a stale page from a fresh one."""
        return f"{self.record.answered}.{self.sitting.rules_version}.{self.sitting.day}"

    def answer(self, service: Service, sent: Sequence[str], ms: int) -> None:
        """Of two answers to one question, as from a double tap, only the first counts."""
        case, seed = self.next_up()
        question = self.question(seed)
        answer = question.read(sent)
        ms = min(max(ms, 0), LONGEST_ANSWER_MS)
        answered = Answered(self.record.next_number, case, seed, answer, question.accepts(answer), ms)
        record = self.record.plus(answered, self.sitting)
        written = write_json(record)
        self.give_way()
        with service.database.write() as conn:  # one statement, with no table's lock and not the log's
            drill_progress.save(conn, self.staff, self.rules.game_id, self.drill.id, record.answered, written)
