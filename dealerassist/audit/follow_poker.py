"""A hand of poker, added up from its entries, and held against the entry that closes it."""

from collections import Counter
from typing import Any

from dealerassist.audit.checks import Fault
from dealerassist.audit.followed import NOTHING_CARRIED, Followed, Json, same

_EMPTY: Json = {
    "game": "",
    "button": 0,
    "players": {},
    "forced": [],
    "collection": 0,
    "legs": [],
    "up": [],
    "board": "",
}
_EMPTY |= {"put_in": {}, "dead": 0, "penalties": [], "folded": [], "shown": {}, "checked": [], "before_draw": 0}
_EMPTY |= {"waived": None, "ruling": None}
_CHANGES = {"street.dealt", "card.up", "board.set", "put_in.set", "dead.set", "penalty.paid", "seat.folded"}
_CHANGES |= {"hand.shown", "pot.killed", "seat.checked", "deal.repeated", "fee.waived"}
_CHANGES |= {"follow.none", "seat.reinstated", "leg.set"}
HEARD = ("deal.opened", "pots.awarded", "button.passed", "carry.restated")


def gist(table: Followed) -> Json:
    """The hand's steps, less those that were undone. Seats are text where they are keys, as JSON has them."""
    hand = {name: (table.start or _EMPTY)[name] for name in _EMPTY}
    hand["up"] = [(each["seat"], each["card"]) for each in hand["up"]]
    for _, kind, data in table.steps:
        if kind == "deal.opened":
            hand = _EMPTY | {name: value for name, value in data.items() if name in _EMPTY}
        elif kind == "pots.awarded":
            hand |= {"ruling": data["ruling"]}
        elif kind in _CHANGES:
            hand |= _changed(hand, kind, data) | {"ruling": None}
    return hand


def _changed(hand: Json, kind: str, d: Json) -> Json:
    seat = d.get("seat")
    match kind:
        case "card.up" if d["replaces"]:
            return {"up": [(s, d["card"] if card == d["replaces"] else card) for s, card in hand["up"]]}
        case "card.up":
            return {"up": [*hand["up"], (seat, d["card"])]}
        case "board.set":
            return {"board": d["cards"]}
        case "put_in.set":
            return {"put_in": _without(hand["put_in"], seat) | ({str(seat): d["amount"]} if d["amount"] else {})}
        case "dead.set":
            return {"dead": d["amount"]}
        case "penalty.paid":
            return {"penalties": [*hand["penalties"], [seat, d["amount"]]]}
        case "seat.folded":
            return {"folded": [*hand["folded"], seat], "shown": _without(hand["shown"], seat)}
        case "hand.shown":
            others = {s: text for s, text in _without(hand["shown"], seat).items() if text != "win"}
            folded = [each for each in hand["folded"] if each != seat]
            return {"shown": others | ({str(seat): d["hand"]} if d["hand"] else {}), "folded": folded}
        case "seat.reinstated":
            return {"folded": [each for each in hand["folded"] if each != seat]}
        case "leg.set":
            return {"legs": [each for each in hand["legs"] if each != seat] + [seat] * d["has"]}
        case "pot.killed":
            kill = {"seat": seat, "what": "kill", "amount": d["amount"]}
            return {
                "forced": [*(each for each in hand["forced"] if (each["seat"], each["what"]) != (seat, "blind")), kill]
            }
        case "seat.checked":
            checked = [each for each in hand["checked"] if each != seat] + [seat] * bool(d["amount"])
            return {"checked": checked, "before_draw": d["amount"] or hand["before_draw"]}
        case "deal.repeated":
            antes = {str(each["seat"]): each["amount"] for each in d["forced"]}
            put_in = {s: cents + antes.get(s, 0) for s, cents in hand["put_in"].items()}
            cleared = {name: _EMPTY[name] for name in ("up", "board", "shown", "checked")}
            return cleared | {"folded": d["folded"], "forced": hand["forced"] + d["forced"], "put_in": put_in}
        case "fee.waived":
            return {"waived": d["reason"]}
    return {}


def _without(by_seat: Json, seat: Any) -> Json:
    return {each: value for each, value in by_seat.items() if each != str(seat)}


def opened(table: Followed) -> bool:
    """A pot that is carried on keeps its rules too."""
    return bool(gist(table)["game"] or table.carried["amount"])


