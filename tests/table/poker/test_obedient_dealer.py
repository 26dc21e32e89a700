"""Whatever happens in a hand, a dealer who does just what the screen says ends with the chips that the log has."""

import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.table.base import Dealer
from dealerassist.table.closing import RoundClosed, RoundSettled
from dealerassist.table.commands import Close, Misdeal, write_command
from dealerassist.table.poker.commands import Award, PayPenalty
from dealerassist.table.poker.legal_commands import samples
from dealerassist.table.poker.rules import IDS
from tests.support.obedient_dealer import AMOUNT, BOX, COLLECTIONS, JACKPOT_BOX, JACKPOT_DROPS, ObedientDealer
from tests.support.poker import BY_TIME_WITH_A_JACKPOT, FROM_THE_BUTTON, FROM_THE_POT, PokerFelt

ANY = st.integers(0, 999)
POT, NEXT_POT = "the pot", "the next pot"
EACH_KIND = ["holdem", "omaha-8", "guts", "jacks-or-better", "woolworth", "put-and-take", "chinese-poker", "pan"]


def amount_before(words, text):
    found = re.search(f"({AMOUNT}){words}", text)
    return read_dollars(found[1]) if found else 0


class PokerDealer(ObedientDealer):
    """The players put their own bets in. What is tracked is what the dealer pushes, takes and drops."""

    def orders(self):
        screen, found = self.screen(), {}
        for seat in screen.felt.seats:
            for line in seat.lines:
                if (order := re.fullmatch(rf"(PAY|TAKE) ({AMOUNT})", line.text)) and line.style != "to-move":
                    cents = read_dollars(order[2])
                    found[f"seat {seat.number}"] = line.text, {POT: cents} if order[1] == "PAY" else {NEXT_POT: -cents}
        if screen.panel.template == "awards" and not screen.prompt.line.startswith("The result"):
            for payee in {each.payee for each in screen.panel.shows["payments"]}:
                legs = {f"seat {p.payer}": p.cents for p in screen.panel.shows["payments"] if p.payee == payee}
                found[f"seat {payee}"] = repr(legs), legs
        if drop := re.search(rf"Drop ({AMOUNT})( only if not)?", screen.prompt.detail.replace("that was not", "not")):
            found[COLLECTIONS] = drop[0], {BOX: -read_dollars(drop[1])}
        if drop := re.search(rf"Put ({AMOUNT}) in the jackpot box( only if)?", screen.prompt.detail):
            found[JACKPOT_DROPS] = drop[0].replace("only if", "only if not"), {JACKPOT_BOX: -read_dollars(drop[1])}
        if antes := re.search(rf"Antes of ({AMOUNT})\. The pot stays", screen.prompt.detail):
            count = str(len(self.felt.table.hand.forced))
            found |= {f"seat {s}, ante": (count, {POT: -read_dollars(antes[1])}) for s in self.felt.table.hand.live}
        if meld := re.fullmatch(rf"Seat (\d): collects ({AMOUNT}) from (.*)", screen.prompt.line):
            legs = {f"seat {payer}": read_dollars(meld[2]) for payer in re.findall(r"\d", meld[3])}
            found[f"seat {meld[1]}"] = self.felt.table.hand.shown[int(meld[1])], legs
        return found

    def look(self):
        if not self.felt.table.hold:  # when the screen says only to leave everything as it lies
            super().look()
            self.carry_out()


