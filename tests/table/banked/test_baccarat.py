"""A live table of baccarat."""

from dealerassist.screen.banked import seat_lines
from tests.support.felt import Felt


def baccarat(**settings):
    felt = Felt(1, 2, 14, game="baccarat", seats=14, house=True, offered=("tie", "dragon-7"), **settings)
    felt.do("wager", seat=1, side="banker", amount=1100).do("wager", seat=14, side="player", amount=2500)
    return felt.do("bonus-bet", seat=14, bet="dragon-7", amount=500)


def nets(felt):
    return [(row.seat, row.bet, row.net) for row in felt.do("close").events[-1].ruling.settlements]


def test_the_house_takes_none_of_the_fourteen_seats():
    felt = baccarat().deal().do("coup", coup="dragon-7")
    assert nets(felt) == [(14, "player", -2500), (1, "banker", 0), (14, "dragon-7", 20_000)]


def test_a_changed_coup_names_no_seats_while_others_have_chips_to_put_right():
    felt = baccarat().deal().do("coup", coup="dragon-7").do("coup", coup="player")
    assert list(felt.to_move) == ["wager-14-1", "wager-14-1-dragon-7"]
    assert felt.prompt.line.endswith(": settle in the order shown")


def test_a_wager_needs_a_side_and_keeps_it_until_it_is_moved():
    felt = baccarat()
    assert felt.refusal("wager", seat=2, amount=1000).detail == "First choose the wager's side: player or banker."
    assert felt.do("wager", seat=14, amount=3000).table.round.wager_on(14, 1).side == "player"
    moved = felt.do("wager", seat=14, side="banker", amount=3000).table.round.wager_on(14, 1)
    assert (moved.side, moved.amount_on("dragon-7")) == ("banker", 500)
    assert felt.deal().refusal("wager", seat=14, side="player", amount=3000).code == "bets-closed"


def test_only_baccarat_has_sides_and_a_coup_and_it_has_no_seats_hands():
    tiles = Felt(1, 2).bet(1)
    assert tiles.refusal("wager", seat=2, side="player", amount=1000).code == "bad-request"
    assert tiles.deal().refusal("coup", coup="tie").code == "bad-request"
    felt = baccarat().deal()
    assert felt.refusal("close").detail == "Give the coup first."
    for name, body in (("read", {"seat": 1, "hand": "win"}), ("read-rest", {"outcome": "win"})):
        assert "Give the coup" in felt.refusal(name, **body).detail


def test_commission_is_taken_only_from_the_banker_wager_in_its_own_step():
    felt = baccarat(three_card_seven="pays", commission_bp=500, commission_step=25, commission_rounds="up")
    assert nets(felt.deal().do("coup", coup="banker"))[1] == (1, "banker", 1025)
    assert nets(felt.do("same-again").do("coup", coup="player"))[0] == (14, "player", 2500)


def test_cards_are_held_to_the_drawing_rules():
    felt = baccarat().deal()
    assert felt.refusal("coup", coup="5d Kc / 9c 4c").detail == "The player hand must draw on 5, but stood."
    assert felt.do("coup", coup="5d Kc 9d / 9c 4c 4d").prompt.line.startswith("Dragon 7 (player hand 4, banker hand 7)")


def test_a_corrected_coup_leaves_each_difference_to_put_right():
    felt = baccarat().deal().do("coup", coup="player").do("coup", coup="tie")
    assert felt.to_move == {"wager-14-1": "TAKE BACK $25", "wager-1-1": "GIVE BACK $11"}


def test_only_the_last_taps_payments_read_as_orders():
    def said(seat):
        return [line.text for line in seat_lines.every_line(felt.table, felt.table.reckoning, seat)]

    felt = baccarat().deal().do("coup", coup="tie")
    assert said(14) == ["PUSH", "TAKE $5"]
    felt.do("coup", coup="player")
    assert said(14) == ["PAY $25", "LOST $5"]
    felt.do("undo")
    assert said(14)[1] == "LOST $5"


def test_a_dead_seat_has_no_action_on_any_of_its_money():
    felt = baccarat().deal().do("rule-hand", signed=True, seat=14, call="dead").do("coup", coup="dragon-7")
    assert nets(felt) == [(14, "player", 0), (1, "banker", 0), (14, "dragon-7", 0)]
