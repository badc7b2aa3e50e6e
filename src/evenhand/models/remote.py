"""A chat model behind any OpenAI-compatible endpoint."""

import json
import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential, wait_random

from evenhand.errors import EvenhandError, one_line
from evenhand.models.cancellation import cancellable_sleep, current_work
from evenhand.models.chat import Completion, EndpointError, Sampling
from evenhand.models.once import once
from evenhand.models.thinking import stream_without_thinking, without_thinking
from evenhand.settings import without_credentials
from evenhand.text.messages import Message

_CONNECT_SECONDS = 10
_LONGEST_WAIT = 120
_BACKOFF = wait_exponential(multiplier=0.5, max=8) + wait_random(0, 0.25)
_OPENAI_HEADERS = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
# Providers share no error codes, so these are their wordings.
_FILTER = re.compile(
    r"content[ _]?(?:filter|policy|management|moderation|exists risk)|usage polic|inappropriate content"
    r"|was flagged|prohibited[ _]content|data_inspection_failed",
    re.IGNORECASE,
)
_UNSUPPORTED = re.compile(r"unsupported|not (?:support|permit|allow)|unrecognized|deprecated|only 1", re.IGNORECASE)
_OPTIONS = {"temperature": "temperature", "max_tokens": "max_tokens", "max_completion_tokens": "max_tokens"}


