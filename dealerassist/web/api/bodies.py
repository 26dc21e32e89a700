"""Reading a request's body whole, or not at all."""

from typing import Any

from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge

from dealerassist.common.refusal import Refusal

MAX_DEPTH = 32


class WholeRequest(Request):
    def get_data(self, *args: Any, **kwargs: Any) -> Any:
        """Werkzeug cuts a chunked body at the limit and says nothing, so a file would lose its last rows."""
        unread = getattr(self, "_cached_data", None) is None
        data = super().get_data(*args, **kwargs)
        at_the_limit = self.content_length is None and len(data) == self.max_content_length
        if unread and at_the_limit and self.input_stream.read(1):
            raise RequestEntityTooLarge
        return data


def shallow(body: Any) -> Any:
    """A body with a free-form part is written out again to be hashed, and orjson reads deeper than it writes."""
    level = [body]
    for _ in range(MAX_DEPTH):
        inner = (part.values() if isinstance(part, dict) else part for part in level if isinstance(part, dict | list))
        level = [value for values in inner for value in values]
    if level:
        raise Refusal("bad-request", "The request is nested too deeply.")
    return body
