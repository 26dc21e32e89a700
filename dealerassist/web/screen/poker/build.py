"""A poker table's screen: the panel for the step and the focus, and the main button."""

from dataclasses import replace

from dealerassist.rules.any_game import DEALERS_CHOICE
from dealerassist.rules.money import dollars
from dealerassist.rules.poker_room.showdown import pot_name
from dealerassist.table import commands as shared
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import ending, showing
from dealerassist.table.poker.chinese import Chinese
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import around
from dealerassist.table.prompt import changed_payments
from dealerassist.web.screen import extras, people
from dealerassist.web.screen.focus import Focus
from dealerassist.web.screen.poker import amounts, cards
from dealerassist.web.screen.poker.felt import felt
from dealerassist.web.screen.poker.view import PokerView
from dealerassist.web.screen.view import DONE, Button, Panel, Screen, link, screen


def build(view: PokerView) -> Screen:
    table, game, prompt = view.table, view.game, view.prompt
    panel, drawing = _chosen(view) or _for_step(view), felt(table, game, view.names)
    if table.hold and prompt.step != "held":
        prompt = replace(prompt, detail=f"On hold: {table.hold}. {prompt.detail}")
    if panel.line:
        wild = f" Wild: {drawing.wild}." if drawing.wild else ""
        prompt = replace(prompt, line=panel.line, detail=f"{drawing.game}.{wild}")
    main = panel.main or (_main(view, game) if game and panel.keeps_main else None)
    street = _next_street(view, game) if isinstance(game, Dealt) and not panel.wide else None
    middle = _board_focus(game) if isinstance(game, Dealt) and game.game.board else Focus()
    return screen(view, prompt, drawing, panel, middle, street, main)


def _close(view: PokerView, game: Procedure) -> Button | None:
    fee = ending.collection(game)
    return view.offer(shared.Close(), "Next hand", f"{dollars(fee)} dropped" if fee else "no collection")


def _main(view: PokerView, game: Procedure) -> Button | None:
    return view.offer(c.Award(), game.awarding) or _close(view, game)


def _next_street(view: PokerView, game: Dealt) -> Button | None:
    """For a dealer who is entering the up cards, it leads straight to the first."""
    following = game.game.streets[game.hand.street + 1 :]
    if not following or game.hand.ruling:
        return None
    entering = following[0].shows and game.hand.up and not showing.short_of_cards(game.game, game.hand)
    return view.offer(
        c.NextStreet(), "Next street", following[0].name, focus=Focus("up", game.hand.live[0]) if entering else Focus()
    )


def _board_focus(game: Procedure) -> Focus:
    return Focus("board", pieces=game.hand.board)


