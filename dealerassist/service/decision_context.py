"""What a table's decisions are told of the rest of the room."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from sqlalchemy import Connection, bindparam, select

from dealerassist.audit.entry import stamp
from dealerassist.service import house_way_charts, qualifications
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


class PatronFacts:
    """What is known of the patrons at some tables. Each is looked up only when asked about, and only once."""

    def __init__(self, service: Service, conn: Connection, tables: Sequence[AnyTable]) -> None:
        self.now = service.clock_watch.cautious_now()  # so a wrong clock makes no rotation overdue, and ends no bar
        self._conn = conn
        self._tables = tables
        self._known: dict[int, Facts] = {}

    def of(self, patron: int) -> Facts:
        if patron not in self._known and not isinstance(patron, NewPatron):
            # A decision that asks about one patron soon asks about the others, so fetch everyone who is seated.
            seated = (each for table in self._tables for each in table.seats.values())
            wanted = {patron, *seated} - self._known.keys()
            self._known |= dict.fromkeys(wanted, _UNKNOWN) | facts_of(self._conn, list(wanted), self.now)
        return self._known.get(patron, _UNKNOWN)


def context(
    service: Service,
    conn: Connection,
    actor: Actor | None,
    table: AnyTable | None = None,
    signature: Signature | None = None,
    facts: PatronFacts | None = None,
) -> Context:
    """Looks things up only when asked, for as long as the connection is open. A batch of taps shares its `facts`."""
    facts = facts or PatronFacts(service, conn, [table] if table else [])
    if signature:
        signature.require_still_good(conn)
    return Context(
        dealer=actor.dealer if actor and actor.may("deal") else None,
        now=facts.now,
        facts=facts.of,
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
        may_take=lambda: bool(actor and table and qualifications.may_take(conn, actor, table)),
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
