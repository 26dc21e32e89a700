"""The panel for a hand in play: its steps, its pots so far, and what may be entered."""

from collections.abc import Iterable

from dealerassist.rules.registry import DEALERS_CHOICE
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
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
    actions: list[Button | None] = [link(tr("Pick the game"), Focus("games"))] if choosing else []
    shows = {
        "streets": [],
        "at": game.hand.street,
        "pots": [],
        "leaders": [],
        "owing": [],
        "offers": [],
        "hint": tr("Tap a seat to enter its hand."),
    }
    if isinstance(game, Dealt):
        shows["streets"] = game.game.streets
    if isinstance(game, Pot):
        middle = game.middle()
        pots = [(_pot_title(n, len(middle.pots)), pot) for n, pot in enumerate(middle.pots)] if middle else []
        shows |= {
            "pots": pots,
            "leaders": game.leaders() if len(game.hand.cards_shown) > 1 else [],
            "owing": _owing(view, game),
            "hint": _pot_hint(game),
            "offers": coming_in(view, view.table.play.missed),
        }
        actions += _pot_actions(view, game)
    elif isinstance(game, Pan):
        shows["hint"] = tr("Tap a seat to retire it, or to check and price a meld.")
    else:
        waiting = cards.next_to_show(game)
        actions += [link(tr("Enter the hands"), waiting)] if waiting.seat else []
        actions += [link(tr("Board"), cards.board_focus(game))] if game.board_cards else []
    if isinstance(game, Chinese) and game.unclaimed():
        shows["hint"] = tr("{advice} A hand that was set as rows is scored as rows.", advice=game.advice())
        shows["offers"] = [_left_unset(view, game, seat) for seat in game.unclaimed()]
    if not view.offer(Close(), "") and not view.offer(c.Award(), ""):
        shows["hint"] = f"{view.why_not(Close())} {shows['hint']}"
    return Panel("hand", words(view.table.rules.shown_name(view.table.game_id)), shows | {"actions": actions})


def _pot_title(number: int, pots: int) -> str:
    if number:
        return tr("Side pot {number}", number=number)
    return tr("Main pot") if pots > 1 else tr("The pot")


def _pot_hint(game: Pot) -> str:
    if game.takes_no_amounts:
        return tr("For a ruling, tap each seat that went in, and enter what it shows. The pot is counted already.")
    if game.pot_limit:
        return tr("For the largest bet, or a ruling, tap each seat and enter what it has put in.")
    if advice := game.advice():
        return tr("For a ruling, tap each seat to enter what it bet in this hand, and shows. {advice}", advice=advice)
    return tr("For a ruling, tap each seat to enter what it put in and shows.")


def coming_in(view: PokerView, seats: Iterable[int]) -> list[Button | None]:
    """For each of these seats that missed the big blind, its way to be dealt in now."""
    game = view.game
    if not isinstance(game, Pot):
        return []
    return [
        view.offer(c.Kill(seat), tr("Seat {seat} kills", seat=seat))
        or view.offer(c.PostBlind(seat), tr("Seat {seat} posts {amount:dollars}", seat=seat, amount=game.big_blind))
        for seat in seats
        if seating.owes_the_blind(view.table, seat)
    ]


def _left_unset(view: PokerView, game: Chinese, seat: int) -> Button | None:
    return view.offer(
        c.Show(seat, game.hand.shown[seat].replace(" / ", " ")), tr("Seat {seat} left it unset", seat=seat)
    )


def _owing(view: PokerView, game: Pot) -> list[Button | None]:
    for seat, _, _ in game.due[:1]:
        price = amounts.price_due(game, seat)
        pays = (
            view.offer(c.PayPenalty(seat, price), tr("Seat {seat} pays {amount:dollars}", seat=seat, amount=price))
            if price
            # Translators: puts in as much as the pot holds.
            else link(tr("Seat {seat} matches", seat=seat), Focus("penalty", seat))
        )
        # Translators: to drop is to fold.
        return [pays, view.offer(c.Fold(seat), tr("Seat {seat} drops", seat=seat))]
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
        link(tr("Up cards"), Focus("up", up)) if up else None,
        link(tr("Board") if game.game.board else tr("Shared card"), cards.board_focus(game))
        if game.game.board or shared_card
        else None,
        view.offer(c.Redeal(), tr("Redeal")),
        # Translators: no card came up after the last queen or king, so none is wild.
        view.offer(c.NothingFollows(), tr("Nothing follows")) if len(game.hand.cards_shown) > 1 else None,
        link(tr("Other chips"), Focus("dead")),
        no_flop(view, game),
    ]
    return [*filter(None, buttons)]


def no_flop(view: PokerView, game: Procedure) -> Button | None:
    """It stays lit once it is tapped, and a second tap takes it back."""
    ended = game.hand.no_flop
    if not isinstance(game, Pot) or game.bill.charges.no_flop_collection is None:
        return None
    # Translators: the hand ended before the flop, or before the draw.
    label = tr("No flop") if game.game.board else tr("No draw")
    return view.offer(c.NoFlop(not ended), label, current=ended, key=f"no-flop:{not ended}")
