"""A hand of poker as the verifier adds it up from its entries, and the request that it makes.

A hand is a dict that is never changed. Seats are text where they are keys, as JSON has them.
"""

from collections import Counter
from typing import Any

from dealerassist.audit.hash_checks import Json
from dealerassist.audit.replay.poker_fees import HAND, Fees
from dealerassist.rules.poker import chinese, pan, pieces
from dealerassist.table.poker.rules import PokerRules

NO_HAND: Json = {"game": "", "button": None, "players": {}, "forced": [], "collection": 0, "legs": [], "up_cards": []}
NO_HAND |= {"board": "", "put_in": {}, "dead": 0, "penalties": [], "folded": [], "shown": {}, "checked": []}
NO_HAND |= {"before_draw": 0, "waived": None, "ruling": None}
NO_HAND |= {"charges": None, "no_flop": False, "time_waived": {}}  # which a snapshot leaves out when they are so
_CHANGES = {"street.dealt", "card.up", "board.set", "put_in.set", "dead.set", "penalty.paid", "seat.folded"}
_CHANGES |= {"hand.shown", "pot.killed", "seat.checked", "deal.repeated", "fee.waived"}
_CHANGES |= {"follow.none", "seat.reinstated", "leg.set", "no_flop.set"}


def read(position: Json) -> Json:
    """From a table's snapshot in a `day.opened`."""
    stated = {name: value for name, value in position.items() if name in NO_HAND}
    return NO_HAND | stated | {"up_cards": [*map(tuple, position["up_cards"])]}


def after(hand: Json, kind: str, data: Json) -> Json:
    if kind in _CHANGES:
        return {**hand, **_changed(hand, kind, data), "ruling": None}
    if kind == "deal.opened":
        return NO_HAND | {name: value for name, value in data.items() if name in NO_HAND}
    return hand | {"ruling": data["ruling"]} if kind == "pots.awarded" else hand


def _changed(hand: Json, kind: str, d: Json) -> Json:
    seat = d.get("seat")
    match kind:
        case "card.up" if d["replaces"]:
            return {"up_cards": [(s, d["card"] if card == d["replaces"] else card) for s, card in hand["up_cards"]]}
        case "card.up":
            return {"up_cards": [*hand["up_cards"], (seat, d["card"])]}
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
            return {"legs": _with(hand["legs"], seat, d["has"])}
        case "pot.killed":
            kill = {"seat": seat, "what": "kill", "amount": d["amount"]}
            kept = [each for each in hand["forced"] if each["seat"] != seat or each["what"] == "ante"]
            return {"forced": [*kept, kill]}
        case "seat.checked":
            checked = _with(hand["checked"], seat, bool(d["amount"]))
            return {"checked": checked, "before_draw": d["amount"] or hand["before_draw"]}
        case "deal.repeated":
            antes = {str(each["seat"]): each["amount"] for each in d["forced"]}
            put_in = {s: cents + antes.get(s, 0) for s, cents in hand["put_in"].items()}
            cleared = {name: NO_HAND[name] for name in ("up_cards", "board", "shown", "checked")}
            return cleared | {"folded": d["folded"], "forced": hand["forced"] + d["forced"], "put_in": put_in}
        case "no_flop.set":
            return {"no_flop": d["ended"]}
        case "fee.waived" if "seat" in d["payer"]:
            return {"time_waived": hand["time_waived"] | {str(d["payer"]["seat"]): d["reason"]}}
        case "fee.waived":
            return {"waived": d["reason"]}
    return {}


def _with(seats: list[int], seat: Any, included: bool) -> list[int]:
    others = [each for each in seats if each != seat]
    return [*others, seat] if included else others


def _without(by_seat: Json, seat: Any) -> Json:
    return {each: value for each, value in by_seat.items() if each != str(seat)}


def is_pot_game(rules: PokerRules, game: str) -> bool:
    return not (rules.by_points or rules.variant(game).put_and_take)


def forced(rules: PokerRules, game: str, players: list[int], blinds: list[int], carried_in: int) -> list[Json]:
    """The antes and the blinds that are due."""
    if not is_pot_game(rules, game):
        return []
    variant = rules.variant(game)
    if variant.blinds:
        ante = rules.options["ante_with_blinds"]
    else:
        ante = 0 if variant.losers_match and carried_in else rules.ante
    amounts = zip(blinds, rules.blinds(variant.blinds)[-len(blinds) :], strict=True) if blinds else ()
    antes = [{"seat": seat, "what": "ante", "amount": ante} for seat in players if ante]
    return antes + [{"seat": seat, "what": "blind", "amount": cents} for seat, cents in amounts if seat in players]


