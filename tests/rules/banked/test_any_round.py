"""What holds of every round, on seeded random rounds of every game."""

import json
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest

from dealerassist.common.money import total
from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.bets import BETS, bets_of, is_bonus
from dealerassist.rules.banked.bets.base import NOTHING, Hands
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Turn
from dealerassist.rules.banked.request import UNREAD, from_json
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.showdown import written_reading
from tests.rules.banked.asking import bet, common

ROUNDS = 120
CHIP = 100
every_game = pytest.mark.parametrize("game", GAMES)
games_with_hands = pytest.mark.parametrize("game", [game.id for game in GAMES.values() if not game.has_coup])


def some_options(game, random):
    options = {name: random.choice(setting.choices) for name, setting in game.settings().items() if setting.choices}
    options |= {"commission_bp": random.choice([0, 500]), "commission_step": random.choice(["chip", 25])}
    if game.has_naturals:
        options["natural_pays"] = random.choice([[1, 1], [3, 2], [6, 5]])
    if game.has_coup:
        options["seats"] = random.randint(8, 14)
    return game.options(options)


def played(game, turn, shoe, random):
    """A hand, entered as the tablet would prompt for it."""
    taps = []
    while not (draft := game.draft(taps, turn)).finished:
        if draft.choices and random.random() < 0.5:
            taps.append(random.choice(draft.choices).mark)
        elif draft.hand and random.random() < 0.6:
            break
        else:
            taps.append(shoe.pop())
    return draft.hand


def some_amount(random, most=40):
    amounts = [CHIP * random.randint(1, most) for _ in range(2)]
    return amounts if random.random() < 0.2 else amounts[0]


def some_seat(game, number, offered, banker, random):
    spots = range(1, random.randint(1, 2) + 1)
    seat = {
        "seat": number,
        "bets": [bet(random.choice([*game.sides]), some_amount(random), n) for n in spots if game.sides],
    }
    if not game.has_coup:
        seat["wagers"] = [CHIP * random.randint(2, 40), some_amount(random)][: len(spots)]
    for table in offered:
        if not BETS[table["bet"]].is_placed_after_the_deal:
            seat["bets"] += [bet(table["bet"], some_amount(random, 9), n) for n in spots if random.random() < 0.6]
        elif banker.startswith("A"):
            seat["bets"].append(bet(table["bet"], CHIP))
    if random.random() < 0.1:
        seat["floor"] = {"call": random.choice(["foul", "dead"])}
    return seat


def some_round(game, random):
    options = some_options(game, random)
    game = game.as_set(options)
    shoe = [piece for piece, count in game.supply(options).items() for _ in range(count)]
    random.shuffle(shoe)
    offered = [common(name, max=random.choice([None, 500])) for name in bets_of(game)]
    random.shuffle(offered)
    for table in offered:
        if "envy" in table:  # on a common hand, so that it is often due
            table["envy"] |= {"straight": 300, "three-of-a-kind": 200}
    banker_seat, house_seat, *numbers = random.sample(range(1, game.seats + 1), random.randint(3, 7))
    banker = played(game, Turn(options, is_banker=True), shoe, random)
    turn = Turn(options, banker=game.read(banker, options, True), house_way=game.piece == "tile" or game.seats == 7)
    request = {
        "game": game.id,
        "options": options,
        "limits": {"min": 500, "max": 3000, "chip": CHIP},
        "fees": {"player": [{"from": 0, "fee": 50}], "banker": [{"from": 0, "fee": 100}, {"from": 5000, "fee": 200}]},
        "banker": {
            "seat": banker_seat,
            "banks": [some_amount(random, 200) for _ in range(random.randint(0, 2))] or "house",
        },
        "seats": [some_seat(game, number, offered, banker, random) for number in numbers],
        "offered": offered,
    }
    if game.has_coup:
        return request | {"coup": banker}
    request["banker"]["hand"] = banker
    for seat in request["seats"]:
        seat["hand"] = played(game, turn, shoe, random)
    if game.dice:
        request["dice"] = random.randint(3, 18)
    if options.get("player_banking") == "on":
        own_hand = {"hand": played(game, turn, shoe, random), "wager": CHIP * random.randint(1, 30)}
        request["house"] = {"seat": house_seat, **random.choice([own_hand, {"co_bank": True}])}
        request["banker"]["banks"] = [random.choice([40_000, [25_000, 15_000]])]
    return request


def rounds(game, count=ROUNDS):
    for seed in range(count):
        random = Random(f"{game} {seed}")
        yield some_round(GAMES[game], random), random


def money(rows):
    return [(row.seat, row.spot, row.hand, row.bet, row.outcome, row.cover, row.net, row.commission) for row in rows]


@every_game
def test_every_round_sums_to_zero_and_no_bank_passes_its_stake(game):
    for written, _ in rounds(game):
        request = read_request(written)
        answer = ruling.rule(request)
        players_banks = answer.bank_net if request.banks else 0
        assert sum(row.net for row in answer.settlements) + players_banks + answer.gain_of_the_tray == 0, written
        if not request.banks:
            assert answer.house.net == answer.bank_net + answer.commission, written
        for bank, stake in zip(answer.banks, request.banks, strict=False):
            assert abs(bank.net + bank.commission) <= total(stake), written
        for each in (*answer.settlements, *answer.banks):
            assert each.shares is None or sum(each.shares) == each.net, written
        for row in answer.settlements:
            assert row.net >= -row.in_play and 0 <= row.commission <= max(0, row.net + row.commission), written
            assert (row.net + row.commission) % CHIP == 0, written
            assert row.cover != "none" or row.net == 0, written


