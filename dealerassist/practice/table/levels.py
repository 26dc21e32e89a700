"""How hard a practice round is, and how much of the dealer's job is left to the learner."""

from dataclasses import dataclass

from dealerassist.common.messages import Message, say


@dataclass(frozen=True, slots=True)
class Level:
    id: str
    name: Message
    about: Message
    is_guided: bool = False  # a small, plain round, with every hand named and every step explained
    learner_enters_money: bool = False


_ALL = (
    Level(
        "guided",
        say("A guided round"),
        say("Start here. It has two players, names every hand and explains every step."),
        is_guided=True,
    ),
    Level(
        "settling",
        say("Settle a round"),
        say("The wagers are entered for you. Expect short banks, backlines and this table's bonus bets."),
    ),
    Level(
        "whole",
        say("Deal a whole round"),
        say("You also enter the banker, the stake and every wager, as on a shift."),
        learner_enters_money=True,
    ),
)
LEVELS = {level.id: level for level in _ALL}


def next_after(level: Level) -> Level | None:
    harder = _ALL[_ALL.index(level) + 1 :]
    return harder[0] if harder else None
