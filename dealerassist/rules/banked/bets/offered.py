"""The bonus bets that a table offers: their JSON form, and what makes a pay table sound."""

from collections.abc import Iterable, Sequence
from typing import Any

from marshmallow import Schema, ValidationError, fields

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.json_forms import read_json_as
from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.bets import BETS, bets_of
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.limits import Limits

MAX_OFFERED = 20
MAX_ODDS = 1_000_000
MAX_PAYOUT = 10**15  # in cents, so that a round's sums fit a database's whole numbers


class _ByLine(fields.Dict):
    """An error names the line, and not the inner workings of a mapping."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return super()._deserialize(value, *args, **kwargs)  # type: ignore[no-untyped-call]
        except ValidationError as error:
            if isinstance(error.messages, dict):
                raise ValidationError({line: each["value"] for line, each in error.messages.items()}) from None
            raise


class PayTableSchema(Schema):
    bet = text(40, f"One of {', '.join(f'`{bet}`' for bet in BETS)}, if the game has it.", required=True)
    pays = _ByLine(
        values=Several(whole(0, MAX_ODDS), 2, 2),
        required=True,
        metadata={"description": "By line, the odds: [3, 1] is 3 to 1, and [0, 1] a push. Any other line loses."},
    )
    max = cents(1, "What is over it has no action.", allow_none=True)
    envy = _ByLine(values=cents(1), metadata={"description": "By line, the cents for each other seat's hand."})
    envy_from = cents(0, "The least bet that gets Envy.")


def offered_field() -> Several:
    doc = "The pay tables of the bonus bets in force, in order of settlement."
    return Several(fields.Nested(PayTableSchema), 0, MAX_OFFERED, metadata={"description": doc})


_SCHEMA = Schema.from_dict({"offered": offered_field()})()


def offered_from_json(written: Iterable[dict[str, Any]]) -> tuple[PayTable, ...]:
    """It checks nothing."""
    return tuple([read_json_as(PayTable, each) for each in written])


def read_offered(written: Any, game: Game[Any]) -> tuple[PayTable, ...]:
    """From outside."""
    load(_SCHEMA, {"offered": written})
    offered = offered_from_json(written)
    check_offered(offered, game)
    return offered


def check_offered(offered: Sequence[PayTable], game: Game[Any]) -> None:
    known = bets_of(game)
    for place, table in enumerate(offered):
        if table.bet not in known:
            has = f"It has {', '.join(known)}." if known else "It has none."
            raise _bad(f"{game.name} has no bonus bet {quoted(table.bet)}. {has}")
        bet = known[table.bet]
        if any(earlier.bet == table.bet for earlier in offered[:place]):
            raise _bad(f"{bet.name} is offered twice.")
        if strays := [line for line in (*table.pays, *table.envy) if line not in bet.lines]:
            raise _bad(f"{bet.name} has no line {quoted(strays[0])}. It has {', '.join(bet.lines)}.")
        if not table.pays:
            raise _bad(f"{bet.name} needs at least one line that it pays on.")
        if never_paid := [line for line, (_, to) in table.pays.items() if not to]:
            raise _bad(f"{bet.name} cannot pay anything to 0, as it does on {never_paid[0]}.")
        if table.envy and not bet.has_envy:
            raise _bad(f"{bet.name} has no Envy.")


def check_chips(offered: Iterable[PayTable], limits: Limits) -> None:
    """For a live table, which could not move any other amount."""
    for table in offered:
        if table.max:
            limits.check_chips(table.max, say("The maximum on {bet:bet}", bet=table.bet))
        for line, amount in table.envy.items():
            limits.check_chips(amount, say("The Envy for {line:line}", line=[table.bet, line]))


def odds_as_message(odds: tuple[int, int]) -> Message:
    pays, to = odds
    return say("{pays} to {to}", pays=f"{pays:,}", to=f"{to:,}") if pays else say("push")


def odds_in_words(odds: tuple[int, int]) -> str:
    """In English."""
    return str(odds_as_message(odds))


def offered_in_words(table: PayTable) -> str:
    bet = BETS[table.bet]
    lines = [f"{name} {odds_in_words(table.pays[line])}" for line, name in bet.lines.items() if line in table.pays]
    if table.max:
        lines.append(f"maximum {dollars(table.max)}")
    if table.envy:
        envy = ", ".join(f"{name} {dollars(table.envy[n])}" for n, name in bet.lines.items() if n in table.envy)
        lines.append(f"Envy from {dollars(table.envy_from)}: {envy}")
    return f"{bet.name} ({'; '.join(lines)})"


def _bad(why: str) -> Refusal:
    return Refusal("bad-request", why, field="offered")
