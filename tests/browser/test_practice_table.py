"""The practice table, by touch."""

import pytest
from playwright.sync_api import expect

from dealerassist.demo import california, house_room, sample
from dealerassist.practice.table.steps import Amount, Choice, Result
from dealerassist.service import rooms
from dealerassist.web.pages.practice.first_round import SEED
from tests.support import learner
from tests.support.room import TABLE
from tests.support.tablet import Tablet, result

pytestmark = pytest.mark.slow


def open_round(room, tablet, table, level, seed):
    tablet.page.get_by_role("heading", name="Take a table").or_(tablet.find("#screen")).wait_for()
    tablet.page.goto(f"{tablet.url}/practice/{table}/table/{level}/{seed}")
    return learner.steps_of(room.table(table).rules, level, seed)


def test_a_newcomer_goes_from_the_sign_in_page_through_a_round(lite_room, open_page, server):
    tablet = open_page(Tablet, server.url)
    tablet.page.goto(server.url)
    tablet.look("first-page").click("New to these games?")
    steps = learner.steps_of(lite_room.table().rules, "guided", SEED)
    size = len(lite_room.entries())

    learner.play(tablet, steps, lambda number, step: tablet.fits(f"guided-{number}"))

    expect(tablet.find(".score")).to_have_text("6 of 6 right the first time")
    assert (len(lite_room.entries()), lite_room.table().number) == (size, 1)
    assert tablet.page.evaluate("localStorage.length") == 0


def test_a_mistake_is_explained_and_outlives_a_reload_and_the_lesson(lite_room, new_tablet):
    tablet = new_tablet().key_in("101")
    steps = open_round(lite_room, tablet, TABLE, "guided", SEED)
    number, step = next((number, step) for number, step in enumerate(steps) if isinstance(step, Result))
    tablet.page.goto(f"{tablet.page.url}?step={number}")

    tablet.tap(result(step.seat, "push")).fits("practice-mistake")
    expect(tablet.find("#verdict")).to_contain_text("Not that")
    expect(tablet.find("#prompt p")).to_have_text(str(step.why))
    tablet.page.reload()
    tablet.click("How to play").look("lesson").click("Back")
    expect(tablet.find("#prompt p")).to_have_text(str(step.why))
    learner.play(tablet, steps)

    expect(tablet.find(".score")).to_have_text("5 of 6 right the first time")
    expect(tablet.find(".missed")).to_contain_text(str(step.why))
    tablet.fits("practice-score")


def _has(kind, **wanted):
    return lambda step: isinstance(step, kind) and all(check(getattr(step, name)) for name, check in wanted.items())


_SPLIT = _has(Result, readings=lambda readings: "|" in readings[0])
_BONUS = _has(Choice, choices=lambda choices: "nothing" in choices, key=lambda key: key != "nothing")
_PLAYERS_BANK = _has(Amount, table=lambda table: table.round.house)
_ANY = _has(Result)
_BY_GAME = {rules.game_id: rules for rules in (*sample.TABLES.values(), *california.BONUS_TABLES.values())}


@pytest.mark.parametrize(
    ("rules", "level", "with_a_step"),
    [
        (sample.TABLES["1"], "whole", _ANY),
        (house_room.TABLES["1"], "settling", _PLAYERS_BANK),
        (california.BONUS_TABLES["21"], "whole", _BONUS),
        (california.BONUS_TABLES["22"], "settling", _has(Choice, key=lambda key: key == "yes")),
        (california.BONUS_TABLES["23"], "whole", _ANY),
        (california.BONUS_TABLES["24"], "settling", _BONUS),
        (_BY_GAME["super-pan-nine"], "settling", _ANY),
        (_BY_GAME["blackjack-22"], "settling", _SPLIT),
        (_BY_GAME["no-bust-blackjack"], "guided", _ANY),
    ],
    ids=lambda value: getattr(value, "game_id", value if isinstance(value, str) else ""),
)
def test_a_round_of_each_game(lite_room, new_tablet, rules, level, with_a_step):
    if rules.house_bank:
        lite_room.move_out_of_california()
    rules = rooms.add_table(lite_room.service, None, "50", rules).rules
    seed = next(seed for seed in range(1, 2000) if any(map(with_a_step, learner.steps_of(rules, level, seed))))
    tablet, seen = new_tablet().key_in("101"), set()
    steps = open_round(lite_room, tablet, "50", level, seed)

    def check_each_kind_once(number, step):
        kind = type(step), len(step.hands), with_a_step(step), len(getattr(step, "choices", ()))
        if kind not in seen:
            tablet.is_laid_out(f"practice-{rules.game_id}-{level}-{number}")
        seen.add(kind)

    learner.play(tablet, steps, check_each_kind_once)
    right, asked = tablet.find(".score").text_content().split()[0:3:2]
    assert right == asked
