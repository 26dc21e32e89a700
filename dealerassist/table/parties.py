"""Whoever or whatever pays or is paid in a round."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal, cast

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.rules.banked.bets import name_of
from dealerassist.table.payouts import place

PartyKind = Literal[
    "wager",  # in poker, a seat
    "bank",
    "table",  # pays a poker hand's collection, which is no one seat's
    "wager-fee",
    "bank-fee",
    "house-bank",
    "commission",
    "drop-box",
    "jackpot-drop",  # a poker seat's, or with no seat the pot's
    "jackpot-box",
    "other-chips",
    "next-pot",
    "penalty",  # of a poker seat's
    "ante",  # that a redeal takes from one
    "pot",
    "tray",
]
_NAMES: dict[PartyKind, str] = {
    "table": "the table (collection)",
    "house-bank": "the house's bank",
    "commission": "the commission",
    "drop-box": "the drop box",
    "jackpot-box": "the jackpot box",
    "other-chips": "the other chips in the pot",
    "next-pot": "the next pot",
    "pot": "the pot",
    "tray": "the tray",
}


@dataclass(frozen=True, slots=True)
class Party:
    kind: PartyKind
    seat: Annotated[int | None, OMIT_NONE] = None
    spot: Annotated[int | None, OMIT_NONE] = None
    bank: Annotated[int | None, OMIT_NONE] = None  # its place in line, from 1
    bet: Annotated[str | None, OMIT_NONE] = None  # while a round is open, each bonus bet is counted apart

    @property
    def id(self) -> str:
        """As a form or a request names it: `wager-3-1`, `wager-3-1-fortune`, `bank-2` or `drop-box`."""
        return "-".join(str(part) for part in (self.kind, self.seat, self.spot, self.bank, self.bet) if part)

    def is_called(self, name: str) -> bool:
        """A request may name it by its id, or in words."""
        return name.lower() in (self.id, str(self))

    @property
    def fee(self) -> "Party":
        """A wager's or a bank's collection, which is counted apart from what it wins or loses."""
        return replace(self, kind="wager-fee" if self.kind == "wager" else "bank-fee")

    def __str__(self) -> str:
        if self.kind in _NAMES:
            return _NAMES[self.kind]
        if self.kind == "jackpot-drop":
            return f"{f'seat {self.seat}' if self.seat else 'the table'} (jackpot drop)"
        whose = place(self.seat, self.spot) if self.seat and self.spot else f"bank {self.bank}"
        if self.bet:
            return f"{whose} ({name_of(self.bet)})"
        if self.kind in ("penalty", "ante"):
            return f"{whose} ({self.kind})"
        return f"{whose} (collection)" if self.kind in ("wager-fee", "bank-fee") else whose


THE_TABLE = Party("table")
THE_TABLES_JACKPOT_DROP = Party("jackpot-drop")


def wager_at(seat: int, spot: int, bet: str | None = None) -> Party:
    return Party("wager", seat, spot, bet=bet)


def bank_number(number: int) -> Party:
    return Party("bank", bank=number)


def party_with_id(id: str) -> Party:
    if bet := re.fullmatch(r"wager-(\d+)-(\d+)-([a-z].*)", id):
        return wager_at(int(bet[1]), int(bet[2]), bet[3])
    kind = cast(PartyKind, id.rstrip("-0123456789"))
    numbers = [int(number) for number in id.removeprefix(kind).split("-") if number]
    if len(numbers) == 2:
        return Party(kind, seat=numbers[0], spot=numbers[1])
    return Party(kind, bank=numbers[0] if numbers else None)
