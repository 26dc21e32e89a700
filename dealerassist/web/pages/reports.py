"""Reports and exports, and the page of proof."""

import orjson
from flask import Blueprint, Response, request
from sqlalchemy import select

from dealerassist.audit import proofs
from dealerassist.audit.checks import Fault
from dealerassist.audit.notes import written
from dealerassist.reports import apart
from dealerassist.reports.exports import REPORTS
from dealerassist.rules.refusal import Refusal
from dealerassist.service import alarms, checkpoints, counts, keys, reading, staff
from dealerassist.store import log
from dealerassist.store.projections import SIGN_OFFS, today
from dealerassist.web import exporting
from dealerassist.web.access import needs, service
from dealerassist.web.pages.common import page, typed_in
from dealerassist.web.problems import json_response

routes = Blueprint("reports", __name__)


@routes.get("/reports", defaults={"name": "collections"})
@routes.get("/reports/<name>")
@needs("read")
def show(name: str) -> str | Response:
    filters, taken, job, fault = typed_in(exporting.ReportSchema), None, None, None
    if "format" in request.args:
        return exporting.report(name, **filters)
    del filters["format"]
    exporting.need_report(name)
    try:
        job = exporting.job_for(name, "screen", filters)
        taken = orjson.loads(b"".join(apart.stream(service(), job)))
    except Refusal as refusal:
        fault = refusal.detail
    with service().database.read() as conn:
        first, last = (job.scope.first, job.scope.last) if job else (today(conn).date,) * 2
        signed = (
            select(SIGN_OFFS)
            .filter_by(report=name)
            .where(SIGN_OFFS.c.first <= str(last), SIGN_OFFS.c.last >= str(first))
        )
        names = reading.names(conn)
        sign_offs = [(row, reading.who_made(conn, row.seq, names)) for row in conn.execute(signed).all()]
        shown = {"first": first, "last": last, "staff": staff.everyone(conn), "sign_offs": sign_offs}
        return page(
            conn,
            "floor/report",
            name=name,
            reports=REPORTS,
            taken=taken,
            fault=fault,
            editable_count=counts.editable,
            **shown,
        )


@routes.get("/proof")
@needs("read")
def proof() -> str:
    with service().database.read() as conn:
        shown = {"checkpoint": checkpoints.latest(conn), "key": keys.public_key(conn), "today": today(conn).date}
        return page(conn, "floor/proof", alarms=alarms.everything(conn), **shown)


@routes.get("/proof/evidence")
@needs("read")
def evidence() -> Response:
    return exporting.evidence(**typed_in(exporting.RangeSchema))


@routes.get("/proof/request")
@needs("read")
def regulators_request() -> Response:
    return exporting.regulators_request(**typed_in(exporting.RequestSchema))


@routes.get("/proof/receipt/<table>/<int:round>")
@needs("read")
def receipt(table: str, round: int) -> Response:
    return exporting.receipt(table, round)


@routes.get("/witness")
@needs("signed-in")
def witness() -> Response:
    """The latest checkpoint, with the proof that it extends the one of this size that a browser holds."""
    held, proof = request.args.get("size", 0, type=int), []
    with service().database.read() as conn:
        checkpoint = checkpoints.latest(conn)
        try:
            if checkpoint and 0 < held <= checkpoint.size:
                proof = proofs.consistency(log.nodes(conn), held, checkpoint.size)
        except Fault:
            proof = []  # which the browser will find wanting
        known = [*map(str, keys.public_keys(conn))]
    return json_response({"checkpoint": checkpoint and checkpoint.note, "keys": known, "proof": [*map(written, proof)]})
