"""What is entered away from the table, and later: paper rounds, and the counts of drop boxes."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay import figures, poker_fees
from dealerassist.audit.replay.banked_round import terms_of
from dealerassist.audit.replay.earlier_entries import CLOSES, Earlier, Missing
from dealerassist.audit.replay.rulings import Referee
from dealerassist.common.json_forms import read_json_as
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.settings import PLAYER_BANKING
from dealerassist.table.closing import PAPER
from dealerassist.table.poker.rules import PokerRules


def check_paper_round(referee: Referee, earlier: Earlier, entry: Json) -> None:
    """It does all that needs no earlier entry before it raises `Missing`."""
    data, late = entry["data"], entry["data"].get("late")
    if not late or entry["type"] == "round.voided" or entry["round"] != PAPER + late["sheet"] or late["sheet"] < 1:
        raise Fault("It closes a round, but neither at its table nor from a paper sheet.")
    if earlier.of_round(entry, *CLOSES):
        raise Fault(f"Sheet {late['sheet']} has been entered already.")
    figures.check_signatures(late["signatures"])
    figures.check(referee, entry, data)
    figures.check_readings(data)
    _check_discrepancies(data)
    rules = earlier.rules(entry["table"], data["rules_version"])
    same("the kind of round", rules["kind"], data["kind"])
    if (rules["kind"] == "poker") != (entry["type"] == "round.collected"):
        raise Fault("A poker table's sheet is a tally, and a banked table's is a whole round.")
    if rules["kind"] == "poker":
        _check_tally(rules, data)
        return
    request = data["request"]
    by_the_rules = request | {"offered": []} | terms_of(rules)
    same("the request", figures.terms_in("banked", by_the_rules), figures.terms_in("banked", request))
    same("whether the house banks", rules["house_bank"], not data["banks"] or "house" in request)
    _check_the_banker(rules, data)


def _check_the_banker(rules: Json, data: Json) -> None:
    request = read_request(data["request"])
    same("the banker's seat", request.banker_seat, data["banker"] and data["banker"]["seat"], "its request gives")
    if not request.banks:
        same("the house's seat", request.game.house_seat, request.banker_seat)
    elif request.house:
        same("whether a player may bank", rules["options"].get(PLAYER_BANKING.name), "on")
        same("the house's seat", request.game.house_seat, request.house.seat)


def _check_discrepancies(data: Json) -> None:
    """What the dealer wrote is anyone's word. What it is held against must be the round's own figure."""
    rows = data["ruling"]["settlements"] if "ruling" in data else ()
    for each in data["late"].get("discrepancies", ()):
        net = sum(row["net"] for row in rows if row["seat"] == each["seat"])
        if "house" in data["request"] and each["seat"] == data["request"]["banker"]["seat"]:
            net = data["ruling"]["banks"][0]["net"]
        same("what was due, where its sheet differs", net if each["seat"] else data["collection"], each["due"])


def _check_tally(rules: Json, data: Json) -> None:
    if data["forgone"]:  # a tally's collection is waived as a whole, or not at all
        same("who is let off", [{"kind": "table"}], [each["payer"] for each in data["forgone"]], "a tally gives")
        same("a waived collection", 0, data["collection"], "a tally gives")
    same("the request", {"game": rules["game_id"], "seats": []}, data["request"])
    same("the wagers", [], data["wagers"], "a tally gives")
    poker_fees.check_tally(read_json_as(PokerRules, rules), data)


def check_count(earlier: Earlier, entry: Json) -> None:
    data = entry["data"]
    if counts := earlier.counts(entry["table"], data["placed"]):
        same("the box's count before", counts[-1]["data"]["amount"], data["was"])
    elif data["was"] is not None:
        raise Missing("the count that it replaces")
