"""The one line that says what to do now, at a poker table."""

from dealerassist.common.messages import AS_WRITTEN, Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table import closing, events
from dealerassist.table.chips.prompt import just_told
from dealerassist.table.commands import Context
from dealerassist.table.poker import blinds, fee_wording, live_ruling, up_cards
from dealerassist.table.poker import events as e
from dealerassist.table.poker.chips import result_is_an_order
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Leader, Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.prompt import (
    Prompt,
    as_sentence,
    headline,
    last_events,
    last_mentioned,
    sentences,
    stopped_by,
    waiting_on_the_floor,
)
from dealerassist.table.seat_alerts import seat_alerts


def prompt(table: PokerTable, context: Context) -> Prompt:
    if waiting := waiting_on_the_floor(table, context):
        return waiting
    if table.lacks_a_jackpot_box:
        return Prompt("jackpot-box", say("Put a jackpot box on"), say("It takes the box's number and a supervisor."))
    if not table.opened and len(table.play.ready) < 2:
        return Prompt("seating", say("Seat the players"), say("Tap an empty seat. A hand needs two."))
    try:
        game = live_ruling.procedure(live_ruling.opened(table))
    except Refusal as refusal:
        if table.game_id == DEALERS_CHOICE:
            return Prompt(
                "game",
                say("Seat {seat} picks the game", seat=blinds.button(table)),
                say("It stays for later hands, until another is picked."),
            )
        return Prompt("seating", say("Too many players for this game"), AS_WRITTEN(text=refusal.message))
    if not table.opened:
        fresh = _fresh(table, game)
        try:
            seat_alerts(table.seats, context.facts).require_none(game.hand.players)
        except Refusal as refusal:
            return stopped_by(refusal, fresh.step)
        return _with_last_event(table, game, fresh)
    said = _with_last_event(table, game, _plain(game))
    time = fee_wording.take_time(game)
    if time and any(isinstance(event, e.HalfHourBegan) for event in last_events(table)):  # so it has just fallen due
        said = _led_by(time, said)
    return Prompt(said.step, said.line, sentences(said.detail, *_reminders(game)))


def _reminders(game: Procedure) -> list[Message | None]:
    """What stays in the prompt for the whole of an open hand."""
    limit = game.pot_limit if isinstance(game, Pot) and game.hand.ruling else None
    over = [as_sentence(limit.for_seat(seat)) for seat in limit.seats_over] if limit else []
    return [*over, fee_wording.time_reminder(game), fee_wording.time_waived(game), fee_wording.button_pays(game)]


def _fresh(table: PokerTable, game: Procedure) -> Prompt:
    guide = game.guide()
    detail = sentences(*_dealt_out(table, game), guide.detail, fee_wording.button_pays(game))
    fresh = Prompt("deal", guide.line, detail)
    if table.rules.game_id == DEALERS_CHOICE:
        fresh = Prompt(
            "game", say("{game}. {line}", game=table.rules.shown_name(table.game_id), line=guide.line), detail
        )
    time = fee_wording.take_time(game)
    return _led_by(time, fresh) if time else fresh


def _dealt_out(table: PokerTable, game: Procedure) -> list[Message]:
    """Who is at the table, and gets no cards this hand."""
    lineup = blinds.lineup(table)
    kills = isinstance(game, Pot) and game.game.kills
    said = []
    if seats := [seat for seat in lineup.wait_for_button if seat not in table.play.missed]:
        said.append(say("Deal {seats:seats} out until the button has passed.", seats=seats))
    if seats := sorted(seat for seat in table.play.missed if seat in lineup.wait_for_button + lineup.wait_for_blind):
        said.append(_missed_the_blind(seats, kills, may_come_in_now=bool(lineup.wait_for_blind)))
    return said


def _missed_the_blind(seats: list[int], kills: bool, may_come_in_now: bool) -> Message:
    if kills and may_come_in_now:
        # Translators: to kill is to put up twice the big blind, which doubles the limits.
        return say("The big blind passed {seats:seats} while away: they wait for it, or kill.", seats=seats)
    if may_come_in_now:
        # Translators: to post is to put up the big blind.
        return say("The big blind passed {seats:seats} while away: they wait for it, or post.", seats=seats)
    if kills:
        return say(
            "The big blind passed {seats:seats} while away: they wait for it, or kill once the button has passed.",
            seats=seats,
        )
    return say(
        "The big blind passed {seats:seats} while away: they wait for it, or post once the button has passed.",
        seats=seats,
    )


def _plain(game: Procedure) -> Prompt:
    hand = game.hand
    if hand.ruling:
        then = fee_wording.after_the_result(game)
        if game.table.chips.to_put_right and not result_is_an_order(game):
            return Prompt("close", say("The result has changed: put the chips right"), then)
        if not result_is_an_order(game):
            return Prompt("close", say("The result stands: do not settle it twice"), then)
        return Prompt("close", game.verdict(), then)
    nothing_to_rule_on = not (hand.shown or hand.put_in or game.table.paid)
    if hand.no_flop and nothing_to_rule_on:
        fee = say("It ended early, so its collection is {amount:dollars}.", amount=game.bill.hand_fee)
        return Prompt("deal", say("Push the pot, and go on to the next hand"), fee)
    if nothing_to_rule_on or (isinstance(game, Pot) and game.due):
        guide = game.guide()
        return Prompt("deal", guide.line, guide.detail)
    try:
        live_ruling.rule(game)
    except Refusal as refusal:
        return _still_to_enter(game, refusal)
    if isinstance(game, Pot) and game.takes_no_amounts:
        check = say("First check that every seat that went in has its hand entered.")
    else:
        check = say("First check that every seat with chips in the hand is entered.")
    again = say("It will say what has to move.") if game.table.paid and not game.table.chips.to_put_right else None
    return Prompt("showdown", say("Tap “{button}”", button=game.awarding), sentences(game.advice(), check, again))


