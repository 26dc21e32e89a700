"""Chips that a change has left in the wrong place: the notice beside the prompt, and the whole list."""

from dataclasses import dataclass, replace

from dealerassist.common.messages import sentence_case
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import DONE, BaseView, Button, Panel, ToMove, link
from dealerassist.table.chips import commands as c
from dealerassist.table.chips.ledger import Tally, account_named
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.event import Names
from dealerassist.table.payouts import payment

# The notice has room for this many rows, of about this many letters.
MAX_ROWS = 4
ROW_LETTERS = 33
MAX_LETTERS = 135  # of one line in large type, counted twice, with its detail
LIST = Focus("chips")
_HOW_TO_ANSWER = "Move each once, and tap Done. If you never carried out the earlier order, say that instead."


def _words(view: BaseView) -> ChipWords:
    return ChipWords(view.table, Names(patron=view.name))


def _line(view: BaseView, tally: Tally) -> str:
    return f"{sentence_case(_words(view).whose(tally))}: {_words(view).instruction(tally)}"


def _key(answer: str, tallies: list[Tally]) -> str:
    """It names the amounts too, so that a queued tap never answers for an instruction that the dealer has not seen."""
    return f"{answer}:" + ",".join(f"{tally.id}={sum(tally.to_move.values())}" for tally in tallies)


def _denial(tally: Tally) -> str:
    if tally.owner.is_fee:
        return "Was not dropped"
    return "Was not paid" if sum(tally.assumed.values()) > 0 else "Was not taken"


def _answers(view: BaseView, tallies: list[Tally], focus: Focus) -> list[Button | None]:
    """The two answers for one line, or for all of the table's."""
    if len(tallies) > 1:
        named, done = None, "All done"
        denial = "None was dropped" if all(tally.owner.is_fee for tally in tallies) else "None had moved"
    else:
        named, denial, done = tallies[0].id, _denial(tallies[0]), "Done"
    instead = ""
    if len(tallies) == 1 and not tallies[0].owner.is_fee:
        cents = sum(tallies[0].to_move.values()) + sum(tallies[0].assumed.values())
        instead = f"so {payment(cents)}" if cents else ""
    about = "; ".join(_line(view, tally) for tally in tallies)
    return [
        view.offer(c.ChipsNotMoved(named), denial, instead, focus=focus, about=about, key=_key("not-moved", tallies)),
        view.offer(c.ChipsMoved(named), done, style="primary", focus=focus, about=about, key=_key("moved", tallies)),
    ]


def _answered_line(view: BaseView, tally: Tally) -> str | None:
    answered = view.table.chips.last_answer(tally)
    if answered is None:
        return None
    if answered.answer == "confirmed":
        return f"Done. {_line(view, answered.before)}"
    if answered.answer == "confirmed-late":
        return f"Done. {_line(view, replace(answered.before, to_move=answered.legs))}"
    return f"{sentence_case(_words(view).whose(tally))} {_denial(answered.before).lower()}"


def _question(view: BaseView) -> str:
    """About any order that left the screen unanswered. If it was carried out, the new one is wrong."""
    tallies = view.table.chips.with_a_replaced_order
    if len(tallies) == 1 and len(tallies[0].replaced) == 1:
        return f"Already did “{_words(view).earlier_instruction(tallies[0], tallies[0].replaced[0])}”? Tap here first."
    return "Already did an earlier order? Tap here first." if tallies else ""


def _take_back(view: BaseView, tally: Tally, note: str = "") -> Button | None:
    return view.offer(c.WithdrawAnswer(tally.id), "Take it back", note, focus=LIST, key=f"withdraw:{tally.id}")


def _already_did(view: BaseView, tally: Tally, back: int) -> Button | None:
    order = tally.replaced[back - 1]
    note, key = f"“{_words(view).earlier_instruction(tally, order)}”", f"moved-earlier:{tally.id}={sum(order.values())}"
    return view.offer(c.ChipsMovedEarlier(tally.id, back), "I already did", note, focus=LIST, key=key)


