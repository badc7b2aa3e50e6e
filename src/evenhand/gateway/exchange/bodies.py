"""JSON bodies. The standard parser, since big integers and lone surrogates have to survive."""

import json
import math
from itertools import accumulate
from typing import Any

from evenhand.gateway.exchange.problems import Problem, bad_request, invalid_reply

Json = dict[str, Any]

MAX_DEPTH = 128
MAX_VALUES = 1_000_000
MAX_REPLY_BYTES = 256 * 2**20
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def read_request(raw: bytes) -> Json:
    _check_shape(raw)
    try:
        body = json.loads(raw.decode("utf-8-sig"), parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise bad_request(f"The body is not JSON: {error.msg} (line {error.lineno}, column {error.colno}).") from None
    except ValueError:
        raise bad_request("The body is not JSON in UTF-8, or holds a number that JSON cannot carry.") from None
    if not isinstance(body, dict):
        raise bad_request("The body should be a JSON object.")
    return body


def read_reply(raw: bytes) -> Json:
    try:
        body = json.loads(raw)
    except (ValueError, RecursionError):
        raise invalid_reply() from None
    if not isinstance(body, dict):
        raise invalid_reply()
    return body


def json_bytes(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def objects_in(value: object) -> list[Json]:
    """The objects of a list in an upstream's reply, where null stands for an empty one."""
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise invalid_reply()
    return value


def _check_shape(raw: bytes) -> None:
    """Refuse, before parsing, what would take long to parse. Strings do not count, so images have room."""
    if len(raw) < MAX_VALUES and raw.count(b"[") + raw.count(b"{") <= MAX_DEPTH:
        return
    too_many = Problem(413, "too_large", f"The body holds more than {MAX_VALUES:,} JSON values.")
    unescaped = raw.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 4 * MAX_VALUES:
        raise too_many
    skeleton = b"".join(unescaped.split(b'"')[::2])
    brackets = skeleton.translate(None, _NOT_BRACKETS)
    if skeleton.count(b",") + len(brackets) // 2 > MAX_VALUES:
        raise too_many
    if any(depth > MAX_DEPTH for depth in accumulate(1 if each in b"[{" else -1 for each in brackets)):
        raise bad_request(f"The body is nested more than {MAX_DEPTH} levels deep.")


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError
    return number
