"""What the lists of rounds say of a round whose nets do not tell all."""

import csv
import io
from datetime import date

from dealerassist.reports import exports
from dealerassist.reports.report import Scope
from tests.support.evidence import FloorOffice
from tests.support.felt import rules


def test_a_round_with_no_payouts_has_its_action_and_no_result_for_the_bank(lite_room):
    do = FloorOffice(lite_room).table("F", rules("blackjack-22", records="collections"), 1, 2, 3).do
    do("accept-bank", seat=1)
    do("collect", action=13_500)
    exports.write(
        lite_room.service, exports.Job("rounds", "csv", Scope(date(2020, 1, 1), date(2040, 1, 1))), out := io.BytesIO()
    )
    (row,) = csv.DictReader(out.getvalue().decode("utf-8-sig").splitlines())
    assert [row[name] for name in ("Status", "Wagered", "Bank", "Collection")] == ["collected", "135.00", "", "4.00"]


def test_a_split_that_won_one_and_lost_one_is_listed_as_even_and_not_as_a_push(lite_room):
    office = FloorOffice(lite_room)
    dealer = office.table("B", rules("blackjack-22")).to_the_dice()
    dealer.do("read", seat=2, hand="win | lose")
    dealer.do("read", seat=3, hand="push")
    dealer.do("close")
    page = office.client.get("/floor/tables/B").text
    assert "seat 2</small>even" in page
    assert "seat 3</small>push" in page
