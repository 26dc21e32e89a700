"""Checkpoints, proofs, reports and exports."""

from datetime import date
from typing import Annotated, Any, TypedDict

from flask import Response
from flask_smorest import Blueprint
from marshmallow import INCLUDE, Schema, fields, validate

from dealerassist.audit import proofs
from dealerassist.audit.checkpoint import written
from dealerassist.common.refusal import Refusal
from dealerassist.reports.exports import REPORTS, scope_of
from dealerassist.reports.regulator_request import PacketPreview
from dealerassist.reports.report import Column, current_source
from dealerassist.reports.sign_offs import SignOff, sign_offs
from dealerassist.service import alarms, checkpoints, signing_keys
from dealerassist.store import log
from dealerassist.web import downloads
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import FILE, PageSchema, list_schema, page_of, page_schema, route
from dealerassist.web.api.schemas import anything, many, number, words
from dealerassist.web.auth import service
from dealerassist.web.floor_queries import position

routes = Blueprint("proof", __name__, description="What makes the record provable, and its exports.")


def _size(doc: str, least: int = 1) -> fields.Integer:
    return fields.Integer(required=True, validate=validate.Range(least, 2**53), metadata={"description": doc})


class InclusionQuerySchema(Schema):
    seq = _size("The entry.", 0)
    size = _size("A checkpoint's size.")


class ConsistencyQuerySchema(Schema):
    old = _size("The size of the earlier checkpoint.")
    size = _size("The size of the later one.")


class AlarmsQuerySchema(PageSchema):
    before = position("The `next` of the page before.", 2**53)
    acknowledged = fields.Boolean(metadata={"description": "False for only those that wait, and true for the others."})


class ProofAnswer(TypedDict):
    proof: Annotated[list[str], "RFC 6962, in base64."]


class ProvenEntrySchema(Schema):
    proof = many(words(), "RFC 6962, in base64.")
    line = words("The entry, as it was hashed.")


class ReceiptSchema(Schema):
    checkpoint = words()
    key = words()
    entries = many(ProvenEntrySchema)
    earlier = fields.List(fields.Nested(ProvenEntrySchema), metadata={"description": "Entries that those rest on."})


class TakenReportSchema(Schema):
    size = number("Of the log that it was drawn from.")
    checkpoint = words(null=True)
    columns = many(anything())
    count = number()
    totals = many(number(null=True), "One for each column.")
    rows = many(many(fields.Raw(allow_none=True)))

    class Meta:
        unknown = INCLUDE


class ListedSignOffAnswer(TypedDict):
    reviewer: str
    first: date
    last: date
    size: Annotated[int, "Of the log, in the report that they saw."]
    note: str
    own_counts: Annotated[int, "How many of its counts are the reviewer's own."]
    changes: Annotated[list[str], "The first few. With none, the report is as they saw it."]
    has_more_changes: bool


class DescribedReportAnswer(TypedDict):
    name: str
    title: str
    about: str
    columns: tuple[Column, ...]


@route(routes, "GET /checkpoint", "signed-in", FILE)
def get_checkpoint() -> Response:
    """The latest checkpoint, as a C2SP signed note."""
    with service().database.read() as conn:
        checkpoint = checkpoints.latest(conn)
    if checkpoint is None:
        raise Refusal("not-found", "No checkpoint has been signed yet.")
    return Response(checkpoint.note, mimetype="text/plain")


@route(routes, "GET /key", "signed-in", FILE)
def get_key() -> Response:
    """The public key that signs checkpoints."""
    with service().database.read() as conn:
        return Response(f"{signing_keys.public_key(conn)}\n", mimetype="text/plain")


@route(routes, "GET /proofs/inclusion", "signed-in", schema_of(ProofAnswer), query=InclusionQuerySchema())
def prove_inclusion(seq: int, size: int) -> ProofAnswer:
    """That an entry is in the tree of this size."""
    with service().database.read() as conn:
        _require_order(seq + 1, size, log.head(conn).size)
        return ProofAnswer(proof=[written(node) for node in proofs.inclusion(log.nodes(conn), seq, size)])


