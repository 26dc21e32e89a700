"""The panels for wagers and stakes: the chip pad, and a pool's partners."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.money import dollars
from dealerassist.rules.banked.bets import BETS, name_of
from dealerassist.screen.chip_pad import FEWER_PRESETS, PRESETS, bonus_presets, chips, stake_presets, wager_presets
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import in_english, tr, tr_as, words
from dealerassist.screen.view import DONE, ENTRY, BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.betting import MAX_BANKS, MAX_PARTNERS
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import Part, Parts, total_of


@dataclass(frozen=True, slots=True)
class Place:
    """Where money goes: a spot on a seat, or with no seat a bank."""

    number: int
    seat: int | None = None
    side: str | None = None  # of the coup, where the dealer has chosen one

    @property
    def focus(self) -> Focus:
        if self.seat:
            return Focus("money", self.seat, spot=self.number, side=self.side)
        return Focus("money", bank=self.number)

    @property
    def label(self) -> str:
        if not self.seat:
            return tr("Bank {number}", number=self.number)
        if self.number == 1:
            return tr("Seat")
        # Translators: short for backline, a wager behind the seated player's.
        return tr("Back {number}", number=self.number - 1)

    def parts(self, table: BankedTable) -> Parts:
        return table.round.wager(self.seat, self.number) if self.seat else table.round.stake(self.number)

    def command(self, parts: Parts) -> c.Command:
        return c.Bet(self.seat, self.number, parts, self.side) if self.seat else c.Stake(self.number, parts)


def place_of(focus: Focus) -> Place:
    return Place(focus.spot or 1, focus.seat, focus.side) if focus.seat else Place(focus.bank or 1)


def panel(view: BankedView, place: Place) -> Panel | None:
    parts = place.parts(view.table)
    focus = view.focus
    if place.seat and focus.bet and (pad := _bonus_pad(view, place, focus.bet)):
        return pad
    if place.seat and not parts and not place.side:
        place = replace(place, side=_last_side(view.table, place))
    if len(parts) > 1 and not focus.part:
        return _pool(view, place, parts)
    index = min((focus.part or 1) - 1, len(parts))
    patron = focus.patron or (parts[index].patron if index < len(parts) else None)

    def command(amount: int) -> c.Command:
        return place.command((*parts[:index], Part(patron, amount), *parts[index + 1 :]))

    def offer(amount: int, label: str) -> Button | None:
        is_a_pool = max(len(parts), index + 1) > 1  # which stays open. No other pad follows by itself
        about = _about(view.table, place, parts[index : index + 1])
        return view.offer(
            command(amount), label, focus=place.focus if is_a_pool else Focus(), about=about, key=in_english(label)
        )

    limits = view.table.rules.limits
    bets = _bets(view, place, None)
    presets = wager_presets(limits, FEWER_PRESETS if bets else PRESETS) if place.seat else stake_presets(limits)

    trial = total_of(parts) + limits.chip
    keyed = offer(trial, tr_as("enter an amount", "Set"))
    if keyed is None and not parts and place.number == 1 and not (place.seat and view.table.game.sides):
        return None
    here = place.focus.but(part=focus.part, patron=focus.patron)
    shows = {
        "tabs": _tabs(view, place),
        "bets": bets,
        "whose": view.name(patron) if patron or place.number > 1 else "",
        "now": parts[index].amount if index < len(parts) else None,
        "presets": [(cents, offer(cents, dollars(cents))) for cents in presets],
        "chips": chips(limits.chip),
        "switch": link(tr("Chips") if focus.keys else "123", here.but(keys=None if focus.keys else 1), style="switch"),
        "barred": None if keyed else view.why_not(command(trial)),
        "actions": _actions(view, place, parts, index, patron),
    }
    return Panel("pad", _title(view, place), shows, on_entry=keyed and _for_entry(keyed, index), seat=place.seat)


def _last_side(table: BankedTable, place: Place) -> str | None:
    return next((w.side for w in table.play.past.wagers if (w.seat, w.spot) == (place.seat, place.number)), None)


def _bets(view: BankedView, place: Place, open_bet: str | None) -> list[Button | None]:
    """What a spot's money can be on: its base wager or each side of the coup, and then each bonus bet."""
    table = view.table
    if not place.seat or not (table.game.sides or table.rules.offered):
        return []
    wager = table.round.wager_on(place.seat, place.number)
    amount = dollars(total_of(wager.parts)) if wager else ""
    base: list[Button | None] = []
    for side, name in table.game.sides.items():
        on_it = replace(place, side=side)
        if wager and wager.side != side:
            about = _about(table, place, wager.parts)
            base.append(
                # Translators: move the wager to this side.
                view.offer(on_it.command(wager.parts), words(name), tr("switch"), about=about, key=f"side:{side}")
            )
        else:
            is_open = not open_bet and side == (wager.side if wager else place.side)
            style = "tab" if wager else "tab keeps-amount"  # what is keyed in goes on whichever side is tapped last
            base.append(link(words(name), on_it.focus, amount, style, is_open, key=f"side:{side}"))

    def tab(bet: str) -> Button | None:
        if wager is None:
            return None
        placed = dollars(wager.amount_on(bet)) if wager.amount_on(bet) else "+"
        return link(words(name_of(bet)), place.focus.but(bet=bet), placed, "tab", bet == open_bet)

    bets = [each.bet for each in table.rules.offered if table.dealing or not BETS[each.bet].is_placed_after_the_deal]
    if not (base or bets):
        return []
    return [*(base or [link(tr("Wager"), place.focus, amount, "tab", not open_bet)]), *map(tab, bets)]


