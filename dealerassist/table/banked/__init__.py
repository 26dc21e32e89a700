"""A table that deals a banked game: its state, its decisions and its prompts."""
