"""The rows that each entry adds or changes. They come from the log alone, so the log can remake them."""

from dataclasses import asdict
from typing import Any

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, func, select, text

from dealerassist.audit.entry import Entry, stamp
from dealerassist.room import events as room
from dealerassist.room import proof_events as proof
from dealerassist.room import round_events as later
from dealerassist.room.corrections.books import gain_of_the_tray, has_moved
from dealerassist.room.corrections.figures import Figures, figures_of
from dealerassist.room.days import Day
from dealerassist.room.exams import ExamEvent
from dealerassist.room.fee_schedule_events import ScheduleAdded, ScheduleChanged, ScheduleRetired
from dealerassist.room.sections import SectionRemoved, SectionSet
from dealerassist.room.settings import RoomSettings
from dealerassist.store import (
    bar_rows,
    box_books,
    boxes,
    buy_ins,
    dealer_turns,
    drops,
    exam_rows,
    models,
    schedule_rows,
    section_rows,
    table_state,
    transfers,
    trays,
)
from dealerassist.store.boxes import BOXES
from dealerassist.store.models import core
from dealerassist.store.prepared import Prepared
from dealerassist.table import closing
from dealerassist.table import events as play
from dealerassist.table import floor_events as floor
from dealerassist.table.any_table import AnyTable
from dealerassist.table.buy_ins.events import BuyInEvent
from dealerassist.table.chips.events import ChipsLapsed, ChipsPosted
from dealerassist.table.event import Event
from dealerassist.table.retirement import TableRetired

STAFF = core(models.Staff)
STAFF_LANGUAGES = core(models.StaffLanguage)
TABLETS = core(models.Tablet)
DAYS = core(models.GamingDay)
ROUNDS = core(models.ClosedRound)
TOTALS = core(models.ShiftTotal)
DEFECTIVE_DECKS = core(models.DefectiveDeck)
DIFFERENCES = core(models.RoundDifference)
LAPSES = core(models.ChipsLapse)
SHEETS = core(models.PaperSheet)
ORIGINS = core(models.Origin)
ALARMS = core(models.Alarm)
COUNTS = core(models.BoxCount)
SIGN_OFFS = core(models.SignOff)
DAY = TypeAdapter(Day)
_SETTINGS = TypeAdapter(RoomSettings)
_STATUSES = {closing.RoundSettled: "settled", closing.RoundCollected: "collected", closing.RoundVoided: "misdeal"}
_TODAY = Prepared(select(DAYS.c.day).order_by(DAYS.c.date.desc()).limit(1))
_ROOM = Prepared(select(core(models.Room).c.settings))
_ADD_ROUND = Prepared(ROUNDS.insert())
_ADD_TO_TOTAL = Prepared(
    text(
        "INSERT INTO shift_total (day, shift, table_id, collection) VALUES (:day, :shift, :table_id, :cents) "
        "ON CONFLICT (day, shift, table_id) DO UPDATE SET collection = shift_total.collection + excluded.collection"
    )
)


def today(conn: Connection) -> Day:
    return DAY.validate_json(_TODAY.one(conn)[0])


def room_settings(conn: Connection) -> RoomSettings:
    return _SETTINGS.validate_json(_ROOM.one(conn)[0])


def lapses(conn: Connection, table: str, number: int) -> list[int]:
    """The `chips.lapsed` entries that are about this round, oldest first."""
    return [*conn.scalars(select(LAPSES.c.seq).filter_by(table_id=table, number=number).order_by(LAPSES.c.seq))]


