"""Keeping keys out of what the gateway sends back. Some servers quote a key that they refuse."""

import json
import re
from base64 import b64encode
from collections.abc import AsyncIterator, Sequence
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from evenhand.settings import KEY_SETTINGS, Settings

KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
# Hiding anything shorter wherever it stands would mangle ordinary words.
_SHORTEST_KEY = 8
# A shorter one may still be a word, such as "lm-studio", that an answer has a right to hold.
_SURELY_SECRET = 20
_WORDS = ("none", "empty", "ollama")  # what people give a server that takes no key
_JSON_TEXT = re.compile(rb'"(?:[^"\\]|\\.)*+"(\s*:)?')
_ERROR_OBJECT = re.compile(rb'(?<!\\)"error"\s*:\s*[{"]')
_SECRET_PARAMETER = re.compile("key|token|secret|sig|code|auth|pass|cred", re.IGNORECASE)
_FAILURE = re.compile(rb'error(?!"\s*:\s*null)|fail|"detail"', re.IGNORECASE)


def basic_credentials(base_url: str) -> str | None:
    """The user and password in a URL, as the Basic scheme writes them."""
    parts = urlsplit(base_url)
    if parts.username is None:
        return None
    return b64encode(f"{unquote(parts.username)}:{unquote(parts.password or '')}".encode()).decode()


class KeyRedactor:
    def __init__(self, policies: Sequence[Settings], client_keys: Sequence[str]) -> None:
        keys, query = list(client_keys), []
        for settings in policies:
            parts = urlsplit(settings.base_url or "")
            keys += [key.get_secret_value() for name in KEY_SETTINGS if (key := getattr(settings, name))]
            keys += [unquote(parts.password or ""), basic_credentials(settings.base_url or "") or ""]
            query += [(name, value) for name, value in parse_qsl(parts.query) if "version" not in name]
        self._all = _spellings(keys + [value for _, value in query], _SHORTEST_KEY)
        keys += [value for name, value in query if _SECRET_PARAMETER.search(name)]
        self._secret = _spellings(keys, _SURELY_SECRET)
        self._short = [key.encode() for key in keys if 0 < len(key) < _SHORTEST_KEY and key.lower() not in _WORDS]

    def hidden(self, error: bytes) -> bytes:
        return _without(self._all, error)

    def hidden_in_error(self, error: bytes) -> bytes:
        """A short key goes too, where it is a whole word inside a JSON text."""
        error = self.hidden(error)
        for key in self._short:
            word = re.compile(rb"(?<![\w\\-])%s(?![\w-])" % re.escape(key))
            error = _JSON_TEXT.sub(lambda text: text[0] if text[1] else word.sub(b"[key]", text[0]), error)  # noqa: B023
        return error

    def hidden_in_reply(self, data: bytes) -> bytes:
        """For a body or whole events, which may report an error under status 200."""
        if not any(spelling in data for spelling in self._all + self._short):
            return data
        if self._short and _ERROR_OBJECT.search(data):
            return self.hidden_in_error(data)
        return _without(self._all if _FAILURE.search(data) else self._secret, data)

    async def hidden_in_pieces(self, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """For bytes of any kind. An end that may be the start of a key waits for the next piece."""
        rest, longest = b"", max(map(len, self._secret), default=0)
        async for piece in pieces:
            data = _without(self._secret, rest + piece)
            ends = (data[start:] for start in range(max(len(data) - longest, 0), len(data)))
            rest = next((end for end in ends if any(key.startswith(end) for key in self._secret)), b"")
            yield data.removesuffix(rest)
        yield rest


def _spellings(keys: list[str], shortest: int) -> list[bytes]:
    spellings = {
        spelling.encode()
        for key in keys
        if len(key) >= shortest
        for spelling in (key, quote(key, safe=""), json.dumps(key)[1:-1], key.replace("/", "\\/"))
    }
    return sorted(spellings, key=len, reverse=True)


def _without(spellings: list[bytes], data: bytes) -> bytes:
    for spelling in spellings:
        data = data.replace(spelling, b"[key]")
    return data
