"""A banked round as the verifier adds it up from its entries, and the request that it makes."""

from collections.abc import Collection
from typing import Any, NamedTuple

from dealerassist.audit.hash_checks import Json
from dealerassist.table.parties import Party, bank_number, wager_at

Parts = list[Json]
Wagers = dict[tuple[int, int], Parts]  # by seat and spot


# Whom a free collection is owed to: a spot, or None for a bank; and its patron, or with none its seat.
FeePayer = tuple[int | None, int | None, int | None]


class Past(NamedTuple):
    """What earlier rounds leave to this one."""

    free: set[FeePayer]
    wagers: Wagers  # the last round's, which may be repeated
    banks: list[Parts]


NO_PAST = Past(set(), {}, [])


class BankedRound:
    def __init__(self, seats: dict[int, int], past: Past) -> None:
        self.seats, self.past = seats, past
        self.opened = self.bets_closed = False
        self.banker_seat: int | None = None
        self.dice: int | None = None
        self.banks: list[Parts] = []
        self.wagers: Wagers = {}
        self.hands: dict[int, str] = {}
        self.results: dict[int, str] = {}
        self.ruled: dict[int, Json] = {}
        self.not_following: set[tuple[int, int]] = set()
        self.forfeited: set[tuple[int, int]] = set()
        self.waived: set[Party] = set()

    @classmethod
    def read(cls, position: Json) -> "BankedRound":
        """From a table's snapshot in a `day.opened`."""
        past = Past(
            {(each["spot"], each["patron"], each["seat"]) for each in position["owed_free_collection"]},
            wagers_in({"wagers": position["last_wagers"]}),
            banks_in({"banks": position["last_banks"]}),
        )
        round = cls(_by_seat(position["seats"]), past)
        round.opened, round.bets_closed = position["opened"], position["bets_closed"]
        round.banker_seat, round.dice = position["banker_seat"], position["dice"]
        round.banks, round.wagers = banks_in(position), wagers_in(position)
        round.hands, round.results = _by_seat(position["hands"]), _by_seat(position["results"])
        round.ruled = _by_seat(position["floor_rulings"])
        round.not_following = {(seat, spot) for seat, spot in position["not_following"]}
        round.forfeited = {(seat, spot) for seat, spot in position["forfeited"]}
        round.waived = {Party(**payer) for payer in position["waived"]}
        return round

    def add(self, kind: str, d: Json) -> None:
        if kind == "seat.read":
            self.results[d["seat"]] = d["hand"]
        elif kind == "wager.set":
            self.wagers.pop((d["seat"], d["spot"]), None)
            if d["parts"]:
                self.wagers[d["seat"], d["spot"]], self.opened = d["parts"], True
        elif kind == "hand.entered" or (kind == "house_way.shown" and d["whole"]):
            self.hands[d["seat"]] = d["hand"]
        elif kind == "bets.closed":
            self.bets_closed = True
        elif kind == "stake.set":
            self.banks[d["bank"] - 1 : d["bank"]] = [d["parts"]] if d["parts"] else []
        elif kind == "bank.accepted":
            self.banker_seat, self.banks, self.opened, self.waived = d["banker"]["seat"], [], True, set()
            self.wagers = _moved(self.wagers, d["banker"]["seat"], None)
        elif kind == "wagers.repeated":
            self.banks, self.wagers, self.opened = self.banks + banks_in(d), self.wagers | wagers_in(d), True
        elif kind == "dice.entered":
            self.dice = d["total"]
        elif kind == "player.sat":
            self.seats[d["seat"]] = d["patron"]
        elif kind in ("player.left", "player.moved"):
            self._reseat(d["seat"], d.get("to"))
        elif kind == "bank.withdrawn":
            self.banker_seat, self.banks = None, []
        elif kind == "follow.set":
            (self.not_following.discard if d["follows"] else self.not_following.add)((d["seat"], d["spot"]))
        elif kind == "fee.waived":
            self.waived.add(Party(**d["payer"]))
        elif kind == "wager.forfeited":
            self.forfeited.add((d["seat"], d["spot"]))
        elif kind == "hand.ruled":
            self.ruled[d["seat"]] = d["ruling"]

    def _reseat(self, seat: int, to: int | None) -> None:
        patron, past = self.seats.pop(seat), self.past
        self.wagers, wagers, banks = _moved(self.wagers, seat, to), _moved(past.wagers, seat, to), past.banks
        if to:
            self.seats[to] = patron
        else:  # their money is not to be repeated, wherever it was
            wagers = {at: parts for at, parts in wagers.items() if all(part["patron"] != patron for part in parts)}
            banks = [parts for parts in banks if all(part["patron"] != patron for part in parts)]
        self.past = Past(past.free, wagers, banks) if self.seats else Past(set(), wagers, [])

    def left_to_the_next(self, entry: Json) -> Past:
        """Once this entry has closed the round."""
        past, wagers, closing = self.past, self.wagers.items(), entry["data"]
        if entry["type"] == "round.collected":
            return NO_PAST
        if not (self.bets_closed or closing["collection"]):
            return past
        if entry["type"] == "round.settled":
            acted = {(row["seat"], row["spot"]) for row in closing["ruling"]["settlements"] if row["cover"] != "none"}
            free = {_payer(*at, parts) for at, parts in wagers if at not in acted}
        elif closing["collection"]:
            free = past.free | {_payer(*at, parts) for at, parts in wagers} | {*map(_banks_payer, self.banks)}
        else:
            free = past.free
        return Past(free, self.wagers, self.banks)

    def request(self, rules: Json) -> Json:
        """The banker, the dice and the seats, as the round's request must have them."""
        free = self.past.free if rules["options"]["free_collection"] == "on" else ()
        seats: dict[int, Json] = {}
        for at, parts in sorted(self.wagers.items()):
            number, spot = at
            if number not in seats:
                hand = self.results.get(number, "unread")
                hand = "unread" if hand == "ruled" else hand
                seats[number] = {"seat": number, "hand": hand, "wagers": [], "spots": []}
                if number in self.ruled and number in self.results:
                    seats[number]["floor"] = self.ruled[number]
            seat = seats[number]
            seat["wagers"].append(amount_of(parts))
            seat["spots"].append(spot)
            if (self.waived and wager_at(number, spot) in self.waived) or (
                free and _payer(number, spot, parts) in free
            ):
                seat.setdefault("free", []).append(spot)
            if at in self.not_following:
                seat.setdefault("not_following", []).append(spot)
            if at in self.forfeited:
                seat.setdefault("forfeited", []).append(spot)
        for seat in seats.values():
            if seat["spots"][-1] == len(seat["spots"]):
                del seat["spots"]
        dice = {} if self.dice is None else {"dice": self.dice}
        return {**dice, "banker": self._banker(rules["house_bank"], free), "seats": [*seats.values()]}

    def _banker(self, house: bool, free: Collection[FeePayer]) -> Json:
        banker: Json = {"seat": 1 if house else self.banker_seat, "banks": [*map(amount_of, self.banks)] or "house"}
        if banker["seat"] in self.hands:
            banker["hand"] = self.hands[banker["seat"]]
        unpaid = [
            n for n, parts in enumerate(self.banks, 1) if bank_number(n) in self.waived or _banks_payer(parts) in free
        ]
        return banker | ({"free": unpaid} if unpaid else {})


