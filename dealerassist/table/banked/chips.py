"""What is due at a banked table, and which instructions are ordinary there."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.bets import BETS, is_bonus
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.banked import live_ruling
from dealerassist.table.banked.events import BonusRead, CoupEntered, PushRead
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips import decide
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.chips.ledger import BOX, TRAY, Due, Legs, Owner, Tally, as_postings
from dealerassist.table.event import Event
from dealerassist.table.floor_events import TableClosed
from dealerassist.table.parties import THE_TABLE, bank_number, wager_at


def spot_owner(table: BankedTable, seat: int, spot: int, bet: str | None = None) -> Owner:
    """A backliner may be named late, so their chips go by the spot alone. Each bonus bet is counted apart."""
    return Owner(wager_at(seat, spot, bet if is_bonus(bet) else None).id, table.seats.get(seat) if spot == 1 else None)


def bank_owner(table: BankedTable, number: int) -> Owner:
    return Owner(bank_number(number).id, table.owner_of_bank(number))


def is_presumed_lost(table: BankedTable, row: Settlement) -> bool:
    """Whether this is a bonus bet that nobody has read. Its loss is taken as the round closes, so it costs no tap."""
    is_unread = row.bet in BETS and not table.game.has_coup and table.round.reading(row.seat, row.bet) is None
    return is_unread and row.outcome == "lose"


def taken_at_the_close(table: BankedTable) -> list[Settlement]:
    return [row for row in live_ruling.settled(table) if row.net and is_presumed_lost(table, row)]


def legs_of(table: BankedTable, reckoning: Reckoning, row: Settlement) -> Legs:
    """From which bank, before any commission. The house's own table settles every wager from the tray."""
    numbers = () if table.rules.house_bank else range(1, len(table.round.banks) + 1)
    banks = [bank_owner(table, number).key for number in numbers] or [TRAY]
    return dict(zip(banks, reckoning.from_banks[row.seat, row.spot, row.bet], strict=True))


def wins_left_in_place(table: BankedTable) -> list[Settlement]:
    """Bonus wins that were paid before a seat's result was withdrawn. They are still due, so they do not go back."""
    tallies = table.chips.of_round(table.number) if table.round.has_bonus_bets else {}
    reckoning = table.reckoning if tallies else None
    if reckoning is None:
        return []

    def is_paid(row: Settlement) -> bool:
        tally = tallies.get(spot_owner(table, row.seat, row.spot, row.bet))
        return tally is not None and not tally.short_of(legs_of(table, reckoning, row))

    return [row for row in reckoning.sure_wins if is_paid(row)]


def fees(table: BankedTable) -> dict[Owner, int]:
    """Each payer's collection, as the wagers stand."""
    collection = table.collection
    found = {
        spot_owner(table, seat, spot)._replace(party=wager_at(seat, spot).fee.id): fee
        for (seat, spot), fee in collection.spots.items()
    }
    for number in range(1, len(table.round.banks) + 1):
        if number not in collection.free_banks:
            found[Owner(bank_number(number).fee.id, table.owner_of_bank(number))] = collection.each_bank
    return {owner: fee for owner, fee in found.items() if fee}


def dropped(table: BankedTable) -> dict[Owner, int]:
    """What each payer has paid for this round. While bets are open, that is something only after an undo."""
    tallies = table.chips.of_round(table.number)
    paid = {owner: -sum(tally.moved.values()) for owner, tally in tallies.items() if owner.is_fee}
    return {owner: cents for owner, cents in paid.items() if cents}


def still_to_drop(table: BankedTable) -> int:
    return table.collection.total - sum(_owed_and_paid(table).values())


def _owed_and_paid(table: BankedTable) -> dict[Owner, int]:
    paid = dropped(table)
    return {owner: min(fee, paid[owner]) for owner, fee in fees(table).items() if owner in paid} if paid else {}


def fees_due(table: BankedTable) -> dict[Owner, int]:
    """The collection, if the round ends now. Before no more bets, that is only what has been paid."""
    return fees(table) if table.round.bets_closed else _owed_and_paid(table)


def _fees_held(table: BankedTable) -> dict[Owner, int]:
    """While bets are open again the wagers may still change, so only a player who has left is paid back yet."""
    seated = table.seats.values()
    return {
        owner: cents
        for owner, cents in dropped(table).items()
        if owner.patron is None or owner.patron in seated or owner.party.startswith("bank")
    }


def _payments_due(table: BankedTable, closes: bool = False) -> Due:
    in_place = wins_left_in_place(table)
    reckoning = table.reckoning if table.round.may_have_results or in_place else None
    if reckoning is None:
        return {}
    due: Due = {}
    for row in (*reckoning.certain, *in_place):
        if (row.outcome or row.seat in table.round.results) and (closes or not is_presumed_lost(table, row)):
            legs = due.setdefault(spot_owner(table, row.seat, row.spot, row.bet), legs_of(table, reckoning, row))
            if row.commission:
                legs[TRAY] = legs.get(TRAY, 0) - row.commission
    if reckoning.players_bank:
        due[bank_owner(table, 1)] = {TRAY: reckoning.players_bank.net}
    return due


