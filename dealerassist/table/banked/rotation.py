"""Who is offered the bank, in what order, and why a seat is passed over."""

from dataclasses import dataclass

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import both_sides, house_turn, rotation_clock
from dealerassist.table.banked.apply import with_event
from dealerassist.table.banked.guards import require_banker, require_open_bets, require_player_bank, second_third_party
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.banked.third_parties import same_banker
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_player
from dealerassist.table.wagers import Banker

MAX_HANDS = 2
RESUMED = "resumed"  # flags the acceptance that starts a new turn, after everyone declined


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
    """The last banker, or the colleague who has relieved them, if still here and free to bank again."""
    holder = table.play.past.holder
    if holder is None or table.round.withdrawn:
        return None
    seat = table.play.seat_of(holder.patron) if holder.seated else holder.seat
    if seat is not None and seat in table.play.seats:
        offer: Offer | None = Offer(seat, holder.patron, holder.seated, None)
    else:
        offer = _relief(table, context, holder)
    if offer is None or _not_allowed(table, context, offer.seat, offer.patron):
        return None
    return offer


def _relief(table: BankedTable, context: c.Context, holder: Banker) -> Offer | None:
    """Whoever carries on for a banker who has left: a colleague in their seat, or in another seat that may bank."""
    wagered = _wagered(table)
    for seat in table.game.around_from(holder.seat):
        patron = table.play.seats.get(seat)
        seat_may_bank = seat == holder.seat or wagered is None or seat in wagered
        if seat_may_bank and same_banker(context, holder.patron, patron):
            return Offer(seat, patron, True, None)
    return None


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
        for patron, seated in _people(table, context, seat):
            if not again or again.seat != seat or not _is_the_same(context, again.patron, patron):
                idle: e.Why | None = None if wagered is None or seat in wagered else "no-wager"
                found.append(Offer(seat, patron, seated, _not_allowed(table, context, seat, patron) or idle))
    if not again:
        return found
    return [*found, again] if offered_every_hand(table) else [again, *found]


def _people(table: BankedTable, context: c.Context, seat: int) -> list[tuple[int | None, bool]]:
    """The seated player, and then each person who was behind them. With each, whether they are the seated one."""
    player = table.play.seats[seat]
    people: list[int | None] = [player]
    behind = (part.patron for wager in table.play.past.wagers if wager.seat == seat for part in wager.parts)
    for patron in behind:
        if not any(_is_the_same(context, patron, other) for other in people):
            people.append(patron)
    return [(patron, patron == player) for patron in people]


def _is_the_same(context: c.Context, one: int | None, other: int | None) -> bool:
    """Backliners who were not named get one offer between them."""
    return one == other or context.same_person(one, other)


def _not_allowed(table: BankedTable, context: c.Context, seat: int, patron: int | None) -> e.Why | None:
    facts = context.facts(patron) if patron else c.Facts()
    if facts.barred or facts.may_not_bank:
        return "barred" if facts.barred else "staff"
    if rotation_clock.stopped(table, context.now) and (
        facts.third_party or context.same_person(patron, rotation_clock.last_to_count(table))
    ):
        return "stopped"
    if starts_new_turn(table, context, seat, patron):
        return None
    return _has_had_turn(table, context, seat, patron)


def starts_new_turn(table: BankedTable, context: c.Context, seat: int, patron: int | None) -> bool:
    """Whether this is the last banker, whose turn is over, at a table where they go on now that all have declined."""
    run = table.play.past.run
    if run is None or not table.round.unclaimed or table.rules.options["all_decline"] != "resume":
        return False
    return same_banker(context, run.patron, patron) and _has_had_turn(table, context, seat, patron) is not None


def hands_banked(table: BankedTable, context: c.Context, patron: int | None) -> int:
    """In the latest turn, by this patron or by their company."""
    run = table.play.past.run
    return run.hands if run and same_banker(context, run.patron, patron) else 0


def _has_had_turn(table: BankedTable, context: c.Context, seat: int, patron: int | None) -> e.Why | None:
    run = table.play.past.run
    if hands_banked(table, context, patron) >= MAX_HANDS:
        return "two-hands"
    if run and run.seat == seat and run.seat_hands >= MAX_HANDS:
        return "seat-two-hands"
    return None


