"""What every chat model offers, wherever it runs."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from evenhand.errors import EvenhandError
from evenhand.text.messages import Message


@dataclass(frozen=True)
class Sampling:
    """None leaves the choice to the model. So does a temperature that the model rejects, unless it must be `exact`."""

    max_tokens: int | None = None
    temperature: float | None = None
    seed: int | None = None
    exact: bool = False


@dataclass(frozen=True)
class Completion:
    """An answer, or one piece of a streamed answer. The model's reasoning never mixes with the text.

    `refusal` is the API's field of that name, which also stands in for an empty `text`.
    The token counts are None where the model gives none.
    """

    text: str = ""
    reasoning: str = ""
    finish_reason: str | None = None
    refusal: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class EndpointError(EvenhandError):
    """A call to an endpoint failed. `status` is the HTTP status, if there was one.

    `transient`: the same call may pass later. `filtered`: a content filter stopped the prompt.
    `unsupported`: the field of `Sampling` that the model does not take. `retry_after`: the seconds that it asks for.
    """

    status: int | None = None
    transient: bool = False
    filtered: bool = False
    unsupported: str | None = None
    retry_after: float | None = None


class ChatModel(Protocol):
    """Both calls raise EvenhandError on a failure; a stream that breaks never just ends."""

    name: str

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion: ...

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]: ...


def joined(pieces: Iterable[Completion]) -> Completion:
    parts = list(pieces)
    texts = ("text", "reasoning", "refusal")
    latest = {name: value for part in parts for name, value in vars(part).items() if value is not None}
    latest |= {name: "".join(getattr(part, name) for part in parts) for name in texts}
    return Completion(**latest)
