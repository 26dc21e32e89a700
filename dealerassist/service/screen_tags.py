"""The tag of a tablet's screen, which changes whenever the screen would."""

from sqlalchemy import Connection

from dealerassist.languages.offered import ENGLISH_TAG
from dealerassist.service import decision_context, loose_ends, lost_records
from dealerassist.service.auth import logins
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked import rotation_clock
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.dispatch import require_authority
from dealerassist.table.seat_alerts import seat_alerts


def tag(table: AnyTable, context: Context, has_defective_deck: bool, language: str = ENGLISH_TAG) -> str:
    """The table's version, and what can change without it: the time, a bar, a link, a deck's report, the language."""
    overdue = isinstance(table, BankedTable) and rotation_clock.overdue(table, context.now)
    alerts = seat_alerts(table.seats, context.facts)
    marks = f"{'-overdue' if overdue else ''}{alerts.key}{'-defective' if has_defective_deck else ''}"
    return f"{table.version}{marks}{'' if language == ENGLISH_TAG else '-' + language}"


def current(
    service: Service, conn: Connection, token: str, table_id: str, seen: lost_records.ClientView, browsers_language: str
) -> str | None:
    """The tag that this login's screen would have now, or None if its tablet has seen records that are lost.

    It raises a `Refusal` if the login may not see that screen. It logs nothing either way.
    """
    actor = logins.authenticate_on(service, conn, token)
    actor.require("deal")
    table = table_state.load(conn, table_id)
    context = decision_context.context(service, conn, actor, table)
    require_authority(table, context)
    if lost_records.is_ahead(conn, actor, table, seen):
        return None
    return tag(table, context, loose_ends.has_defective_deck(conn, table), actor.language or browsers_language)
