import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import shoe
from dealerassist.rules.poker import game_file
from dealerassist.rules.registry import IDS
from dealerassist.rules.registry import answer as rule
from dealerassist.web.api.schemas import RulingSchema
from tests.rules.banked.test_cases import like
from tests.support.client import Client, app_for
from tests.test_docs import blocks, page


def nets(request, **more):
    return [award["cents"] for award in rule(request, **more)["awards"]]


def pot(game, *hands, put_in=500, **more):
    seats = [{"seat": n, "put_in": put_in} | ({"hand": hand} if hand else {}) for n, hand in enumerate(hands, 1)]
    return {"game": game, "limits": {"chip": 100}, "seats": seats} | more


def chinese(*hands):
    return {"game": "chinese-poker", "point": 1, "seats": [{"seat": n, "hand": h} for n, h in enumerate(hands, 1)]}


def put_and_take(*hands):
    seats = [{"seat": n, "hand": hand} for n, hand in enumerate(hands, 1)]
    return {"game": "put-and-take", "point": 1, "button": 3, "board": "2d 3d 7d Kc 9d Qd 8c 9c Tc 5c", "seats": seats}


def pan(*melds):
    seats = [{"seat": n} | ({"retired": True} if m is None else {"melds": m}) for n, m in enumerate(melds, 1)]
    return {"game": "pan", "point": 1, "seats": seats}


@pytest.mark.parametrize("file", sorted((Path(__file__).parent / "cases").iterdir()), ids=lambda file: file.stem)
def test_every_case_is_ruled_as_the_reference_rules_it(file):
    for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        assert like(rule(case["request"]), case["expect"]) == case["expect"], case["name"]


PLAIN = [
    game
    for game in map(game_file.shipped, game_file.IDS)
    if not (game.put_and_take or game.two_legs or game.does("match"))  # which test_every_game.py has
]


