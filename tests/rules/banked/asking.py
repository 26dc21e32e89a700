"""Short ways to write a request, and to read its answer."""

import pytest

from dealerassist.common.json_forms import write_json
from dealerassist.common.refusal import Refusal
from dealerassist.rules import registry
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.games import GAMES


def common(bet, **changes):
    """The pay table that set-up starts from."""
    return write_json(BETS[bet].common) | changes


def bet(name, amount=500, spot=1):
    return {"bet": name, "amount": amount, "spot": spot}


def seat(number, hand, *bets, wagers=(1000,), **more):
    return {"seat": number, "hand": hand, "wagers": list(wagers), "bets": list(bets), **more}


def ruled(game, banker, *seats, banks="house", chip=100, **more):
    """The banker is in seat 1, and action starts at the next seat round. `banker` is a hand, or more of that object."""
    banker = {"hand": banker} if isinstance(banker, str) else banker or {}
    request = {"game": game, "limits": {"chip": chip}, "banker": {"banks": banks, **banker}, "seats": list(seats)}
    return registry.answer(request | ({"dice": GAMES[game].seats + 2} if GAMES[game].dice else {}) | more)


def rows(answer, *names):
    """These fields of each settlement; with only one name, its values."""
    found = [tuple(row.get(name) for name in names) for row in answer["settlements"]]
    return found if len(names) > 1 else [value for (value,) in found]


def refused(ask, *args, **kwargs):
    """The refusal's code and its sentence, as one text."""
    with pytest.raises(Refusal) as refusal:
        ask(*args, **kwargs)
    return f"{refusal.value.code}: {refusal.value.detail}"