def _done_earlier(view: BaseView, tally: Tally) -> Button | None:
    """The answer for the order that was last replaced, or the way to take such an answer back."""
    answered = view.table.chips.last_answer(tally)
    if answered and answered.answer == "confirmed-late":
        order = _words(view).earlier_instruction(answered.before, answered.legs)
        return _take_back(view, tally, f"I did not “{order}”")
    return _already_did(view, tally, 1) if tally.replaced else None


def _says_it_all(view: BaseView, tallies: list[Tally]) -> bool:
    """One line has its detail under it. Several have none, so the other end of their chips must go without saying."""
    if len(tallies) == 1:
        return (
            len(_question(view) or str(_words(view).why(tallies[0]))) + 2 * len(_line(view, tallies[0])) < MAX_LETTERS
        )
    others = {account_named(other) for tally in tallies for other in tally.to_move if not tally.owner.is_fee}
    is_plain = len(others) <= 1 and not any(map(_words(view).has_changed_hands, others))
    rows = sum(1 + len(_line(view, tally)) // ROW_LETTERS for tally in tallies) + bool(_question(view))
    return is_plain and rows <= MAX_ROWS


def notice(view: BaseView) -> ToMove | None:
    chips = view.table.chips
    here = view.focus.but(hello=None)
    whole_list = link("", LIST, key="to-move")
    if tallies := chips.to_put_right:
        lines = [_line(view, tally) for tally in tallies]
        if not _says_it_all(view, tallies):  # nobody answers for what they cannot see
            more = f"{len(lines)} in all: tap here for the whole list" if lines[1:] else "Tap here to read the rest"
            if chips.with_a_replaced_order:
                more = f"{len(lines)} in all. Tap here first: some may be done"
            return ToMove(lines[:2], more, whole_list, [])
        detail = _question(view) or ("" if lines[1:] else str(_words(view).why(tallies[0])))
        return ToMove(lines, detail, whole_list, _answers(view, tallies, here))
    if question := _question(view):
        return ToMove(["No chips to put right now"], question, whole_list, [], answered=True)
    if lines := [line for tally in chips.tallies if (line := _answered_line(view, tally))]:
        summary = lines[0] if len(lines) == 1 else f"{len(lines)} answers are recorded"
        return ToMove([summary], "A mis-tap? Tap here to take it back.", whole_list, [], answered=True)
    return None


@dataclass(frozen=True, slots=True)
class Row:
    line: str
    detail: str
    buttons: list[Button | None]
    answered: bool
    done_earlier: Button | None = None


def _row(view: BaseView, tally: Tally) -> Row | None:
    """A row that is answered keeps its place, so that no other slides under the dealer's finger."""
    name = f"{view.name(tally.owner.patron)}. " if tally.owner.patron else ""
    earlier = _done_earlier(view, tally)
    if tally.to_move:
        detail = f"{name}{_words(view).why(tally)}"
        return Row(_line(view, tally), detail, _answers(view, [tally], LIST), answered=False, done_earlier=earlier)
    if tally.replaced:
        nothing = f"{sentence_case(_words(view).whose(tally))}: nothing to move"
        return Row(nothing, f"{name}Unless you carried out the order before.", [], answered=True, done_earlier=earlier)
    if line := _answered_line(view, tally):
        return Row(line, name, [_take_back(view, tally)], answered=True)
    return None


def _older_rows(view: BaseView, tally: Tally) -> list[Row]:
    """One for each replaced order but the latest, which is on the tally's own row."""
    line = f"{sentence_case(_words(view).whose(tally))}: an order before that"
    return [
        Row(line, "Only if you carried it out.", [], answered=True, done_earlier=_already_did(view, tally, back))
        for back in range(2, len(tally.replaced) + 1)
    ]


def panel(view: BaseView) -> Panel | None:
    rows = [row for tally in view.table.chips.tallies for row in (_row(view, tally), *_older_rows(view, tally)) if row]
    if not rows:
        return None
    tallies = view.table.chips.to_put_right
    return Panel(
        "to_move",
        "Chips in the wrong place" if tallies else "Your answers",
        {"rows": rows, "for_all": _answers(view, tallies, Focus()) if tallies[1:] else []},
        main=replace(DONE, label="Back to the table"),
        line="Put the chips right" if tallies else "The chips are right",
        detail=_HOW_TO_ANSWER if tallies else "",
        keeps_second=False,
        wide=True,
    )
