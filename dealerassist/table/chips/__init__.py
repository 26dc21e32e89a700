"""Where the chips are. A ruling says what is due; this keeps what has moved, and tells the dealer the difference."""
