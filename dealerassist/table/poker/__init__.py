"""The poker room's tables. A hand is its own small state machine, beside the banked round."""
