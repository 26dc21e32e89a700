"""Tables that are set up through the service, for tests of the tablet's own behaviour."""

from dealerassist.table.wagers import total_of
from tests.support.room import TABLE, Dealer
from tests.support.tablet import Tablet


def hand_to_tablet(dealer, new_tablet) -> Tablet:
    dealer.do("release")
    return new_tablet().key_in("101").take(dealer.id).idle()


def at_the_wagers(room):
    """Seat 1 banks $500, and seats 2 to 8 have no wager yet."""
    dealer = room.dealer("102")
    for seat in range(1, 9):
        dealer.do("sit", seat=seat, patron=seat)
    dealer.do("accept-bank", seat=1)
    dealer.do("stake", amount=50_000)
    return dealer


def at_the_results(room, seats=(1, 2, 3, 4)):
    """Seat 1 banks $500. The others have $25 each, and action starts at the highest of them."""
    dealer = room.dealer("102").to_the_dice(seats, stake=50_000)
    dealer.do("dice", total=9)
    return dealer


def floor_touches(room):
    """A supervisor changes the table's version, and nothing of its round."""
    floor = Dealer(room, room.token("201").actor, TABLE)
    floor.do("call-floor")
    floor.do("answer-call")


def reads(room):
    return [(entry.data["seat"], entry.data["hand"]) for entry in room.entries("seat.read")]


def wagers(room):
    """In dollars, by seat."""
    return {wager.seat: total_of(wager.parts) // 100 for wager in room.table().round.wagers}
