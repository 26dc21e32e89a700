"""A banked table's entries, each held against those before it."""

from collections import Counter

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay import rulings
from dealerassist.audit.replay.banked_round import NO_PAST, BankedRound, banks_in, bets_in, terms_of, wagers_in
from dealerassist.audit.replay.chips import Balances, balances, check_changed_payments, fees_in, payments_in, spot
from dealerassist.audit.replay.replayed_table import CHIPS, Instruction, ReplayedTable
from dealerassist.audit.replay.rulings import BY_THE_RULES, Referee, by_any_revision
from dealerassist.room.corrections.banked import fees_paid
from dealerassist.rules.banked.bets import BETS, is_bonus
from dealerassist.rules.banked.request import Request, fees_from_json, from_json
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.revisions import Revision

_CHANGE_THE_FEES = frozenset({"wager.set", "stake.set", "fee.waived", "house_wager.set"})


class ReplayedBanked(ReplayedTable):
    def __init__(self, referee: Referee, rules: Json, version: int = 0, number: int = 1) -> None:
        super().__init__(referee, rules, version, number)
        self._terms = terms_of(rules)
        self.start_from(None)

    def start_from(self, position: Json | None) -> None:
        # What the steps are added to: a `day.opened`'s position, or else an empty round with these seats and this past.
        self._position, self._seats, self._past = position, dict[int, int](), NO_PAST
        self.replay_steps()

    def _state_after(self, steps: int) -> BankedRound:
        round = BankedRound.read(self._position) if self._position else BankedRound(dict(self._seats), self._past)
        for _, kind, data in self.steps[:steps]:
            round.add(kind, data)
        return round

    def replay_steps(self) -> None:
        self._round = self._state_after(len(self.steps))

    def money_state(self, steps: int) -> Json:
        round = self._state_after(steps)
        return vars(round) | {"past": round.past._asdict(), "banker_seat": round.seat_of_the_bank(self.rules)}

    def keeps_its_rules(self) -> bool:
        return self._round.opened

    def change_rules(self, rules: Json) -> None:
        super().change_rules(rules)
        self._terms = terms_of(rules)

    def _request(self, round: BankedRound) -> Request:
        return from_json(self._terms | round.request(self.rules))

    def check_entry(self, seq: int, kind: str, data: Json) -> None:
        round = self._round
        if self.waiting and kind in _CHANGE_THE_FEES:  # so the ruling will not vouch for what was dropped before
            self.check_waiting()
        if kind == "seat.read":
            self.wait_to_check(seq, kind, data)
        elif kind == "wager.set":
            same("what the wager was", round.wagers.get((data["seat"], data["spot"]), []), data["was"])
        elif kind == "bets.closed":
            self.wait_to_check(seq, kind, data)
        elif kind == "stake.set":
            was = round.banks[data["bank"] - 1] if data["bank"] <= len(round.banks) else []
            same("what the stake was", was, data["was"])
        elif kind == "wagers.repeated":
            repeated, banks = wagers_in(data), banks_in(data)
            same("the last round's wagers", {at: round.past.wagers.get(at) for at in repeated}, repeated)
            same("the last round's banks", round.past.banks[: len(banks)], banks)
            for at, bets in bets_in(data).items():
                same("the last round's bets", {bet: round.past.bets.get(at, {}).get(bet, 0) for bet in bets}, bets)
        elif kind == "house_wager.set":
            same("what the house's wager was", round.house and round.house["wager"], data["was"])
        elif kind == "bonus.set":
            on_the_spot = round.bets.get((data["seat"], data["spot"]), {})
            same("what the bet was", on_the_spot.get(data["bet"], 0), data["was"])
        elif kind == "player.left":
            returned = {at: parts for at, parts in round.wagers.items() if at[0] == data["seat"]}
            same("the wagers given back", returned, wagers_in({"wagers": data["returned"]}))
            beside = {at: each for at, each in round.bets.items() if at in returned}
            same("the bets given back", beside, bets_in({"wagers": data["returned"]}))
        elif kind == "payments.changed":
            by_any_revision(
                self.referee.revision,
                lambda rules: check_changed_payments(data["changes"], self._paid(round, rules, {})),
            )
        round.add(kind, data)

    def _paid(self, round: BankedRound, rules: Revision, standing: Balances) -> Balances:
        if not (round.results or round.coup or round.pushes or (round.bets and standing)):
            return {}
        return _payments(rules.reckon(self._request(round)), round, standing)

    def check_instruction(self, instruction: Instruction, rules: Revision) -> None:
        round, data = self._state_after(instruction.steps), instruction.data
        request = self._request(round)
        if instruction.kind == CHIPS:
            _check_fees(data["standing"], _fees(rules, request), all_are_due=round.bets_closed)
            standing = payments_in(data["standing"])
            same("the chips", self._paid(round, rules, standing), standing, BY_THE_RULES)
        elif instruction.kind == "seat.read":
            reckoning = rules.reckon(request)
            rows = reckoning.certain if data["calls"] else reckoning.settlements  # format 1 paid no seat out of turn
            rulings.check_rows(tuple(row for row in rows if row.seat == data["seat"] and not row.bet), data["calls"])
        else:
            fees = rules.collection(request)
            same("the fees", [fees.players, fees.banks], [data["players_fees"], data["banks_fees"]], BY_THE_RULES)

    def close(self, entry: Json) -> None:
        round, data = self._round, entry["data"]
        same("the number of wagers", len(round.wagers), len(data["wagers"]))
        same("the wagers", round.wagers, wagers_in(data))
        same("the bets", round.bets, bets_in(data))
        same("the banks", round.banks, banks_in(data))
        if entry["type"] == "round.settled":
            self._settle(entry)
        elif entry["type"] == "round.collected":
            self._collect(entry)
        else:
            self._void(entry)
        self._position, self._seats, self._past = None, round.seats, round.left_to_the_next(entry)

    def _settle(self, entry: Json) -> None:
        request, ruling = entry["data"]["request"], entry["data"]["ruling"]
        if "free" in request["banker"]:
            request["banker"]["free"].sort()
        same("the request", self._terms | self._round.request(self.rules), request)
        self.referee.rule_again(entry, entry["data"])
        standing = self.chips.standing(self.number)
        self.waiting = [each for each in self.waiting if not _agrees(each, ruling, standing)]
        self.check_waiting()
        gains = [(_account(row["seat"], row["spot"], row.get("bet")), row["net"]) for row in ruling["settlements"]]
        gains += [(f"bank-{n}", bank["net"]) for n, bank in enumerate(ruling["banks"], 1) if self._round.banks]
        self.check_chips_at_close(entry, balances(gains))

    def _collect(self, entry: Json) -> None:
        data, rules = entry["data"], self.rules
        if rules["options"]["records"] != "collections" or self._round.wagers or not data["action"]:
            raise Fault("A banked round closes with no ruling only where just collections are recorded.")
        fees = fees_from_json(self._terms["fees"])
        rates = Counter[int](dict(data["rates"]))
        same("the collection", sum(rates.elements()), data["collection"], "its rates give")
        bankers_fee = 0 if rules["house_bank"] else fees.for_bank([data["action"]["cents"]])
        same("the banker's fee", bankers_fee, data["bankers_fee"])
        if bankers_fee:
            rates[bankers_fee] -= 1
        players_fees = {fee for _, fee in fees.player}
        if any(count < 0 or (count and fee not in players_fees) for fee, count in rates.items()):
            raise Fault("Its rates are not the banker's fee for that action, with the players' fees.")
        same("the request", {"game": rules["game_id"], "seats": []}, data["request"])
        same("the fees not taken", [], data["forgone"])
        self.check_waiting()
        self.check_chips_at_close(entry, {})

    def _void(self, entry: Json) -> None:
        data = entry["data"]

        def check_fees(rules: Revision) -> None:
            rulings.check_fees(rules, self._request(self._round), data)

        self.check_waiting()
        if self._round.bets_closed:
            by_any_revision(self.referee.revision, check_fees)
        else:  # it keeps only what was dropped before no more bets was undone
            kept = Counter(-cents for cents in fees_in(self.chips.standing(self.number)).values())
            same("the rates", sorted(kept.items()), [*map(tuple, data["rates"])])
            same("the collection", [sum(kept.elements()), []], [data["collection"], data["forgone"]])
        self.check_chips_at_close(entry, {})


