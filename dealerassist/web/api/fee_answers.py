"""Fees as the API gives them, in a table's rules and in a schedule."""

from typing import Annotated, Any, NotRequired, TypedDict

from dealerassist.room.fee_schedules import AnyFees
from dealerassist.rules.banked.request import fees_json
from dealerassist.rules.banked.request_schema import BandSchema, FeesSchema
from dealerassist.rules.fees import Schedule
from dealerassist.rules.poker.fees import PaidFrom

BandJson = Annotated[dict[str, int], BandSchema]


class FeeFields(TypedDict):
    fees: NotRequired[Annotated[dict[str, Any], FeesSchema, "In a banked game."]]
    collection: NotRequired[Annotated[list[BandJson], "In poker, by the number of players."]]
    no_flop_collection: NotRequired[Annotated[int | None, "In poker, for a hand with no flop or draw."]]
    time_collection: NotRequired[Annotated[int, "In poker, from each player each half hour."]]
    collection_from: NotRequired[Annotated[PaidFrom, "In poker, who pays a hand's collection and its jackpot drop."]]
    jackpot_drop: NotRequired[Annotated[int, "In poker, for each hand."]]


def fees_view(fees: AnyFees) -> FeeFields:
    if isinstance(fees, Schedule):
        return FeeFields(fees=fees_json(fees))
    return FeeFields(
        collection=[{"from": players, "fee": fee} for players, fee in fees.collection],
        no_flop_collection=fees.no_flop_collection,
        time_collection=fees.time_collection,
        collection_from=fees.collection_from,
        jackpot_drop=fees.jackpot_drop,
    )
