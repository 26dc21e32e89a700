"""A supervisor with paper sheets to enter."""

from html import unescape

from tests.support.client import Client, app_for
from tests.support.room import TABLE

API = "/api/v1"
SECOND = {"supervisor": {"badge": "101", "pin": "1111"}}
# Seat 1 banks $50, and seat 2 wins $20.
_ROUND = {
    "dice": 9,
    "hands": [{"seat": 2, "hand": "win"}],
    "wagers": [{"seat": 2, "parts": [{"patron": 2, "amount": 2000}]}],
    "banks": [{"parts": [{"patron": 1, "amount": 5000}]}],
}
_TYPED = {"dice": "9", "banker_seat": "1", "hand-2": "win", "wager-2-1": "20 card 1002", "stake-1": "50 card 1001"}


class Floor(Client):
    def __init__(self, room):
        super().__init__(app_for(room), room.token("201").token)
        self.room = room

    @property
    def last(self):
        """The event that closed the latest round."""
        return self.room.entries("round.settled", "round.collected")[-1].event

    def text(self, path):
        return " ".join(unescape(self.get(path).text).split())

    def a_minute_passes(self):
        """Returns a time in the middle of it."""
        self.room.clock.advance(seconds=30)
        middle = self.room.clock().isoformat()
        self.room.clock.advance(seconds=30)
        return middle

    def issue(self, table=TABLE, count=1):
        """Returns the first sheet's number."""
        return self.post(f"{API}/tables/{table}/sheets", {"count": count}).json["first"]

    def _heading(self):
        return {"played_at": self.room.clock().isoformat(), "dealer": "102"}

    def enter(self, table=TABLE, sheet=None, **changes):
        body = self._heading() | _ROUND | SECOND | changes
        return self.post(f"{API}/sheets/{sheet or self.issue(table)}/round", body).json

    def tally(self, table, sheet=None, **changes):
        body = self._heading() | {"hands": 3, "players": 4} | SECOND | changes
        return self.post(f"{API}/sheets/{sheet or self.issue(table)}/tally", body).json

    def type_in(self, changes, table=TABLE):
        boxes = self._heading() | _TYPED | {"second_badge": "101", "second_pin": "1111"} | changes
        return self.send_form(f"/do/enter_late?sheet={self.issue(table)}", **boxes).json
