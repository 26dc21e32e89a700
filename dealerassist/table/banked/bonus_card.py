"""What a table's rule card says of its bonus bets."""

from typing import NamedTuple

from dealerassist.common.money import dollars
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.bets.offered import odds_in_words
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules


class PayRow(NamedTuple):
    line: str
    pays: str
    envy: str  # empty if there is none

    def __str__(self) -> str:
        return f"{self.line}: {self.pays}." + (f" Envy {self.envy}." if self.envy else "")


def pay_row(table: PayTable, line: str) -> PayRow:
    pays = odds_in_words(table.pays[line]) if line in table.pays else "not paid"
    return PayRow(str(BETS[table.bet].lines[line]), pays, dollars(table.envy[line]) if line in table.envy else "")


def pay_rows(rules: AnyRules) -> dict[str, list[PayRow]]:
    """By the bet's heading on the card. A page draws these as a table, in place of their sentences."""
    offered = rules.offered if isinstance(rules, BankedRules) else ()
    return {str(BETS[table.bet].name): _rows(table) for table in offered}


def _rows(table: PayTable) -> list[PayRow]:
    return [pay_row(table, line) for line in BETS[table.bet].lines if line in table.pays or line in table.envy]


def bonus_sections(rules: BankedRules) -> dict[str, list[str]]:
    if not rules.offered:
        return {}
    return {"Bonus bets": _every_bet(rules)} | {str(BETS[table.bet].name): _one_bet(table) for table in rules.offered}


def _every_bet(rules: BankedRules) -> list[str]:
    order = ", then ".join(["the wagers", *(str(BETS[table.bet].name) for table in rules.offered)])
    how = {"bet": "Each goes round the table in turn", "seat": "Each seat is finished before the next"}
    envy = " Envy is paid last." if any(table.envy for table in rules.offered) else ""
    bank = "It is always against the house." if rules.house_bank else "A short bank may pay only part, or none."
    return [
        "A bonus bet needs a wager on its spot, and pays no collection or commission. It is paid on its best line, "
        f"rounded down to the chip, and with none it loses. {bank}",
        f"The order of settlement is {order}. {how[rules.options['settle_by']]}.{envy}",
    ]


def _one_bet(table: PayTable) -> list[str]:
    lines = [BETS[table.bet].rule + (f" What is over {dollars(table.max)} has no action." if table.max else "")]
    if table.envy:
        who = f"A bet of {dollars(table.envy_from)} or more" if table.envy_from else "Any bet"
        lines.append(f"{who} gets Envy for each other seat's hand, but not for the banker's or the house's.")
    return [*lines, *map(str, _rows(table))]
