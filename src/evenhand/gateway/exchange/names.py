"""Putting masked names back in a reply: in any text of it, since a label is wherever the model wrote one."""

from collections.abc import Callable, Container
from typing import Any, Protocol


class Restorer(Protocol):
    def feed(self, piece: str, /) -> str: ...

    def close(self) -> str: ...


class Names:
    """`new` makes a restorer, for JSON or for plain text. A `structured` reply's answer is JSON."""

    def __init__(self, new: Callable[[bool], Restorer], structured: bool) -> None:
        self._new = new
        self._json_fields = {"arguments", "partial_json", *(("content", "text", "response") if structured else ())}

    def restorer(self, field: object) -> Restorer:
        return self._new(field in self._json_fields)

    def restored(self, value: Any, done: Container[tuple[int, str]] = (), field: object = None) -> Any:
        """A copy of a JSON value. `done` has the `id` of the object, and the key, of each text that needs nothing."""
        if isinstance(value, str):
            restorer = self.restorer(field)
            return restorer.feed(value) + restorer.close()
        if isinstance(value, list):
            return [self.restored(each, done) for each in value]
        if not isinstance(value, dict):
            return value
        return {
            self.restored(key): inner if (id(value), key) in done else self.restored(inner, done, key)
            for key, inner in value.items()
        }
