"""Ruling a closed hand of poker again."""

from dataclasses import replace
from typing import Any

from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections.figures import Changes, Figures
from dealerassist.rules import registry
from dealerassist.rules.poker import chinese, pan
from dealerassist.rules.poker.variant import Variant
from dealerassist.table.parties import THE_TABLE, bank_number, wager_at
from dealerassist.table.poker.bill import Bill
from dealerassist.table.poker.ending import PENALTIES
from dealerassist.table.poker.state import UNSEEN, WIN
from dealerassist.table.poker_charges import Charges
from dealerassist.table.wagers import Part, Wager, total_of

Json = dict[str, Any]
FOLD, NO_MELDS = "fold", "none"


def written(request: Json, seat: int) -> str:
    """A seat's hand, as a correction gives it."""
    own: Json = next((each for each in request["seats"] if each["seat"] == seat), {})
    if request["game"] == pan.ID and not own.get("retired"):
        return " / ".join(own.get("melds", ())) or NO_MELDS
    return str(own.get("hand", FOLD))


def other_chips(figures: Figures) -> int:
    """What was in the pot that was no seat's bet or penalty."""
    penalties = sum(total_of(wager.parts) for wager in figures.wagers if wager.spot == PENALTIES)
    return int((figures.request or {}).get("dead", 0)) - penalties


def charges_of(figures: Figures) -> Charges:
    """An entry leaves its charges out if they are only a collection. A small pot may have given less than that."""
    if figures.charges:
        return figures.charges
    if figures.forgone:
        return Charges(figures.forgone[0].fee)
    return Charges(int((figures.request or {}).get("collection", figures.collection)))


def pot_game(request: Json) -> Variant | None:
    """Its game, if that is played for a pot."""
    if request["game"] in (chinese.ID, pan.ID, registry.DEALERS_CHOICE):
        return None
    variant = registry.variant_of(request)
    return None if variant.put_and_take else variant


def rule_again(before: Figures, changes: Changes) -> Figures:
    assert before.request
    players = {wager.seat: wager.parts[0].patron for wager in before.wagers}
    is_pot = bool(players and pot_game(before.request))  # a paper tally has no players, and no pot to speak of
    # A request names a hand's one collection as it would a first bank's: with no seat.
    changes = replace(
        changes, waivers={THE_TABLE if p == bank_number(1) else p: why for p, why in changes.waivers.items()}
    )
    charges = charges_of(before)
    _require_to_apply(changes, players, is_pot, charges)
    amounts = {(w.seat, w.spot): total_of(w.parts) for w in before.wagers} | {
        at: sum(c) for at, c in changes.wagers.items()
    }
    hands = {seat: changes.hands.get(seat, written(before.request, seat)).strip() for seat in sorted(players)}
    request = before.request | changes.poker
    bill = Bill(charges, request.pop("no_flop", before.no_flop), changes.unpaid_after(before))
    if is_pot:
        dead = changes.poker.get("dead", other_chips(before)) + sum(
            c for at, c in amounts.items() if at[1] == PENALTIES
        )
        request |= bill.pot_terms | {"dead": dead}
        request |= {} if request.get("checked") else {"before_draw": 0}
    seats = [_seat(request, seat, text, amounts[seat, 1], is_pot) for seat, text in hands.items()]
    needed = ("collection", "up_cards")
    request = {name: value for name, value in request.items() if value or name in needed} | {
        "seats": [*filter(None, seats)]
    }
    if bill.no_flop:
        _require_no_flop(request, charges)
    entered = before.ruling or any(amounts.values()) or any(hands[s] != written(before.request, s) for s in hands)
    ruling = registry.rule_poker(request) if entered else None
    if not entered:
        request = before.request | (bill.pot_terms if is_pot else {})
    fees = bill.with_ruling(ruling).as_fields()
    if not players:  # a paper tally counts many hands, and only the whole of its collection can be waived
        fees |= {"jackpot": before.jackpot} | ({"rates": before.rates} if bill.collection == before.collection else {})
    return replace(
        before,
        wagers=tuple(Wager(*at, (Part(players[at[0]], c),)) for at, c in sorted(amounts.items()) if c or at[1] == 1),
        request=request,
        ruling=ruling,
        **fees,
    )


def _require_no_flop(request: Json, charges: Charges) -> None:
    if charges.no_flop_collection is None:
        raise Refusal("bad-request", "That hand had no smaller collection for ending before the flop or the draw.")
    shown = [each for each in request["seats"] if each.get("hand", WIN).lower() not in UNSEEN]
    if request.get("board") or request.get("checked") or len(shown) > 1:
        raise Refusal("bad-request", "A hand with a board or a showdown reached the flop or draw. Take no flop off.")


def _require_to_apply(changes: Changes, players: dict[int, int | None], is_pot: bool, charges: Charges) -> None:
    banked = changes.dice or changes.stakes or changes.rulings or changes.forfeited or changes.follows
    if changes.has_bets_or_a_coup:
        raise Refusal("bad-request", "A poker hand has no bonus bets, coup or banker, and the house has no part in it.")
    owing_time = {wager_at(seat, 1) for seat in charges.time.players} if charges.time else set()
    if owing_time and (others := changes.waivers.keys() - owing_time):
        raise Refusal("bad-request", f"No time was due from {min(map(str, others))}. Give a seat that owed it.")
    if banked or changes.waivers.keys() - {THE_TABLE, *owing_time} or any(changes.owners.values()):
        raise Refusal("bad-request", "A poker hand has no dice, banks, backlines or floor rulings, and one collection.")
    if strays := {*changes.hands, *(seat for seat, _ in changes.wagers)} - players.keys():
        raise Refusal("bad-request", f"Seat {min(strays)} was not dealt in.")
    if any(not is_pot or spot > PENALTIES or amounts[1:] for (_, spot), amounts in changes.wagers.items()):
        raise Refusal(
            "bad-request", "Only a pot game has amounts: one for what a seat put in, and one for its penalties."
        )


def _seat(request: Json, seat: int, text: str, put_in: int, is_pot: bool) -> Json | None:
    folded = text.lower() in (FOLD, "retired")
    if request["game"] == pan.ID:
        melds = [] if text.lower() == NO_MELDS else [meld.strip() for meld in text.split("/")]
        return {"seat": seat} | ({"retired": True} if folded else {"melds": melds})
    hand = {} if folded else {"hand": text}
    if not is_pot:
        return hand and {"seat": seat, **hand}
    was_in = any(each["seat"] == seat and not each["put_in"] for each in request["seats"])  # for a pot carried in
    return {"seat": seat, "put_in": put_in, **hand} if put_in or hand or was_in else None
