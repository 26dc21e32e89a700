"""How many taps a round takes, by touch, four a second, over a slow network. docs/dealer.md gives the figures."""

import re
from collections import Counter
from random import Random
from statistics import mean

import pytest
from playwright.sync_api import expect

from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Turn
from dealerassist.rules.banked.showdown import OUTCOMES, written_reading
from dealerassist.service import verifying
from tests.support.tablet import result

TABLES = {
    "pai-gow-tiles": "1",
    "double-hand-poker": "3",
    "super-pan-nine": "5",
    "blackjack-22": "6",
    "no-bust-blackjack": "7",
}
DELAY = 150
PAIRS_OF_ROUNDS = 5


def dealt_hand(game, stock, turn):
    """Set the house way. A player with a choice splits eights, doubles 11, and draws to 17, or in Pan Nine to 6."""
    taps, stands_on = [], 17 if game.has_naturals else 6
    while True:
        draft = game.draft(taps, turn)
        marks = [mark for _, mark in draft.choices]
        if draft.finished:
            return game.read(draft.hand, turn.options, turn.is_banker)
        of_a_split = re.match(r"Hand (\d)", str(draft.hint))
        in_play = (
            draft.shown.split("|")[int(of_a_split[1]) - 1 if of_a_split else 0].split() if marks or draft.hand else []
        )
        if "|" in marks and in_play[0][0] == "8":
            taps.append("|")
        elif "+" in marks and game.total(in_play).points == 11:
            taps.append("+")
        elif in_play and game.total(in_play).points >= stands_on:
            if draft.hand:
                return game.read(draft.hand, turn.options, turn.is_banker)
            taps.append(">")
        else:
            taps.append(stock.pop())


def dealt_readings(game, seats, luck):
    """Each seat's true result, from one shuffled set or shoe."""
    options = game.options({})
    stock = list(Counter(game.supply(options)).elements())
    luck.shuffle(stock)
    by_house = game.picker != "rank"
    banker = dealt_hand(game, stock, Turn(options, is_banker=True, house_way=by_house))
    turn = Turn(options, house_way=by_house, banker=banker)
    return {seat: written_reading(game.compare(dealt_hand(game, stock, turn), banker, options)) for seat in seats}


def taps_to_read(readings):
    """The odd ones out, and then one tap for all the rest."""
    plain = Counter(reading for reading in readings.values() if reading in OUTCOMES)
    commonest = max(plain, key=plain.get, default=None)
    taps = []
    for seat, reading in readings.items():
        hands = reading.split(" | ")
        if hands[1:]:
            taps += [seat, "Split", *["Split again"] * (len(hands) - 2)]
            taps += [result(seat, f"hand-{number}:{each}") for number, each in enumerate(hands, 1)]
        elif reading.startswith("+"):
            taps += [seat, result(seat, reading)]
        elif reading != commonest:
            taps.append(result(seat, reading))
    return [*taps, f"Rest {commonest.upper()}"] if commonest else taps


def from_the_deal(game, readings, luck):
    dice = [f'[data-key="dice:{sum(luck.randint(1, 6) for _ in range(3))}"]'] if game.dice else []
    return [*dice, *taps_to_read(readings), "Close the round"]


@pytest.mark.parametrize("game", [GAMES[name] for name in TABLES], ids=TABLES)
def test_a_repeat_round_averages_at_most_eight_taps_at_the_real_rates(game, record_property):
    luck, players = Random(14), range(2, game.seats + 1)
    counts = [1 + len(from_the_deal(game, dealt_readings(game, players, luck), luck)) for _ in range(1000)]
    record_property("taps", mean(counts))
    assert mean(counts) <= 8


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
def test_every_tap_lands_at_four_a_second_over_a_slow_network(name, new_tablet, lite_room, record_property):
    game, table, luck = GAMES[name], TABLES[name], Random(name)
    seats = range(1, game.seats + 1)
    setting_up = lite_room.dealer("102", table).to_the_dice(seats, stake=200_000)
    setting_up.do("misdeal", reason="exposed")
    tablet = new_tablet().key_in("101").take_over(table).idle().delay_network(DELAY)
    new_banker_taps, repeat_taps, expected = [], [], []
    banker = 1

    def play(*opening):
        readings = dealt_readings(game, [seat for seat in seats if seat != banker], luck)
        expected.append(readings)
        tablet.taps = 0
        return tablet.hurry(*opening, *from_the_deal(game, readings, luck)).idle().taps

    for _ in range(PAIRS_OF_ROUNDS):
        last_banker, banker = banker, game.step(banker, 3)  # two seats decline
        changed = luck.sample([seat for seat in seats if seat not in (banker, last_banker)], 3)
        amounts = {"$10", "$15", "$20", "$30", "$35", "$40", "$45", "$50"}
        wagers = [luck.choice(sorted(amounts))]  # the last banker's pad opens by itself
        for seat in changed:
            was = lite_room.table(table).play.past.wagers
            now = [f"${wager.parts[0].amount // 100}" for wager in was if wager.seat == seat]
            wagers += [seat, luck.choice(sorted(amounts - set(now)))]
        opening = [f'[data-key="accept-bank:{banker}"]', "$2,500", "Same as last round", *wagers, "No more bets"]
        new_banker_taps.append(play(*opening))
        repeat_taps.append(play('[data-key^="same-again"]'))

    expect(tablet.page.locator("#alert")).to_be_hidden()
    settled = [entry.data["request"] for entry in lite_room.entries("round.settled") if entry.table == table]
    assert [{seat["seat"]: seat["hand"] for seat in each["seats"]} for each in settled] == expected
    assert lite_room.entries("command.refused") == []
    assert verifying.verify(lite_room.service).replayer.rounds == len(expected)
    record_property("new banker", new_banker_taps)
    record_property("repeat", repeat_taps)
    assert max(new_banker_taps) <= 20
    assert mean(repeat_taps) <= 8
