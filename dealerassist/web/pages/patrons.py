"""Patrons: finding one, their record, linking a guest, and the room's bars."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from flask import Blueprint, request
from marshmallow import Schema
from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.common.fields import text
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports.seated_patrons import Seated, seats_by_patron, seats_of
from dealerassist.room.bar_kinds import KIND_NAMES
from dealerassist.service import bars, namesakes, patron_changes, patron_links, patrons
from dealerassist.service.bars import Bar
from dealerassist.service.edit_versions import Editable
from dealerassist.service.namesakes import Namesake
from dealerassist.service.patrons import PatronRecord
from dealerassist.store import log
from dealerassist.store.projections import today
from dealerassist.web.auth import actor, requires, service
from dealerassist.web.pages.common import page, position, typed_in

routes = Blueprint("patron_pages", __name__, url_prefix="/floor/patrons")
A_PAGE = 50
_WORDS = Schema.from_dict({"q": text(80)})


@routes.get("")
@requires("read")
def listing() -> str:
    words, fault, found = None, None, []
    now = bars.time_now(service())
    with service().database.read() as conn:
        seats = seats_by_patron(conn)
        try:
            words = typed_in(_WORDS).get("q")
            if words:
                found = patrons.matching(conn, words, A_PAGE)
            else:
                found = patrons.newest_placeholders(conn, A_PAGE, first=list(seats))
        except Refusal as refusal:
            fault = refusal
        return page(
            conn,
            "floor/patrons",
            found=found,
            seats={each.id: [at for id in patrons.ids_of(conn, each.id) for at in seats.get(id, ())] for each in found},
            barred=bars.barred_among(conn, [each.id for each in found], now),
            with_namesakes=namesakes.with_namesakes(conn, found, now),
            words=words,
            fault=fault,
            a_page=A_PAGE,
        )


@routes.get("/<int:number>")
@requires("read")
def patron(number: int) -> str:
    """With a `card` in the address, it shows that card's holder, for the guest to be linked to."""
    now = bars.time_now(service())
    with service().database.snapshot() as conn:
        found = patrons.get(conn, number)
        ids = patrons.ids_of(conn, number)
        standing = bars.of_person(conn, number, now)
        guests = [found] if found.same_as else [patrons.get(conn, id) for id in ids[1:]]
        day = today(conn).date
        link, fault = None, None
        if (card := request.args.get("card", "").strip()) and not found.same_as:
            try:
                link = _proposed_link(conn, found, card, now)
            except Refusal as refusal:
                fault = refusal
        return page(
            conn,
            "floor/patron",
            patron=found,
            person=patrons.get(conn, found.person),
            ids=ids,
            seats=seats_of(conn, ids),
            bars=_with_entries(conn, standing),
            is_excluded=bool(bars.exclusions_among(standing)),
            liftable=[kind for kind in bars.kinds_of(standing) if bars.may_end_early(actor(), kind)],
            namesakes=namesakes.of_patron(conn, found, now),
            linked=[_linked(conn, guest, now) for guest in guests],
            last_week={"first": day - timedelta(days=6), "last": day},
            kind_names=KIND_NAMES,
            editable=patron_changes.editable(conn, found, now),
            link=link,
            fault=fault,
        )


@dataclass(frozen=True, slots=True)
class _Linked:
    guest: PatronRecord
    editable: Editable
    frees: str  # what undoing the link would do to bars


def _linked(conn: Connection, guest: PatronRecord, now: datetime) -> _Linked:
    return _Linked(guest, patron_changes.editable(conn, guest, now), patron_links.what_undoing_frees(conn, guest, now))


@dataclass(frozen=True, slots=True)
class _ProposedLink:
    holder: PatronRecord
    bars: list[Bar]  # the holder's
    seats: list[Seated]  # where the holder sits now
    namesakes: list[Namesake]  # the holder's, other than the guest


def _proposed_link(conn: Connection, guest: PatronRecord, card: str, now: datetime) -> _ProposedLink:
    holder = patron_links.holder_of(conn, card)
    if holder is None:
        detail = f"No patron has card {quoted(card)}. If it is a new card, put it in this guest's record."
        raise Refusal("not-found", detail, field="card")
    patron_links.require_linkable(conn, guest, holder)
    seats = seats_of(conn, patrons.ids_of(conn, holder.id))
    alike = [each for each in namesakes.of_patron(conn, holder, now) if each.record.id != guest.id]
    return _ProposedLink(holder, bars.of_person(conn, holder.id, now), seats, alike)


def _with_entries(conn: Connection, standing: list[Bar]) -> list[tuple[Bar, Entry]]:
    """Each bar's entry has its reason, and says who set it."""
    return [(bar, log.entry_at(conn, bar.entry)) for bar in standing]


@routes.get("/bars")
@requires("read")
def barred() -> str:
    words, fault, found = "", None, []
    with service().database.read() as conn:
        try:
            words = typed_in(_WORDS).get("q", "")
            found = bars.page(conn, bars.time_now(service()), position("after") or 0, A_PAGE + 1, words)
        except Refusal as refusal:
            fault = refusal
        rows = [
            (bar, entry, patrons.get(conn, patrons.get(conn, bar.patron).person))
            for bar, entry in _with_entries(conn, found[:A_PAGE])
        ]
        onward = found[A_PAGE - 1].entry if found[A_PAGE:] else None
        return page(conn, "floor/bars", rows=rows, onward=onward, kind_names=KIND_NAMES, words=words, fault=fault)