def project(conn: Connection, entry: Entry, event: Event, after: AnyTable | None) -> None:
    """`after` is the table as this entry's command left it."""
    match event:
        case play.BetsClosed() if entry.v == 1:
            drops.note_box(conn, entry, event)
        case play.PlayEvent():
            return
        case ChipsPosted():
            assert after
            drops.post(conn, entry, event, after)
            trays.post(conn, entry, event)
        case ChipsLapsed():
            conn.execute(LAPSES.insert().values(table_id=entry.table, number=event.round, seq=entry.seq))
        case closing.RoundClosed():
            _close_round(conn, entry, event, after)
            drops.close_round(conn, entry, event, after)
            trays.close_round(conn, entry, event)
            box_books.close_round(conn, entry, event, after)
        case BuyInEvent():
            buy_ins.project(conn, entry, event)
            trays.sell_chips(conn, entry, event)
        case later.RoundCorrected():
            _correct_round(conn, entry, event)
        case later.DifferenceResolved():
            _resolve_difference(conn, entry, event)
        case floor.Counted():
            _count_tray(conn, entry, event)
            dealer_turns.project(conn, entry, event)
        case floor.TransferCorrected():
            transfers.correct(conn, entry, event)
            box_books.correct_transfer(conn, entry, event)
        case floor.JackpotBoxChanged(label):
            boxes.put_on(conn, entry, "jackpot", label, **_when(conn, entry))
        case play.DealerArrived() | play.DealerLeft():
            dealer_turns.project(conn, entry, event)
            project_for_the_room(conn, entry, event)
        case proof.BoxCounted(placed, _, amount, counters):
            count = {"placed": placed, "amount": amount, "counters": ", ".join(counters), "staff_id": entry.by}
            conn.execute(COUNTS.insert().values(seq=entry.seq, table_id=entry.table, **count))
        case _:
            project_for_the_room(conn, entry, event)


def is_for_its_table_alone(kind: type[Event]) -> bool:
    """True of nearly every entry. For these, `project_for_the_room` does nothing."""
    return issubclass(kind, play.PlayEvent | ChipsPosted | ChipsLapsed | closing.RoundClosed | BuyInEvent)


def project_for_the_room(conn: Connection, entry: Entry, event: Event) -> None:
    """The part of `project` that goes beyond the rows of the entry's own table.

    A long log's tables are remade apart, in several databases, and this is run in every one of them.
    """
    match event:
        case proof.DaysRefiled():
            _refile(conn, event)
        case later.SheetsPrinted(first, last) | later.SheetsRecovered(first, last):
            conn.execute(SHEETS.delete().where(SHEETS.c.number.between(first, last)))  # if recovered before
            conn.execute(SHEETS.insert(), [{"number": n, "table_id": entry.table} for n in range(first, last + 1)])
        case later.DeckDefective(deck):
            conn.execute(DEFECTIVE_DECKS.delete().filter_by(deck=deck))  # it may be reported twice
            conn.execute(DEFECTIVE_DECKS.insert().values(deck=deck))
        case play.DealerArrived(tablet=tablet):
            conn.execute(TABLETS.update().where(TABLETS.c.table_id == entry.table).values(table_id=None))
            conn.execute(TABLETS.update().where(TABLETS.c.id == tablet).values(table_id=entry.table))
        case SectionSet() | SectionRemoved():
            section_rows.project(conn, event)
        case _ if isinstance(event, ExamEvent):
            exam_rows.project(conn, entry, event)
        case _:
            _set_up(conn, entry, event)
            _proof(conn, entry, event)


def _proof(conn: Connection, entry: Entry, event: Event) -> None:
    match event:
        case proof.OriginStarted(name, key, why):
            conn.execute(ORIGINS.insert().values(seq=entry.seq, name=name, key=key, why=why))
        case proof.AlarmRaised():
            raised = entry.data | {"why": orjson.dumps(entry.data["why"]).decode()}
            conn.execute(ALARMS.insert().values(seq=entry.seq, **raised, at=entry.at, acknowledged=False))
        case proof.AlarmAcknowledged(alarm):
            conn.execute(ALARMS.update().filter_by(seq=alarm).values(acknowledged=True))
        case proof.SignedOff(report, first, last, size):
            conn.execute(
                SIGN_OFFS.insert().values(
                    seq=entry.seq, report=report, first=str(first), last=str(last), size=size, staff_id=entry.by
                )
            )


