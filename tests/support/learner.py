"""Someone at the practice table in Chromium, who knows every answer and gives it by touch."""

import re

from dealerassist.common.money import dollars
from dealerassist.practice.table import own_table
from dealerassist.practice.table.levels import LEVELS
from dealerassist.practice.table.script import script
from dealerassist.practice.table.steps import Amount, Choice, Done, Look, Result
from dealerassist.rules.settings import no_charts
from dealerassist.table import commands as c
from dealerassist.table.banked.commands import PlaceBonus
from tests.support.tablet import result


def steps_of(rules, level, seed):
    return script(rules, own_table.context_of(no_charts), LEVELS[level], seed)


def key(name):
    return f'[data-key="{name}"]'


def at_step(tablet):
    return int(tablet.page.locator("#screen > header").get_attribute("data-round"))


def play(tablet, steps, before_each=lambda number, step: None):
    """From whichever step the page is at, to the end of the round."""
    while True:
        number = at_step(tablet)
        before_each(number, steps[number])
        if isinstance(steps[number], Done):
            return
        answer(tablet, steps[number])
        assert at_step(tablet) == number + 1, steps[number].line


def answer(tablet, step):
    if isinstance(step, Look):
        tablet.tap("#main")
    elif isinstance(step, Amount):
        tablet.digits(re.sub("[$,]", "", dollars(step.cents))).tap("#enter")
    elif isinstance(step, Choice):
        tablet.tap(key(f"say:{step.key}"))
    elif isinstance(step, Result):
        _read(tablet, step.seat, step.readings[0])
    else:
        _enter(tablet, step.command)


def _read(tablet, seat, reading):
    hands = reading.split(" | ")
    if seat is None:
        tablet.tap(key(f"coup:{reading}"))
    elif hands[1:]:
        tablet.tap(seat, "Split", *["Split again"] * (len(hands) - 2))
        tablet.tap(*(key(f"read:{seat}:hand-{number}:{hand}") for number, hand in enumerate(hands, 1)))
    else:
        tablet.tap(*([] if tablet.find(result(seat, reading)).count() else [seat]), result(seat, reading))


def _enter(tablet, command):
    match command:
        case c.Accept(seat):
            tablet.tap(str(seat))
        case c.Stake(_, (part,)):
            _count_up(tablet, part.amount)
        case c.Bet(seat, spot, (part,), side):
            tablet.tap(seat, *([f"Back {spot - 1}"] if spot > 1 else []), *([side.capitalize()] if side else []))
            _count_up(tablet, part.amount)
        case PlaceBonus(seat, _, bet, cents):
            tablet.tap(seat, f'.bets [data-focus*="bet={bet}"]')
            _count_up(tablet, cents)
        case c.Dice(total):
            tablet.tap(key(f"dice:{total}"))
        case _:
            tablet.tap("#main")


def _count_up(tablet, cents):
    if tablet.find(dollars(cents)).count():
        tablet.tap(dollars(cents))
    else:
        tablet.tap("123").digits(re.sub("[$,]", "", dollars(cents))).tap("#enter")
