"""Each report's columns and rows."""
