"""Every page and route that can be read, and a one-day report of each kind: in the large room, against the small one.

The routes come from the app's URL map. One that needs more than `_Room` gives it stops the benchmark, so that none is
left out. Both apps run in this process, each with its clock just after its room's last entry.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy import select
from werkzeug.routing import Rule

from benchmarks import gaming_day, rooms
from benchmarks.measure import Figure, at_most, seconds
from dealerassist.demo import sample
from dealerassist.demo.simulation import Sender
from dealerassist.reports import export_process
from dealerassist.reports.exports import REPORTS
from dealerassist.service import exam_attempts, exams, old_days, paper_rounds, staff
from dealerassist.service.transaction import Service
from dealerassist.store import entry_times, log
from dealerassist.store.boxes import BOXES
from dealerassist.store.database import Database
from dealerassist.store.projections import DAYS
from dealerassist.web.app import create_app
from dealerassist.web.auth import LOGIN_COOKIE

TARGET = 1.3
SECONDS_EACH = 0.4  # that one address is timed for, in the two rooms together
FEWEST_RUNS, MOST_RUNS = 3, 41
TABLE = "1"  # whose tile set has been in play since the room opened
_BADGES = (sample.STAFF[2].badge, sample.ADMIN.badge, sample.STAFF[4].badge, gaming_day.DEALERS[TABLE])


def run() -> Iterator[Figure]:
    with opened(rooms.SMALL) as small, opened(rooms.LARGE) as large:
        export_process.get_ready()
        for name in small.addresses:
            looks = [partial(room.get, name) for room in (small, large)]
            seconds(*looks, runs=1)  # to warm them up
            once = sum(seconds(*looks, runs=1))
            before, after = seconds(*looks, runs=max(FEWEST_RUNS, min(MOST_RUNS, int(SECONDS_EACH / once))))
            note = f"{after * 1000:.1f} ms at {large.size:,} entries against {before * 1000:.1f} at {small.size:,}"
            yield at_most(f"{name}: time at ten times the history", after / before, TARGET, note)


@contextmanager
def opened(entries: int) -> Iterator["_Room"]:
    with rooms.copy_of(entries) as folder, closing(Database(folder)) as database:
        yield _Room(database)


class _Room:
    def __init__(self, database: Database) -> None:
        with database.read() as conn:
            now = entry_times.of_head(conn) + timedelta(minutes=1)
            self.size = log.head(conn).size
            days = conn.execute(select(DAYS.c.date, DAYS.c.seq).order_by(DAYS.c.date)).all()
            box = conn.scalars(select(BOXES.c.placed).filter_by(table_id=TABLE).order_by(BOXES.c.placed)).first()
            people = [staff.by_badge(conn, badge).id for badge in _BADGES]
        self.service = Service(database, lambda: now)
        old_days.seal_now(self.service)  # so that the days which are read are sealed in the small room too
        self._logins = [sample.own_token(self.service, person, "benchmark", 1) for person in people]
        floor, *_, dealer = (each.actor for each in self._logins)
        sheet = paper_rounds.issue_sheets(self.service, floor, TABLE, 1).first
        Sender(self.service, dealer, TABLE).take()
        exam = exams.set_exam(self.service, floor, TABLE)
        exam_attempts.start(self.service, floor, exam.id, 1)
        exam_attempts.give_up(self.service, floor, exam.id, 1)
        self._app = create_app(self.service, b"the benchmark's own cookie key")
        self._client = self._app.test_client()
        # The middle day has ten times the history on both sides. The round is the same in both rooms.
        self._day, self._seq = days[len(days) // 2]
        self._second_day = days[1].date
        self._in_path: dict[str, Any] = {"table": TABLE, "round": 60, "placed": box, "sheet": sheet}
        self._in_path |= {"level": "settling", "seed": 1, "drill": "who-wins", "exam_id": exam.id, "attempt": 1}
        self._learner = floor.id
        self.addresses = dict(self._addresses())

    def get(self, name: str) -> None:
        address, token = self.addresses[name]
        self._client.set_cookie(LOGIN_COOKIE, token)
        with self._client.get(address, headers={"Authorization": f"Bearer {token}"}) as answer:
            if not answer.data or answer.status_code not in (200, 302):
                raise RuntimeError(f"{address} was answered with {answer.status}: {answer.text[:500]}")
            if answer.status_code == 302 and answer.location.startswith("/login"):
                raise RuntimeError(f"{address} asked for a login.")

    def _addresses(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Each has a name that is the same in both rooms, an address, and a token that may read it."""
        urls = self._app.url_map.bind("localhost")
        for rule in self._app.url_map.iter_rules():
            if "GET" not in (rule.methods or ()):
                continue
            right = vars(self._app.view_functions[rule.endpoint]).get("right", "nothing")
            at_the_table = right == "deal" and not rule.rule.startswith("/practice")  # only its dealer sees its screen
            logins = self._logins[-1:] if at_the_table else self._logins
            token = next(each.token for each in logins if right == "nothing" or each.actor.may(right))
            for variant, values in self._variants(rule).items():
                yield f"GET {rule.rule} {variant}".strip(), (urls.build(rule.endpoint, values, "GET"), token)

    def _variants(self, rule: Rule) -> dict[str, dict[str, Any]]:
        """The values for a rule's path and query, once for each way in which it is worth asking."""
        day = {"first": self._day, "last": self._day}
        if rule.rule in ("/reports/<name>", "/api/v1/reports/<name>"):
            special: dict[str, dict[str, Any]] = {
                "patron": {"card": sample.CARDS[0]},
                "win": {"first": self._second_day, "last": self._second_day},  # as it adds the month up to its day
            }
            reports = {f"of {name}": {"name": name, **day, **special.get(name, {})} for name in REPORTS}
            return reports | {"of one table's rounds": {"name": "rounds", **day, "table": TABLE}}
        in_path = {"number": 1, "patron": 1, "person": 1, "schedule": 1, "game": "holdem", **self._in_path}
        in_path["number"] = in_path["round"] if "<round:number>" in rule.rule else 1
        if rule.rule.startswith("/floor/tests/staff"):
            in_path["number"] = self._learner
        values = {name: in_path.get(name) for name in rule.arguments - (rule.defaults or {}).keys()}
        asked = self._queries(day).get(rule.rule, {"": {}})
        return {variant: values | query for variant, query in asked.items()}

    def _queries(self, day: dict[str, str]) -> dict[str, dict[str, dict[str, Any]]]:
        packet = {**day, "table": TABLE}
        request = {**packet, "requester": "An auditor", "case": "1"}
        decks = {"of a tile set": {"deck": f"SET-{TABLE}"}, "of a deck": {"deck": gaming_day.deck("3", 2)}}
        searches = {"": {}, "by table": {"table": TABLE}, "by kind": {"kind": "round.settled"}}
        only_way: dict[str, dict[str, Any]] = {
            "/static/<path:filename>": {"filename": "touch.js"},
            "/api/v1/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>": {"name": "swagger-ui.css"},
            "/api/v1/proofs/inclusion": {"seq": self._seq, "size": self.size},
            "/api/v1/proofs/consistency": {"old": self._seq, "size": self.size},
            "/api/v1/reports/<name>/sign-offs": {"name": "drop", **day},
            "/api/v1/patterns": day,
            "/api/v1/evidence": day,
            "/api/v1/regulator-request": request,
            "/api/v1/regulator-request/preview": packet,
            "/floor/patterns": day,
            "/floor/sheets/stock": {"table": TABLE},
            "/floor/sheets/enter": {"sheet": self._in_path["sheet"]},
            "/proof/evidence": day,
            "/proof/request": request,
            "/proof/request/preview": packet,
            "/setup/house-way.<any(csv, xlsx):form>": {"form": "csv"},
            "/witness": {"size": self._seq},
        }
        return {rule: {"": query} for rule, query in only_way.items()} | {
            "/api/v1/decks": decks,
            "/api/v1/entries": {"": {"after": self._seq}, "of a table": {"after": self._seq, "table": TABLE}},
            "/api/v1/search": searches,
            "/floor/incidents": {"": {}, **decks},
            "/floor/search": searches,
        }
