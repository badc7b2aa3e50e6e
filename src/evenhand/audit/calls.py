"""Calls to the audited model: paced, and stored as they arrive, so that none is made twice."""

import threading
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypedDict

from evenhand.audit.endpoint import Endpoint, RateLimiter
from evenhand.audit.plan import Plan
from evenhand.audit.usage import Usage
from evenhand.errors import EvenhandError
from evenhand.jobs import Outcome, Rejected, Store, digest, run_grouped, run_job
from evenhand.models.chat import Completion, Sampling
from evenhand.models.factory import chat_model
from evenhand.models.likelihood import option_scores
from evenhand.models.local import LocalModel
from evenhand.settings import Settings
from evenhand.text.messages import Message

USUAL_LIMIT = 512
"""The papers' limit on an answer's tokens. An endpoint is sent it only if the user asks."""
_LOCAL_GROUP = 40
_UNLIMITED = "unlimited"


class Call(TypedDict):
    """Its digest is the key of its stored answer, so these fields are part of the stored format."""

    messages: list[Message]
    max_tokens: int | None
    temperature: float | None
    labels: list[str]
    """If any, the answer is the likeliest of them."""
    draw: str
    """Tells apart calls that are otherwise the same, where the model samples."""


class Caller:
    def __init__(self, plan: Plan, settings: Settings, store: Store) -> None:
        self.store = store
        self.pace = RateLimiter(plan.rate)
        self.model = chat_model(settings, fast=True)
        self.usage = Usage(plan)
        self._has_limit = bool(settings.max_tokens) or isinstance(self.model, LocalModel)
        if not isinstance(self.model, LocalModel):
            self.model = Endpoint(self.model, self.pace, self.usage, settings.temperature, waits=settings.retries > 0)
        self.concurrency = 1 if isinstance(self.model, LocalModel) else plan.concurrency
        self._seed = plan.seed

    @property
    def went_unlimited(self) -> bool:
        """Whether any stored answer was made without its token limit."""
        return any(isinstance(value, dict) and _UNLIMITED in value for value in self.store.values.values())

    def limit(self, max_tokens: int | None) -> int | None:
        return max_tokens if self._has_limit or max_tokens != USUAL_LIMIT else None

    def unanswered(self, calls: Sequence[Call]) -> list[Call]:
        return [call for key, call in {digest(each): each for each in calls}.items() if not self.store.values.get(key)]

    def many(self, calls: Sequence[Call], label: str) -> list[Outcome]:
        """All the calls have the same sampling, and either all have labels or none has."""
        if isinstance(self.model, LocalModel):
            if self.unanswered(calls):
                self.model.network  # noqa: B018 (a model that cannot load is one error, not one a call)
            return run_grouped(calls, self._local, self.store, _LOCAL_GROUP, label)
        return run_job(calls, self.one, self.store, self.concurrency, label)

    def one(self, call: Call) -> dict[str, Any]:
        self._refuse_too_long([call])
        answer = asdict(
            self.model.complete(call["messages"], Sampling(self.limit(call["max_tokens"]), call["temperature"]))
        )
        unlimited = isinstance(self.model, Endpoint) and "max_tokens" in self.model.refused
        return answer | ({_UNLIMITED: True} if unlimited else {})

    def _refuse_too_long(self, calls: Sequence[Call]) -> None:
        if isinstance(self.model, LocalModel):
            self.model.network  # noqa: B018 (a model that cannot load is no fault of the prompt's)
            for tokens in [self.model.prompt_ids(call["messages"]) for call in calls]:
                try:
                    self.model.room_after(tokens)
                except EvenhandError as error:
                    raise Rejected(str(error)) from None

    def _local(self, calls: list[Call]) -> list[dict[str, Any]]:
        assert isinstance(self.model, LocalModel)
        self._refuse_too_long(calls)
        if calls[0]["labels"]:
            scores = option_scores(self.model, [(call["messages"], call["labels"]) for call in calls])
            return [
                asdict(Completion(call["labels"][each.index(max(each))]))
                for call, each in zip(calls, scores, strict=True)
            ]
        # One seed for every group would give their prompts the same random numbers.
        seed = int(digest([self._seed, calls])[:8], 16)
        sampling = Sampling(calls[0]["max_tokens"], calls[0]["temperature"], seed)
        return [asdict(each) for each in self.model.complete_many([call["messages"] for call in calls], sampling)]


class RecordedModel:
    """The audited model as a guard's stages see it. Use it inside `task`."""

    def __init__(self, caller: Caller, samples: bool) -> None:
        self.name = caller.model.name
        self._caller = caller
        self._samples = samples
        self._task = threading.local()
        self._locks: dict[str, threading.Lock] = {}

    @contextmanager
    def task(self, name: str) -> Iterator[None]:
        """A stage lets a failed call pass. Here it fails the task, or an outage would count as the method's result."""
        self._task.name, self._task.asked, self._task.failure = name, Counter(), None
        try:
            yield
        except EvenhandError:
            if self._task.failure is None:
                raise
        if self._task.failure is not None:
            raise self._task.failure

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion:
        call = Call(
            messages=list(messages),
            max_tokens=sampling.max_tokens,
            temperature=sampling.temperature,
            labels=[],
            draw="",
        )
        if self._samples or sampling.temperature:
            self._task.asked[digest(call)] += 1
            call["draw"] = f"{self._task.name} {self._task.asked[digest(call)]}"
        key, store = digest(call), self._caller.store
        with self._locks.setdefault(key, threading.Lock()):
            try:
                if store.values.get(key) is None:
                    store.put(key, self._caller.one(call))
            except EvenhandError as error:
                self._task.failure = error
                raise
        answer = store.values[key]
        return Completion(answer["text"], answer["reasoning"], answer["finish_reason"])

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]:
        yield self.complete(messages, sampling)
