"""Deciding what is entered during a hand. Each is given the game with its hand open."""

from collections import Counter

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.cards import JOKER
from dealerassist.rules.poker import hands, pieces
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_seat, require_supervisor
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import events as e
from dealerassist.table.poker import live_ruling, up_cards
from dealerassist.table.poker.apply import with_event
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerHand


def _require_dealt_in(game: Procedure, seat: int) -> None:
    require_seat(game.table, seat)
    if seat not in game.hand.players:
        if seat in game.table.play.missed and seat in game.table.play.ready:
            why = say(
                "Seat {seat} is not dealt in: it missed the big blind, and did not post before the deal.", seat=seat
            )
            raise Refusal("bad-request", why)
        raise Refusal("bad-request", say("Seat {seat} is not dealt in.", seat=seat))


def _require_live(game: Procedure, seat: int) -> None:
    _require_dealt_in(game, seat)
    if seat in game.hand.folded:
        raise out_of_order(say("Seat {seat} is out of this hand.", seat=seat))


def _need(has: object, otherwise: Message) -> None:
    if not has:
        raise Refusal("bad-request", otherwise)


def _require_change(now: object, wanted: object) -> None:
    if now == wanted:
        raise Refusal("no-change", say("That is entered already."))


def street(game: Dealt, command: c.NextStreet) -> list[Event]:
    following = game.hand.street + 1
    if following == len(game.game.streets):
        raise out_of_order(say("The deal has no more streets."))
    return [e.StreetDealt(following, game.game.streets[following].name)]


def card_up(game: Pot, command: c.CardUp) -> list[Event]:
    variant = game.game
    seat = command.seat
    whose = pieces.seat_name(seat)
    _need(variant.keeps_up_cards, say("{game} has no cards that stay face up.", game=game.game.title))
    if command.replaces:
        _require_dealt_in(game, seat)
    else:
        _require_live(game, seat)
    cards = game.read(command.card, whose)
    old = game.read(command.replaces, whose)
    pieces.require_count(cards, whose, 1, 1)
    card = cards[0]
    up = game.hand.up_cards(seat)
    if old and (len(old) > 1 or old[0] not in up):
        raise Refusal("bad-request", say("Seat {seat} has no {card} face up.", seat=seat, card=" ".join(old)))
    _require_change(old, cards)
    shown = e.CardShown(seat, card, "".join(old))
    after = with_event(game.table, shown).hand
    now_up = after.up_cards(seat)
    if len(now_up) > up_cards.most_up(variant, now_up):
        if old:
            raise out_of_order(say("{card} earned seat {seat} an extra card. Undo that first.", card=old[0], seat=seat))
        raise out_of_order(say("Seat {seat} has all of its up cards.", seat=seat))
    game.require_supply(seat, now_up)
    _require_the_right_joker(game, after, seat, card)
    if variant.does("match") and (up_cards.holder(game.hand, card) not in (None, seat) or now_up[0][0] != card[0]):
        raise pieces.impossible(
            whose, say("{card} is not of a rank that is this seat's alone. Bury it, and deal another.", card=card)
        )
    if held := game.hand.cards_shown.get(seat, "").split():
        if card not in held:
            raise pieces.impossible(whose, say("{card} is not in the hand that it has shown.", card=card))
        game.require_extras_earned(seat, held, now_up)
    return [shown, *_in_or_out(game, after)]


def _require_the_right_joker(game: Pot, after: PokerHand, seat: int, card: str) -> None:
    """Where a joker is wild only if it was dealt down, the step that brought it up may tell which it is."""
    variant = game.game
    if not (game.joker_up and hands.is_joker(card)) or variant.does("beat", "match"):
        return
    street = next(each.street for each in after.up if each.card == card)
    on_earlier_streets = sum(each.shows for each in variant.streets[:street])
    ways = up_cards.ways_up(variant)
    # Earlier cards may have been left out, and so may the taps that go on to the next street.
    place = min(max(after.up_cards(seat).index(card), on_earlier_streets), len(ways) - 1)
    if ways[place] == "up" and card != pieces.JOKER_UP:
        why = say(
            "this card is dealt face up, so for a joker enter the joker dealt up (☆, written {card}).",
            card=pieces.JOKER_UP,
        )
        raise pieces.impossible(pieces.seat_name(seat), why)
    if ways[place] == "roll" and card == pieces.JOKER_UP:
        why = say("this card was dealt down, so for a joker enter the joker dealt down ({card}).", card=JOKER)
        raise pieces.impossible(pieces.seat_name(seat), why)


def _in_or_out(game: Pot, after: PokerHand) -> list[Event]:
    """Whom an up card puts out of the hand, and whom a corrected one brings back."""
    was_out = {seat for seat in after.players if up_cards.put_out(game.game, game.hand, seat)}
    is_out = {seat for seat in after.players if up_cards.put_out(game.game, after, seat)}
    back = [seat for seat in after.folded if seat in was_out - is_out and not game.table.has_left(seat)]
    out = [seat for seat in after.live if seat in is_out - was_out]
    all_but_one = len(after.live) + len(back) - 1
    return [*map(e.Reinstated, back), *(e.Folded(seat, "struck-out") for seat in out[:all_but_one])]


def nothing_follows(game: Pot, command: c.NothingFollows) -> list[Event]:
    _need(game.game.follow, say("{game} has no card that is followed.", game=game.game.title))
    _require_change(up_cards.wild_is_open(game.game, game.hand), False)
    return [e.NothingFollows()]