def _chosen(view: PokerView) -> Panel | None:
    """What the dealer opened, if it still makes sense."""
    table, game, seat = view.table, view.game, view.focus.seat
    if seat and (seat > table.seat_count or not table.box):
        return None
    match view.focus.panel:
        case "more":
            return extras.more(
                view,
                view.offer(shared.Close(), "Next hand", "with no result")
                if game and view.offer(c.Award(), "")
                else None,
            )
        case "rounds":
            return extras.last_rounds(view)
        case "misdeal" if game:
            return extras.misdeal(view)
        case "games" if table.rules.game_id == DEALERS_CHOICE and table.box:
            return _games(view)
        case "board" if isinstance(game, Dealt) and game.board_cards:
            return cards.board(view, game)
        case "dead" if isinstance(game, Pot):
            return amounts.dead(view, game)
    if not seat:
        return None
    dealt_in = game and seat in game.hand.players and table.seats.get(seat) in (None, game.hand.players[seat])
    panel = _at_a_seat(view, game, seat) if game and dealt_in and view.focus.panel != "about" else None
    return panel or (_about(view, seat) if seat in table.seats else people.empty_seat(view, seat))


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
    table, game, away = view.table, view.game, seat in view.table.play.away
    moves = [view.offer(shared.Move(seat, to), str(to)) for to in range(1, table.seat_count + 1)]
    sits = view.offer(c.SitOut(seat, not away), "Is back" if away else "Sits out")
    facts = ["The big blind passed while this player was away."] * (seat in table.play.missed)
    shows = {
        "facts": facts
        or [
            "Sitting out."
            if away
            else "Dealt in from the next hand."
            if table.opened and seat not in table.hand.players
            else ""
        ],
        "buttons": [],
        "moves": [*filter(None, moves)],
        "actions": [view.offer(shared.Leave(seat), "Leaves"), sits, view.offer(c.SetButton(seat), "Button")],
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


def _games(view: PokerView) -> Panel:
    rules, chosen = view.table.rules, view.table.play.choice
    names = {rules.name_of(game): game for game in rules.pot_games}
    buttons = [
        link(name, Focus(), current=True) if names[name] == chosen else view.offer(c.ChooseGame(names[name]), name)
        for name in sorted(names)
    ]
    return Panel("games", "The game for this hand", {"buttons": buttons}, keeps_main=False, wide=True)


def _for_step(view: PokerView) -> Panel:
    step, game = view.prompt.step, view.game
    if step in ("closed", "held"):
        return extras.closed(view) if step == "closed" else extras.held(view)
    if game is None:
        choosing = view.table.rules.game_id == DEALERS_CHOICE and view.table.play.ready[1:]
        return replace(extras.last_rounds(view), main=link("Pick the game", Focus("games")) if choosing else None)
    if game.hand.ruling:
        shows = {"ruling": game.hand.ruling, "payments": game.payments(), "changes": changed_payments(view.table)}
        return Panel("awards", "Put it right" if shows["changes"] else "The result", shows)
    if changed_payments(view.table):
        return extras.last_rounds(view)
    return _hand(view, game)


def _hand(view: PokerView, game: Procedure) -> Panel:
    choosing = (
        view.table.rules.game_id == DEALERS_CHOICE and not view.table.opened and not view.table.play.carried.amount
    )
    actions: list[Button | None] = [link("Pick the game", Focus("games"))] if choosing else []
    shows = {
        "streets": [],
        "at": game.hand.street,
        "pots": [],
        "leaders": [],
        "owing": [],
        "hint": "Tap a seat to enter its hand.",
    }
    if isinstance(game, Dealt):
        shows["streets"] = game.game.streets
    if isinstance(game, Pot):
        middle = game.middle()
        pots = [(pot_name(n, len(middle.pots)), pot) for n, pot in enumerate(middle.pots)] if middle else []
        shows |= {
            "pots": pots,
            "leaders": game.leaders() if len(game.hand.shown) > 1 else [],
            "owing": _owing(view, game),
        }
        shows["hint"] = "For a ruling, tap each seat to enter what it put in and shows."
        actions += _pot_actions(view, game)
    elif isinstance(game, Pan):
        shows["hint"] = "Tap a seat to retire it, or to check and price a meld."
    else:
        waiting = cards.next_to_show(game)
        actions += [link("Enter the hands", waiting)] if waiting.seat else []
        actions += [link("Board", _board_focus(game))] if game.board_cards else []
    return Panel("hand", view.table.rules.name_of(view.table.game_id), shows | {"actions": actions})


def _owing(view: PokerView, game: Pot) -> list[Button | None]:
    for seat, _, _ in showing.due(game.game, game.hand)[:1]:
        price = amounts.price_due(game, seat)
        pays = (
            view.offer(c.PayPenalty(seat, price), f"Pays {dollars(price)}")
            if price
            else link("Matches the pot", Focus("penalty", seat))
        )
        return [pays, view.offer(c.Fold(seat), "Drops")]
    return []


def _pot_actions(view: PokerView, game: Pot) -> list[Button | None]:
    short = showing.short_of_cards(game.game, game.hand) if game.game.keeps_up_cards else []
    last_street = game.hand.street + 1 == len(game.game.streets)
    shared_card = game.board_cards and (
        game.hand.board or (last_street and len(game.hand.players) == game.most_players)
    )
    buttons = [
        link("Up cards", Focus("up", _next_up(game, short))) if short else None,
        link("Board" if game.game.board else "Shared card", _board_focus(game))
        if game.game.board or shared_card
        else None,
        view.offer(c.Redeal(), "Redeal"),
        link("Other chips", Focus("dead")),
    ]
    return [*filter(None, buttons)]


def _next_up(game: Pot, short: list[int]) -> int:
    """The deal goes on from the last card entered."""
    last = [each.seat for each in game.hand.up[-1:] if each.street == game.hand.street]
    order = around(game.hand.players, game.hand.button)
    later = order[order.index(last[0]) + 1 :] if last else order
    return next((seat for seat in short if seat in later), short[0])