def _set_up(conn: Connection, entry: Entry, event: Event) -> None:
    match event:
        case room.DayOpened(day):
            _add_day(conn, day, entry.seq, opened=entry.seq)
        case room.RoomOpened(settings):
            conn.execute(core(models.Room).insert(), {"id": 1, "settings": orjson.dumps(settings)})
        case room.RoomChanged(_, settings):
            conn.execute(core(models.Room).update().values(settings=orjson.dumps(settings)))
        case room.ChartLoaded():
            conn.execute(core(models.Chart).insert(), {**asdict(event), "at": entry.at})
        case ScheduleAdded() | ScheduleChanged() | ScheduleRetired():
            schedule_rows.project(conn, event)
        case room.StaffAdded(staff):
            conn.execute(STAFF.insert(), asdict(staff))
        case room.StaffChanged(_, staff):
            conn.execute(STAFF.update().where(STAFF.c.id == staff.id).values(asdict(staff)))
        case room.LanguageChosen(staff_id, language):
            conn.execute(STAFF_LANGUAGES.delete().filter_by(staff_id=staff_id))
            if language:
                conn.execute(STAFF_LANGUAGES.insert(), {"staff_id": staff_id, "language": language})
        case room.TabletAdded(tablet, name):
            conn.execute(TABLETS.insert(), {"id": tablet, "name": name, "status": "waiting", "table_id": None})
        case room.TabletEnrolled(tablet):
            conn.execute(TABLETS.update().where(TABLETS.c.id == tablet).values(status="enrolled"))
        case room.TabletRevoked(tablet):
            conn.execute(TABLETS.update().where(TABLETS.c.id == tablet).values(status="revoked", table_id=None))
        case TableRetired():  # or the next dealer to sign in on its tablet would be sent to it
            conn.execute(TABLETS.update().where(TABLETS.c.table_id == entry.table).values(table_id=None))
        case room.PatronBarred() | room.PatronIdentified():
            bar_rows.project(conn, entry, event)


def _add_day(conn: Connection, day: Day, first: int, opened: int) -> None:
    conn.execute(DAYS.insert().values(date=str(day.date), seq=first, day=DAY.dump_json(day), opened=opened))


def _refile(conn: Connection, event: proof.DaysRefiled) -> None:
    withdrawn = conn.scalars(DAYS.delete().where(DAYS.c.seq >= event.since).returning(DAYS.c.date)).all()
    still_open = conn.scalars(select(DAYS.c.date).order_by(DAYS.c.date.desc()).limit(1)).all()
    for each in event.days:
        _add_day(conn, each.day, each.first, each.opened)
    touched = sorted({*still_open, *withdrawn, *(str(each.day.date) for each in event.days)})
    stops = [*(stretch.first for stretch in event.stretches[1:]), 2**62]
    for stretch, stop in zip(event.stretches, stops, strict=True):
        when = {"day": str(stretch.day), "shift": stretch.shift}
        rounds = ROUNDS.update().where(ROUNDS.c.day.in_(touched), ROUNDS.c.seq >= stretch.first, ROUNDS.c.seq < stop)
        conn.execute(rounds.values(when))
        conn.execute(BOXES.update().where(BOXES.c.seq >= stretch.first, BOXES.c.seq < stop).values(when))
        transfers.refile(conn, stretch.first, stop, str(stretch.day))
    keys = ROUNDS.c["day", "shift", "table_id"]
    totals = select(*keys, func.sum(ROUNDS.c.collection)).where(ROUNDS.c.day.in_(touched)).group_by(*keys)
    conn.execute(TOTALS.delete().where(TOTALS.c.day.in_(touched)))
    conn.execute(TOTALS.insert().from_select(TOTALS.c.keys(), totals))


def _when(conn: Connection, entry: Entry) -> dict[str, str]:
    day = today(conn)
    return {"day": str(day.date), "shift": day.shift_at(entry.time)}


def _count_tray(conn: Connection, entry: Entry, event: floor.Counted) -> None:
    when = _when(conn, entry)
    trays.count(conn, entry, event)
    box_books.count(conn, entry, event)
    if isinstance(event, floor.ChipsMoved):
        transfers.add(conn, entry, event.transfer, when["day"])
    elif isinstance(event, floor.TableOpened | floor.BoxSwapped):
        boxes.put_on(conn, entry, "collection", event.box, **when)
    elif isinstance(event, floor.TableClosed):
        boxes.take_off(conn, entry)


