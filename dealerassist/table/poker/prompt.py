"""The one line that says what to do now, at a poker table."""

from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.table import closing, events
from dealerassist.table.commands import Context
from dealerassist.table.payouts import seats_in_words
from dealerassist.table.poker import blinds, ending, live_ruling, up_cards
from dealerassist.table.poker import events as e
from dealerassist.table.poker.pot import Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.prompt import Prompt, changed_payments, last_events, waiting_on_the_floor


def prompt(table: PokerTable, context: Context) -> Prompt:
    if waiting := waiting_on_the_floor(table, context):
        return waiting
    if not table.opened and len(table.play.ready) < 2:
        return Prompt("seating", "Seat the players", "Tap an empty seat. A hand needs two.")
    try:
        game = live_ruling.procedure(live_ruling.opened(table))
    except Refusal as refusal:
        if table.game_id == DEALERS_CHOICE:
            return Prompt(
                "game",
                f"Seat {blinds.button(table)} picks the game",
                "It stays for later hands, until another is picked.",
            )
        return Prompt("seating", "Too many players for this game", refusal.detail)
    return _with_last_event(table, game, _plain(game) if table.opened else _fresh(table, game))


def _fresh(table: PokerTable, game: Procedure) -> Prompt:
    line, detail = game.guide()
    if back := [seat for seat in table.play.missed if seat in game.hand.players]:
        kills = isinstance(game, Pot) and game.game.kills
        detail = (
            f"The big blind passed {seats_in_words(back)} while away: they wait for it{', or kill' * kills}. {detail}"
        )
    if table.rules.game_id == DEALERS_CHOICE:
        return Prompt("game", f"{table.rules.name_of(table.game_id)}. {line}", detail)
    return Prompt("deal", line, detail)


def _plain(game: Procedure) -> Prompt:
    hand, changed = game.hand, changed_payments(game.table)
    if hand.ruling:
        seats = seats_in_words(change.seat for change in changed) if changed else ""
        fee = ending.collection(game)
        then = f"Drop {dollars(fee)}, and go on to the next hand." if fee else "Go on to the next hand."
        return Prompt("close", game.verdict(), f"If chips have moved, put {seats} right. {then}" if changed else then)
    if not (hand.shown or hand.put_in or game.table.paid) or (isinstance(game, Pot) and game.due):
        return Prompt("deal", *game.guide())
    leaders = game.leaders() if isinstance(game, Pot) and len(hand.shown) > 1 else []
    best = " · ".join(f"{side.capitalize()}: {seats_in_words(seats)}" for side, seats, *_ in leaders)
    try:
        live_ruling.rule(game)
    except Refusal as refusal:
        if best:
            return Prompt("showdown", best, f"That is of the hands entered. For each pot: {refusal.detail}")
        onward = "A result was given, so it is needed again." if game.table.paid else "Or go on to the next hand."
        return Prompt("showdown", refusal.detail.rstrip("."), onward)
    return Prompt(
        "showdown", f"Tap “{game.awarding}”", "First check that every seat with chips in the hand is entered."
    )


def _with_last_event(table: PokerTable, game: Procedure, plain: Prompt) -> Prompt:
    match next(
        (event for event in reversed(last_events(table)) if not isinstance(event, events.PaymentsChanged)), None
    ):
        case events.Undone(what=what):
            return Prompt(plain.step, plain.line, f"Undone: {what}. {plain.detail}")
        case closing.RoundVoided():
            return Prompt(plain.step, f"Misdeal. {plain.line}", f"Every bet goes back. {plain.detail}")
        case e.Redealt(forced) if isinstance(game, Pot):
            return Prompt(
                plain.step,
                f"{game.game.redeal}: shuffle, and deal again",
                f"{e.forced_in_words(forced) or 'No ante'}. The pot stays.",
            )
        case e.Folded(seat, how) if how != "folded":
            return Prompt(plain.step, f"Seat {seat} {e.GOES_OUT[how]}", f"{plain.line}. {plain.detail}")
        case e.HandShown(seat, _, makes) if makes:
            return Prompt(plain.step, f"Seat {seat}: {makes}", f"{plain.line}.")
        case e.CardShown(seat, card) if isinstance(game, Pot) and (line := _about_a_card(game, seat, card)):
            return Prompt(plain.step, line, f"{plain.line}. {plain.detail}")
    return plain


def _about_a_card(game: Pot, seat: int, card: str) -> str | None:
    variant, hand = game.game, game.hand
    penalty = up_cards.penalty_for(variant, card)
    if game.due:
        return None
    if penalty and penalty.kind.startswith("extra"):
        when = "now" if game.street.repeats else "after the others"
        return f"Seat {seat} gets an extra card {penalty.kind.split()[1]}, {when}"
    if up_cards.follows_next(variant, hand):
        return "The next card up will be wild"
    if hand.up[1:] and hand.up[-2].card[0] == variant.follow and hand.up[-1].card == card:
        return f"Wild now: {up_cards.wild_now(variant, hand)}"
    return None
