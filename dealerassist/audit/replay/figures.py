"""What a closed round's figures must satisfy, whatever came before them."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.banked_round import amount_of, banks_in, wagers_in
from dealerassist.audit.replay.poker import amounts_in
from dealerassist.audit.replay.poker_fees import fees_stated_by
from dealerassist.audit.replay.replayed_table import nonzero
from dealerassist.audit.replay.rulings import Referee
from dealerassist.room.corrections.readings import require_to_agree
from dealerassist.rules.banked.request import Request
from dealerassist.rules.banked.request_schema import read_request

_BY_THE_REQUEST = "its request gives"
_TERMS = ("game", "options", "limits", "fees", "offered", "file", "point", "pays", "pot_limit")


def check_signatures(signatures: list[int]) -> None:
    if len(signatures) != 2 or len(set(signatures)) != 2:
        raise Fault("It is not signed by two different people.")


def terms_in(kind: str, request: Json) -> Json:
    """What a request takes from its table's rules, spelt the same way whoever wrote it."""
    spelt = read_request(request).to_json() if kind == "banked" else request
    return {name: spelt.get(name) for name in _TERMS}


def check(referee: Referee, entry: Json, figures: Json) -> None:
    """The ruling is what the request gives, and the request is of these wagers and banks."""
    request, ruling = figures.get("request"), figures.get("ruling")
    rates = sum(fee * count for fee, count in figures["rates"])
    same("the collection", rates, figures["collection"], "its rates give")
    if figures["kind"] == "poker":
        same("the banker's fee", 0, figures.get("bankers_fee", 0), "a game with no bank gives")
    if figures["kind"] == "banked" and figures.keys() & {"jackpot", "from_seats", "charges"}:
        raise Fault("A banked round has no jackpot drop, time or button.")
    if request is None:
        same("the ruling of a void round", None, ruling, "the rules give")
    elif figures["kind"] == "banked" and ruling is None and entry["type"] != "round.settled":  # collections only
        same("the request", {"game": request["game"], "seats": []}, request, "a round with no payouts gives")
        same("the money", [[], []], [figures["wagers"], figures["banks"]], "a round with no payouts gives")
    elif figures["kind"] == "banked":
        _check_banked(request, figures)
        referee.rule_again(entry, figures)
    else:
        same("the kind of round", "poker", figures["kind"], _BY_THE_REQUEST)
        _check_poker(request, figures)
        if ruling is not None:
            referee.rule_again(entry, figures)


def _check_banked(written: Json, figures: Json) -> None:
    request = read_request(written)  # which refuses what no table could have had on it
    base = [(seat.seat, placed) for seat in request.seats for placed in seat.base_wagers(request.game)]
    wagers = {(seat, spot): _written(cents) for seat, (_, spot, cents) in base}
    same("the number of wagers", len(base), len(figures["wagers"]), _BY_THE_REQUEST)
    same("the number of spots with a wager", len(wagers), len(base), _BY_THE_REQUEST)
    same("the wagers", wagers, {at: amount_of(parts) for at, parts in wagers_in(figures).items()}, _BY_THE_REQUEST)
    same("the banks", [*map(_written, request.banks)], [*map(amount_of, banks_in(figures))], _BY_THE_REQUEST)
    sides = {(seat, spot): side for seat, (side, spot, _) in base}
    same("the sides", sides, {(w["seat"], w["spot"]): w.get("side") for w in figures["wagers"]}, _BY_THE_REQUEST)
    _check_bonus_bets(request, figures["wagers"])


def _check_bonus_bets(request: Request, wagers: list[Json]) -> None:
    if any(wager.get("bonus") and wager["parts"][1:] for wager in wagers):
        raise Fault("It has a bonus bet beside a pool.")
    asked = [
        (seat.seat, spot, bet, _written(cents))
        for seat in request.seats
        for bet, spot, cents in seat.bets
        if bet not in request.game.sides
    ]
    found = [(w["seat"], w["spot"], each["bet"], each["amount"]) for w in wagers for each in w.get("bonus", ())]
    same("the bonus bets", sorted(asked), sorted(found), _BY_THE_REQUEST)


def check_readings(figures: Json) -> None:
    """Of a round that is ruled away from its table, where no earlier entries hold its readings together."""
    if figures["kind"] == "banked" and figures.get("ruling"):
        require_to_agree(read_request(figures["request"]))


def _written(amount: int | tuple[int, ...]) -> int | list[int]:
    return amount if isinstance(amount, int) else list(amount)


def _check_poker(request: Json, figures: Json) -> None:
    if figures.get("charges"):
        fees_stated_by(figures, figures["charges"]).check(figures)
    amounts = amounts_in(figures)
    if strays := {seat["seat"] for seat in request["seats"]} - {seat for seat, _ in amounts}:
        raise Fault(f"Seat {min(strays)} was not dealt in.")
    put_in = {(seat["seat"], 1): seat.get("put_in", 0) for seat in request["seats"]}
    penalties = {at: cents for at, cents in amounts.items() if at[1] == 2}
    same("the wagers", nonzero(put_in | penalties), nonzero(amounts), _BY_THE_REQUEST)
    if any(cents < 0 for cents in penalties.values()) or sum(penalties.values()) > request.get("dead", 0):
        raise Fault("Its penalties are not in its pot.")
