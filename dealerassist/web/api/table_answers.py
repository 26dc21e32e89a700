"""The fields of a table's state in the API. `table_view.py` fills them in."""

from datetime import datetime
from typing import Annotated, Any, NotRequired, TypedDict

from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.bets.offered import PayTableSchema
from dealerassist.rules.banked.house import PlayersBank
from dealerassist.rules.banked.request_schema import LimitsSchema
from dealerassist.rules.fees import ScheduleLabel
from dealerassist.rules.settings import Options
from dealerassist.table.banked.rotation import Offer
from dealerassist.table.base import Call
from dealerassist.table.chips.ledger import Posting
from dealerassist.table.poker.state import Forced
from dealerassist.table.poker_charges import SeatFee
from dealerassist.table.prompt import PromptText
from dealerassist.table.wagers import Bank, Bonus, HousePart, Parts
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.fee_answers import FeeFields
from dealerassist.web.api.schemas import RulingSchema

RulingJson = Annotated[dict[str, Any], RulingSchema]
SettlementJson = Annotated[dict[str, Any], schema_of(Settlement)]


class RulesAnswer(FeeFields):
    version: int
    game: str
    title: str
    options: Options
    limits: Annotated[dict[str, Any], LimitsSchema]
    fee_schedule: Annotated[ScheduleLabel | None, "Null if the fees are the table's own."]
    house_bank: NotRequired[bool]
    offered: NotRequired[list[Annotated[dict[str, Any], PayTableSchema]]]
    approval: NotRequired[Annotated[str | None, "At a banked table: the number of the filing that its rules stand on."]]


class RuleCardAnswer(TypedDict):
    rules: RulesAnswer
    sections: Annotated[dict[str, list[str]], "Each heading, and its sentences."]


class TableSummaryAnswer(TypedDict):
    id: str
    version: Annotated[int, "Send this with the next command."]
    round: int
    dealer: Annotated[int | None, "The staff member who holds the table."]
    rules: RulesAnswer


class WagerAnswer(TypedDict):
    spot: int
    parts: Parts
    fee: int
    follows: Annotated[bool, "Whether it follows a split or a double."]
    side: Annotated[str | None, "Of the coup, in baccarat."]
    bonus: tuple[Bonus, ...]


class CoverAnswer(TypedDict):
    sure: Annotated[int, "How much of it the banks cover, whatever comes first."]
    in_play: int


class SeatStateAnswer(TypedDict):
    seat: int
    patron: int | None
    name: str | None
    away: NotRequired[Annotated[bool, "Only at a poker table, which has none of the fields that follow."]]
    allows_backline: NotRequired[bool]
    wagers: NotRequired[list[WagerAnswer]]
    cover: NotRequired[Annotated[CoverAnswer | None, "Until the seat is settled."]]
    decides: NotRequired[Annotated[int | None, "The patron with the last word on the hand."]]
    hand: NotRequired[str | None]
    result: NotRequired[str | None]
    makes: NotRequired[Annotated[dict[str, str], "The line of each bonus bet that has been read."]]


class BankerStateAnswer(TypedDict):
    seat: int
    patron: Annotated[int | None, "Null for the house."]
    hand: Annotated[int, "Which hand running this is."]


class CollectionDueAnswer(TypedDict):
    players: int
    banks: int


class PlayerAnswer(TypedDict):
    seat: int
    put_in: Annotated[int, "As entered, or else its forced bets."]
    penalties: int
    folded: bool
    up_cards: str
    shown: str | None
    pot_limit: Annotated[int | None, "At pot limit, the most that `put_in` may come to, by the others' amounts."]


class HandAnswer(TypedDict):
    open: Annotated[bool, "False until something is entered: this is then the hand that would be dealt."]
    game: str
    button: int
    forced: tuple[Forced, ...]
    board: str
    dead: int
    ruling: Annotated[RulingJson | None, "After `award`, until anything changes."]
    players: list[PlayerAnswer]
    street: str | None
    first_to_act: Annotated[int | None, "Null where it depends on cards that have not been entered."]
    wild: str | None
    penalties_due: Annotated[list[int], "Seats."]
    collection: Annotated[int, "All that `close` would record as dropped, with any time."]
    jackpot: Annotated[int, "The jackpot drop, which is no part of `collection`."]
    from_seats: Annotated[tuple[SeatFee, ...], "What seats pay of those two from their own stacks."]
    no_flop: bool


class ToMoveAnswer(TypedDict):
    id: Annotated[str, "For `chips-moved` and `chips-not-moved`."]
    round: int
    party: Annotated[str, "Such as `wager-3-1`, a seat and a spot; or `wager-fee-3-1`, its collection."]
    patron: int | None
    cents: Annotated[int, "Due minus moved: positive to pay, and negative to take."]
    moved: Annotated[int, "What the party has gained so far."]
    postings: Annotated[list[Posting], "Where the chips come from and go to."]
    line: Annotated[str, "The instruction in words."]


_OFFERS = """The order of the offer, until somebody takes the bank. `seated` is false for a backliner, \
and `passed_over` says why the bank is not offered there."""


class TableAnswer(TableSummaryAnswer):
    retired: bool
    box: Annotated[str | None, "The drop box; null while the table is closed."]
    jackpot_box: str | None
    deck: str | None
    call: Annotated[Call | None, "The dealer's call for the floor."]
    hold: Annotated[str | None, "The complaint that the round is held over."]
    prompt: Annotated[PromptText, "What to do now."]
    to_move: Annotated[
        list[ToMoveAnswer], "Chips that a change has left in the wrong place, until you answer for them."
    ]
    actions: Annotated[list[str], "The commands that the validator would take from you now."]
    undo: Annotated[str | None, "What `undo` would take back."]
    seats: list[SeatStateAnswer]
    offers: NotRequired[Annotated[list[Offer], _OFFERS]]
    banker: NotRequired[BankerStateAnswer | None]
    banks: NotRequired[tuple[Bank, ...]]
    collection: NotRequired[CollectionDueAnswer]
    rotation_due: NotRequired[Annotated[datetime | None, "When the rotation clock runs out."]]
    dice: NotRequired[int | None]
    first_seat: NotRequired[int | None]
    next_seat: NotRequired[Annotated[int | None, "The first unread seat in order of action."]]
    bank_left: NotRequired[int | None]
    settlements: NotRequired[list[SettlementJson]]
    coup: NotRequired[str | None]
    banker_pushes: NotRequired[Annotated[bool, "Whether the banker's hand pushes every wager."]]
    may_bank: NotRequired[Annotated[list[int], "At a house table, the seats that may take the bank now, in turn."]]
    house: NotRequired[Annotated[HousePart | None, "While a player banks at a house table. No wager is a co-bank."]]
    players_bank: NotRequired[Annotated[PlayersBank | None, "How that bank comes out, once every seat is read."]]
    hand: NotRequired[
        Annotated[HandAnswer | None, "Only at a poker table, which has none of the fields from `offers` on."]
    ]
