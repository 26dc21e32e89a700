"""What every drill is, and how one comes to deal a rare case as often as a common one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, Generic, TypeVar

from dealerassist.common.messages import Message
from dealerassist.practice.drills.questions import Question
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.settings import CHART, Charts, Options, with_chart
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_SURVEYED = 400  # deals, to find which cases some rules have
_MOST_TRIES = 600

GiveWay = Callable[[], None]  # called between deals, so that a server can answer a live tap first


@dataclass(frozen=True, slots=True)
class Setup:
    """A table's rules, with its house-way chart. Unlike the rules, it can be the key of a cache."""

    rules: AnyRules = field(compare=False)
    options: Options = field(compare=False)
    key: tuple[str, bool]
    give_way: GiveWay = field(compare=False)

    @staticmethod
    def of(rules: AnyRules, charts: Charts, give_way: GiveWay) -> "Setup":
        options = with_chart(rules.options, charts)
        return Setup(rules, options, (repr(rules), bool(options.get(CHART))), give_way)

    @property
    def banked(self) -> BankedRules:
        assert isinstance(self.rules, BankedRules)
        return self.rules

    @property
    def game(self) -> Game[Any]:
        return self.banked.game

    def charts(self, chart_id: str) -> str | None:
        return self.options.get(CHART)


class Drill(ABC):
    id: str  # in addresses, and in a learner's progress
    name: Message

    @abstractmethod
    def applies_to(self, rules: AnyRules) -> bool: ...

    @abstractmethod
    def cases(self, setup: Setup) -> tuple[str, ...]:
        """The kinds of case that it deals. A learner who gets one wrong is dealt more of that kind."""

    @abstractmethod
    def ask(self, setup: Setup, case: str, luck: Random) -> Question: ...


Dealt = TypeVar("Dealt")


class SearchingDrill(Drill, Generic[Dealt]):
    """It deals at random until it has the case that is wanted. So its cases are whichever the rules prove to have."""

    @abstractmethod
    def deal(self, setup: Setup, luck: Random) -> Dealt: ...

    @abstractmethod
    def cases_in(self, setup: Setup, dealt: Dealt) -> Iterable[str]:
        """A deal may be of several cases. One that is of none is never asked about."""

    @abstractmethod
    def about(self, setup: Setup, dealt: Dealt) -> Question: ...

    def cases(self, setup: Setup) -> tuple[str, ...]:
        return tuple(_survey(self, setup))

    def ask(self, setup: Setup, case: str, luck: Random) -> Question:
        for _ in range(_MOST_TRIES):
            setup.give_way()
            dealt = self.deal(setup, luck)
            if case in self.cases_in(setup, dealt):
                return self.about(setup, dealt)
        known_example = luck.choice(_survey(self, setup)[case])
        return self.about(setup, self.deal(setup, Random(known_example)))


@lru_cache(maxsize=256)
def _survey(drill: SearchingDrill[Any], setup: Setup) -> dict[str, list[int]]:
    """Each case, with the seeds of some deals that are of it."""
    examples: dict[str, list[int]] = {}
    for seed in range(_SURVEYED):
        setup.give_way()
        for case in set(drill.cases_in(setup, drill.deal(setup, Random(seed)))):
            examples.setdefault(case, []).append(seed)
    return dict(sorted(examples.items()))


def codes_in(value: object) -> Iterator[str]:
    """The code of each logged message in a reason, however deep. They say what kind of case was ruled on."""
    if isinstance(value, Message):
        if value.wording.code:
            yield value.wording.code
        yield from codes_in([*value.values.values()])
    elif isinstance(value, list | tuple):
        for each in value:
            yield from codes_in(each)
