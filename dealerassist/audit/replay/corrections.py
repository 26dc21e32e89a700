"""A correction, worked out again from the entry that it corrects."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay import figures as replay_figures
from dealerassist.audit.replay import misdeal_fees
from dealerassist.audit.replay.chips import CHIPS_ENTRIES
from dealerassist.audit.replay.earlier_entries import CLOSES, PUT_RIGHT, Earlier, Missing
from dealerassist.audit.replay.poker import players_in
from dealerassist.audit.replay.poker_fees import fees_stated_by
from dealerassist.audit.replay.rulings import BY_THE_RULES, Referee, by_any_revision
from dealerassist.audit.upcast import is_of_format_1
from dealerassist.common.json_forms import write_json
from dealerassist.room.corrections.banked import fees_paid, with_fees_kept
from dealerassist.room.corrections.books import THE_TRAY, Books, Debt
from dealerassist.room.corrections.figures import (
    RESOLUTIONS,
    Difference,
    FeePaid,
    Figures,
    differences,
    gains,
    rebooked,
    voided,
)
from dealerassist.room.corrections.poker import charges_of, pot_game
from dealerassist.rules.banked.request import from_json
from dealerassist.rules.revisions import REVISIONS, Revision
from dealerassist.table.chips.ledger import Posting
from dealerassist.table.closing import PAPER
from dealerassist.table.parties import Party, wager_at

_FEES = ("wager-fee", "bank-fee")
_FIGURES, _DIFFERENCES = TypeAdapter(Figures), TypeAdapter(tuple[Difference, ...])


def check_correction(referee: Referee, earlier: Earlier, entry: Json) -> None:
    """It does all that needs no earlier entry before it raises `Missing`."""
    data = entry["data"]
    after, found = _FIGURES.validate_python(data["figures"]), _DIFFERENCES.validate_python(data["differences"])
    replay_figures.check_signatures(data["signatures"])
    referee.reach(data["revision"])
    replay_figures.check(referee, entry, data["figures"])
    replay_figures.check_readings(data["figures"])
    if after.request:
        same("who paid the collection", _in_order(_paid(after, data["revision"])), _in_order(after.paid), BY_THE_RULES)
    if len(data["resolutions"]) != len(found) or not set(data["resolutions"]) <= set(RESOLUTIONS):
        raise Fault(f"It needs one resolution for each of its {len(found)} differences.")
    said_to_be_rebooked = tuple(Party(**each) for each in data.get("rebooked", ()))
    if said_to_be_rebooked and not (entry["round"] > PAPER and after.kind == "banked"):
        raise Fault("Only a wager on a paper sheet can be booked to someone else.")

    history = earlier.of_round(entry, *CLOSES, "round.corrected")
    if not history:
        _check_differences_alone(after, found)
        raise Missing(f"entry {data['corrects']}, which it corrects")
    same("the entry that held the round's figures", history[-1]["seq"], data["corrects"])
    if after.request and history[0]["type"] == "round.voided":
        raise Fault("That round was a misdeal, so there is nothing to rule on.")
    try:  # a misdeal of format 1 does not say which revision set its fees
        by_any_revision(1, partial(_check_differences, earlier, history, entry, after, found))
    except Missing:
        if history[-1]["type"] == "round.voided" and not (after.collection or earlier.of_round(entry, "chips.lapsed")):
            _check_rates(_figures_in(history[-1]), [-each.was for each in found if each.party.id.startswith(_FEES)])
        _check_differences_alone(after, found)
        raise
    if after.request:
        _check_change(_last_ruled(history), after, data["figures"], said_to_be_rebooked)


def _check_differences(
    earlier: Earlier,
    history: list[Json],
    entry: Json,
    after: Figures,
    found: tuple[Difference, ...],
    revision: Revision,
) -> None:
    before = _figures_with_payers(earlier, history[-1], revision)
    if after.request is None:
        returned = not (after.collection or after.jackpot)
        same("a void's figures", write_json(voided(before, returned)), write_json(after))
    if all(map(is_of_format_1, [*history, entry])):
        expected = differences(before, after)
    elif history[0]["type"] in CLOSES:
        played = _figures_with_payers(earlier, history[0], revision)
        expected = _books(earlier, entry, played).differences(after)
    else:
        raise Missing("the entry that closed its round")
    same("the differences", _by_party(expected), _by_party(found))


def _books(earlier: Earlier, entry: Json, played: Figures) -> Books:
    lapsed = [
        Posting(**each) for lapse in earlier.of_round(entry, "chips.lapsed") for each in lapse["data"]["postings"]
    ]
    return Books(played, tuple(_debts(earlier, entry).values()), tuple(lapsed))


def _debts(earlier: Earlier, entry: Json) -> dict[tuple[int, Party], Debt]:
    """The differences of this entry's round that have not been replaced, by their correction and party."""
    debts: dict[tuple[int, Party], Debt] = {}
    for each in earlier.of_round(entry, *PUT_RIGHT):
        data = each["data"]
        if each["type"] == "round.corrected":
            if not is_of_format_1(each):
                debts = {key: debt for key, debt in debts.items() if debt.has_moved}
            for found, how in zip(_DIFFERENCES.validate_python(data["differences"]), data["resolutions"], strict=True):
                debts[each["seq"], found.party] = Debt(found.party, found.patrons, found.short, how)
        elif (key := (data["correction"], Party(**data["party"]))) in debts:
            debts[key] = replace(debts[key], resolution=data["resolution"])
    return debts


