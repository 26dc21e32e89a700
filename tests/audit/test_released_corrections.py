"""Rounds that format 1 corrected, and boxes that it filled, carry on by today's arithmetic."""

import pytest

from dealerassist.service import verifying
from tests.audit.test_released_room import RELEASED, restored
from tests.support.evidence import SECOND, said


@pytest.fixture
def office(tmp_path):
    office = restored(RELEASED, tmp_path)
    yield office
    assert verifying.verify(office.room.service).notes[0] == "Every derived table is what the log gives."
    office.room.database.close()


def shorts(answer):
    return {each["who"]: each["short"] for each in answer["differences"]}


def test_a_new_correction_replaces_every_open_debt_of_an_old_chain_with_their_sum(office, tmp_path):
    """The round was corrected twice, voided and restored, and nothing was settled."""
    path = "/api/v1/tables/A/rounds/1"
    old = office.client.get(path).json["differences"]
    sums = {}
    for each in old:
        who = "the tray" if each["who"] == "the drop box" else each["who"]
        sums[who] = sums.get(who, 0) + each["short"]
    day = office.next_day()
    assert shorts(office.correct("A", 1)) == {who: short for who, short in sums.items() if short}
    assert len(office.client.get(path).json["differences"]) <= len(sums) < len(old)
    for evidence in (office.export(day=day), office.export("receipt", table="A", round=1)):
        assert "is not proved" not in said(evidence, tmp_path)


def test_what_was_recovered_under_format_1_has_moved(office, tmp_path):
    """Seat 3 was found $40 over, and that was recovered. The bank was not yet paid."""
    changes = {"hands": [{"seat": 3, "hand": "8s Td | 8h 3c +Ts"}]}
    assert shorts(office.correct("N", 1, **changes)) == {"seat 3": 4000, "the tray": -4000}
    assert "is not proved" not in said(office.export("receipt", table="N", round=1), tmp_path)


def test_a_round_that_was_open_at_the_upgrade_is_expected_in_the_box_of_its_drop(office):
    def computed():
        report = office.client.get("/api/v1/reports/drop?first=2026-12-01&last=2026-12-31&table=N").json
        return [row[[column["name"] for column in report["columns"]].index("Computed")] for row in report["rows"]]

    (before,) = computed()
    dealer = office.room.dealer(table="N")
    dealer.do("decide", decision="It stands", **SECOND)
    dealer.do("swap-box", box="N-B", tray=0, **SECOND)
    dealer.do("misdeal", reason="exposed", **SECOND)
    assert computed() == [before + 500, 0]
