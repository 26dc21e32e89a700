"""The floor's list of tables, drawn once for every screen that a worker serves."""

import re
import threading
import time
from dataclasses import dataclass
from hashlib import sha256

from flask import Response, current_app, render_template, request
from markupsafe import Markup

from dealerassist.reports.table_status import TableStatus
from dealerassist.service import alarms
from dealerassist.store import partial_room, section_rows
from dealerassist.web import floor_queries
from dealerassist.web.auth import actor, service, set_cookie
from dealerassist.web.pages.common import page

FRESH_SECONDS = 0.7  # with a screen asking each second, nothing on it is two seconds old
REMEMBERED_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True, slots=True)
class _Look:
    """The whole room at one moment."""

    rows: list[tuple[TableStatus, str]]  # each table's status, and its HTML
    alarms: list[alarms.Alarm]
    sections: frozenset[int]
    unrestored: int  # entries that a restore has yet to bring


class Board:
    """`watched` are the ids of the sections to show. None at all means the whole room."""

    def __init__(self) -> None:
        self._rows: dict[str, tuple[TableStatus, str]] = {}
        self._lock = threading.Lock()
        self._look: _Look | None = None
        self._looked_at = 0.0
        self._drawings: dict[frozenset[int], tuple[bytes, str]] = {}  # of that look

    def shared(self, watched: frozenset[int]) -> tuple[bytes, str]:
        """A recent drawing, and its tag."""
        with self._lock:
            now = time.monotonic()
            if self._look is None or now - self._looked_at > FRESH_SECONDS:
                self._look, self._looked_at, self._drawings = self._look_again(), now, {}
            watched &= self._look.sections
            if watched not in self._drawings:
                html = _drawn(self._look, watched).encode()
                self._drawings[watched] = html, sha256(html).hexdigest()[:16]
            return self._drawings[watched]

    def draw(self, watched: frozenset[int]) -> Markup:
        return _drawn(self._look_again(), watched)

    def _look_again(self) -> _Look:
        with service().database.read() as conn:
            statuses = floor_queries.table_statuses(conn)
            waiting, sections = alarms.waiting(conn), section_rows.ids(conn)
            unrestored = partial_room.first(conn)
        rows, give_way = [], service().right_of_way.giving_way(floor_queries.GIVE_WAY_SECONDS)
        for status in statuses:
            give_way()
            rows.append((status, self._row(status)))
        return _Look(rows, waiting, sections, unrestored)

    def _row(self, status: TableStatus) -> str:
        """Drawn again only if the table's status has changed."""
        drawn_from, html = self._rows.get(status.table, (None, ""))
        if drawn_from is not status and drawn_from != status:  # the first test is the quick one
            html = current_app.jinja_env.get_template("floor/table_status.html").render(status=status)
        self._rows[status.table] = status, html
        return html


def _drawn(look: _Look, watched: frozenset[int]) -> Markup:
    shown = [(status, html) for status, html in look.rows if not watched or status.section in watched]
    pressing = sum(bool(status.attention) for status, _ in shown)
    drawn = render_template(
        "floor/live.html",
        alarms=look.alarms,
        unrestored=look.unrestored,
        rows=Markup("\n".join(html for _, html in shown)),
        is_whole_room=not watched,
        tables=len(shown),
        open=sum(status.step != "closed" for status, _ in shown),
        open_seats=sum(status.open_seats for status, _ in shown),
        collected=sum(status.collection for status, _ in shown),
        pressing=pressing,
        pressing_elsewhere=sum(bool(status.attention) for status, _ in look.rows) - pressing,
    )
    return Markup(drawn)


def board() -> Board:
    found: Board = current_app.extensions.setdefault("board", Board())
    return found


def _ids_in(typed: str) -> frozenset[int]:
    """As in `1-3`. Anything else, such as `all`, names no section."""
    return frozenset(map(int, re.findall(r"[0-9]{1,9}", typed[:500])))


def _written(ids: frozenset[int]) -> str:
    return "-".join(map(str, sorted(ids))) or "all"


def floor_page() -> Response:
    """Of the sections in the address, or else of those that this person last chose in this browser.

    `sections` is a choice to remember, and `look` is one for this once.
    """
    cookie = f"dealerassist_sections_{actor().id}"
    with service().database.read() as conn:
        sections = section_rows.current(conn)
    asked = request.args.get("sections") or request.args.get("look") or request.cookies.get(cookie, "")
    watched = _ids_in(asked) & {each.id for each in sections}
    shown = {
        "drawn": board().draw(watched),
        "now": service().now(),
        "watched": _written(watched),
        # Each section, whether it is watched, and the choice that a tap on it makes.
        "sections": [(each, each.id in watched, _written(watched ^ {each.id})) for each in sections],
    }
    with service().database.read() as conn:
        response = Response(page(conn, "floor/tables", **shown))
    if "sections" in request.args:
        set_cookie(response, cookie, _written(watched), REMEMBERED_SECONDS)
    return response


def live_part() -> Response:
    """The time goes in a header, for the page to count dealers' minutes by. So it does not change the tag."""
    html, tag = board().shared(_ids_in(request.args.get("sections", "")))
    response = Response(status=304) if request.if_none_match.contains_weak(tag) else Response(html)
    response.set_etag(tag)
    response.headers["X-Now"] = service().now()
    return response
