"""The answer that a drill accepts is always the ruling's.

Each check reads only what the learner is shown, writes that as a request, and sends it to what answers the REST API.
"""

import re
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.demo import california, house_room, sample
from dealerassist.practice import drills
from dealerassist.rules import registry
from dealerassist.rules.banked.bets import BETS, bets_of
from dealerassist.rules.banked.games import GAMES, tiles_chart
from dealerassist.rules.banked.games.base import Turn
from dealerassist.rules.banked.request import Request, coup_json
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.tiles import TILES, strength
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.poker import rules as poker_rules
from tests.support.drills import answer_to

CHART = "".join(Random(place).choice("123") for place in tiles_chart.kinds().values())
CHARTS = {tiles_chart.chart_id(CHART): CHART}.get
BANDED = Schedule(((0, 100), (5050, 200), (20_000, 300)), ((0, 200), (30_000, 500)))
ODD_LIMITS = (Limits(25, 1000, 25), Limits(10_000, None, 2500), Limits(0, None, 1), Limits(500, 500, 500))


def varied(game, number):
    """Every setting at random, with odd limits, banded fees and every bonus bet."""
    luck = Random(f"{game.id} {number}")
    options = {name: luck.choice(each.choices) for name, each in game.settings().items() if each.choices}
    options |= {"commission_bp": luck.choice((250, 500)), "commission_step": luck.choice(("chip", 25))}
    options |= {"spots": luck.choice((1, 3))} | ({"decks": 1} if "decks" in game.settings() else {})
    if game.settings().get("house_way") and game.settings()["house_way"].takes_chart:
        options["house_way"] = tiles_chart.chart_id(CHART)
    offered = tuple(bet.common for bet in bets_of(game).values())
    return BankedRules(1, game.id, "varied", ODD_LIMITS[number], BANDED, options, number == 1, offered=offered)


SAMPLES = [*sample.TABLES.values(), *california.BONUS_TABLES.values(), *house_room.TABLES.values()]
VARIED = [varied(game, number) for game in GAMES.values() for number in range(len(ODD_LIMITS))]
BANKED = [replace(each, options=GAMES[each.game_id].options(each.options)) for each in (*SAMPLES, *VARIED)]
POKER = [*map(poker_rules.checked, sample.POKER_TABLES.values())]
POKER += [replace(POKER[1], jackpot_drop=100), replace(POKER[0], collection_from="button")]


def table_of(rules):
    blank = Request(rules.game, rules.options, rules.limits, rules.fees, None, 1, None, (), (), offered=rules.offered)
    return {key: value for key, value in blank.to_json().items() if key not in ("banker", "seats")}


def ruled(rules, seats, dice=None, house=None, coup=None, **banker):
    request = table_of(rules) | {"banker": {"seat": 1, "banks": "house"} | banker, "seats": seats}
    request |= {"dice": dice or rules.game.seats + 1} if rules.game.dice else {}  # by default, from the banker
    request |= ({"house": house} if house else {}) | ({"coup": coup_json(coup)} if coup else {})
    return registry.answer(request, CHARTS)


def seat(number, cents, hand, side=None, bets=()):
    if side:
        return {"seat": number, "bets": [{"bet": side, "amount": cents}, *bets]}
    return {"seat": number, "hand": hand, "wagers": [cents]} | ({"bets": [*bets]} if bets else {})


def one_seat(rules, question, cents, side=None, bets=()):
    *player, banker = (each.hand.text for each in question.hands)
    if rules.game.has_coup:
        return ruled(rules, [seat(2, cents, "", side or "player", bets)], coup=banker)["settlements"]
    return ruled(rules, [seat(2, cents, player[0] if player else "push", None, bets)], hand=banker)["settlements"]


def accepted(question, answers):
    return {answer for answer in answers if question.accepts(answer)}


def takes_only(question, cents):
    return accepted(question, map(str, (0, cents - 1, cents, cents + 100))) == {str(cents)}


