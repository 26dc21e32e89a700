"""A sample of every command at a poker table, to put to the validator."""

from collections import Counter
from collections.abc import Iterator

from dealerassist.table import commands as shared
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.pot import Dealt
from dealerassist.table.poker.state import WIN, PokerTable


def samples(table: PokerTable) -> Iterator[shared.Command]:
    seats = range(1, table.seat_count + 1)
    chip = table.rules.limits.chip
    yield from (
        shared.Close(),
        shared.Misdeal("exposed"),
        shared.Undo(),
        c.Deal(),
        c.NextStreet(),
        c.Redeal(),
        c.Award(),
        c.NothingFollows(),
        c.NoFlop(not table.hand.no_flop),
    )
    yield from map(c.ChooseGame, table.rules.pot_games)
    for seat in seats:
        yield from (shared.Sit(seat, max(table.seats.values(), default=0) + 1), shared.Leave(seat), c.SetButton(seat))
        yield from (c.SitOut(seat, seat not in table.play.away), *(shared.Move(seat, to) for to in seats))
        yield from (c.PostBlind(seat), c.LeaveHand(seat), c.Kill(seat))
    if (game := live_ruling.in_play(table)) is None:
        return
    hand = game.hand
    seen = Counter(card[:2] for card in game.seen())
    unseen = [*(game.deck - seen).elements()]
    yield from (c.DeadMoney(hand.dead + chip), c.Board("" if hand.board else " ".join(unseen[:1])))
    rows = " / ".join(" ".join(unseen[start:stop]) for start, stop in ((0, 3), (3, 8), (8, 13)))
    cards = " ".join(unseen[: game.game.cards if isinstance(game, Dealt) else 3])
    for seat in hand.players:
        yield from (
            c.Show(seat, text) for text in (WIN, cards, rows, "", " ".join(hand.shown.get(seat, "").split()[::-1]))
        )
        yield from (c.PutIn(seat, hand.staked(seat) + chip), c.PayPenalty(seat, chip), c.Fold(seat))
        yield c.PutIn(seat, hand.forced_from(seat))
        yield from (c.Checked(seat, hand.before_draw + chip), *(c.CardUp(seat, card) for card in unseen[:1]))
