"""Applying events to a banked table. Nothing here decides or refuses, so the log alone rebuilds any state."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.rules.banked.games.base import HOUSE_SEAT
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table import floor_events as floor
from dealerassist.table.apply import apply_to_base
from dealerassist.table.banked import events as own
from dealerassist.table.banked import rotation_clock
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable, Past, Play, Round, Run, backliner
from dealerassist.table.event import Event
from dealerassist.table.undo import replay, stepped
from dealerassist.table.wagers import Bank, Banker, FeePayer, HousePart, Wager, fee_payer

_SHOWN_NEXT = (e.PlayerLeft, e.SeatRead, e.HandEntered, e.HouseWayShown, own.BonusRead, own.CoupEntered, own.PushRead)


def advance(table: BankedTable, events: Sequence[Event]) -> BankedTable:
    """The table after the events of one command."""
    for event in events:
        table = _apply(table, event)
    table = replace(table, **stepped(table, events, table.base, apply_to_play, _SHOWN_NEXT))
    if table.next_rules and not table.round.opened:
        table = replace(table, rules=table.next_rules, next_rules=None, base=table.play, steps=())
    house = table.rules.house if table.rules.house_bank else None
    if not table.round.opened and table.round.banker != house:
        play = replace(table.play, round=Round(banker=house))
        return replace(table, play=play, base=play)
    return table


def with_event(table: BankedTable, event: Event) -> BankedTable:
    """The table as one more event would leave its play, for a decision to look ahead."""
    return replace(table, play=apply_to_play(table.play, event))


def with_events(table: BankedTable, events: Iterable[Event]) -> BankedTable:
    """As `with_event`, for all of one command's."""
    play = table.play
    for event in events:
        play = before_last_step(table) if isinstance(event, e.Undone) else apply_to_play(play, event)
    return replace(table, play=play)


def before_last_step(table: BankedTable) -> Play:
    return replay(table.base, table.steps[:-1], apply_to_play)


def _apply(table: BankedTable, event: Event) -> BankedTable:
    match event:
        case e.SeatRead() | own.BonusRead() | own.CoupEntered() | own.PushRead():
            return replace(table, play=apply_to_play(table.play, event), dealt=True, paid=True)
        case e.PlayEvent():
            dealt = table.dealt or isinstance(event, e.DiceEntered | e.UpCardEntered | e.HandEntered | e.HouseWayShown)
            return replace(table, play=apply_to_play(table.play, event), dealt=dealt)
        case e.Undone():
            play = before_last_step(table)
            table = replace(table, play=play, dealt=table.dealt and play.round.bets_closed)
        case closing.RoundClosed():
            play = replace(table.play, round=Round(), past=_after(table.play, event))
            table = replace(table, play=play, base=play, dealt=False)
        case e.RulesChanged(rules=BankedRules() as rules):
            return replace(table, next_rules=rules)
        case floor.TableClosed():
            table = replace(table, play=Play(), base=Play(), resume_due=False)
        case floor.OutageNoted():
            return replace(table, resume_due=True)
        case floor.BankRecounted(_, _, run, counted):
            play, base = (replace(p, past=replace(p.past, run=run, clock=counted)) for p in (table.play, table.base))
            return replace(table, play=play, base=base)
        case floor.PlayResumed(seat, patron, hands):
            run = Run(seat, patron, hands, hands) if seat and patron else None
            holder = Banker(seat, patron) if seat and patron else None
            play = replace(table.play, past=replace(table.play.past, run=run, holder=holder, wagered=None, clock=None))
            return replace(table, resume_due=False, play=play, base=play, steps=())
    return apply_to_base(table, event)


def apply_to_play(play: Play, event: Event) -> Play:
    match event:
        case e.PlayerSat(seat, patron):
            return replace(play, seats={**play.seats, seat: patron})
        case e.PlayerLeft(seat):
            return _reseat(play, seat, None)
        case e.PlayerMoved(seat, to):
            return _reseat(play, seat, to)
        case e.BacklineSet(seat, allowed):
            others = tuple(s for s in play.no_backline if s != seat)
            return replace(play, no_backline=others if allowed else (*others, seat))
        case e.GameRestarted():
            return replace(play, past=replace(play.past, wagered=None))
        case e.BankAccepted(banker, _, flags):
            stays = play.past.holder is not None and play.past.holder.patron in (banker.patron, banker.earlier_id)
            past = replace(play.past, holder=banker, admitted=play.past.admitted if stays else ())
            wagers = tuple(wager for wager in play.round.wagers if wager.seat != banker.seat)
            round = Round(opened=True, new_turn="resumed" in flags, banker=banker, wagers=wagers)
            return replace(play, past=past, round=round)
    return replace(play, round=_apply_to_round(play.round, event))


