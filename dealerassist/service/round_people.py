"""Who was in a closed round, and whom a correction may add to it."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections.figures import Figures
from dealerassist.service import bars, patrons
from dealerassist.service.queries import RoundSummary
from dealerassist.store import log
from dealerassist.table.payouts import place


def patron_in_seat(seat: int | None, seated: Mapping[int, int], figures: Figures) -> int | None:
    """`seated` is how the seats were as the round closed. It is empty for a round on paper."""
    wagered = [wager.parts[0].patron for wager in figures.wagers if (wager.seat, wager.spot) == (seat, 1)]
    banked = [bank.parts[0].patron for bank in figures.banks if seat and bank.seat == seat]
    sat = [seated[seat]] if seat and seat in seated else []
    # At poker, someone else may have taken the seat of a player who folded and left.
    return next(iter(wagered + sat if figures.kind == "poker" else sat + wagered + banked), None)


def require_may_be_added(
    conn: Connection, round: RoundSummary, seated: Mapping[int, int], before: Figures, after: Figures
) -> None:
    """The table's rules about people, for each patron whom a correction puts on a wager.

    Someone who has been barred since can be added only if the round's own entries show that they were there.
    """

    def person(patron: int) -> int:
        return patrons.get(conn, patron).person

    had = {(wager.seat, wager.spot, part.patron) for wager in before.wagers for part in wager.parts}
    banking = {person(part.patron) for bank in before.banks for part in bank.parts if part.patron}
    present = banking | {person(patron) for patron in (*seated.values(), *(each[2] for each in had)) if patron}
    played = datetime.fromisoformat(round.played_at or round.at)
    latest = log.latest(conn, 1)[0].time
    for wager in after.wagers:
        owners = [part.patron for part in wager.parts if part.patron]
        where = place(wager.seat, wager.spot)
        for patron in owners:
            if (wager.seat, wager.spot, patron) in had:
                continue
            who = patrons.get(conn, patron)
            if bars.was_barred(conn, patron, played):
                raise Refusal(
                    "barred", f"{who.label} was barred when this round was dealt, so cannot be put on {where}."
                )
            if who.person not in present and bars.of_person(conn, patron, latest):
                raise Refusal(
                    "barred", f"{who.label} is barred and had no part in this round, so cannot be put on {where}."
                )
            if who.person in banking:
                raise Refusal("bad-request", "Nobody can wager against a bank that holds their own money.")
            if [*map(person, owners)].count(who.person) > 1:
                raise Refusal("bad-request", "One patron is in that pool twice.")
