"""A table's state as the API shows it."""

from typing import Any

from dealerassist.rules.request import fees_json, limits_json
from dealerassist.table import clock, moves, rotation, standing
from dealerassist.table.commands import Context
from dealerassist.table.decide import last_tap
from dealerassist.table.event import Names
from dealerassist.table.prompt import prompt
from dealerassist.table.rules import TableRules
from dealerassist.table.state import Table


def rules_view(rules: TableRules) -> dict[str, Any]:
    return {
        "version": rules.version,
        "game": rules.game_id,
        "title": rules.title,
        "limits": limits_json(rules.limits),
        "fees": fees_json(rules.fees),
        "options": rules.options,
        "house_bank": rules.house_bank,
    }


def summary(table: Table) -> dict[str, Any]:
    dealer = table.dealer and table.dealer.staff
    return {
        "id": table.id,
        "version": table.version,
        "round": table.number,
        "dealer": dealer,
        "rules": rules_view(table.rules),
    }


def view(table: Table, context: Context, names: Names) -> dict[str, Any]:
    round, banker = table.round, table.round.banker
    reckoning, fees = standing.reckon(table), standing.collection(table)
    return {
        **summary(table),
        "box": table.box and table.box.label,
        "deck": table.deck,
        "call": table.call,
        "hold": table.hold,
        "prompt": prompt(table, context),
        "actions": moves.legal(table, context),
        "undo": last_tap(table) if table.steps else None,
        "seats": [_seat(table, seat, fees.spots, names) for seat in range(1, table.game.seats + 1)],
        "offers": [] if banker else rotation.offers(table, context),
        "banker": banker and {"seat": banker.seat, "patron": banker.patron, "hand": banker.hand},
        "banks": round.banks,
        "collection": {"players": fees.players, "banks": fees.banks},
        "rotation_due": clock.deadline(table),
        "dice": round.dice,
        "first_seat": reckoning and reckoning.first_seat,
        "next_seat": reckoning and reckoning.waiting_for,
        "bank_left": reckoning and reckoning.bank_left,
        "settlements": [row.to_json() for row in reckoning.settlements] if reckoning else [],
    }


def _seat(table: Table, seat: int, fees: dict[tuple[int, int], int], names: Names) -> dict[str, Any]:
    round, patron = table.round, table.play.seats.get(seat)
    wagers = round.wagers_at(seat)
    cover = standing.sure_cover(table, seat) if wagers and seat not in round.results else None
    return {
        "seat": seat,
        "patron": patron,
        "name": patron and names.patron(patron),
        "allows_backline": seat not in table.play.no_backline,
        "wagers": [
            {
                "spot": w.spot,
                "parts": w.parts,
                "fee": fees[seat, w.spot],
                "follows": (seat, w.spot) not in round.not_following,
            }
            for w in wagers
        ],
        "cover": cover and {"sure": cover[0], "in_play": cover[1]},
        "decides": standing.decider(table, seat),
        "hand": round.hands.get(seat),
        "result": round.results.get(seat),
    }
