"""How poker hands rank in Double Hand, for someone who has never played."""

from dealerassist.common.messages import say
from dealerassist.rules.banked.games.topics import Example, Topic

TOPICS = [
    Topic(
        say("1. The back hand, of five cards"),
        say("Between two of one kind, the higher cards win. An ace is high, and then K, Q, J and 10 down to 2."),
        (
            Example("As Ah Ad Ac Jk", say("Five of a kind")),
            Example("9h 8h 7h 6h 5h", say("Straight flush")),
            Example("7s 7h 7d 7c 2d", say("Four of a kind")),
            Example("Qs Qh Qd 4c 4d", say("Full house")),
            Example("Kd Jd 8d 5d 2d", say("Flush")),
            Example("Ts 9h 8d 7c 6d", say("Straight")),
            Example("8s 8h 8d Kc 3d", say("Three of a kind")),
            Example("Js Jh 5d 5c 9d", say("Two pairs")),
            Example("6s 6h Ad 9c 3d", say("One pair")),
            Example("As Jh 9d 6c 2d", say("High card")),
        ),
        is_a_ranking=True,
    ),
    Topic(
        say("2. The front hand, of two cards"),
        say("It is a pair, or high cards. Two hands that are exactly equal are a copy, which the banker wins."),
        (
            Example("2s 2h", say("One pair")),
            Example("As 9d", say("High card")),
            Example("Ah 8c", say("High card")),
            Example("Kd Qc", say("High card")),
        ),
        is_a_ranking=True,
    ),
]
