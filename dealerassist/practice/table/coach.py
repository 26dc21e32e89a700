"""The practice table's screen: the real one, with a question in place of whatever would give its answer away."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from dealerassist.practice.table.levels import Level
from dealerassist.practice.table.progress import Progress
from dealerassist.practice.table.steps import Amount, Choice, Done, Held, Look, Question, Result, Step, Tap
from dealerassist.rules.banked.games.base import Game
from dealerassist.screen.banked.felt import Felt
from dealerassist.screen.build import build
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
from dealerassist.screen.view import ENTRY, Button, Page, Panel, Screen, link
from dealerassist.table import commands as c
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.event import Names
from dealerassist.table.prompt import PromptText

# The practice table's own commands. Every other one is a real table's.
SAY, SHOW = "say", "show"


@dataclass(frozen=True, slots=True)
class Links:
    lesson: str
    again: str
    harder: Button | None


@dataclass(frozen=True, slots=True)
class DealtFelt(Felt):
    """With the dice or the hands in its middle."""

    middle = "practice"
    game: Game[Any]
    thrown: tuple[int, ...]
    hands: tuple[Held, ...]
    names_hands: bool


class _NoRoom:
    def card_holder(self, card: str) -> None:
        return None

    def last_rounds(self, count: int) -> Sequence[object]:
        return ()

    def address_of(self, page: Page) -> str:
        return ""


@dataclass(frozen=True)
class Coach:
    steps: Sequence[Step]
    progress: Progress
    level: Level
    context: c.Context
    links: Links

    @property
    def step(self) -> Step:
        return self.steps[self.progress.step]

    @property
    def is_explaining(self) -> bool:
        return self.progress.step in self.progress.missed

    def screen(self, focus: Focus) -> Screen:
        step = self.step
        focus = focus if self._may_open(focus) else Focus()
        real = self._real(step.table, focus)
        show = Button(tr("Show me"), command=SHOW, key=SHOW) if isinstance(step, Question) else None
        frame = replace(
            real,
            middle=Focus(),
            call=None,
            undo=Button(tr("How to play"), href=self.links.lesson),
            more=link(tr("Back"), Focus(), key="back") if focus != Focus() else None,
            second=None if self.is_explaining else show,
            to_move=None,
            buy_in=None,
        )
        if isinstance(step, Look):
            return replace(self._to_read(frame), main=_say(words(step.line), "", "go-on"))
        if isinstance(step, Tap) and step.command == c.Close():
            return self._to_read(frame)
        frame = replace(frame, prompt=self._prompt(real), felt=self._felt(real))
        if isinstance(step, Tap):
            return self._entering(frame, step)
        if isinstance(step, Done):
            again = Button(tr("Deal again"), href=self.links.again)
            return replace(frame, panel=self._score(), main=again, second=self.links.harder)
        return replace(frame, panel=self._question(focus), main=None)

    def _to_read(self, real: Screen) -> Screen:
        """What the real screen says, without its buttons."""
        shows: dict[str, Any] = real.panel.shows | {"rest": [], "bets": [], "readings": [], "dice": None}
        panel = replace(real.panel, shows=shows, at_seats={seat: [] for seat in real.panel.at_seats or ()})
        detail = f"{real.prompt.detail} {words(self.step.detail)}".strip()
        return replace(real, panel=panel, prompt=PromptText(real.prompt.step, real.prompt.line, detail))

    def _may_open(self, focus: Focus) -> bool:
        step = self.step
        if isinstance(step, Result):
            return focus.panel is None and focus.seat == step.seat
        is_entering_money = isinstance(step, Tap) and not step.table.dealing and step.command != c.CloseBets()
        is_seated = focus.seat is None or focus.seat in step.table.seats
        return is_entering_money and bool(step.table.round.banker) and is_seated and focus.panel in (None, "money")

    def _real(self, table: BankedTable, focus: Focus) -> Screen:
        return build(table, self.context, focus, Names(patron="Guest {}".format), _NoRoom())

    def _prompt(self, real: Screen) -> PromptText:
        step = self.step
        line, detail = words(step.line), words(step.detail)
        if isinstance(step, Question) and self.is_explaining:
            line, detail = words(step.right), words(step.why)
        return PromptText(real.prompt.step, line, detail)

    def _felt(self, real: Screen) -> DealtFelt:
        step = self.step
        drawing = {each.name: getattr(real.felt, each.name) for each in fields(real.felt)}
        drawing["seats"] = [replace(seat, is_next=seat.number == step.seat) for seat in real.felt.seats]
        drawing["bank_left"] = step.bank_left if isinstance(step, Amount) else None
        names_hands = self.level.is_guided or self.is_explaining
        return DealtFelt(**drawing, game=step.table.game, thrown=step.dice, hands=step.hands, names_hands=names_hands)

    def _entering(self, frame: Screen, step: Tap) -> Screen:
        if step.command == c.CloseBets() or step.table.dealing:
            return frame
        if frame.panel.template == "collection":  # the learner is to work that out
            notice = Panel("notice", tr("The wagers"), {"facts": [words(step.detail)]})
            return replace(frame, panel=notice, main=None)
        return replace(frame, main=frame.panel.main)

    def _question(self, focus: Focus) -> Panel:
        step = self.step
        if isinstance(step, Result):
            return self._results(step, focus)
        if isinstance(step, Choice):
            buttons = [_say(words(label), key, f"say:{key}") for key, label in step.choices.items()]
            return Panel(
                "choices", tr("Your answer"), {"buttons": buttons, "actions": [], "facts": [*map(words, step.facts)]}
            )
        assert isinstance(step, Amount)
        shows = {"facts": [words(fact) for fact in step.facts]}
        return Panel("practice_amount", tr("Your answer"), shows, on_entry=_say(tr("It is"), ENTRY, "say"))

    def _results(self, step: Result, focus: Focus) -> Panel:
        real = self._real(step.unread, focus).panel
        if focus.seat:
            return replace(real, shows=real.shows | {"bets": [], "following": [], "actions": [], "shown": None})
        assert real.at_seats is not None
        at_seats = {seat: buttons if seat == step.seat else [] for seat, buttons in real.at_seats.items()}
        return Panel("practice_hands", real.title, {"readings": real.shows.get("readings")}, at_seats=at_seats)

    def _score(self) -> Panel:
        right, asked = self.progress.score(self.steps)
        missed = [step for number, step in enumerate(self.steps) if number in self.progress.missed]
        shows = {"right": right, "asked": asked, "missed": [step for step in missed if isinstance(step, Question)]}
        return Panel("practice_score", tr("How it went"), shows)


def _say(label: str, answer: str, key: str) -> Button:
    return Button(label, command=SAY, body={"answer": answer}, key=key)
