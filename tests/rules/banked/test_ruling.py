import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry

EXAMPLE = {
    "game": "pai-gow-tiles",
    "options": {"bank_use": "gross"},
    "limits": {"min": 1000, "max": 10000, "chip": 100},
    "fees": {"player": [{"from": 0, "fee": 100}], "banker": [{"from": 0, "fee": 200}]},
    "dice": 10,
    "banker": {"seat": 3, "hand": "5-5 4-6 1-4 2-2", "banks": [[3000, 2000]]},
    "seats": [{"seat": 2, "hand": "6-6 6-6 / 1-1 3-6", "wagers": [2500, [1000, 3000]]}],
}


def ruled(**changes):
    return registry.answer({name: value for name, value in (EXAMPLE | changes).items() if value is not None})


def seat(number=2, hand="win", wagers=(2500,), **more):
    return {"seat": number, "hand": hand, "wagers": list(wagers), **more}


def test_a_pool_gets_partial_action_from_a_pooled_bank():
    answer = ruled()
    assert answer["banker"] == {"hand": "4-6 1-4 / 5-5 2-2"}
    assert [(row["cover"], row["net"], row.get("shares")) for row in answer["settlements"]] == [
        ("full", 2500, None),
        ("partial", 2500, [600, 1900]),
    ]
    assert "covers $25 of $40" in answer["settlements"][1]["reason"]
    assert (answer["banks"], answer["fees"]) == (
        [{"net": -5000, "shares": [-3000, -2000]}],
        {"players": 200, "banks": 200},
    )


def test_a_seat_that_no_bank_reaches_need_not_be_read_and_still_pays_its_fee():
    answer = ruled(seats=[seat(wagers=[5000]), seat(1, "unread")])
    assert "outcome" not in answer["settlements"][1]
    assert (answer["settlements"][1]["cover"], answer["fees"]["players"]) == ("none", 200)


def test_wagers_outside_the_limits_play_and_are_flagged():
    answer = ruled(banker={"seat": 3}, seats=[seat(wagers=[500, [2000, 500], 12_000])])
    assert [row["net"] for row in answer["settlements"]] == [500, 2500, 10_000]
    assert [(f["flag"], f["spot"]) for f in answer["flags"]] == [
        ("below-minimum", 1),
        ("below-minimum", 2),
        ("above-maximum", 3),
    ]


def test_a_backliner_keeps_their_spot_when_the_seated_player_is_not_betting():
    assert [row["spot"] for row in ruled(seats=[seat(spots=[3])])["settlements"]] == [3]


@pytest.mark.parametrize(
    ("changes", "code", "names"),
    [
        ({"game": "craps"}, "bad-request", "craps"),
        ({"colour": "red"}, "bad-request", "colour"),
        ({"options": {"gee_joon": "first"}}, "bad-request", "last or split"),
        ({"options": {"commission_bp": True}}, "bad-request", "commission_bp"),
        ({"dice": None}, "bad-request", "dice"),
        ({"dice": 2}, "bad-request", "2 is not from 3 to 18"),
        ({"dice": 10.0}, "bad-request", "whole number"),
        ({"seats": [seat(9)]}, "bad-request", "no seat 9"),
        ({"seats": [seat(), seat()]}, "bad-request", "Seat 2 is given twice"),
        ({"seats": [seat(3)]}, "bad-request", "banker's"),
        ({"seats": [seat(wagers=[2550])]}, "bad-request", "seat 2, spot 1, $25.50"),
        ({"seats": [seat(wagers=[0])]}, "bad-request", "seat 2"),
        ({"seats": [seat(wagers=[True])]}, "bad-request", "seat 2"),
        ({"seats": [seat(wagers=[[]])]}, "bad-request", "seat 2"),
        ({"seats": [seat(wagers=[100] * 101)]}, "bad-request", "100 items"),
        ({"seats": [seat(spots=[1, 2])]}, "bad-request", "spots"),
        ({"seats": [seat(hand="unread")]}, "bad-request", "Seat 2 is unread"),
        ({"banker": {"seat": 3, "banks": []}}, "bad-request", "banks"),
        ({"banker": {"seat": 3}}, "bad-request", "banker's"),
        ({"banker": {}, "seats": None}, "bad-request", "nothing to rule on"),
        ({"limits": {"min": 200, "max": 100}}, "bad-request", "over the maximum"),
        ({"fees": {"player": [{"from": 0, "fee": 1}, {"from": 0, "fee": 2}]}}, "bad-request", "same amount"),
        ({"seats": [seat(hand="6-6 6-6 / 6-6 1-1")]}, "impossible-hand", "Seat 2: That puts 3 of the 6-6"),
        ({"seats": [seat(hand="4-1 6-6 / 6-6 1-1")]}, "impossible-hand", "2 of the 1-4"),
        ({"seats": [seat(hand="6-6 / 6-6 1-1 1-1")]}, "impossible-hand", "3 and 1"),
        ({"seats": [seat(hand="7-6 6-6 / 1-1 1-1")]}, "impossible-hand", "'7-6'"),
    ],
)
def test_a_refusal_names_its_cause(changes, code, names):
    with pytest.raises(Refusal) as refused:
        ruled(**changes)
    assert refused.value.code == code
    assert names in refused.value.detail


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from([100, "win", "house"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def spoilt(value, data):
    """The value, with one place in it replaced by anything at all."""
    if not isinstance(value, dict | list) or data.draw(st.integers(0, 4)) == 4:
        return data.draw(JSON)
    copy = value.copy()
    place = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[place] = spoilt(value[place], data)
    return copy


@settings(max_examples=600)
@given(st.data())
def test_any_request_is_refused_or_sums_to_zero(data):
    try:
        answer = registry.answer(spoilt(EXAMPLE, data))
    except Refusal as refusal:
        assert refusal.code in ("bad-request", "impossible-hand")
    else:
        rows = [*answer.get("settlements", ()), *answer.get("banks", ())]
        assert sum(row["net"] + row.get("commission", 0) for row in rows) == 0
