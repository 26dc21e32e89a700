"""What a newcomer must be shown of a game, beyond its rule card."""

from dataclasses import dataclass

from dealerassist.common.messages import Message


@dataclass(frozen=True, slots=True)
class Example:
    pieces: str
    caption: Message


@dataclass(frozen=True, slots=True)
class Topic:
    title: Message
    text: Message
    examples: tuple[Example, ...]
    is_a_ranking: bool = False  # its examples are in order, the best first
    points: tuple[Message, ...] = ()  # a list, under its text
