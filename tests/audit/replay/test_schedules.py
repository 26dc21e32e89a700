"""The verifier holds a table to the fee schedule that it names."""

from dataclasses import replace

import pytest

from dealerassist.audit.hash_checks import Fault
from dealerassist.service import fee_schedules
from tests.support.evidence import Forger, said


@pytest.mark.parametrize(
    ("part", "key", "value", "finding"),
    [
        ("fees", "jackpot_drop", 200, "its fee schedule gives 200, and this one has 100"),
        ("label", "approval", "OTHER", "the fee schedule .approval."),
        ("label", "version", 3, "the fee schedule's version"),
    ],
)
def test_a_table_and_its_schedule_cannot_disagree(lite_room, tmp_path, part, key, value, finding):
    fee_schedules.change(lite_room.service, None, "Poker by the hand", lambda fees: replace(fees, jackpot_drop=100))
    forger = Forger(lite_room)
    assert said(forger.rewrite({}).whole(), tmp_path).startswith("The log holds")
    entry = forger.find("fee_schedule.changed")[0]
    entry["data"]["schedule"][part][key] = value
    with pytest.raises(Fault, match=finding):
        said(forger.rewrite({entry["seq"]: entry}).whole(), tmp_path)
