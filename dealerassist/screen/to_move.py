"""Chips that a change has left in the wrong place: the notice beside the prompt, and the whole list."""

from dataclasses import dataclass, replace

from dealerassist.common.messages import say, sentence_case
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import current, tr, words
from dealerassist.screen.text_width import width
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
MAX_ROWS_IN_SIGHT = 5  # of the whole list, even if each wraps. A longer one has its answers for all at its end
LIST = Focus("chips")
_HOW_TO_ANSWER = say("Move each once, and tap Done. If you never carried out the earlier order, say that instead.")


def _words(view: BaseView) -> ChipWords:
    return ChipWords(view.table, Names(patron=view.name))


def _whose(view: BaseView, tally: Tally) -> str:
    return sentence_case(_words(view).whose(tally), current())


def _line(view: BaseView, tally: Tally) -> str:
    return f"{_whose(view, tally)}: {words(_words(view).instruction(tally))}"


def _key(answer: str, tallies: list[Tally]) -> str:
    """It names the amounts too, so that a queued tap never answers for an instruction that the dealer has not seen."""
    return f"{answer}:" + ",".join(f"{tally.id}={sum(tally.to_move.values())}" for tally in tallies)


def _denial(tally: Tally) -> str:
    if tally.owner.is_fee:
        return tr("Was not dropped")
    return tr("Was not paid") if sum(tally.assumed.values()) > 0 else tr("Was not taken")


def _answers(view: BaseView, tallies: list[Tally], focus: Focus) -> list[Button | None]:
    """The two answers for one line, or for all of the table's."""
    if len(tallies) > 1:
        named, done = None, tr("All done")
        denial = tr("None was dropped") if all(tally.owner.is_fee for tally in tallies) else tr("None had moved")
    else:
        named, denial, done = tallies[0].id, _denial(tallies[0]), tr("Done")
    instead = ""
    if len(tallies) == 1 and not tallies[0].owner.is_fee:
        cents = sum(tallies[0].to_move.values()) + sum(tallies[0].assumed.values())
        instead = tr("so {order}", order=payment(cents)) if cents else ""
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
        return tr("Done. {line}", line=_line(view, answered.before))
    if answered.answer == "confirmed-late":
        return tr("Done. {line}", line=_line(view, replace(answered.before, to_move=answered.legs)))
    whose = _whose(view, tally)
    if answered.before.owner.is_fee:
        return tr("{whose} was not dropped", whose=whose)
    if sum(answered.before.assumed.values()) > 0:
        denial = tr("{whose} was not paid", whose=whose)
    else:
        denial = tr("{whose} was not taken", whose=whose)
    cents = _ordered_instead(view, tally)
    return tr("{denial}, so {order}", denial=denial, order=payment(cents)) if cents else denial


def _ordered_instead(view: BaseView, tally: Tally) -> int:
    """What a spot is now to be paid, or to lose, since the dealer said that its earlier order was not carried out."""
    return sum(tally.assumed.values()) if view.table.chips.was_just_denied(tally) and not tally.owner.is_fee else 0


def _question(view: BaseView) -> str:
    """About any order that left the screen unanswered. If it was carried out, the new one is wrong."""
    tallies = view.table.chips.with_a_replaced_order
    if len(tallies) == 1 and len(tallies[0].replaced) == 1:
        order = _words(view).earlier_instruction(tallies[0], tallies[0].replaced[0])
        return tr("Already did “{order}”? Tap here first.", order=order)
    return tr("Already did an earlier order? Tap here first.") if tallies else ""


def _take_back(view: BaseView, tally: Tally, note: str = "") -> Button | None:
    return view.offer(c.WithdrawAnswer(tally.id), tr("Take it back"), note, focus=LIST, key=f"withdraw:{tally.id}")


def _already_did(view: BaseView, tally: Tally, back: int) -> Button | None:
    order = tally.replaced[back - 1]
    note = f"“{words(_words(view).earlier_instruction(tally, order))}”"
    key = f"moved-earlier:{tally.id}={sum(order.values())}"
    return view.offer(c.ChipsMovedEarlier(tally.id, back), tr("I already did"), note, focus=LIST, key=key)


def _done_earlier(view: BaseView, tally: Tally) -> Button | None:
    """The answer for the order that was last replaced, or the way to take such an answer back."""
    answered = view.table.chips.last_answer(tally)
    if answered and answered.answer == "confirmed-late":
        order = _words(view).earlier_instruction(answered.before, answered.legs)
        return _take_back(view, tally, tr("I did not “{order}”", order=order))
    return _already_did(view, tally, 1) if tally.replaced else None


