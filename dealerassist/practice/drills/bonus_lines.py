"""Bonus bets: which line the cards make, and what it pays."""

from random import Random

from dealerassist.common.messages import say
from dealerassist.common.money import down_to_chip
from dealerassist.practice.drills import hands, wagers
from dealerassist.practice.drills.drill import Drill, Setup
from dealerassist.practice.drills.questions import Amount, Choice, Grid, Question
from dealerassist.practice.drills.rare_hands import first_cards
from dealerassist.practice.drills.rounds import settle
from dealerassist.practice.table.steps import Held
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.bets import BETS, name_of_line
from dealerassist.rules.banked.bets.base import NOTHING, Hands, PayTable
from dealerassist.rules.banked.request import Placed
from dealerassist.screen import chip_pad
from dealerassist.table.banked.bonus_card import pay_row
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_MOST_TRIES = 400  # a pay table may have a line that is never the best paid, and so is never dealt


def _lines(table: PayTable) -> list[str]:
    return [line for line in BETS[table.bet].lines if line in table.pays]


class BonusLines(Drill):
    id = "bonus-lines"
    name = say("Bonus lines")

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and bool(rules.offered)

    def cases(self, setup: Setup) -> tuple[str, ...]:
        return tuple(f"{table.bet}:{line}" for table in setup.banked.offered for line in (*_lines(table), NOTHING))

    def ask(self, setup: Setup, case: str, luck: Random) -> Question:
        bet, line = case.split(":")
        table = setup.banked.pay_table(bet)
        assert table
        dealt = _deal_to_make(setup, table, line, luck)
        wager, cents = _amounts(setup, table, luck)
        rows = settle(setup, dealt, wager, next(iter(setup.game.sides), None), [Placed(bet, 1, cents)])
        row = next(row for row in rows if row.bet == bet)
        held = dealt.held[-1:] if BETS[bet].is_shared else dealt.held
        if row.outcome == "win" and luck.random() < 0.5:
            return _what_it_pays(setup, table, cents, held, row)
        return Choice(
            line=say("What does {bet:bet} make?", bet=bet),
            game=setup.game,
            hands=held,
            choices={line: name_of_line(bet, line) for line in (*_lines(table), NOTHING)},
            key=row.line or NOTHING,
            why=(*row.reason, BETS[bet].rule),
            named_hands=held,
        )


def _what_it_pays(setup: Setup, table: PayTable, cents: int, held: tuple[Held, ...], row: Settlement) -> Question:
    odds = tuple(pay_row(table, line)[:2] for line in _lines(table))
    return Amount(
        line=say("How much do you pay on {amount:dollars} of {bet:bet}?", amount=cents, bet=table.bet),
        game=setup.game,
        hands=held,
        grid=Grid((BETS[table.bet].name, say("Pays")), odds),
        cents=row.net,
        why=tuple(row.reason),
        named_hands=held,
    )


def _deal_to_make(setup: Setup, table: PayTable, line: str, luck: Random) -> hands.Dealt:
    """A bet that makes nothing is often dealt one card short of a line."""
    bet = BETS[table.bet]
    for _ in range(_MOST_TRIES):
        setup.give_way()
        aimed_at = luck.choice([*bet.lines]) if line == NOTHING else line
        bankers, players = first_cards(bet.id, aimed_at, luck)
        if line == NOTHING:
            bankers, players = bankers[:-1], players[:-1]
        dealt = hands.deal(setup, hands.shuffled(setup, luck, without=[*bankers, *players]), luck, bankers, players)
        made = bet.made(Hands(setup.game, setup.options, dealt.player, dealt.banker))
        if (table.best_paid(bet.with_reading(made, None)) or NOTHING) == line:
            break
    return dealt


def _amounts(setup: Setup, table: PayTable, luck: Random) -> tuple[int, int]:
    """A wager, and the bet beside it."""
    limits, bet = setup.rules.limits, BETS[table.bet]
    wager = max(wagers.within(limits, luck), 2 * limits.chip)
    if usual := bet.usual_amount(wager):
        return wager, table.in_play(down_to_chip(usual, limits.chip))
    return wager, luck.choice(chip_pad.bonus_presets(limits.chip, table.max)[:9])
