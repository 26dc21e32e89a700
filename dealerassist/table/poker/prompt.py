"""The one line that says what to do now, at a poker table."""

from dealerassist.common.messages import AS_WRITTEN, Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table import closing, events
from dealerassist.table.chips.prompt import just_told
from dealerassist.table.commands import Context
from dealerassist.table.poker import blinds, ending, live_ruling, up_cards
from dealerassist.table.poker import events as e
from dealerassist.table.poker.chips import COLLECTION, result_is_an_order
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
    waiting_on_the_floor,
)


def prompt(table: PokerTable, context: Context) -> Prompt:
    if waiting := waiting_on_the_floor(table, context):
        return waiting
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
    return _with_last_event(table, game, _plain(game) if table.opened else _fresh(table, game))


def _fresh(table: PokerTable, game: Procedure) -> Prompt:
    guide = game.guide()
    detail = sentences(*_dealt_out(table, game), guide.detail)
    if table.rules.game_id == DEALERS_CHOICE:
        return Prompt("game", say("{game}. {line}", game=table.rules.name_of(table.game_id), line=guide.line), detail)
    return Prompt("deal", guide.line, detail)


def _dealt_out(table: PokerTable, game: Procedure) -> list[Message]:
    """Who is at the table, and gets no cards this hand."""
    lineup = blinds.lineup(table)
    way_in = say("kill") if isinstance(game, Pot) and game.game.kills else say("post")
    said = []
    if seats := [seat for seat in lineup.wait_for_button if seat not in table.play.missed]:
        said.append(say("Deal {seats:seats} out until the button has passed.", seats=seats))
    if seats := sorted(seat for seat in table.play.missed if seat in lineup.wait_for_button + lineup.wait_for_blind):
        if not lineup.wait_for_blind:
            way_in = say("{way_in} once the button has passed", way_in=way_in)
        said.append(
            say(
                "The big blind passed {seats:seats} while away: they wait for it, or {way_in}.",
                seats=seats,
                way_in=way_in,
            )
        )
    return said


def _drop_and_go_on(game: Procedure) -> Message:
    tally = game.table.chips.of_round(game.table.number).get(COLLECTION)
    fee = ending.collection(game)
    if not fee or (tally and (tally.to_move or not tally.assumed)):
        return say("Then go on to the next hand.")
    if tally and tally.questioned:
        return say("Drop {amount:dollars} only if that was not done, and go on to the next hand.", amount=fee)
    return say("Drop {amount:dollars}, and go on to the next hand.", amount=fee)


def _plain(game: Procedure) -> Prompt:
    hand = game.hand
    if hand.ruling:
        then = _drop_and_go_on(game)
        if game.table.chips.to_put_right and not result_is_an_order(game):
            return Prompt("close", say("The result has changed: put the chips right"), then)
        if not result_is_an_order(game):
            return Prompt("close", say("The result stands: do not settle it twice"), then)
        return Prompt("close", game.verdict(), then)
    if not (hand.shown or hand.put_in or game.table.paid) or (isinstance(game, Pot) and game.due):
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
    return Prompt("showdown", say("Tap “{button}”", button=game.awarding), sentences(game.advice(), check))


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
        case closing.RoundVoided():
            line = say("Misdeal. {line}", line=plain.line)
            return Prompt(plain.step, line, sentences(say("Every bet goes back."), plain.detail))
        case e.Redealt(forced) if isinstance(game, Pot):
            line = say("{reason}: shuffle, and deal again", reason=game.game.redeal)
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


def _about_a_card(game: Pot, seat: int, card: str) -> Message | None:
    variant, hand = game.game, game.hand
    if game.due:
        return None
    penalty = up_cards.penalty_for(variant, card)
    if penalty and penalty.kind.startswith("extra"):
        when = say("now") if game.street.repeats else say("after the others")
        if penalty.kind == "extra up":
            return say("Seat {seat} gets an extra card up, {when}", seat=seat, when=when)
        return say("Seat {seat} gets an extra card down, {when}", seat=seat, when=when)
    if up_cards.awaits_follower(variant, hand):
        if up_cards.shows_no_more(variant, hand):
            return say("Enter the card that came up next, if one did")
        return say("The next card up will be wild")
    if up_cards.is_followed(variant, hand.up[-1].card):
        return say("That is the last card up. Wild now: {wild}", wild=up_cards.wild_now(variant, hand))
    if len(hand.up) > 1 and hand.up[-2].card[0] == variant.follow and hand.up[-1].card == card:
        return say("Wild now: {wild}", wild=up_cards.wild_now(variant, hand))
    return None
