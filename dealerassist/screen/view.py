"""What every panel is built from: the table, the focus, and buttons that ask the validator."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Protocol

import orjson

from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.settings import Options, with_chart
from dealerassist.screen.felt import Drawing, short
from dealerassist.screen.focus import NOTHING_OPEN, Focus
from dealerassist.screen.language import current, tr, words
from dealerassist.table.any_table import AnyTable, prompt_of_play, refusal_of
from dealerassist.table.banked import betting
from dealerassist.table.banked.apply import with_events
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Command, Context, Repeat, write_command
from dealerassist.table.event import Names
from dealerassist.table.new_patron import NewPatron
from dealerassist.table.prompt import Prompt, PromptText
from dealerassist.table.seat_alerts import SeatAlerts, seat_alerts

# Where the browser puts what the dealer has keyed in.
ENTRY = "$entry"
# No staff member's id. It is used only to ask whether a signature would get a command accepted.
_ANY_SUPERVISOR = -1
Page = Literal["floor-commands", "closed-rounds", "change-pin"]


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    note: str = ""
    style: str = ""
    focus: Focus = NOTHING_OPEN  # what is open afterwards
    command: str | None = None
    body: dict[str, Any] = field(default_factory=dict, hash=False)  # a button's drawing is remembered by the button
    signed: bool = False  # it takes a supervisor's PIN
    current: bool = False
    href: str = ""  # another page
    about: str = ""  # whom it is for, when it is not confirmed or is signed for
    key: str = ""  # by which a queued tap finds it on a later screen, if its command and label do not say enough
    is_final: bool = False  # it cannot be undone, so the second tap of a double must not press it
    names_seat: bool = False  # it means the same whatever came before it in the round

    @property
    def json(self) -> str:
        return orjson.dumps(self.body).decode()


@dataclass(frozen=True, slots=True)
class Panel:
    template: str
    title: str
    shows: dict[str, Any] = field(default_factory=dict)
    main: Button | None = None  # in place of the step's own main button
    on_entry: Button | None = None  # the main button while something is keyed in
    seat: int | None = None  # the seat that it is about
    line: str = ""  # in place of the table's prompt
    detail: str = ""  # under that line, in place of the title
    keeps_main: bool = True  # the step's main button, if it has none of its own
    wide: bool = False  # it covers the table too
    second: Button | None = None  # in place of the step's own, beside the main button
    keeps_second: bool = True
    undo: Button | None = None  # takes back what has been tapped here and is not sent yet
    # With these, the table fills the screen. Each seat has its own buttons, and the panel lies in the middle.
    at_seats: dict[int, list[Button | None]] | None = None


@dataclass(frozen=True, slots=True)
class ToMove:
    """Chips to put right, in the place that they keep beside the prompt whatever else is open."""

    lines: list[str]
    detail: str
    whole_list: Button
    buttons: list[Button | None]
    answered: bool = False


@dataclass(frozen=True, slots=True)
class BuyInRow:
    """Beside the prompt, unless there are chips to put right."""

    title: str
    buttons: list[Button | None]


class CardHolder(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def label(self) -> str: ...


class RoomLookups(Protocol):
    """What a screen may need from beyond its table. Each is asked only when a panel shows it."""

    def card_holder(self, card: str) -> CardHolder | None: ...

    def last_rounds(self, count: int) -> Sequence[object]:
        """The table's closed rounds, newest first, for the template to list."""

    def address_of(self, page: Page) -> str: ...


@dataclass
class BaseView:
    table: AnyTable
    context: Context
    focus: Focus
    names: Names
    room: RoomLookups

    @cached_property
    def _prompt(self) -> Prompt:
        return prompt_of_play(self.table, self.context)

    @cached_property
    def prompt(self) -> PromptText:
        return self._prompt.words(current())

    @property
    def must_not_deal(self) -> bool:
        return self._prompt.is_a_stop

    @cached_property
    def alerts(self) -> SeatAlerts:
        return seat_alerts(self.table.seats, self.context.facts)

    def name(self, patron: int | None) -> str:
        if isinstance(patron, NewPatron):
            return tr("New guest")
        return short(self.names.patron(patron)) if patron else tr("Not named")

    def seat_title(self, seat: int) -> str:
        patron = self.table.seats.get(seat)
        return (
            tr("Seat {seat} · {name}", seat=seat, name=self.name(patron))
            if patron
            else tr("Seat {seat} · empty", seat=seat)
        )

    def why_not(self, command: Command) -> str:
        """Why the table would refuse it. It is empty if the table would not."""
        refusal = refusal_of(self.table, command, self.context)
        return words(refusal.message) if refusal else ""

    def offer(self, command: Command, label: str, note: str = "", style: str = "", **more: Any) -> Button | None:
        """A button for the command, if the validator would take it as it is or with a supervisor's PIN."""
        refusal = refusal_of(self.table, command, self.context)
        if refusal and (
            refusal.code not in ("needs-supervisor", "on-hold")
            or refusal_of(self.table, command, replace(self.context, signer=_ANY_SUPERVISOR))
        ):
            return None
        body = write_command(command)
        return Button(label, note, style, command=command.name, body=body, signed=bool(refusal), **more)


@dataclass
class BankedView(BaseView):
    """Of a banked table."""

    table: BankedTable

    @cached_property
    def reckoning(self) -> Reckoning | None:
        return self.table.reckoning

    @cached_property
    def repeated(self) -> tuple[Repeat, BankedTable] | None:
        """The form of "Same as last round" that the table would take, and the table as that would leave it."""
        for command in (Repeat(), Repeat(all_declined=True)):
            with suppress(Refusal):
                return command, with_events(self.table, betting.repeat(self.table, command, self.context))
        return None

    @property
    def options(self) -> Options:
        return with_chart(self.table.rules.options, self.context.charts)

    def seat_title(self, seat: int) -> str:
        return tr("Seat {seat} · the house", seat=seat) if self.table.is_houses_seat(seat) else super().seat_title(seat)


@dataclass(frozen=True, slots=True)
class Screen:
    prompt: PromptText
    felt: Drawing
    panel: Panel
    middle: Focus  # what a tap on the middle of the table opens
    call: Button | None
    undo: Button | None
    more: Button | None
    second: Button | None  # beside the main button
    main: Button | None
    to_move: ToMove | None
    buy_in: BuyInRow | None


def link(label: str, focus: Focus, note: str = "", style: str = "", current: bool = False, key: str = "") -> Button:
    return Button(label, note, style, focus, current=current, key=key)


DONE = link("Done", Focus())  # only ever the main button, which `frame.screen` translates
