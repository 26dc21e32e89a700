"""What an alarm can say. Times are the room's own."""

from datetime import timedelta

from dealerassist.common.messages import STYLES, Message, logged
from dealerassist.room.lock_outs import length_in_words

# The clock
REFILED = logged(
    "clock-refiled",
    "Gaming day {day} was open, but the server's clock now says {now}, so play is refiled by that. "
    "Check that it is right. If it is not, set it, and run `dealerassist refile --undo`.",
)
BEHIND_THE_DAY = logged(
    "clock-behind-the-day",
    "The server's clock says {now}, but gaming day {day} is open, and play is still filed under it. "
    "Set the clock right. If it is right, run `dealerassist refile`.",
)
CHECK_THE_CLOCKS = logged("check-the-clocks", "It then said {now}. Check every server's clock.")
LONG_SILENCE = logged(
    "long-silence",
    "Nothing was logged from {since} to {now}. If the room was not shut for that long, the server's clock is wrong.",
)
_JUMPED_AHEAD = logged("clock-jumped-ahead", "The server's clock jumped ahead by {seconds:duration}.")
_JUMPED_BACK = logged("clock-jumped-back", "The server's clock jumped back by {seconds:duration}.")


def clock_jumped(jump: timedelta) -> Message:
    return (_JUMPED_AHEAD if jump > timedelta() else _JUMPED_BACK)(seconds=int(abs(jump).total_seconds()))


def _duration(seconds: int) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds} seconds"


STYLES.update(duration=_duration, lock_out=length_in_words)

# Checkpoints
LOG_IS_SHORTER = logged(
    "log-is-shorter", "A checkpoint was signed at {signed:,} entries, and the log now has {size:,}."
)
LOG_DIFFERS = logged("log-differs", "The log's first {signed:,} entries are not those that a checkpoint signed.")
HELD_ON_A_DEVICE = logged("held-on-a-device", "It was held on a device of the room's.")
SIGNING_STOPPED = logged("signing-stopped", "Signing has stopped.")
STILL_NOT_SIGNING = logged("still-not-signing", "Checkpoints are still not being signed.")
REPLACE_THE_KEY = logged("replace-the-key", "Dealing goes on. Find out why, and then run `dealerassist key replace`.")
SIGNING_GOES_ON = logged("signing-goes-on", "Signing goes on with the new key.")

# The key's files. A `cause` is the operating system's own words.
NOT_SIGNING = logged("not-signing", "On the server {host}: Checkpoints are not being signed.")
KEY_UNREADABLE = logged(
    "key-unreadable", "The signing key cannot be read: {cause}. Copy it there, or run `dealerassist key replace`."
)
KEY_DAMAGED = logged("key-damaged", "its file is damaged")
WRONG_KEY = logged("wrong-key", "The {file} in {folder} is not this room's. Copy the one that the other hosts use.")
UNWRITABLE = logged("unwritable", "{file} cannot be written: {cause}.")
PUT_ASIDE = logged(
    "put-aside", "On the server {host}: {file} cannot be read, so the log cannot be held to it. It is put aside."
)

# Lost records
TABLE_LOST_PLAY = logged("table-lost-play", "Table {table}: a device was shown play that the log no longer holds.")
PUT_THE_ROUND_RIGHT = logged("put-the-round-right", "Put that round right, and enter any others from paper.")
DATABASE_LOST_COMMITS = logged(
    "database-lost-commits",
    "The database has lost changes that it had confirmed, up to at least entry {seq:,} of {when}. "
    "Check each table, and repeat any bar, count or change of settings.",
)

# Lock-outs
GUESSING = {
    "pin": logged("guessing-pin", "Someone may be guessing the PIN of {name}."),
    "password": logged("guessing-password", "Someone may be guessing the password of {name}."),
}
LOCKED_OUT = logged(
    "locked-out",
    "It has been locked out {times} times, now for {minutes:lock_out}. The wrong tries came from {sources:semicolons}.",
)
A_TABLET = logged("a-tablet", "the tablet {name}")
A_LOGIN = logged("a-login", "a login of {name}")
UNDER_A_LOGIN = logged("under-a-login", "{device}, under {login}")

# Sealing
SEALING_STOPPED = logged(
    "sealing-stopped",
    "Old days are not being sealed, because an entry from {seq} on is not as it was stored. Run `dealerassist verify`.",
)

# Backups
BACKUPS_STOPPED = logged(
    "backups-stopped",
    "Backups are not keeping up: the last {entries:,} entries are in no backup. Check the backup service.",
)
BASE_FAILED = logged(
    "backup-base-failed", "The daily part of the backup has failed. The backup service's log says why."
)
