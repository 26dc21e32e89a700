"""The chip pad at a poker table: what a seat put in, a penalty, and the pot's other chips."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from dealerassist.common.money import dollars
from dealerassist.rules.poker.showdown import SIDE_POT
from dealerassist.screen import chip_pad
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, tr_as, words
from dealerassist.screen.poker import cards
from dealerassist.screen.poker.view import PokerView
from dealerassist.screen.view import DONE, ENTRY, Button, Panel, link
from dealerassist.table.commands import Command, Leave
from dealerassist.table.poker import commands as c
from dealerassist.table.poker.pot import Pot
from dealerassist.table.poker.state import WIN


def _pad(
    view: PokerView,
    title: str,
    whose: str,
    command: Callable[[int], Command],
    now: int,
    likely: Iterable[int],
    onward: Focus,
    tabs: list[Button | None],
    actions: list[Button | None],
) -> Panel:
    """`likely` amounts come before the multiples of the bet."""
    limits = view.table.rules.limits
    focus = view.focus
    usual = (limits.min * times for times in (1, 2, 3, 4, 5, 6, 8, 10))
    presets = sorted([*dict.fromkeys(filter(None, [*likely, *usual]))][: chip_pad.POKER_PRESETS])
    # Any amount will do to ask with, if it is above both the one entered and an ante.
    above = max(now, view.table.rules.options.get("ante") or limits.chip)
    sample = command(above + limits.chip - above % limits.chip)
    keyed = view.offer(sample, tr_as("enter an amount", "Set"), focus=onward, about=tr("for {where}", where=title))
    shows = {
        "tabs": tabs,
        "whose": whose,
        "now": now,
        "presets": [(cents, view.offer(command(cents), dollars(cents), focus=onward)) for cents in presets],
        "chips": chip_pad.chips(limits.chip),
        "switch": link(tr("Chips") if focus.keys else "123", focus.but(keys=None if focus.keys else 1), style="switch"),
        "barred": None if keyed else view.why_not(sample),
        "actions": actions,
    }
    return Panel(
        "pad",
        title,
        shows,
        main=DONE,
        on_entry=keyed and replace(keyed, body=keyed.body | {"amount": ENTRY}),
        seat=focus.seat,
    )


def put_in(view: PokerView, game: Pot, seat: int) -> Panel:
    hand = game.hand
    here = Focus(seat=seat)
    up_card = game.game.keeps_up_cards and (seat in hand.live or hand.up_cards(seat))
    folded_and_left = seat in hand.folded and game.table.has_left(seat)
    tabs = [
        # Translators: the player shows their cards.
        None if folded_and_left else link(tr("Shows"), cards.hand_focus(game, seat)),
        view.offer(c.Fold(seat), tr("Folds")),
        None if folded_and_left else _wins(view, game, seat),
        *([link(tr("Up card"), Focus("up", seat))] if up_card else []),
    ]
    pays = (game.game.face_up or game.game.draw_costs) and view.offer(c.PayPenalty(seat, game.rules.limits.chip), "")
    # Translators: to kill is to put up twice the big blind, which doubles the limits.
    special = view.offer(c.Kill(seat), tr("Kills")) or (
        link(tr_as("the player pays a penalty", "Pays"), Focus("penalty", seat)) if pays else None
    )
    actions = [
        # Translators: Button gives this seat the dealer button.
        view.offer(c.PutIn(seat, 0), tr("Remove"), focus=here) or view.offer(c.SetButton(seat), tr("Button")),
        # Translators: the player did not bet.
        *([link(tr("Checked"), Focus("checked", seat))] if game.game.sevens_rule else []),
        *([special] if special else []),
        _leaves(view, game, seat),
        link(tr("Seat…"), Focus("about", seat)),
    ]
    limit = game.pot_limit if seat in hand.live else None
    likely = [*([limit.largest(seat).in_all] if limit else []), *reversed(hand.put_in.values())]
    now = hand.put_in.get(seat, 0)
    title = view.player_title(seat)
    pad = _pad(view, title, tr("In all"), lambda cents: c.PutIn(seat, cents), now, likely, here, tabs, actions)
    if not limit or game.due:
        return pad
    most = limit.largest(seat).in_all
    detail = tr("The most is {most:dollars} in all for the hand, by the amounts entered so far.", most=most)
    return replace(pad, line=words(limit.for_seat(seat)), detail=detail)


def _wins(view: PokerView, game: Pot, seat: int) -> Button | None:
    """With a player all in for less, it gives this seat only the pot that is above them."""
    if game.has_a_side_pot_alone(seat):
        return view.offer(c.Show(seat, SIDE_POT), tr("Wins"), tr("side pot only"))
    return view.offer(c.Show(seat, WIN), tr("Wins"), tr("unseen"))


def _leaves(view: PokerView, game: Pot, seat: int) -> Button | None:
    if game.table.has_left(seat):
        return None
    return link(tr("Leaves"), Focus("leaves", seat)) if view.may_be_dealt else view.offer(Leave(seat), tr("Leaves"))


def price_due(game: Pot, seat: int) -> int:
    """Of the seat's next penalty or draw. 0 where it is as much as the pot."""
    draws = (chips * game.rules.limits.chip for chips in game.game.draw_costs[len(game.hand.paid(seat)) :])
    return [*(each.cents or 0 for each in game.due if each.seat == seat), *draws, 0][0]


def penalty(view: PokerView, game: Pot, seat: int) -> Panel:
    title = tr("Seat {seat} pays the pot", seat=seat)
    likely = [price_due(game, seat), game.dead + sum(map(game.hand.staked, game.hand.players))]
    # Translators: to drop is to fold.
    actions = [view.offer(c.Fold(seat), tr("Drops instead"))]
    return _pad(view, title, tr("This time"), lambda cents: c.PayPenalty(seat, cents), 0, likely, Focus(), [], actions)


def checked(view: PokerView, game: Pot, seat: int) -> Panel:
    now = game.hand.before_draw if seat in game.hand.checked else 0
    here = Focus(seat=seat)
    title = tr("Seat {seat} checked after the draw", seat=seat)
    actions = [view.offer(c.Checked(seat, 0), tr("Did not check"), focus=here)]
    likely = [game.hand.before_draw]
    # Translators: what the player had put in before the draw.
    return _pad(view, title, tr("In before it"), lambda cents: c.Checked(seat, cents), now, likely, here, [], actions)


def dead(view: PokerView, game: Pot) -> Panel:
    actions = [view.offer(c.DeadMoney(0), tr("Remove"))]
    return _pad(
        view, tr("Other chips in the main pot"), tr("In all"), c.DeadMoney, game.hand.dead, [], Focus(), [], actions
    )
