"""A table's state as the API shows it."""

from typing import Any

from dealerassist.rules.banked.request import fees_json, limits_json
from dealerassist.table.any_table import AnyRules, AnyTable, last_tap, prompt
from dealerassist.table.banked import legal_commands, live_ruling, rotation, rotation_clock
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Names
from dealerassist.table.poker import ending, up_cards
from dealerassist.table.poker import live_ruling as poker
from dealerassist.table.poker.pot import Dealt, Pot
from dealerassist.table.poker.state import PokerTable


def rules_view(rules: AnyRules) -> dict[str, Any]:
    shared = {"version": rules.version, "game": rules.game_id, "title": rules.title, "options": rules.options}
    shared["limits"] = limits_json(rules.limits)
    if isinstance(rules, BankedRules):
        return shared | {"fees": fees_json(rules.fees), "house_bank": rules.house_bank}
    return shared | {"collection": [{"from": players, "fee": fee} for players, fee in rules.collection]}


def summary(table: AnyTable) -> dict[str, Any]:
    dealer = table.dealer and table.dealer.staff
    return {
        "id": table.id,
        "version": table.version,
        "round": table.number,
        "dealer": dealer,
        "rules": rules_view(table.rules),
    }


def view(table: AnyTable, context: Context, names: Names) -> dict[str, Any]:
    return {
        **summary(table),
        "box": table.box and table.box.label,
        "deck": table.deck,
        "call": table.call,
        "hold": table.hold,
        "prompt": prompt(table, context),
        "actions": legal_commands.legal(table, context),
        "undo": last_tap(table) if table.steps else None,
        **(_banked(table, context, names) if isinstance(table, BankedTable) else _poker(table, names)),
    }


def _poker(table: PokerTable, names: Names) -> dict[str, Any]:
    seated = ((seat, table.seats.get(seat)) for seat in range(1, table.seat_count + 1))
    seats = [{"seat": n, "patron": p, "name": p and names.patron(p), "away": n in table.play.away} for n, p in seated]
    if (game := poker.in_play(table)) is None:
        return {"seats": seats, "hand": None}
    hand, variant = game.hand, game.game if isinstance(game, Pot) else None
    players = [
        {"seat": seat, "put_in": hand.staked(seat), "penalties": sum(hand.paid(seat)), "folded": seat in hand.folded}
        | {"up_cards": " ".join(hand.up_cards(seat)), "shown": hand.shown.get(seat)}
        for seat in hand.players
    ]
    return {
        "seats": seats,
        "hand": {
            "open": table.opened,
            **{name: getattr(hand, name) for name in ("game", "button", "forced", "board", "dead", "ruling")},
            "players": players,
            "street": game.street.name if isinstance(game, Dealt) else None,
            "first_to_act": variant and up_cards.first_to_act(variant, hand),
            "wild": variant and up_cards.wild_now(variant, hand),
            "penalties_due": [each.seat for each in game.due] if isinstance(game, Pot) else [],
            "collection": ending.collection(game),
        },
    }


def _banked(table: BankedTable, context: Context, names: Names) -> dict[str, Any]:
    round, banker = table.round, table.round.banker
    reckoning, fees = live_ruling.reckon(table), live_ruling.collection(table)
    return {
        "seats": [_seat(table, seat, fees.spots, names) for seat in range(1, table.game.seats + 1)],
        "offers": [] if banker else rotation.offers(table, context),
        "banker": banker and {"seat": banker.seat, "patron": banker.patron, "hand": banker.hand},
        "banks": round.banks,
        "collection": {"players": fees.players, "banks": fees.banks},
        "rotation_due": rotation_clock.deadline(table),
        "dice": round.dice,
        "first_seat": reckoning and reckoning.first_seat,
        "next_seat": reckoning and reckoning.waiting_for,
        "bank_left": reckoning and reckoning.bank_left,
        "settlements": [row.to_json() for row in reckoning.settlements] if reckoning else [],
    }


def _seat(table: BankedTable, seat: int, fees: dict[tuple[int, int], int], names: Names) -> dict[str, Any]:
    round, patron = table.round, table.play.seats.get(seat)
    wagers = round.wagers_at(seat)
    cover = live_ruling.sure_cover(table, seat) if wagers and seat not in round.results else None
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
        "decides": live_ruling.decider(table, seat),
        "hand": round.hands.get(seat),
        "result": round.results.get(seat),
    }