def amounts_in(text):
    return [*map(read_dollars, re.findall(r"\$\d+(?:,\d{3})*(?:\.\d\d)?", str(text)))]


def listed(rules, question):
    """The seats in a question's grid, the coup that gives their results, and any wager of the house's."""
    seats, coup, house = [], None, None
    for number, wager, result in (map(str, row) for row in question.grid.rows):
        (cents,), outcome = amounts_in(wager), {"Wins": "win", "Pushes": "push", "Loses": "lose"}[result]
        side = wager.split()[-1].lower() if rules.game.has_coup else None
        if side:
            coup = side if outcome == "win" else next(other for other in rules.game.sides if other != side)
        if number == "The house":
            house = {"seat": 1, "wager": cents, "hand": outcome}
        else:
            seats.append(seat(int(number), cents, outcome, side))
    return seats, coup, house


def who_wins(rules, question):
    row = one_seat(rules, question, rules.limits.chip, question.line.values.get("side"))[0]
    assert accepted(question, question.choices) == {row["outcome"]}
    assert question.why
    assert row["reason"].startswith(" ".join(map(str, question.why)))


def house_way(rules, question):
    def strengths(written):
        if rules.game.piece == "card":
            made = rules.game.read(written, rules.options).arrangement
            return made.front_strength, made.back_strength
        halves = (strength(*map(TILES.get, half.split()), rules.options["gee_joon"]) for half in written.split("/"))
        return sorted(each if each.points else (0, 0) for each in halves)  # no tile helps a zero

    pieces = question.pieces
    best = strengths(ruled(rules, [], hand=" ".join(pieces))["banker"]["hand"])
    for two in combinations(range(len(pieces)), 2):
        rest = [piece for place, piece in enumerate(pieces) if place not in two]
        written = " ".join([*rest, "/", *(pieces[place] for place in two)])
        assert question.accepts(question.read([*map(str, reversed(two))])) == (strengths(written) == best)
    assert question.accepts(question.right_answer)


def house_draw(rules, question):
    total = sum("A23456".find(card[0]) + 1 for card in question.hands[0].hand.text.split()) % 10
    assert accepted(question, question.choices) == {"draw" if total <= 5 else "stand"}


def draws(rules, question):
    cards, *up_card = (each.hand.text for each in question.hands)
    turn = Turn(rules.options, is_banker="banker" in str(question.line), up_card=up_card[0] if up_card else None)

    def is_refused(text, because):
        try:
            rules.game.check_draws(rules.game.read(text, rules.options), turn)
        except Refusal as refusal:
            return because in str(refusal.message) or refusal.code == "impossible-hand"
        return False

    must_draw, must_stand = is_refused(cards, "but stood"), is_refused(f"{cards} 2s", "but drew")
    assert not is_refused(cards, "but drew")
    assert accepted(question, question.choices) == {"draw" if must_draw else "stand" if must_stand else "chooses"}


def third_cards(rules, question):
    player, banker = (each.hand.text for each in question.hands)
    is_bankers = "banker" in str(question.line)
    legal = set()
    for to_player in ("",) if is_bankers else ("", " K?"):
        for to_banker in ("", " Q?"):
            try:
                coup = f"{player}{to_player} / {banker}{to_banker}"
                eight_decks = replace(rules, options=rules.options | {"decks": 8})
                ruled(eight_decks, [seat(2, rules.limits.chip, "", "player")], coup=coup)
                legal.add("draw" if (to_banker if is_bankers else to_player) else "stand")
            except Refusal as refusal:
                assert refusal.code == "illegal-draw"
    assert accepted(question, question.choices) == legal


def dice(rules, question):
    banker = question.line.values["seat"]
    ruling = ruled(rules, [seat(rules.game.step(banker), rules.limits.chip, "win")], sum(question.dice), seat=banker)
    assert accepted(question, question.choices) == {str(ruling["first_seat"])}


