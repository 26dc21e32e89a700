"""A table of either kind: each question goes to the banked round or to the poker hand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from gettext import NullTranslations
from typing import Any

from dealerassist.common.messages import ENGLISH, Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.table import floor_commands, new_terms
from dealerassist.table.banked import apply as banked_apply
from dealerassist.table.banked import decide as banked_decide
from dealerassist.table.banked import legal_commands as banked_commands
from dealerassist.table.banked import prompt as banked_prompt
from dealerassist.table.banked import rule_card as banked_card
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.base import BaseTable
from dealerassist.table.boxes_and_trays import with_earlier_postings
from dealerassist.table.buy_ins.commands import RecordBuyIn, UndoBuyIn
from dealerassist.table.chips import commands as chips_commands
from dealerassist.table.chips.prompt import with_to_move
from dealerassist.table.commands import Command, Context, Release, Take
from dealerassist.table.event import Event
from dealerassist.table.events import AnyRules, RulesChanged
from dealerassist.table.poker import apply as poker_apply
from dealerassist.table.poker import decide as poker_decide
from dealerassist.table.poker import legal_commands as poker_commands
from dealerassist.table.poker import prompt as poker_prompt
from dealerassist.table.poker import rule_card as poker_card
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.prompt import Prompt, Stage

AnyTable = BankedTable | PokerTable


@dataclass(frozen=True, slots=True)
class TableKind:
    """The functions of one state machine. Each `Any` is that kind's own table, or its own rules."""

    new_table: Callable[[str, Any], AnyTable]
    advance: Callable[[Any, Sequence[Event]], AnyTable]
    decide: Callable[[Any, Command, Context], list[Event]]
    # It refuses as `decide` does, but leaves out the events that follow from the command's own.
    main_events: Callable[[Any, Command, Context], list[Event]]
    prompt: Callable[[Any, Context], Prompt]
    samples: Callable[[Any, Context], Iterable[Command]]
    rule_card: Callable[[Any, str | None], Mapping[Any, Sequence[Message | str]]]


_KINDS = {
    "banked": TableKind(
        new_table=BankedTable,
        advance=banked_apply.advance,
        decide=banked_decide.decide,
        main_events=banked_decide.main_events,
        prompt=banked_prompt.prompt,
        samples=banked_commands.samples,
        rule_card=lambda rules, game_id: banked_card.rule_card(rules),  # a banked table has only one game
    ),
    "poker": TableKind(
        new_table=PokerTable,
        advance=poker_apply.advance,
        decide=poker_decide.decide,
        main_events=poker_decide.main_events,
        prompt=poker_prompt.prompt,
        samples=lambda table, context: poker_commands.samples(table),
        rule_card=poker_card.rule_card,
    ),
}


def _kind(rules: AnyRules) -> TableKind:
    return _KINDS[rules.kind]


def new_table(table_id: str, rules: AnyRules) -> AnyTable:
    return _kind(rules).new_table(table_id, rules)


def advance(table: AnyTable, events: Sequence[Event]) -> AnyTable:
    last = events[-1] if events else None
    if isinstance(last, RulesChanged) and last.rules.kind != table.rules.kind:
        table = _as_other_kind(table, last.rules)
    return new_terms.noted(table, _kind(table.rules).advance(table, events))


def _as_other_kind(table: AnyTable, rules: AnyRules) -> AnyTable:
    """It keeps what every table has, but for the events that only its old kind could read."""
    names = [each.name for each in fields(BaseTable) if each.name not in ("steps", "last_events")]
    return replace(new_table(table.id, rules), **{name: getattr(table, name) for name in names})


def decide(table: AnyTable, command: Command, context: Context) -> list[Event]:
    events = _kind(table.rules).decide(table, command, context)
    return with_earlier_postings(events) if isinstance(command, floor_commands.BoxOrTrayCommand) else events


def refusal_of(table: AnyTable, command: Command, context: Context) -> Refusal | None:
    try:
        _kind(table.rules).main_events(table, command, context)
    except Refusal as refusal:
        return Refusal(refusal.code, refusal.message)  # with no traceback, which would keep the caller's frames alive
    return None


def legal(table: AnyTable, context: Context) -> list[str]:
    """The names of the commands that the validator would take now, in some form, with no supervisor."""
    samples = [
        Take(),
        Release(),
        *_kind(table.rules).samples(table, context),
        chips_commands.ChipsMoved(),
        chips_commands.ChipsMovedEarlier(),
        chips_commands.ChipsNotMoved(),
        chips_commands.ChipsNotMoved(chips_commands.COLLECTION),
        chips_commands.WithdrawAnswer(),
        RecordBuyIn(10_000),
        UndoBuyIn(table.buy_ins),
        floor_commands.CallFloor(),
        floor_commands.AnswerCall(),
        floor_commands.HoldRound("a complaint"),
        floor_commands.ChangeDeck(f"{table.deck}2"),  # any number but that of the deck in play
    ]
    names: list[str] = []
    for command in samples:
        if command.name not in names and not refusal_of(table, command, context):
            names.append(command.name)
    return names


def prompt(table: AnyTable, context: Context) -> Prompt:
    return with_to_move(table, prompt_of_play(table, context))


def prompt_of_play(table: AnyTable, context: Context) -> Prompt:
    """Without the chips that are still to move, for a screen that shows those in a place of their own."""
    return new_terms.announced(table, _kind(table.rules).prompt(table, context))


def stage(table: AnyTable) -> Stage:
    """The step alone, which needs to know nothing of the room."""
    return prompt_of_play(table, Context(None, datetime.min.replace(tzinfo=UTC))).step


def rule_card(
    rules: AnyRules, game_id: str | None = None, language: NullTranslations = ENGLISH
) -> dict[str, list[str]]:
    """Each heading with its lines, in words."""

    def words(text: Message | str) -> str:
        return text if isinstance(text, str) else text.words(language)

    card = {words(heading): [*map(words, lines)] for heading, lines in _kind(rules).rule_card(rules, game_id).items()}
    if rules.fee_schedule:
        source = say("These fees are the room's schedule {schedule}.", schedule=rules.fee_schedule.in_full)
        card[words(say("Collection"))].append(words(source))
    return card