@every_game
def test_a_request_as_the_log_holds_it_is_the_same_request(game):
    for written, _ in rounds(game):
        request = read_request(written)
        logged = json.loads(json.dumps(request.to_json()))
        assert from_json(logged) == read_request(logged) == request, written


@every_game
def test_bonus_bets_change_no_fee_and_by_default_no_base_wager(game):
    for written, _ in rounds(game):
        request = read_request(written | {"options": written["options"] | {"settle_by": "bet"}})
        seats = [replace(s, bets=tuple(each for each in s.bets if not is_bonus(each.bet))) for s in request.seats]
        with_them, without = ruling.rule(request), ruling.rule(replace(request, seats=tuple(seats), offered=()))
        assert with_them.fees == without.fees, written
        assert with_them.settlements[: len(without.settlements)] == without.settlements, written
        assert not any(row.commission for row in with_them.settlements if is_bonus(row.bet)), written
        assert not request.house or with_them.banks == without.banks, written


@games_with_hands
def test_a_row_that_is_paid_early_is_paid_the_same_once_every_seat_is_read(game):
    paid_early = 0
    for written, random in rounds(game):
        request = read_request(written)
        final = money(ruling.rule(request).settlements)
        # A seat that the floor has ruled on counts as read, so it keeps its cards.
        seats = tuple(s if s.floor or random.random() < 0.6 else replace(s, hand=UNREAD) for s in request.seats)
        so_far = ruling.reckon(replace(request, seats=seats))
        paid_early += len(so_far.early)
        paid = [row for row in so_far.certain if row.cover != "none" and row.bet != "envy"]
        assert set(money(paid)) <= set(final), written
        assert not any(row.bet == "envy" for row in so_far.early), written
    assert paid_early


@games_with_hands
def test_a_true_reading_pays_what_the_cards_pay(game):
    for written, _ in rounds(game):
        request = read_request(written)
        by_cards = ruling.reckon(request)
        showdown = by_cards.showdown
        seats = []
        for seat in request.seats:
            hands = Hands(request.game, request.options, showdown.hands[seat.seat], showdown.banker)
            makes = {
                table.bet: table.best_paid(BETS[table.bet].made(hands).sure) or NOTHING for table in request.offered
            }
            seats.append(replace(seat, hand=written_reading(showdown.results[seat.seat]), makes=makes))
        by_reading = ruling.reckon(replace(request, seats=tuple(seats)))
        # A flush is read as a flush, which does not say whether it holds a straight too. So Envy here may differ.
        read, dealt = ([row for row in each.settlements if row.bet != "envy"] for each in (by_reading, by_cards))
        assert money(read) == money(dealt), written


ODD_VALUES = [None, True, 0, -1, 1, 7, 99, 10**11, 10**30, 1.5, "", " ", "/", "|", "+", [], {}, [[]], [0, 0], {"": {}}]
ODD_VALUES += ["Jk Jk", "Jk Jk / Jk Jk", "unread", "surrender", "natural", "nothing", "envy", "house", "tie", "banker"]
ODD_FIELDS = {
    "makes": [NOTHING, *({name: line} for name, each in BETS.items() for line in each.lines)],
    "pushes": [True],
    "co_bank": [True, False],
    "forfeited": [[1]],
    "not_following": [[2]],
    "free": [[1]],
    "spots": [[2], [2, 3]],
}


def places(value):
    """Every list or object inside this one, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def spoil(request, other, random):
    """Drop one thing, put nonsense in its place, add a seldom-used field, or take one from another game's round."""
    holder, key = random.choice([(h, k) for h, k in places(request) if h is not request.get("options")])
    how = random.choice(["drop", "nonsense", "add", "add", "graft", "graft"])
    if how == "drop":
        del holder[key]
    elif how == "nonsense":
        holder[key] = deepcopy(random.choice(ODD_VALUES))
    elif how == "add":
        name = random.choice([*ODD_FIELDS])
        beside = {"pushes": "banks", "co_bank": "wager"}.get(name, "bets")
        for found in [h for h, k in places(request) if k == beside][:1]:
            found[name] = deepcopy(random.choice(ODD_FIELDS[name]))
    else:
        donor, name = random.choice([(h, k) for h, k in places(other) if isinstance(k, str)])
        random.choice([h for h, k in places(request) if k == name] or [request])[name] = deepcopy(donor[name])


@every_game
def test_no_request_however_odd_gets_anything_but_a_ruling_or_a_refusal(game):
    outcomes = set()
    for written, random in rounds(game, 40):
        other = some_round(random.choice([*GAMES.values()]), random)
        for _ in range(15):
            request = deepcopy(written)
            for _ in range(random.randint(1, 3)):
                spoil(request, other, random)
            try:
                json.dumps(registry.answer(request))
                outcomes.add("ruled")
            except Refusal as refusal:
                assert refusal.detail
                outcomes.add(refusal.code)
    assert {"ruled", "bad-request"} <= outcomes <= {"ruled", "bad-request", "impossible-hand", "illegal-draw"}
