"""A poker table's screen."""
