"""Adding, changing and removing sections."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room import naming
from dealerassist.room.sections import Section, SectionRemoved, SectionSet
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.service.transaction import Service
from dealerassist.store import section_rows, table_state

MAX_SECTIONS = 50


def editable(conn: Connection) -> Editable:
    """All of them together, since a change to one can take tables from any other."""
    return Editable(
        "The list of sections",
        {f"“{each.name}”": ", ".join(each.tables) or "empty" for each in section_rows.current(conn)},
    )


def add(service: Service, actor: Actor | None, name: str, tables: Iterable[str] = (), seen: Seen = None) -> Section:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        editable(tx.conn).require_unchanged(seen)
        if len(section_rows.current(tx.conn)) >= MAX_SECTIONS:
            raise Refusal("too-large", f"A room may have {MAX_SECTIONS} sections. Remove one first.")
        section = _checked(tx.conn, Section(section_rows.next_id(tx.conn), name, tuple(tables)))
        tx.record(SectionSet(section))
        return section


def change(
    service: Service,
    actor: Actor | None,
    id_or_name: int | str,
    name: str | None = None,
    tables: Iterable[str] | None = None,
    seen: Seen = None,
) -> Section:
    """None keeps the name, or the tables."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        before = section_rows.find(tx.conn, id_or_name)
        editable(tx.conn).require_unchanged(seen)
        wanted = Section(
            before.id, before.name if name is None else name, before.tables if tables is None else tuple(tables)
        )
        after = _checked(tx.conn, wanted)
        if after == before:
            raise Refusal("no-change", "That changes nothing.")
        tx.record(SectionSet(after))
        return after


def remove(service: Service, actor: Actor | None, id_or_name: int | str, seen: Seen = None) -> Section:
    """Its tables are then in none."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        section = section_rows.find(tx.conn, id_or_name)
        editable(tx.conn).require_unchanged(seen)
        tx.record(SectionRemoved(section.id, section.name))
        return section


def _checked(conn: Connection, section: Section) -> Section:
    """With its name tidied, and each of its tables once, in order."""
    with about_field("name"):
        name = naming.name(section.name, "a section")
    for other in section_rows.current(conn):
        if other.id != section.id and other.name.casefold() == name.casefold():
            raise Refusal("already-exists", f"There is already a section “{other.name}”.", field="name")
    tables = {table_state.load(conn, table).id for table in section.tables}
    return replace(section, name=name, tables=tuple(sorted(tables, key=table_state.floor_order)))
