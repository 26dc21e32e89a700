"""Who is offered the bank, in what order, and why a seat is passed over."""

from collections.abc import Iterator
from dataclasses import dataclass

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import rotation_clock
from dealerassist.table.banked.guards import require_banker, require_open_bets, require_player_bank, second_third_party
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_player
from dealerassist.table.wagers import Banker

MAX_HANDS = 2


@dataclass(frozen=True, slots=True)
class Offer:
    seat: int
    patron: int | None  # none for an empty seat, or a backliner who was not named
    seated: bool
    passed_over: e.Why | None


def offers(table: BankedTable, context: c.Context) -> list[Offer]:
    """Everyone in the order of the offer: the banker who may go on, then seat by seat, each with its backliners."""
    found = _offers(table, context, _wagered(table))
    if all(offer.passed_over for offer in found):  # nobody from the last hand can bank, so this is a new game
        return _offers(table, context, None)
    return found


def staying(table: BankedTable, context: c.Context) -> Offer | None:
    """The last banker, if still here and free to bank again."""
    play = table.play
    holder = play.past.holder
    if holder is None or table.round.withdrawn:
        return None
    seat = play.seat_of(holder.patron) if holder.seated else holder.seat
    if seat is None or seat not in play.seats or _not_allowed(table, context, seat, holder.patron):
        return None
    return Offer(seat, holder.patron, holder.seated, None)


def offered_every_hand(table: BankedTable) -> bool:
    """With the clock on, the last banker goes on only once everyone else has declined."""
    return bool(table.rules.options["rotation_clock"] != "off") and not table.round.unclaimed


def _wagered(table: BankedTable) -> tuple[int, ...] | None:
    """The seats that may bank, or none if any may: on a game's first hand, and at a no-limit table."""
    return None if table.rules.limits.max is None else table.play.past.wagered


def _offers(table: BankedTable, context: c.Context, wagered: tuple[int, ...] | None) -> list[Offer]:
    holder = table.play.past.holder
    again = staying(table, context)
    found = []
    for seat in table.game.around_from(table.game.step(holder.seat) if holder else 1):
        if seat not in table.play.seats:
            found.append(Offer(seat, None, True, "empty"))
            continue
        for patron, seated in _people(table, seat):
            if not again or (again.seat, again.patron) != (seat, patron):
                idle: e.Why | None = None if wagered is None or seat in wagered else "no-wager"
                found.append(Offer(seat, patron, seated, _not_allowed(table, context, seat, patron) or idle))
    if not again:
        return found
    return [*found, again] if offered_every_hand(table) else [again, *found]


def _people(table: BankedTable, seat: int) -> Iterator[tuple[int | None, bool]]:
    player = table.play.seats[seat]
    yield player, True
    behind = (part.patron for wager in table.play.past.wagers if wager.seat == seat for part in wager.parts)
    yield from ((patron, False) for patron in dict.fromkeys(behind) if patron != player)


def _not_allowed(table: BankedTable, context: c.Context, seat: int, patron: int | None) -> e.Why | None:
    facts = context.facts(patron) if patron else c.Facts()
    if facts.barred or facts.may_not_bank:
        return "barred" if facts.barred else "staff"
    if rotation_clock.stopped(table, context.now) and (
        facts.third_party or context.same_person(patron, rotation_clock.last_to_count(table))
    ):
        return "stopped"
    return None if _resumes(table, patron) else _has_had_turn(table, context, seat, patron)


def _resumes(table: BankedTable, patron: int | None) -> bool:
    run = table.play.past.run
    resuming = table.round.unclaimed and table.rules.options["all_decline"] == "resume"
    return bool(resuming and run and run.patron == patron)


def hands_banked(table: BankedTable, context: c.Context, patron: int | None) -> int:
    run = table.play.past.run
    return run.hands if run and context.same_person(run.patron, patron) else 0


def _has_had_turn(table: BankedTable, context: c.Context, seat: int, patron: int | None) -> e.Why | None:
    run = table.play.past.run
    if hands_banked(table, context, patron) >= MAX_HANDS:
        return "two-hands"
    if run and run.seat == seat and run.seat_hands >= MAX_HANDS:
        return "seat-two-hands"
    return None


def accept(table: BankedTable, command: c.Accept, context: c.Context) -> list[Event]:
    _require_no_banker(table)
    seat = command.seat
    player = require_player(table, seat)
    patron = command.patron or player
    order = offers(table, context)
    here = [offer for offer in order if offer.seat == seat]
    offer = next((o for o in here if o.patron == patron), None) or next((o for o in here if o.patron is None), None)
    if offer is None:
        raise Refusal(
            "cannot-bank", say("That patron neither sits in seat {seat} nor backlined it on the last hand.", seat=seat)
        )
    if why := offer.passed_over or _not_allowed(table, context, seat, patron):
        raise Refusal("cannot-bank", say("Seat {seat} cannot bank now: {why}.", seat=seat, why=e.PASSED_OVER[why]))
    banker = Banker(
        seat,
        patron,
        seated=offer.seated,
        hand=hands_banked(table, context, patron) + 1,
        since=context.now,
        third_party=context.facts(patron).third_party,
        restarts_clock=rotation_clock.stopped(table, context.now),
    )
    accepted = e.BankAccepted(banker, table.rules.version, _flags(table, context, offer, patron))
    return [*map(_answer, order[: order.index(offer)]), accepted]


def _flags(table: BankedTable, context: c.Context, offer: Offer, patron: int) -> tuple[str, ...]:
    """What is out of the ordinary about this patron's taking the bank."""
    flags = []
    wagered = _wagered(table)
    if wagered is not None and offer.seat not in wagered and offer != staying(table, context):
        flags.append("new-game")
    if _has_had_turn(table, context, offer.seat, patron):
        flags.append("resumed")
    if rotation_clock.overdue(table, context.now):
        flags.append("rotation-overdue")
    if second_third_party(table, context, patron):
        flags.append("second-third-party")
    return tuple(flags)


def all_decline(table: BankedTable, command: c.AllDecline, context: c.Context) -> list[Event]:
    _require_no_banker(table)
    if not table.play.seats:
        raise out_of_order(say("Nobody is seated."))
    return [*map(_answer, offers(table, context)), e.BankUnclaimed()]


def new_game(table: BankedTable, command: c.NewGame, context: c.Context) -> list[Event]:
    _require_no_banker(table)
    if not table.round.unclaimed:
        raise out_of_order(say("A new game starts only once everyone has declined the bank."))
    if all(offer.passed_over != "no-wager" for offer in offers(table, context)):
        raise Refusal("no-change", say("A new game would let nobody else bank."))
    return [e.GameRestarted()]


def withdraw(table: BankedTable, command: c.Withdraw, context: c.Context) -> list[Event]:
    require_player_bank(table)
    banker = require_banker(table)
    require_open_bets(table)
    return [e.BankWithdrawn(banker.seat, banker.patron)]


def _require_no_banker(table: BankedTable) -> None:
    require_player_bank(table)
    if table.resume_due:
        raise out_of_order(say("Rounds were dealt on paper. First say who banked last, and for how many hands."))
    if table.round.banker:
        raise out_of_order(say("Seat {seat} already has the bank for this round.", seat=table.round.banker.seat))


def _answer(offer: Offer) -> Event:
    if offer.passed_over:
        return e.BankPassed(offer.seat, offer.patron, offer.seated, offer.passed_over)
    return e.BankDeclined(offer.seat, offer.patron, offer.seated)
