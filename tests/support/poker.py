"""A poker table with no database behind it, whose every entry the verifier follows."""

from collections import Counter
from dataclasses import replace

from dealerassist.room.table_setup import checked
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.screen.build import build
from dealerassist.screen.focus import Focus
from dealerassist.service.command_schemas import read_command_request
from dealerassist.table.any_table import refusal_of
from dealerassist.table.base import Box
from dealerassist.table.commands import write_command
from dealerassist.table.event import Names
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.rules import PokerRules
from tests.support.felt import ELSEWHERE, Felt

STAKES = Limits(400, 800, 100)
NO_BIG_BET = Limits(400, None, 100)
FROM_THE_POT = PokerFees(((2, 500),), no_flop_collection=200, jackpot_drop=100)
FROM_THE_BUTTON = replace(FROM_THE_POT, collection_from="button")
BY_TIME = PokerFees(time_collection=700)
BY_TIME_WITH_A_JACKPOT = replace(BY_TIME, jackpot_drop=100)


def poker_rules(game, limits=STAKES, collection=((2, 200), (6, 400)), files=None, fees=None, **options):
    rules = PokerRules(1, game, "", limits, collection, options, files or {})
    return checked(rules.with_fees(fees) if fees else rules, ELSEWHERE)


class PokerFelt(Felt):
    """$4 and $8 bets in $1 chips. The collection is $2, or $4 from six players. The button starts on the first seat."""

    def __init__(self, game, *seats, **settings):
        self._open(poker_rules(game, **settings), seats)
        self.table = replace(self.table, jackpot_box=Box("J", 0))

    def send(self, command):
        return self.do(command.name, **write_command(command)).table

    def allows(self, name, **body):
        command = read_command_request(name, {"version": 0, **body}).command
        return not refusal_of(self.table, command, self.context)

    def screen(self, **focus):
        return build(self.table, self.context, Focus(**focus), Names(), room=None)

    @property
    def hand(self):
        return live_ruling.opened(self.table).hand

    @property
    def closed(self):
        """The entry that closed the last hand."""
        return next(entry.event for entry in reversed(self.entries) if entry.type.startswith("round."))

    def dropped_in(self, box):
        """Dollars, by the account that they came from."""
        posted = (entry.data["postings"] for entry in self.entries if entry.type == "chips.posted")
        found = Counter()
        for each in (each for postings in posted for each in postings if each["other"] == box):
            found[each["party"]] -= each["cents"] // 100
        return dict(+found)

    @property
    def forced(self):
        return {each.seat: each.amount // 100 for each in self.hand.forced}

    def up(self, **cards):
        """As s1="As", in the order given."""
        for seat, card in cards.items():
            self.do("up-card", seat=int(seat[1:]), card=card)
        return self

    def enter(self, *seats, board=None):
        """Each is a seat, its dollars, and its hand or None for a fold."""
        for seat, amount, hand in seats:
            if amount:
                self.do("put-in", seat=seat, amount=amount * 100)
            self.do("show", seat=seat, hand=hand) if hand else self.do("fold", seat=seat)
        return self.do("board", cards=board) if board else self

    def award(self):
        """Dollars by seat, for those who get any."""
        return {each.seat: each.cents / 100 for each in self.do("award").hand.ruling.awards if each.cents}
