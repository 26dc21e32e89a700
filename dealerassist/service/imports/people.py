"""Adding many staff or patrons at once: all of a file, or none of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.events import PatronsImported
from dealerassist.room.roles import ROLES
from dealerassist.service import patrons, staff
from dealerassist.service.auth.actors import Actor
from dealerassist.service.patrons import PATRONS, PatronRecord
from dealerassist.service.transaction import Service

Rows = Iterable[tuple[int, Sequence[str]]]
Person = dict[str, Any]

STAFF_COLUMNS = {
    "Badge": ("Badge number", "Badge no", "Employee number"),
    "Name": ("Full name",),
    "Role": ("Position",),
}
PATRON_COLUMNS = {
    "Card": ("Card number", "Card no"),
    "Name": ("Full name", "Patron"),
    "Company": (),
    "Badge": ("Badge number",),
    "Staff": ("Is staff",),
}
OPTIONAL_FOR_PATRONS = ("Company", "Badge", "Staff")
MAX_STAFF = 2000
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("", "no", "n", "false", "0"), False)
_ROLES = {role: role for role in ROLES} | {"administrator": "admin", "floor": "supervisor"}


@dataclass
class Preview:
    new: list[Person] = field(default_factory=list)
    unchanged: int = 0  # on record already, or earlier in the file, just as they are
    faults: list[str] = field(default_factory=list)

    def require_clean(self) -> None:
        if self.faults:
            more = [f"And {len(self.faults) - 20:,} more."] if self.faults[20:] else []
            raise Refusal("bad-file", "\n".join(["Nothing is imported.", *self.faults[:20], *more]))


def _preview(rows: Rows, read: Callable[..., Person], on_record: Iterable[Person], key: str) -> Preview:
    preview = Preview()
    known = {person[key]: (person, "is on record") for person in on_record}
    for number, cells in rows:
        try:
            person = read(*cells)
        except Refusal as refusal:
            preview.faults.append(f"Row {number}: {refusal.detail}")
            continue
        earlier, where = known.setdefault(person[key], (person, f"is in row {number}"))
        if earlier is person:
            preview.new.append(person)
        elif all(earlier[name] == value for name, value in person.items()):
            preview.unchanged += 1
        else:
            preview.faults.append(f"Row {number}: {key} {person[key]} {where} with other details.")
    if not (preview.new or preview.unchanged or preview.faults):
        preview.faults.append("The file has a header, and no rows.")
    return preview


def preview_staff(conn: Connection, rows: Rows) -> Preview:
    def read(badge: str, name: str, role: str) -> Person:
        if (plain := role.lower().rstrip(".")) not in _ROLES:
            raise Refusal("bad-file", f"The role {quoted(role)} is not one of {', '.join(ROLES)}.")
        return {"badge": naming.badge(badge), "name": naming.name(name, "a staff member"), "role": _ROLES[plain]}

    preview = _preview(rows, read, map(asdict, staff.everyone(conn)), "badge")
    if len(preview.new) > MAX_STAFF:
        preview.faults.append(f"A file may add at most {MAX_STAFF:,} staff.")
    return preview


def preview_patrons(conn: Connection, rows: Rows) -> Preview:
    def read(card: str, name: str, company: str, badge: str, is_staff: str) -> Person:
        if (plain := is_staff.lower().rstrip(".")) not in _YES_OR_NO:
            raise Refusal("bad-file", f"Staff is yes or no, not {quoted(is_staff)}.")
        return patrons.checked(PatronRecord(0, naming.card(card), name, None, company, badge, _YES_OR_NO[plain]))

    return _preview(rows, read, map(asdict, patrons.page(conn, 0, None)), "card")


def add_staff(service: Service, actor: Actor | None, rows: Rows) -> Preview:
    """They get their secrets one by one, with `reset`, so that no list of everyone's PINs ever exists."""
    with service.database.read() as conn:
        preview = preview_staff(conn, rows)
    preview.require_clean()
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        for person in preview.new:
            staff.enter(tx, **person, hashed={})
    return preview


def add_patrons(service: Service, actor: Actor | None, rows: Rows) -> Preview:
    with service.database.read() as conn:
        preview = preview_patrons(conn, rows)
    preview.require_clean()
    if preview.new:
        with service.transaction(actor, "patrons") as tx:
            try:
                ids = tx.conn.execute(PATRONS.insert().returning(PATRONS.c.id), preview.new).scalars().all()
            except IntegrityError:
                raise Refusal("already-exists", "One of those cards was added just now. Try the file again.") from None
            tx.record(PatronsImported(min(ids), max(ids), len(ids)))
    return preview
