"""The panel for a hand in play: its steps, its pots so far, and what may be entered."""

from collections.abc import Iterable

from dealerassist.common.money import dollars
from dealerassist.rules.poker.showdown import pot_name
from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.screen.focus import Focus
from dealerassist.screen.poker import amounts, cards
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import Button, Panel, link
from dealerassist.table.commands import Close
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import seating, up_cards
from dealerassist.table.poker.chinese import Chinese
from dealerassist.table.poker.pan import Pan
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.procedure import Procedure


def panel(view: PokerView, game: Procedure) -> Panel:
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
        "offers": [],
        "hint": "Tap a seat to enter its hand.",
    }
    if isinstance(game, Dealt):
        shows["streets"] = game.game.streets
    if isinstance(game, Pot):
        middle = game.middle()
        pots = [(pot_name(n, len(middle.pots)), pot) for n, pot in enumerate(middle.pots)] if middle else []
        shows |= {
            "pots": pots,
            "leaders": game.leaders() if len(game.hand.cards_shown) > 1 else [],
            "owing": _owing(view, game),
            "hint": _pot_hint(game),
            "offers": coming_in(view, view.table.play.missed),
        }
        actions += _pot_actions(view, game)
    elif isinstance(game, Pan):
        shows["hint"] = "Tap a seat to retire it, or to check and price a meld."
    else:
        waiting = cards.next_to_show(game)
        actions += [link("Enter the hands", waiting)] if waiting.seat else []
        actions += [link("Board", cards.board_focus(game))] if game.board_cards else []
    if isinstance(game, Chinese) and game.unclaimed():
        shows["hint"] = f"{game.advice()} A hand that was set as rows is scored as rows."
        shows["offers"] = [_left_unset(view, game, seat) for seat in game.unclaimed()]
    if not view.offer(Close(), "") and not view.offer(c.Award(), ""):
        shows["hint"] = f"{view.why_not(Close())} {shows['hint']}"
    return Panel("hand", view.table.rules.name_of(view.table.game_id), shows | {"actions": actions})


def _pot_hint(game: Pot) -> str:
    if game.takes_no_amounts:
        return "For a ruling, tap each seat that went in, and enter what it shows. The pot is counted already."
    if game.pot_limit:
        return "For the largest bet, or a ruling, tap each seat and enter what it has put in."
    if game.advice():
        return f"For a ruling, tap each seat to enter what it bet in this hand, and shows. {game.advice()}"
    return "For a ruling, tap each seat to enter what it put in and shows."


def coming_in(view: PokerView, seats: Iterable[int]) -> list[Button | None]:
    """For each of these seats that missed the big blind, its way to be dealt in now."""
    game = view.game
    if not isinstance(game, Pot):
        return []
    return [
        view.offer(c.Kill(seat), f"Seat {seat} kills")
        or view.offer(c.PostBlind(seat), f"Seat {seat} posts {dollars(game.big_blind)}")
        for seat in seats
        if seating.owes_the_blind(view.table, seat)
    ]


def _left_unset(view: PokerView, game: Chinese, seat: int) -> Button | None:
    return view.offer(c.Show(seat, game.hand.shown[seat].replace(" / ", " ")), f"Seat {seat} left it unset")


def _owing(view: PokerView, game: Pot) -> list[Button | None]:
    for seat, _, _ in game.due[:1]:
        price = amounts.price_due(game, seat)
        pays = (
            view.offer(c.PayPenalty(seat, price), f"Seat {seat} pays {dollars(price)}")
            if price
            else link(f"Seat {seat} matches", Focus("penalty", seat))
        )
        return [pays, view.offer(c.Fold(seat), f"Seat {seat} drops")]
    return []


def _pot_actions(view: PokerView, game: Pot) -> list[Button | None]:
    variant = game.game
    hand = game.hand
    up = up_cards.next_up(variant, hand) if variant.keeps_up_cards else None
    if not up and hand.shown and up_cards.wild_is_open(variant, hand):
        up = hand.live[0]
    full_table = hand.street + 1 == len(variant.streets) and len(hand.players) >= game.max_players
    deck_may_run_out = full_table and game.street.does("down", "up", "either")
    shared_card = game.board_cards and (hand.board or deck_may_run_out)
    buttons = [
        link("Up cards", Focus("up", up)) if up else None,
        link("Board" if game.game.board else "Shared card", cards.board_focus(game))
        if game.game.board or shared_card
        else None,
        view.offer(c.Redeal(), "Redeal"),
        view.offer(c.NothingFollows(), "Nothing follows") if len(game.hand.cards_shown) > 1 else None,
        link("Other chips", Focus("dead")),
        no_flop(view, game),
    ]
    return [*filter(None, buttons)]


def no_flop(view: PokerView, game: Procedure) -> Button | None:
    """It stays lit once it is tapped, and a second tap takes it back."""
    ended = game.hand.no_flop
    if not isinstance(game, Pot) or game.bill.charges.no_flop_collection is None:
        return None
    label = "No flop" if game.game.board else "No draw"
    return view.offer(c.NoFlop(not ended), label, current=ended, key=f"no-flop:{not ended}")