def due(table: BankedTable, last: Event | None = None) -> Due:
    """`last` is the last event of the command that leaves the table so."""
    calls_it_off = isinstance(last, closing.RoundVoided | TableClosed)
    kept = fees_due(table) if table.round.bets_closed or calls_it_off else _fees_held(table)
    collection = {owner: {BOX: -fee} for owner, fee in kept.items()}
    return collection if calls_it_off else collection | _payments_due(table, isinstance(last, closing.RoundSettled))


def _shown_to_take(table: BankedTable) -> Due:
    """Once every seat is read, the screen says to take the bonus bets that are presumed lost."""
    reckoning = table.reckoning if table.round.has_bonus_bets and table.round.may_have_results else None
    if reckoning is None or reckoning.waiting_for:
        return {}
    rows = taken_at_the_close(table)
    return {spot_owner(table, row.seat, row.spot, row.bet): legs_of(table, reckoning, row) for row in rows}


def line_just_read(events: Sequence[Event]) -> BonusRead | None:
    return next((event for event in events if isinstance(event, BonusRead) and not event.from_the_cards), None)


def just_read_as_wins(rows: Iterable[Settlement], events: Sequence[Event]) -> list[Settlement]:
    """Those of these rows whose bet stays with its player, by the line that the dealer has just read."""
    read = line_just_read(events)
    return [row for row in rows if row.bet == read.bet and row.outcome != "lose"] if read else []


def _swept(table: BankedTable, after: BankedTable, events: Sequence[Event]) -> list[Event]:
    """Posts the orders to take a presumed loss that these events withdraw, since the dealer may have carried them out.

    A bet that is read as a win is left out. The prompt says to give that back, so that a win costs no third tap.
    On hold the dealer sees no such prompt.
    """
    shown = _shown_to_take(table)
    if not shown:
        return []
    last = events[-1]
    still = due(after, last) | ({} if isinstance(last, closing.RoundClosed | TableClosed) else _shown_to_take(after))
    wins = [] if table.hold else just_read_as_wins(just_read(after, events), events)
    won = {spot_owner(after, row.seat, row.spot, row.bet) for row in wins}
    to_put_right = {owner for owner, tally in table.chips.of_round(table.number).items() if tally.to_move}
    postings = [
        posting
        for owner, legs in shown.items()
        if still.get(owner) != legs and owner not in won and owner not in to_put_right
        for posting in as_postings(owner, legs)
        if posting.cents
    ]
    return [ChipsPosted(table.number, tuple(postings), "swept")] if postings else []


def just_read(table: BankedTable, events: Sequence[Event]) -> list[Settlement]:
    """The rows that the dealer was looking at in making these events. `table` is as they leave it."""
    seats = {event.seat for event in events if isinstance(event, e.SeatRead)}
    bets = {(seat, event.bet) for event in events if isinstance(event, BonusRead) for seat in event.seats}
    reads_all = any(isinstance(event, CoupEntered | PushRead) for event in events)
    rows = live_ruling.settled(table) if seats or bets or reads_all else ()
    return [row for row in rows if reads_all or (row.seat in seats and not row.bet) or (row.seat, row.bet) in bets]


def with_chips(table: BankedTable, after: BankedTable, events: Sequence[Event]) -> list[Event]:
    """A command's events, with what they mean for the chips. `after` has the play as they leave it."""
    if isinstance(last := events[-1], closing.RoundCollected):
        drop = {Owner(THE_TABLE.id): {BOX: -last.collection}}  # which is nobody's in particular
        return decide.in_order(
            table, events, decide.instructions(table.chips, table.number, drop, lambda tally, legs: True)
        )
    has_tallies = bool(table.chips.of_round(table.number))
    calls_no_more_bets = isinstance(events[-1], e.BetsClosed)
    if not (has_tallies or table.round.bets_closed or calls_no_more_bets):
        return decide.in_order(table, events, [])
    inherited = [] if has_tallies else decide.inherited(table, due(table))
    swept = _swept(table, after, events)
    if (chips := decide.applied(table.chips, [*inherited, *events, *swept])) is not table.chips:
        after = replace(after, chips=chips)
    just_paid = {spot_owner(after, row.seat, row.spot, row.bet) for row in just_read(after, events)}

    def is_ordinary(tally: Tally, legs: Legs) -> bool:
        if tally.owner.is_fee:
            return calls_no_more_bets and BOX in legs
        if decide.said_not_moved(tally, events):
            return True
        # A seat that the dealer has gone past is easily missed, so a payment that appears there waits for an answer.
        return not tally.moved and (tally.owner in just_paid or tally.owner not in _payments_due(table))

    about_chips = decide.instructions(after.chips, table.number, due(after, events[-1]), is_ordinary)
    return [*inherited, *decide.in_order(table, events, [*swept, *about_chips])]
