"""The rules of the games and of the table, as pure functions."""