def collection(rules, question):
    wagers, banks = {}, []
    for whose, amount in (map(str, row) for row in question.grid.rows):
        theirs = banks if whose.startswith("Bank") else wagers.setdefault(int(re.search(r"\d+", whose)[0]), [])
        theirs += amounts_in(amount)
    if rules.game.has_coup:
        bets = {n: [{"bet": "player", "spot": s, "amount": c} for s, c in enumerate(wagers[n], 1)] for n in wagers}
        seats, coup = [{"seat": number, "bets": each} for number, each in bets.items()], "tie"
    else:
        seats, coup = [{"seat": number, "hand": "push", "wagers": each} for number, each in wagers.items()], None
    assert takes_only(question, sum(ruled(rules, seats, coup=coup, banks=banks or "house")["fees"].values()))


def short_bank(rules, question):
    seats, coup, _ = listed(rules, question)
    rows = ruled(rules, seats, coup=coup, banks=amounts_in(question.headline))["settlements"]
    row = rows[question.grid.marked]
    assert [each["seat"] for each in rows] == [each["seat"] for each in seats]
    assert f"{'pay' if row['outcome'] == 'win' else 'take from'} seat {row['seat']}?" in str(question.line)
    assert takes_only(question, abs(row["net"]))


def second_bank(rules, question):
    seats, coup, _ = listed(rules, question)
    upto = question.grid.marked
    before, after = (
        ruled(rules, seats[:count], coup=coup, banks=amounts_in(question.headline))["banks"][1]["net"]
        for count in (upto, upto + 1)
    )
    assert question.line.values["seat"] == seats[upto]["seat"]
    assert takes_only(question, abs(after - before))


def commission(rules, question):
    seats, coup, house = listed(rules, question)
    if question.headline:
        banker = next(n for n in range(2, 8) if all(each["seat"] != n for each in seats))
        ruling = ruled(rules, seats, house=house or {"seat": 1, "co_bank": True}, seat=banker, banks=[10**9])
        assert takes_only(question, ruling["banks"][0].get("commission", 0))
    else:
        (row,) = ruled(rules, seats, coup=coup)["settlements"]
        assert takes_only(question, row.get("commission", 0) if "commission" in str(question.line) else row["net"])


def bonus_lines(rules, question):
    bet, cents = question.line.values["bet"], question.line.values.get("amount", rules.limits.chip)
    roomy = replace(rules, limits=replace(rules.limits, max=None))  # for the wager beside it, which is not shown
    rows = one_seat(roomy, question, 2 * cents, bets=[{"bet": bet, "amount": cents}])
    (row,) = (each for each in rows if each.get("bet") == bet)
    if question.answered_by == "amount":
        assert takes_only(question, row["net"])
    else:
        assert accepted(question, question.choices) == {row.get("line", "nothing")}
    assert " ".join(map(str, question.why)).startswith(row["reason"])


def side_pots(rules, question):
    holdings = iter(["As Ah", "Ks Kh", "Qs Qh", "Js Jh", "Ts Th"])
    seats = [
        {"seat": int(number), "put_in": read_dollars(put_in)} | ({} if state == "Folded" else {"hand": next(holdings)})
        for number, put_in, state in (map(str, row) for row in question.grid.rows)
    ]
    fees = {"collection": rules.fees.for_hand(len(seats)), "jackpot": rules.jackpot_drop}
    request = {"game": "holdem", "board": "2c 3d 7c 8d 4s", "seats": seats}
    ruling = registry.answer(request | (fees if rules.collection_from == "pot" else {}))
    if number := question.line.values.get("seat"):
        won = sum(each["cents"] for pot in ruling["pots"] for each in pot["winners"] if each["seat"] == number)
        cents = next(award["cents"] for award in ruling["awards"] if award["seat"] == number) - won
    else:
        cents = ruling["pots"][question.line.values["pot"].values.get("number", 0)]["cents"]
    assert takes_only(question, cents)
    assert sum(amounts_in(" ".join(map(str, question.facts)))) == ruling["collection"] + ruling.get("jackpot", 0)
    for sentence, pot in zip(question.why, ruling["pots"], strict=False):
        added, _, taken = sentence.values["working"].partition("=")[0].partition("-")
        assert sum(amounts_in(added)) - sum(amounts_in(taken)) == pot["cents"]
        assert sum(amounts_in(taken)) <= ruling["collection"] + ruling.get("jackpot", 0)


