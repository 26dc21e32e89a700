"""Whatever happens in a round, a dealer who does just what the screen says ends with the chips that the log has."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections.banked import fees_paid, rule_again
from dealerassist.room.corrections.books import Books, Debt
from dealerassist.room.corrections.figures import Changes, figures_of, voided
from dealerassist.rules.banked.bets import BETS, bets_of, name_of
from dealerassist.rules.banked.bets.base import ENVY
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.request import from_json
from dealerassist.rules.settings import no_charts
from dealerassist.screen.banked.seat_lines import UNLESS_IT_WON
from dealerassist.screen.focus import Focus
from dealerassist.table.base import Dealer
from dealerassist.table.chips.ledger import reverse
from dealerassist.table.closing import RoundClosed, RoundSettled
from dealerassist.table.payouts import place
from tests.support.felt import Felt
from tests.support.obedient_dealer import AMOUNT, BOX, COLLECTIONS, TRAY, ObedientDealer

SEATS = st.integers(1, 5)
WAGERS = st.sampled_from([0, 1000, 2500, 6000, 15_000])
STAKES = st.sampled_from([3000, 9000, 100_000])
ANY = st.integers(0, 99)  # picks one of whatever there is
HANDS = {
    "pai-gow-tiles": ["4-6 1-4 / 5-5 2-2", "6-6 6-6 / 1-1 3-6", "1-3 1-6 / 2-6 2-3"],
    "double-hand-poker": ["Ks Kh 9d 7c 4s / As 2d", "Qs Qh Kd Kc 3h / 5c 6c", "Js 9h 8d 6s 2h / 4d 3d"],
    "super-pan-nine": ["K? 3? 4?", "K? 3? 6?", "2? 2? 2? A?"],
    "blackjack-22": ["T? 9?", "A? A?", "8? 3? +K? | 8? 9?", "T? 6? 9?"],
    "no-bust-blackjack": ["T? 9?", "Jk Jk", "T? 6? 9?"],
    "blackjack-21": ["T? 9?", "A? K?", "8? 3? +K? | 8? 9?", "T? 6? 9?", "T? 6? surrender", "A? 5? 6? K?"],
    "baccarat": ["5? K? 9? / 9? 4? 4?", "9? K? / 2? 3?"],
}
HANDS["double-hand-poker"] += ["Ad Jc 9c 7d 3s / 5h 2c", "Th Td Tc Ts 8c / 8h 6h"]  # ace-high, and one for Envy
BONUS_BET = re.compile("|".join(str(name_of(bet)) for bet in (*BETS, ENVY)))
TABLES = [
    *((game, {}) for game in GAMES),
    *((game, {"offered": tuple(bets_of(GAMES[game]))}) for game in GAMES if bets_of(GAMES[game])),
    ("double-hand-poker", {"offered": ("ace-high", "fortune"), "pushes_on": "A"}),
    ("double-hand-poker", {"offered": ("fortune",), "player_banking": "on", "house": True}),
    ("pai-gow-tiles", {"player_banking": "on", "house": True}),
]


class BankedDealer(ObedientDealer):
    def __init__(self, felt):
        super().__init__(felt)
        self.losers = {}  # the bonus bets that were presumed lost, as last seen

    def lines(self):
        """Each line of money on the table, with its pile. A seat that has no room for them all is tapped."""
        table = self.felt.table
        for seat in self.screen().felt.seats:
            lines = seat.lines
            if any(line.style == "more" for line in lines):
                lines = self.screen(Focus(seat=seat.number)).panel.shows.get("money", ())
            spot, wagers = None, iter(table.round.wagers_at(seat.number))
            for line in (line for line in lines if line.style != "stake"):
                if table.round.is_banker(seat.number):
                    yield self.pile("bank 1"), line
                elif bet := BONUS_BET.search(line.note):
                    yield f"{spot} ({bet[0].lower()})", line
                else:
                    spot = place(seat.number, next(wagers).spot)
                    yield spot, line

    def legs_of(self, line):
        order = re.fullmatch(rf"(PAY|WON|TAKE|LOST) ({AMOUNT})|EVEN", line.text)
        if not order or line.style == "to-move":
            return {}
        cents = read_dollars(order[2]) * (1 if order[1] in ("PAY", "WON") else -1) if order[1] else 0
        return self.legs_in(line.note) or {TRAY if self.felt.table.rules.house_bank else self.pile("bank 1"): cents}

    def orders(self):
        found = {}
        for pile, line in self.lines():
            legs = self.legs_of(line)
            if any(legs.values()):
                found[pile] = line.note if "only if not" in line.note else repr(legs), legs
        return found

    def presumed_lost(self):
        return {pile: self.legs_of(line) for pile, line in self.lines() if str(UNLESS_IT_WON) in line.note}

    def look(self):
        """A losing bonus bet is taken as soon as it shows. One that then wins goes back on the prompt's word."""
        before, self.losers = self.losers, self.presumed_lost()
        if "If you took the bet, give it back" in self.screen().prompt.line:
            to_move = {pile for pile, line in self.lines() if line.style == "to-move"}
            for pile in before.keys() - self.losers.keys() - to_move:
                del self.on_the_screen[pile]
                if not self.not_done.pop(pile, None):
                    self.move(pile, reverse(before[pile]))
        super().look()

    def close(self):
        """The bonus bets that nobody has read are taken last, and the button says how much that is."""
        self.catch_up()
        button = self.screen().main
        stated = re.match(AMOUNT, button.note)
        taken = -sum(sum(legs.values()) for legs in self.presumed_lost().values())
        assert taken == (read_dollars(stated[0]) if stated else 0)
        self.tap(button)
        assert not self.rows_to_put_right()


