"""Exports over HTTP, for the pages and the API alike."""

from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from dealerassist.common.fields import one_of, text
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports import export_process, exports
from dealerassist.reports.exports import FORMS, REPORTS, Job
from dealerassist.reports.formats import spreadsheets
from dealerassist.reports.regulator_request import PacketPreview, read_preview
from dealerassist.room import naming
from dealerassist.table.closing import round_name
from dealerassist.web.auth import actor, service
from dealerassist.web.floor_queries import position

_TYPES = spreadsheets.TYPES | {"zip": "application/zip", "pdf": "application/pdf", "json": "application/json"}


class RangeSchema(Schema):
    first = fields.Date(metadata={"description": "A gaming day, or the first of several."})
    last = fields.Date(metadata={"description": "The last of them."})


class OldNotesSchema(Schema):
    old_notes = fields.Boolean(metadata={"description": "Keep the entries of format 1 that hold typed text."})


class EvidenceSchema(RangeSchema, OldNotesSchema):
    pass


class RequestPreviewSchema(RangeSchema):
    table = text(2000, "One, or several with commas.")
    notes = fields.Boolean(metadata={"description": "Include what people typed at those tables, such as complaints."})


class RequestSchema(RequestPreviewSchema):
    requester = text(200, required=True)
    case = text(200, required=True)
    notes_read = fields.Integer(metadata={"description": "The preview's `notes`. It is refused if there are more now."})


class ReportSchema(RangeSchema):
    shift = text(40)
    table = text(2000, "One, or several with commas.")
    dealer = text(40, "A badge number.")
    card = text(40, "A patron's card, for the `patron`, `wagers` and `sessions` reports.")
    patron = position("Or their id.")
    kind = text(400, "For `exceptions`: one kind or rank, or several with commas.")
    company = text(200, "For `third-parties`: one banking company.")
    format = one_of(FORMS, "zip is a CSV with its description.", load_default="json")


def job_for(what: str, form: str, filters: dict[str, Any], **more: Any) -> Job:
    with service().database.read() as conn:
        job = Job(what, form, exports.scope_of(conn, **filters), **more)
    exports.begin(service(), actor(), job)
    return job


def download(job: Job) -> Response:
    first, last = job.scope.first, job.scope.last
    days = "" if job.whole else f"-{first}" if first == last else f"-{first}-to-{last}"
    name = (
        f"table-{job.scope.tables[0]}-{round_name(job.round).replace(' ', '-')}" if job.round else f"{job.what}{days}"
    )
    headers = {"Content-Disposition": f"attachment; filename={name}.{job.form}"}
    if job.what in REPORTS:
        headers["Link"] = f'<{request.script_root}/api/v1/reports>; rel="describedby"'
    return Response(export_process.stream(service(), job), mimetype=_TYPES[job.form], headers=headers)


def require_report(name: str) -> str:
    if name not in REPORTS:
        raise Refusal("not-found", f"There is no report {quoted(name)}. There are {', '.join(REPORTS)}.")
    return name


def report(name: str, format: str, **filters: Any) -> Response:
    return download(job_for(require_report(name), format, filters))


def evidence(old_notes: bool = False, **days: Any) -> Response:
    return download(job_for("evidence", "zip", days, whole=not days, old_notes=old_notes))


def regulators_request(
    requester: str, case: str, notes: bool = False, notes_read: int | None = None, **filters: Any
) -> Response:
    return download(
        job_for("request", "zip", filters, requester=requester, case=case, notes=notes, notes_read=notes_read)
    )


def request_preview(notes: bool = False, **filters: Any) -> PacketPreview:
    with service().database.read() as conn:
        job = Job("request", exports.PREVIEW, exports.scope_of(conn, **filters), notes=notes)
    return read_preview(b"".join(export_process.stream(service(), job)))


def receipt(table: str, round: int, old_notes: bool = False) -> Response:
    return download(job_for("receipt", "json", {"table": naming.table_id(table)}, round=round, old_notes=old_notes))
