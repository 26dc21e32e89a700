"""Where the dice send the action."""

from random import Random

from dealerassist.common.messages import say
from dealerassist.practice.drills.drill import Drill, Setup
from dealerassist.practice.drills.questions import Choice, Question
from dealerassist.practice.table.before_the_deal import counting_the_dice
from dealerassist.rules.settings import PLAYER_BANKING
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_TOTALS = range(3, 19)


def _case(total: int, seats: int) -> str:
    times_round, seats_on = divmod(total - 1, seats)
    return f"{times_round}-times-round" if seats_on else "on-the-banker"


class Dice(Drill):
    id = "dice"
    name = say("Where the dice send the action")

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and rules.game.dice

    def cases(self, setup: Setup) -> tuple[str, ...]:
        return tuple(sorted({_case(total, setup.game.seats) for total in _TOTALS}))

    def ask(self, setup: Setup, case: str, luck: Random) -> Question:
        rules, game = setup.banked, setup.game
        seats = range(1, game.seats + 1)
        only_the_house_banks = rules.house_bank and rules.options.get(PLAYER_BANKING.name) != "on"
        banker = game.house_seat if only_the_house_banks else luck.choice(seats)
        thrown = _throw(luck)
        while _case(sum(thrown), game.seats) != case:
            thrown = _throw(luck)
        return Choice(
            line=say("Seat {seat} banks. Where does action start?", seat=banker),
            dice=thrown,
            choices={str(seat): say("Seat {seat}", seat=seat) for seat in seats},
            key=str(game.first_seat(banker, sum(thrown))),
            why=(" + ".join(map(str, thrown)) + f" = {sum(thrown)}", *counting_the_dice(game, banker, sum(thrown))),
        )


def _throw(luck: Random) -> tuple[int, ...]:
    return tuple(luck.randint(1, 6) for _ in range(3))