@pytest.mark.parametrize("game", PLAIN, ids=lambda game: game.id)
@settings(max_examples=25)
@given(st.randoms(use_true_random=True), st.sampled_from([1, 25, 100]), st.integers(0, 700))
def test_no_chip_is_made_or_lost_and_nobody_wins_more_than_they_covered(game, luck, chip, collection):
    deck = luck.sample([*game.deck], len(game.deck))
    numbers = luck.sample(range(1, 11), luck.randint(2, min(10, (len(deck) - game.board) // game.cards)))
    seats = [{"seat": number, "put_in": chip * luck.choice([1, 3, 8, 8, 8, 21])} for number in numbers]
    for seat in luck.sample(seats, luck.randint(1, len(seats))):
        seat["hand"] = " ".join(deck.pop() for _ in range(game.cards))
    request = {"game": game.id, "limits": {"chip": chip}, "collection": collection, "button": 1, "seats": seats}
    request |= {"board": " ".join(deck[: game.board])} | ({"up_cards": " ".join(deck[:9])} if game.follow else {})
    answer = rule(request)
    assert sum(nets(request)) + answer["collection"] == sum(seat["put_in"] for seat in seats)
    top = max(seat["put_in"] for seat in seats if "hand" in seat)
    for seat, cents in zip(seats, nets(request), strict=True):
        assert cents >= 0
        if "hand" not in seat:
            assert cents == max(0, seat["put_in"] - max(other["put_in"] for other in seats if other is not seat))
        elif seat["put_in"] < top:
            assert cents <= sum(min(other["put_in"], seat["put_in"]) for other in seats)
    assert nets(request | {"seats": seats[::-1]}) == nets(request)[::-1]


@given(st.permutations([*shoe(1, 0)]), st.integers(2, 4))
def test_chinese_poker_sums_to_zero_and_its_payments_give_its_awards(deck, players):
    rows = ((deck[at : at + 3], deck[at + 3 : at + 8], deck[at + 8 : at + 13]) for at in range(0, 13 * players, 13))
    answer = rule(chinese(*(" / ".join(map(" ".join, hand)) for hand in rows)))
    assert sum(award["cents"] for award in answer["awards"]) == 0
    for award in answer["awards"]:
        paid = (p["cents"] * ((p["to"] == award["seat"]) - (p["from"] == award["seat"])) for p in answer["payments"])
        assert sum(paid) == award["cents"]


WHEELS = ("As 2h 3d 4c 5s Kd Qd", "Ac 2d 3h 4s 5h Kh Qh")
SIX_PAIRS, STRAIGHTS = "2s 2h 2d 2c 3s 3h 3d 4s 4h 5s 5h 6s 6h", "Qs Kh Ad 7s 8h 9d Tc Js 7h 8d 9c Ts Jh"


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (pot("seven-stud", *WHEELS, None, put_in=100), [200, 100, 0]),
        (pot("razz", *WHEELS, None, put_in=100), [100, 200, 0]),
        (pot("seven-stud", *WHEELS, collection=150), [450, 400]),
        (pot("seven-stud", *(hand[:-3] for hand in WHEELS), board="6c"), [500, 500]),
        (pot("holdem", "win", None, collection=300), [700, 0]),
        (pot("razz", *WHEELS, dead=200), [600, 600]),
        (pot("holdem", "As Ks", None, board="2c 3c 4c", collection=5000), [0, 0]),
        (pot("mexican-poker", "Jk 2s 2h 6d Kc", "3s 3h 4d 5c Qs"), [1000, 0]),
        (pot("mexican-poker", "Jk^ 2s 2h 6d Kc", "3s 3h 4d 5c Qs"), [0, 1000]),
        (
            pot("follow-the-queen", "2s 2h 2d 9c 8d 4h Ks", WHEELS[0].replace("2h", "2c"), up_cards="Qd 2d Qc"),
            [0, 1000],
        ),
        (pot("acey-deucey", "As Ah", "Ks Kh", "Ad 2c"), [800, 0, 700]),
        (pot("acey-deucey", "As Ah", "Ks Kh"), [500, 500]),
        (pot("curacao-stud", "2s 2h 2d 2c", "3s 3h", "Ks", "As Ah Ad"), [1000, 0, 1000, 0]),
        (pot("anaconda", "As Ks Qs Js 9s", "2h 2d 2c 3h 3d"), [0, 1000]),
        (pot("guts", "As Kh", "Ad Kc", "Qs Js", put_in=0, dead=900, button=1), [400, 500, 0]),
        (pot("two-leg-stud", "win", None, legs=[2]), [0, 0]),
        (put_and_take("2s 2h 3s 4s 5s", "Ks Kh Kd Qs Qh"), [-1 - 1 - 2 + 16, -1 - 8 + 1, -4]),
        (chinese(SIX_PAIRS, STRAIGHTS), [3, -3]),
        (chinese("Qs Qh 5d / Qd Qc 5s 4h 3d / 2s 2h 2d 2c 9s", "As Ah Ad / Ks Kh 7d 7c 8s / Js Jh Jd 9h 9d"), [7, -7]),
        (pan(["3s 3h 3d", "5s 5s 5s", "As 2s 3s 4s 5s"], ["Kd Kd Kd", "Ad Ad Ac"], [], None), [33, -14, -17, -2]),
        (pan(["7h Jh Qh"], ["7c 7c 7c"], None), [-2, 2, 0]),
        (pan([], None, None), [4, -2, -2]),
    ],
)
def test_rules_of_the_house(request_, expected):
    assert nets(request_) == expected


@pytest.mark.parametrize(
    ("request_", "code", "detail"),
    [
        (pot("razz", WHEELS[0], WHEELS[0]), "impossible-hand", "Seat 2: that makes 2 of As"),
        (pot("razz", WHEELS[0], "9s"), "impossible-hand", "Seat 2: it has 1 card, and needs 7"),
        (pot("asian-stud", "2s 7h 8h 9h Th", None), "impossible-hand", "Seat 1: 2s is not in this game"),
        (pot("holdem", "As Ks", "Ad Kd", board="2c 3c 4c"), "impossible-hand", "The board"),
        (pot("holdem", None, None), "bad-request", "Every seat has folded"),
        (pot("razz", *WHEELS, put_in=150), "bad-request", "whole number of \\$1 chips"),
        (pot("razz", *WHEELS, put_in=0, dead=100), "bad-request", "positive whole number"),
        (pot("razz", *WHEELS, legs=[1]), "bad-request", "Razz takes no legs"),
        (pot("curacao-stud", "2s 2h 2d", "3s 3h"), "impossible-hand", "four of a kind"),
        (pot("curacao-stud", "2s 2h 2d 2c", "3s 4h"), "impossible-hand", "Seat 2: its cards must be of one rank"),
        (pot("follow-mary", *WHEELS), "bad-request", "needs up_cards"),
        (pot("holdem", "2s 3s", "2d 3d", None, board="Ac Kc Qc Jc Tc"), "bad-request", "Give the button"),
        (chinese(SIX_PAIRS, STRAIGHTS.replace("Ad", "3c")), "impossible-hand", "Seat 2: it is no automatic win"),
        (pan(["4s 4s 4h"], []), "impossible-hand", "neither a set nor a run"),
        (pan(["Qs Ks As"], []), "impossible-hand", "neither a set nor a run"),
    ],
)
def test_a_refusal_names_its_cause(request_, code, detail):
    with pytest.raises(Refusal, match=detail) as refusal:
        rule(request_)
    assert refusal.value.code == code


def test_the_docs_list_every_game_and_their_examples_are_right():
    assert [game for game in IDS if f"`{game}`" not in page("poker") + page("games")] == []
    request, answer = map(json.loads, blocks("poker", "json"))
    assert like(rule(request), answer) == answer
    deuces, source = pot("deuces", "2s 2h 9d Kc Kd", "As Ah Ad 8c 8d"), blocks("poker", "toml")[0]
    assert nets(deuces, own={"deuces": source}.get) == nets(deuces | {"file": source}) == [1000, 0]


def test_the_api_rules_on_them_too_in_the_shape_that_it_documents(lite_room):
    client = Client(app_for(lite_room), lite_room.token("201").token)
    for request in (json.loads(blocks("poker", "json")[0]), chinese(SIX_PAIRS, STRAIGHTS), pan([], None)):
        answer = client.post("/api/v1/rulings", request).json
        assert (answer, RulingSchema().validate(answer)) == (rule(request), {})
