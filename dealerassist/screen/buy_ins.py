"""Buy-ins on the tablet: round amounts beside the prompt, a keypad for any other, and taking one back."""

from dataclasses import replace

from dealerassist.common.money import dollars
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
from dealerassist.screen.view import DONE, ENTRY, BaseView, Button, BuyInRow, Panel, link
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.buy_ins.commands import RecordBuyIn, UndoBuyIn
from dealerassist.table.buy_ins.records import BuyIn

PANEL = "buy-in"
ROUND_AMOUNTS = (2000, 10_000, 20_000, 50_000)
MORE_ROUND_AMOUNTS = (4000, 6000, 30_000, 100_000)  # above the keypad


def _whose(seat: int | None) -> str:
    return tr("seat {seat}", seat=seat) if seat else tr("no seat")


def _offer(view: BaseView, amount: int, seat: int | None) -> Button | None:
    about = tr("buy-in for {whose}", whose=_whose(seat))
    return view.offer(RecordBuyIn(amount, seat), dollars(amount), about=about, key=f"buy-in:{seat}:{amount}")


def row(view: BaseView, panel: Panel) -> BuyInRow | None:
    """For the seat that the dealer has tapped; or else it says what has just been recorded."""
    if seat := _seat_to_offer(view, panel):
        amounts = [_offer(view, amount, seat) for amount in ROUND_AMOUNTS]
        other = link(tr("Other"), Focus(PANEL, seat), key=f"buy-in:{seat}:other")
        return BuyInRow(tr("Buy-in · {whose}", whose=_whose(seat)), [*amounts, other]) if all(amounts) else None
    if buy_in := _just_recorded(view):
        return BuyInRow(tr("✓ Buy-in {amount:dollars}, {whose}", amount=buy_in.amount, whose=_whose(buy_in.seat)), [])
    return None


def _seat_to_offer(view: BaseView, panel: Panel) -> int | None:
    """Where players bank or play poker, few buy from the tray. There the row waits for the seat's own panel."""
    table, focus = view.table, view.focus
    if focus.seat not in table.seats:
        return None
    house_banks = isinstance(table, BankedTable) and table.rules.house_bank
    is_about_the_seat = "about" in (panel.template, focus.panel)
    return focus.seat if is_about_the_seat or (house_banks and focus == Focus(seat=focus.seat)) else None


def _just_recorded(view: BaseView) -> BuyIn | None:
    return view.table.buy_in_to_undo if view.focus == Focus() else None


def undo(view: BaseView) -> Button | None:
    """In the place of the round's own Undo, and with its key, since a dealer's finger goes there after any mis-tap."""
    buy_in = view.table.buy_in_to_undo
    if buy_in is None:
        return None
    return view.offer(
        UndoBuyIn(buy_in.number), tr("Undo"), tr("{amount:dollars} buy-in", amount=buy_in.amount), key="undo:Undo"
    )


def in_more(view: BaseView) -> Button | None:
    return link(tr("Buy-in"), Focus(PANEL), tr("cash for chips")) if view.table.box else None


def panel(view: BaseView) -> Panel | None:
    """The keypad, if the dealer has opened it."""
    seat = view.focus.seat
    any_amount = _offer(view, ROUND_AMOUNTS[0], seat) if view.focus.panel == PANEL else None
    if any_amount is None:
        return None
    on_entry = replace(any_amount, label=tr("Buy-in"), key=f"buy-in:{seat}", body=any_amount.body | {"amount": ENTRY})
    seats = [link(str(each), Focus(PANEL, each), key=f"buy-in:seat:{each}") for each in sorted(view.table.seats)]
    shows = {
        "seats": [] if seat else seats,
        "amounts": [_offer(view, amount, seat) for amount in MORE_ROUND_AMOUNTS] if seat else [],
    }
    title = tr("Buy-in · {whose}", whose=view.seat_title(seat) if seat else tr("no seat"))
    return Panel("buy_in", title, shows, DONE, on_entry, seat, keeps_second=False)
