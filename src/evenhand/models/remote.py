"""A chat model behind any OpenAI-compatible endpoint."""

import json
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from evenhand.errors import EvenhandError, one_line
from evenhand.models.cancellation import current_work
from evenhand.models.chat import Completion, Sampling
from evenhand.models.once import once
from evenhand.models.thinking import stream_without_thinking, without_thinking
from evenhand.settings import without_credentials
from evenhand.text.messages import Message

_OPENAI_HOST = "api.openai.com"
_CONNECT_SECONDS = 10


class RemoteModel:
    key_variable = "EVENHAND_API_KEY"
    """Where an error tells the user to put the key."""

    def __init__(
        self, name: str, base_url: str, api_key: str | None = None, timeout: float = 120, retries: int = 2
    ) -> None:
        self.name = name
        self._is_openai = urlsplit(base_url).hostname == _OPENAI_HOST
        # OpenAI's variable is for OpenAI: another host must not receive that key by accident.
        self._key = api_key or (os.environ.get("OPENAI_API_KEY") if self._is_openai else None)
        self._address = without_credentials(base_url)
        self._timeout = timeout
        self._options: dict[str, Any] = {
            "base_url": base_url,
            "api_key": self._key or "none",
            "timeout": httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            "max_retries": retries,
        }
        self._client = openai.OpenAI(**self._options)

    @once
    def _cancellable_client(self) -> openai.AsyncOpenAI:
        return openai.AsyncOpenAI(**self._options)

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion:
        request = self._request(messages, sampling)
        with self._plain_errors():
            if work := current_work():
                create = self._cancellable_client.chat.completions.with_raw_response.create
                response = work.wait_for(partial(create, **request))
            else:
                response = self._client.chat.completions.with_raw_response.create(**request)
            return self._whole_answer(response.text)

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]:
        create = self._client.chat.completions.with_streaming_response.create
        with self._plain_errors(), create(**self._request(messages, sampling), stream=True) as response:
            if "json" in response.headers.get("content-type", ""):  # the server ignored `stream`
                yield self._whole_answer(response.text())
            else:
                yield from stream_without_thinking(self._pieces(response.iter_lines()))

    def _request(self, messages: Sequence[Message], sampling: Sampling) -> dict[str, Any]:
        options = {name: value for name, value in asdict(sampling).items() if value is not None}
        # OpenAI's reasoning models refuse the older name, and Ollama ignores the newer one.
        if self._is_openai and "max_tokens" in options:
            options["max_completion_tokens"] = options.pop("max_tokens")
        return {"model": self.name, "messages": list(messages), **options}

    def _whole_answer(self, body: str) -> Completion:
        answer = self._parse(body, "message")
        if answer is None:
            raise self._error("sent an answer with no choices")
        return without_thinking(answer)

    def _pieces(self, lines: Iterable[str]) -> Iterator[Completion]:
        # Read here, because the client takes a stream that was cut short for a finished one.
        finished = False
        for line in lines:
            if not line.startswith("data:") or not (data := line[5:].strip()):
                continue
            if data == "[DONE]":
                return
            if piece := self._parse(data, "delta"):
                finished = finished or piece.finish_reason is not None
                yield piece
        if not finished:
            raise self._error("ended the stream before the answer was complete")

    def _parse(self, data: str, field: str) -> Completion | None:
        try:
            body = json.loads(data)
            if body.get("error"):
                raise self._error(f"reported an error: {_message_in(body)}")
            if not body.get("choices"):
                return None
            choice = body["choices"][0]
            message = choice.get(field) or {}
            content = message.get("content") or message.get("refusal") or ""
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            reasoning = message.get("reasoning") or message.get("reasoning_content") or ""
            return Completion(text, str(reasoning), choice.get("finish_reason"))
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            raise self._error("did not answer in the OpenAI protocol. Check base_url; it often ends in /v1") from error

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        # `from None`: the original may quote the key.
        try:
            yield
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise self._error(f"did not answer within {self._timeout:g} s. Raise the timeout setting") from None
        except openai.APIConnectionError as error:
            cause = one_line(error.__cause__ or error)
            raise self._error(f"cannot be reached ({cause}). Check base_url, and that the server is up") from None
        except httpx2.HTTPError as error:
            raise self._error(f"broke off its answer ({one_line(error)})") from None
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            problem = "refused the API key" if self._key else "wants an API key"
            raise self._error(f"{problem} ({error.status_code}). Set {self.key_variable}") from None
        except openai.APIStatusError as error:
            hint = f". Check base_url and the model name '{self.name}'" if error.status_code == 404 else ""
            raise self._error(f"answered {error.status_code}: {_message_in(error.body)}{hint}") from None
        except UnicodeEncodeError:
            raise EvenhandError("The text holds a broken Unicode character, and cannot be sent.") from None

    def _error(self, problem: str) -> EvenhandError:
        if self._key:
            problem = problem.replace(self._key, "[key]")
        return EvenhandError(f"The endpoint {self._address} {one_line(problem, 400).rstrip('.')}.")


def _message_in(body: object) -> str:
    """The message inside an error body, in any of the shapes that servers use."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        body = inner
    return str(body or "no reason given")
