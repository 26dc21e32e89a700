"""The floor's list of tables, drawn once for every screen that a worker serves."""

import threading
import time
from collections.abc import Callable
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
        self._drawn, self._html, self._tag = 0.0, b"", ""

    def shared(self) -> tuple[bytes, str]:
        """A recent drawing, and its tag."""
        with self._lock:
            if (now := time.monotonic()) - self._drawn > FRESH_SECONDS:
                html = self.draw().encode()
                self._drawn, self._html, self._tag = now, html, sha256(html).hexdigest()[:16]
            return self._html, self._tag

    def draw(self) -> Markup:
        with service().database.read() as conn:
            glances = floor_queries.glances(conn)
            waiting = alarms.waiting(conn)
        give_way = service().traffic.courtesy()
        drawn = render_template(
            "floor/live.html",
            alarms=waiting,
            rows=Markup("\n".join(self._row(glance, give_way) for glance in glances)),
            tables=len(glances),
            open=sum(glance.step != "closed" for glance in glances),
            collected=sum(glance.collection for glance in glances),
            pressing=sum(bool(glance.attention) for glance in glances),
        )
        return Markup(drawn)

    def _row(self, glance: TableStatus, give_way: Callable[[], None]) -> str:
        last = self._rows.get(glance.table)
        if last is None or (last[0] is not glance and last[0] != glance):
            give_way()
            last = glance, current_app.jinja_env.get_template("floor/glance.html").render(g=glance)
        self._rows[glance.table] = glance, last[1]
        return last[1]


def board() -> Board:
    found: Board = current_app.extensions.setdefault("board", Board())
    return found
