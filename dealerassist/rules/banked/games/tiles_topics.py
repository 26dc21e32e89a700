"""How to read a hand of tiles, for someone who has never seen one."""

from collections.abc import Callable

from dealerassist.common.messages import Message, say
from dealerassist.rules.banked.games.topics import Example, Topic
from dealerassist.rules.tiles import SET, TILES, Tile, strength

# Gives what two tiles make, as a ruling calls it.
Namer = Callable[[Tile, Tile], Message | int]


def topics(gee_joon: str, makes: Namer) -> list[Topic]:
    def hand(text: str) -> Example:
        return Example(text, say("Makes {hand}", hand=makes(*(TILES[each] for each in text.split()))))

    def counted(text: str) -> Example:
        one, other = (TILES[each] for each in text.split())
        sums = {"one": one.spots, "other": other.spots, "sum": one.spots + other.spots}
        return Example(text, say("{one} + {other} = {sum}, which makes {hand}", hand=makes(one, other), **sums))

    def with_best_tile(text: str) -> Example:
        best, other = (TILES[each] for each in text.split())
        return Example(text, say("Makes {hand}, with {tile:tile}", hand=makes(best, other), tile=best.text))

    pairs = sorted(zip(SET[::2], SET[1::2], strict=True), key=lambda pair: strength(*pair, gee_joon), reverse=True)
    return [
        Topic(
            say("1. Count the spots"),
            say(
                "Each seat has four tiles, set as a high hand and a low hand of two tiles each. "
                "Add a hand's spots, and keep only the last digit. So 9 is the best number, and 0 the worst."
            ),
            (counted("2-2 1-4"), counted("5-6 3-3"), counted("5-5 4-6")),
        ),
        Topic(
            say("2. Gee Joon tiles count 3 or 6"),
            say("Each of the two, the 1-2 and the 2-4, counts as whichever makes the better hand."),
            (hand("1-2 5-6"), hand("2-4 1-5")),
        ),
        Topic(
            say("3. Wongs and Gongs beat any number"),
            say(
                "Teen (12 spots) or Day (2 spots) with any 9 is a Wong, and with any 8 a Gong. "
                "A Wong beats a Gong. With a 7 they make an ordinary 9."
            ),
            (hand("6-6 4-5"), hand("1-1 3-6"), hand("6-6 4-4"), hand("1-1 2-6")),
            is_a_ranking=True,
        ),
        Topic(
            say("4. Pairs beat everything"),
            say(
                "These are the only pairs, and this is their order. It is not the order of their spots. "
                "Five of them are of unlike tiles. Other tiles with equal spots are no pair."
            ),
            tuple(Example(f"{one.text} {other.text}", say("{tile:tile}", tile=one.text)) for one, other in pairs),
            is_a_ranking=True,
        ),
        Topic(
            say("5. Equal points"),
            say(
                "The hand with the best single tile wins. Single tiles rank as their pairs do, except that Gee Joon "
                "tiles drop to the bottom. If the best tiles are equal too, that is a copy, and the banker wins it. "
                "The banker also wins 0 against 0."
            ),
            (with_best_tile("1-1 2-3"), with_best_tile("4-4 4-5"), with_best_tile("5-6 1-5")),
            is_a_ranking=True,
        ),
    ]
