"""The panels of a round that records only its collection: the total action, and then the drop."""

from dealerassist.common.money import dollars
from dealerassist.screen.banked.money import Place
from dealerassist.screen.chip_pad import action_presets
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, tr_as
from dealerassist.screen.view import ENTRY, BankedView, Button, Panel, link
from dealerassist.table.banked import collecting
from dealerassist.table.banked.commands import Collect


def _in_full(view: BankedView) -> Button | None:
    table = view.table
    first = Place(1, min(table.seats, default=None)) if table.rules.house_bank else Place(1)
    return link(tr("Enter in full"), first.focus, tr("this round only"))


def _wagers(view: BankedView) -> list[int]:
    usual = collecting.usual_wagers(view.table)
    typed = (view.focus.wagers or "").split()
    is_whole = len(typed) == len(usual) and all(each.isascii() and each.isdecimal() and len(each) < 3 for each in typed)
    return [*map(int, typed)] if is_whole else usual


def _steppers(view: BankedView, wagers: list[int]) -> list[tuple[str, Button | None, Button]]:
    """For each of the players' fees: what is counted, and a button each for one fewer and one more."""
    rows = []
    for band, (_, fee) in enumerate(collecting.players_bands(view.table.rules)):

        def with_count(count: int, band: int = band) -> Focus:
            return view.focus.but(wagers=" ".join(map(str, [*wagers[:band], count, *wagers[band + 1 :]])))

        fewer = link(tr("Fewer"), with_count(wagers[band] - 1), key=f"fewer:{band}") if wagers[band] else None
        more = link(tr_as("one more", "More"), with_count(wagers[band] + 1), key=f"more:{band}")
        rows.append((f"{wagers[band]} × {dollars(fee)}", fewer, more))
    return rows


def panel(view: BankedView) -> Panel:
    return _drop(view, action) if isinstance(action := view.focus.action, int) else _total(view)


def _total(view: BankedView) -> Panel:
    rules = view.table.rules
    amounts = action_presets(rules.limits, rules.game.seats - 1, (start for start, _ in rules.fees.banker))
    shows = {
        "presets": [link(f"{dollars(cents)}+", Focus(action=cents)) for cents in amounts],
        "switch": link(
            tr("Round figures") if view.focus.keys else tr("Exact"), Focus(keys=None if view.focus.keys else 1)
        ),
    }
    exact = link(tr_as("enter an amount", "Set"), Focus(action=ENTRY, exact=1)) if view.focus.keys else None
    return Panel("action", tr("The total action"), shows, on_entry=exact, second=_in_full(view), keeps_main=False)


def _drop(view: BankedView, action: int) -> Panel:
    wagers = _wagers(view)
    players, bankers_fee = collecting.fees(view.table, action, wagers)
    total = sum(players.elements()) + bankers_fee
    command = Collect(action, at_least=not view.focus.exact, wagers=wagers)
    close = view.offer(
        command,
        tr("No more bets"),
        tr("{amount:dollars} dropped", amount=total),
        key=f"collect:{action}:{total}",
        is_final=True,
    )
    return Panel(
        "drop",
        tr("Action of {amount:dollars} or more", amount=action)
        if command.at_least
        else tr("Action of {amount:dollars}", amount=action),
        {"steppers": _steppers(view, wagers), "bankers_fee": bankers_fee, "total": total},
        main=close,
        second=_in_full(view),
        undo=link(tr("Undo"), Focus(), tr("the total action")),
        line=tr("Drop {amount:dollars}, then call no more bets", amount=total)
        if close
        else tr("That cannot be recorded"),
        detail=tr("That closes the round.") if close else view.why_not(command),
        keeps_main=False,
    )
