"""Applying events to a poker table. Nothing here decides or refuses, so the log alone rebuilds any state."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.rules.poker import pan
from dealerassist.table import closing, events, floor_events
from dealerassist.table.apply import apply_to_base
from dealerassist.table.chips.apply import questioned
from dealerassist.table.event import Event
from dealerassist.table.poker import events as e
from dealerassist.table.poker.blinds import passed_by
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.state import WIN, Forced, LastHand, PokerHand, PokerPlay, PokerTable, UpCard
from dealerassist.table.undo import replay, stepped

_SHOWN_NEXT = (e.CardShown, e.HandShown, e.Folded, e.Redealt, e.HalfHourBegan)


def advance(table: PokerTable, happened: Sequence[Event]) -> PokerTable:
    """The table after the events of one command."""
    for event in happened:
        table = _apply(table, event)
    table = replace(table, **stepped(table, happened, table.base, apply_to_play, _SHOWN_NEXT))
    if (rules := table.next_rules) and not table.keeps_its_rules:
        play = table.play
        if table.game_id not in (rules.game_id, *rules.pot_games) or rules.game_id != table.rules.game_id:
            play = replace(play, choice=None, blinds=())
        return replace(table, rules=rules, next_rules=None, after_this_hand=False, play=play, base=play, steps=())
    return table


def with_event(table: PokerTable, event: Event) -> PokerTable:
    """The table as one more event would leave its play, for a decision to look ahead."""
    return replace(table, play=apply_to_play(table.play, event))


def before_last_step(table: PokerTable) -> PokerPlay:
    return replay(table.base, table.steps[:-1], apply_to_play)


def _apply(table: PokerTable, event: Event) -> PokerTable:
    match event:
        case e.Awarded():
            return replace(with_event(table, event), paid=True)
        case events.PlayEvent():
            after = with_event(table, event)
            is_reopened = table.hand.ruling and not after.hand.ruling
            return replace(after, chips=questioned(after.chips)) if is_reopened else after
        case events.Undone():
            table = replace(table, play=before_last_step(table))
        case closing.RoundClosed():
            charges = table.hand.charges
            play = replace(table.play, hand=PokerHand(), time=table.play.time.after(charges.time if charges else None))
            table = replace(table, play=play, base=play, after_this_hand=False)
        case events.RulesChanged(rules=PokerRules() as rules):
            return replace(table, next_rules=rules, after_this_hand=event.after_this_hand)
        case floor_events.TableClosed():
            empty = PokerPlay(time=table.play.time)
            table = replace(table, play=empty, base=empty, paid=False)
        case e.HalfHourBegan():  # it goes into `base` too, so that no undo takes it back
            return replace(with_event(table, event), base=apply_to_play(table.base, event))
        case e.CarryRestated(_, carried):
            return replace(table, play=replace(table.play, carried=carried), base=replace(table.base, carried=carried))
    return apply_to_base(table, event)


def apply_to_play(play: PokerPlay, event: Event) -> PokerPlay:
    match event:
        case events.PlayerSat(seat, patron):
            return replace(play, seats={**play.seats, seat: patron})
        case events.PlayerLeft(seat):
            return _reseat(play, seat, None)
        case events.PlayerMoved(seat, to):
            return _reseat(play, seat, to)
        case e.ButtonSet(seat):
            last = LastHand(play.seats) if play.last else None
            return replace(play, button=seat, blinds=(), last=last, missed=_with(play.missed, seat, False))
        case e.BlindPosted(seat):
            return replace(play, posting=_with(play.posting, seat, True))
        case e.AwaySet(seat, away):
            return replace(play, away=_with(play.away, seat, away))
        case e.HalfHourBegan(half_hour):
            return replace(play, time=replace(play.time, half_hour=half_hour))
        case e.GameChosen(game):
            return replace(play, choice=game)
        case e.ButtonPassed(seat, blinds, missed, carried):
            play = replace(play, last=_as_last_hand(play), passing=(), posting=())
            return replace(play, button=seat, blinds=blinds, missed=missed, carried=carried)
        case e.HandOpened(game, _, button, players, blinds, forced, collection, dead, legs, charges):
            hand = PokerHand(game, button, players, blinds, forced, collection, legs, dead=dead, charges=charges)
            return replace(play, hand=hand, passing=passed_by(play, blinds))
        case e.Awarded(ruling):
            return replace(play, hand=replace(play.hand, ruling=ruling))
        case e.HandEvent() | floor_events.FeeWaived():
            return replace(play, hand=_apply_to_hand(replace(play.hand, ruling=None), event))
    return play


def _as_last_hand(play: PokerPlay) -> LastHand:
    """In Chinese Poker the button may sit the hand out, and it has a part all the same."""
    hand = play.hand
    on_the_button = {seat: patron for seat, patron in play.seats.items() if seat == hand.button}
    melded = [len(melds.replace("/", " ").split()) for melds in hand.shown.values()]
    somebody_went_out = hand.ruling and (len(hand.live) == 1 or pan.OUT in melded)
    return LastHand(
        players=on_the_button | hand.players,
        big_blind=hand.blinds[-1] if hand.blinds else None,
        to_the_right=hand.game == pan.ID and not somebody_went_out,
    )


def _apply_to_hand(hand: PokerHand, event: Event) -> PokerHand:
    match event:
        case e.StreetDealt(street):
            return replace(hand, street=street)
        case e.CardShown(seat, card, ""):
            return replace(hand, up=(*hand.up, UpCard(seat, card, hand.street)), nothing_follows=False)
        case e.CardShown(_, card, replaces):
            up = tuple(replace(each, card=card) if each.card == replaces else each for each in hand.up)
            return replace(hand, up=up, nothing_follows=False)
        case e.NothingFollows():
            return replace(hand, nothing_follows=True)
        case e.Reinstated(seat):
            return replace(hand, folded=_with(hand.folded, seat, False))
        case e.LegSet(seat, has):
            return replace(hand, legs=_with(hand.legs, seat, has))
        case e.BoardSet(cards):
            return replace(hand, board=cards)
        case e.PutInSet(seat, amount):
            return replace(hand, put_in={s: cents for s, cents in {**hand.put_in, seat: amount}.items() if cents})
        case e.DeadSet(amount):
            return replace(hand, dead=amount)
        case e.PenaltyPaid(seat, amount):
            return replace(hand, penalties=(*hand.penalties, (seat, amount)))
        case e.Folded(seat):
            return replace(hand, folded=(*hand.folded, seat), shown={s: t for s, t in hand.shown.items() if s != seat})
        case e.HandShown(seat, text):
            shown = {s: t for s, t in hand.shown.items() if t != WIN} | {seat: text}
            return replace(hand, shown={s: t for s, t in shown.items() if t}, folded=_with(hand.folded, seat, False))
        case e.PotKilled(seat, amount):
            kept = [each for each in hand.forced if each.seat != seat or each.what == "ante"]
            return replace(hand, forced=(*kept, Forced(seat, "kill", amount)))
        case e.CheckedSet(seat, amount):
            return replace(
                hand, checked=_with(hand.checked, seat, bool(amount)), before_draw=amount or hand.before_draw
            )
        case e.Redealt(forced, folded):
            put_in = {
                seat: cents + sum(f.amount for f in forced if f.seat == seat) for seat, cents in hand.put_in.items()
            }
            excused = tuple((seat, len(hand.paid(seat))) for seat in hand.players if hand.paid(seat))
            fresh = replace(hand, street=0, up=(), board="", shown={}, checked=(), folded=folded, excused=excused)
            return replace(fresh, forced=hand.forced + forced, put_in=put_in, nothing_follows=False)
        case e.NoFlopSet(ended):
            return replace(hand, no_flop=ended)
        case floor_events.FeeWaived(payer, reason) if payer.seat:
            return replace(hand, time_waived={**hand.time_waived, payer.seat: reason})
        case floor_events.FeeWaived(reason=reason):
            return replace(hand, waived=reason)
    return hand


def _with(seats: tuple[int, ...], seat: int, included: bool) -> tuple[int, ...]:
    others = tuple(each for each in seats if each != seat)
    return (*others, seat) if included else others


def _reseat(play: PokerPlay, seat: int, to: int | None) -> PokerPlay:
    def follow(marked: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(filter(None, (to if each == seat else each for each in marked)))

    seats = {s: patron for s, patron in play.seats.items() if s != seat} | ({to: play.seats[seat]} if to else {})
    play = play if seats else replace(play, blinds=(), last=None)
    return replace(
        play,
        seats=seats,
        away=follow(play.away),
        missed=follow(play.missed),
        passing=follow(play.passing),
        posting=follow(play.posting),
    )
