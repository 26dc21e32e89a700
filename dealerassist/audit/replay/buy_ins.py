"""Each buy-in, against its own earlier entries."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay import figures
from dealerassist.audit.replay.earlier_entries import CHANGE_A_BUY_IN, Earlier, Missing


def cash_of(entry: Json) -> int:
    """What the entry adds to its box, and so takes from the tray."""
    data = entry["data"]
    cash: int = data.get("amount", 0) - data.get("was", 0)
    return cash


def check(earlier: Earlier, entry: Json) -> None:
    kind, data = entry["type"], entry["data"]
    if kind in ("buy_in.entered_late", "buy_in.corrected"):
        figures.check_signatures(data["signatures"])
    if kind != "buy_in.undone" and data["amount"] < (0 if kind == "buy_in.corrected" else 1):
        raise Fault("A buy-in cannot be of that amount.")
    story = earlier.of_buy_in(entry["table"], data["number"])
    if kind not in CHANGE_A_BUY_IN:
        if story:
            raise Fault(f"Its table has had a buy-in {data['number']} already.")
        return
    if not story:
        raise Missing("the buy-in that it changes")
    last = story[-1]
    same("the buy-in's amount before", last["data"].get("amount", 0), data["was"])
    same("the buy-in's box", last["data"]["placed"], data["placed"])
    if kind == "buy_in.undone" and (last["type"], last["version"]) != ("buy_in.recorded", entry["version"] - 1):
        raise Fault("That buy-in was not the last thing entered, so changing it takes two signatures.")
