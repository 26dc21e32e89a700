import pytest

from dealerassist.reports.definitions.exception_kinds import KINDS
from dealerassist.room.corrections.figures import Changes
from dealerassist.room.events import RefusalsSummarised
from dealerassist.service import counts, difference_resolutions, rooms, staff
from dealerassist.service.auth.credentials import Secrets
from dealerassist.table.event import EVENT_TYPES
from tests.support.room import TABLE

DAY = "2025-03-07"


def box_with_four_dollars(office):
    office.deal()
    office.floor("swap-box", box="NEXT", tray=500_000)
    return office.rows("drop", "Placed", table=TABLE)[0][0]


def count(office, placed, amount, counters="Ann, Bo"):
    url = f"/api/v1/tables/{TABLE}/boxes/{placed}/counts"
    answer = office.client().open("POST", url, json={"amount": amount, "counters": counters})
    assert answer.status_code == 201, answer.text
    return answer.json["message"]


def sign_off(office, report, client=None):
    client = client or office.client()
    body = {"report": report, "first": DAY, "last": DAY, "size": office.report(report)["size"]}
    answer = client.open("POST", "/api/v1/sign-offs", json=body)
    assert answer.status_code == 201, answer.text
    return answer.json["message"]


def kinds(office, **filters):
    return [kind for (kind,) in office.rows("exceptions", "Kind", **filters)]


def test_every_kind_is_of_entries_that_there_are():
    assert {entry_type for kind in KINDS.values() for entry_type in kind.types} <= EVENT_TYPES.keys()


def test_by_default_a_box_that_is_a_cent_out_is_an_exception(office):
    placed = box_with_four_dollars(office)
    assert count(office, placed, 399).endswith("counts $3.99, which is $0.01 short of the $4 expected.")
    assert kinds(office, kind="high") == ["box variance"]


def test_a_box_is_held_to_the_threshold_of_the_time_of_its_count(lite_office):
    rooms.change(lite_office.service, None, count_threshold=100)
    count(lite_office, box_with_four_dollars(lite_office), 500)
    assert kinds(lite_office, kind="high") == []
    lite_office.floor("swap-box", box="THIRD", tray=500_000)
    count(lite_office, lite_office.rows("drop", "Placed", table=TABLE)[1][0], 101)
    rooms.change(lite_office.service, None, count_threshold=10_000)
    assert kinds(lite_office, kind="high") == ["box variance"]


def test_a_recount_is_an_exception_even_if_it_is_right(lite_office):
    placed = box_with_four_dollars(lite_office)
    count(lite_office, placed, 400)
    assert kinds(lite_office, kind="high") == []
    count(lite_office, placed, 400, "Cy, Di")
    assert kinds(lite_office, kind="high") == ["recount"]


def test_what_is_routine_comes_last_and_can_be_left_out(office):
    dealer = office.room.dealer()
    assert dealer.refused("dice", total=9) == "out-of-order"
    dealer.to_the_dice()
    assert dealer.refused("wager", seat=2, amount=5000) == "bets-closed"
    for name, body in [("dice", {"total": 9}), ("read-rest", {"outcome": "win"}), ("close", {})]:
        dealer.do(name, **body)
    office.correct(1, Changes(hands={3: "push"}))
    ranks = [rank for (rank,) in office.rows("exceptions", "Rank")]
    assert ranks == sorted(ranks, key=["high", "medium", "low"].index)
    assert kinds(office, table=TABLE) == ["correction", "refusal", "set-up", "routine refusal"]
    assert kinds(office, kind="Routine-Refusal, correction") == ["correction", "routine refusal"]
    assert kinds(office, kind="high,medium", table=TABLE) == ["correction", "refusal"]


def test_a_kind_that_there_is_not_is_refused(lite_office):
    answer = lite_office.client().get("/api/v1/reports/exceptions?kind=voids")
    assert answer.status_code == 404
    assert "There are void, correction" in answer.json["detail"]
    assert lite_office.client().get("/api/v1/reports/drop?kind=void").status_code == 400


def test_signing_off_a_count_that_one_entered_is_flagged(office):
    count(office, box_with_four_dollars(office), 400)
    assert "1 of the reviewer's own counts" in sign_off(office, "drop")
    assert sign_off(office, "jackpot") == sign_off(office, "trays") == "It is signed off."
    assert kinds(office, kind="high") == ["own count"]
    assert "⚑" in office.client().get("/reports/drop").text


