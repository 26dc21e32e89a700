"""Short drills on a table's own rules. A question is wholly decided by the rules, the drill and a seed.

So nothing need be stored to check an answer. Make the question again, and then:

    answer = asked.read(request.form.getlist("answer"))
    asked.accepts(answer)

`templates/practice/question.html` draws a question, and explains it once it is answered.
"""

from random import Random

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.practice.drills.drill import Drill, Setup
from dealerassist.practice.drills.questions import Question
from dealerassist.practice.drills.who_wins import WhoWins
from dealerassist.rules.settings import Charts, no_charts
from dealerassist.table.events import AnyRules

__all__ = ["DRILLS", "Drill", "Question", "cases_of", "drills_for", "find_drill", "question", "seed_for"]

_ALL: tuple[Drill, ...] = (WhoWins(),)
DRILLS = {drill.id: drill for drill in _ALL}


def drills_for(rules: AnyRules) -> list[Drill]:
    """Those that apply to these rules. Some tables have none."""
    return [drill for drill in _ALL if drill.applies_to(rules)]


def find_drill(rules: AnyRules, drill_id: str) -> Drill:
    if drill_id not in DRILLS or not DRILLS[drill_id].applies_to(rules):
        raise Refusal("not-found", say("This table has no such drill."))
    return DRILLS[drill_id]


def cases_of(rules: AnyRules, drill: Drill, charts: Charts = no_charts) -> tuple[str, ...]:
    """The kinds of case that the drill deals by these rules, such as a copy or a foul hand."""
    return drill.cases(Setup.of(rules, charts))


def question(rules: AnyRules, drill: Drill, seed: int, charts: Charts = no_charts) -> Question:
    """Any whole number is a seed. Seeds in a row take the drill's cases in turn, so a rare one is as likely as any."""
    setup = Setup.of(rules, charts)
    cases = drill.cases(setup)
    return drill.ask(setup, cases[seed % len(cases)], Random(seed))


def seed_for(case: str, cases: tuple[str, ...], luck: Random) -> int:
    """One whose question is of this case."""
    return luck.randrange(1, 10**7) * len(cases) + cases.index(case)
