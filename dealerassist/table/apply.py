"""Applying events to a table. Nothing here decides or refuses, so the log alone rebuilds any state."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dealerassist.table import events as e
from dealerassist.table.event import Event, read_event
from dealerassist.table.state import Bank, Dealer, Past, Play, Round, Run, Step, Table, Wager, backliner, total_of

MOST_UNDOS = 100
RECENT_AMOUNTS = 12
_NEWS = (e.SeatRead, e.HouseWayShown, e.PaymentsChanged, e.Undone)


def advance(table: Table, events: Sequence[Event]) -> Table:
    """The table after the events of one command."""
    version = table.version + 1
    for event in events:
        table = _apply(table, event)
    undoable = tuple(event.write() for event in events if isinstance(event, e.PlayEvent))
    base, steps = table.base, (*table.steps, Step(version, undoable)) if undoable else table.steps
    if len(steps) > MOST_UNDOS:
        base, steps = _replay(base, steps[:1]), steps[1:]
    news = table.news
    if any(isinstance(event, e.PlayEvent | e.Undone | e.RoundClosed) for event in events):
        news = tuple(event.write() for event in events if isinstance(event, (*_NEWS, e.RoundVoided)))
    table = replace(table, version=version, base=base, steps=steps, news=news)
    if table.next_rules and not table.round.opened:
        return replace(table, rules=table.next_rules, next_rules=None, base=table.play, steps=())
    return table


def before_last_step(table: Table) -> Play:
    return _replay(table.base, table.steps[:-1])


def _replay(play: Play, steps: Iterable[Step]) -> Play:
    for step in steps:
        for written in step.events:
            play = apply_to_play(play, read_event(*written))
    return play


def _apply(table: Table, event: Event) -> Table:
    match event:
        case e.PlayEvent():
            dealt = table.dealt or isinstance(event, e.DiceEntered)
            return replace(table, play=apply_to_play(table.play, event), dealt=dealt)
        case e.Undone():
            play = before_last_step(table)
            return replace(table, play=play, steps=table.steps[:-1], dealt=table.dealt and play.round.bets_closed)
        case e.RoundClosed():
            play = replace(table.play, round=Round(), past=_after(table.play.past, event))
            return replace(table, number=table.number + 1, play=play, base=play, steps=(), dealt=False)
        case e.DealerArrived(staff, tablet):
            return replace(table, dealer=Dealer(staff, tablet))
        case e.DealerLeft():
            return replace(table, dealer=None)
        case e.RulesChanged():
            return replace(table, next_rules=event.rules)
    return table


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
        case e.BankAccepted(banker):
            stays = play.past.holder is not None and play.past.holder.patron == banker.patron
            past = replace(play.past, holder=banker, admitted=play.past.admitted if stays else ())
            wagers = tuple(wager for wager in play.round.wagers if wager.seat != banker.seat)
            return replace(play, past=past, round=Round(opened=True, banker=banker, wagers=wagers))
    return replace(play, round=_apply_to_round(play.round, event))


def _apply_to_round(round: Round, event: Event) -> Round:
    match event:
        case e.BankUnclaimed():
            return replace(round, unclaimed=True)
        case e.BankWithdrawn():
            return replace(round, banker=None, banks=())
        case e.StakeSet(number, seat, parts):
            this = (Bank(seat, parts),) if parts else ()
            return replace(round, banks=round.banks[: number - 1] + this + round.banks[number:])
        case e.WagerSet(seat, spot, parts):
            others = [wager for wager in round.wagers if (wager.seat, wager.spot) != (seat, spot)]
            return replace(round, wagers=_in_order([*others, Wager(seat, spot, parts)] if parts else others))
        case e.WagersRepeated(banks, wagers):
            return replace(round, banks=round.banks + banks, wagers=_in_order(round.wagers + wagers))
        case e.BetsClosed():
            return replace(round, bets_closed=True)
        case e.DiceEntered(total):
            return replace(round, dice=total)
        case e.HandEntered(seat, hand) | e.HouseWayShown(seat, hand):
            return replace(round, hands={**round.hands, seat: hand})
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
    banks = tuple(bank for bank in play.past.banks if to or all(p.patron != play.seats[seat] for p in bank.parts))
    past = replace(play.past, wagers=follow(play.past.wagers), banks=banks)
    if not seats:  # the game has broken: the next hand is a first hand, though a person's count stands
        past = replace(past, wagered=None, banks=(), run=past.run and replace(past.run, seat_hands=0))
    return Play(seats, no_backline, replace(play.round, wagers=follow(play.round.wagers)), past)


def _after(past: Past, closed: e.RoundClosed) -> Past:
    admitted = [backliner(w.seat, w.spot, part) for w in closed.wagers if w.spot > 1 for part in w.parts]
    past = replace(
        past,
        banks=closed.banks or past.banks,
        wagers=closed.wagers or past.wagers,
        admitted=tuple(dict.fromkeys([*past.admitted, *admitted])),
        recent_wagers=_recent([total_of(wager.parts) for wager in closed.wagers], past.recent_wagers),
        recent_stakes=_recent([total_of(bank.parts) for bank in closed.banks], past.recent_stakes),
    )
    if isinstance(closed, e.RoundVoided) or closed.banker is None:
        return past
    seat, patron, last = closed.banker.seat, closed.banker.patron, past.run
    run = Run(seat, patron, past.hands_banked(patron) + 1, last.seat_hands + 1 if last and last.seat == seat else 1)
    wagered = {wager.seat for wager in closed.wagers} | {bank.seat for bank in closed.banks if bank.seat}
    return replace(past, run=run, wagered=tuple(sorted(wagered)))


def _recent(new: list[int], old: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys([*new, *old]))[:RECENT_AMOUNTS]
