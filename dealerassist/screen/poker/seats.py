"""What a tap on a seat opens, at a poker table."""

from dealerassist.screen import seating
from dealerassist.screen.focus import Focus
from dealerassist.screen.poker import amounts, cards
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import DONE, Panel, link
from dealerassist.table import commands as shared_commands
from dealerassist.table.poker import commands as c
from dealerassist.table.poker.chinese import Chinese
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure


def panel(view: PokerView, seat: int) -> Panel:
    table = view.table
    game = view.game
    dealt_in = game and seat in game.hand.players and table.seats.get(seat) in (None, game.hand.players[seat])
    in_the_hand = _at_a_seat(view, game, seat) if game and dealt_in and view.focus.panel != "about" else None
    return in_the_hand or (_about(view, seat) if seat in table.seats else seating.empty_seat(view, seat))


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
    away = seat in view.table.play.away
    moves = [view.offer(shared_commands.Move(seat, to), str(to)) for to in range(1, table.seat_count + 1)]
    sits = view.offer(c.SitOut(seat, not away), "Is back" if away else "Sits out")
    has_leg = bool(game and seat in game.hand.legs)
    leg = view.offer(c.SetLeg(seat, not has_leg), "Has no leg" if has_leg else "Has a leg")
    facts = {
        "Sitting out.": away,
        "Not in this hand.": table.opened and seat not in table.hand.players,
        "The big blind passed while this player was away.": seat in table.play.missed,
    }
    shows = {
        "facts": [fact for fact, holds in facts.items() if holds],
        "buttons": [*filter(None, [leg])],
        "moves": [*filter(None, moves)],
        "actions": [view.offer(shared_commands.Leave(seat), "Leaves"), sits, view.offer(c.SetButton(seat), "Button")],
    }
    banks = isinstance(game, Dealt) and seat == game.hand.button
    enters = game and not isinstance(game, Pot | Pan) and seat in game.hand.players and not banks
    return Panel(
        "about",
        view.seat_title(seat),
        shows,
        link("Enter the hand", Focus("hand", seat)) if enters else DONE,
        seat=seat,
    )


def _melds(view: PokerView, game: Pan, seat: int) -> Panel:
    melds = [
        (meld, game.price(meld, seat), link("Add or change", Focus("hand", seat, part=number, pieces=meld)))
        for number, meld in enumerate(game.melds(seat), 1)
    ]
    room = seat in game.hand.live and game.melded(seat) <= 8 and game.out is None
    shows = {"melds": melds, "actions": [view.offer(c.Fold(seat), "Retires"), link("Seat…", Focus("about", seat))]}
    return Panel(
        "melds", view.seat_title(seat), shows, link("New meld", Focus("hand", seat)) if room else DONE, seat=seat
    )
