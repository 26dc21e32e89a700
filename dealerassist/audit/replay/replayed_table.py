"""What the verifier keeps of one table, whatever it deals."""

from abc import ABC, abstractmethod
from functools import partial
from typing import NamedTuple

from dealerassist.audit.hash_checks import Fault, FaultAt, Json, same
from dealerassist.audit.replay.chips import Balances, ReplayedChips, fees_in, payments_in
from dealerassist.audit.replay.rulings import Referee, by_any_revision
from dealerassist.audit.upcast import is_of_format_1
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.answer import Nets
from dealerassist.rules.revisions import Revision

Step = tuple[int, str, Json]  # an entry's version, type and data
CHIPS = "chips"  # the kind of an `Instruction` that says where all of a round's chips stand


class Instruction(NamedTuple):
    """An entry that told the dealer to move chips."""

    seq: int
    kind: str
    data: Json
    steps: int  # how many the round had, with this one
    revision: int  # the latest that the log had used


class ReplayedTable(ABC):
    """A table's open round.

    Most instructions only say what the round's ruling will say, and ruling is slow. So they wait for the round to
    close, and only those that differ from its ruling are worked out on their own.
    """

    def __init__(self, referee: Referee, rules: Json, version: int = 0, number: int = 1) -> None:
        self.referee, self.rules, self.version, self.number = referee, rules, version, number
        self.next_rules: Json | None = None
        self.after_this_hand = False  # they wait for a poker hand that may have no entry yet
        self.steps: list[Step] = []  # less those that were undone
        self.chips = ReplayedChips()
        self.waiting: list[Instruction] = []

    @abstractmethod
    def start_from(self, position: Json | None) -> None:
        """Take this, as a `day.opened` has it, for what came before `steps`. None is an empty table."""

    @abstractmethod
    def replay_steps(self) -> None:
        """Work the open round out again from `steps`."""

    @abstractmethod
    def money_state(self, steps: int) -> Json:
        """All that money depends on, after so many of the steps."""

    @abstractmethod
    def keeps_its_rules(self) -> bool:
        """Whether new rules have to wait."""

    @abstractmethod
    def check_entry(self, seq: int, kind: str, data: Json) -> None:
        """Check an entry of the open round, and add it in."""

    @abstractmethod
    def check_instruction(self, instruction: Instruction, rules: Revision) -> None:
        """Against the round as it stood then."""

    @abstractmethod
    def close(self, entry: Json) -> None:
        """Check the entry that closes the round, and get ready for the next."""

    def change_rules(self, rules: Json) -> None:
        self.rules, self.next_rules, self.after_this_hand = rules, None, False

    def wait_to_check(self, seq: int, kind: str, data: Json) -> None:
        self.waiting.append(Instruction(seq, kind, data, len(self.steps) + 1, self.referee.revision))

    def add_chips(self, seq: int, kind: str, data: Json) -> None:
        """A command's entries about chips are checked together, as the last of them leaves the open round."""
        before = self.chips.standing(self.number)
        self.chips.add(kind, data, self.number)
        if data["round"] != self.number or kind == "chips.lapsed":
            return
        if self._this_command_has_chips():
            before = self.waiting.pop().data["before"]
        standing = self.chips.standing(self.number)
        self.wait_to_check(seq, CHIPS, {"version": self.version, "before": before, "standing": standing})

    def _this_command_has_chips(self) -> bool:
        return (
            bool(self.waiting) and self.waiting[-1].kind == CHIPS and self.waiting[-1].data["version"] == self.version
        )

    def check_waiting(self, after: int = 0) -> None:
        """Those that came after so many steps."""
        for each in (each for each in self.waiting if each.steps > after):
            try:
                by_any_revision(each.revision, partial(self.check_instruction, each))
            except (Fault, Refusal) as fault:
                raise FaultAt(each.seq, fault) from None
        self.waiting = [each for each in self.waiting if each.steps <= after]

    def leave_chips_to_the_close(self) -> None:
        """A closing command's entries about chips come before the closing entry, and are held against that."""
        if self._this_command_has_chips():
            self.waiting.pop()

    def check_chips_at_close(self, entry: Json, paid: Balances) -> None:
        if is_of_format_1(entry):  # which has no postings
            return
        standing = self.chips.standing(self.number)
        same("the chips", paid, payments_in(standing), "the round's result gives")
        fees = entry["data"]["collection"] + entry["data"].get("jackpot", 0)
        same("the collection", -sum(fees_in(standing).values()), fees)

    def undo(self, version: int) -> None:
        self.check_waiting(after=sum(step[0] < version for step in self.steps))
        self.steps = [step for step in self.steps if step[0] != version]
        self.replay_steps()


def nonzero(nets: Nets) -> Nets:
    return {at: net for at, net in nets.items() if net}