def hear(table: Followed, kind: str, data: Json) -> None:
    """What outlasts an undo, or goes from one hand to the next."""
    had = table.carried
    if kind == "deal.opened":
        legs = [int(seat) for seat, patron in data["players"].items() if patron in had["legs"]]
        same("the pot carried in", [had["amount"], legs], [data["dead"], data["legs"]])
    elif kind == "pots.awarded":
        table.told |= {(award["seat"], 1): award["cents"] for award in data["ruling"]["awards"]}
    elif kind == "carry.restated":
        same("the pot that was carried", had, data["was"])
        table.carried = data["carried"]
    else:
        hand = gist(table)
        ruling, players = hand["ruling"] or {}, hand["players"]
        legs = [patron for patron in had["legs"] if patron not in players.values()]
        legs += [players[str(seat)] for seat in (*hand["legs"], ruling.get("leg")) if seat]
        table.carried = {"amount": ruling["carried"], "legs": legs} if ruling.get("carried") else NOTHING_CARRIED
        same("the pot carried on", table.carried, data["carried"])


def close(table: Followed, entry: Json) -> None:
    hand, data, rules = gist(table), entry["data"], table.rules
    if hand["game"] not in rules["options"].get("games", [rules["game_id"]]):
        raise Fault(f"Its table does not deal {hand['game'] or 'a hand that was never opened'}.")
    players = {str(wager["seat"]): wager["parts"][0]["patron"] for wager in data["wagers"]}
    same("the players", hand["players"], players)
    due = max((band for band in rules["collection"] if band[0] <= len(players)), default=[0, 0])[1]
    fee = 0 if hand["waived"] or entry["type"] == "round.voided" else due
    amounts: dict[tuple[int, int], int] = {}
    if entry["type"] == "round.settled":
        request = data["request"]
        expected, amounts = (_pot if "limits" in request else _points)(hand, rules, fee, request)
        own = {"file": rules["files"][hand["game"]]} if hand["game"] in rules["files"] else {}
        same("the request", {"game": hand["game"], **own, **expected}, request)
        fee = data["ruling"].get("collection", fee)
    elif entry["type"] == "round.collected" and table.told and not data["signed_by"]:
        raise Fault("The dealer was told a result, and this entry leaves it out with no signature.")
    found = {(w["seat"], w["spot"]): w["parts"][0]["amount"] for w in data["wagers"] if w["parts"][0]["amount"]}
    same("the wagers", amounts, found)
    same("the collection", fee, data["collection"])


def check_told(table: Followed, ruling: Json) -> None:
    same("what the dealer was told", gist(table)["ruling"], ruling)


def _pot(hand: Json, rules: Json, fee: int, request: Json) -> tuple[Json, dict[tuple[int, int], int]]:
    forced, penalties = Counter[int](), Counter[int]()
    for each in hand["forced"]:
        forced[each["seat"]] += each["amount"]
    for seat, amount in hand["penalties"]:
        penalties[seat] += amount
    staked = {seat: hand["put_in"].get(str(seat), forced[seat]) for seat in map(int, hand["players"])}
    shown = {seat: text for seat, text in hand["shown"].items() if text == "win"} or hand["shown"]
    asked = {seat["seat"] for seat in request["seats"]}  # with a pot carried in, a seat may be in for nothing
    seats = [
        {"seat": seat, "put_in": cents} | ({"hand": shown[str(seat)]} if str(seat) in shown else {})
        for seat, cents in staked.items()
        if cents or str(seat) in shown or seat in asked
    ]
    optional = {name: hand[name] for name in ("board", "legs", "checked")} | {"dead": hand["dead"] + penalties.total()}
    optional |= {"before_draw": hand["checked"] and hand["before_draw"]}
    expected = {
        "limits": {"chip": rules["limits"]["chip"]},
        "collection": fee,
        "button": hand["button"],
        "seats": seats,
    }
    expected |= {"up_cards": " ".join(card for _, card in hand["up"])} if "up_cards" in request else {}
    amounts = {(seat, 1): cents for seat, cents in staked.items() if cents} | {(s, 2): c for s, c in penalties.items()}
    return expected | {name: value for name, value in optional.items() if value}, amounts


def _points(hand: Json, rules: Json, fee: int, request: Json) -> tuple[Json, dict[tuple[int, int], int]]:
    shown, limits = hand["shown"], rules["limits"]
    seats: list[Json] = [{"seat": seat, "hand": shown[str(seat)]} for seat in sorted(map(int, shown))]
    if hand["game"] == "chinese-poker":
        return {"point": limits["min"], "seats": seats}, {}
    if hand["game"] != "pan":
        return {"point": limits["chip"], "button": hand["button"], "board": hand["board"], "seats": seats}, {}
    melds = {int(seat): [*filter(None, shown.get(seat, "").split(" / "))] for seat in hand["players"]}
    seats = [{"seat": s} | ({"retired": True} if s in hand["folded"] else {"melds": own}) for s, own in melds.items()]
    pays = {name: value for name, value in rules["options"].items() if name != "seats"}
    return {"point": limits["min"], "pays": pays, "seats": seats}, {}
