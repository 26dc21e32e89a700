"""A closed round: replaying it, ruling it again, and putting it right."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.audit.replay import misdeal_fees
from dealerassist.audit.replay.chips import CHIPS_ENTRIES
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.corrections import banked, poker, summary
from dealerassist.room.corrections.books import Books
from dealerassist.room.corrections.figures import (
    Changes,
    Difference,
    Figures,
    Resolution,
    figures_of,
    rebooked,
    voided,
)
from dealerassist.room.corrections.wording import with_corrected_readings
from dealerassist.room.round_events import RoundCorrected
from dealerassist.rules.banked.request import from_json
from dealerassist.rules.banked.ruling import REVISION
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.revisions import REVISIONS
from dealerassist.service import earlier_entries, house_way_charts, patrons, queries, round_books, round_people
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.edit_versions import Seen
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log, past_states, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable, advance, new_table
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.events import ChipsLapsed
from dealerassist.table.closing import RoundClosed, RoundCollected
from dealerassist.table.dispatch import require_to_hold
from dealerassist.table.events import TableAdded
from dealerassist.table.floor_events import BankRecounted
from dealerassist.table.poker.events import CarryRestated
from dealerassist.table.poker.state import Carried, PokerTable


@dataclass(frozen=True, slots=True)
class Frame:
    """The table as one command left it."""

    entries: list[Entry]
    table: AnyTable


def frames(conn: Connection, table_id: str, number: int) -> list[Frame]:
    """A round step by step, from its entries and the table as the round before left it."""
    table = past_states.after_round(conn, table_id, number - 1)
    found = []
    moves = (entry for entry in log.of_rounds(conn, table_id, [number]) if entry.version)
    for _, command in groupby(moves, lambda entry: entry.version):
        entries = list(command)
        events = [entry.event for entry in entries]
        table = new_table(table_id, events[0].rules) if isinstance(events[0], TableAdded) else table
        assert table
        # The last frame keeps the round on the felt, which closing it would clear.
        table = table if isinstance(events[-1], RoundClosed) else advance(table, events)
        found.append(Frame(entries, table))
    return found


def dealers_of(conn: Connection, round: queries.RoundSummary) -> set[int]:
    """Everyone who held the table while the round was open; for a round on paper, the dealer on its sheet."""
    relieved = {staff for frame in frames(conn, round.table, round.number) for staff in frame.table.dealt_by}
    return relieved | ({round.dealer} if round.dealer else set())


def figures_at(conn: Connection, seq: int) -> Figures:
    return figures_in(conn, log.entry_at(conn, seq))


def in_brief(conn: Connection, round: queries.RoundSummary) -> list[str]:
    """What a list of rounds says of this one, beside its seats' results."""
    return summary.in_brief(figures_at(conn, round.latest)) if round.kind == "banked" else []


def figures_in(conn: Connection, entry: Entry) -> Figures:
    """Of an entry that closes a round or corrects one, with who paid its collection."""
    event = entry.event
    if isinstance(event, RoundCorrected):
        return event.figures
    assert isinstance(event, RoundClosed)
    figures = figures_of(event)
    if not figures.collection or event.kind == "poker" or isinstance(event, RoundCollected):  # no payer is named
        return figures
    if figures.request:
        return replace(figures, paid=banked.fees_paid(from_json(figures.request)))
    return banked.with_fees_kept(figures, _fees_of_misdeal(conn, entry))


def _fees_of_misdeal(conn: Connection, misdeal: Entry) -> dict[str, int]:
    """From entries alone, since a regulator's packet has no table's state."""
    assert misdeal.table and misdeal.round
    filed = earlier_entries.of_round(conn, misdeal.table, misdeal.round, CHIPS_ENTRIES)
    if chips := [(each.type, each.data) for each in filed if each.data["round"] == misdeal.round]:
        return misdeal_fees.as_posted(chips)
    rules = earlier_entries.rules_of(conn, misdeal)
    assert rules
    return misdeal_fees.by_the_rules(rules.data["rules"], misdeal.data, REVISIONS[1])


def books_of(conn: Connection, table: AnyTable, round: queries.RoundSummary) -> Books:
    return round_books.read(conn, table, round.number, figures_at(conn, round.seq))


def last_ruled(conn: Connection, seq: int) -> Figures:
    """The figures that a correction starts from: those that stand, or the last before a void."""
    while isinstance(event := log.entry_at(conn, seq).event, RoundCorrected) and not event.figures.request:
        seq = event.corrects
    return figures_at(conn, seq)


def what_if(conn: Connection, round: queries.RoundSummary, books: Books, changes: Changes) -> Figures:
    """The round's figures with these changes. It stores nothing."""
    start = last_ruled(conn, round.latest)
    played = frames(conn, round.table, round.number)
    seated = played[-1].table.seats if played else {}
    for patron in {patron for owners in changes.owners.values() for patron in owners}:
        patrons.get(conn, patron)
    for payer, reason in changes.waivers.items():
        if reason is not None and reason != start.unpaid.get(payer):
            require_published(conn, reason)
    if start.kind == "poker":
        return poker.rule_again(start, changes)
    after = banked.rule_again(start, changes, seated, partial(house_way_charts.find, conn))
    round_people.require_may_be_added(conn, round, seated, start, after)
    books.require_own_chips(start, after)
    for wager in rebooked(start, after):
        if not round.played_at:
            raise Refusal(
                "bad-request",
                f"The wager on {wager} was entered at the table, so it keeps its owners. If it was someone else's, "
                "empty its box, sign, and settle the differences in chips. Then add it again with its owner.",
                field=f"wager-{wager.seat}-{wager.spot}",
            )
        books.require_unsettled(wager)
    return with_corrected_readings(books.played, after)