def _bonus_pad(view: BankedView, place: Place, bet: str) -> Panel | None:
    assert place.seat
    seat, table = place.seat, view.table
    wager, pay_table = table.round.wager_on(seat, place.number), table.rules.pay_table(bet)
    if wager is None or pay_table is None:
        return None
    now = wager.amount_on(bet)
    about = tr("on {bet:bet} for {place:place}", bet=bet, place=[seat, place.number])
    shows = {"tabs": _tabs(view, place), "bets": _bets(view, place, bet), "whose": words(name_of(bet))}
    presets = bonus_presets(table.rules.limits.chip, pay_table.max)
    return simple_pad(
        view, seat, lambda cents: own.PlaceBonus(seat, place.number, bet, cents), now, presets, about, shows
    )


def simple_pad(
    view: BankedView,
    seat: int,
    command: Callable[[int], c.Command],
    now: int,
    presets: list[int],
    about: str,
    shows: dict[str, Any],
) -> Panel:
    """For an amount that is one person's, or the house's."""
    focus, chip = view.focus, view.table.rules.limits.chip

    def offer(cents: int, label: str) -> Button | None:
        return view.offer(command(cents), label, about=about, key=in_english(label))

    trial = 2 * chip if now == chip else chip
    keyed = offer(trial, tr_as("enter an amount", "Set"))
    offered = [(cents, offer(cents, dollars(cents))) for cents in presets]
    usual = {
        "now": now or None,
        "presets": [(cents, button) for cents, button in offered if button or cents == now],
        "chips": chips(chip),
        "switch": link(tr("Chips") if focus.keys else "123", focus.but(keys=None if focus.keys else 1), style="switch"),
        "barred": None if keyed else view.why_not(command(trial)),
        "actions": [None, offer(0, tr("Remove")) if now else None, None, None],
    }
    return Panel("pad", view.seat_title(seat), usual | shows, on_entry=keyed and _for_entry(keyed, 0), seat=seat)


def _about(table: BankedTable, place: Place, now: Parts) -> str:
    """What a supervisor needs to know before signing."""
    where = say("bank {bank}", bank=place.number)
    if place.seat:
        where = say("{place:place}", place=[place.seat, place.number])
    about = (
        say("for {where}, in place of {amount:dollars}", where=where, amount=total_of(now))
        if now
        else say("for {where}", where=where)
    )
    read = table.round.results.get(place.seat or 0)
    return words(
        say("{about}. The seat has been read: {reading:reading}", about=about, reading=read) if read else about
    )


