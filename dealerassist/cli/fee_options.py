"""The options for fees, which `table` and `fee-schedule` share."""

from collections.abc import Callable
from typing import Any, get_args

import click

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import quoted
from dealerassist.room.fee_schedules import AnyFees
from dealerassist.rules.fees import Bands, Schedule
from dealerassist.rules.poker.fees import PaidFrom

_FEE = "FEE, or FROM:FEE for each band, in dollars; or `none`."
_OPTIONS = (
    click.option("--player-fee", multiple=True, help=_FEE),
    click.option("--banker-fee", multiple=True, help=_FEE),
    click.option(
        "--collection", multiple=True, help="In poker, each hand's: FEE, or PLAYERS:FEE for each band; or `none`."
    ),
    click.option("--no-flop-collection", help="In poker, the smaller fee for a hand with no flop or draw; or `none`."),
    click.option(
        "--time-collection", help="In poker, from each player each half hour, in place of --collection; or `none`."
    ),
    click.option(
        "--collection-from",
        type=click.Choice(get_args(PaidFrom), case_sensitive=False),
        help="In poker, who pays a hand's collection and its jackpot drop.",
    ),
    click.option("--jackpot-drop", help="In poker, for each hand, into a box of its own; or `none`."),
)


def fee_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def typed_fees(
    before: AnyFees,
    player_fee: tuple[str, ...],
    banker_fee: tuple[str, ...],
    collection: tuple[str, ...],
    no_flop_collection: str | None,
    time_collection: str | None,
    collection_from: str | None,
    jackpot_drop: str | None,
) -> dict[str, Any]:
    """The options that were given, by the names that a table's rules have for them."""
    given: dict[str, Any] = {}
    if player_fee or banker_fee:
        kept = before if isinstance(before, Schedule) else Schedule()
        given["fees"] = Schedule(
            player=_bands(player_fee) if player_fee else kept.player,
            banker=_bands(banker_fee) if banker_fee else kept.banker,
        )
    if collection:
        given["collection"] = _bands(collection, _players)
    if no_flop_collection is not None:
        given["no_flop_collection"] = _amount(no_flop_collection)
    if time_collection is not None:
        given["time_collection"] = _amount(time_collection) or 0
    if collection_from is not None:
        given["collection_from"] = collection_from
    if jackpot_drop is not None:
        given["jackpot_drop"] = _amount(jackpot_drop) or 0
    return given


def _amount(typed: str) -> int | None:
    return None if typed.lower() == "none" else read_dollars(typed)


def _players(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > 2:
        raise click.UsageError(
            f"A band of the collection is PLAYERS:FEE, such as 7:5, and {quoted(typed)} is no number of players."
        )
    return int(typed)


def _bands(given: tuple[str, ...], read_start: Callable[[str], int] = read_dollars) -> Bands:
    if [band.lower() for band in given] == ["none"]:
        return ()
    bands = []
    for band in given:
        start, colon, fee = band.rpartition(":")
        if colon and not (start and fee):
            raise click.UsageError(f"The band {quoted(band)} needs a number on each side of its colon.")
        bands.append((read_start(start or "0"), read_dollars(fee)))
    return tuple(sorted(bands))
