"""Who may sign what. Every signature, at a live table or afterwards, is judged here.

Two rules cover them all. Where two people sign, they are different people and one is a supervisor. And whoever dealt
any part of a round is not its supervisor.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal

Act = Literal["box or tray", "live round", "correction", "paper round", "resolution", "dispute"]


@dataclass(frozen=True, slots=True)
class Rule:
    two_people: bool
    about_a_round: bool  # so its supervisor must have dealt no part of that round


RULES: dict[Act, Rule] = {
    # Opening or closing a table, swapping its box, a fill or a credit.
    "box or tray": Rule(two_people=True, about_a_round=False),
    # A late change, an undo or a misdeal that needs a signature; a ruling, forfeit or waiver; play during a hold.
    "live round": Rule(two_people=False, about_a_round=True),
    # Correcting, voiding or restoring a closed round.
    "correction": Rule(two_people=True, about_a_round=True),
    "paper round": Rule(two_people=True, about_a_round=True),
    # Saying how a correction's difference was settled.
    "resolution": Rule(two_people=False, about_a_round=True),
    # Recording the decision on a complaint about a closed round.
    "dispute": Rule(two_people=False, about_a_round=True),
}


@dataclass(frozen=True, slots=True)
class Signer:
    staff: int
    supervises: bool


def refusal_of_pair(sender: Signer, second: Signer) -> Refusal | None:
    """Why these two cannot sign anything together, if they cannot."""
    if sender.staff == second.staff:
        return Refusal("cannot-sign", say("One person cannot be both signatures. Someone else has to sign."))
    if not (sender.supervises or second.supervises):
        return Refusal("cannot-sign", say("One of the two has to be a supervisor."))
    return None


def supervisor_for(act: Act, sender: Signer | None, second: Signer | None, dealers: Collection[int] = ()) -> int | None:
    """The supervisor who answers for the act, or None if these people may not do it.

    The `sender` is signed in, the `second` gave their PIN, and `dealers` dealt some part of the round.
    """
    rule = RULES[act]
    if rule.two_people and (sender is None or second is None or refusal_of_pair(sender, second)):
        return None
    for signer in (second, sender):
        if signer and signer.supervises and not (rule.about_a_round and signer.staff in dealers):
            return signer.staff
    return None


def require_supervisor(act: Act, sender: Signer, second: Signer | None, dealers: Collection[int]) -> None:
    """For what is signed away from a live table."""
    if supervisor_for(act, sender, second, dealers) is None:
        refusal = refusal_of_pair(sender, second) if second else None
        raise refusal or Refusal("cannot-sign", say("That takes a supervisor who dealt no part of this round."))
