"""A poker table's entries, each held against those before it."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay import poker_fees, poker_hand, rulings
from dealerassist.audit.replay.chips import Balances, balances, check_changed_payments, fees_in, payments_in, spot
from dealerassist.audit.replay.poker_fees import NO_TIME, Fees
from dealerassist.audit.replay.poker_hand import NO_HAND
from dealerassist.audit.replay.replayed_table import CHIPS, Instruction, ReplayedTable, nonzero
from dealerassist.audit.replay.rulings import BY_THE_RULES, Referee
from dealerassist.common.json_forms import read_json_as
from dealerassist.rules.banked.answer import Nets
from dealerassist.rules.poker import pan
from dealerassist.rules.revisions import Revision
from dealerassist.table.poker.rules import PokerRules

NOTHING_CARRIED: Json = {"amount": 0, "legs": []}


class ReplayedPoker(ReplayedTable):
    def __init__(self, referee: Referee, rules: Json, version: int = 0, number: int = 1) -> None:
        super().__init__(referee, rules, version, number)
        self._rules = read_json_as(PokerRules, rules)
        self._time = NO_TIME  # the half hour, and who has paid. It outlasts an undo, and the table's closing
        self.start_from(None)

    def start_from(self, position: Json | None) -> None:
        self._start = poker_hand.read(position) if position else NO_HAND
        self._carried: Json = position["carried"] if position else NOTHING_CARRIED  # the pot, with who has a leg
        self._time = position.get("time", NO_TIME) if position else self._time
        self._gave_a_result = bool(self._start["ruling"])  # in this hand, even if that was undone
        self._seated_at_start = len(position["seats"]) if position else 0
        self.must_close = False  # its pot was given up because it is closing
        self.replay_steps()

    def _state_after(self, steps: int) -> Json:
        hand = self._start
        for _, kind, data in self.steps[:steps]:
            hand = poker_hand.after(hand, kind, data)
        return hand

    def replay_steps(self) -> None:
        self._hand = self._state_after(len(self.steps))

    def money_state(self, steps: int) -> Json:
        return self._state_after(steps) | {"carried": self._carried, "time": self._time}

    def keeps_its_rules(self) -> bool:
        return bool(self._hand["game"] or self._carried["amount"] or (self.after_this_hand and self._seated() > 1))

    def _seated(self) -> int:
        kinds = [kind for _, kind, _ in self.steps]
        return self._seated_at_start + kinds.count("player.sat") - kinds.count("player.left")

    def change_rules(self, rules: Json) -> None:
        super().change_rules(rules)
        self._rules = read_json_as(PokerRules, rules)

    def check_entry(self, seq: int, kind: str, data: Json) -> None:
        hand = self._hand
        if kind == "deal.opened":
            self._open(data)
        elif kind == "pots.awarded":
            self.wait_to_check(seq, kind, data)
            self._gave_a_result = True
        elif kind == "button.passed":
            self._carry_on(data["carried"])
        elif kind == "payments.changed":
            check_changed_payments(data["changes"], _awards(hand["ruling"]))
        elif kind == "carry.restated":
            same("the pot that was carried", self._carried, data["was"])
            self._carried = data["carried"]
        elif kind == "half_hour.began":
            self._time = self._time | {"half_hour": data["half_hour"]}
        elif kind == "pot.killed":
            big_blind = self._rules.blinds(self._rules.variant(hand["game"]).blinds)[-1]
            same("the kill", 2 * big_blind, data["amount"], BY_THE_RULES)
        elif kind == "deal.repeated":
            self._deal_again(data)
        elif kind == "player.left":
            same("the wagers given back", [], data["returned"])
        self._hand = poker_hand.after(hand, kind, data)

    def _open(self, data: Json) -> None:
        rules, had, players = self._rules, self._carried, [*map(int, data["players"])]
        if data["game"] not in (rules.pot_games or [rules.game_id]):
            raise Fault(f"Its table does not deal {data['game']}.")
        if self.must_close:
            raise Fault("The pot that was carried was taken off, but the table did not close.")
        legs = [int(seat) for seat, patron in data["players"].items() if patron in had["legs"]]
        same("the pot carried in", [had["amount"], legs], [data["dead"], data["legs"]])
        poker_fees.check_charges(rules, data, self._time)
        forced = poker_hand.forced(rules, data["game"], players, data["blinds"], had["amount"])
        same("the forced bets", forced + poker_hand.posts(rules, data), data["forced"], BY_THE_RULES)

    def _deal_again(self, data: Json) -> None:
        hand, variant = self._hand, self._rules.variant(self._hand["game"])
        again = [seat for seat in map(int, hand["players"]) if seat not in data["folded"]]
        antes = (
            [] if variant.losers_match or variant.blinds else poker_hand.forced(self._rules, hand["game"], again, [], 0)
        )
        same("the forced bets", antes, data["forced"], BY_THE_RULES)

    def _carry_on(self, logged: Json) -> None:
        ruling, players = self._hand["ruling"] or {}, self._hand["players"]
        legs = [patron for patron in self._carried["legs"] if patron not in players.values()]
        legs += [players[str(seat)] for seat in (*self._hand["legs"], ruling.get("leg")) if seat]
        self._carried = {"amount": ruling["carried"], "legs": legs} if ruling.get("carried") else NOTHING_CARRIED
        same("the pot carried on", self._carried, logged)

    def check_instruction(self, instruction: Instruction, rules: Revision) -> None:
        hand = self._state_after(instruction.steps)
        if instruction.kind == CHIPS:
            standing, ruling = instruction.data["standing"], hand["ruling"]
            if not ruling and standing == instruction.data["before"]:  # an earlier result's chips wait for the next
                return
            same("the chips", self._paid(hand), payments_in(standing), BY_THE_RULES)
            same("the collection", poker_hand.fees(hand).pot_chips() if ruling else {}, fees_in(standing), BY_THE_RULES)
        else:
            rulings.check_awards(rules, poker_hand.request(hand, self._rules), instruction.data["ruling"])

    def _paid(self, hand: Json) -> Balances:
        """What each seat gains by penalties, later antes and the ruling; or in Pan, until then, by conditions."""
        gains = [(f"penalty-{seat}-1", -cents) for seat, cents in hand["penalties"]]
        gains += [(f"ante-{seat}-1", -cents) for seat, cents in poker_hand.later_antes(hand)]
        if ruling := hand["ruling"]:
            gains += _awards(ruling).items()
            gains += [(spot(match["seat"], 1), -match["cents"]) for match in ruling.get("matches", ())]
        elif hand["game"] == pan.ID:
            gains += [(spot(seat, 1), cents) for seat, cents in poker_hand.conditions(hand, self._rules)]
        return balances(gains)

    def close(self, entry: Json) -> None:
        hand, kind, data = self._hand, entry["type"], entry["data"]
        if not hand["game"]:
            raise Fault("Its hand was never opened.")
        same("the players", hand["players"], players_in(data))
        fees = _check_fees(hand, kind, data)
        if kind == "round.collected":
            same("the banker's fee", 0, data["bankers_fee"], "a game with no bank gives")
            if self._gave_a_result and not data["signed_by"]:
                raise Fault("The dealer was told a result, and this entry leaves it out with no signature.")
            same("the request", poker_hand.terms(hand, self._rules) | {"seats": []}, data["request"])
        elif kind == "round.settled":
            same("the request", poker_hand.request(hand, self._rules), data["request"])
            self.referee.rule_again(entry, data)
            if hand["ruling"] != data["ruling"]:
                same(
                    "what the dealer was told",
                    rulings.without_wording(hand["ruling"]),
                    rulings.without_wording(data["ruling"]),
                )
            self.waiting = [each for each in self.waiting if each.data.get("ruling") != data["ruling"]]
        amounts = poker_hand.amounts(hand) if kind == "round.settled" else {}
        same("the wagers", nonzero(amounts), nonzero(amounts_in(data)))
        self.check_waiting()
        self.check_chips_at_close(entry, {} if kind == "round.voided" else self._paid(hand))
        if hand["charges"]:
            same("who paid the fees", fees.all_chips(), fees_in(self.chips.standing(self.number)))
        self._time = poker_fees.after_paying(self._time, poker_hand.charges(hand).get("time"))
        self._start, self._gave_a_result = NO_HAND, False
        self._seated_at_start, self.after_this_hand = self._seated(), False


def _check_fees(hand: Json, kind: str, closed: Json) -> Fees:
    """A misdeal keeps only the time."""
    charges, no_flop = hand["charges"], hand["no_flop"]
    due = poker_hand.charges(hand)
    if kind == "round.voided":
        charges, no_flop = {"collection": 0, "time": due["time"]} if "time" in due else None, False
        due = charges or {"collection": 0}
    same("the hand's charges", [charges, no_flop], [closed.get("charges"), closed.get("no_flop", False)])
    fees = Fees(due, no_flop, poker_hand.waived(hand), closed.get("ruling"))
    fees.check(closed)
    return fees


def players_in(figures: Json) -> Json:
    return {str(wager["seat"]): wager["parts"][0]["patron"] for wager in figures["wagers"]}


def amounts_in(figures: Json) -> Nets:
    """Each seat has one amount for what it put in, and may have one for its penalties."""
    amounts = {(w["seat"], w["spot"]): w["parts"][0]["amount"] for w in figures["wagers"] if len(w["parts"]) == 1}
    if len(amounts) != len(figures["wagers"]) or figures["banks"]:
        raise Fault("A hand of poker has no banks, no pools, and no spot twice.")
    return amounts


def _awards(ruling: Json | None) -> Balances:
    return {spot(award["seat"], 1): award["cents"] for award in ruling["awards"]} if ruling else {}