def _says_it_all(view: BaseView, tallies: list[Tally]) -> bool:
    """One line has its detail under it. Several have none, so the other end of their chips must go without saying."""
    if len(tallies) == 1:
        return (
            width(_question(view) or words(_words(view).why(tallies[0]))) + 2 * width(_line(view, tallies[0]))
            < MAX_LETTERS
        )
    others = {account_named(other) for tally in tallies for other in tally.to_move if not tally.owner.is_fee}
    is_plain = len(others) <= 1 and not any(map(_words(view).has_changed_hands, others))
    rows = sum(1 + width(_line(view, tally)) // ROW_LETTERS for tally in tallies) + bool(_question(view))
    return is_plain and rows <= MAX_ROWS


def notice(view: BaseView) -> ToMove | None:
    chips = view.table.chips
    here = view.focus.but(hello=None)
    whole_list = link("", LIST, key="to-move")
    if tallies := chips.to_put_right:
        lines = [_line(view, tally) for tally in tallies]
        if not _says_it_all(view, tallies):  # nobody answers for what they cannot see
            more = (
                tr("{count} in all: tap here for the whole list", count=len(lines))
                if lines[1:]
                else tr("Tap here to read the rest")
            )
            if chips.with_a_replaced_order:
                more = tr("{count} in all. Tap here first: some may be done", count=len(lines))
            return ToMove(lines[:2], more, whole_list, [])
        detail = _question(view) or ("" if lines[1:] else words(_words(view).why(tallies[0])))
        return ToMove(lines, detail, whole_list, _answers(view, tallies, here))
    if question := _question(view):
        return ToMove([tr("No chips to put right now")], question, whole_list, [], answered=True)
    return _answers_given(view, whole_list)


def _answers_given(view: BaseView, whole_list: Button) -> ToMove | None:
    """An answer that leaves the dealer an order to carry out is not hidden in a count."""
    answered = [(tally, line) for tally in view.table.chips.tallies if (line := _answered_line(view, tally))]
    with_an_order = [line for tally, line in answered if _ordered_instead(view, tally)]
    lines = with_an_order or [line for _, line in answered]
    if not lines:
        return None
    if with_an_order[1:]:
        detail = tr("{count} in all: tap here for the whole list", count=len(lines))
        return ToMove(lines[:1], detail, whole_list, [], answered=True)
    summary = lines[0] if len(lines) == 1 else tr("{count} answers are recorded", count=len(lines))
    return ToMove([summary], tr("A mis-tap? Tap here to take it back."), whole_list, [], answered=True)


@dataclass(frozen=True, slots=True)
class Row:
    line: str
    detail: str
    buttons: list[Button | None]
    answered: bool
    done_earlier: Button | None = None
    has_an_order: bool = False  # though it is answered


def _row(view: BaseView, tally: Tally) -> Row | None:
    """A row that is answered keeps its place, so that no other slides under the dealer's finger."""
    name = f"{view.name(tally.owner.patron)}. " if tally.owner.patron else ""
    earlier = _done_earlier(view, tally)
    if tally.to_move:
        detail = f"{name}{words(_words(view).why(tally))}"
        return Row(_line(view, tally), detail, _answers(view, [tally], LIST), answered=False, done_earlier=earlier)
    if tally.replaced:
        nothing = tr("{whose}: nothing to move", whose=_whose(view, tally))
        return Row(
            nothing, name + tr("Unless you carried out the order before."), [], answered=True, done_earlier=earlier
        )
    if line := _answered_line(view, tally):
        return Row(
            line, name, [_take_back(view, tally)], answered=True, has_an_order=bool(_ordered_instead(view, tally))
        )
    return None


def _older_rows(view: BaseView, tally: Tally) -> list[Row]:
    """One for each replaced order but the latest, which is on the tally's own row."""
    line = tr("{whose}: an order before that", whose=_whose(view, tally))
    return [
        Row(line, tr("Only if you carried it out."), [], answered=True, done_earlier=_already_did(view, tally, back))
        for back in range(2, len(tally.replaced) + 1)
    ]


def panel(view: BaseView) -> Panel | None:
    rows = [row for tally in view.table.chips.tallies for row in (_row(view, tally), *_older_rows(view, tally)) if row]
    if not rows:
        return None
    tallies = view.table.chips.to_put_right
    return Panel(
        "to_move",
        tr("Chips in the wrong place") if tallies else tr("Your answers"),
        {
            "rows": rows,
            "for_all": _answers(view, tallies, Focus()) if tallies[1:] else [],
            "is_long": len(rows) > MAX_ROWS_IN_SIGHT,
        },
        main=replace(DONE, label=tr("Back to the table")),
        line=tr("Put the chips right") if tallies else tr("The chips are right"),
        detail=words(_HOW_TO_ANSWER) if tallies else "",
        keeps_second=False,
        wide=True,
    )
