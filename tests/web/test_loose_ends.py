"""What needs a supervisor is shown where they will see it, with the way to put it right."""

import re
from html import unescape

from dealerassist.service import defective_decks, difference_resolutions, patron_changes, verifying
from tests.reports.office import Office
from tests.support.client import Client, app_for
from tests.support.paper import Floor
from tests.support.room import TABLE


def read(office, path):
    return unescape(office.client("201").get(path).text)


def attention(office):
    tables = office.client("201").get("/api/v1/floor").json["items"]
    return {table["table"]: table["attention"] for table in tables if table["attention"]}


def test_a_table_is_marked_for_as_long_as_it_is_open_with_a_defective_deck(room):
    office, deck = Office(room), room.table().deck
    for _ in range(2):
        defective_decks.report_defect(room.service, room.token("201").actor, deck.lower(), "A chipped tile")
    assert attention(office) == {TABLE: ["Defective deck"]}
    for path in (f"/floor/tables/{TABLE}", f"/floor/tables/{TABLE}/desk", f"/floor/incidents?deck={deck}"):
        assert "on record as defective" in read(office, path)
    issued = room.token("101")
    dealer = room.dealer(actor=issued.actor)
    tablet = Client(app_for(room), issued.token)
    assert "Defective deck: call the floor" in tablet.get(f"/tables/{TABLE}/screen").text
    office.floor("close-table", tray=500_000)
    assert attention(office) == {}
    office.floor("open-table", box="9-B", tray=500_000, deck=deck)
    assert attention(office) == {TABLE: ["Defective deck"]}
    dealer.do("change-deck", deck="another")
    assert attention(office) == {}
    verifying.verify(room.service)


def test_a_tables_page_leads_to_the_barred_patron_in_its_seat(lite_room):
    lite_room.dealer().do("sit", seat=3, patron=2)
    patron_changes.bar(lite_room.service, None, 2, "Sample")
    shown = read(Office(lite_room), f"/floor/tables/{TABLE}")
    assert 'is in <a href="/floor/patrons/2">seat 3, Sample 1002</a>' in shown


def test_a_round_is_listed_until_its_differences_are_settled(room):
    office = Office(room)
    office.deal()
    office.correct(1, None)
    link = f'href="/floor/tables/{TABLE}/rounds/1#corrected"'
    assert all(link in read(office, path) for path in ("/floor/incidents", f"/floor/tables/{TABLE}"))
    correction = room.entries("round.corrected")[0]
    for difference in correction.event.differences:
        actor = room.token("202").actor
        difference_resolutions.resolve(room.service, actor, correction.seq, difference.party.id, "recovered", "")
    assert not any(link in read(office, path) for path in ("/floor/incidents", f"/floor/tables/{TABLE}"))


def test_sheets_entered_out_of_order_are_pointed_out_and_listed_as_dealt(room):
    floor = Floor(room)
    first, earlier, later = floor.issue(count=2), floor.a_minute_passes(), floor.a_minute_passes()
    assert floor.enter(sheet=first + 1, played_at=later)["message"] == "Sheet 2 is entered."
    assert "Later sheets were entered first (2)" in floor.enter(sheet=first, played_at=earlier)["message"]
    assert re.findall(r">Sheet (\d)<", floor.text(f"/floor/tables/{TABLE}")) == ["2", "1"]

    issued = room.token("101")
    room.dealer(actor=issued.actor)
    screen = Client(app_for(room), issued.token).get(f"/tables/{TABLE}/screen?panel=rounds").text
    assert re.findall(r"<small>sheet</small>(\d+)", screen) == ["2", "1"]
