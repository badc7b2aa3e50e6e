"""Putting masked names back in a reply: in any text of it, since a label is wherever the model wrote one."""

from collections.abc import Container, Mapping
from typing import Any

from evenhand.stages.mask.labels import Restorer, restored


class NameRestorer:
    """`names` is by label. A `structured` reply's answer is JSON."""

    def __init__(self, names: Mapping[str, str], structured: bool) -> None:
        self._names = names
        self._json_fields = {"arguments", "partial_json", *(("content", "text", "response") if structured else ())}

    def restorer(self, field: object) -> Restorer:
        return Restorer(self._names, field in self._json_fields)

    def restored(self, value: Any, done: Container[tuple[int, str]] = (), field: object = None) -> Any:
        """A copy of a JSON value. `done` has the `id` of the object, and the key, of each text that needs nothing."""
        if isinstance(value, str) and field not in self._json_fields:
            return restored(value, self._names)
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
