"""A table's chips as the verifier adds them up. What has moved, with what is still to move, must be what is due."""

from collections.abc import Iterable, Mapping

from dealerassist.audit.hash_checks import Fault, Json, same

Balances = dict[str, int]  # what each account has gained, by its id. Only people's accounts, and only if not zero

CHIPS_ENTRIES = frozenset({"chips.posted", "chips.to_move", "chips.lapsed"})
FEES = ("wager-fee", "bank-fee", "table", "jackpot-drop")
_BOXES = ("drop-box", "jackpot-box")
_NOBODYS = (*_BOXES, "tray", "pot", "next-pot")  # they take up whatever the others leave


def balances(gains: Iterable[tuple[str, int]]) -> Balances:
    found: Balances = {}
    for account, cents in gains:
        found[account] = found.get(account, 0) + cents
    return {account: cents for account, cents in found.items() if cents and account not in _NOBODYS}


def _gains(postings: Iterable[Json], sign: int = 1) -> list[tuple[str, int]]:
    found = []
    for posting in postings:
        found += [(posting["party"], sign * posting["cents"]), (posting["other"], -sign * posting["cents"])]
    return found


def spot(seat: int, number: int) -> str:
    return f"wager-{seat}-{number}"


def check_changed_payments(changes: Iterable[Json], due: Balances) -> None:
    """For format 1's `payments.changed`, which gives what is now due; or nothing at all, before a misdeal."""
    stated = {spot(change["seat"], change["spot"]): change["now"] for change in changes}
    if any(stated.values()):
        same("what is now due", {account: due.get(account, 0) for account in stated}, stated)


def fees_in(standing: Mapping[str, int]) -> Balances:
    return {account: cents for account, cents in standing.items() if account.startswith(FEES)}


def payments_in(standing: Mapping[str, int]) -> Balances:
    return {account: cents for account, cents in standing.items() if not account.startswith(FEES)}


class ReplayedChips:
    def __init__(self, snapshot: Json | None = None) -> None:
        self.moved = balances(_gains(snapshot["moved"])) if snapshot else {}  # in the open round
        to_move = snapshot["to_move"] if snapshot else {}
        self._to_move = {int(number): balances(_gains(postings)) for number, postings in to_move.items()}

    @property
    def to_move(self) -> dict[int, Balances]:
        return {number: left for number, left in self._to_move.items() if left}

    def standing(self, open_round: int) -> Balances:
        """Where the open round's chips will be, once the dealer has done all that the screen says."""
        left = self._to_move.get(open_round)
        return balances([*self.moved.items(), *left.items()]) if left else self.moved

    def add(self, kind: str, data: Json, open_round: int) -> None:
        number, postings = data["round"], data["postings"]
        if number > open_round:
            raise Fault(f"It has chips of round {number}, which has not opened.")
        left = self._to_move.get(number, {})
        if kind == "chips.posted":
            if data["how"] in ("told", "swept", "confirmed", "confirmed-late", "inherited"):
                _check_the_box(postings)
            if number == open_round:
                self.moved = balances([*self.moved.items(), *_gains(postings)])
            else:
                self._to_move[number] = balances([*left.items(), *_gains(postings, -1)])
            return
        stated = balances(_gains(postings))
        if number < open_round or kind == "chips.lapsed":
            same("the chips that are still to move", left, stated)
        self._to_move.pop(number, None)
        if stated and kind == "chips.to_move":
            self._to_move[number] = stated


def _check_the_box(postings: Iterable[Json]) -> None:
    for posting in postings:
        is_dropped = posting["party"].startswith(FEES) and posting["cents"] < 0
        is_for_the_jackpot = posting["party"].startswith("jackpot-drop")
        if (is_dropped and not is_for_the_jackpot) != (posting["other"] == "drop-box"):
            raise Fault("Every collection goes into the drop box, nothing else does, and nothing comes out of it.")
        if (is_dropped and is_for_the_jackpot) != (posting["other"] == "jackpot-box") or posting["party"] in _BOXES:
            raise Fault("Every jackpot drop goes into its own box, nothing else does, and nothing comes out of a box.")