def require_published(conn: Connection, reason: str) -> None:
    if reason not in room_settings(conn).waiver_reasons:
        raise Refusal("bad-request", f"{quoted(reason)} is not one of the room's published reasons for a waiver.")


def changes_anything(before: Figures, after: Figures, books: Books) -> bool:
    """A correction may keep the figures as they are, if it brings the list of who is over or short up to date."""
    return after != before or not books.are_listed(books.differences(after))


def require_latest(conn: Connection, round: queries.RoundSummary, seen: int) -> None:
    if round.latest != seen:
        since = log.entry_at(conn, round.latest).event.words(queries.names(conn))
        raise Refusal("stale", f"Someone else has just corrected this round. Look at it again. {since}")


def correct(
    service: Service,
    actor: Actor,
    signature: Signature,
    table_id: str,
    number: int,
    latest: int,
    reason: str,
    changes: Changes | None,
    resolutions: Mapping[str, Resolution],
    return_collection: bool = False,
    seen: Seen = None,
) -> RoundCorrected:
    """With no changes, void it.

    `latest` is the entry whose figures the two people were looking at, and `seen` is the version of what had moved.
    """
    with service.transaction(actor, "deal") as tx:
        table = table_state.load(tx.conn, table_id, lock=True)
        if not actor.may("sign"):
            require_to_hold(table, actor.dealer)
        round = queries.closed_round(tx.conn, table.id, number)
        signatures.require(tx.conn, "correction", actor, signature, dealers_of(tx.conn, round))
        require_latest(tx.conn, round, latest)
        books = books_of(tx.conn, table, round)
        round_books.editable(books).require_unchanged(seen)
        before = figures_at(tx.conn, latest)
        after = what_if(tx.conn, round, books, changes) if changes else voided(before, return_collection)
        if not changes_anything(before, after, books):
            detail = "That is how the round stands already." if changes else "That round is already void."
            raise Refusal("no-change", detail)
        found = books.differences(after)
        settled = _resolution_of_each(found, resolutions, books)
        if books.to_move:  # the differences count these chips, so the dealer must not be told to move them too
            table = tx.advance(table, [ChipsLapsed(number, books.to_move)])
        new_owners = rebooked(last_ruled(tx.conn, latest), after)
        event = RoundCorrected(latest, reason, (actor.id, signature.staff), REVISION, after, found, settled, new_owners)
        tx.record(event, table, number)
        if bool(before.request) != bool(after.request) and isinstance(table, BankedTable):
            _recount(tx, table, number, counts=bool(after.request))
        elif isinstance(table, PokerTable):
            _carry_again(tx, table, number, after)
        return event


def _resolution_of_each(
    found: tuple[Difference, ...], given: Mapping[str, Resolution], books: Books
) -> tuple[Resolution, ...]:
    by_party = {each.party: books.first_resolution(each) for each in found}
    for name, resolution in given.items():
        party = next((party for party in by_party if party.is_called(name)), None)
        if party is None:
            raise Refusal("bad-request", f"{quoted(name)} is neither over nor short after this correction.")
        by_party[party] = resolution
    return tuple(by_party.values())


def _recount(tx: Transaction, table: BankedTable, number: int, counts: bool) -> None:
    """A void round is no hand of its banker's. Once the bank has been taken again, the count is left as it is.

    A house table has no rotation to count for.
    """
    if number != table.number - 1 or table.round.opened or not table.box or table.rules.house_bank:
        return
    closed = past_states.after_round(tx.conn, table.id, number)
    played = frames(tx.conn, table.id, number)[-1].table
    if not (
        isinstance(played, BankedTable) and isinstance(closed, BankedTable)
    ):  # the table has changed its game since
        return
    without = played.play.past
    counted = closed.play.past
    was, now = (without, counted) if counts else (counted, without)
    if was.run != now.run and table.play.past.run == was.run:
        tx.advance(table, [BankRecounted(number, counts, now.run, now.clock)])


def _carry_again(tx: Transaction, table: PokerTable, number: int, figures: Figures) -> None:
    """What the latest hand leaves to the next. Once that has opened, the table's own entries put it right."""
    if number != table.number - 1 or table.opened or not table.box:
        return
    played = frames(tx.conn, table.id, number)[-1].table
    if not isinstance(played, PokerTable) or played.game_id != table.game_id:
        return
    carried = played.play.carried if figures.request is None else Carried()
    if figures.request and isinstance(figures.ruling, PokerRuling):
        players = {wager.seat: wager.parts[0].patron or 0 for wager in figures.wagers}
        carried = played.play.carried.after(players, figures.request.get("legs", ()), figures.ruling)
    if carried != table.play.carried:
        tx.advance(table, [CarryRestated(table.play.carried, carried, corrected_round=number)])
