"""After a real backup and restore, the rounds that were lost are entered from paper."""

from dataclasses import replace
from datetime import timedelta

import pytest

from dealerassist.demo import sample
from dealerassist.service import backup, patrons, restoring, rooms, verifying
from dealerassist.service.imports import people
from dealerassist.store.database import Database
from dealerassist.store.projections import today
from tests.support import packets
from tests.support.paper import API, Floor
from tests.support.room import SIGNATURE, TABLE, Room, quick_service


class Disaster:
    def __init__(self, room, folder):
        self.room, self.floor = room, Floor(room)
        self._folder = folder
        self.restored = []

    def back_up(self):
        backup.back_up(self.room.service, self._folder / "backup")
        self.floor.a_minute_passes()

    def restore(self, url=None):
        room = Room(quick_service(Database(self._folder / f"restored-{len(self.restored)}", url), self.room.clock))
        restoring.restore(room.service, self._folder / "backup")
        self.restored.append(room)
        return Floor(room)


@pytest.fixture
def disaster(lite_room, tmp_path):
    disaster = Disaster(lite_room, tmp_path)
    yield disaster
    for room in disaster.restored:
        assert verifying.verify(room.service).replayer.notes == []
        with room.database.read() as conn:
            day = today(conn).date
        assert (
            packets.export(room, day, tables=f"{TABLE},{sample.JACKPOT_TABLE}")
            .said(tmp_path)
            .startswith("The log holds: ")
        )
        room.database.close()


def recover(floor, first, last, table=TABLE):
    return floor.post(f"{API}/sheets/recovered", {"table": table, "first": first, "last": last})


def seat_a_guest(dealer, seat=1):
    return dealer.do("sit", seat=seat, patron="new")["events"][0]["data"]["patron"]


def days(floor):
    last = floor.room.clock().date()
    return f"first={last - timedelta(2)}&last={last}"


def computed(floor, table, report="drop"):
    return {row[3]: row[7] for row in floor.get(f"{API}/reports/{report}?table={table}&{days(floor)}").json["rows"]}


def test_no_number_that_may_have_been_printed_is_issued_again(disaster):
    disaster.floor.issue(count=5)
    disaster.back_up()
    disaster.floor.issue(count=200)
    floor = disaster.restore()
    assert [floor.issue("1", count=20), floor.issue("2")] == [11_001, 11_021]
    disaster.room.clock.advance(hours=3)
    assert disaster.restore().issue("1") == 14_001


def test_a_sheet_printed_since_the_backup_is_put_back_on_record_and_entered(disaster):
    disaster.floor.issue("1", count=2)
    disaster.back_up()
    sheet = disaster.floor.issue(count=5)
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore()
    assert "put it back on record" in floor.enter(sheet=sheet, played_at=dealt)["detail"]
    assert "Put them back on record" in floor.text(f"/floor/sheets/enter?sheet={sheet}")
    assert "for table 1" in recover(floor, 2, 7).json["detail"]
    assert [recover(floor, *run).status_code for run in ((7, 3), (3, 500), (50_000, 50_001))] == [400, 400, 404]
    assert recover(floor, 3, 7).status_code == 201
    assert floor.enter(sheet=sheet, played_at=dealt)["table"] == TABLE
    assert floor.issue("2") == 11_001
    assert "put back on record" in floor.text(f"{API}/reports/exceptions?format=csv&{days(floor)}")


def test_sheets_put_back_for_the_wrong_table_can_be_moved_until_they_are_entered(url, disaster):
    printed = disaster.floor.issue("1")
    disaster.back_up()
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore(url)
    assert [recover(floor, 11, 15, "2").status_code, recover(floor, 12, 16).status_code] == [201, 201]
    assert floor.enter(sheet=14, played_at=dealt)["table"] == TABLE
    assert recover(floor, 12, 16, "2").json["detail"] == f"Sheet 14 has been entered already, for table {TABLE}."
    assert recover(floor, 12, 13).json["detail"] == f"Sheet 12 is on record already, for table {TABLE}."
    assert recover(floor, 15, 16, "2").status_code == 201
    for sheet in (printed, floor.issue("1")):
        assert recover(floor, sheet, sheet).json["detail"] == f"Sheet {sheet} is on record already, for table 1."
    verifying.rebuild(floor.room.service)
    tables = [floor.get(f"{API}/sheets/{sheet}").json["table"] for sheet in range(11, 17)]
    assert tables == ["2", TABLE, TABLE, TABLE, "2", "2"]


def test_a_room_that_has_lost_nothing_has_no_sheets_to_put_back(disaster):
    assert recover(disaster.floor, 1, 5).json["code"] == "not-found"


def test_a_room_that_went_back_without_a_restore_leaves_a_gap_too(lite_room):
    assert lite_room.dealer().refused("sit", seat=1, patron=1, version=500) == "records-lost"
    floor = Floor(lite_room)
    assert (floor.issue(), recover(floor, 1, 5).status_code) == (10_001, 201)


