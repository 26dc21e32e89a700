import pytest

from dealerassist.audit.hash_checks import Fault
from tests.support.evidence import FloorOffice, Forger, said
from tests.support.house_table import HouseTable


@pytest.fixture
def table(lite_room):
    """Buy-in 1 is undone, 2 is corrected after a swap, and 3 is from paper."""
    table = HouseTable(lite_room)
    table.dealer.do("buy-in", seat=2, amount=50_000)
    table.dealer.do("undo-buy-in", number=1)
    table.buy_in(10_000, typed=20_000)
    enter = table.sell_on_paper(4000)
    table.deal("lose", 4000)
    table.swap()
    table.second_day = FloorOffice(lite_room).next_day()
    table.floor("correct-buy-in", number=2, amount=10_000, reason="The camera")
    enter()
    table.count_boxes()
    return table


def test_verify_holds_the_box_and_the_tray_against_the_buy_ins(table, tmp_path):
    forger = Forger(table.room)
    swap, live = forger.find("box.swapped", "H")[0], forger.find("buy_in.recorded")[0]
    forgeries = [
        ("box.swapped", {"before": swap["data"]["before"] | {"buy_ins": -100}}, "tray before the count .buy_ins"),
        ("box.counted", {"computed": 100}, "what the box should hold"),
        ("buy_in.entered_late", {"amount": 100}, "what the box should hold"),
        ("buy_in.entered_late", {"counted": False}, "whether the tray has been counted"),
        ("buy_in.entered_late", {"number": 2}, "has had a buy-in 2 already"),
        ("buy_in.entered_late", {"placed": 9999}, "no such drop box"),
        ("buy_in.recorded", {"placed": live["data"]["placed"] + 1}, "the box that is on"),
        ("buy_in.recorded", {"amount": -100}, "cannot be of that amount"),
        ("buy_in.undone", {"was": 100}, "amount before"),
        ("buy_in.corrected", {"counted": False}, "whether the tray has been counted"),
        ("buy_in.corrected", {"placed": swap["version"]}, "the buy-in's box"),
        ("buy_in.corrected", {"number": 7}, "no such earlier entry"),
    ]
    assert said(forger.whole(), tmp_path)
    for kind, changes, fault in forgeries:
        entry = forger.find(kind, "H")[0]
        with pytest.raises(Fault, match=fault):
            said(forger.rewrite({entry["seq"]: entry | {"data": entry["data"] | changes}}).whole(), tmp_path)


def test_a_bundle_of_one_day_has_the_buy_ins_that_it_corrects(table, tmp_path):
    honest, forger = FloorOffice(table.room).export(day=table.second_day), Forger(table.room)
    assert "is not proved" not in said(honest, tmp_path)
    entry = forger.find("buy_in.corrected")[0]
    with pytest.raises(Fault, match="amount before"):
        said(forger.rewrite({entry["seq"]: entry | {"data": entry["data"] | {"was": 100}}}).days(honest), tmp_path)
