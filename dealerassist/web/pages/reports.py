"""Reports and exports, and the page of proof."""

from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil

import orjson
from flask import Blueprint, Response, request
from marshmallow import Schema, fields, validate

from dealerassist.audit import proofs
from dealerassist.audit.checkpoint import written
from dealerassist.audit.hash_checks import Fault
from dealerassist.common.refusal import Refusal
from dealerassist.reports import export_process, exports
from dealerassist.reports.definitions.exception_kinds import KINDS
from dealerassist.reports.exports import REPORTS
from dealerassist.reports.formats.writers import ON_SCREEN
from dealerassist.reports.report import current_source
from dealerassist.reports.sign_offs import sign_offs
from dealerassist.service import alarms, checkpoints, counts, patrons, roster, signing_keys
from dealerassist.store import log, partial_room
from dealerassist.store.projections import today
from dealerassist.web import downloads
from dealerassist.web.auth import requires, service
from dealerassist.web.pages.common import page, position, typed_in
from dealerassist.web.problems import STATUS, json_response

routes = Blueprint("reports", __name__)
ALARMS_A_PAGE = 10  # of those that are acknowledged. Every page has all that wait


class PageSchema(Schema):
    page = fields.Integer(validate=validate.Range(1, 10**9), load_default=1)
    as_of = fields.Integer(validate=validate.Range(1))


@dataclass(frozen=True)
class Paging:
    page: int
    rows: int
    as_of: int  # the log's size when the first page was made, which is as much as a sign-off can cover

    @property
    def pages(self) -> int:
        return max(1, ceil(self.rows / ON_SCREEN))


@routes.get("/reports", defaults={"name": "collections"})
@routes.get("/reports/<name>")
@requires("read")
def show(name: str) -> str | Response:
    if "format" in request.args:
        return downloads.report(name, **typed_in(downloads.ReportSchema))
    downloads.require_report(name)
    paging = typed_in(PageSchema)
    run = None
    job = None
    fault = None
    try:
        filters = typed_in(downloads.ReportSchema)
        del filters["format"]
        if name != "patron" or filters.keys() & {"card", "patron"}:  # or else its page asks for one
            job = downloads.job_for(name, "screen", filters, page=paging["page"])
            run = orjson.loads(b"".join(export_process.stream(service(), job)))
    except Refusal as refusal:
        fault = refusal
    with service().database.snapshot() as conn:
        scope = job.scope if job else exports.scope_of(conn)
        source = current_source(conn, scope)
        shown = {
            "first": scope.first,
            "last": scope.last,
            "staff": roster.everyone(conn),
            "sign_offs": list(sign_offs(source, name)),
            "companies": patrons.companies(conn) if name == "third-parties" else [],
            "usual_days": _usual_days(today(conn).date),
            "filters_typed": {key: typed for key, typed in request.args.items() if key not in PageSchema().fields},
            "has_begun": scope.last <= today(conn).date,
            "paging": run and Paging(paging["page"], run["count"], min(paging.get("as_of", run["size"]), run["size"])),
        }
        return page(
            conn,
            "floor/report",
            name=name,
            reports=REPORTS,
            kinds=KINDS.values(),
            run=run,
            refusal=fault,
            editable_count=counts.editable,
            **shown,
        )


def _usual_days(now: date) -> dict[str, tuple[date, date]]:
    yesterday = now - timedelta(1)
    return {"Today": (now, now), "Yesterday": (yesterday, yesterday), "Last 7 days": (now - timedelta(6), now)}


@routes.get("/proof")
@requires("read")
def proof(refusal: Refusal | None = None) -> str:
    with service().database.read() as conn:
        acknowledged = alarms.newest(conn, ALARMS_A_PAGE + 1, position("before"), acknowledged=True)
        shown = {
            "alarms": alarms.waiting(conn) + acknowledged[:ALARMS_A_PAGE],
            "before": acknowledged[ALARMS_A_PAGE - 1].seq if acknowledged[ALARMS_A_PAGE:] else None,
            "checkpoint": checkpoints.latest(conn),
            "key": signing_keys.public_key(conn),
            "today": today(conn).date,
            "has_old_entries": not partial_room.first(conn) and log.entry_at(conn, 0).v == 1,
        }
        return page(conn, "floor/proof", refusal=refusal, **shown)


@routes.get("/proof/evidence")
@requires("read")
def evidence() -> Response | tuple[str, int]:
    try:
        return downloads.evidence(**typed_in(downloads.EvidenceSchema))
    except Refusal as refusal:
        return proof(refusal), STATUS[refusal.code]


@routes.get("/proof/request/preview")
@requires("read")
def request_preview(stale: Refusal | None = None) -> str:
    try:
        asked = typed_in(downloads.RequestSchema)
        asked.pop("notes_read", None)
        preview = downloads.request_preview(**{name: asked[name] for name in asked.keys() - {"requester", "case"}})
    except Refusal as refusal:
        return proof(refusal)
    with service().database.read() as conn:
        return page(conn, "floor/request_preview", asked=asked, preview=preview, refusal=stale)


@routes.get("/proof/request")
@requires("read")
def regulators_request() -> Response | str:
    try:
        return downloads.regulators_request(**typed_in(downloads.RequestSchema))
    except Refusal as refusal:
        if refusal.code != "stale":
            raise
        return request_preview(refusal)


@routes.get("/proof/receipt/<table>/<round:round>")
@requires("read")
def receipt(table: str, round: int) -> Response:
    return downloads.receipt(table, round, **typed_in(downloads.OldNotesSchema))


@routes.get("/witness")
@requires("signed-in")
def witness() -> Response:
    """The latest checkpoint, with the proof that it extends the one of this size that a browser holds."""
    held = request.args.get("size", 0, type=int)
    proof = []
    with service().database.read() as conn:
        checkpoint = checkpoints.latest(conn)
        try:
            if checkpoint and 0 < held <= checkpoint.size:
                proof = proofs.consistency(log.nodes(conn), held, checkpoint.size)
        except Fault:
            proof = []  # which the browser will find wanting
        known = [*map(str, signing_keys.public_keys(conn))]
    return json_response({"checkpoint": checkpoint and checkpoint.note, "keys": known, "proof": [*map(written, proof)]})