def _by_party(found: tuple[Difference, ...]) -> Json:
    parties = {str(each.party): {"was": each.was, "now": each.now, "patrons": each.patrons} for each in found}
    if len(parties) < len(found):
        raise Fault("It has two differences for one party.")
    return parties


def _check_differences_alone(after: Figures, found: tuple[Difference, ...]) -> None:
    if sum(each.short for each in found):
        raise Fault("Its differences do not sum to zero.")
    # If a hand had no result until now, its differences are of the collection alone.
    readings = [after, replace(after, ruling=None)] if after.kind == "poker" else [after]
    people = [each for each in found if each.party != THE_TRAY]
    if not any(all(gained.get(each.party, 0) == each.now for each in people) for gained in map(gains, readings)):
        raise Fault("Its differences do not end at its own figures.")


def _paid(figures: Figures, revision: int) -> tuple[FeePaid, ...]:
    if figures.kind != "banked" or figures.request is None or figures.ruling is None:
        return ()
    request = from_json(figures.request)
    return fees_paid(request, REVISIONS[revision].collection(request))


def _in_order(paid: Iterable[FeePaid]) -> list[tuple[str, int]]:
    return sorted((each.payer.id, each.fee) for each in paid)


def _figures_in(entry: Json) -> Figures:
    data = entry["data"]
    if entry["type"] == "round.corrected":
        return _FIGURES.validate_python(data["figures"])
    kind = "void" if entry["type"] == "round.voided" else data["kind"]
    figures = _FIGURES.validate_python({"request": None, "ruling": None, **data, "kind": kind, "paid": ()})
    if entry["type"] == "round.settled":
        return replace(figures, paid=_paid(figures, data["revision"]))
    return figures


def _figures_with_payers(earlier: Earlier, entry: Json, revision: Revision) -> Figures:
    """A banked misdeal's entry has the rates of its collection, but not who paid which."""
    figures = _figures_in(entry)
    if entry["type"] != "round.voided" or entry["data"]["kind"] != "banked" or not figures.collection:
        return figures
    if is_of_format_1(entry):
        rules = earlier.rules(entry["table"], entry["data"]["rules_version"])
        kept = misdeal_fees.by_the_rules(rules, entry["data"], revision)
    else:
        kept = _fees_posted(earlier, entry)
    figures = with_fees_kept(figures, kept)
    _check_rates(figures, [each.fee for each in figures.paid])
    return figures


def _check_rates(misdeal: Figures, fees: list[int]) -> None:
    same("the fees given back", sorted(misdeal.rates), sorted(Counter(fees).items()))


def _fees_posted(earlier: Earlier, misdeal: Json) -> dict[str, int]:
    before = [each for each in earlier.of_round(misdeal, *CHIPS_ENTRIES) if each["seq"] < misdeal["seq"]]
    if not before:
        raise Missing("the postings of the misdeal's collection")
    return misdeal_fees.as_posted((each["type"], each["data"]) for each in before)


def _last_ruled(history: list[Json]) -> Figures:
    """What new figures are a change of: those that stand, or the last before a void."""
    for entry in reversed(history):
        if (figures := _figures_in(entry)).request:
            return figures
    raise Missing("the round's figures from before it was voided")


