"""The banked games, and the ruling on one round."""
