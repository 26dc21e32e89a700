"""What people type stays out of the log and out of evidence, and the floor reads it all the same."""

import io
import zipfile
from hashlib import sha256

import pytest

from dealerassist.audit.entry import DAMAGED
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.service import verifying
from dealerassist.store.notes import NOTES
from dealerassist.table.event import typed_fields
from tests.support import eventful
from tests.support.eventful import PRIVATE
from tests.support.evidence import FloorOffice, said, unpacked


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    played = eventful.play(tmp_path_factory.mktemp("typed") / "data")
    eventful.type_everywhere(played.office)
    yield played.office
    played.room.database.close()


def test_every_field_that_takes_typed_text_holds_only_its_hash(office):
    entries = office.room.entries()
    typed = {(each.type, name) for each in entries for name, note in (each.notes or {}).items() if PRIVATE in note.text}
    assert typed | {("command.refused", "detail")} == {
        (kind, name) for kind in EVENT_TYPES for name in typed_fields(kind)
    }
    assert [entry.type for entry in entries if b"555-0142" in entry.line] == []


def test_no_evidence_has_it_and_all_of_it_verifies(office, tmp_path):
    day = office.room.entries("day.opened")[-2].event.day.date
    for content in (office.export(), office.export(day=day), office.export("receipt", table="N", round=1)):
        assert b"555-0142" not in unpacked(content)
        assert said(content, tmp_path).startswith("The log holds: ")
    packet = office.export("request", day=day)
    assert b"555-0142" not in unpacked(packet)
    assert b"[note left out]" in zipfile.ZipFile(io.BytesIO(packet)).read("reports/exceptions.csv")


@pytest.mark.parametrize(
    ("page", "shows"),
    [
        ("/floor", ["Open complaint"]),
        ("/floor/tables/N/desk", ["Open complaint", "Open call"]),
        ("/floor/tables/N/rounds/1", ["Call", "Complaint", "Refused", "Decision", "Forfeit", "Correction", "Stands"]),
        ("/floor/tables/N/rounds/2/print", ["Misdeal"]),
        ("/floor/search?kind=patron.barred", ["Bar"]),
        ("/api/v1/search?kind=export.made", ["Case"]),
        (
            "/api/v1/reports/exceptions?first=2000-01-01&last=2100-01-01",
            ["Complaint", "Bar", "Defect", "Alarm", "Paid"],
        ),
    ],
)
def test_the_floor_reads_it_even_after_a_rebuild(office, page, shows):
    verifying.rebuild(office.room.service)
    text = office.client.get(page).text
    assert [each for each in shows if f"{each}: {PRIVATE}" not in text] == []


def test_a_note_is_proved_by_its_salt_and_the_same_words_never_hash_alike(office):
    opened, decided = (
        office.client.get(f"/api/v1/search?kind=dispute.{kind}&round=1").json["items"][0]
        for kind in ("opened", "decided")
    )
    for entry in (opened, decided):
        note = entry["notes"]["complaint"]
        assert note["text"] == f"Complaint: {PRIVATE}"
        digest = sha256(bytes.fromhex(note["salt"]) + note["text"].encode()).hexdigest()
        assert entry["data"]["complaint"] == {"sha256": digest}
    assert opened["data"]["complaint"] != decided["data"]["complaint"]


EDITS = {
    "its text": lambda row: NOTES.update().values(text="He was paid"),
    "its salt": lambda row: NOTES.update().values(salt=bytes(16)),
    "text passed off as salt": lambda row: NOTES.update().values(salt=row.salt + b"Not ", text="paid"),
    "deleted": lambda row: NOTES.delete(),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_note_fails_verify_and_is_never_shown(room, edit):
    room.dealer().to_the_dice().do("hold", complaint="Not paid")
    verifying.verify(room.service)
    with room.database.write() as conn:
        conn.execute(EDITS[edit](conn.execute(NOTES.select()).one()))
    (held,) = room.entries("dispute.opened")
    for asked in (VerifyOptions(), VerifyOptions(replay=False)):
        with pytest.raises(Fault, match=rf"missing or changed: entry {held.seq} \(dispute.opened, complaint\)"):
            verifying.verify(room.service, asked)
    assert DAMAGED in FloorOffice(room).client.get("/floor/search?kind=dispute.opened").text
