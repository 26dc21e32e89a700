"""The screen of a table that deals a banked game."""