def set_leg(game: Procedure, command: c.SetLeg, context: Context) -> list[Event]:
    if not (isinstance(game, Pot) and game.game.two_legs):
        raise Refusal("bad-request", say("This game has no legs."))
    _require_dealt_in(game, command.seat)
    _require_change(command.seat in game.hand.legs, command.has)
    return [e.LegSet(command.seat, command.has, require_supervisor(game.table, context))]


def board(game: Dealt, command: c.Board) -> list[Event]:
    cards = game.read(command.cards, pieces.THE_BOARD)
    if not game.board_cards:
        raise Refusal("bad-request", say("{game} has no board.", game=game.game.title))
    pieces.require_count(cards, pieces.THE_BOARD, 0, game.board_cards)
    game.require_board_supply(cards)
    _require_change(game.hand.board, " ".join(cards))
    return [e.BoardSet(" ".join(cards))]


def put_in(game: Pot, command: c.PutIn) -> list[Event]:
    _require_dealt_in(game, command.seat)
    if command.amount:
        game.rules.limits.check_chips(command.amount, say("What seat {seat} put in", seat=command.seat))
    if game.takes_no_amounts and command.amount not in (0, game.hand.forced_from(command.seat)):
        why = say("{game} has no bets. The antes and any matched pot are counted already.", game=game.game.title)
        raise Refusal("bad-request", why)
    _require_change(game.hand.put_in.get(command.seat, 0), command.amount)
    return [e.PutInSet(command.seat, command.amount)]


def dead_money(game: Pot, command: c.DeadMoney) -> list[Event]:
    _require_change(game.hand.dead, command.amount)
    return [e.DeadSet(command.amount)]


def penalty(game: Pot, command: c.PayPenalty) -> list[Event]:
    _need(game.game.face_up or game.game.draw_costs, say("{game} has no penalties.", game=game.game.title))
    _require_live(game, command.seat)
    game.rules.limits.check_chips(command.amount, say("A penalty"))
    return [e.PenaltyPaid(command.seat, command.amount)]


def fold(game: Procedure, command: c.Fold) -> list[Event]:
    _require_live(game, command.seat)
    game.require_may_fold(command.seat)
    if len(game.hand.live) == 1:
        raise out_of_order(say("Seat {seat} is the last one left.", seat=command.seat))
    return [e.Folded(command.seat, game.folding_is)]


def show(game: Procedure, command: c.Show) -> list[Event]:
    _require_dealt_in(game, command.seat)
    text, makes = game.show(command.seat, command.hand)
    _require_change(game.hand.shown.get(command.seat, ""), text)
    return [e.HandShown(command.seat, text, makes)]


def kill(game: Pot, command: c.Kill) -> list[Event]:
    _need(game.game.kills, say("{game} has no kills.", game=game.game.title))
    _require_live(game, command.seat)
    if game.hand.street or game.hand.killed:
        raise out_of_order(say("A pot is killed once, before the first betting round."))
    return [e.PotKilled(command.seat, 2 * game.big_blind)]


def checked(game: Pot, command: c.Checked) -> list[Event]:
    _need(game.game.sevens_rule, say("{game} has no rule of sevens.", game=game.game.title))
    _require_dealt_in(game, command.seat)
    if command.amount:
        game.rules.limits.check_chips(command.amount, say("What was put in before the draw"))
    entered = game.hand.before_draw if command.seat in game.hand.checked else 0
    _require_change(entered, command.amount)
    return [e.CheckedSet(command.seat, command.amount)]


def redeal(game: Pot, command: c.Redeal) -> list[Event]:
    variant, hand = game.game, game.hand
    redeals = variant.redeal and (not variant.follow or game.rules.options["no_follow"] == "redeal")
    _need(redeals, say("{game} has no redeal here.", game=game.game.title))
    if any(up_cards.is_followed(variant, each.card) for each in hand.up):
        raise out_of_order(say("The card that is followed has shown, so the hand is played."))
    if any(street.does("draw") for street in variant.streets[1 : hand.street + 1]):
        raise out_of_order(say("The hand has reached the draw, so it is played."))
    has_bet = any(hand.staked(seat) > hand.forced_from(seat) for seat in hand.players)
    if variant.does("draw", "declare") and (has_bet or hand.shown):
        raise out_of_order(say("A bet or a hand has been entered, so the hand is played."))
    out = tuple(seat for seat in hand.players if _misses_the_redeal(game, seat))
    again = [seat for seat in hand.players if seat not in out]
    if len(again) < 2:
        raise out_of_order(say("A redeal needs two of this hand's players."))
    forced = () if variant.losers_match or variant.blinds else game.forced(again, ())
    return [e.Redealt(forced, out)]


def _misses_the_redeal(game: Pot, seat: int) -> bool:
    """Whoever is away is left out, and so is whoever has missed one of this pot's antes."""
    hand = game.hand
    if game.table.has_left(seat) or seat in game.table.play.away:
        return True
    if game.game.follow:
        return seat in hand.folded
    antes = Counter(each.seat for each in hand.forced if each.what == "ante")
    return antes[seat] < max(antes.values(), default=0)


def award(game: Procedure, command: c.Award) -> list[Event]:
    if game.hand.ruling:
        raise Refusal("no-change", say("Nothing has changed since that was worked out."))
    return [e.Awarded(live_ruling.rule(game))]
