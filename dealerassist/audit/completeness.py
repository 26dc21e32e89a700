"""Showing that a packet has every entry of its tables in its days, though the rest of the log is withheld.

Each table's day starts with a `day.table_opened`, which counts that table's entries so far. The next day's counts them
again, and so does the request's own entry, for a day that is still open. So the entries between can be counted.
A request for the whole room withholds only other exports, and those are counted in the same way.
"""

from dealerassist.audit.entry_counts import EntryCounts
from dealerassist.audit.hash_checks import Fault, Json
from dealerassist.audit.request import Request
from dealerassist.audit.upcast import is_of_format_1
from dealerassist.room.entry_subjects import EXPORTS, FORMAT_1, OPENINGS, REFILINGS, of_table, subject_of


class Completeness:
    """It is given every entry that is shown from `first` on, and every run that is withheld, in the log's order."""

    def __init__(self, request: Request, first: int, stop: int) -> None:
        """The days run from the entry `first` up to `stop`, with the opening of the day after them."""
        self._request, self._first, self._stop = request, first, stop
        self._counts = EntryCounts()
        self._opening: Json | None = None  # the latest `day.opened`
        self._awaited: set[str] = set()  # the tables whose entry for that opening has not come
        self._absent: dict[str, str] = {}  # tables that an opening lacked, and which may yet be added; with its date
        self._seen: set[str] = set()
        self._day_before = ""  # the date of the entry before `first`
        self._day_after = ""  # the date of the latest opening, as refiled
        self._old_days: list[str] = []  # that were opened in format 1
        self._old_entries_withheld = 0
        self._first_new_day = ""  # the first that the room opened in format 2
        self._was_refiled = False

    def withheld(self, start: int, stop: int) -> None:
        if self._first <= start < self._stop and not self._request.tables:
            old = max(0, min(stop, self._request.format_2_from) - start)
            self._old_entries_withheld += old
            self._counts.add(EXPORTS, stop - start - old)

    def shown(self, entry: Json) -> None:
        seq, kind, table = entry["seq"], entry["type"], entry["table"]
        if kind == "table.added" and table not in self._seen:
            self._awaited.discard(table)
            self._absent.pop(table, None)
        if seq < self._stop:
            self._follow_the_days(entry)
        if kind == REFILINGS:
            self._refile(entry["data"]["stretches"])
        if kind == OPENINGS and entry["data"]["entry_counts"].get(OPENINGS) == 0 and not is_of_format_1(entry):
            self._first_new_day = entry["data"]["day"]["date"]
        if not is_of_format_1(entry):
            self._check_counts(entry)
            self._counts.add(subject_of(kind, table))
        self._seen.add(table)

    def _follow_the_days(self, entry: Json) -> None:
        if entry["type"] == "day.opened" and (self._opening or entry["seq"] == self._first):
            self._open_day(entry)
        elif not self._opening:
            raise Fault(f"Its days do not start with a day.opened, at entry {self._first}.")
        elif entry["type"] == "day.table_opened":
            if (entry["data"]["day"], entry["at"]) != (self._opening["data"]["day"]["date"], self._opening["at"]):
                raise Fault(f"The entry that opens gaming day {entry['data']['day']} is withheld.")
            self._awaited.discard(entry["table"])

    def _open_day(self, entry: Json) -> None:
        self._note_absent_tables()
        if not self._opening:
            self._day_before = entry["data"]["after"] or ""
            if is_of_format_1(entry):
                self._counts.start_from_zero()
        self._opening, self._day_after = entry, entry["data"]["day"]["date"]
        if not is_of_format_1(entry):
            self._awaited = set(self._request.tables)
        elif self._day_after <= str(self._request.last):
            self._old_days.append(self._day_after)

    def _note_absent_tables(self) -> None:
        for table in self._awaited:
            self._absent.setdefault(table, self._day_after)
        self._awaited = set()

    def _refile(self, stretches: list[Json]) -> None:
        """A wrong clock may have opened the day that these days seem to start at, or to end at."""
        assert self._opening
        self._was_refiled = True
        for stretch in stretches:
            if stretch["first"] < self._first:
                self._day_before = stretch["day"]
            if stretch["first"] <= self._opening["seq"]:
                self._day_after = stretch["day"]

    def _check_counts(self, entry: Json) -> None:
        stated = dict(entry["data"].get("entry_counts", {}))
        if stated.pop(FORMAT_1, self._request.format_2_from) != self._request.format_2_from:
            raise Fault(f"Entry {entry['seq']} and the request disagree on how many entries are of format 1.")
        if entry["type"] == "table.added":
            stated[of_table(entry["table"])] = 0
        for subject, count in stated.items():
            is_in_the_days = entry["seq"] < self._stop and not (subject == EXPORTS and self._request.tables)
            if subject == REFILINGS or is_in_the_days:
                try:
                    self._counts.check({subject: count})
                except Fault as fault:
                    raise Fault(f"Entry {entry['seq']} shows that something is withheld. {fault}") from None

    def finish(self, size: int) -> tuple[list[str], list[str]]:
        """What is proved, and what could not be."""
        request = self._request
        self._note_absent_tables()
        for table, day in self._absent.items():
            raise Fault(f"The entry that opens gaming day {day} at table {table} is withheld.")
        if not self._opening or self._day_before >= str(request.first):
            raise Fault(f"The start of gaming day {request.first} is withheld.")
        is_closed = self._day_after > str(request.last)
        if not is_closed and not self._first < request.seq < self._stop:
            raise Fault(f"The end of gaming day {request.last} is withheld.")
        self._require_old_days_to_be_old()

        whose = (
            f"table{'s' * (len(request.tables) > 1)} {', '.join(request.tables)}" if request.tables else "every table"
        )
        if self._old_days and (request.tables or self._old_entries_withheld):
            return [], [self._not_shown_complete(whose, is_closed)]
        days = (
            f"day {request.first} is"
            if request.first == request.last
            else f"days {request.first} to {request.last} are"
        )
        so_far = "" if is_closed else f" up to this request (entry {request.seq:,}), when a day was still open"
        return [f"For {whose}, gaming {days} complete{so_far}, in a log of {size:,} entries."], []

    def _require_old_days_to_be_old(self) -> None:
        """Less is asked of a day of format 1, and its opening may be a copy. So a forger would make one up."""
        assert self._opening
        if not (self._old_days and self._request.days_of_format_2):
            return
        if not self._first_new_day:
            raise Fault("The first day.opened of format 2 is withheld, so nothing shows that its days are of format 1.")
        ends_in_format_1 = is_of_format_1(self._opening)
        latest = self._day_after if ends_in_format_1 else self._old_days[-1]
        if latest >= self._first_new_day and not self._was_refiled:
            raise Fault(f"It gives gaming day {latest} in format 1, but the log had reached format 2 by then.")

    def _not_shown_complete(self, whose: str, is_closed: bool) -> str:
        assert self._opening
        said = (
            f"For {whose}, it is NOT shown that these gaming days are complete: {', '.join(self._old_days)}. They were "
            "logged in format 1, which did not count each table's entries. A refusal, a correction, a count or a day's "
            "last taps could be among what is withheld. To prove those days, ask for an evidence bundle of them."
        )
        has_later_days = self._old_days[-1] < str(self._request.last) and not is_of_format_1(self._opening)
        if has_later_days:
            said += f" The later days are complete{'' if is_closed else ' up to this request'}."
        return said
