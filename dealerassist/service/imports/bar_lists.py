"""A list of bars: none is set if any row has a fault. An import only adds and lengthens bars, and never lifts one."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.bar_kinds import BAR_KINDS, KIND_NAMES, BarKind
from dealerassist.service import bars, patrons
from dealerassist.service.auth.actors import Actor
from dealerassist.service.imports.dates import FileDates
from dealerassist.service.imports.people import Preview, Rows, whole_digits
from dealerassist.service.patrons import PatronRecord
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


@dataclass(frozen=True, slots=True)
class ListedBar:
    patron: int | None  # none for someone who is not on record yet
    card: str | None
    name: str
    kind: BarKind
    until: date | None
    reason: str

    @property
    def who(self) -> int | str:
        return self.patron or self.card or _words_of(self.name)

    def as_shown(self) -> dict[str, str]:
        record = f"patron {self.patron}" if self.patron else "new"
        until = str(self.until or "no end")
        return {"name": self.name, "card": self.card or "", "record": record, "kind": self.kind, "until": until}


def _words_of(name: str) -> str:
    """The same for "Núñez, Ana" and "ANA NUNEZ"."""
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(sorted(re.findall(r"\w+", unaccented.casefold())))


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


class _People:
    """Finds whom a row means. Nobody who holds a card is barred on the strength of their name alone."""

    def __init__(self, conn: Connection) -> None:
        everyone = patrons.page(conn, 0, None)
        self._by_card = {each.card: each for each in everyone if each.card}
        self._without_zeros = {card.lstrip("0"): card for card in self._by_card}
        self._by_name: dict[str, list[PatronRecord]] = defaultdict(list)
        for each in everyone:
            if each.name and not each.same_as:
                self._by_name[_words_of(each.name)].append(each)

    def find(self, card: str | None, name: str) -> tuple[PatronRecord | None, str]:
        """Their record if they have one, and anything about the match that is worth a look."""
        if card in self._by_card:
            return self._holder(self._by_card[card], name)
        if card and (alike := self._without_zeros.get(card.lstrip("0"))):
            why = f"Card {card} is not on record, but {alike} is. A spreadsheet may have dropped leading zeros."
            raise Refusal("bad-file", why)
        if not name:
            raise Refusal(
                "bad-file", f"No patron has card {card}, so give a name." if card else "It has no card and no name."
            )
        namesakes = self._by_name.get(_words_of(name), [])
        found = None if card else next((each for each in namesakes if not each.card), None)
        others = ", ".join(f"patron {each.id}" for each in namesakes[:5] if each is not found)
        return found, others and f"This row does not bar {others}, of the same name. If it should, give their card."

    @staticmethod
    def _holder(holder: PatronRecord, name: str) -> tuple[PatronRecord, str]:
        listed, on_record = (set(_words_of(each).split()) for each in (name, holder.label))
        if listed and not listed & on_record:
            raise Refusal("bad-file", f"Card {holder.card} is {holder.label}'s, not {name}'s. Check the card.")
        return holder, "" if listed in (set(), on_record) else f"{name} is on record as {holder.label}."


def preview(conn: Connection, rows: Rows, kind: BarKind | None, now: datetime) -> tuple[Preview, list[ListedBar]]:
    """`kind` is for the rows that give none."""
    listed = list(islice(rows, MAX_ROWS + 1))
    if len(listed) > MAX_ROWS:
        raise Refusal("too-large", f"A list of bars may have at most {MAX_ROWS:,} rows.")
    room, people, found = room_settings(conn), _People(conn), Preview()
    dates = FileDates((cells[3] for _, cells in listed), room.date_order)
    standing = {(bar.patron, bar.kind): bar for bar in bars.page(conn, now)}
    new: dict[tuple[int | str, BarKind], ListedBar] = {}
    for number, (typed_card, typed_name, typed_kind, until, reason) in listed:
        try:
            card = naming.card(whole_digits(typed_card)) if typed_card else None
            name = naming.name(typed_name, "a patron") if typed_name else ""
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
    added: dict[int | str, int] = {}  # the ids of those who are new. One person may have a row for each kind
    for start in range(0, len(new), _BATCH):
        with service.transaction(actor, "exclusions", whole_room=True) as tx:
            for bar in new[start : start + _BATCH]:
                if bar.patron is None and bar.who not in added:
                    added[bar.who] = patrons.enter(tx, card=bar.card, name=bar.name).id
                patron = bar.patron or added[bar.who]
                standing = bars.on_id(tx, patron, bar.kind)  # someone may have set it since the preview
                if standing is None or bars.outlasts(bar.until, standing.until):
                    bars.set_bar(tx, actor, patron, bar.kind, bar.until, bar.reason)