def _money(figures: Figures) -> dict[str, Any]:
    seats = {str(seat): net for seat, net in figures.seat_nets().items()}
    # Each is why it was waived (empty if it was paid, and null if it was free), the rate, and how many there were.
    charged = [("", rate, count) for rate, count in figures.rates]
    waived = [(each.reason, each.fee, 1) for each in figures.forgone]
    return {
        "wagered": figures.wagered,
        "waivers": sum(each.reason is not None for each in figures.forgone),
        "bank_net": figures.bank_net,
        "collection": figures.collection,
        "jackpot": figures.jackpot,
        "seats": orjson.dumps(seats),
        "even": orjson.dumps(even) if (even := figures.even_seats()) else None,
        "fees": orjson.dumps([*charged, *waived]),
    }


def _close_round(conn: Connection, entry: Entry, event: closing.RoundClosed, after: AnyTable | None) -> None:
    when = _when(conn, entry)
    late = getattr(event, "late", None)
    keeps_its_state = (entry.round or 0) % table_state.KEPT_EVERY == 0
    row = {
        "table_id": entry.table,
        "number": entry.round,
        "seq": entry.seq,
        "latest": entry.seq,
        "at": entry.at,
        "played_at": late and stamp(late.played_at),
        "kind": event.kind,
        "status": _STATUSES[type(event)],
        "dealer_id": late.dealer if late else after and after.dealer and after.dealer.staff,
        "banker_seat": event.banker and event.banker.seat,
        "banker_id": event.banker and event.banker.patron,
        "has_third_party": any(bank.third_parties for bank in event.banks)
        or bool(event.banker and event.banker.third_party),
        "box": event.box,
        "deck": event.deck,
        "undos": event.undos,
        "state": table_state.packed(after) if after and keeps_its_state else None,
    }
    money = _money(figures_of(event))
    if isinstance(event, closing.RoundCollected) and event.action:
        money["wagered"] = event.action.cents
    _ADD_ROUND.run(conn, row | when | money)
    _ADD_TO_TOTAL.run(conn, {"table_id": entry.table, **when, "cents": event.collection})


def _correct_round(conn: Connection, entry: Entry, event: later.RoundCorrected) -> None:
    key = {"table_id": entry.table, "number": entry.round}
    was = conn.execute(select(ROUNDS).filter_by(**key)).one()
    money = _money(event.figures)
    if not (event.figures.wagers or event.figures.banks):  # a round of which only the total action is known
        money["wagered"] = was.wagered
    status = "corrected" if event.figures.request else "voided"
    conn.execute(ROUNDS.update().filter_by(**key).values(latest=entry.seq, status=status, **money))
    total = {"table_id": entry.table, "day": was.day, "shift": was.shift}
    _ADD_TO_TOTAL.run(conn, {**total, "cents": event.figures.collection - was.collection})
    if entry.v > 1:  # in format 1, a correction's differences were added to the earlier ones
        for debt in conn.execute(select(DIFFERENCES).filter_by(**key)).all():
            if not has_moved(debt.resolution, debt.short):
                conn.execute(DIFFERENCES.delete().filter_by(seq=debt.seq, party=debt.party))
    for each, resolution in zip(event.differences, event.resolutions, strict=True):
        row = {"seq": entry.seq, "party": each.party.id, "short": each.short, "resolution": resolution}
        conn.execute(DIFFERENCES.insert(), {**key, **row, "patrons": orjson.dumps(each.patrons)})
        trays.settle_difference(conn, entry, gain_of_the_tray(each.party, each.short, resolution))


def _resolve_difference(conn: Connection, entry: Entry, event: later.DifferenceResolved) -> None:
    resolved = DIFFERENCES.update().filter_by(table_id=entry.table, seq=event.correction, party=event.party.id)
    short = conn.scalar(resolved.values(resolution=event.resolution).returning(DIFFERENCES.c.short)) or 0
    gained = gain_of_the_tray(event.party, short, event.resolution) - gain_of_the_tray(event.party, short, event.was)
    trays.settle_difference(conn, entry, gained)
