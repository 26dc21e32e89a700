"""What a table's decisions are told of the rest of the room."""

from datetime import datetime
from functools import partial

from sqlalchemy import Connection, bindparam, select

from dealerassist.audit.entry import stamp
from dealerassist.service import house_way_charts
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.patrons import PATRONS
from dealerassist.service.transaction import Service
from dealerassist.store import boxes, transfers, trays
from dealerassist.store.bar_rows import is_barred
from dealerassist.store.buy_in_records import StoredBuyIns
from dealerassist.store.prepared import PreparedForMany
from dealerassist.store.projections import room_settings, today
from dealerassist.table.any_table import AnyTable
from dealerassist.table.commands import Context, Facts
from dealerassist.table.new_patron import NewPatron
from dealerassist.table.wagers import ThirdParty

_UNKNOWN = Facts()
_PATRONS = PreparedForMany(
    lambda ids: select(*PATRONS.c["id", "company", "badge", "is_staff", "same_as"], is_barred(bindparam("now"))).where(
        PATRONS.c.id.in_(ids)
    )
)


def context(
    service: Service,
    conn: Connection,
    actor: Actor | None,
    table: AnyTable | None = None,
    signature: Signature | None = None,
) -> Context:
    """Looks things up only when asked, and only once, for as long as the connection is open."""
    known: dict[int, Facts] = {}
    now = service.clock_watch.cautious_now()  # so that a wrong clock makes no rotation overdue, and ends no bar
    if signature:
        signature.require_still_good(conn)

    def facts(patron: int) -> Facts:
        if patron not in known and not isinstance(patron, NewPatron):
            # A decision that asks about one patron soon asks about the others, so fetch everyone at the table.
            seated = table.seats.values() if table else ()
            wanted = {patron, *seated} - known.keys()
            known.update(dict.fromkeys(wanted, _UNKNOWN))
            known.update(facts_of(conn, list(wanted), now))
        return known.get(patron, _UNKNOWN)

    return Context(
        dealer=actor.dealer if actor and actor.may("deal") else None,
        now=now,
        facts=facts,
        charts=partial(house_way_charts.find, conn),
        signer=signature.staff if signature and signature.supervises else None,
        witness=signature.staff if signature else None,
        supervises=bool(actor and actor.may("sign")),
        waiver_reasons=lambda: room_settings(conn).waiver_reasons,
        tray=lambda: trays.of_table(conn, table.id) if table else None,
        table_with_box=partial(boxes.table_with, conn),
        use_of_slip=lambda slip: transfers.use_of_slip(conn, slip, today(conn).date),
        transfer=lambda entry: transfers.find(conn, table.id, entry) if table else None,
        buy_ins=StoredBuyIns(conn, table.id) if table else None,
    )


def facts_of(conn: Connection, patrons: list[int], now: datetime) -> dict[int, Facts]:
    """For those of these patrons who are on record."""
    found = {}
    for id, company, badge, is_staff, same_as, barred in _PATRONS.all(conn, patrons, now=stamp(now)):
        found[id] = Facts(
            third_party=ThirdParty(id, company, badge) if company else None,
            may_not_bank=bool(is_staff) and room_settings(conn).jurisdiction == "california",
            barred=bool(barred),
            same_as=same_as,
            on_record=True,
        )
    return found