def terms_of(rules: Json) -> Json:
    """The part of a request that comes from its table's rules."""
    fees = {whose: [{"from": start, "fee": fee} for start, fee in bands] for whose, bands in rules["fees"].items()}
    return {"game": rules["game_id"], "options": rules["options"], "limits": rules["limits"], "fees": fees}


def wagers_in(data: Json) -> Wagers:
    return {(wager["seat"], wager["spot"]): wager["parts"] for wager in data["wagers"]}


def banks_in(data: Json) -> list[Parts]:
    return [bank["parts"] for bank in data["banks"]]


def amount_of(parts: Parts) -> Any:
    return parts[0]["amount"] if len(parts) == 1 else [part["amount"] for part in parts]


def _by_seat(written: Json) -> dict[int, Any]:
    return {int(seat): value for seat, value in written.items()}


def _moved(wagers: Wagers, seat: int, to: int | None) -> Wagers:
    staying = {at: parts for at, parts in wagers.items() if at[0] != seat}
    return staying | {(to, at[1]): parts for at, parts in wagers.items() if at[0] == seat} if to else staying


def _payer(seat: int, spot: int, parts: Parts) -> FeePayer:
    patron = parts[0]["patron"]
    return spot, patron, None if patron else seat


def _banks_payer(parts: Parts) -> FeePayer:
    return None, parts[0]["patron"], None
