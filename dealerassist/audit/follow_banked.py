"""A banked round, added up from its entries, and held against the entry that closes it."""

from typing import Any

from dealerassist.audit.checks import Fault
from dealerassist.audit.followed import Followed, Json, same

_EMPTY: Json = {"banker": None, "banks": [], "wagers": [], "dice": None, "hands": {}, "results": {}, "ruled": {}}
_EMPTY |= {"not_following": [], "forfeited": [], "waived": [], "bets_closed": False, "opened": False}


class _Round:
    """A round's steps, less those that were undone, added up."""

    def __init__(self, table: Followed) -> None:
        start = table.start or _EMPTY
        self.banker, self.dice, self.bets_closed, self.opened = (
            start[k] for k in ("banker", "dice", "bets_closed", "opened")
        )
        self.banks = [bank["parts"] for bank in start["banks"]]
        self.wagers = {(w["seat"], w["spot"]): w["parts"] for w in start["wagers"]}
        self.hands, self.results, self.ruled = (
            {int(s): v for s, v in start[k].items()} for k in ("hands", "results", "ruled")
        )
        self.out, self.forfeited, self.waived = (
            {tuple(at[:2]) for at in start[k]} for k in ("not_following", "forfeited", "waived")
        )
        for _, kind, data in table.steps:
            self._add(kind, data)

    def _add(self, kind: str, d: Json) -> None:
        if kind == "seat.read":
            self.results[d["seat"]] = d["hand"]
        elif kind == "hand.entered" or (kind == "house_way.shown" and d["whole"]):
            self.hands[d["seat"]] = d["hand"]
        elif kind == "wager.set":
            self.wagers[d["seat"], d["spot"]], self.opened = d["parts"], True
        elif kind == "wagers.repeated":
            self.banks += [bank["parts"] for bank in d["banks"]]
            self.wagers |= {(w["seat"], w["spot"]): w["parts"] for w in d["wagers"]}
            self.opened = True
        elif kind == "stake.set":
            self.banks[d["bank"] - 1 : d["bank"]] = [d["parts"]] if d["parts"] else []
        elif kind == "bank.accepted":
            self.banker, self.banks, self.opened, self.waived = d["banker"], [], True, set()
            self._reseat(self.banker["seat"], None)
        elif kind == "bets.closed":
            self.bets_closed = True
        elif kind == "dice.entered":
            self.dice = d["total"]
        elif kind in ("player.left", "player.moved"):
            self._reseat(d["seat"], d.get("to"))
        elif kind == "follow.set":
            (self.out.discard if d["follows"] else self.out.add)((d["seat"], d["spot"]))
        elif kind in ("fee.waived", "wager.forfeited"):
            (self.waived if kind == "fee.waived" else self.forfeited).add((d["seat"] or 0, d["spot"]))
        elif kind == "hand.ruled":
            self.ruled[d["seat"]] = d["ruling"]

    def _reseat(self, seat: int, to: int | None) -> None:
        for spot in [spot for s, spot in self.wagers if s == seat]:
            parts = self.wagers.pop((seat, spot))
            if to:
                self.wagers[to, spot] = parts

    def request(self, table: Followed) -> Json:
        """The banker, the dice and the seats, as the round's request must have them."""
        free = table.free if table.rules["options"]["free_collection"] == "on" else ()
        seats: dict[int, Json] = {}
        for at, parts in sorted(self.wagers.items()):
            if not parts:
                continue
            number, spot = at
            if number not in seats:
                hand = self.results.get(number, "unread")
                seats[number] = {
                    "seat": number,
                    "hand": "unread" if hand == "ruled" else hand,
                    "wagers": [],
                    "spots": [],
                }
                if number in self.ruled and number in self.results:
                    seats[number]["floor"] = self.ruled[number]
            seat = seats[number]
            seat["wagers"].append(_amount(parts))
            seat["spots"].append(spot)
            if at in self.waived or (free and _payer(number, spot, parts) in free):
                seat.setdefault("free", []).append(spot)
            if at in self.out:
                seat.setdefault("not_following", []).append(spot)
            if at in self.forfeited:
                seat.setdefault("forfeited", []).append(spot)
        for seat in seats.values():
            if seat["spots"][-1] == len(seat["spots"]):
                del seat["spots"]
        house = table.rules["house_bank"]
        banker: Json = {
            "seat": 1 if house else self.banker["seat"],
            "banks": "house" if house else [*map(_amount, self.banks)],
        }
        if banker["seat"] in self.hands:
            banker["hand"] = self.hands[banker["seat"]]
        unpaid = [n for n, parts in enumerate(self.banks, 1) if (0, n) in self.waived or _payer(0, 0, parts) in free]
        dice = {} if self.dice is None else {"dice": self.dice}
        return {**dice, "banker": banker | ({"free": unpaid} if unpaid else {}), "seats": [*seats.values()]}


