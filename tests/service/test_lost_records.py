"""A client that is ahead of the server is evidence that the database has lost what it confirmed."""

import shutil
import time

import pytest

from dealerassist.service import alarms, upkeep
from dealerassist.store.database import SQLITE_FILE
from tests.support.client import Client, app_for
from tests.support.room import TABLE


@pytest.fixture
def after_a_loss(lite_room, tmp_path):
    """A dealer who has settled a round, and a database that has gone back to before it."""
    room, login = lite_room, lite_room.token("101")
    dealer, floor = room.dealer(actor=login.actor), room.token("201").token
    room.database.close()
    shutil.copy(room.database.folder / SQLITE_FILE, tmp_path)
    seen = dealer.short_bank_round().table
    room.database.close()
    shutil.copy(tmp_path / SQLITE_FILE, room.database.folder)
    app = app_for(room)
    return room, Client(app, login.token), Client(app, floor), seen


def test_a_tap_from_further_on_is_logged_raises_the_alarm_and_tells_the_dealer(after_a_loss):
    room, dealer, floor, seen = after_a_loss
    before = room.table()
    for _ in range(2):
        refused = dealer.post(f"/api/v1/tables/{TABLE}/commands/undo", {"version": seen.version})
    assert (refused.status_code, refused.json["code"]) == (409, "records-lost")
    assert f"lost at least the last {seen.version - before.version} taps" in refused.json["detail"]
    assert (refused.json["table"]["version"], room.table()) == (before.version, before)
    assert [e.data["arguments"]["version"] for e in room.entries("command.refused")] == [seen.version] * 2
    [alarm] = floor.get("/api/v1/alarms").json["items"]
    assert (alarm["kind"], alarm["subject"]) == ("loss", f"table/{TABLE}/1")
    assert "the log no longer holds" in floor.get("/floor").text
    assert (
        dealer.post(
            f"/api/v1/tables/{TABLE}/commands/sit", {"version": before.version, "seat": 1, "patron": 1}
        ).status_code
        == 200
    )


def test_so_does_a_tablet_that_only_looks(after_a_loss):
    room, dealer, _, seen = after_a_loss
    headers = {"X-Requested-With": "fetch", "X-Seen-Version": str(seen.version), "X-Seen-Round": str(seen.number)}
    refused = dealer.get(f"/tables/{TABLE}/screen", headers=headers).json
    assert refused["code"] == "records-lost"
    assert "the close of round 1" in refused["detail"]
    assert len(room.entries("alarm.raised")) == 1


def test_so_does_a_dealer_whose_taking_of_the_table_was_lost_too(after_a_loss):
    room, _, _, seen = after_a_loss
    relief = Client(app_for(room), room.token("102").token)
    assert (
        relief.post(f"/api/v1/tables/{TABLE}/commands/undo", {"version": seen.version}).json["code"] == "records-lost"
    )


def test_a_client_that_is_behind_is_only_stale(room):
    dealer = room.dealer()
    assert dealer.refused("sit", seat=1, patron=1, version=dealer.table.version - 1) == "stale"
    with room.database.read() as conn:
        assert alarms.waiting(conn) == []


def test_the_server_itself_finds_that_its_commits_are_gone_even_when_others_have_taken_their_place(after_a_loss):
    room, _, floor, _ = after_a_loss
    time.sleep(0.1)  # no failover is quicker
    room.dealer("102", "1").short_bank_round().do("sit", seat=5, patron=5)
    for _ in range(2):
        upkeep.tick(room.service)
    [alarm] = floor.get("/api/v1/alarms").json["items"]
    assert (alarm["kind"], alarm["subject"][:9]) == ("loss", "database/")


def test_a_command_that_names_a_confirmed_one_which_is_gone_is_refused_at_any_version(room):
    login = room.token("101")
    dealer, client = room.dealer(actor=login.actor), Client(app_for(room), login.token)
    dealer.do("sit", key="kept", seat=1, patron=1)

    def sit_after(key):
        body = {"version": dealer.table.version, "seat": 2, "patron": 2}
        return client.post(f"/api/v1/tables/{TABLE}/commands/sit", body, headers={"Previous-Idempotency-Key": key})

    assert [sit_after(key).json.get("code") for key in ("lost", "not a key", "kept")] == [
        "records-lost",
        "bad-request",
        None,
    ]


def test_a_later_loss_has_an_alarm_of_its_own_while_the_first_is_still_waiting(after_a_loss, tmp_path):
    room, _, floor, _ = after_a_loss
    upkeep.tick(room.service)
    room.database.close()
    shutil.copy(room.database.folder / SQLITE_FILE, tmp_path)
    room.clock.advance(minutes=2)
    room.token("102")
    room.database.close()
    shutil.copy(tmp_path / SQLITE_FILE, room.database.folder)
    upkeep.tick(room.service)
    assert [alarm["kind"] for alarm in floor.get("/api/v1/alarms").json["items"]].count("loss") == 2
