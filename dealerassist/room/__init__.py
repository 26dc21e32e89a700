"""What is decided for the whole room: its settings, its staff and its tables."""