def _apply_to_round(round: Round, event: Event) -> Round:
    match event:
        case e.BankUnclaimed():
            return replace(round, unclaimed=True)
        case e.BankWithdrawn():
            house = Banker(HOUSE_SEAT, None) if round.house else None  # at its own table, it takes the bank back
            return replace(round, banker=house, banks=(), withdrawn=True, house=None)
        case own.HouseWagerSet(amount):
            if amount:
                return replace(round, house=HousePart(amount))
            hands, results = (
                {s: v for s, v in each.items() if s != HOUSE_SEAT} for each in (round.hands, round.results)
            )
            return replace(round, house=HousePart(None), hands=hands, results=results)
        case e.StakeSet(number, seat, parts, third_parties):
            this = (Bank(seat, parts, third_parties),) if parts else ()
            return replace(round, banks=round.banks[: number - 1] + this + round.banks[number:])
        case e.WagerSet(seat, spot, parts, side=side):
            others = [wager for wager in round.wagers if (wager.seat, wager.spot) != (seat, spot)]
            if not parts:
                return replace(round, wagers=tuple(others), cleared=(*round.cleared, (seat, spot)))
            was = round.wager_on(seat, spot)
            wager = Wager(seat, spot, parts, side, was.bonus if was else ())
            return replace(round, opened=True, wagers=_in_order([*others, wager]))
        case own.BonusSet(seat, spot, bet, amount):
            wagers = (w.with_bonus(bet, amount) if (w.seat, w.spot) == (seat, spot) else w for w in round.wagers)
            return replace(round, wagers=tuple(wagers))
        case own.BonusRead(seats, bet, line):
            read = {seat: {**round.makes.get(seat, {}), bet: line} for seat in seats}
            return replace(round, makes=round.makes | read)
        case own.CoupEntered(coup):
            return replace(round, coup=coup)
        case own.PushRead(pushes):
            return replace(round, pushes=pushes)
        case e.WagersRepeated(banks, wagers):
            return replace(round, opened=True, banks=round.banks + banks, wagers=_in_order(round.wagers + wagers))
        case e.BetsClosed(box=box):
            return replace(round, bets_closed=True, box=box)
        case floor.FeeWaived(payer, reason):
            return replace(round, waived=(*round.waived, (payer, reason)))
        case floor.WagerForfeited(seat, spot):
            return replace(round, forfeited=(*round.forfeited, (seat, spot)))
        case floor.HandRuled(seat, ruling):
            return replace(round, ruled={**round.ruled, seat: ruling})
        case e.DiceEntered(total):
            return replace(round, dice=total)
        case e.HandEntered(seat, hand) | e.HouseWayShown(seat, hand, _, True):
            return replace(round, hands={**round.hands, seat: hand})
        case e.UpCardEntered(card):
            return replace(round, up_card=card)
        case e.FollowSet(seat, spot, follows):
            rest = tuple(each for each in round.not_following if each != (seat, spot))
            return replace(round, not_following=rest if follows else (*rest, (seat, spot)))
        case e.SeatRead(seat, hand):
            return replace(round, results={**round.results, seat: hand})
    return round


def _in_order(wagers: Iterable[Wager]) -> tuple[Wager, ...]:
    return tuple(sorted(wagers, key=lambda wager: (wager.seat, wager.spot)))


def _reseat(play: Play, seat: int, to: int | None) -> Play:
    """A player goes to another seat, or to none, and the wagers on the seat go too."""

    def follow(wagers: tuple[Wager, ...]) -> tuple[Wager, ...]:
        moved = [replace(wager, seat=to) for wager in wagers if wager.seat == seat] if to else []
        return _in_order([wager for wager in wagers if wager.seat != seat] + moved)

    seats = {s: patron for s, patron in play.seats.items() if s != seat} | ({to: play.seats[seat]} if to else {})
    no_backline = tuple(filter(None, (to if s == seat else s for s in play.no_backline)))
    gone = None if to else play.seats[seat]  # "Same as last round" must leave out all of their money
    past = replace(
        play.past,
        wagers=tuple(w for w in follow(play.past.wagers) if to or all(part.patron != gone for part in w.parts)),
        banks=tuple(bank for bank in play.past.banks if to or all(part.patron != gone for part in bank.parts)),
    )
    banks = tuple(replace(bank, seat=to) if bank.seat == seat else bank for bank in play.round.banks)
    if not seats:  # the next hand starts a new game, but the last banker's run of hands still counts
        past = replace(
            past, wagered=None, banks=(), free=(), clock=None, run=past.run and replace(past.run, seat_hands=0)
        )
    return Play(seats, no_backline, replace(play.round, wagers=follow(play.round.wagers), banks=banks), past)


def _after(play: Play, closed: closing.RoundClosed) -> Past:
    past = play.past
    is_collected = isinstance(closed, closing.RoundCollected)
    if not (play.round.bets_closed or closed.collection or is_collected):  # called off before it was a hand at all
        return past
    admitted = [backliner(w.seat, w.spot, part.patron) for w in closed.wagers if w.spot > 1 for part in w.parts]
    past = replace(
        past,
        banks=closed.banks,
        wagers=closed.wagers,
        admitted=tuple(dict.fromkeys([*past.admitted, *admitted])),
        free=_free(past, closed),
    )
    if isinstance(closed, closing.RoundVoided) or closed.banker is None:
        return past
    if closed.banker.patron is None:
        return replace(past, against_the_house=closed.wagers)
    seat, patron = closed.banker.seat, closed.banker.patron
    last = None if play.round.new_turn else past.run
    run = Run(seat, patron, closed.banker.hand, last.seat_hands + 1 if last and last.seat == seat else 1)
    banking = (play.seat_of(part.patron) for bank in closed.banks for part in bank.parts)
    wagered = {seat, *(wager.seat for wager in closed.wagers), *filter(None, banking)}
    return replace(
        past,
        run=run,
        against_the_house=(),
        wagered=None if is_collected else tuple(sorted(wagered)),
        clock=rotation_clock.after(past.clock, closed.banker),
    )


def _free(past: Past, closed: closing.RoundClosed) -> tuple[FeePayer, ...]:
    """Who paid a collection for nothing, in case the table gives them the next one free."""
    if isinstance(closed, closing.RoundSettled) and isinstance(closed.ruling, BankedRuling):
        acted = closed.ruling.spots_with_action()
        return tuple(fee_payer(wager) for wager in closed.wagers if (wager.seat, wager.spot) not in acted)
    if isinstance(closed, closing.RoundCollected):
        return ()
    paid = [*map(fee_payer, closed.wagers), *map(fee_payer, closed.banks)] if closed.collection else []
    return tuple(dict.fromkeys([*past.free, *paid]))