def _check_change(start: Figures, after: Figures, written: Json, said_to_be_rebooked: tuple[Party, ...]) -> None:
    """Two people may restate hands and amounts, but not the game or its terms.

    Nor may they change whose money it was, except for the wagers that the entry says are rebooked.
    """
    assert start.request and after.request
    same("the kind of round", start.kind, after.kind)
    if start.kind == "banked" and not (start.ruling and after.ruling):
        same("the figures of a round with no payouts", write_json(start), write_json(after))
        return
    same(
        "the request",
        replay_figures.terms_in(start.kind, start.request),
        replay_figures.terms_in(after.kind, after.request),
    )
    if start.kind == "poker":
        same("the players", {str(w.seat): w.parts[0].patron for w in start.wagers}, players_in(written))
        _check_poker_collection(start, after, written)
        return
    same("the banker's seat", start.request["banker"]["seat"], after.request["banker"]["seat"])
    same("the house's seat", start.request.get("house", {}).get("seat"), after.request.get("house", {}).get("seat"))
    same("whose the banks are", _bank_owners(start), _bank_owners(after))
    owners = {(wager.seat, wager.spot): [part.patron for part in wager.parts] for wager in start.wagers}
    for wager in after.wagers:
        known = owners.get((wager.seat, wager.spot), [])
        if any(known) and wager_at(wager.seat, wager.spot) not in said_to_be_rebooked:
            same(f"whose the wager on seat {wager.seat} is", known, [part.patron for part in wager.parts])
    same("the wagers that are rebooked", [*map(str, rebooked(start, after))], [*map(str, said_to_be_rebooked)])


def _bank_owners(figures: Figures) -> list[Any]:
    return [(bank.seat, [part.patron for part in bank.parts], bank.third_parties) for bank in figures.banks]


def _check_poker_collection(start: Figures, after: Figures, written: Json) -> None:
    assert start.request and after.request
    same("the hand's charges", write_json(start).get("charges"), written.get("charges"))
    fees = fees_stated_by(written, write_json(charges_of(start)))
    if after.ruling is None:
        if start.ruling:
            raise Fault("It takes the hand's result out, and does not void the hand.")
        # Its request stays as it was, though the collection in it may follow a waiver.
        if after.request not in (start.request, start.request | fees.pot_terms):
            same("the request", start.request, after.request)
    elif pot_game(after.request):
        asked = {name: after.request[name] for name in ("collection", "jackpot") if name in after.request}
        same("the request (collection)", fees.pot_terms, asked)
    if not start.wagers:  # a paper tally counts many hands, and only the whole of its collection can be waived
        same("the jackpot drop", start.jackpot, after.jackpot)
        written = written | {"jackpot": 0}
        if after.collection == start.collection:
            same("the rates", start.rates, after.rates)
            written["rates"] = [[after.collection, 1]] if after.collection else []
    fees.check(written)


def check_resolution(earlier: Earlier, entry: Json) -> None:
    data = entry["data"]
    if data["resolution"] not in RESOLUTIONS:
        raise Fault(f"There is no resolution {data['resolution']}.")
    if data["correction"] not in [each["seq"] for each in earlier.of_round(entry, "round.corrected")]:
        raise Missing(f"the correction in entry {data['correction']}")
    party = Party(**data["party"])
    debt = _debts(earlier, entry).get((data["correction"], party))
    if debt is None:
        raise Fault(f"Entry {data['correction']} has no difference for {party}, or a later correction has replaced it.")
    same("how it was resolved before", debt.resolution, data["was"])


def check_carry(earlier: Earlier, correction: Json, carried: Json) -> None:
    """What a hand of poker leaves to the next, once it is corrected. A void leaves what was carried into it."""
    figures = correction["data"]["figures"]
    players, ruling = players_in(figures), figures["ruling"] or {}
    if figures["request"]:
        amount = ruling.get("carried", 0)
        seats = [*figures["request"].get("legs", ()), ruling.get("leg")] if amount else []
    elif opened := earlier.of_round(correction, "deal.opened"):
        amount, seats = opened[-1]["data"]["dead"], opened[-1]["data"]["legs"]
    else:
        raise Missing("the opening of the hand that was voided")
    same("the pot carried on", amount, carried["amount"])
    legs = {players[str(seat)] for seat in seats if seat}
    same("who has a leg", legs, {patron for patron in carried["legs"] if patron in players.values()})
