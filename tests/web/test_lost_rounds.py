"""After a real backup and restore, the rounds that were lost are entered from paper."""

from dataclasses import replace
from datetime import timedelta

import pytest

from dealerassist.demo import sample
from dealerassist.service import backup, rooms, verifying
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

    def restore(self):
        room = Room(quick_service(Database(self._folder / f"restored-{len(self.restored)}"), self.room.clock))
        backup.restore(room.service, self._folder / "backup")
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


def test_neither_the_backups_seats_nor_a_reused_guest_number_owns_a_lost_wager(disaster):
    dealer = disaster.room.dealer()
    dealer.do("sit", seat=2, patron=12)
    disaster.back_up()
    lost_guest = dealer.do("sit", seat=3, patron="new")["events"][0]["data"]["patron"]
    dealt = disaster.floor.a_minute_passes()
    floor = disaster.restore()
    stranger = floor.room.dealer(table="1").do("sit", seat=1, patron="new")["events"][0]["data"]["patron"]
    assert stranger == lost_guest
    assert "Type new" in floor.type_in({"played_at": dealt, "wager-2-1": f"20 guest {lost_guest}"})["detail"]
    floor.type_in({"played_at": dealt, "wager-2-1": "20"})
    assert floor.last.wagers[0].parts[0].patron is None
    then = floor.get(f"{API}/sheets/{floor.issue()}", query_string={"played_at": dealt}).json["then"]
    assert (then["is_lost"], then["seats"]) == (True, {"1": 1})
