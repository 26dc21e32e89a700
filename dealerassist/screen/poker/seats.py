"""What a tap on a seat opens, at a poker table."""

from dealerassist.screen import seating
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
from dealerassist.screen.poker import amounts, cards, hand
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import DONE, Button, Panel, link
from dealerassist.table import commands as shared_commands
from dealerassist.table.poker import commands as c
from dealerassist.table.poker.chinese import Chinese
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure

_BEFORE_THE_DEAL = "before"  # the focus, once the dealer has said that the cards are not out


def panel(view: PokerView, seat: int) -> Panel:
    game = view.game
    if view.alerts.marks(seat) and not view.table.dealing:
        return _about(view, seat)
    about_the_seat = view.focus.panel in ("about", _BEFORE_THE_DEAL)
    if game and seat in game.hand.players and not about_the_seat and (in_the_hand := _at_a_seat(view, game, seat)):
        return in_the_hand
    taken = seat in view.table.seats
    filling_up = not taken and view.table.play.last is None  # for the first hand, which would ask at every seat
    if view.may_be_dealt and view.focus.panel != _BEFORE_THE_DEAL and not filling_up:
        yes = view.offer(c.Deal(), tr("Cards are out"), tr("change the next hand"), focus=Focus("about", seat))
        no = link(tr("Not dealt yet"), Focus(_BEFORE_THE_DEAL, seat), tr("change this hand"))
        return _are_the_cards_out(view, seat, tr("Its blinds and collection go by who was dealt in."), yes, no)
    return _about(view, seat) if taken else seating.empty_seat(view, seat)


def _are_the_cards_out(view: PokerView, seat: int, why: str, yes: Button | None, no: Button | None) -> Panel:
    """A hand's players are those dealt in when it began, and its blinds and collection go by them."""
    shows = {"facts": [tr("Has this hand been dealt?"), why], "buttons": [yes, no], "actions": []}
    return Panel("choices", view.seat_title(seat), shows, _main(view, seat), seat=seat)


def _leaving(view: PokerView, seat: int) -> Panel:
    yes = view.offer(c.LeaveHand(seat), tr("Cards are out"), tr("folds, and leaves"))
    no = view.offer(shared_commands.Leave(seat), tr("Not dealt yet"), tr("leaves"))
    return _are_the_cards_out(view, seat, tr("If so, this player counts for its blinds and collection."), yes, no)


def _main(view: PokerView, seat: int) -> Button:
    game = view.game
    banks = isinstance(game, Dealt) and seat == game.hand.button
    enters = game and not isinstance(game, Pot | Pan) and seat in game.hand.players and not banks
    return link(tr("Enter the hand"), Focus("hand", seat)) if enters else DONE


def _at_a_seat(view: PokerView, game: Procedure, seat: int) -> Panel | None:
    match view.focus.panel, game:
        case "hand", Dealt():
            return cards.hand(view, game, seat)
        case "hand", Chinese():
            return cards.set_hand(view, game, seat)
        case "hand", Pan():
            return cards.meld(view, game, seat)
        case "up", Pot():
            return cards.up_card(view, game, seat)
        case "leaves", Pot() if view.may_be_dealt:
            return _leaving(view, seat)
        case "penalty", Pot():
            return amounts.penalty(view, game, seat)
        case "checked", Pot():
            return amounts.checked(view, game, seat)
        case _, Pot():
            return amounts.put_in(view, game, seat)
        case _, Pan():
            return _melds(view, game, seat)
    return None


def _about(view: PokerView, seat: int) -> Panel:
    table = view.table
    game = view.game
    away = seat in table.play.away
    to_others = [shared_commands.Move(seat, to) for to in range(1, table.seat_count + 1) if to not in table.seats]
    moves = [*filter(None, (view.offer(move, str(move.to)) for move in to_others))]
    leaves = view.offer(shared_commands.Leave(seat), tr("Leaves"))
    sits = view.offer(c.SitOut(seat, not away), tr("Is back") if away else tr("Sits out"))
    has_leg = bool(game and seat in game.hand.legs)
    leg = view.offer(c.SetLeg(seat, not has_leg), tr("Has no leg") if has_leg else tr("Has a leg"))
    facts = {
        tr("Sitting out."): away,
        tr("Not in this hand."): game and (seat not in game.hand.players or game.table.has_left(seat)),
        tr("The big blind passed while this player was away."): seat in (*table.play.missed, *table.play.passing),
    }
    if not leaves:
        missing = view.why_not(shared_commands.Leave(seat))
    else:
        missing = view.why_not(to_others[0]) if to_others and not moves else ""
    shows = {
        "facts": [*(fact for fact, holds in facts.items() if holds), *filter(None, [missing])],
        "buttons": [*filter(None, [leg, *hand.coming_in(view, [seat])])],
        "moves": moves,
        "actions": [leaves, sits, view.offer(c.SetButton(seat), tr("Button"))],
    }
    return Panel("about", view.seat_title(seat), shows, _main(view, seat), seat=seat)


def _melds(view: PokerView, game: Pan, seat: int) -> Panel:
    melds = [
        (meld, game.price(meld, seat), link(tr("Add or change"), Focus("hand", seat, part=number, pieces=meld)))
        for number, meld in enumerate(game.melds(seat), 1)
    ]
    has_left = game.table.has_left(seat)
    room = seat in game.hand.live and game.melded(seat) <= 8 and game.out is None and not has_left
    retires = view.offer(c.Fold(seat), tr("Retires"))
    shows = {
        "melds": melds,
        "why": "" if retires or melds else view.why_not(c.Fold(seat)),
        "actions": [retires, link(tr("Seat…"), Focus("about", seat))],
    }
    main = link(tr("New meld"), Focus("hand", seat)) if room else DONE
    return Panel("melds", view.player_title(seat), shows, main, seat=seat)
