"""The pages."""

from datetime import datetime

from flask import Flask, g

from dealerassist.room.settings import RoomSettings
from dealerassist.rules.money import dollars, signed_dollars
from dealerassist.table.calls import verdict
from dealerassist.web.pages import floor, home, login, tablet


def install(app: Flask) -> None:
    app.jinja_env.filters.update(dollars=dollars, signed=signed_dollars, verdict=verdict, room_time=_room_time)
    app.context_processor(lambda: {"actor": g.get("actor")})
    for module in (home, login, tablet, floor):
        app.register_blueprint(module.routes)


def _room_time(at: str, room: RoomSettings, form: str = "%b %-d, %H:%M:%S") -> str:
    return datetime.fromisoformat(at).astimezone(room.zone).strftime(form)
