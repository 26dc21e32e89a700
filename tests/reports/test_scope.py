"""Which rounds a report covers."""

from datetime import datetime

import pytest


def deal_at(office, moment, **how):
    office.room.clock.now = datetime.fromisoformat(moment)
    office.deal(**how)


@pytest.mark.parametrize(
    ("day", "before", "within", "after"),
    [
        (
            "2025-03-08",
            "2025-03-08T05:59:59-08:00",
            ["2025-03-08T06:00:00-08:00", "2025-03-09T00:00:00-08:00", "2025-03-09T05:59:59-07:00"],
            "2025-03-09T06:00:00-07:00",
        ),
        (
            "2025-11-01",
            "2025-11-01T05:59:59-07:00",
            [
                "2025-11-01T06:00:00-07:00",
                "2025-11-02T01:30:00-07:00",
                "2025-11-02T01:30:00-08:00",
                "2025-11-02T05:59:59-08:00",
            ],
            "2025-11-02T06:00:00-08:00",
        ),
    ],
    ids=["23 hours", "25 hours"],
)
def test_a_gaming_day_runs_from_six_to_six_whatever_the_clocks_do(office, day, before, within, after):
    for moment in (before, *within, after):
        deal_at(office, moment)
    shifts = ["Day"] + ["Graveyard"] * (len(within) - 1)
    assert office.rows("rounds", "Time", "Shift", first=day) == list(zip(within, shifts, strict=True))
    assert sum(cents for (cents,) in office.rows("collections", "Collected", first=day)) == 400 * len(within)
    assert [at for at, answer in office.rows("rotation", "Time", "Answer", first=day) if answer == "accepted"] == within
    assert len(office.rows("rounds", "Day", first="2025-01-01", last="2025-12-31")) == len(within) + 2


def test_filters_choose_by_shift_table_and_dealer(office):
    deal_at(office, "2025-03-07T13:59:59-08:00")
    deal_at(office, "2025-03-07T14:00:00-08:00", badge="102")
    deal_at(office, "2025-03-07T15:00:00-08:00", table="1")
    first, second, other = ("9", 1), ("9", 2), ("1", 1)
    for filters, rounds in [
        ({"shift": "swing"}, {second, other}),
        ({"table": "9"}, {first, second}),
        ({"table": "1, 9", "dealer": "101"}, {first, other}),
        ({"dealer": "101", "shift": "Swing"}, {other}),
    ]:
        for name in ("rounds", "wagers", "rotation"):
            assert set(office.rows(name, "Table", "Round", **filters)) == rounds, (name, filters)
        assert office.report("collections", **filters)["totals"][-2] == 400 * len(rounds)
    assert office.rows("drop", "Box", "Computed", dealer="102") == [("9-A", 800)]


def test_a_filter_that_can_match_nothing_is_refused(lite_office):
    client = lite_office.client()
    for asked, said in {
        "rounds?shift=Night": "The shifts are Day, Swing, Graveyard",
        "rounds?table=77": "no table 77",
        "rounds?dealer=555": "555",
        "rounds?first=2025-03-08&last=2025-03-07": "after the last",
        "collections?card=1001": "Only the patron, wagers and sessions reports",
        "patron": "Say which patron",
        "profit": "There is no report",
    }.items():
        assert said in client.get(f"/api/v1/reports/{asked}").json["detail"]
    assert lite_office.room.entries("export.made") == []
