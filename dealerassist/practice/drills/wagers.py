"""Wagers for the drills about money. They are seldom round, since a real player's are not."""

from collections.abc import Sequence
from math import lcm
from random import Random

from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars, total
from dealerassist.practice.drills.drill import Setup
from dealerassist.practice.drills.questions import Text
from dealerassist.practice.drills.rounds import BANKERS_SEAT, seat_with
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.request import Request, Seat
from dealerassist.rules.limits import Limits
from dealerassist.screen import chip_pad
from dealerassist.table.banked.rule_card import collection_lines

SEAT = say("Seat")
HEADINGS = (SEAT, say("Wager"), say("Result"))
ABOUT_MONEY = {"bank-used-up", "partial-cover", "over-maximum", "commission"}  # among the codes of reasons
# Translators: each is a verb, and says what a wager does.
OUTCOMES = {"win": say("Wins"), "push": say("Pushes"), "lose": say("Loses")}


def usual_unit(chip: int) -> int:
    """Players seldom bet in less than $5."""
    return lcm(chip, 500)


def within(limits: Limits, luck: Random, unit: int | None = None) -> int:
    """A multiple of `unit`, or else of the usual one, where the limits have room for that."""
    presets = chip_pad.wager_presets(limits)
    unit = unit or usual_unit(limits.chip)
    multiples = range(-(-presets[0] // unit) * unit, presets[-1] + 1, unit)
    return luck.choice(multiples or presets)


def now_and_then_too_much(limits: Limits, luck: Random) -> int:
    if limits.max and luck.random() < 0.06:
        return limits.max + luck.randint(1, 10) * usual_unit(limits.chip)
    return within(limits, luck)


def read_seats(setup: Setup, numbers: Sequence[int], luck: Random) -> tuple[list[Seat], str | None]:
    """Seats with one wager each, whose results the dealer has read. With them comes the coup, if the game has one."""
    game, seats = setup.game, []
    for number in numbers:
        side = luck.choice([*game.sides]) if game.has_coup else None
        reading = luck.choice(("win", "win", "lose", "lose", "push"))
        seats.append(seat_with(number, now_and_then_too_much(setup.rules.limits, luck), reading, side))
    return seats, luck.choice([*game.sides]) if game.has_coup else None


def some_seats(setup: Setup, luck: Random) -> list[int]:
    """In order of action."""
    around = setup.game.around_from(BANKERS_SEAT)[1:]
    return sorted(luck.sample(around, luck.randint(3, 5)), key=around.index)


def the_maximum(request: Request) -> list[Message]:
    """For a question's facts, if any wager is over it."""
    limits = request.limits
    amounts = (wager.amount for seat in request.seats for wager in seat.base_wagers(request.game))
    is_passed = any(limits.in_play(amount) < total(amount) for amount in amounts)
    return [say("What is over {amount:dollars} has no action.", amount=limits.max)] if is_passed else []


def the_commission(setup: Setup) -> list[Text]:
    """For a question's facts, if the table takes one."""
    return [collection_lines(setup.banked)[-1]] if setup.options["commission_bp"] else []


def rows_of(setup: Setup, request: Request, settlements: Sequence[Settlement]) -> list[tuple[Text, ...]]:
    """Each wager's seat, amount and result, in order of action. They go under `HEADINGS`."""
    wagered = {seat.seat: dollars(total(seat.base_wagers(setup.game)[0].amount)) for seat in request.seats}
    rows: list[tuple[Text, ...]] = []
    for row in settlements:
        wager = say("{wagers}, on {side:bet}", wagers=wagered[row.seat], side=row.bet) if row.bet else wagered[row.seat]
        rows.append((str(row.seat), wager, OUTCOMES[str(row.outcome)]))
    return rows


def about_the_money(row: Settlement) -> list[Message]:
    """The part of its reason that does not just say who won."""
    return [each for each in row.reason if each.wording.code in ABOUT_MONEY]
