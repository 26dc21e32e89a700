"""A poll is told that nothing is new only if a full look would show the same screen to the same person."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from dealerassist.service.auth import logins
from dealerassist.store.breaker import Busy
from tests.support.client import Client, app_for
from tests.support.room import TABLE

SCREEN = f"/tables/{TABLE}/screen"


class Tablet:
    def __init__(self, room):
        self.issued = room.token("101")
        self.dealer = room.dealer(actor=self.issued.actor)
        self.client = Client(app_for(room), self.issued.token)
        self.tag = self.client.get(SCREEN).headers["ETag"]

    def poll(self, client=None, **more):
        headers = {"X-Requested-With": "fetch", "If-None-Match": self.tag, **more}
        return (client or self.client).get(SCREEN, headers=headers)


@pytest.fixture
def tablet(room):
    return Tablet(room)


def test_nothing_is_new_until_the_table_changes(tablet):
    same = tablet.poll()
    assert (same.status_code, same.headers["ETag"], same.headers["Cache-Control"]) == (304, tablet.tag, "no-store")
    assert same.headers["X-Request-ID"]
    tablet.dealer.do("sit", seat=1, patron=1)
    changed = tablet.poll()
    assert changed.status_code == 200 and changed.headers["ETag"] != tablet.tag


def test_a_tablet_that_only_polls_is_not_silent(lite_room):
    issued = lite_room.sign_in("101", lite_room.tablet())
    version = lite_room.dealer(actor=issued.actor).table.version
    client = Client(app_for(lite_room), issued.token)
    lite_room.service.tablets_seen.clear()
    assert client.get(SCREEN, headers={"If-None-Match": f'"{version}"'}).status_code == 304
    assert issued.actor.tablet in lite_room.service.tablets_seen


def test_a_revoked_login_learns_so_at_its_next_poll(room, tablet):
    logins.revoke(room.service, None, tablet.issued.actor.login)
    assert tablet.poll().json["code"] == "sign-in-needed"


@pytest.mark.parametrize(("badge", "code"), [(None, "sign-in-needed"), ("102", "not-your-table"), ("301", "forbidden")])
def test_the_right_tag_tells_nobody_else_anything(room, tablet, badge, code):
    other = Client(app_for(room), badge and room.token(badge).token)
    assert tablet.poll(other).json["code"] == code


@pytest.mark.parametrize("seen", [{"X-Seen-Version": "999"}, {"Previous-Idempotency-Key": "never-stored"}])
def test_lost_records_are_reported_even_if_the_tag_is_the_same(tablet, seen):
    assert tablet.poll(**seen).json["code"] == "records-lost"


def test_a_poll_fails_while_the_database_does_not_answer(room, tablet, monkeypatch):
    def stalled():
        raise Busy

    monkeypatch.setattr(room.database, "read", stalled)
    assert tablet.poll().status_code == 503


def test_a_tap_has_the_right_of_way_until_its_answer_is_sent(lite_room):
    tablet, way = Tablet(lite_room), lite_room.service.right_of_way
    body = {"version": tablet.dealer.table.version, "seat": 1, "patron": 1}
    with ThreadPoolExecutor(1) as pool:
        with tablet.client.post(f"/tables/{TABLE}/commands/sit", body):
            job = pool.submit(way.giving_way(60))
            assert not wait([job], timeout=0.1).done
        assert wait([job], timeout=20).done