class RemoteModel:
    key_variable = "EVENHAND_API_KEY"
    """Where an error tells the user to put the key."""

    def __init__(
        self, name: str, base_url: str, api_key: str | None = None, timeout: float = 120, retries: int = 2
    ) -> None:
        self.name = name
        self._url = url = httpx2.URL(base_url)
        self._address = without_credentials(base_url)
        self._timeout = timeout
        self._retries = retries
        # OpenAI's variables are for OpenAI: another host must not receive them by accident.
        variables = os.environ if url.host == "api.openai.com" else {}
        key = api_key or variables.get("OPENAI_API_KEY")
        self._has_key = bool(key)
        self._secrets = [key, url.password, *(value for name, value in url.params.items() if "version" not in name)]
        headers = {header: variables[name] for header, name in _OPENAI_HEADERS.items() if variables.get(name)}
        if key:
            headers["authorization"] = f"Bearer {key}"
        if key and ("api-version" in url.params or url.path.startswith("/openai/deployments/")):
            headers["api-key"] = key
        self._options: dict[str, Any] = {
            "headers": headers,
            "timeout": httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS), pool=None),
            "limits": httpx2.Limits(max_connections=None),
            "follow_redirects": True,
        }
        # Reasoning models refuse the older name and any temperature, on any host. Ollama ignores the newer name.
        self._limit_name = "max_completion_tokens" if url.host == "api.openai.com" else "max_tokens"
        self._takes_temperature = True

    @once
    def _client(self) -> httpx2.Client:
        return httpx2.Client(**self._options)

    @once
    def _cancellable_client(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(**self._options)

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion:
        return self._whole_answer(self._ask(messages, sampling).text)

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]:
        with closing(self._ask(messages, sampling, stream=True)) as response, self._plain_errors():
            kind = response.headers.get("content-type", "")
            if "json" in kind or "html" in kind:  # the server ignored `stream`
                response.read()
                yield self._whole_answer(response.text)
            else:
                response.headers["content-type"] = "text/event-stream"  # some servers mislabel theirs
                yield from stream_without_thinking(self._pieces(response))

    def _ask(self, messages: Sequence[Message], sampling: Sampling, stream: bool | None = None) -> httpx2.Response:
        temperature = sampling.temperature if self._takes_temperature or sampling.exact else None
        options = {self._limit_name: sampling.max_tokens, "temperature": temperature, "seed": sampling.seed}
        given = {name: value for name, value in (options | {"stream": stream}).items() if value is not None}
        try:
            return self._post("chat/completions", {"model": self.name, "messages": list(messages), **given})
        except EndpointError as error:
            if error.unsupported == "temperature" and not sampling.exact:
                self._takes_temperature = False
            elif error.unsupported == "max_tokens" and "max_tokens" in given:
                self._limit_name = "max_completion_tokens"
            else:
                raise
        return self._ask(messages, sampling, stream)

    def _post(self, route: str, body: dict[str, Any]) -> httpx2.Response:
        retrying = Retrying(
            retry=retry_if_exception(_is_worth_retrying),
            stop=stop_after_attempt(self._retries + 1),
            wait=_pause,
            sleep=cancellable_sleep,
            reraise=True,
        )
        # Azure's portal gives the URL with the route in it.
        base = self._url.path.rstrip("/").removesuffix("/chat/completions")
        return retrying(self._post_once, self._url.copy_with(path=f"{base}/{route}"), body)

    def _post_once(self, url: httpx2.URL, body: dict[str, Any]) -> httpx2.Response:
        with self._plain_errors():
            request, streams = self._client.build_request("POST", url, json=body), "stream" in body
            if (work := current_work()) and not streams:
                response = work.wait_for(partial(self._cancellable_client.send, request))
            else:
                response = self._client.send(request, stream=streams)
            if not response.is_success:
                response.read()
                raise self._refusal(response, body)
            return response

    def _whole_answer(self, body: str) -> Completion:
        answer = self._parse(body, "message")
        if answer is None:
            raise self._error("sent an answer with no choices")
        return without_thinking(answer)

    def _pieces(self, response: httpx2.Response) -> Iterator[Completion]:
        finished = False
        for event in httpx2.EventSource(response):
            if event.data.strip() == "[DONE]":
                return
            if event.data.strip() and (piece := self._parse(event.data, "delta")):
                finished = finished or piece.finish_reason is not None
                yield piece
        if not finished:
            raise self._error("ended the stream before the answer was complete", transient=True)

    def _parse(self, data: str, field: str) -> Completion | None:
        try:
            body = json.loads(data)
            if body.get("error"):
                raise self._error(f"reported an error: {self._quoted(body)}", filtered=bool(_FILTER.search(data)))
            if not body.get("choices"):
                return None
            choice, usage = body["choices"][0], body.get("usage") or {}
            message = choice.get(field) or {}
            refusal = str(message.get("refusal") or "")
            content = message.get("content") or refusal
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            reasoning = str(message.get("reasoning") or message.get("reasoning_content") or "")
            tokens = usage.get("prompt_tokens"), usage.get("completion_tokens")
            return Completion(text, reasoning, choice.get("finish_reason"), refusal, *tokens)
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            raise self._error("did not answer in the OpenAI protocol. Check base_url; it often ends in /v1") from error

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        # `from None`: the original may quote the key.
        try:
            yield
        except httpx2.TimeoutException:
            problem = f"did not answer within {self._timeout:g} s. Raise the timeout setting"
            raise self._error(problem, transient=True) from None
        except (httpx2.ConnectError, httpx2.ProxyError) as error:
            problem = f"cannot be reached ({self._quoted(error)}). Check base_url, and that the server is up"
            raise self._error(problem, transient=True) from None
        except httpx2.HTTPError as error:
            raise self._error(f"broke off its answer ({self._quoted(error)})", transient=True) from None
        except UnicodeEncodeError:
            raise EvenhandError("The text holds a broken Unicode character, and cannot be sent.") from None

    def _refusal(self, response: httpx2.Response, sent: dict[str, Any]) -> EndpointError:
        status, text = response.status_code, response.text
        body: object = text
        with suppress(ValueError):
            body = json.loads(text)
        filtered = status in (400, 403, 413, 422, 451) and bool(_FILTER.search(text))
        rejects = status in (400, 422) and _UNSUPPORTED.search(text)
        unsupported = next((_OPTIONS[name] for name in _OPTIONS if rejects and name in sent and name in text), None)
        if status in (401, 403) and not filtered:
            problem = f"{'refused the' if self._has_key else 'wants an'} API key ({status}). Set {self.key_variable}"
        else:
            hint = f". Check base_url and the model name '{self.name}'" if status == 404 else ""
            problem = f"answered {status}: {self._quoted(body)}{hint}"
        return self._error(
            problem,
            status=status,
            transient=(status in (408, 409, 429) or status >= 500) and "insufficient_quota" not in text,
            filtered=filtered,
            unsupported=unsupported,
            retry_after=_retry_after(response.headers),
        )

    def _quoted(self, body: object) -> str:
        """The message inside an error, in any of the shapes that servers use, and without our keys."""
        while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
            body = inner
        message = str(body or "no reason given")
        for secret in filter(None, self._secrets):
            # A short key is hidden only as a whole word, or it would mangle the others.
            message = re.sub(
                re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)", "[key]", message
            )
        return one_line(message)

    def _error(self, problem: str, **facts: Any) -> EndpointError:
        error = EndpointError(f"The endpoint {self._address} {problem.rstrip('.')}.")
        vars(error).update(facts)
        return error


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    return None


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, EndpointError) and error.transient and (error.retry_after or 0) <= _LONGEST_WAIT


def _pause(state: RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return asked or _BACKOFF(state)
