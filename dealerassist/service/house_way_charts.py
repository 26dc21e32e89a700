"""A room's own house ways for tiles. Each is logged whole, and known by its hash."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.events import ChartLoaded
from dealerassist.rules.banked.games.tiles_chart import chart_id
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store.models import Chart, core

CHARTS = core(Chart)


@dataclass(frozen=True, slots=True)
class Loaded:
    id: str
    name: str
    version: int
    at: str


def load(service: Service, actor: Actor | None, name: str, chart: str) -> Loaded:
    """Loading the same chart again changes nothing. A table uses it once its `house_way` names it."""
    name = naming.name(name, "a chart")
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        known = everything(tx.conn)
        if same := next((each for each in known if each.id == chart_id(chart)), None):
            return same
        loaded = Loaded(
            chart_id(chart), name, 1 + sum(each.name.casefold() == name.casefold() for each in known), service.now()
        )
        tx.record(ChartLoaded(loaded.id, name, loaded.version, chart))
        return loaded


def everything(conn: Connection) -> list[Loaded]:
    columns = CHARTS.c.id, CHARTS.c.name, CHARTS.c.version, CHARTS.c.at
    return [Loaded(**row._asdict()) for row in conn.execute(select(*columns).order_by(CHARTS.c.at, CHARTS.c.version))]


def find(conn: Connection, chart: str) -> str | None:
    found: str | None = conn.scalar(select(CHARTS.c.chart).where(CHARTS.c.id == chart))
    return found


def id_of(conn: Connection, named: str) -> str:
    """The id of the chart with this id, or of the newest with this name."""
    fits = [each for each in everything(conn) if named.casefold() in (each.id, each.name.casefold())]
    if not fits:
        raise Refusal("not-found", f"No house-way chart is called {quoted(named)}.")
    return max(fits, key=lambda each: each.version).id
