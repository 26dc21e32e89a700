"""A banked table's entries, each held against those before it."""

from functools import partial

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay import rulings
from dealerassist.audit.replay.banked_round import NO_PAST, BankedRound, banks_in, terms_of, wagers_in
from dealerassist.audit.replay.replayed_table import Instruction, ReplayedTable, nonzero
from dealerassist.audit.replay.rulings import BY_THE_RULES, Referee, by_any_revision
from dealerassist.rules.banked.answer import Nets, spot_nets
from dealerassist.rules.banked.request import Request, from_json
from dealerassist.rules.revisions import Revision

_CHANGE_THE_FEES = frozenset({"wager.set", "stake.set", "fee.waived"})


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
        house = {"banker_seat": 1} if self.rules["house_bank"] else {}
        return vars(round) | {"past": round.past._asdict()} | house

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
            if data["seat"] not in round.results:
                self.announced_payouts |= _nets(data["calls"])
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
        elif kind == "player.left":
            returned = {at: parts for at, parts in round.wagers.items() if at[0] == data["seat"]}
            same("the wagers given back", returned, wagers_in({"wagers": data["returned"]}))
        elif kind == "payments.changed":
            by_any_revision(
                self.referee.revision, partial(self._change_payments, data["changes"], dict(self.announced_payouts))
            )
        round.add(kind, data)

    def _change_payments(self, changes: list[Json], before: Nets, rules: Revision) -> None:
        settled = rules.reckon(self._request(self._round)).settlements if self._round.results else ()
        self.change_payments(changes, before, spot_nets(settled))

    def check_instruction(self, instruction: Instruction, rules: Revision) -> None:
        request, data = self._request(self._state_after(instruction.steps)), instruction.data
        if instruction.kind == "seat.read":
            rows = rules.reckon(request).settlements
            rulings.check_rows(tuple(row for row in rows if row.seat == data["seat"]), data["calls"])
        else:
            fees = rules.collection(request)
            same("the fees", [fees.players, fees.banks], [data["players_fees"], data["banks_fees"]], BY_THE_RULES)

    def close(self, entry: Json) -> None:
        round, data = self._round, entry["data"]
        if entry["type"] == "round.collected":
            raise Fault("A banked round cannot close with no ruling.")
        same("the number of wagers", len(round.wagers), len(data["wagers"]))
        same("the wagers", round.wagers, wagers_in(data))
        same("the banks", round.banks, banks_in(data))
        if entry["type"] == "round.settled":
            self._settle(entry)
        else:
            self._void(data)
        self._position, self._seats, self._past = None, round.seats, round.left_to_the_next(entry)

    def _settle(self, entry: Json) -> None:
        request, ruling = entry["data"]["request"], entry["data"]["ruling"]
        if "free" in request["banker"]:
            request["banker"]["free"].sort()
        same("the request", self._terms | self._round.request(self.rules), request)
        self.referee.rule_again(entry, entry["data"])
        self.waiting = [each for each in self.waiting if not _agrees(each, ruling)]
        self.check_waiting()
        same("what the dealer was told", nonzero(self.announced_payouts), nonzero(_nets(ruling["settlements"])))

    def _void(self, data: Json) -> None:
        def check_fees(rules: Revision) -> None:
            rulings.check_fees(rules, self._request(self._round), data)

        self.check_waiting()
        if self._round.bets_closed:
            by_any_revision(self.referee.revision, check_fees)
        else:
            same("the collection", [0, [], []], [data["collection"], data["rates"], data["forgone"]])
        same("what the dealer was told", nonzero(self.announced_payouts), {})


def _agrees(instruction: Instruction, ruling: Json) -> bool:
    data = instruction.data
    if instruction.kind == "bets.closed":
        return bool(ruling["fees"] == {"players": data["players_fees"], "banks": data["banks_fees"]})
    seat = data["seat"]
    ruled = [rulings.logged_row(row) for row in ruling["settlements"] if row["seat"] == seat]
    return ruled == [*map(rulings.logged_row, data["calls"])]


def _nets(rows: list[Json]) -> Nets:
    nets: Nets = {}
    for row in rows:
        at = row["seat"], row["spot"]
        nets[at] = nets.get(at, 0) + row["net"]
    return nets
