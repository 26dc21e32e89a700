"""The buttons for the dealer's own reading. Each names its seat and its result, so a repeat changes nothing."""

from dataclasses import dataclass
from itertools import product

from dealerassist.common.messages import say
from dealerassist.rules.banked.games.base import SURRENDER
from dealerassist.rules.banked.showdown import NATURAL, OUTCOMES
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
from dealerassist.screen.view import BankedView, Button, link
from dealerassist.table import commands as c
from dealerassist.table.banked import commands as own
from dealerassist.table.banked import round_request, settling

_DOUBLED = tuple(f"+{outcome}" for outcome in OUTCOMES)
_LABELS = {"win": say("WIN"), "push": say("PUSH"), "lose": say("LOSE"), NATURAL: say("NATURAL")}
_NOT_YET = "-"  # in the address, for a hand of a split that has no result yet


def _label(reading: str) -> str:
    return f"2× {words(_LABELS[reading[1:]])}" if reading in _DOUBLED else words(_LABELS[reading])


def _style(reading: str) -> str:
    return {NATURAL: "win", SURRENDER: "lose"}.get(reading) or reading.lstrip("+")


def _button(view: BankedView, seat: int, reading: str, label: str = "") -> Button | None:
    key, label = f"read:{seat}:{reading}", label or _label(reading)
    if view.table.round.results.get(seat) == reading:
        return link(label, Focus(), style=_style(reading), current=True, key=key)
    command = c.Read(seat, reading)
    return view.offer(
        command, label, style=_style(reading), about=tr("for seat {seat}", seat=seat), key=key, names_seat=True
    )


def settle_as_known(view: BankedView, seat: int, label: str) -> Button | None:
    round = view.table.round
    is_settled = seat in round.results or round.pushes or view.table.game.has_coup
    known = None if is_settled else settling.known_result(view.table, seat)
    if known is None:
        return None
    note = tr("as the floor ruled") if known == round_request.RULED else tr("on the hand entered")
    return view.offer(c.Read(seat, known), label, note, key=f"read:{seat}:known", names_seat=True)


def at_a_seat(view: BankedView, seat: int) -> list[Button | None]:
    """A result that the known cards rule out leaves its place empty."""
    if settle := settle_as_known(view, seat, tr("Settle")):
        return [settle]
    round = view.table.round
    on_its_pieces = seat in round.hands and round.results.get(seat) == round.hands[seat]
    if on_its_pieces or seat in round.ruled or round.pushes:
        return []
    # Translators: short for natural, on a narrow button.
    naturals = [_button(view, seat, NATURAL, tr("NAT"))] if view.table.game.has_naturals else []
    return [*(_button(view, seat, outcome) for outcome in OUTCOMES), *naturals]


def for_the_rest(view: BankedView) -> list[Button | None]:
    return [
        view.offer(
            own.ReadTheRest(outcome),
            # Translators: every seat that is left has this result.
            tr("Rest {result}", result=_LABELS[outcome]),
            style=outcome,
            key=f"read-rest:{outcome}",
            names_seat=True,
        )
        for outcome in OUTCOMES
    ]


@dataclass(frozen=True, slots=True)
class Reading:
    """One seat's buttons in full: with doubles, or with a row for each hand of a split."""

    question: str
    rows: list[tuple[str, list[Button | None]]]  # each with its heading
    others: list[Button | None]
    undo: Button | None = None


def in_full(view: BankedView, seat: int) -> Reading | None:
    table = view.table
    game, ruled = table.game, table.round.ruled.get(seat)
    if table.round.pushes or game.has_coup:
        return None
    if ruled and (ruled.outcome is None or game.max_hands == 1):  # only a split or a double would be left to say
        return None
    count = min(view.focus.hands or 1, game.max_hands)
    may_split = count < game.max_hands and (count > 1 or _may_be_split(view, seat))
    more_hands = view.focus.but(hands=count + 1)
    split = link(tr("Split again") if count > 1 else tr("Split"), more_hands) if may_split else None
    if count > 1:
        return _split(view, seat, count, split)
    rows = [("", [_button(view, seat, outcome) for outcome in OUTCOMES])]
    if game.max_hands > 1:
        rows.append(("", [_button(view, seat, doubled) for doubled in _DOUBLED]))
    surrender = [_button(view, seat, SURRENDER, tr("Surrender"))] if game.has_surrender else []
    others = [_button(view, seat, NATURAL), *surrender, split] if game.has_naturals else []
    return Reading(
        tr("Correct seat {seat}", seat=seat) if seat in table.round.results else tr("Seat {seat}", seat=seat),
        rows,
        others,
    )


def _may_be_split(view: BankedView, seat: int) -> bool:
    """Not against the banker's natural, for one."""
    splits = (c.Read(seat, f"{one} | {other}") for one, other in product(OUTCOMES, repeat=2))
    return "|" in view.table.round.results.get(seat, "") or any(view.offer(split, "") for split in splits)


def _split(view: BankedView, seat: int, count: int, split_again: Button | None) -> Reading:
    """The results so far are in the address. The last one to be tapped sends them all."""
    focus = view.focus
    ruled = view.table.round.ruled.get(seat)
    doubled = _DOUBLED if view.table.game.doubles_after_split else ()
    choices = [each for each in (*OUTCOMES, *doubled) if ruled is None or ruled.outcome == _style(each)]
    typed = (focus.pieces or "").split() + [_NOT_YET] * count
    chosen = [each if each in choices else _NOT_YET for each in typed[:count]]

    def with_choice(hand: int, choice: str) -> list[str]:
        return [*chosen[:hand], choice, *chosen[hand + 1 :]]

    def button(hand: int, choice: str) -> Button | None:
        after, key = with_choice(hand, choice), f"read:{seat}:hand-{hand + 1}:{choice}"
        if _NOT_YET in after:
            drafted = focus.but(pieces=" ".join(after))
            return link(_label(choice), drafted, style=_style(choice), current=choice == chosen[hand], key=key)
        command = c.Read(seat, " | ".join(after))
        return view.offer(
            command, _label(choice), style=_style(choice), about=tr("for seat {seat}", seat=seat), key=key
        )

    rows = [(tr("Hand {hand}", hand=hand + 1), [button(hand, choice) for choice in choices]) for hand in range(count)]
    last = max((hand for hand in range(count) if chosen[hand] != _NOT_YET), default=None)
    if last is None:
        undo = link(tr("Undo"), Focus(seat=seat, hands=count - 1 if count > 2 else None), tr("the split"))
    else:
        undo = link(
            tr("Undo"),
            focus.but(pieces=" ".join(with_choice(last, _NOT_YET))),
            tr("hand {hand}'s result", hand=last + 1),
        )
    return Reading(
        tr("Seat {seat}, split to {count} hands", seat=seat, count=count),
        rows,
        [split_again] if split_again else [],
        undo,
    )


def following(view: BankedView, seat: int) -> list[Button | None]:
    """Whether each backliner follows a split or a double."""
    round = view.table.round
    buttons = []
    for wager in round.wagers_at(seat) if view.table.game.max_hands > 1 else ():
        stays_out = (seat, wager.spot) in round.not_following
        label = (
            # Translators: Back is short for backline. It follows a split or a double, or stays out of it.
            tr("Back {number} stays out", number=wager.spot - 1)
            if stays_out
            else tr("Back {number} follows", number=wager.spot - 1)
        )
        if wager.spot > 1:
            command = c.Follow(seat, wager.spot, stays_out)
            buttons.append(view.offer(command, label, focus=view.focus, current=not stays_out))
    return buttons
