"""A request to the embedded model, and running it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from evenhand.errors import EvenhandError
from evenhand.gateway.exchange.bodies import Json
from evenhand.gateway.exchange.conversation import Conversation
from evenhand.gateway.exchange.problems import Problem, bad_request, invalid_field
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.models.chat import Completion, Sampling
from evenhand.models.local import LocalModel

_Stop = Annotated[str, Field(min_length=1, max_length=1000)]
# Ignoring one of these would give an answer that looks right and is not.
_UNSUPPORTED = ("tools", "functions", "logprobs", "top_logprobs", "previous_response_id", "conversation", "background")
# No token is this long, so such a prompt can be refused without the time that tokenizing it would take.
_CHARS_A_TOKEN = 32


class _Fields(BaseModel):
    limit: int | None = Field(
        None, gt=0, validation_alias=AliasChoices("max_completion_tokens", "max_output_tokens", "max_tokens")
    )
    temperature: float | None = Field(None, ge=0, le=2)
    seed: int | None = Field(None, ge=-(2**63), lt=2**63)
    n: int = Field(1, ge=1, le=8)
    stop: _Stop | list[_Stop] = Field([], max_length=1000)
    stream: bool = False
    stream_options: dict[str, Any] = {}


@dataclass
class Usage:
    prompt: int = 0
    completion: int = 0


class Job:
    """Raises a Problem at once for what the model cannot do. Tokenizes, so build it off the event loop."""

    def __init__(self, model: LocalModel, protocol: WireProtocol, body: Json, defaults: Sampling) -> None:
        for name in _UNSUPPORTED:
            if body.get(name):
                raise bad_request(f"The embedded model does not support '{name}'. Serve an endpoint that does.", name)
        if protocol.wants_json(body):
            raise bad_request("The embedded model cannot be held to a format. Serve an endpoint that can.")
        try:
            fields = _Fields.model_validate({name: value for name, value in body.items() if value is not None})
        except ValidationError as error:
            raise invalid_field(error.errors()) from None
        self.name = model.name
        self.choices = fields.n
        self.streams = fields.stream
        self.wants_usage = bool(fields.stream_options.get("include_usage"))
        self._model = model
        protocol.read(body, conversation := Conversation())
        self._messages = [message for message in conversation.messages if message["content"]]
        if not self._messages:
            raise bad_request("The request holds no text.")
        self._stops = [fields.stop] if isinstance(fields.stop, str) else fields.stop
        temperature = defaults.temperature if fields.temperature is None else fields.temperature
        self._sampling = Sampling(fields.limit or defaults.max_tokens, temperature, fields.seed)
        self.usage = Usage(self._prompt_tokens())

    def pieces(self, choice: int, abandoned: Callable[[], bool]) -> Iterator[Completion]:
        """One answer. The last piece has the finish reason."""
        seed = self._sampling.seed
        sampling = replace(self._sampling, seed=None if seed is None else seed + choice)
        text = ""
        with closing(self._model.stream(self._messages, sampling)) as stream:
            for piece in _until_stop(stream, self._stops):
                if abandoned():
                    return
                text += piece.reasoning + piece.text
                yield piece
        self.usage.completion += len(self._model.tokenizer(text, add_special_tokens=False).input_ids)

    def _prompt_tokens(self) -> int:
        window = self._model.window
        too_long = Problem(400, "context_length_exceeded", f"The model reads at most {window - 1:,} tokens.")
        if sum(len(str(message["content"])) + 1 for message in self._messages) > window * _CHARS_A_TOKEN:
            raise too_long
        try:
            tokens = len(self._model.prompt_ids(self._messages))
        except EvenhandError as error:
            raise bad_request(str(error)) from None
        if tokens >= window:
            raise too_long
        return tokens


def _until_stop(pieces: Generator[Completion, None, None], stops: list[str]) -> Iterator[Completion]:
    """Holds back the end of the text while it might be the start of a stop sequence."""
    held, margin = "", max(map(len, stops), default=1) - 1
    for piece in pieces:
        held += piece.text
        if found := [at for stop in stops if (at := held.find(stop)) >= 0]:
            yield replace(piece, text=held[: min(found)], finish_reason="stop")
            return
        cut = len(held) if piece.finish_reason else max(len(held) - margin, 0)
        yield replace(piece, text=held[:cut])
        held = held[cut:]
