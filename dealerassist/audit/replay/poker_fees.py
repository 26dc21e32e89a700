"""A poker hand's collection, time and jackpot drop, as the verifier works them out."""

from collections import Counter
from collections.abc import Collection

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.chips import Balances, balances
from dealerassist.audit.replay.rulings import BY_THE_RULES
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker_charges import HALF_HOURS_KEPT

NO_TIME: Json = {"half_hour": None, "paid": []}
HAND = 0  # among the seats whose time is waived, this stands for the hand's own collection


class Fees:
    """What these charges come to. `charges` is as the log has it, and `waived` is seats or `HAND`."""

    def __init__(self, charges: Json, no_flop: bool, waived: Collection[int], ruling: Json | None) -> None:
        if no_flop and "no_flop_collection" not in charges:
            raise Fault("Its hand has no smaller collection for ending before the flop or the draw.")
        rate = charges["no_flop_collection" if no_flop else "collection"]
        for_the_hand = {"collection": 0 if HAND in waived else rate, "jackpot": charges.get("jackpot", 0)}
        self.forgone = [(HAND, rate)] if HAND in waived and rate else []
        self.from_seats: list[Json] = []
        if time := charges.get("time"):
            for seat, patron in time["players"].items():
                if int(seat) in waived:
                    self.forgone.append((int(seat), time["fee"]))
                else:
                    self.from_seats.append({"seat": int(seat), "patron": patron, "what": "time", "fee": time["fee"]})
        if button := charges.get("button"):
            self.from_seats += [button | {"what": what, "fee": fee} for what, fee in for_the_hand.items() if fee]
            for_the_hand = {"collection": 0, "jackpot": 0}
        self.pot_terms = {what: fee for what, fee in for_the_hand.items() if fee or what == "collection"}
        self.from_the_pot = {what: (ruling or {}).get(what, fee) for what, fee in for_the_hand.items()}

    def pot_chips(self) -> Balances:
        return balances([("table", -self.from_the_pot["collection"]), ("jackpot-drop", -self.from_the_pot["jackpot"])])

    def all_chips(self) -> Balances:
        accounts = {"time": "wager-fee", "collection": "wager-fee", "jackpot": "jackpot-drop"}
        seats = ((f"{accounts[each['what']]}-{each['seat']}-1", -each["fee"]) for each in self.from_seats)
        return self.pot_chips() | balances(seats)

    def check(self, figures: Json) -> None:
        """Against the entry that closes the hand, or a correction of it."""
        paid = [*self.from_the_pot.items(), *((each["what"], each["fee"]) for each in self.from_seats)]
        rates = Counter(fee for what, fee in paid if fee and what != "jackpot")
        same("the collection", sum(rates.elements()), figures["collection"])
        same("the collection's rates", [*map(list, sorted(rates.items()))], figures["rates"])
        same("the jackpot drop", sum(fee for what, fee in paid if what == "jackpot"), figures.get("jackpot", 0))
        same("what the seats paid", self.from_seats, figures.get("from_seats", []))
        same("the collection not taken", self.forgone, [(_payer(each), each["fee"]) for each in figures["forgone"]])


def _payer(forgone: Json) -> int:
    return int(forgone["payer"].get("seat", HAND))


def fees_stated_by(figures: Json, charges: Json) -> Fees:
    """By these charges, and by what the figures themselves say of the flop, the waivers and the pots."""
    return Fees(charges, figures.get("no_flop", False), [*map(_payer, figures["forgone"])], figures.get("ruling"))


def check_charges(rules: PokerRules, opened: Json, record: Json) -> None:
    """Of a `deal.opened`. `record` says who has paid their time."""
    players, fees = opened["players"], rules.fees
    logged = opened.get("charges") or {"collection": opened["collection"]}
    due: Json = {"collection": fees.for_hand(len(players))}
    same("the collection", due["collection"], opened["collection"], BY_THE_RULES)
    smaller = fees.with_no_flop(len(players))
    if smaller is not None and not rules.by_points and rules.variant(opened["game"]).flop_or_draw:
        due["no_flop_collection"] = smaller
    if fees.jackpot_drop:
        due["jackpot"] = fees.jackpot_drop
    if fees.collection_from == "button" and (due["collection"] or fees.jackpot_drop):
        sitting_out = logged.get("button", {}).get("patron")  # as the button may in Chinese Poker
        due["button"] = {"seat": opened["button"], "patron": players.get(str(opened["button"]), sitting_out)}
    if fees.time_collection and (time := _time_due(players, logged.get("time", {}), record)):
        due["time"] = time | {"fee": fees.time_collection}
    same("the hand's charges", due, logged, BY_THE_RULES)


def _time_due(dealt_in: Json, logged: Json, record: Json) -> Json | None:
    """From everyone who is dealt in and has not paid. Only the entry says who else is seated, and what the time is."""
    half_hours = (record["half_hour"], logged.get("half_hour"))
    paid = {patron for each in record["paid"] if each["half_hour"] in half_hours for patron in each["players"]}
    seated = logged.get("players", {}) | dealt_in
    owing = {seat: patron for seat, patron in seated.items() if patron not in paid}
    if logged and (not logged["half_hour"] or len(set(owing.values())) < len(owing)):
        raise Fault("Its time is for no half hour, or is due twice from one player.")
    return {"half_hour": logged.get("half_hour"), "players": owing} if owing else None


def after_paying(record: Json, time: Json | None) -> Json:
    """Who has paid their time, once a hand that had this to collect has closed."""
    if not time:
        return record
    paid = {each["half_hour"]: each["players"] for each in record["paid"]}
    paid[time["half_hour"]] = [*paid.pop(time["half_hour"], ()), *time["players"].values()]
    latest = [{"half_hour": half_hour, "players": players} for half_hour, players in paid.items()]
    return record | {"paid": latest[-HALF_HOURS_KEPT:]}


def check_tally(rules: PokerRules, figures: Json) -> None:
    """A paper sheet's counts are what someone wrote. Its amounts must be the table's."""
    fees, counted = rules.fees, dict(figures["rates"])
    if len(counted) < len(figures["rates"]) or any(count < 1 for count in counted.values()):
        raise Fault("It counts one of its collections twice, or less than once.")
    bands = [fee for _, fee in fees.collection]
    whole_hands = counted.keys() - {fees.no_flop_collection, fees.time_collection}
    if len(whole_hands) > 1 or not whole_hands <= set(bands) or 0 in counted:
        raise Fault(f"Its hands are not counted at one of its table's collections, {bands}.")
    same("what the seats paid", [None, []], [figures.get("charges"), figures.get("from_seats", [])], "a tally gives")
    paying = 0 if fees.time_collection else sum(counted.values())
    hands = paying
    if fees.jackpot_drop and (not paying or fees.no_flop_collection == 0):  # some hands paid no collection
        hands = max(paying, 1, figures.get("jackpot", 0) // fees.jackpot_drop)
    same("the jackpot drop", hands * fees.jackpot_drop, figures.get("jackpot", 0), "a tally gives")
