"""A practice round's steps, from the offer of the bank to the dice."""

from collections.abc import Iterator
from typing import Any

from dealerassist.common.messages import Message, say, say_count
from dealerassist.common.money import dollars
from dealerassist.practice.table.levels import Level
from dealerassist.practice.table.steps import Amount, Choice, Step, Tap
from dealerassist.rules.banked.games.base import CLOCKWISE, Game
from dealerassist.table import commands as c
from dealerassist.table.banked.commands import PlaceBonus
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.rule_card import collection_lines
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.prompt import sentences
from dealerassist.table.wagers import total_of


def entering(table: BankedTable, command: c.Command) -> Tap:
    """What a player has just done, for the learner to enter."""
    match command:
        case c.Accept(seat):
            line, how = say("Seat {seat} takes the bank", seat=seat), say("Tap that seat's number, in the panel.")
        case c.Stake(_, parts):
            line = say("The banker stakes {amount:dollars}", amount=total_of(parts))
            how = say("Tap that amount. If it has no button, count it up in chips, and confirm it at the bottom right.")
        case c.Bet(seat, spot, parts, side):
            line, how = _wagers(seat, spot, total_of(parts), side), _how_to_wager(spot, side)
        case PlaceBonus(seat, _, bet, cents):
            line = say("Seat {seat} bets {amount:dollars} on {bet:bet}", seat=seat, amount=cents, bet=bet)
            how = say("Tap the seat, the bet's name, then the amount.")
        case _:
            raise AssertionError(command)
    return Tap(table=table, line=line, detail=sentences(how), command=command)


def _wagers(seat: int, spot: int, cents: int, side: str | None) -> Message:
    if spot == 1:
        line = say("Seat {seat} wagers {amount:dollars}", seat=seat, amount=cents)
    else:
        line = say("A backliner at seat {seat} wagers {amount:dollars}", seat=seat, amount=cents)
    return say("{wagers}, on {side:bet}", wagers=line, side=side) if side else line


def _how_to_wager(spot: int, side: str | None) -> Message:
    if side and spot > 1:
        return say("Tap the seat, its backline, the side, then the amount.")
    if side:
        return say("Tap the seat, then its side and its amount.")
    return say("Tap the seat, its backline, then the amount.") if spot > 1 else say("Tap a seat, then its amount.")


def collection(table: BankedTable, level: Level) -> Iterator[Step]:
    fees = table.collection
    who = say("The player marked BANK pays the winners and takes from the losers.") if table.round.banks else None
    if fees.total:
        each = [dollars(fee) for _, _, fee in fees.wagers]
        each_bank = " + ".join(dollars(fees.each_bank) for _ in table.round.banks)
        banks = say_count("The bank pays {fees}.", "The banks pay {fees}.", len(table.round.banks), fees=each_bank)
        has_bonus_bets = any(wager.bonus for wager in table.round.wagers)
        on_bonus_bets = [say("A bonus bet pays no collection.")] if has_bonus_bets else []
        guide = sentences(who, say("The room takes only a fee, the collection. Add it up, and key it in."))
        yield Amount(
            table=table,
            line=say("How much is the collection?"),
            detail=guide if level.is_guided else sentences(say("Count every wager, and every bank.")),
            facts=(*collection_lines(table.rules)[: 1 if table.rules.house_bank else 2], *on_bonus_bets),
            cents=fees.total,
            right=say("The collection is {amount:dollars}", amount=fees.total),
            why=sentences(say("The wagers pay {fees}.", fees=" + ".join(each)), banks if fees.banks else None),
        )
    detail = say("A dealer drops the collection in the box first.") if fees.total else say("No collection is due.")
    yield Tap(table=table, line=say("Call no more bets"), detail=sentences(detail), command=c.CloseBets())


def counting_the_dice(game: Game[Any], banker: int, total: int) -> tuple[Message, Message, Message]:
    """How to count, a short cut, and the count itself."""
    if game.direction == CLOCKWISE:
        how = say("Seat {seat} banks, so it counts as 1. Count up the seat numbers, empty ones too.", seat=banker)
    else:
        how = say("Seat {seat} banks, so it counts as 1. Count down the seat numbers, empty ones too.", seat=banker)
    at_the_banker = total - (total - 1) % game.seats
    count = [f"{n}→{game.first_seat(banker, n)}" for n in range(at_the_banker, total + 1)]
    again = say("Going round, it is also {second} and {third}.", second=1 + game.seats, third=1 + 2 * game.seats)
    return how, again, say("From the count to the seat: {count:commas}.", count=count)


def dice(table: BankedTable, thrown: tuple[int, ...], level: Level) -> Iterator[Step]:
    game, banker, total = table.game, require_banker(table).seat, sum(thrown)
    first = game.first_seat(banker, total)
    how, again, count = counting_the_dice(game, banker, total)
    yield Choice(
        table=table,
        line=say("The dice show {total}. Where does action start?", total=total),
        detail=sentences(how, again) if level.is_guided else sentences(say("Say which seat gets the first hand.")),
        dice=thrown,
        choices={str(seat): say("Seat {seat}", seat=seat) for seat in range(1, game.seats + 1)},
        key=str(first),
        is_of_seats=True,
        facts=(say("Action is the order in which you deal and settle the seats."),) if level.is_guided else (),
        right=say("Action starts at seat {seat}", seat=first),
        why=sentences(how, again, count),
    )
    tell = sentences(say("The tablet then says where action starts, so a dealer need not count."))
    line = say("Tap the dice total, {total}", total=total)
    yield Tap(table=table, line=line, detail=tell, dice=thrown, command=c.Dice(total))
