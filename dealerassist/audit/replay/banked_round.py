"""A banked round as the verifier adds it up from its entries, and the request that it makes."""

from collections.abc import Collection
from typing import Any, NamedTuple, TypeVar

from dealerassist.audit.hash_checks import Json
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import HOUSE_SEAT
from dealerassist.table.parties import Party, bank_number, wager_at

Parts = list[Json]
Wagers = dict[tuple[int, int], Parts]  # by seat and spot
Bets = dict[tuple[int, int], dict[str, int | None]]  # each spot's bonus bets, and with no amount its side of the coup
_Money = TypeVar("_Money")


# Whom a free collection is owed to: a spot, or None for a bank; and its patron, or with none its seat.
FeePayer = tuple[int | None, int | None, int | None]


class Past(NamedTuple):
    """What earlier rounds leave to this one."""

    free: set[FeePayer]
    wagers: Wagers  # the last round's, which may be repeated
    banks: list[Parts]
    bets: Bets


NO_PAST = Past(set(), {}, [], {})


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
        self.bets: Bets = {}
        self.makes: dict[int, dict[str, str]] = {}
        self.coup: str | None = None
        self.pushes = False
        self.house: Json | None = None

    @classmethod
    def read(cls, position: Json) -> "BankedRound":
        """From a table's snapshot in a `day.opened`."""
        past = Past(
            {(each["spot"], each["patron"], each["seat"]) for each in position["owed_free_collection"]},
            wagers_in({"wagers": position["last_wagers"]}),
            banks_in({"banks": position["last_banks"]}),
            bets_in({"wagers": position["last_wagers"]}),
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
        round.bets, round.makes = bets_in(position), _by_seat(position.get("makes", {}))
        round.coup, round.pushes, round.house = (
            position.get("coup"),
            position.get("pushes", False),
            position.get("house"),
        )
        return round

    def add(self, kind: str, d: Json) -> None:
        if kind == "seat.read":
            self.results[d["seat"]] = d["hand"]
        elif kind == "wager.set":
            self._set_wager((d["seat"], d["spot"]), d["parts"], d.get("side"))
        elif kind == "hand.entered" or (kind == "house_way.shown" and d["whole"]):
            self.hands[d["seat"]] = d["hand"]
        elif kind == "bets.closed":
            self.bets_closed = True
        elif kind == "stake.set":
            self.banks[d["bank"] - 1 : d["bank"]] = [d["parts"]] if d["parts"] else []
        elif kind == "bank.accepted":
            self.banker_seat, self.banks, self.opened, self.waived = d["banker"]["seat"], [], True, set()
            self.wagers = _moved(self.wagers, d["banker"]["seat"], None)
            self.bets = _moved(self.bets, d["banker"]["seat"], None)
        elif kind == "wagers.repeated":
            self.banks, self.wagers, self.opened = self.banks + banks_in(d), self.wagers | wagers_in(d), True
            self.bets |= bets_in(d)
        elif kind == "dice.entered":
            self.dice = d["total"]
        elif kind == "player.sat":
            self.seats[d["seat"]] = d["patron"]
        elif kind in ("player.left", "player.moved"):
            self._reseat(d["seat"], d.get("to"))
        elif kind == "bank.withdrawn":
            self.banker_seat, self.banks, self.house = None, [], None
        elif kind == "follow.set":
            (self.not_following.discard if d["follows"] else self.not_following.add)((d["seat"], d["spot"]))
        elif kind == "fee.waived":
            self.waived.add(Party(**d["payer"]))
        elif kind == "wager.forfeited":
            self.forfeited.add((d["seat"], d["spot"]))
        elif kind == "hand.ruled":
            self.ruled[d["seat"]] = d["ruling"]
        elif kind == "bonus.set":
            at = (d["seat"], d["spot"])
            self._set_bets(at, self.bets.get(at, {}) | {d["bet"]: d["amount"]})
        elif kind == "bonus.read":
            self.makes |= {seat: self.makes.get(seat, {}) | {d["bet"]: d["line"]} for seat in d["seats"]}
        elif kind == "coup.entered":
            self.coup = d["coup"]
        elif kind == "push.read":
            self.pushes = d["pushes"]
        elif kind == "house_wager.set":
            self.house = {"wager": d["amount"]}
            if d["amount"] is None:
                self.hands.pop(HOUSE_SEAT, None)
                self.results.pop(HOUSE_SEAT, None)

    def _set_wager(self, at: tuple[int, int], parts: Parts, side: str | None) -> None:
        self.wagers.pop(at, None)
        if parts:
            self.wagers[at], self.opened = parts, True
        if side or at in self.bets:
            bonus = {bet: amount for bet, amount in self.bets.get(at, {}).items() if amount and parts}
            self._set_bets(at, {**bonus, side: None} if side else {**bonus})

    def _set_bets(self, at: tuple[int, int], bets: dict[str, int | None]) -> None:
        placed = {bet: amount for bet, amount in bets.items() if amount != 0}
        self.bets = {spot: each for spot, each in (self.bets | {at: placed}).items() if each}

    def _reseat(self, seat: int, to: int | None) -> None:
        patron, past = self.seats.pop(seat), self.past
        self.wagers, wagers, banks = _moved(self.wagers, seat, to), _moved(past.wagers, seat, to), past.banks
        if to:
            self.seats[to] = patron
        else:  # their money is not to be repeated, wherever it was
            wagers = {at: parts for at, parts in wagers.items() if all(part["patron"] != patron for part in parts)}
            banks = [parts for parts in banks if all(part["patron"] != patron for part in parts)]
        self.bets = _moved(self.bets, seat, to)
        bets = {at: each for at, each in _moved(past.bets, seat, to).items() if at in wagers}
        self.past = Past(past.free, wagers, banks, bets) if self.seats else Past(set(), wagers, [], bets)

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
        return Past(free, self.wagers, self.banks, self.bets)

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
                if number in self.ruled and (number in self.results or self.coup or self.pushes):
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
            if rules.get("offered") or self.bets:
                self._add_bets(seat, GAMES[rules["game_id"]].has_coup)
            if "spots" in seat and seat["spots"][-1] == len(seat["spots"]):
                del seat["spots"]
        return {**self._shared(), "banker": self._banker(rules, free), "seats": [*seats.values()]}

    def _add_bets(self, seat: Json, has_coup: bool) -> None:
        bets = []
        for spot, wager in zip(seat["spots"], seat["wagers"], strict=True):
            placed = self.bets.get((seat["seat"], spot), {})
            bets += [{"bet": side, "spot": spot, "amount": wager} for side, amount in placed.items() if amount is None]
            bets += [{"bet": bet, "spot": spot, "amount": placed[bet]} for bet in sorted(placed) if placed[bet]]
        if bets:
            seat["bets"] = bets
        if has_coup:
            del seat["hand"], seat["wagers"], seat["spots"]
        elif makes := {each["bet"]: "nothing" for each in bets} | self.makes.get(seat["seat"], {}):
            seat["makes"] = makes

    def _shared(self) -> Json:
        """The dice, the coup and the house's part, where the round has them."""
        found: Json = {} if self.dice is None else {"dice": self.dice}
        if self.coup:
            player, slash, banker = self.coup.partition(" / ")
            found["coup"] = {"player": player, "banker": banker} if slash else self.coup
        if self.house and self.house["wager"]:
            found["house"] = {"seat": HOUSE_SEAT, "hand": self.results.get(HOUSE_SEAT, "unread"), **self.house}
        elif self.house:
            found["house"] = {"seat": HOUSE_SEAT, "co_bank": True}
        return found

    def seat_of_the_bank(self, rules: Json) -> int | None:
        return GAMES[rules["game_id"]].house_seat if rules["house_bank"] and not self.house else self.banker_seat

    def _banker(self, rules: Json, free: Collection[FeePayer]) -> Json:
        banker: Json = {"seat": self.seat_of_the_bank(rules), "banks": [*map(amount_of, self.banks)] or "house"}
        if self.pushes:
            banker["pushes"] = True
        if banker["seat"] in self.hands:
            banker["hand"] = self.hands[banker["seat"]]
        unpaid = [
            n for n, parts in enumerate(self.banks, 1) if bank_number(n) in self.waived or _banks_payer(parts) in free
        ]
        return banker | ({"free": unpaid} if unpaid else {})


def terms_of(rules: Json) -> Json:
    """The part of a request that comes from its table's rules."""
    fees = {whose: [{"from": start, "fee": fee} for start, fee in bands] for whose, bands in rules["fees"].items()}
    offered = {"offered": rules["offered"]} if "offered" in rules else {}
    return {"game": rules["game_id"], "options": rules["options"], "limits": rules["limits"], "fees": fees, **offered}


def wagers_in(data: Json) -> Wagers:
    return {(wager["seat"], wager["spot"]): wager["parts"] for wager in data["wagers"]}


def bets_in(data: Json) -> Bets:
    found: Bets = {}
    for wager in data["wagers"]:
        if "side" in wager or "bonus" in wager:
            bets = found[wager["seat"], wager["spot"]] = {b["bet"]: b["amount"] for b in wager.get("bonus", ())}
            if "side" in wager:
                bets[wager["side"]] = None
    return found


def banks_in(data: Json) -> list[Parts]:
    return [bank["parts"] for bank in data["banks"]]


def amount_of(parts: Parts) -> Any:
    return parts[0]["amount"] if len(parts) == 1 else [part["amount"] for part in parts]


def _by_seat(written: Json) -> dict[int, Any]:
    return {int(seat): value for seat, value in written.items()}


def _moved(wagers: dict[tuple[int, int], _Money], seat: int, to: int | None) -> dict[tuple[int, int], _Money]:
    staying = {at: parts for at, parts in wagers.items() if at[0] != seat}
    return staying | {(to, at[1]): parts for at, parts in wagers.items() if at[0] == seat} if to else staying


def _payer(seat: int, spot: int, parts: Parts) -> FeePayer:
    patron = parts[0]["patron"]
    return spot, patron, None if patron else seat


def _banks_payer(parts: Parts) -> FeePayer:
    return None, parts[0]["patron"], None