@route(routes, "GET /proofs/consistency", "signed-in", schema_of(ProofAnswer), query=ConsistencyQuerySchema())
def prove_consistency(old: int, size: int) -> ProofAnswer:
    """That the smaller tree is the start of the larger."""
    with service().database.read() as conn:
        _require_order(old, size, log.head(conn).size)
        return ProofAnswer(proof=[written(node) for node in proofs.consistency(log.nodes(conn), old, size)])


def _require_order(inner: int, size: int, head: int) -> None:
    if not inner <= size <= head:
        raise Refusal("bad-request", f"That is not within a tree of {size} entries, in a log of {head}.")


@route(routes, "GET /alarms", "read", page_schema(schema_of(alarms.Alarm), fields.Integer()), query=AlarmsQuerySchema())
def list_alarms(limit: int, before: int | None = None, acknowledged: bool | None = None) -> dict[str, Any]:
    """Alarms, newest first."""
    with service().database.read() as conn:
        return page_of(alarms.newest(conn, limit + 1, before, acknowledged), limit, lambda alarm: alarm.seq)


@route(routes, "GET /reports", "read", list_schema(schema_of(DescribedReportAnswer)))
def list_reports() -> dict[str, Any]:
    """The reports, and what each column means."""
    items = [
        DescribedReportAnswer(name=name, title=report.title, about=report.about, columns=report.columns)
        for name, report in REPORTS.items()
    ]
    return {"items": items}


@route(
    routes,
    "GET /reports/<name>/sign-offs",
    "read",
    list_schema(schema_of(ListedSignOffAnswer)),
    query=downloads.RangeSchema(),
)
def list_sign_offs(name: str, **days: Any) -> dict[str, Any]:
    """Those that cover any of these days, by default today, with what has changed since each."""
    with service().database.snapshot() as conn:
        found = sign_offs(current_source(conn, scope_of(conn, **days)), downloads.require_report(name))
        return {"items": [_sign_off_answer(each) for each in found]}


def _sign_off_answer(each: SignOff) -> ListedSignOffAnswer:
    signed = each.signed
    return ListedSignOffAnswer(
        reviewer=each.reviewer,
        first=signed.first,
        last=signed.last,
        size=signed.size,
        note=signed.note,
        own_counts=signed.own_counts,
        changes=each.changes,
        has_more_changes=each.has_more_changes,
    )


@route(routes, "GET /reports/<name>", "read", FILE, query=downloads.ReportSchema())
@routes.doc(responses={"200": {"content": {"application/json": {"schema": TakenReportSchema}}}})  # type: ignore[untyped-decorator]
def get_report(name: str, **query: Any) -> Response:
    """A report, by default of today. In JSON money is cents, and in the other forms dollars."""
    return downloads.report(name, **query)


@route(routes, "GET /evidence", "read", FILE, query=downloads.EvidenceSchema())
def get_evidence(**days: Any) -> Response:
    """An evidence bundle of the whole log, or of some gaming days."""
    return downloads.evidence(**days)


@route(routes, "GET /regulator-request", "read", FILE, query=downloads.RequestSchema())
def get_regulators_request(**query: Any) -> Response:
    """A regulator's packet: those tables' evidence, reports, rules and fees, a separate roster, and a verifier."""
    return downloads.regulators_request(**query)


@route(
    routes, "GET /regulator-request/preview", "read", schema_of(PacketPreview), query=downloads.RequestPreviewSchema()
)
def preview_regulators_request(**query: Any) -> PacketPreview:
    """What that packet would hold. Nothing is logged."""
    return downloads.request_preview(**query)


@route(
    routes, "GET /tables/<table>/rounds/<int:round>/receipt", "read", ReceiptSchema, query=downloads.OldNotesSchema()
)
def get_receipt(table: str, round: int, old_notes: bool = False) -> Response:
    """A round's receipt, which verifies alone."""
    return downloads.receipt(table, round, old_notes)
