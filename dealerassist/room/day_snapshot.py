"""Each table as a gaming day opens: what a `day.table_opened` entry holds, so that the day can be replayed alone.

These classes are part of the log's format. They are kept apart from the tables' own state, which may change freely.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from dealerassist.common.json_forms import OMIT_NONE, OMIT_ZERO
from dealerassist.rules.banked.request import FloorCall
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable, Play
from dealerassist.table.chips.ledger import Legs, Posting, Tally, as_postings
from dealerassist.table.event import typed_fields
from dealerassist.table.events import AnyRules
from dealerassist.table.parties import Party
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.state import Carried, Forced, PokerPlay
from dealerassist.table.poker_charges import Charges, TimeRecord
from dealerassist.table.wagers import Bank, FeePayer, HousePart, Wager

Spot = tuple[int, int]  # a seat, and a spot on it


@dataclass(frozen=True, slots=True)
class LastBanker:
    seat: int
    patron: int
    hands: int  # running


@dataclass(frozen=True, slots=True, kw_only=True)
class BankedPosition:
    seats: dict[int, int]  # the patron in each
    opened: bool
    banker_seat: int | None
    banks: tuple[Bank, ...]
    wagers: tuple[Wager, ...]
    bets_closed: bool
    dice: int | None
    hands: dict[int, str]  # that have been entered, by seat
    results: dict[int, str]  # what each settled seat was settled on
    floor_rulings: dict[int, FloorCall]
    not_following: tuple[Spot, ...]
    forfeited: tuple[Spot, ...]
    waived: tuple[Party, ...]
    last_banker: LastBanker | None
    last_banks: tuple[Bank, ...]  # which "same as last round" may repeat
    last_wagers: tuple[Wager, ...]
    owed_free_collection: tuple[FeePayer, ...]
    # Each of these is left out where the round has no use for it.
    makes: Annotated[dict[int, dict[str, str]] | None, OMIT_NONE] = None  # by seat and bonus bet
    coup: Annotated[str | None, OMIT_NONE] = None
    pushes: Annotated[bool, OMIT_ZERO] = False
    house: Annotated[HousePart | None, OMIT_NONE] = None


@dataclass(frozen=True, slots=True, kw_only=True)
class PokerPosition:
    seats: dict[int, int]
    carried: Carried
    game: str  # empty between hands, as is all that follows
    button: int | None
    players: dict[int, int]
    forced: tuple[Forced, ...]
    collection: int
    legs: tuple[int, ...]
    up_cards: tuple[tuple[int, str], ...]  # each seat and card, in the order dealt
    board: str
    put_in: dict[int, int]
    dead: int
    penalties: tuple[tuple[int, int], ...]  # each seat and what it paid
    folded: tuple[int, ...]
    shown: dict[int, str]
    checked: tuple[int, ...]
    before_draw: int
    waived: str | None
    ruling: PokerRuling | None
    # Each of these is left out where the table has no use for it.
    charges: Annotated[Charges | None, OMIT_NONE] = None
    no_flop: Annotated[bool, OMIT_ZERO] = False
    time_waived: Annotated[dict[int, str] | None, OMIT_NONE] = None  # the reason, by seat
    time: Annotated[TimeRecord | None, OMIT_NONE] = None  # which is kept between hands too


@dataclass(frozen=True, slots=True)
class UndoableEntry:
    version: int
    type: str
    data: dict[str, Any]  # as in the entry, with null for any note


@dataclass(frozen=True, slots=True, kw_only=True)
class TableSnapshot:
    id: str
    version: int
    round: int
    dealer: int | None
    box: str | None  # none while the table is closed
    deck: str | None
    moved: tuple[Posting, ...]  # in the open round
    to_move: dict[int, tuple[Posting, ...]]  # by round
    undoable: tuple[UndoableEntry, ...]  # which lead from `before_undoable` to `position`
    retired: Annotated[bool, OMIT_ZERO] = False


@dataclass(frozen=True, slots=True, kw_only=True)
class BankedSnapshot(TableSnapshot):
    kind: Literal["banked"] = "banked"
    rules: BankedRules
    next_rules: AnyRules | None
    position: BankedPosition
    before_undoable: BankedPosition


@dataclass(frozen=True, slots=True, kw_only=True)
class PokerSnapshot(TableSnapshot):
    kind: Literal["poker"] = "poker"
    rules: PokerRules
    next_rules: AnyRules | None
    position: PokerPosition
    before_undoable: PokerPosition
    after_this_hand: Annotated[bool, OMIT_ZERO] = False  # as in the entry that gave `next_rules`


AnySnapshot = Annotated[BankedSnapshot | PokerSnapshot, Field(discriminator="kind")]


def snapshot(table: AnyTable) -> AnySnapshot:
    shared: dict[str, Any] = {
        "id": table.id,
        "version": table.version,
        "round": table.number,
        "dealer": table.dealer and table.dealer.staff,
        "box": table.box and table.box.label,
        "deck": table.deck,
        "retired": table.retired,
        "rules": table.rules,
        "next_rules": table.next_rules,
        "moved": _postings(table.chips.of_round(table.number).values(), lambda tally: tally.moved),
        "to_move": {
            tally.round: _postings(table.chips.of_round(tally.round).values(), lambda tally: tally.to_move)
            for tally in table.chips.to_put_right
        },
        "undoable": tuple(
            UndoableEntry(step.version, event_type, data | dict.fromkeys(typed_fields(event_type)))
            for step in table.steps
            for event_type, data in step.events
        ),
    }
    if isinstance(table, BankedTable):
        return BankedSnapshot(**shared, position=_banked(table.play), before_undoable=_banked(table.base))
    shared["after_this_hand"] = table.after_this_hand
    return PokerSnapshot(**shared, position=_poker(table.play), before_undoable=_poker(table.base))


def _postings(tallies: Iterable[Tally], legs_of: Callable[[Tally], Legs]) -> tuple[Posting, ...]:
    return tuple(posting for tally in tallies for posting in as_postings(tally.owner, legs_of(tally)))


def _banked(play: Play) -> BankedPosition:
    round, past = play.round, play.past
    return BankedPosition(
        seats=play.seats,
        opened=round.opened,
        banker_seat=round.banker.seat if round.banker else None,
        banks=round.banks,
        wagers=round.wagers,
        bets_closed=round.bets_closed,
        dice=round.dice,
        hands=round.hands,
        results=round.results,
        floor_rulings=round.ruled,
        not_following=round.not_following,
        forfeited=round.forfeited,
        waived=tuple(payer for payer, _ in round.waived),
        last_banker=LastBanker(past.run.seat, past.run.patron, past.run.hands) if past.run else None,
        last_banks=past.banks,
        last_wagers=past.wagers,
        owed_free_collection=past.free,
        makes=round.makes or None,
        coup=round.coup,
        pushes=round.pushes,
        house=round.house,
    )


def _poker(play: PokerPlay) -> PokerPosition:
    hand = play.hand
    return PokerPosition(
        seats=play.seats,
        carried=play.carried,
        game=hand.game,
        button=hand.button or None,
        players=hand.players,
        forced=hand.forced,
        collection=hand.collection,
        legs=hand.legs,
        up_cards=tuple((each.seat, each.card) for each in hand.up),
        board=hand.board,
        put_in=hand.put_in,
        dead=hand.dead,
        penalties=hand.penalties,
        folded=hand.folded,
        shown=hand.shown,
        checked=hand.checked,
        before_draw=hand.before_draw,
        waived=hand.waived,
        ruling=hand.ruling,
        charges=hand.charges,
        no_flop=hand.no_flop,
        time_waived=hand.time_waived or None,
        time=None if play.time == TimeRecord() else play.time,
    )
