"""Practice: a table that deals itself, drills and tests. Nothing that a live table runs may import this."""
