"""The queries that the floor's pages and the API share."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from flask import current_app
from marshmallow import Schema, fields, validate
from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.common.fields import Moment, text
from dealerassist.common.refusal import Refusal
from dealerassist.reports import search, table_status
from dealerassist.room import naming
from dealerassist.store.projections import room_settings, today
from dealerassist.web.auth import service
from dealerassist.web.round_names import RoundName

GIVE_WAY_SECONDS = 0.05  # for so long, each part of a look at the floor lets taps go first


def position(doc: str, most: int = 2**31 - 1) -> fields.Integer:
    return fields.Integer(validate=validate.Range(0, most), metadata={"description": doc})


class PatronId(fields.Integer):
    """A number, or "Guest 183"."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        return naming.guest_number(str(value)) or super()._deserialize(value, *args, **kwargs)


class SearchSchema(Schema):
    table = text(40)
    dealer = text(40, "The badge of whoever made or signed the entry.")
    patron = PatronId(validate=validate.Range(0, 2**31 - 1), metadata={"description": "An id."})
    card = text(40, "A patron's card number.")
    round = RoundName(metadata={"description": "Its number, or such as `sheet 6`."})
    amount = position("Cents wagered, staked, paid or taken.", 2**53)
    kind = text(60, "A type of entry.")
    since = Moment()
    until = Moment()
    before = position("The `next` of the page before.", 2**53)


class DaysSchema(Schema):
    first = fields.Date(metadata={"description": "The first gaming day."})
    last = fields.Date(metadata={"description": "The last; by default, today."})


def find(limit: int, **given: Any) -> tuple[list[Entry], int | None]:
    query = search.Query(**given)
    with service().database.read() as conn:
        room = room_settings(conn)
    timed = replace(query, since=query.since and room.at(query.since), until=query.until and room.at(query.until))
    return search.find(service().database, timed, limit)


def days(conn: Connection, first: date | None = None, last: date | None = None, span: int = 1) -> tuple[date, date]:
    last = last or today(conn).date
    first = first or max(last, date.min + timedelta(span)) - timedelta(span - 1)
    if first > last:
        raise Refusal("bad-request", f"The first day, {first}, is after the last, {last}.", field="first")
    return first, last


def table_statuses(conn: Connection) -> list[table_status.TableStatus]:
    floor: table_status.Floor = current_app.extensions.setdefault("floor", table_status.Floor())
    return floor.statuses(conn, service().clock(), service().right_of_way.giving_way(GIVE_WAY_SECONDS))