def _still_to_enter(game: Procedure, refusal: Refusal) -> Prompt:
    """At a showdown that cannot be ruled yet, for the reason that the refusal gives."""
    leaders = game.leaders() if isinstance(game, Pot) and len(game.hand.cards_shown) > 1 else []
    if leaders:
        line = say("{leaders:dots}", leaders=[_leading(each) for each in leaders])
        return Prompt("showdown", line, say("That is by the hands entered so far. {why}", why=refusal.message))
    if game.table.paid:
        return Prompt("showdown", headline(refusal.message), say("A result was given, so it is needed again."))
    return Prompt("showdown", headline(refusal.message), game.advice() or say("Or go on to the next hand."))


def _leading(leader: Leader) -> Message:
    if leader.side == "high":
        return say("High: {seats:seats}", seats=leader.seats)
    return say("Low: {seats:seats}", seats=leader.seats)


def _with_last_event(table: PokerTable, game: Procedure, plain: Prompt) -> Prompt:
    match last_mentioned(table):
        case events.Undone(what=what):
            return Prompt(plain.step, plain.line, sentences(say("Undone: {what}.", what=what), plain.detail))
        case closing.RoundVoided() as misdeal:
            line = say("Misdeal. {line}", line=plain.line)
            time = fee_wording.time_after_a_misdeal(misdeal)
            return Prompt(
                plain.step,
                line,
                sentences(say("Every bet goes back."), time, plain.detail, fee_wording.button_after_a_misdeal(game)),
            )
        case e.Redealt(forced) if isinstance(game, Pot):
            line = say("{reason}: shuffle, and deal again", reason=game.game.says(game.game.redeal))
            antes = e.forced_in_words(forced) if forced else say("No ante.")
            if forced and not just_told(last_events(table)):
                antes = say("The antes are in already.")
            return Prompt(plain.step, line, sentences(antes, say("The pot stays.")))
        case e.HandShown(seat, _, makes) if makes and not _is_told_elsewhere(game, seat):
            detail = sentences(game.advice(), as_sentence(plain.line))
            return Prompt(plain.step, say("Seat {seat}: {hand}", seat=seat, hand=makes), detail)
        case e.Folded(seat, "retired"):
            return _led_by(say("Seat {seat} retires", seat=seat), plain)
        case e.Folded(seat, "struck-out") if isinstance(game, Pot) and up_cards.ran_out(game.game, game.hand, seat):
            return Prompt(
                plain.step, say("Seat {seat} has no cards left, and is out", seat=seat), as_sentence(plain.line)
            )
        case e.Folded(seat, "struck-out"):
            return _led_by(say("Seat {seat} is struck out", seat=seat), plain)
        case e.CardShown(seat, card) if isinstance(game, Pot) and (about := _about_a_card(game, seat, card)):
            return _led_by(about, plain)
    return plain


def _is_told_elsewhere(game: Procedure, seat: int) -> bool:
    """What a meld collects is an order only the first time. After that, it is among the chips to put right."""
    return isinstance(game, Pan) and game.owner(seat).party not in just_told(last_events(game.table))


def _led_by(line: Message, plain: Prompt) -> Prompt:
    """The plain prompt moves down into the detail."""
    return Prompt(plain.step, line, sentences(as_sentence(plain.line), plain.detail))


def _extra_card(seat: int, is_up: bool, at_once: bool) -> Message:
    if is_up and at_once:
        return say("Seat {seat} gets an extra card up, now", seat=seat)
    if is_up:
        return say("Seat {seat} gets an extra card up, after the others", seat=seat)
    if at_once:
        return say("Seat {seat} gets an extra card down, now", seat=seat)
    return say("Seat {seat} gets an extra card down, after the others", seat=seat)


def _about_a_card(game: Pot, seat: int, card: str) -> Message | None:
    variant, hand = game.game, game.hand
    if game.due:
        return None
    penalty = up_cards.penalty_for(variant, card)
    if penalty and penalty.kind.startswith("extra"):
        return _extra_card(seat, is_up=penalty.kind == "extra up", at_once=game.street.repeats)
    if up_cards.awaits_follower(variant, hand):
        if up_cards.shows_no_more(variant, hand):
            return say("Enter the card that came up next, if one did")
        return say("The next card up will be wild")
    if up_cards.is_followed(variant, hand.up[-1].card):
        return say("That is the last card up. Wild now: {wild}", wild=up_cards.wild_now(variant, hand))
    if len(hand.up) > 1 and hand.up[-2].card[0] == variant.follow and hand.up[-1].card == card:
        return say("Wild now: {wild}", wild=up_cards.wild_now(variant, hand))
    return None
