"""Looking a paper sheet up by its number."""

from datetime import datetime
from typing import Annotated, TypedDict

from flask_smorest import Blueprint
from marshmallow import Schema

from dealerassist.common.fields import Moment
from dealerassist.service import queries, sheets
from dealerassist.service.table_history import table_then
from dealerassist.store.projections import room_settings
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import route
from dealerassist.web.auth import service

routes = Blueprint("paper sheets", __name__, description="Rounds that were dealt on paper.")


class SheetQuerySchema(Schema):
    played_at = Moment(metadata={"description": "Also say what the log has of its table at this time."})


class TableThenAnswer(TypedDict):
    rules_versions: Annotated[list[int], "Those that the sheet may be ruled by. The first is the default."]
    boxes: Annotated[list[str], "The drop boxes that it may name. The first is the default."]
    jackpot_boxes: list[str]
    deck: str | None
    decks: Annotated[list[str], "That one, and those of earlier sheets. Any other needs `new_deck`."]
    seats: Annotated[dict[str, int], "The patron in each."]
    seats_in_doubt: Annotated[list[int], "Those about which the tablet and the earlier sheets disagree."]
    is_lost: Annotated[bool, "Whether a restore lost that time."]


class SheetAnswer(TypedDict):
    sheet: int
    table: str
    round: Annotated[queries.RoundSummary | None, "Null until it has been entered."]
    then: TableThenAnswer | None


@route(routes, "GET /sheets/<int:sheet>", "read", schema_of(SheetAnswer), query=SheetQuerySchema())
def get_sheet(sheet: int, played_at: datetime | None = None) -> SheetAnswer:
    """Which table a sheet is for, and its round if it has been entered."""
    with service().database.read() as conn:
        found = sheets.get(conn, sheet)
        answer = SheetAnswer(sheet=sheet, table=found.table, round=found.round, then=None)
        if played_at:
            then = table_then(conn, found, room_settings(conn).at(played_at), service().clock())
            answer["then"] = TableThenAnswer(
                rules_versions=[*then.rules_versions],
                boxes=[use.label for use in then.boxes["collection"]],
                jackpot_boxes=[use.label for use in then.boxes.get("jackpot", ())],
                deck=then.deck,
                decks=then.decks,
                seats={str(seat): patron for seat, patron in then.seats.items()},
                seats_in_doubt=sorted(then.doubts),
                is_lost=then.is_lost,
            )
        return answer
