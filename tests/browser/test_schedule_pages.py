"""An admin keeps fee schedules in a browser."""

import pytest
from playwright.sync_api import expect

from dealerassist.rules.poker.fees import PokerFees

pytestmark = pytest.mark.slow


def test_five_banker_tiers_are_typed_once_for_several_tables(desk, lite_room):
    desk.sign_in_with_password("901").click("Fee schedules").look("schedules").click("Add one for banked games")
    desk.fill({"Name": "Tiers", "Approval": "TEST 1", "Each wager's fee, band 1, fee": "0.50"})
    for band in range(1, 6):
        desk.fill({f"Each bank's fee, band {band}, from": f"{band - 1}00"})
    desk.click("Add the schedule")
    expect(desk.page.get_by_role("alert")).to_contain_text("band 1: “Fee” is empty")
    desk.fill({f"Each bank's fee, band {band}, fee": str(band) for band in range(1, 6)}).look("schedule-new")
    desk.click("Add the schedule")
    for table in ("2", "9"):
        desk.page.get_by_label(f"Table {table},").check()
    desk.look("schedule-tables").click("Put them on it")
    expect(desk.page.get_by_text("Saving changes tables 2 and 9.")).to_be_visible()
    desk.fill({"Each wager's fee, band 1, fee": "1"}).look("schedule-edit").click("Save the schedule")
    expect(desk.page.get_by_role("status")).to_contain_text("in force now at tables 2 and 9")
    fees = lite_room.table("9").rules.fees
    assert (fees.player, [fee for _, fee in fees.banker]) == (((0, 100),), [100, 200, 300, 400, 500])


def test_a_tables_form_has_boxes_for_fees_only_once_it_is_off_its_schedule(desk, lite_room):
    desk.sign_in_with_password("901").click("Tables").look("tables").click("Table 11").look("table-on-schedule")
    expect(desk.page.get_by_label("Jackpot drop ($")).to_be_hidden()
    desk.page.get_by_label("Fee schedule").select_option("")
    expect(desk.page.get_by_text("Saving takes this table off “Poker by the hand”")).to_be_visible()
    desk.fill({"Jackpot drop": "1"}).look("table-own-fees").click("Save, from the next round")
    rules = lite_room.table("11").rules
    assert (rules.fee_schedule, rules.fees) == (None, PokerFees(((2, 200), (6, 400)), jackpot_drop=100))
    desk.click("Table 11").page.get_by_label("Fee schedule").select_option(index=1)
    desk.click("Save, from the next round")
    assert lite_room.table("11").rules.fees == lite_room.table("13").rules.fees
