"""Short drills on a table's own rules. A question is wholly decided by the rules, the drill and a seed.

So nothing need be stored to check an answer. Make the question again, and then:

    answer = asked.read(request.form.getlist("answer"))
    asked.accepts(answer)

`templates/practice/question.html` draws a question, and explains it once it is answered.
"""

from random import Random

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.practice.drills.bonus_lines import BonusLines
from dealerassist.practice.drills.collection import Collection
from dealerassist.practice.drills.commission import Commission
from dealerassist.practice.drills.dice import Dice
from dealerassist.practice.drills.draws import Draws, ThirdCards
from dealerassist.practice.drills.drill import Drill, GiveWay, Setup
from dealerassist.practice.drills.house_way import Drawing, Setting
from dealerassist.practice.drills.questions import Question
from dealerassist.practice.drills.short_bank import SecondBank, ShortBank
from dealerassist.practice.drills.side_pots import SidePots
from dealerassist.practice.drills.who_wins import WhoWins
from dealerassist.rules.settings import Charts, no_charts
from dealerassist.table.events import AnyRules

__all__ = ["DRILLS", "Drill", "Question", "cases_of", "drills_for", "find_drill", "question", "seed_for"]

_ALL: tuple[Drill, ...] = (
    WhoWins(),
    Setting(),
    Drawing(),
    Draws(),
    ThirdCards(),
    Dice(),
    Collection(),
    ShortBank(),
    SecondBank(),
    Commission(),
    BonusLines(),
    SidePots(),
)
DRILLS = {drill.id: drill for drill in _ALL}


def _go_on() -> None:
    """Away from a server, there is nothing to give way to."""


def drills_for(rules: AnyRules) -> list[Drill]:
    """Those that apply to these rules. Some tables have none."""
    return [drill for drill in _ALL if drill.applies_to(rules)]


def find_drill(rules: AnyRules, drill_id: str) -> Drill:
    if drill_id not in DRILLS or not DRILLS[drill_id].applies_to(rules):
        raise Refusal("not-found", say("This table has no such drill."))
    return DRILLS[drill_id]


def cases_of(rules: AnyRules, drill: Drill, charts: Charts = no_charts, give_way: GiveWay = _go_on) -> tuple[str, ...]:
    """The kinds of case that the drill deals by these rules, such as a copy or a foul hand."""
    return drill.cases(Setup.of(rules, charts, give_way))


def question(
    rules: AnyRules, drill: Drill, seed: int, charts: Charts = no_charts, give_way: GiveWay = _go_on
) -> Question:
    """Any whole number is a seed. Seeds in a row take the drill's cases in turn, so a rare one is as likely as any."""
    setup = Setup.of(rules, charts, give_way)
    cases = drill.cases(setup)
    return drill.ask(setup, cases[seed % len(cases)], Random(seed))


def seed_for(case: str, cases: tuple[str, ...], luck: Random) -> int:
    """One whose question is of this case."""
    return luck.randrange(1, 10**7) * len(cases) + cases.index(case)
