"""What each revision of our rules pays. The verifier holds a round to the revision that its entry names."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dealerassist.rules import registry
from dealerassist.rules.banked import round_fees, ruling
from dealerassist.rules.banked.request import Request
from dealerassist.rules.banked.round_fees import Collection
from dealerassist.rules.poker.answer import PokerRuling


@dataclass(frozen=True, slots=True)
class Revision:
    """The defaults are today's rules."""

    reckon: Callable[[Request], ruling.Reckoning] = ruling.reckon
    collection: Callable[[Request], Collection] = round_fees.collection
    rule_poker: Callable[[dict[str, Any]], PokerRuling] = registry.rule_poker


# Every revision from 1 to `ruling.REVISION`. When a fix raises that, give the earlier ones functions that still
# behave as they did before the fix, as in `1: Revision(reckon=reckon_before_the_fix), 2: Revision()`.
REVISIONS: dict[int, Revision] = {1: Revision()}
