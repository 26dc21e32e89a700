"""The floor's list of tables, drawn once for every screen that a worker serves."""

import threading
import time
from hashlib import sha256

from flask import current_app, render_template
from markupsafe import Markup

from dealerassist.reports.table_status import TableStatus
from dealerassist.service import alarms
from dealerassist.web import floor_queries
from dealerassist.web.auth import service

FRESH_SECONDS = 0.7  # with a screen asking each second, nothing on it is two seconds old


class Board:
    def __init__(self) -> None:
        self._rows: dict[str, tuple[TableStatus, str]] = {}
        self._lock = threading.Lock()
        self._drawn_at = 0.0
        self._html = b""
        self._tag = ""

    def shared(self) -> tuple[bytes, str]:
        """A recent drawing, and its tag."""
        with self._lock:
            if (now := time.monotonic()) - self._drawn_at > FRESH_SECONDS:
                self._html = self.draw().encode()
                self._tag = sha256(self._html).hexdigest()[:16]
                self._drawn_at = now
            return self._html, self._tag

    def draw(self) -> Markup:
        with service().database.read() as conn:
            statuses = floor_queries.table_statuses(conn)
            waiting = alarms.waiting(conn)
        drawn = render_template(
            "floor/live.html",
            alarms=waiting,
            rows=Markup("\n".join(self._row(status) for status in statuses)),
            tables=len(statuses),
            open=sum(status.step != "closed" for status in statuses),
            collected=sum(status.collection for status in statuses),
            pressing=sum(bool(status.attention) for status in statuses),
        )
        return Markup(drawn)

    def _row(self, status: TableStatus) -> str:
        """Drawn again only if the table's status has changed."""
        drawn_from, html = self._rows.get(status.table, (None, ""))
        if drawn_from is not status and drawn_from != status:  # the first test is the quick one
            html = current_app.jinja_env.get_template("floor/table_status.html").render(status=status)
        self._rows[status.table] = status, html
        return html


def board() -> Board:
    found: Board = current_app.extensions.setdefault("board", Board())
    return found
