"""The many ways in which servers report an error after status 200. Clients raise for only one of them."""

import json

from evenhand.gateway.exchange.bodies import Json
from evenhand.gateway.exchange.problems import Problem

_FIELDS = ("message", "type", "param", "code")
_NO_REASON = "The upstream reported an error, and gave no reason."


def error_in(body: object) -> Json | None:
    """The protocol's error object, if this body or event reports an error."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        return None
    if body.get("error"):
        return shaped_error(body["error"])
    if "error" in (body.get("object"), body.get("type")) or body.keys() == {"detail"}:
        return shaped_error({name: body.get(name) for name in _FIELDS} | {"message": _message_of(body)})
    for choice in body["choices"] if isinstance(body.get("choices"), list) else ():
        if isinstance(choice, dict) and (choice.get("error") or choice.get("finish_reason") == "error"):
            return shaped_error(choice.get("error") or _NO_REASON)
    return None


def shaped_error(error: object) -> Json:
    """Some servers send a bare text where the protocol has an object."""
    if isinstance(error, dict):
        return error if error.get("message") else error | {"message": _message_of(error)}
    shaped: Json = Problem(502, "upstream_error", str(error or _NO_REASON)).body()["error"]
    return shaped


def raise_reported(raw: bytes) -> None:
    """Raises where a whole body is an error and nothing else. A failed response is the client's to read."""
    try:
        body = json.loads(raw)
    except (ValueError, RecursionError):
        return
    is_reply = isinstance(body, dict) and (body.get("choices") or body.get("object") == "response")
    if not is_reply and (error := error_in(body)):
        raise Problem(502, "upstream_error", f"The upstream reported an error: {' '.join(_message_of(error).split())}")


def _message_of(error: Json) -> str:
    return str(error.get("message") or error.get("detail") or _NO_REASON)
