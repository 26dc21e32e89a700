"""The panels for wagers and stakes: the chip pad, and a pool's partners."""

from dataclasses import dataclass, replace

from dealerassist.common.money import dollars
from dealerassist.screen.chip_pad import chips, stake_presets, wager_presets
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import DONE, ENTRY, BankedView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table import payouts
from dealerassist.table.any_table import refusal_of
from dealerassist.table.banked.betting import MAX_BANKS, MAX_PARTNERS
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import Part, Parts, total_of


@dataclass(frozen=True, slots=True)
class Place:
    """Where money goes: a spot on a seat, or with no seat a bank."""

    number: int
    seat: int | None = None

    @property
    def focus(self) -> Focus:
        return Focus(panel="money", seat=self.seat, spot=self.number) if self.seat else Focus("money", bank=self.number)

    @property
    def label(self) -> str:
        return f"Bank {self.number}" if not self.seat else "Seat" if self.number == 1 else f"Back {self.number - 1}"

    def parts(self, table: BankedTable) -> Parts:
        return table.round.wager(self.seat, self.number) if self.seat else table.round.stake(self.number)

    def command(self, parts: Parts) -> c.Command:
        return c.Bet(self.seat, self.number, parts) if self.seat else c.Stake(self.number, parts)


def place_of(focus: Focus) -> Place:
    return Place(focus.spot or 1, focus.seat) if focus.seat else Place(focus.bank or 1)


def panel(view: BankedView, place: Place) -> Panel | None:
    parts = place.parts(view.table)
    focus = view.focus
    if len(parts) > 1 and not focus.part:
        return _pool(view, place, parts)
    index = min((focus.part or 1) - 1, len(parts))
    patron = focus.patron or (parts[index].patron if index < len(parts) else None)

    def command(amount: int) -> c.Command:
        return place.command((*parts[:index], Part(patron, amount), *parts[index + 1 :]))

    def offer(amount: int, label: str) -> Button | None:
        is_a_pool = max(len(parts), index + 1) > 1  # which stays open. No other pad follows by itself
        about = _about(view.table, place, parts[index : index + 1])
        return view.offer(command(amount), label, focus=place.focus if is_a_pool else Focus(), about=about, key=label)

    limits = view.table.rules.limits
    presets = wager_presets(limits) if place.seat else stake_presets(limits)

    trial = total_of(parts) + limits.chip
    keyed = offer(trial, "Set")
    if keyed is None and not parts and place.number == 1:
        return None
    here = place.focus.but(part=focus.part, patron=focus.patron)
    shows = {
        "tabs": _tabs(view, place),
        "whose": view.name(patron) if patron or place.number > 1 else "",
        "now": parts[index].amount if index < len(parts) else None,
        "presets": [(cents, offer(cents, dollars(cents))) for cents in presets],
        "chips": chips(limits.chip),
        "switch": link("Chips" if focus.keys else "123", here.but(keys=None if focus.keys else 1), style="switch"),
        "barred": None if keyed else str(refusal_of(view.table, command(trial), view.context)),
        "actions": _actions(view, place, parts, index, patron),
    }
    return Panel("pad", _title(view, place), shows, on_entry=keyed and _for_entry(keyed, index), seat=place.seat)


def _about(table: BankedTable, place: Place, now: Parts) -> str:
    """What a supervisor needs to know before signing."""
    where = payouts.place(place.seat, place.number) if place.seat else f"bank {place.number}"
    was = f", in place of {dollars(total_of(now))}" if now else ""
    read = table.round.results.get(place.seat or 0)
    return f"for {where}{was}{f'. The seat has been read: {read}' if read else ''}"


def _for_entry(button: Button, index: int) -> Button:
    if "pool" not in button.body:
        return replace(button, body=button.body | {"amount": ENTRY})
    pool = [part | {"amount": ENTRY} if i == index else part for i, part in enumerate(button.body["pool"])]
    return replace(button, body=button.body | {"pool": pool})


def _title(view: BankedView, place: Place) -> str:
    if place.seat:
        return view.seat_title(place.seat)
    banker = view.table.round.banker
    return f"The bank · seat {banker.seat}" if banker and place.number == 1 else "Banking behind"


def _tabs(view: BankedView, open_place: Place) -> list[Button]:
    table = view.table
    count = table.rules.options["spots"] if open_place.seat else min(len(table.round.banks) + 1, MAX_BANKS)
    tabs = []
    for place in (Place(number, open_place.seat) for number in range(1, count + 1)):
        parts = place.parts(table)
        unnamed_bank = not place.seat and place.number > 1 and not parts
        focus = place.focus.but(panel="who") if unnamed_bank else place.focus
        tabs.append(link(place.label, focus, dollars(total_of(parts)) if parts else "+", "tab", place == open_place))
    return tabs


def _actions(view: BankedView, place: Place, parts: Parts, index: int, patron: int | None) -> list[Button | None]:
    rest = (*parts[:index], *parts[index + 1 :])
    remove = view.offer(place.command(rest), "Remove", focus=place.focus if rest else Focus())
    who = place.focus.but(panel="who")
    if len(parts) > 1 or index:
        return [link("Back to the pool", place.focus), remove]
    naming = link("Name", who) if place.number > 1 and not patron else None
    pooling = link("Pool", who.but(part=2)) if parts and parts[0].patron else None
    banker = view.table.round.banker
    seat = place.seat or (banker.seat if banker and banker.seated and place.number == 1 else None)
    about = [view.offer(c.Leave(seat), "Leaves"), link("Seat…", Focus("about", seat))] if seat else [None, None]
    return [naming or pooling, remove, *about]


def _pool(view: BankedView, place: Place, parts: Parts) -> Panel:
    partners = [
        link(dollars(part.amount), place.focus.but(part=number), view.name(part.patron))
        for number, part in enumerate(parts, 1)
    ]
    more = link("Add a partner", place.focus.but(panel="who", part=len(parts) + 1))
    actions = [more if len(parts) < MAX_PARTNERS else None, view.offer(place.command(()), "Remove the pool")]
    shows = {"tabs": _tabs(view, place), "total": total_of(parts), "partners": partners, "actions": actions}
    return Panel("pool", _title(view, place), shows, main=DONE, seat=place.seat)


def for_patron(view: BankedView, place: Place, patron: int) -> Button | None:
    """What picking this patron does: it names a wager that is already there, or opens the pad for them."""
    parts = place.parts(view.table)
    name = view.name(patron)
    if len(parts) == 1 and not view.focus.part:
        return view.offer(place.command((Part(patron, parts[0].amount),)), name, focus=place.focus)
    trial = view.offer(place.command((*parts, Part(patron, view.table.rules.limits.chip))), name)
    return trial and link(name, place.focus.but(part=view.focus.part, patron=patron))
