"""The gateway's own failures. `body` is in OpenAI's shape, and each other protocol has its own."""

from collections.abc import Sequence
from typing import Any

from evenhand.errors import EvenhandError, cause_of, one_line


class Problem(EvenhandError):
    """A request that gets an error. `code` is one of a fixed few, so it is safe in logs and metrics."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param

    def body(self) -> dict[str, Any]:
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        return {"error": {"message": str(self), "type": kind, "param": self.param, "code": self.code}}


def bad_request(message: str, param: str | None = None) -> Problem:
    return Problem(400, "invalid_request", message, param)


def invalid_reply() -> Problem:
    message = "The upstream did not answer in the request's protocol. Check base_url; it often ends in /v1."
    return Problem(502, "upstream_invalid", message)


def cut_short() -> Problem:
    return Problem(502, "upstream_interrupted", "The upstream broke off before its answer was complete.")


def stage_failed(error: Exception) -> Problem:
    return Problem(503, "stage_failed", f"A stage failed, so there is no answer: {cause_of(error)}")


def unreadable(reason: str) -> Problem:
    return Problem(400, "unchecked", f"The request cannot be checked, and fail_closed is on: {reason}.")


def invalid_field(errors: Sequence[Any]) -> Problem:
    """The first of pydantic's errors, without the value that it would quote."""
    place = [str(step) for step in errors[0]["loc"] if step != "body"]
    subject = f"'{one_line(place[0], 60)}'" if place else "body"
    return bad_request(f"Bad {subject}: {errors[0]['msg']}.", one_line(place[0], 60) if place else None)
