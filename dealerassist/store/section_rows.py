"""The room's sections as they are now, derived from the log."""

from collections import defaultdict

from sqlalchemy import Connection, func, select

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.sections import Section, SectionRemoved, SectionSet
from dealerassist.store.models import SectionTable, StoredSection, core
from dealerassist.store.table_state import floor_order

SECTIONS = core(StoredSection)
MEMBERS = core(SectionTable)


def project(conn: Connection, event: SectionSet | SectionRemoved) -> None:
    if isinstance(event, SectionRemoved):
        conn.execute(SECTIONS.update().filter_by(id=event.id).values(removed=True))
        conn.execute(MEMBERS.delete().filter_by(section_id=event.id))
        return
    section = event.section
    conn.execute(SECTIONS.delete().filter_by(id=section.id))
    conn.execute(SECTIONS.insert().values(id=section.id, name=section.name, removed=False))
    conn.execute(MEMBERS.delete().where((MEMBERS.c.section_id == section.id) | MEMBERS.c.table_id.in_(section.tables)))
    if section.tables:
        conn.execute(MEMBERS.insert(), [{"table_id": table, "section_id": section.id} for table in section.tables])


def next_id(conn: Connection) -> int:
    """A removed section keeps its row, so that no id is used twice."""
    return 1 + (conn.scalar(select(func.max(SECTIONS.c.id))) or 0)


def ids(conn: Connection) -> frozenset[int]:
    return frozenset(conn.scalars(select(SECTIONS.c.id).filter_by(removed=False)))


def current(conn: Connection) -> list[Section]:
    """In the order that they were added."""
    tables = defaultdict(list)
    for table, section in conn.execute(select(MEMBERS.c.table_id, MEMBERS.c.section_id)).all():
        tables[section].append(table)
    rows = conn.execute(select(SECTIONS).filter_by(removed=False).order_by(SECTIONS.c.id))
    return [Section(row.id, row.name, tuple(sorted(tables[row.id], key=floor_order))) for row in rows]


def find(conn: Connection, id_or_name: int | str) -> Section:
    """A name matches in any case."""
    wanted = id_or_name if isinstance(id_or_name, int) else naming.name(id_or_name, "a section").casefold()
    for section in current(conn):
        if wanted in (section.id, section.name.casefold()):
            return section
    raise Refusal("not-found", f"There is no section {wanted if isinstance(wanted, int) else quoted(id_or_name)}.")
