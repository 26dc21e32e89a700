"""Queries over the log, in the forms that people read."""
