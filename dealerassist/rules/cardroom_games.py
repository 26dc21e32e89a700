"""The games that a room starts with: those that cardrooms spread. The rest are home games."""

from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.poker import chinese, pan
from dealerassist.rules.registry import DEALERS_CHOICE

_POT_GAMES = (
    "asian-stud",
    "california-lowball",
    "crazy-pineapple",
    "holdem",
    "jacks-or-better",
    "mexican-poker",
    "omaha",
    "omaha-8",
    "razz",
    "seven-stud",
    "seven-stud-8",
)
CARDROOM_GAMES = (*GAMES, *_POT_GAMES, chinese.ID, pan.ID, DEALERS_CHOICE)
