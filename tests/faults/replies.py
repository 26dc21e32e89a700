"""A reply has its messages in words, where the log and a table's state have codes. These bring the two together."""

from dataclasses import replace

from pydantic import ValidationError

from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import AS_WRITTEN, ENGLISH
from dealerassist.table.event import read_event


def event_from_reply(kind, data):
    """The event, with each sentence as a message that reads the same."""
    try:
        return read_event(kind, data)
    except ValidationError as problem:
        messages = {}
        for error in problem.errors():
            if isinstance(text := error["input"], str):
                message = AS_WRITTEN(text=text).to_json()
                messages[error["loc"][-1], text] = [message] if error["type"] == "list_type" else message
        return read_event(kind, _replaced(data, messages))


def _replaced(value, messages, name=None):
    if isinstance(value, dict):
        return {key: _replaced(each, messages, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_replaced(each, messages, name) for each in value]
    return messages.get((name, value), value)


def table_in_words(table):
    steps = tuple(replace(step, events=_in_words(step.events)) for step in table.steps)
    return write_json(replace(table, steps=steps, last_events=_in_words(table.last_events)), ENGLISH)


def _in_words(events):
    return tuple(read_event(*event).write(ENGLISH) for event in events)
