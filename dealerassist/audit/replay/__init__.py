"""Replaying the log to check every amount. It shares no code with the tables' `apply`, so it is a second opinion."""