def test_a_table_opened_since_the_backup_takes_its_rounds_once_its_box_is_on_record(disaster):
    dealer = disaster.room.dealer()
    dealer.do("close-table", tray=0, supervisor=SIGNATURE)
    while_closed = disaster.floor.a_minute_passes()
    disaster.back_up()
    dealer.do("open-table", box="lost-1", tray=0, supervisor=SIGNATURE)
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore()
    after_the_restore = floor.a_minute_passes()
    assert "Open the table with the box that was on it" in floor.enter(played_at=dealt)["detail"]

    dealer = floor.room.dealer()
    dealer.do("open-table", box="lost-1", tray=0, supervisor=SIGNATURE)
    dealer.do("swap-box", box="lost-2", tray=0, supervisor=SIGNATURE)
    floor.enter(played_at=dealt)
    assert floor.last.late.flags == ("later-box",)
    floor.enter(played_at=after_the_restore, box="lost-2")
    floor.enter(played_at=after_the_restore, box="lost-2")
    assert {"LOST-1": 300, "LOST-2": 600}.items() <= computed(floor, TABLE).items()
    assert "was closed at that time" in floor.enter(played_at=while_closed)["detail"]


def test_a_lost_tally_reaches_both_of_its_boxes(disaster):
    table = sample.JACKPOT_TABLE
    disaster.room.dealer(table=table).do("close-table", tray=0, supervisor=SIGNATURE)
    disaster.back_up()
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore()
    dealer = floor.room.dealer(table=table)
    dealer.do("open-table", box="lost-1", tray=0, supervisor=SIGNATURE)
    assert "no jackpot box on record" in floor.tally(table, played_at=dealt)["detail"]
    dealer.do("change-jackpot-box", box="lost-j", supervisor=SIGNATURE)
    floor.tally(table, played_at=dealt)
    assert (computed(floor, table)["LOST-1"], computed(floor, table, "jackpot")["LOST-J"]) == (600, 300)


def test_a_table_added_or_changed_since_the_backup_is_ruled_as_it_is_set_up_again(disaster):
    disaster.back_up()
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore()
    rules = floor.room.table().rules
    rooms.add_table(floor.room.service, None, "40", replace(rules, version=1))
    floor.room.dealer(table="40").do("open-table", box="lost-1", tray=0, supervisor=SIGNATURE)
    assert floor.enter("40", played_at=dealt)["table"] == "40"

    admin = {"Authorization": f"Bearer {floor.room.token('901').token}"}
    dearer = {"fees": {"player": [{"from": 0, "fee": 900}]}}
    assert floor.open("PATCH", f"{API}/tables/{TABLE}/rules", admin, json=dearer).status_code == 200
    floor.enter(played_at=dealt)
    assert floor.last.collection == 300
    floor.enter(played_at=dealt, rules_version=rules.version + 1)
    assert floor.last.collection == 900
    page = floor.get("/floor/sheets/enter", query_string={"sheet": floor.issue(), "played_at": dealt}).text
    assert page.count("rules_version=") == 2


def test_the_backups_seats_own_no_lost_wager(disaster):
    dealer = disaster.room.dealer()
    dealer.do("sit", seat=2, patron=12)
    disaster.back_up()
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore()
    floor.type_in({"played_at": dealt, "wager-2-1": "20"})
    assert floor.last.wagers[0].parts[0].patron is None
    then = floor.get(f"{API}/sheets/{floor.issue()}", query_string={"played_at": dealt}).json["then"]
    assert (then["is_lost"], then["seats"]) == (True, {"1": 1})


def test_a_lost_guests_number_is_given_to_nobody_else_and_books_nothing(url, disaster):
    disaster.back_up()
    lost = seat_a_guest(disaster.room.dealer())
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore(url)
    verifying.rebuild(floor.room.service)
    floor.type_in({"played_at": dealt, "wager-2-1": "20 new"})
    walk_in = floor.last.wagers[0].parts[0].patron
    assert walk_in == lost + 10_000 + 120  # the backup is two minutes old

    by_id = [{"seat": 2, "parts": [{"patron": lost, "amount": 2000}]}]
    for refused in (
        floor.type_in({"played_at": dealt, "wager-2-1": f"20 guest {lost}"}),
        floor.type_in({"played_at": dealt, "player-2": f"guest {lost}"}),
        floor.enter(played_at=dealt, wagers=by_id),
    ):
        assert "If they came in the time that was lost, type new." in refused["detail"]
    floor.type_in({"played_at": dealt, "wager-2-1": f"20 guest {walk_in}"})
    assert [entry.event.wagers[0].parts[0].patron for entry in floor.room.entries("round.settled")] == [walk_in] * 2


def test_card_holders_added_or_imported_after_a_restore_take_no_lost_number(url, disaster):
    disaster.back_up()
    lost = seat_a_guest(disaster.room.dealer())
    room = disaster.restore(url).room
    people.add_patrons(room.service, None, [("2", ["7001", "Ana Ruiz", "", "", ""])])
    assert room.entries("patrons.imported")[-1].data["first"] == lost + 10_060
    assert patrons.add(room.service, None, name="Bo Lee").id == lost + 10_061


def test_restoring_one_backup_again_repeats_no_guest_of_the_first_restore(disaster):
    disaster.back_up()
    first = disaster.restore()
    dealer = first.room.dealer()
    guests = [seat_a_guest(dealer, seat) for seat in (1, 2, 3)]
    first.a_minute_passes()
    assert seat_a_guest(disaster.restore().room.dealer()) > max(guests)


def test_a_room_that_went_back_without_a_restore_skips_guests_numbers_once(room):
    dealers = room.dealer("101", "1"), room.dealer("102", "2")
    before = seat_a_guest(dealers[0])
    for dealer in dealers * 2:
        assert dealer.refused("sit", seat=1, patron=1, version=500) == "records-lost"
    assert seat_a_guest(room.dealer("202", "3")) == before + 10_001
    assert "type new" in Floor(room).type_in({"wager-2-1": f"20 guest {before + 1}"})["detail"]
