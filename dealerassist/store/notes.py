"""Keeping what people type beside the log, and finding it again. `audit/notes.py` says why."""

import secrets
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry
from dealerassist.audit.notes import SALT_BYTES, Note
from dealerassist.store.models import StoredNote, core
from dealerassist.table.event import Event, typed_fields

NOTES = core(StoredNote)


def split(event: Event) -> tuple[dict[str, Any], dict[str, Note]]:
    """The event's data as the log holds it, and its notes by field."""
    data, notes = event.write()[1], {}
    for name in typed_fields(event.type):
        if data[name]:
            notes[name] = Note(secrets.token_bytes(SALT_BYTES), data[name])
        data[name] = notes[name].in_the_entry() if name in notes else None
    return data, notes


def save(conn: Connection, seq: int, notes: dict[str, Note]) -> None:
    for name, note in notes.items():
        conn.execute(NOTES.insert(), {"seq": seq, "field": name, "salt": note.salt, "text": note.text})


def attach(conn: Connection, entry: Entry) -> Entry:
    """The entry with its notes, so that its event has the typed text."""
    if not typed_fields(entry.type):
        return entry
    rows = conn.execute(select(NOTES).filter_by(seq=entry.seq)) if entry.hashed_fields else ()
    # SQLite lets a hand edit put any type in any column.
    found = {r.field: Note(r.salt, r.text) for r in rows if isinstance(r.salt, bytes) and isinstance(r.text, str)}
    return replace(entry, notes={name: note for name, note in found.items() if note.matches(entry.data.get(name))})


def damaged(conn: Connection, entry: Entry) -> list[str]:
    """The fields whose notes are missing, or have been changed."""
    sound = attach(conn, entry).notes or {}
    return [name for name in entry.hashed_fields if name not in sound]
