"""The poker room, where players play each other: pot games, Chinese Poker and Pan."""