def _agrees(instruction: Instruction, ruling: Json, standing: Balances) -> bool:
    """Whether it says only what the round's end says too."""
    data = instruction.data
    if instruction.kind == CHIPS:
        banks = ("bank-1", "bank-2", "bank-3", "bank-4")  # theirs are running totals
        return all(account in banks or standing.get(account) == cents for account, cents in data["standing"].items())
    if instruction.kind == "bets.closed":
        return bool(ruling["fees"] == {"players": data["players_fees"], "banks": data["banks_fees"]})
    seat = data["seat"]
    ruled = [row for row in ruling["settlements"] if row["seat"] == seat and "bet" not in row]
    if data["calls"] and "bank_left" not in data["calls"][0]:  # it was paid out of turn
        ruled = [row | {"bank_left": None} for row in ruled]
    return [*map(rulings.logged_row, ruled)] == [*map(rulings.logged_row, data["calls"])]


def _account(seat: int, number: int, bet: str | None) -> str:
    return f"{spot(seat, number)}-{bet}" if is_bonus(bet) else spot(seat, number)


def _payments(reckoning: Reckoning, round: BankedRound, standing: Balances) -> Balances:
    """Of an open round. A bonus bet that nobody has read moves nothing until the close.

    A sure win may stand paid before its turn, since it does not go back when a seat's result is withdrawn.
    """

    def has_moved(seat: int, bet: str | None) -> bool:
        return bet not in BETS or round.coup is not None or bet in round.makes.get(seat, ())

    rows = [row for row in reckoning.certain if has_moved(row.seat, row.bet)]
    rows += [row for row in reckoning.sure_wins if _account(row.seat, row.spot, row.bet) in standing]
    gains = [(_account(row.seat, row.spot, row.bet), row.net) for row in rows]
    if reckoning.players_bank:
        gains.append(("bank-1", reckoning.players_bank.net))
    if round.banks and not round.house:
        for at in {(row.seat, row.spot, row.bet) for row in rows}:
            gains += [(f"bank-{number}", -cents) for number, cents in enumerate(reckoning.from_banks[at], 1)]
    return balances(gains)


def _fees(rules: Revision, request: Request) -> Balances:
    paid = fees_paid(request, rules.collection(request))
    return {each.payer.fee.id: -each.fee for each in paid}


def _check_fees(standing: Balances, due: Balances, all_are_due: bool) -> None:
    """While bets are open, the house holds only what was dropped before an undo. That was checked as it was dropped."""
    kept = fees_in(standing)
    if not all_are_due:
        due = {payer: min(0, cents) for payer, cents in kept.items()}
    same("the collection", due, kept, BY_THE_RULES)
