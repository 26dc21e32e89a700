"""A list of bars: none is set if any row has a fault. An import only adds and lengthens bars, and never lifts one."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.bar_kinds import BAR_KINDS, KIND_NAMES, BarKind
from dealerassist.room.naming import NameKey, name_key
from dealerassist.service import bars, patrons
from dealerassist.service.auth.actors import Actor
from dealerassist.service.imports.dates import FileDates
from dealerassist.service.imports.listed_people import ListedPeople
from dealerassist.service.imports.people import Preview, Rows, whole_digits
from dealerassist.service.transaction import Service
from dealerassist.store.projections import room_settings

MAX_ROWS = 20_000
MAX_NEW_BARS = 5000
_BATCH = 50
NO_REASON = "From an imported list."
_NO_END = ("", "life", "lifetime", "permanent", "indefinite", "never", "no end")
_SPELLINGS: dict[BarKind, tuple[str, ...]] = {
    "room": ("room", "rooms", "house", "cardroom"),
    "self-exclusion": ("self", "selfexclusion", "selfexcluded", "voluntary"),
    "state": ("state", "states", "statewide", "involuntary"),
}

Who = int | str | NameKey  # an id, or for someone new their card, or else their name


@dataclass(frozen=True, slots=True)
class ListedBar:
    patron: int | None  # none for someone who is not on record yet
    card: str | None
    name: str
    kind: BarKind
    until: date | None
    reason: str

    @property
    def who(self) -> Who:
        return self.patron or self.card or name_key(self.name)

    def as_shown(self) -> dict[str, str]:
        record = f"patron {self.patron}" if self.patron else "new"
        until = str(self.until or "no end")
        return {"name": self.name, "card": self.card or "", "record": record, "kind": self.kind, "until": until}


def _kind(typed: str, for_the_rest: BarKind | None) -> BarKind:
    if not typed:
        if for_the_rest:
            return for_the_rest
        raise Refusal("bad-file", "It has no kind. Fill in a Kind column, or say what kind the list is.")
    word = re.sub(r"[\W_]", "", typed.casefold()).removeprefix("the")
    for kind, spellings in _SPELLINGS.items():
        if word in spellings or re.sub(r"(bar|ban|exclusion)$", "", word) in spellings:
            return kind
    raise Refusal("bad-file", f"The kind {quoted(typed)} is not one of {', '.join(BAR_KINDS)}.")


def _last_day(typed: str, dates: FileDates) -> date | None:
    """Some systems write the year 9999 for no end."""
    day = None if typed.casefold().rstrip(".") in _NO_END else dates.read(typed)
    return day if day and day.year <= bars.LAST_YEAR else None


def preview(conn: Connection, rows: Rows, kind: BarKind | None, now: datetime) -> tuple[Preview, list[ListedBar]]:
    """`kind` is for the rows that give none."""
    listed = list(islice(rows, MAX_ROWS + 1))
    if len(listed) > MAX_ROWS:
        raise Refusal("too-large", f"A list of bars may have at most {MAX_ROWS:,} rows.")
    room, found = room_settings(conn), Preview()
    dates = FileDates((cells[3] for _, cells in listed), room.date_order)
    standing = {(bar.patron, bar.kind): bar for bar in bars.page(conn, now)}
    by_name_alone = [(cells[1], cells[5]) for _, cells in listed if not cells[0]]
    people = ListedPeople(conn, {patron for patron, _ in standing}, by_name_alone)
    first_rows: dict[Who, str] = {}
    new: dict[tuple[Who, BarKind], ListedBar] = {}
    for number, (typed_card, typed_name, typed_kind, until, reason, born) in listed:
        try:
            card = naming.card(whole_digits(typed_card)) if typed_card else None
            name = naming.name(typed_name, "a patron") if typed_name else ""
            if name and not card:
                name = people.told_apart(name, born)
            record, doubt = people.find(card, name)
            patron, name = (record.id, record.label) if record else (None, name)
            why = bars.checked_reason(reason or NO_REASON)
            bar = ListedBar(patron, card, name, _kind(typed_kind, kind), _last_day(until, dates), why)
        except Refusal as refusal:
            found.faults.append(f"Row {number}: {refusal.detail}")
            continue
        if bar.until and bars.end_of(room, bar.until) <= now:
            found.doubts.append(f"Row {number}: It ended on {bar.until}, and is left out.")
            continue
        if doubt:
            found.doubts.append(f"Row {number}: {doubt}")
        if not card and (first := first_rows.setdefault(bar.who, number)) != number:
            found.doubts.append(
                f"Row {number}: {bar.name} is taken for the same person as in row {first}. "
                "If they are two people, give each a card or a date of birth."
            )
        earlier = new.get((bar.who, bar.kind)) or standing.get((bar.patron or 0, bar.kind))
        if earlier is None or bars.outlasts(bar.until, earlier.until):
            found.unchanged += (bar.who, bar.kind) in new
            new[bar.who, bar.kind] = bar
            continue
        found.unchanged += 1
        if earlier.until != bar.until:
            found.doubts.append(f"Row {number}: {bar.name} is under {KIND_NAMES[bar.kind]} for longer, which stands.")
    if not listed:
        found.faults.append("The file has a header, and no rows.")
    if len(new) > MAX_NEW_BARS:
        found.faults.append(f"A file may set at most {MAX_NEW_BARS:,} new bars, and this has {len(new):,}. Split it.")
    found.new = [bar.as_shown() for bar in new.values()]
    return found, list(new.values())


def record(service: Service, actor: Actor | None, new: list[ListedBar]) -> None:
    """What a preview found, a few at a time, so that no tap waits for a long list.

    If it is cut short, importing the file again sets the rest.
    """
    added: dict[Who, int] = {}  # the ids of those who are new. One person may have a row for each kind
    for start in range(0, len(new), _BATCH):
        with service.transaction(actor, "exclusions", whole_room=True) as tx:
            for bar in new[start : start + _BATCH]:
                if bar.patron is None and bar.who not in added:
                    added[bar.who] = patrons.enter(tx, card=bar.card, name=bar.name).id
                patron = bar.patron or added[bar.who]
                standing = bars.on_id(tx, patron, bar.kind)  # someone may have set it since the preview
                if standing is None or bars.outlasts(bar.until, standing.until):
                    bars.set_bar(tx, actor, patron, bar.kind, bar.until, bar.reason)
