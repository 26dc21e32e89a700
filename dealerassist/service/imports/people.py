"""Adding many staff or patrons at once: all of a file, or none of it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.events import PatronsImported
from dealerassist.room.roles import ROLES
from dealerassist.service import bars, namesakes, patrons, roster, staff
from dealerassist.service.auth.actors import Actor
from dealerassist.service.patrons import PATRONS, PatronRecord
from dealerassist.service.transaction import Service

Rows = Iterable[tuple[str, Sequence[str]]]  # each with its number, and its sheet if there are several
Person = dict[str, Any]

MAX_STAFF = 2000
MOST_NAMED = 20
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("", "no", "n", "false", "0"), False)
# Without spaces or dashes.
_ROLES = {role.replace("-", ""): role for role in ROLES} | {
    "administrator": "admin",
    "floor": "supervisor",
    "floorsupervisor": "supervisor",
}


@dataclass
class Preview:
    new: list[Person] = field(default_factory=list)
    unchanged: int = 0  # on record already, or earlier in the file, just as they are
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # worth a look, but no bar to the import

    @property
    def remarks(self) -> list[str]:
        return _first_few(self.doubts)

    def summary(self, is_preview: bool) -> str:
        done = "would be added" if is_preview else "is added" if len(self.new) == 1 else "are added"
        known = "1 is" if self.unchanged == 1 else f"{self.unchanged:,} are"
        return f"{len(self.new):,} {done}; {known} on record already, or in the file twice."

    def require_clean(self) -> None:
        if self.faults:
            raise Refusal("bad-file", "\n".join(["Nothing is imported.", *_first_few(self.faults)]))


def _first_few(lines: list[str]) -> list[str]:
    return lines[:MOST_NAMED] + ([f"And {len(lines) - MOST_NAMED:,} more."] if lines[MOST_NAMED:] else [])


def _preview(rows: Rows, read: Callable[..., Person], on_record: Iterable[Person], key: str) -> Preview:
    preview = Preview()
    known = {person[key]: (person, "is on record") for person in on_record}
    without_zeros = {number.lstrip("0"): number for number in known if number}
    for number, cells in rows:
        try:
            person = read(*cells)
        except Refusal as refusal:
            preview.faults.append(f"Row {number}: {refusal.detail}")
            continue
        earlier, where = known.setdefault(person[key], (person, f"is in row {number}"))
        if earlier is person:
            preview.new.append(person)
            alike = without_zeros.setdefault(person[key].lstrip("0"), person[key])
            if alike != person[key]:
                preview.doubts.append(
                    f"Row {number}: {key} {person[key]} differs only by leading zeros from {alike}, "
                    f"which {known[alike][1]}. A spreadsheet may have dropped them."
                )
        elif all(earlier[name] == value for name, value in person.items()):
            preview.unchanged += 1
        else:
            preview.faults.append(f"Row {number}: {key} {person[key]} {where} with other details.")
    if not (preview.new or preview.unchanged or preview.faults):
        preview.faults.append("The file has a header, and no rows.")
    return preview


def whole_digits(text: str) -> str:
    """A card or badge that a spreadsheet has written as a quantity."""
    if re.fullmatch(r"(?i)\d([.,]\d+)?E\+\d+", text):
        raise Refusal("bad-file", f"{text} has lost digits. Format the column as text, and save the file again.")
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def preview_staff(conn: Connection, rows: Rows) -> Preview:
    def read(badge: str, name: str, role: str) -> Person:
        title = re.sub(r".* dealer$", "dealer", role.lower().rstrip("."))  # as in Poker Dealer
        plain = re.sub(r"[\W_]", "", title)
        if plain not in _ROLES:
            raise Refusal("bad-file", f"The role {quoted(role)} is not one of {', '.join(ROLES)}.")
        return {
            "badge": naming.badge(whole_digits(badge)),
            "name": naming.name(name, "a staff member"),
            "role": _ROLES[plain],
        }

    preview = _preview(rows, read, map(asdict, roster.everyone(conn)), "badge")
    if len(preview.new) > MAX_STAFF:
        preview.faults.append(f"A file may add at most {MAX_STAFF:,} staff.")
    return preview


def preview_patrons(conn: Connection, rows: Rows) -> Preview:
    def read(card: str, name: str, company: str, badge: str, is_staff: str) -> Person:
        if (plain := is_staff.lower().rstrip(".")) not in _YES_OR_NO:
            raise Refusal("bad-file", f"Staff is yes or no, not {quoted(is_staff)}.")
        return patrons.checked(
            PatronRecord(0, naming.card(whole_digits(card)), name, None, company, badge, _YES_OR_NO[plain])
        )

    return _preview(rows, read, map(asdict, patrons.page(conn, 0, None)), "card")


def warn_of_namesakes(conn: Connection, preview: Preview, now: datetime) -> None:
    """For a preview of patrons. These come before its other doubts, of which only the first few are shown."""
    found = namesakes.barred_by_name(conn, {person["name"] for person in preview.new}, now)
    warnings = [
        f"{person['name']}, card {person['card']}: {namesakes.warning(namesakes.described(conn, ids, now))}"
        for person in preview.new
        if (ids := found.get(person["name"]))
    ]
    preview.doubts[:0] = warnings


def add_staff(service: Service, actor: Actor | None, rows: Rows) -> Preview:
    """They have no secrets yet. `service/auth/slips.py` makes those."""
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
        warn_of_namesakes(conn, preview, bars.time_now(service))
    preview.require_clean()
    if preview.new:
        with service.transaction(actor, "patrons") as tx:
            try:
                ids = tx.conn.execute(PATRONS.insert().returning(PATRONS.c.id), preview.new).scalars().all()
            except IntegrityError:
                raise Refusal("already-exists", "One of those cards was added just now. Try the file again.") from None
            tx.record(PatronsImported(min(ids), max(ids), len(ids)))
    return preview