def _amount(parts: list[Json]) -> Any:
    return parts[0]["amount"] if len(parts) == 1 else [part["amount"] for part in parts]


def _payer(seat: int, spot: int, parts: list[Json]) -> list[int]:
    return [spot, parts[0]["patron"] or -seat]


def _of_the_rules(table: Followed) -> Json:
    if table.spelt is None or table.spelt[0] is not table.rules:
        rules = table.rules
        fees = {whose: [{"from": start, "fee": fee} for start, fee in bands] for whose, bands in rules["fees"].items()}
        table.spelt = (
            rules,
            {"game": rules["game_id"], "options": rules["options"], "limits": rules["limits"], "fees": fees},
        )
    return table.spelt[1]


def opened(table: Followed) -> bool:
    return bool(_Round(table).opened)


def gist(table: Followed) -> Json:
    round = _Round(table)
    return {"wagers": {at: parts for at, parts in round.wagers.items() if parts}, "results": round.results}


def seat_read(table: Followed, data: Json) -> None:
    if all(seat != data["seat"] for seat, _ in table.told) or data["seat"] not in _Round(table).results:
        table.told |= _nets(data["calls"])


def close(table: Followed, entry: Json) -> None:
    round, data = _Round(table), entry["data"]
    wagers = {at: parts for at, parts in round.wagers.items() if parts}
    if entry["type"] == "round.collected":
        raise Fault("A banked round cannot close with no ruling.")
    same("the wagers", wagers, {(w["seat"], w["spot"]): w["parts"] for w in data["wagers"]})
    if entry["type"] == "round.settled":
        request = data["request"]
        if "free" in request["banker"]:
            request["banker"]["free"].sort()
        # An emptied table forgets its free collections, so a request may have fewer than were earned, never more.
        if table.free and _of_the_rules(table) | round.request(table) != request:
            table.free = []
        same("the request", _of_the_rules(table) | round.request(table), request)
        same("the banks", round.banks, [bank["parts"] for bank in data["banks"]])
        rows = data["ruling"]["settlements"]
        acted = {(row["seat"], row["spot"]) for row in rows if row["cover"] != "none"}
        table.free = [_payer(*at, parts) for at, parts in wagers.items() if at not in acted]
    elif data["collection"]:
        table.free += [
            *(_payer(*at, parts) for at, parts in wagers.items()),
            *(_payer(0, 0, p) for p in round.banks),
        ]


def check_told(table: Followed, ruling: Json) -> None:
    same("what the dealer was told", _nonzero(table.told), _nonzero(_nets(ruling["settlements"])))


def _nets(rows: list[Json]) -> dict[tuple[int, int], int]:
    nets: dict[tuple[int, int], int] = {}
    for row in rows:
        at = row["seat"], row["spot"]
        nets[at] = nets.get(at, 0) + row["net"]
    return nets


def _nonzero(nets: dict[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    return {at: net for at, net in nets.items() if net}