def test_signing_off_a_count_that_names_one_is_flagged(lite_office):
    first, *others = lite_office.room.record("301").name.upper().split()
    counters = (f"{' '.join(others)}, {first}", "Bo")
    counts.record(lite_office.service, None, [counts.Count(TABLE, box_with_four_dollars(lite_office), 300, counters)])
    assert "own counts" in sign_off(lite_office, "drop")
    client = lite_office.client()  # since each new token is an exception
    assert "own counts" in sign_off(lite_office, "exceptions", client)
    assert "It has changed since" not in client.get("/reports/exceptions").text


def test_signing_off_the_counts_of_others_is_not_flagged(lite_office):
    counts.record(lite_office.service, None, [counts.Count(TABLE, box_with_four_dollars(lite_office), 300, ("Bo",))])
    assert sign_off(lite_office, "drop") == sign_off(lite_office, "exceptions") == "It is signed off."


def test_a_later_count_of_a_tray_shows_against_the_sign_off(lite_office):
    sign_off(lite_office, "trays")
    lite_office.floor("count-tray", tray=400_000)
    assert f"Table {TABLE}: The tray counts $4,000" in lite_office.client().get("/reports/trays").text
    (signed,) = lite_office.client().get("/api/v1/reports/trays/sign-offs").json["items"]
    assert (signed["reviewer"], signed["first"], len(signed["changes"])) == ("Sample Compliance", DAY, 1)


def test_a_sign_off_of_the_drop_shows_a_drop_in_an_open_round_and_a_box_that_is_swapped(office):
    sign_off(office, "drop")
    office.room.dealer().to_the_dice()
    office.floor("swap-box", box="NEXT", tray=500_000)
    page = office.client().get("/reports/drop").text
    for change in ("round 1 has $4 in box 9-A.", "Box 9-A has come off table 9.", "Box NEXT has gone on table 9."):
        assert change in page


def test_a_second_reviewer_is_named_in_place_of_the_one_whose_count_it_is(lite_office):
    count(lite_office, box_with_four_dollars(lite_office), 300)
    sign_off(lite_office, "exceptions")
    assert lite_office.rows("exceptions", "Signed off by", kind="box variance") == [("Sample Compliance (their own)",)]
    staff.add(lite_office.service, None, "302", "Sample Reviewer", "compliance", Secrets())
    sign_off(lite_office, "exceptions", lite_office.client("302"))
    assert lite_office.rows("exceptions", "Signed off by", kind="box variance") == [("Sample Reviewer",)]


def test_a_settlement_and_a_refusal_give_their_amounts_in_dollars(lite_office):
    room = lite_office.room
    dealer = room.dealer().short_bank_round()
    dealer.refused("wager", seat=2, amount=600_100)
    lite_office.correct(1, Changes(hands={3: "push"}))
    correction = room.entries("round.corrected")[0].seq
    difference_resolutions.resolve(room.service, room.token("201").actor, correction, "seat 3", "written-off", "")
    said = " ".join(words for (words,) in lite_office.rows("exceptions", "What happened", table=TABLE))
    assert "is written off. It was over $25." in said
    assert "amount $6,001" in said


def test_a_box_that_was_used_twice_in_a_shift_is_imported_by_its_placed(lite_office):
    for box in ("B", "9-A", "C"):
        lite_office.floor("swap-box", box=box, tray=500_000)
    first, _, second, _ = (placed for (placed,) in lite_office.rows("drop", "Placed", table=TABLE))
    refused = lite_office.client().post("/api/v1/counts/import", data="Box,Count,Counters,Table\n9-A,5,Di,9")
    assert "add a Placed column" in refused.json["detail"]
    lite_office.client().post("/api/v1/counts/import", data=f"Box,Count,Counters,Placed\n9-A,5,Di,{second}")
    counted = dict(lite_office.rows("drop", "Placed", "Counted", table=TABLE))
    assert (counted[first], counted[second]) == (None, 500)


@pytest.mark.parametrize(
    ("counts", "kind"),
    [({"bad-request": 1, "at-a-table": 2}, "routine refusal"), ({"bad-request": 1, "forbidden": 1}, "refusal")],
)
def test_refusals_that_are_only_counted_rank_as_the_worst_of_them(lite_office, counts, kind):
    with lite_office.room.service.transaction(None, "signed-in") as tx:
        tx.record(RefusalsSummarised(counts))
    assert kinds(lite_office, kind="refusal, routine refusal") == [kind]
