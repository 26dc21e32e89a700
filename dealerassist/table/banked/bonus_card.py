"""What a table's rule card says of its bonus bets."""

from typing import NamedTuple

from dealerassist.common.messages import Message, in_one_line, say
from dealerassist.common.money import dollars
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.bets.offered import odds_as_message
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules


class PayRow(NamedTuple):
    line: Message
    pays: Message
    envy: str  # empty if there is none

    @property
    def sentence(self) -> Message:
        envy = say("Envy {amount}.", amount=self.envy) if self.envy else None
        return in_one_line(say("{line}: {pays}.", line=self.line, pays=self.pays), envy)


def pay_row(table: PayTable, line: str) -> PayRow:
    pays = odds_as_message(table.pays[line]) if line in table.pays else say("not paid")
    return PayRow(BETS[table.bet].lines[line], pays, dollars(table.envy[line]) if line in table.envy else "")


def pay_rows(rules: AnyRules) -> dict[Message, list[PayRow]]:
    """By the bet's heading on the card. A page draws these as a table, in place of their sentences."""
    offered = rules.offered if isinstance(rules, BankedRules) else ()
    return {BETS[table.bet].name: _rows(table) for table in offered}


def _rows(table: PayTable) -> list[PayRow]:
    return [pay_row(table, line) for line in BETS[table.bet].lines if line in table.pays or line in table.envy]


def bonus_sections(rules: BankedRules) -> dict[Message, list[Message]]:
    if not rules.offered:
        return {}
    return {say("Bonus bets"): _every_bet(rules)} | {BETS[table.bet].name: _one_bet(table) for table in rules.offered}


def _every_bet(rules: BankedRules) -> list[Message]:
    sides = [*rules.game.sides]
    order = rules.game.sides[sides[0]] if sides else say("the wagers")
    for bet in (*sides[1:], *(table.bet for table in rules.offered)):
        order = say("{first}, then {bet:bet}", first=order, bet=bet)
    how = {"bet": say("Each goes round the table in turn."), "seat": say("Each seat is finished before the next.")}
    envy = say("Envy is paid last.") if any(table.envy for table in rules.offered) else None
    bank = (
        say("It is always against the house.") if rules.house_bank else say("A short bank may pay only part, or none.")
    )
    return [
        in_one_line(
            say(
                "A bonus bet needs a wager on its spot, and pays no collection or commission. It is paid on its best "
                "line, rounded down to the chip, and with none it loses."
            ),
            bank,
        ),
        in_one_line(say("The order of settlement is {order}.", order=order), how[rules.options["settle_by"]], envy),
    ]


def _one_bet(table: PayTable) -> list[Message]:
    lines = [
        in_one_line(
            BETS[table.bet].rule,
            say("What is over {amount:dollars} has no action.", amount=table.max) if table.max else None,
        )
    ]
    if table.envy:
        who = say("A bet of {amount:dollars} or more", amount=table.envy_from) if table.envy_from else say("Any bet")
        lines.append(
            say("{who} gets Envy for each other seat's hand, but not for the banker's or the house's.", who=who)
        )
    return [*lines, *(row.sentence for row in _rows(table))]
