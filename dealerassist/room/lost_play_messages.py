"""What a table's server has lost. The alarm says it, and so does the dealer's tablet, so these are translated."""

from dealerassist.common.messages import logged

WENT_BACK = logged("went-back", "The server has lost {what}, and has gone back to round {round}.")
SOME_TAPS = logged("lost-some-taps", "the last taps at this table")
TAPS = logged("lost-taps", "at least the last tap at this table", "at least the last {count:,} taps at this table")
AND_ROUNDS = logged(
    "lost-rounds", "{taps}, with the close of round {first}", "{taps}, with the close of rounds {first} to {last}"
)