class Hands(RuleBasedStateMachine):
    def __init__(self, game, fees=None):
        super().__init__()
        self.felt = PokerFelt(game, 1, 2, 3, fees=fees)
        self.dealer, self.logged = PokerDealer(self.felt), Counter()

    def send(self, command, signed=False):
        """As the dealer would: a penalty is paid as it is entered, and a hand closes with its chips put right."""
        felt, dealer = self.felt, self.dealer
        if isinstance(command, Close | PayPenalty):
            dealer.catch_up()
        hand = felt.table.hand
        main = dealer.screen().main
        tallies = felt.table.chips.of_round(felt.table.number)
        dropped = [owner.party for owner, tally in tallies.items() if sum(tally.moved.values())]
        felt.do(command.name, signed=signed or isinstance(command, Close | Misdeal), **write_command(command))
        if isinstance(command, PayPenalty):
            dealer.move(f"seat {command.seat}, penalty", {POT: -command.amount})
        dealer.look()
        if isinstance(closed := felt.events[-1], RoundClosed):
            if main and main.command == "close" and isinstance(command, Close):
                said = [amount_before(words, main.note) for words in (" dropped", " to the jackpot")]
                assert said == [closed.collection, closed.jackpot]
            if isinstance(command, Misdeal):
                dealer.move(COLLECTIONS, {BOX: -amount_before(" now", felt.prompt.detail)})
            else:
                for pile, box, total, from_the_pot in (
                    (COLLECTIONS, BOX, closed.collection, "table"),
                    (JACKPOT_DROPS, JACKPOT_BOX, closed.jackpot, "jackpot-drop"),
                ):
                    put_up = sum(each.fee for each in closed.from_seats if (each.what == "jackpot") == (box != BOX))
                    dealer.move(pile, {box: -put_up if hand.ruling or from_the_pot in dropped else -total})
            dealer.catch_up()
            self.piles_equal_the_log(closed, hand)
        return felt.table

    def tries(self, command, signed=False):
        with suppress(Refusal):
            self.send(command, signed)

    @initialize(seed=ANY)
    def begins(self, seed):
        self.plays_to_the_result(seed)

    @rule(seed=ANY)
    def plays_to_the_result(self, seed):
        if self.felt.table.opened:
            return

        def up_to_the_close(command):
            if isinstance(command, Close) and self.felt.table.hand.ruling:
                raise StopIteration
            return self.send(command)

        with suppress(StopIteration):
            PokerPlayer(
                self.felt.table, lambda: self.felt.context, up_to_the_close, range(1, 30), Random(seed)
            ).settle_a_round()

    @rule(picks=st.lists(ANY, min_size=1, max_size=3), asks_again=st.booleans())
    def mis_taps(self, picks, asks_again):
        for which in picks:
            names = ("show", "put-in", "fold", "penalty", "dead-money", "redeal", "leave", "leave-hand", "no-flop")
            if commands := [each for each in samples(self.felt.table) if each.name in names]:
                self.tries(commands[which % len(commands)])
        if asks_again:
            self.tries(Award())

    @rule(times=st.integers(1, 4), asks_again=st.booleans())
    def undoes(self, times, asks_again):
        for _ in range(times):
            with suppress(Refusal):
                self.felt.do("undo", signed=True)
                self.dealer.look()
        if asks_again:
            self.tries(Award())

    @rule()
    def asks_too_soon_and_moves_nothing(self):
        self.dealer.catch_up()
        if self.felt.table.paid and not self.felt.table.hand.ruling:  # an earlier result's chips may be out
            return
        with suppress(Refusal):
            self.felt.do("award").do("undo")
            for row in self.dealer.rows_to_put_right():
                self.felt.do(row.buttons[0].command, **row.buttons[0].body)
            self.dealer.look()

    @rule(which=ANY, mis_taps=st.booleans())
    def puts_one_right(self, which, mis_taps):
        if rows := self.dealer.rows_to_put_right():
            self.dealer.put_right(rows[which % len(rows)], mis_taps)

    @rule(waives=st.booleans())
    def the_floor_holds_the_hand(self, waives):
        with suppress(Refusal):
            self.felt.do("hold", complaint="Misread")
            if waives:
                with suppress(Refusal):
                    whose = {"seat": 2} if self.felt.table.rules.time_collection else {}
                    self.felt.do("waive", reason="Birthday", signed=True, **whose)
            self.felt.do("decide", decision="Play on", signed=True)
            self.dealer.look()

    @rule(minutes=st.sampled_from([7, 29, 31]))
    def time_passes(self, minutes):
        self.felt.wait(minutes)

    @rule()
    def is_relieved(self):
        self.felt.dealer = Dealer(7 if self.felt.dealer.staff == 1 else 1, 1)
        self.felt.do("take")
        self.dealer.look()

    @rule(how=st.sampled_from([Close(), Close(), Close(), Misdeal("exposed")]))
    def closes(self, how):
        self.tries(Award())
        self.tries(how)

    def piles_equal_the_log(self, closed, hand):
        logged = self.logged
        logged[COLLECTIONS] -= closed.collection
        logged[JACKPOT_DROPS] -= closed.jackpot
        if isinstance(closed, RoundSettled):
            for award in closed.ruling.awards:
                logged[f"seat {award.seat}"] += award.cents - closed.ruling.matched_by(award.seat)
            logged.subtract({f"seat {w.seat}, penalty": w.parts[0].amount for w in closed.wagers if w.spot == 2})
            for seat in hand.players:
                logged[f"seat {seat}, ante"] -= sum(
                    [f.amount for f in hand.forced if (f.seat, f.what) == (seat, "ante")][1:]
                )
        elif closed.type == "round.collected":  # which has no amounts, but for what its postings say
            for entry in self.felt.entries:
                if entry.type == "chips.posted" and entry.data["round"] == self.felt.table.number - 1:
                    self.add_postings(entry.data["postings"])
        assert (
            Counter({pile: cents for pile, cents in self.dealer.piles.items() if pile.startswith(("seat", "everyone"))})
            == logged
        )
        self.dealer.check_the_box()

    def add_postings(self, postings):
        for each in postings:
            for account, cents in ((each["party"], each["cents"]), (each["other"], -each["cents"])):
                if seat := re.fullmatch(r"(wager|penalty|ante)-(\d+)-1", account):
                    self.logged[f"seat {seat[2]}" + ("" if seat[1] == "wager" else f", {seat[1]}")] += cents

    def teardown(self):
        self.felt.replayer.finish()


@pytest.mark.parametrize(
    "game", [game if game in EACH_KIND else pytest.param(game, marks=pytest.mark.slow) for game in IDS]
)
def test_the_piles_equal_the_log_at_each_close(game):
    runs = settings(max_examples=max(4, settings().max_examples // 40), stateful_step_count=20)
    run_state_machine_as_test(lambda: Hands(game), settings=runs)


@pytest.mark.parametrize("game", ["holdem", "guts", "chinese-poker"])
@pytest.mark.parametrize("fees", [FROM_THE_POT, FROM_THE_BUTTON, BY_TIME_WITH_A_JACKPOT], ids=["pot", "button", "time"])
def test_both_boxes_equal_the_log_however_the_table_charges(game, fees):
    runs = settings(max_examples=max(4, settings().max_examples // 40), stateful_step_count=20)
    run_state_machine_as_test(lambda: Hands(game, fees), settings=runs)