def accept(table: BankedTable, command: c.Accept, context: c.Context) -> list[Event]:
    if table.rules.house_bank:
        return house_turn.accept(table, command, context)
    if command.all_declined:
        return _go_on_as(table, context, command.seat, command.patron)
    _require_no_banker(table)
    seat = command.seat
    player = require_player(table, seat)
    patron = command.patron or player
    order = offers(table, context)
    here = [offer for offer in order if offer.seat == seat]
    theirs = [offer for offer in here if context.same_person(offer.patron, patron)]
    unnamed = [offer for offer in here if offer.patron is None]
    offer = next(iter(theirs or unnamed), None)
    if offer is None:
        raise Refusal(
            "cannot-bank", say("That patron neither sits in seat {seat} nor backlined it on the last hand.", seat=seat)
        )
    if why := offer.passed_over or _not_allowed(table, context, seat, patron):
        raise _cannot_bank(context, seat, patron, why)
    both_sides.require_free_to_bank(table.round, context, seat, patron)
    new_turn = starts_new_turn(table, context, seat, patron)
    banker = Banker(
        seat,
        patron,
        seated=offer.seated,
        hand=1 if new_turn else hands_banked(table, context, patron) + 1,
        since=context.now,
        third_party=context.facts(patron).third_party,
        restarts_clock=rotation_clock.stopped(table, context.now),
        earlier_id=_earlier_id(table, context, patron),
    )
    accepted = e.BankAccepted(banker, table.rules.version, _flags(table, context, offer, patron))
    if new_turn:  # everyone's answer is in the log already
        return [accepted]
    return [*map(_answer, order[: order.index(offer)]), accepted]


def _earlier_id(table: BankedTable, context: c.Context, patron: int) -> int | None:
    """So that the rotation clock does not take one person's two ids for two people."""
    holder = table.play.past.holder
    earlier = (rotation_clock.last_to_count(table), holder.patron if holder else None)
    return next((other for other in earlier if other != patron and context.same_person(other, patron)), None)


def _cannot_bank(context: c.Context, seat: int, patron: int | None, why: e.Why) -> Refusal:
    reason = e.PASSED_OVER[why]
    third_party = context.facts(patron).third_party if patron else None
    if why == "two-hands" and third_party:
        reason = say("{company} has banked two hands running", company=third_party.company)
    return Refusal("cannot-bank", say("Seat {seat} cannot bank now: {why}.", seat=seat, why=reason))


def last_banker(table: BankedTable, context: c.Context) -> Offer | None:
    """Who would go on if everyone declined: whoever banked the last hand, or a colleague. They may be passed over."""
    run = table.play.past.run
    if run is None:
        return None
    order = offers(with_event(table, e.BankUnclaimed()), context)
    theirs = [offer for offer in order if same_banker(context, run.patron, offer.patron)]
    free_to_bank = [offer for offer in theirs if not offer.passed_over]
    return next(iter(free_to_bank or theirs), None)


def go_on(table: BankedTable, context: c.Context) -> list[Event]:
    """The bank is offered all round, everyone declines, and the last banker takes it for a new turn."""
    _require_resuming(table)
    last = last_banker(table, context)
    if last is None:
        raise out_of_order(say("Nobody here banked the last hand. Offer the bank, and tap the seat that accepts."))
    return _go_on_as(table, context, last.seat, last.patron)


def _go_on_as(table: BankedTable, context: c.Context, seat: int, patron: int | None) -> list[Event]:
    _require_resuming(table)
    patron = patron or require_player(table, seat)
    if not hands_banked(table, context, patron):
        raise Refusal(
            "cannot-bank",
            say("Only the last banker goes on when everyone declines, and that is not seat {seat}.", seat=seat),
        )
    if not _has_had_turn(table, context, seat, patron):
        raise out_of_order(say("Seat {seat} has a hand left in this turn, and can simply bank again.", seat=seat))
    answers = [] if table.round.unclaimed else all_decline(table, c.AllDecline(), context)
    declined = with_event(table, e.BankUnclaimed())
    return [*answers, *accept(declined, c.Accept(seat, patron), context)]


def _require_resuming(table: BankedTable) -> None:
    _require_no_banker(table)
    if table.rules.options["all_decline"] != "resume":
        raise Refusal(
            "cannot-bank",
            say("At this table, when everyone declines, play pauses until another seat accepts the bank."),
        )


def _flags(table: BankedTable, context: c.Context, offer: Offer, patron: int) -> tuple[str, ...]:
    """What is out of the ordinary about this patron's taking the bank."""
    flags = []
    wagered = _wagered(table)
    if wagered is not None and offer.seat not in wagered and offer != staying(table, context):
        flags.append("new-game")
    if starts_new_turn(table, context, offer.seat, patron):
        flags.append(RESUMED)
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
    if not table.round.house:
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