def posts(rules: PokerRules, opened: Json) -> list[Json]:
    """What is due from those who come in by posting: one big blind each, from players who have no other blind."""
    if not opened["blinds"]:
        return []
    big_blind = rules.blinds(rules.variant(opened["game"]).blinds)[-1]
    posting = {each["seat"] for each in opened["forced"] if each["what"] == "post"} - set(opened["blinds"])
    return [{"seat": s, "what": "post", "amount": big_blind} for s in map(int, opened["players"]) if s in posting]


def charges(hand: Json) -> Json:
    return dict(hand["charges"] or {"collection": hand["collection"]})


def waived(hand: Json) -> list[int]:
    return [*map(int, hand["time_waived"]), *([HAND] if hand["waived"] else [])]


def fees(hand: Json) -> Fees:
    return Fees(charges(hand), hand["no_flop"], waived(hand), hand["ruling"])


def amounts(hand: Json) -> dict[tuple[int, int], int]:
    """What each seat put in, as spot 1, and paid in penalties, as spot 2."""
    posted, penalties = Counter[int](), Counter[tuple[int, int]]()
    for each in hand["forced"]:
        posted[each["seat"]] += each["amount"]
    for seat, cents in hand["penalties"]:
        penalties[seat, 2] += cents
    return {(int(seat), 1): hand["put_in"].get(seat, posted[int(seat)]) for seat in hand["players"]} | penalties


def terms(hand: Json, rules: PokerRules) -> Json:
    """The part of a request that needs nothing to be entered."""
    game, limits = hand["game"], rules.limits
    named = {"game": game} | ({"file": rules.files[game]} if game in rules.files else {})
    if game == chinese.ID:
        return named | {"point": limits.min}
    if game == pan.ID:
        return named | {"point": limits.min, "pays": {name: rules.options[name] for name in pan.PAYS}}
    if not is_pot_game(rules, game):
        return named | {"point": limits.chip, "button": hand["button"]}
    up_cards = {"up_cards": " ".join(card for _, card in hand["up_cards"])} if rules.variant(game).follow else {}
    betting: Json = {"limits": {"chip": limits.chip}}
    if rules.is_pot_limit and rules.variant(game).has_bets:
        least = max([limits.min, *(each["amount"] for each in hand["forced"])])
        betting = {"limits": {"chip": limits.chip, "min": least}, "pot_limit": True}
    return named | betting | fees(hand).pot_terms | {"button": hand["button"]} | up_cards


def request(hand: Json, rules: PokerRules) -> Json:
    game, shown = hand["game"], hand["shown"]
    if is_pot_game(rules, game):
        return terms(hand, rules) | _pot(hand, rules.variant(game).losers_match)
    if game == pan.ID:
        return terms(hand, rules) | {"seats": [_melds(hand, seat) for seat in hand["players"]]}
    seats = [{"seat": seat, "hand": shown[str(seat)]} for seat in sorted(map(int, shown))]
    return terms(hand, rules) | ({} if game == chinese.ID else {"board": hand["board"]}) | {"seats": seats}


def _pot(hand: Json, all_are_in: bool) -> Json:
    shown = {seat: text for seat, text in hand["shown"].items() if text == "win"} or hand["shown"]
    seats = [
        {"seat": seat, "put_in": cents} | ({"hand": shown[str(seat)]} if str(seat) in shown else {})
        for (seat, spot), cents in amounts(hand).items()
        if spot == 1 and (cents or all_are_in)
    ]
    optional = {name: hand[name] for name in ("board", "legs", "checked")}
    optional["dead"] = hand["dead"] + sum(cents for _, cents in hand["penalties"])
    optional["before_draw"] = hand["checked"] and hand["before_draw"]
    return {name: value for name, value in optional.items() if value} | {"seats": seats}


def _melds(hand: Json, seat: str) -> Json:
    if int(seat) in hand["folded"]:
        return {"seat": int(seat), "retired": True}
    return {"seat": int(seat), "melds": [*filter(None, hand["shown"].get(seat, "").split(" / "))]}


def conditions(hand: Json, rules: PokerRules) -> list[tuple[int, int]]:
    """In Pan, each active seat and what it gains by each meld so far."""
    active = [seat for seat in map(int, hand["players"]) if seat not in hand["folded"]]
    gains = []
    for seat in active:
        for meld in _melds(hand, str(seat))["melds"]:
            condition = pan.condition(meld.split(), pieces.seat_name(seat))
            price = rules.options[condition] * rules.limits.min if condition else 0
            gains += [(seat, price * len(active)), *((payer, -price) for payer in active)]
    return gains


def later_antes(hand: Json) -> list[tuple[int, int]]:
    """Each seat and amount that a redeal took."""
    antes = [(each["seat"], each["amount"]) for each in hand["forced"] if each["what"] == "ante"]
    return antes[len(hand["players"]) :]
