import re

import pytest

from dealerassist.room import alarm_messages
from dealerassist.service import alarms
from tests.support.client import Client, app_for


@pytest.fixture
def floor(room):
    """With 25 alarms, which name the entries 0 to 24. Only the oldest and the newest still wait."""
    token = room.token("201")
    with room.service.transaction(token.actor, "alarms", whole_room=True) as tx:
        for number in range(25):
            alarms.raise_alarm(tx, "damage", [alarm_messages.SEALING_STOPPED(seq=number)], subject=str(number))
    for entry in room.entries("alarm.raised")[1:-1]:
        alarms.acknowledge(room.service, token.actor, entry.seq, "Seen")
    return Client(app_for(room), token.token)


def pages(floor, **query):
    while True:
        page = floor.get("/api/v1/alarms", query_string=query).json
        yield [int(alarm["subject"]) for alarm in page["items"]]
        if page["next"] is None:
            return
        query["before"] = page["next"]


def test_the_api_pages_them_newest_first_and_can_give_only_those_that_wait(floor):
    assert [*pages(floor)] == [[*range(24, -1, -1)]]
    assert [*pages(floor, limit=20)] == [[*range(24, 4, -1)], [4, 3, 2, 1, 0]]
    assert [*pages(floor, limit=1, acknowledged="false")] == [[24], [0]]
    assert [*pages(floor, acknowledged="true")] == [[*range(23, 0, -1)]]


def test_every_page_of_proof_starts_with_all_that_wait(floor):
    shown, address = [], "/proof"
    while address:
        html = floor.get(address).text
        shown.append([int(number) for number in re.findall(r"⚑ .*?entry from (\d+)", html)])
        earlier = re.search(r'href="([^"]+)">Earlier alarms', html)
        address = earlier and earlier[1]
    assert shown == [[24, 0, *range(23, 13, -1)], [24, 0, *range(13, 3, -1)], [24, 0, 3, 2, 1]]
