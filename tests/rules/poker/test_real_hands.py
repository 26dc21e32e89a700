"""Tournament hands recorded by Juho Kim for pokerkit. pokerkit reads them and totals the bets; we award the pots."""

from pathlib import Path

import pytest
from pokerkit import HandHistory, HoleCardsShowingOrMucking

from dealerassist.rules.registry import answer as rule

HANDS = Path(__file__).parents[4] / "shared" / "outside" / "wsop-2023"
GAMES = {"NT": "holdem", "FT": "holdem", "PO": "omaha", "FO/8": "omaha-8"}
GAMES |= {"F7S": "seven-stud", "F7S/8": "seven-stud-8", "FR": "razz"}


def written(cards):
    return " ".join(map(repr, cards))


def test_real_hands_come_out_at_their_finishing_stacks():
    if not HANDS.exists():
        pytest.skip("The recorded hands are not beside the project")
    files, unread = sorted(HANDS.glob("*.phh")), []
    for file in files:
        history = HandHistory.loads(file.read_text(encoding="utf-8"))
        try:
            *_, state = history
        except ValueError:
            unread.append(file.name)
            continue
        put_in, live, shown = [0] * state.player_count, set(state.player_indices), {}
        for step in state.operations:
            kind = type(step).__name__
            if kind == "BetCollection":
                put_in = [before + bet for before, bet in zip(put_in, step.bets, strict=True)]
            elif kind == "Folding" or (isinstance(step, HoleCardsShowingOrMucking) and not step.hole_cards):
                live.discard(step.player_index)
            elif kind == "HoleCardsShowingOrMucking":
                shown[step.player_index] = written(step.hole_cards)
        if len(live) == 1:  # pokerkit leaves the last player's own bet uncollected, and it would only come back
            shown = dict.fromkeys(live, "win")
            put_in[min(live)] += max(put_in)
        # One player's ante for the whole table is no bet.
        dead = history.antes if not all(history.antes) else [0] * state.player_count
        bets = {i: put_in[i] - dead[i] for i in state.player_indices}
        seats = [
            {"seat": i + 1, "put_in": bet} | ({"hand": shown[i]} if i in live else {}) for i, bet in bets.items() if bet
        ]
        request = {"game": GAMES[history.variant], "button": state.player_count, "dead": sum(dead), "seats": seats}
        stacks = [start - bet for start, bet in zip(history.starting_stacks, put_in, strict=True)]
        for award in rule(request | {"board": written(state.get_board_cards(0))})["awards"]:
            stacks[award["seat"] - 1] += award["cents"]
        assert stacks == history.finishing_stacks, file.name
    assert (len(files), unread) == (69, ["85.phh"])  # which pokerkit itself cannot replay