def _for_entry(button: Button, index: int) -> Button:
    if "pool" not in button.body:
        return replace(button, body=button.body | {"amount": ENTRY})
    pool = [part | {"amount": ENTRY} if i == index else part for i, part in enumerate(button.body["pool"])]
    return replace(button, body=button.body | {"pool": pool})


def _title(view: BankedView, place: Place) -> str:
    if place.seat:
        return view.seat_title(place.seat)
    banker = view.table.round.banker
    return tr("The bank · seat {seat}", seat=banker.seat) if banker and place.number == 1 else tr("Banking behind")


def _tabs(view: BankedView, open_place: Place) -> list[Button]:
    table = view.table
    count = table.rules.options["spots"] if open_place.seat else min(len(table.round.banks) + 1, MAX_BANKS)
    if table.round.house and not open_place.seat:
        return [link(open_place.label, open_place.focus, "", "tab", True), *house_tabs(view)]
    tabs = []
    for place in (Place(number, open_place.seat) for number in range(1, count + 1)):
        parts = place.parts(table)
        unnamed_bank = not place.seat and place.number > 1 and not parts
        focus = place.focus.but(panel="who") if unnamed_bank else place.focus
        is_open = place.number == open_place.number
        tabs.append(link(place.label, focus, dollars(total_of(parts)) if parts else "+", "tab", is_open))
    return tabs


def house_tabs(view: BankedView) -> list[Button]:
    """The two ways in which the house may stand to a player's bank."""
    table = view.table
    assert table.round.house
    wager, here = table.round.house.wager, view.focus
    pad = Focus(seat=table.game.house_seat, panel="money")
    co_bank = view.offer(own.CoBank(), tr("Co-bank"), tr("half each"), "tab", focus=here, about=tr("with the house"))
    return [
        link(tr("House"), pad, dollars(wager) if wager else tr("none"), "tab", here.seat == pad.seat),
        co_bank or link(tr("Co-bank"), here, tr("chosen") if wager is None else "", "tab", wager is None),
    ]


def _actions(view: BankedView, place: Place, parts: Parts, index: int, patron: int | None) -> list[Button | None]:
    rest = (*parts[:index], *parts[index + 1 :])
    remove = view.offer(place.command(rest), tr("Remove"), focus=place.focus if rest else Focus())
    who = place.focus.but(panel="who")
    if len(parts) > 1 or index:
        return [link(tr("Back to the pool"), place.focus), remove]
    naming = link(tr_as("say whose it is", "Name"), who) if place.number > 1 and not patron else None
    pooling = link(tr_as("share a wager", "Pool"), who.but(part=2)) if parts and parts[0].patron else None
    banker = view.table.round.banker
    seat = place.seat or (banker.seat if banker and banker.seated and place.number == 1 else None)
    about = [view.offer(c.Leave(seat), tr("Leaves")), link(tr("Seat…"), Focus("about", seat))] if seat else [None, None]
    return [naming or pooling, remove, *about]


def _pool(view: BankedView, place: Place, parts: Parts) -> Panel:
    partners = [
        link(dollars(part.amount), place.focus.but(part=number), view.name(part.patron))
        for number, part in enumerate(parts, 1)
    ]
    more = link(tr("Add a partner"), place.focus.but(panel="who", part=len(parts) + 1))
    actions = [more if len(parts) < MAX_PARTNERS else None, view.offer(place.command(()), tr("Remove the pool"))]
    sides = _bets(view, place, None)[: len(view.table.game.sides)]
    shows = {
        "tabs": _tabs(view, place),
        "bets": sides,
        "total": total_of(parts),
        "partners": partners,
        "actions": actions,
    }
    return Panel("pool", _title(view, place), shows, main=DONE, seat=place.seat)


def for_patron(view: BankedView, place: Place, patron: int) -> Button | None:
    """What picking this patron does: it names a wager that is already there, or opens the pad for them."""
    parts = place.parts(view.table)
    name = view.name(patron)
    if len(parts) == 1 and not view.focus.part:
        return view.offer(place.command((Part(patron, parts[0].amount),)), name, focus=place.focus)
    trial = view.offer(place.command((*parts, Part(patron, view.table.rules.limits.chip))), name)
    return trial and link(name, place.focus.but(part=view.focus.part, patron=patron))