CHECKS = {
    check.__name__.replace("_", "-"): check
    for check in (
        *(who_wins, house_way, house_draw, draws, third_cards, dice, collection),
        *(short_bank, second_bank, commission, bonus_lines, side_pots),
    )
}


def test_every_drill_and_every_game_is_checked():
    assert set(CHECKS) == {drill.id for rules in (*BANKED, *POKER) for drill in drills.drills_for(rules)}
    assert set(CHECKS) == set(drills.DRILLS)
    assert {rules.game_id for rules in BANKED} == set(GAMES)


@pytest.mark.parametrize(
    "rules",
    [*POKER, *(pytest.param(each, marks=[pytest.mark.slow] if n % 5 else []) for n, each in enumerate(BANKED))],
    ids=lambda rules: rules.game_id,
)
@settings(max_examples=settings().max_examples // 50)
@given(st.integers(0, 10**12))
def test_the_answer_that_a_drill_accepts_is_the_rulings(rules, first_seed):
    for drill in drills.drills_for(rules):
        for seed in range(first_seed, first_seed + len(drills.cases_of(rules, drill, CHARTS))):
            question = drills.question(rules, drill, seed, CHARTS)
            CHECKS[drill.id](rules, question)
            assert question.accepts(question.read(answer_to(question)))


def find(game, having=lambda rules: True):
    return next(rules for rules in (*BANKED, *POKER) if rules.game_id == game and having(rules))


def test_a_seed_decides_its_question():
    rules = find("double-hand-poker", lambda rules: rules.offered)
    for drill in drills.drills_for(rules):
        first, again, other = (drills.question(rules, drill, seed) for seed in (7, 7, 8))
        assert first == again != other


@pytest.mark.parametrize(
    ("rules", "offered"),
    [
        (find("pai-gow-tiles"), "who-wins house-way dice collection short-bank second-bank"),
        (find("pai-gow-tiles", lambda rules: rules.house_bank), "who-wins house-way dice commission"),
        (find("super-pan-nine"), "who-wins house-draw draws dice collection short-bank second-bank"),
        (find("baccarat", lambda rules: rules.house_bank), "who-wins third-cards bonus-lines"),
        (find("blackjack-21"), "who-wins draws collection short-bank second-bank bonus-lines"),
        (find("holdem"), "side-pots"),
        (find("chinese-poker"), ""),
    ],
)
def test_only_the_drills_that_apply_are_offered(rules, offered):
    assert [drill.id for drill in drills.drills_for(rules)] == offered.split()


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("pai-gow-tiles", ("a copy", "outranks", "zero against zero", "Wong", "Gong", "pair")),
        ("double-hand-poker", ("a copy", "A foul hand", "outranks")),
        ("blackjack-22", ("both over", "takes this tie", "natural")),
        ("no-bust-blackjack", ("the player is closer", "the banker is closer")),
        ("baccarat", ("Dragon 7", "Panda 8", "Tie")),
    ],
)
def test_the_instructive_cases_all_come_up_in_a_few_questions(game, words):
    questions = [drills.question(find(game), drills.DRILLS["who-wins"], seed) for seed in range(16)]
    said = " ".join(str(sentence) for question in questions for sentence in question.why)
    assert [word for word in words if word not in said] == []


@pytest.mark.parametrize("rules", [each for each in BANKED[: len(SAMPLES)] if each.offered], ids=lambda r: r.title)
def test_each_bonus_line_is_dealt_when_its_turn_comes(rules):
    drill = drills.DRILLS["bonus-lines"]
    for seed, case in enumerate(drills.cases_of(rules, drill)):
        bet, line = case.split(":")
        said = str(drills.question(rules, drill, seed).why[0])
        assert ("loses" if line == "nothing" else f": {BETS[bet].lines[line]} pays") in said