def as_piles(figures):
    """What each pile gains by a closed round."""
    piles = Counter({COLLECTIONS: -figures.collection, "the house": figures.collection})
    if ruling := figures.ruling:
        piles.update({place(*spot): net for spot, net in ruling.spot_nets().items()})
        for bank, result in zip(figures.banks, ruling.banks, strict=False):
            piles[f"the bank of {bank.parts[0].patron}"] += result.net
        piles["the house"] += ruling.gain_of_the_tray
    return piles


class Rounds(RuleBasedStateMachine):
    just_settled = None

    @initialize(
        table=st.sampled_from(TABLES),
        settle_by=st.sampled_from(["bet", "seat"]),
        house=st.sampled_from([False, False, False, True]),
        bank_use=st.sampled_from(["gross", "net"]),
        free=st.sampled_from(["off", "on"]),
    )
    def sit_down(self, table, settle_by, house, bank_use, free):
        game, own = table
        options = {"bank_use": bank_use, "free_collection": free, "settle_by": settle_by, "house": house} | own
        if options["house"] and "pushes_on" not in options:  # Face Up takes no commission
            options |= {"commission_bp": 500, "commission_step": 25, "commission_rounds": "up"}
        self.felt = Felt(*range(2 if options["house"] else 1, 6), game=game, **options)
        self.dealer, self.logged, self.next_patron = BankedDealer(self.felt), Counter(), 500

    def tries(self, name, signed=False, **body):
        """Whatever the table refuses changes nothing."""
        with suppress(Refusal):
            self.felt.do(name, signed=signed or bool(self.felt.table.hold), **body)
            self.dealer.look()
            return True
        return False

    @rule(stake=STAKES, wagers=st.lists(WAGERS, min_size=5, max_size=5), which=ANY)
    def goes_on(self, stake, wagers, which):
        """The next step of a round, so that most rounds get to their end."""
        felt, screen = self.felt, self.dealer.screen()
        step = screen.prompt.step
        if step == "held":
            self.tries("decide", decision="Play on")
        elif step == "offer" and screen.second and which % 2:
            self.dealer.drop(screen.second)
        elif step in ("offer", "stake") or (step == "wagers" and not screen.main):
            any(self.tries("accept-bank", seat=(which + n) % 5 + 1) for n in range(5)) or self.tries("all-decline")
            self.tries("new-game")
            if which % 3 == 0:
                self.tries("co-bank")
            self.tries("stake", amount=stake * (10 if felt.table.round.house else 1))
            for seat, amount in enumerate(wagers, 1):
                self.changes_a_wager(seat, 1, amount, False, which + seat)
                self.places_a_bonus_bet(seat, 1, which // 2 + seat, 500, False)
        elif step == "wagers":
            self.dealer.drop(screen.main)
        elif step == "dice":
            self.tries("dice", total=3 + which % 16)
        elif step == "settle":
            self.reads_a_seat(which, which // 7)
        elif step == "close":
            self.dealer.close()
            self.piles_equal_the_log(felt.events[-1])

    @rule(stake=STAKES, wagers=st.lists(WAGERS, min_size=5, max_size=5), picks=st.lists(ANY, min_size=3, max_size=8))
    def goes_on_for_a_while(self, stake, wagers, picks):
        for which in picks:
            self.goes_on(stake, wagers, which)

    @rule(seat=ANY, which=ANY)
    def reads_a_seat(self, seat, which):
        """Any result button on the table, for a seat that is read already or not."""
        panel = self.dealer.screen().panel
        rows = [*(panel.at_seats or {}).values(), *(panel.shows.get(row, []) for row in ("rest", "bets", "readings"))]
        if rows := [buttons for row in rows if (buttons := [each for each in row if each and each.command])]:
            row = rows[seat % len(rows)]
            self.dealer.tap(row[which % len(row)])

    @rule(seat=SEATS, spot=st.integers(1, 2), which=ANY, amount=st.sampled_from([0, 500, 1200]), signed=st.booleans())
    def places_a_bonus_bet(self, seat, spot, which, amount, signed):
        if offered := self.felt.table.rules.offered:
            self.tries("bonus-bet", signed, seat=seat, spot=spot, bet=offered[which % len(offered)].bet, amount=amount)

    @rule(seat=SEATS, bet=ANY, which=ANY)
    def reads_a_bonus_bet(self, seat, bet, which):
        """Any of its buttons, on a seat's panel or on the bet's own."""
        table = self.felt.table
        if not (table.reckoning and table.rules.offered and table.round.wagers_at(seat)):
            return
        own = self.dealer.screen(Focus("bet", bet=table.rules.offered[bet % len(table.rules.offered)].bet)).panel.shows
        rows = [own.get("lines", []), own.get("takers", [])]
        rows += [row for _, row in self.dealer.screen(Focus(seat=seat)).panel.shows["bets"]]
        if buttons := [each for row in rows for each in row if each and each.command]:
            self.dealer.tap(buttons[which % len(buttons)])

    @rule(lines=st.lists(st.tuples(SEATS, ANY, ANY), min_size=2, max_size=4), pushes=st.booleans(), pays=st.booleans())
    def withdraws_the_results_under_some_bonus_bets(self, lines, pushes, pays):
        for line in lines:
            self.reads_a_bonus_bet(*line)
        pushed = pushes and self.tries("banker-pushes")
        if pushed or self.tries("read-rest", outcome="lose"):
            if pays:
                self.dealer.catch_up()
            self.tries("banker-pushes", pushes=False) if pushed else self.tries("undo")

    @rule(amount=st.sampled_from([None, 1000]), signed=st.booleans())
    def changes_the_houses_part(self, amount, signed):
        self.tries("house-wager", signed, amount=amount) if amount else self.tries("co-bank", signed)

    @rule(
        seat=SEATS,
        reading=st.sampled_from(["surrender", "+win", "+lose", "win | lose", "+win | push"]),
        follows=st.booleans(),
    )
    def reads_a_split_or_a_double(self, seat, reading, follows):
        self.tries("follow", seat=seat, spot=2, follows=follows)
        self.tries("read", seat=seat, hand=reading)

    @rule(seat=SEATS, which=ANY)
    def enters_a_hand(self, seat, which):
        hands = HANDS[self.felt.table.game.id]
        hand = hands[which % len(hands)]
        self.tries("coup", coup=hand)
        self.tries("read", seat=seat, hand=hand) or self.tries("hand", seat=seat, hand=hand, settle=True)

    @rule()
    def moves_chips(self):
        self.dealer.carry_out()

    @rule(which=ANY, mis_taps=st.booleans())
    def puts_one_right(self, which, mis_taps):
        if rows := [row for row in self.dealer.rows_to_put_right() if any(row.buttons)]:
            self.dealer.put_right(rows[which % len(rows)], mis_taps)

    @rule(times=st.integers(1, 6), signed=st.booleans())
    def undoes(self, times, signed):
        for _ in range(times):
            self.tries("undo", signed)

    @rule(seat=SEATS, stake=STAKES)
    def starts_again_with_another_banker(self, seat, stake):
        while self.felt.table.opened and self.tries("undo", True):
            pass
        self.tries("accept-bank", seat=seat)
        self.tries("stake", amount=stake)
        self.tries("repeat")

    @rule(total=st.integers(3, 18))
    def changes_the_dice(self, total):
        self.tries("change-dice", total=total)

    @rule()
    def calls_no_more_bets_before_dropping(self):
        screen = self.dealer.screen()
        if screen.main and screen.main.command == "no-more-bets" and re.match(AMOUNT, screen.main.note):
            self.dealer.tap(screen.main)
            self.dealer.tap(self.dealer.screen().undo)
            self.dealer.tap(self.dealer.screen().panel.shows["actions"][0])

    @rule(seat=SEATS, spot=st.integers(1, 2), amount=WAGERS, signed=st.booleans(), which=ANY)
    def changes_a_wager(self, seat, spot, amount, signed, which):
        sides = [{"side": side} for side in self.felt.table.game.sides] or [{}]
        self.tries("wager", signed, seat=seat, spot=spot, amount=amount, **sides[which % len(sides)])

    @rule(bank=st.integers(1, 2), amount=STAKES | st.just(0))
    def changes_a_stake(self, bank, amount):
        self.tries("stake", True, bank=bank, amount=amount, **({"patron": 400} if bank == 2 and amount else {}))

    @rule(seat=SEATS, what=st.sampled_from(["leave", "move", "withdraw-bank"]))
    def a_player_comes_or_goes(self, seat, what):
        self.next_patron += 1
        self.tries(what, **{"leave": {"seat": seat}, "move": {"seat": seat, "to": 6}, "withdraw-bank": {}}[what])
        self.tries("sit", seat=seat, patron=self.next_patron)

    @rule(seat=SEATS, what=st.sampled_from(["foul", "dead", "forfeit", "waive", "waive the bank's", "hold"]))
    def the_floor_comes(self, seat, what):
        if what in ("foul", "dead"):
            self.tries("rule-hand", True, seat=seat, call=what)
        elif what.startswith("waive"):
            self.tries("waive", True, reason="Birthday", **({"seat": seat} if what == "waive" else {}))
        else:
            self.tries(what, True, seat=seat, **({"complaint": "Misread"} if what == "hold" else {}))

    @rule()
    def is_relieved(self):
        """The dealer who leaves first finishes what they had begun. What is to put right is left on the screen."""
        self.dealer.carry_out()
        if not self.dealer.not_done:
            self.felt.dealer = Dealer(7 if self.felt.dealer.staff == 1 else 1, 1)
            self.tries("take")

    @precondition(lambda self: self.felt.table.opened and not self.felt.table.hold)
    @rule()
    def calls_a_misdeal(self):
        self.tries("misdeal", True, reason="exposed")
        closed = self.felt.events[-1]
        self.dealer.catch_up()
        self.piles_equal_the_log(closed)

    @precondition(lambda self: self.just_settled and not self.felt.table.chips.tallies)
    @rule(
        steps=st.lists(
            st.tuples(SEATS, st.sampled_from(["win", "lose", "void"]), st.booleans()), min_size=1, max_size=3
        )
    )
    def the_floor_corrects_the_last_round(self, steps):
        """Several times over. Each time the differences are settled or left open, and in the end they are settled."""
        played = replace(figures_of(self.just_settled), paid=fees_paid(from_json(self.just_settled.request)))
        books, standing = Books(played), played
        for seat, reading, settles in steps:
            with suppress(Refusal):
                changes = Changes(hands={seat: reading})
                standing = voided(played, True) if reading == "void" else rule_again(played, changes, {}, no_charts)
            books = self.settle(books, standing) if settles else books
        self.settle(books, standing)
        self.logged.subtract(as_piles(played))
        self.logged.update(as_piles(standing))
        self.just_settled = None
        self.compare()

    def settle(self, books, figures):
        found = [each for each in books.differences(figures) if each.party.kind != "tray"]
        for each in found:
            pile = f"the bank of {each.patrons[0]}" if each.party.kind == "bank" else str(each.party)
            self.dealer.move(COLLECTIONS if each.party.kind.endswith("fee") else pile, {TRAY: each.short})
        settled = [Debt(each.party, each.patrons, each.short, "recovered") for each in found]
        return replace(books, debts=(*books.debts, *settled))

    def piles_equal_the_log(self, closed):
        assert isinstance(closed, RoundClosed)
        self.just_settled = closed if isinstance(closed, RoundSettled) else None
        self.logged.update(as_piles(figures_of(closed)))
        self.compare()

    def compare(self):
        piles = Counter()
        for pile, cents in self.dealer.piles.items():  # a closed round counts a spot's bonus bets with its wager
            piles[pile.partition(" (")[0]] += cents
        piles["the house"] = piles.pop(BOX, 0) + piles.pop(TRAY, 0)
        assert piles == self.logged
        self.dealer.check_the_box()

    @invariant()
    def chips_to_put_right_are_always_in_sight(self):
        screen = self.dealer.screen()
        assert bool(screen.to_move and not screen.to_move.answered) == bool(self.felt.table.chips.to_put_right)

    def teardown(self):
        if hasattr(self, "felt"):
            self.felt.replayer.finish()


Rounds.TestCase.settings = settings(stateful_step_count=40)
TestRounds = Rounds.TestCase
