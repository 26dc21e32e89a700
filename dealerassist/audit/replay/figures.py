"""What a closed round's figures must satisfy, whatever came before them."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.banked_round import amount_of, banks_in, wagers_in
from dealerassist.audit.replay.poker import amounts_in
from dealerassist.audit.replay.poker_fees import fees_stated_by
from dealerassist.audit.replay.replayed_table import nonzero
from dealerassist.audit.replay.rulings import Referee
from dealerassist.rules.banked.request_schema import read_request

_BY_THE_REQUEST = "its request gives"


def check_signatures(signatures: list[int]) -> None:
    if len(signatures) != 2 or len(set(signatures)) != 2:
        raise Fault("It is not signed by two different people.")


def terms_in(kind: str, request: Json) -> Json:
    """What a request takes from its table's rules, spelt the same way whoever wrote it."""
    spelt = read_request(request).to_json() if kind == "banked" else request
    return {
        name: spelt.get(name) for name in ("game", "options", "limits", "fees", "file", "point", "pays", "pot_limit")
    }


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
    wagers = {(seat.seat, spot): _written(cents) for seat in request.seats for spot, cents in seat.wagers.items()}
    same("the number of wagers", len(wagers), len(figures["wagers"]), _BY_THE_REQUEST)
    same("the wagers", wagers, {at: amount_of(parts) for at, parts in wagers_in(figures).items()}, _BY_THE_REQUEST)
    same("the banks", [*map(_written, request.banks)], [*map(amount_of, banks_in(figures))], _BY_THE_REQUEST)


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
