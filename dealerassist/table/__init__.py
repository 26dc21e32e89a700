"""One table: its state, the commands that it takes and the events that they become."""
