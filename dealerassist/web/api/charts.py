"""House-way charts for tiles."""

from typing import Any

from flask import Response, request
from flask_smorest import Blueprint
from marshmallow import Schema, fields, validate

from dealerassist.common.fields import text
from dealerassist.reports import house_way_sheets
from dealerassist.reports.formats import spreadsheets
from dealerassist.service import house_way_charts
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import FILE, list_schema, route
from dealerassist.web.auth import actor, service

routes = Blueprint("house ways", __name__, description="A room's own charts for setting tiles.")
_CHART = schema_of(house_way_charts.Loaded)


class ChartNameSchema(Schema):
    name = text(200, load_default="House way")


class ChartQuerySchema(Schema):
    chart = text(200, "A loaded chart's name or id, in place of our own way.", load_default=None)
    format = fields.String(load_default="csv", validate=validate.OneOf(spreadsheets.TYPES))


@route(routes, "GET /house-ways", "read", list_schema(_CHART))
def list_charts() -> dict[str, Any]:
    """List the room's charts. A table's `house_way` names one by its `id`."""
    with service().database.read() as conn:
        return {"items": house_way_charts.everything(conn)}


@route(routes, "GET /house-ways/download", "read", FILE, query=ChartQuerySchema())
def download_chart(chart: str | None, format: str) -> Response:
    """Download a chart: by default our own, to start from."""
    with service().database.read() as conn:
        stored = chart and house_way_charts.find(conn, house_way_charts.id_of(conn, chart))
    saving = {"Content-Disposition": f"attachment; filename=house-way.{format}"}
    return Response(house_way_sheets.write(format, stored), mimetype=spreadsheets.TYPES[format], headers=saving)


@route(routes, "POST /house-ways", "set-up", _CHART, takes=FILE, query=ChartNameSchema(), status=201)
def load_chart(name: str) -> house_way_charts.Loaded:
    """Load a chart from a CSV or XLSX body. A bad one is refused whole, with its rows named."""
    request.max_content_length = spreadsheets.MAX_BYTES
    return house_way_charts.load(service(), actor(), name, house_way_sheets.read(request.get_data()))
