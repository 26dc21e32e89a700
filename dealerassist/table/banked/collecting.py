"""A fast game's round, of which only the banker, the total action and the collection are recorded."""

from collections import Counter
from collections.abc import Sequence

from dealerassist.common.messages import say, say_count
from dealerassist.common.refusal import Refusal
from dealerassist.rules.fees import Bands
from dealerassist.table.banked.commands import Collect
from dealerassist.table.banked.eligibility import require_all_may_play
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import RoundCollected, TotalAction
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_open_table


def is_for_collection_only(table: BankedTable) -> bool:
    """A round goes over to full entry with its first stake or wager, or with a drop that was undone."""
    round = table.round
    has_dropped = any(tally.moved for tally in table.chips.of_round(table.number).values())
    return table.rules.options["records"] == "collections" and not (
        round.banks or round.wagers or round.house or has_dropped
    )


def players_bands(rules: BankedRules) -> Bands:
    """Those that a wager within the limits can fall in, with the first as starting from the minimum."""
    limits = rules.limits
    higher = [band for band in rules.fees.player if limits.min < band[0] <= (limits.max or band[0])]
    return (limits.min, rules.fees.for_spot(limits.min)), *higher


def usual_wagers(table: BankedTable) -> list[int]:
    """One for each seated player but the banker, at the lowest fee."""
    players = sum(not table.round.is_banker(seat) for seat in table.seats)
    return [players] + [0] * (len(players_bands(table.rules)) - 1)


def fees(table: BankedTable, action: int, wagers: Sequence[int]) -> tuple[Counter[int], int]:
    """How many players pay each fee, and the banker's fee."""
    players = Counter[int]()
    for (_, fee), count in zip(players_bands(table.rules), wagers, strict=True):
        players[fee] += count
    return players, 0 if table.rules.house_bank else table.rules.fees.for_bank([action])


def collect(table: BankedTable, command: Collect, context: Context) -> list[Event]:
    rules = table.rules
    if rules.options["records"] != "collections":
        raise Refusal("bad-request", say("Table {table} records every wager and payout.", table=table.id))
    banker = require_banker(table)
    if not is_for_collection_only(table):
        raise out_of_order(say("This round is being entered in full. Go on with it, or undo back to its start."))
    require_all_may_play(table, context)
    wagers = usual_wagers(table) if command.wagers is None else command.wagers
    _require_possible(table, command, wagers)
    rates, bankers_fee = fees(table, command.action, wagers)
    rates[bankers_fee] += 1
    charged = tuple(sorted((fee, count) for fee, count in rates.items() if fee and count))
    closed = RoundCollected(
        kind="banked",
        rules_version=rules.version,
        banker=banker,
        collection=sum(fee * count for fee, count in charged),
        rates=charged,
        box=require_open_table(table).placed,
        deck=table.deck,
        undos=table.undos,
        request={"game": rules.game_id, "seats": []},
        action=TotalAction(command.action, command.at_least),
        bankers_fee=bankers_fee,
    )
    return [closed]


def _require_possible(table: BankedTable, command: Collect, wagers: Sequence[int]) -> None:
    limits, bands = table.rules.limits, players_bands(table.rules)
    limits.check_chips(command.action, say("The total action"))
    if len(wagers) != len(bands):
        why = say_count(
            "Give {count} number of wagers, for the players' one fee.",
            "Give {count} numbers of wagers, one for each of the players' fees.",
            count=len(bands),
        )
        raise Refusal("bad-request", why)
    count, spots = sum(wagers), sum(usual_wagers(table)) * table.rules.options["spots"]
    if not count:
        raise Refusal("bad-request", say("A round needs a wager."))
    if count > spots:
        raise Refusal("bad-request", say("The seats in play have only {count} spots.", count=spots))
    if limits.max and command.action > count * limits.max:
        why = say_count(
            "{count} wager has at most {most:dollars} in play. Check the action, and the number of wagers.",
            "{count} wagers have at most {most:dollars} in play. Check the action, and the number of wagers.",
            count=count,
            most=count * limits.max,
        )
        raise Refusal("bad-request", why)
