"""A practice round asks only for what the ruling gives."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealerassist.demo import california, house_room, sample
from dealerassist.practice.table import own_table
from dealerassist.practice.table.coach import Coach, Links
from dealerassist.practice.table.levels import LEVELS
from dealerassist.practice.table.progress import Progress
from dealerassist.practice.table.script import script
from dealerassist.practice.table.steps import Amount, Choice, Done, Question, Result
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.bets import is_bonus
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.settings import no_charts
from dealerassist.screen.focus import Focus
from dealerassist.service.command_schemas import read_command_request
from dealerassist.table.banked.commands import EnterCoup
from dealerassist.table.commands import Read

CONTEXT = own_table.context_of(no_charts)


def spelt_out(rules, **options):
    return replace(rules, options=GAMES[rules.game_id].options(rules.options | options))


RULES = [*map(spelt_out, (*sample.TABLES.values(), *california.BONUS_TABLES.values(), *house_room.TABLES.values()))]
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "bank_use": st.just("net"),
        "settle_by": st.just("seat"),
        "records": st.just("collections"),
        "rotation_clock": st.just("enforce"),
        "spots": st.just(1),
    },
)
ROUNDS = given(SETTINGS, st.sampled_from([*LEVELS.values()]), st.integers(1, 10**9 - 1))
EACH_TABLE = pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.title)


def test_every_banked_game_is_among_these_tables():
    assert {rules.game_id for rules in RULES} == set(GAMES)


@EACH_TABLE
@ROUNDS
def test_the_answers_are_the_rulings(rules, settings, level, seed):
    steps = script(spelt_out(rules, **settings), CONTEXT, level, seed)
    settled = steps[-2].table
    ruled = ruling.rule(settled.request)

    nets = {}
    for row in ruled.settlements:
        nets[row.seat, row.spot, row.bet] = nets.get((row.seat, row.spot, row.bet), 0) + row.net
    due = [(seat, abs(net)) for (seat, _, bet), net in nets.items() if net > 0 or (net and not is_bonus(bet))]
    if settled.round.house and ruled.bank_net:
        due.append((settled.round.banker.seat, abs(ruled.bank_net)))
    if fees := ruled.fees.players + ruled.fees.banks:
        due.append((0, fees))
    assert sorted((step.seat or 0, step.cents) for step in steps if isinstance(step, Amount)) == sorted(due)

    for step in steps:
        if isinstance(step, Choice) and step.dice:
            assert step.key == str(ruled.first_seat)
        if isinstance(step, Result) and step.seat and settled.round.wagers_at(step.seat):
            rows = [row for row in ruled.settlements if (row.seat, row.spot, row.bet) == (step.seat, 1, None)]
            said = step.readings[0].replace("natural", "win").replace("surrender", "lose").replace("+", "")
            assert said.split(" | ") == [row.outcome for row in rows]
        assert not any(held.hand.reset_to for held in step.hands), "The hand that is drawn is not the one that counts."
        assert not step.table.chips.has_to_move(step.table.number)
    assert isinstance(steps[-1], Done)


@EACH_TABLE
@ROUNDS
def test_each_result_has_one_right_button_and_the_screen_does_not_give_it_away(rules, settings, level, seed):
    steps = script(spelt_out(rules, **settings), CONTEXT, level, seed)
    for number, step in enumerate(steps):
        screen = Coach(steps, Progress(number), level, CONTEXT, Links("", "", None)).screen(Focus())
        if isinstance(step, Question):
            assert str(step.right) != screen.prompt.line
            assert all(line.style != "more" for seat in screen.felt.seats for line in seat.lines), (
                "An amount is hidden."
            )
        if isinstance(step, Choice):
            assert "bank was used up" not in str(step.why)
        if isinstance(step, Result) and step.readings[0] in ("win", "push", "lose", "natural"):
            buttons = screen.panel.at_seats[step.seat]
            commands = [read_command_request(each.command, each.body | {"version": 0}).command for each in buttons]
            assert len(commands) >= 3
            assert [each.hand for each in commands if step.takes(each, CONTEXT)] == [step.readings[0]]
            assert screen.felt.seats[step.seat - 1].lines[0].style not in ("win", "lose", "push")


def test_a_wrong_answer_stays_on_its_step_and_counts_once():
    steps = script(RULES[0], CONTEXT, LEVELS["guided"], 1)
    number, step = next((n, step) for n, step in enumerate(steps) if isinstance(step, Result))
    progress = Progress(number)
    for wrong in (*{"win", "push", "lose"} - {*step.readings}, "6-6 6-6 / 1-1 1-1"):
        progress = progress.answered(steps, Read(step.seat, wrong), CONTEXT)
    for wrong in (Read(step.seat + 1, step.readings[0]), EnterCoup(step.readings[0]), step.readings[0], 0):
        progress = progress.answered(steps, wrong, CONTEXT)
    assert progress == Progress(number, (number,), "wrong")
    progress = progress.answered(steps, Read(step.seat, step.readings[0]), CONTEXT)
    assert progress == Progress(number + 1, (number,), "right")
    right, asked = progress.score(steps)
    assert right == asked - 1


def test_a_bankers_foul_hand_is_drawn_as_it_is_set_again():
    steps = script(spelt_out(california.BONUS_TABLES["21"]), CONTEXT, LEVELS["settling"], 941099272)
    banker = next(step for step in steps if isinstance(step, Result)).hands[-1].hand
    assert str(banker.makes).startswith("pair of kings")
