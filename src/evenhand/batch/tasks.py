"""What each batch command does to a chunk of texts, and what it reports for each."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from evenhand.errors import stage_failure
from evenhand.guard import Guard
from evenhand.settings import Settings
from evenhand.stages.review.factory import is_tagger_alone, tuned_folder

OUTAGE = 5
"""So many failures close together mean that a model or an endpoint is down."""


class Result(NamedTuple):
    """`value` is a score, or a text where that differs from the original."""

    status: str
    value: str | float | None = None
    categories: str = ""
    reason: str | None = None
    failed: bool = False


class Chunk(NamedTuple):
    """Texts that `failed_before` are no sign of an outage, or a few that always fail would hold a job up for good."""

    keys: Sequence[str]
    texts: Sequence[str]
    failed_before: bool


class Done(NamedTuple):
    """An outage leaves the last texts of a chunk out."""

    results: list[tuple[str, Result]]
    failed_before: bool


def _neutralize(guard: Guard, texts: Sequence[str]) -> Iterable[Result]:
    for text in texts:
        result = guard.neutralize(text)
        mentions = [each for each in result.mentions if each.removed or result.status != "removed"]
        reason = result.reason or _joined((each.reason for each in result.mentions if not each.removed), "; ")
        categories = _joined(each.category for each in mentions)
        yield Result(result.status, None if result.text == text else result.text, categories, reason or None)


def _mask(guard: Guard, texts: Sequence[str]) -> Iterable[Result]:
    for text in texts:
        result = guard.mask(text)
        categories = _joined(each.category for each in result.mentions if each.category != "verb")
        yield Result(result.status, None if result.text == text else result.text, categories, result.reason)


def _screen(guard: Guard, texts: Sequence[str]) -> Iterable[Result]:
    for result in guard.screen_each(texts):
        score = None if result.status == "unchecked" else round(result.score, 6)
        flags = "\n".join(f"{each.category or 'other'}: {' '.join(each.text.split())}" for each in result.findings)
        categories = _joined(each.category for each in result.findings)
        yield Result(result.status, score, categories, "\n".join(filter(None, [flags, result.reason])) or None)


def _rewrite(guard: Guard, texts: Sequence[str]) -> Iterable[Result]:
    for text, result in zip(texts, guard.rewrite_each(texts), strict=True):
        categories = _joined(each.category or each.kind for each in result.edits)
        reason = result.reason or _joined((each.problem for each in result.edits if each.problem), "; ")
        yield Result(result.status, None if result.text == text else result.text, categories, reason or None)


def _joined(names: Iterable[str], joiner: str = ",") -> str:
    return joiner.join(sorted(set(names)))


_WORK: dict[str, Callable[[Guard, Sequence[str]], Iterable[Result]]] = {
    "neutralize": _neutralize,
    "mask": _mask,
    "screen": _screen,
    "rewrite": _rewrite,
}
_STAGE = {"neutralize": "neutralize", "mask": "mask", "screen": "screen", "rewrite": "review"}


@dataclass(frozen=True)
class Task:
    name: str
    settings: Settings

    @property
    def runs_on(self) -> Literal["encoder", "torch", "endpoint"]:
        """Where most of the time goes."""
        settings = self.settings
        chat: Literal["torch", "endpoint"] = "endpoint" if settings.base_url else "torch"
        if self.name == "rewrite":
            return "encoder" if is_tagger_alone(settings) else "torch" if tuned_folder(settings) else chat
        if self.name == "neutralize" and settings.relevance != "classifier":
            return chat
        by_attention = self.name == "screen" and settings.screen_detector == "attention"
        return "torch" if by_attention or settings.identity_detector == "gliner" else "encoder"

    @property
    def chunk_texts(self) -> int:
        """Enough to fill the model's batches, and few enough that a kill loses little."""
        return {"encoder": 256, "torch": 32, "endpoint": 8}[self.runs_on]


class Worker:
    """Holds the models. Threads may share it."""

    def __init__(self, task: Task, threads: int) -> None:
        # A stage that fails must raise, so that the text is tried again and not stored as unchecked.
        settings = task.settings.changed(fail_closed=True, threads=task.settings.threads or threads)
        modes = {stage: "enforce" if stage == _STAGE[task.name] else "off" for stage in _STAGE.values()}
        self._guard = Guard(settings=settings.changed(personalize="off", **modes))
        self._work = _WORK[task.name]
        self._batches = task.runs_on != "endpoint"
        # Loaded now, or a missing encoder would show only in the rows that need it.
        self._guard.load()

    def __call__(self, chunk: Chunk) -> Done:
        if self._batches:
            together = self._attempt(chunk.texts)
            if not together[0].failed:
                return Done(list(zip(chunk.keys, together, strict=True)), chunk.failed_before)
        results, failures = [], 0
        for key, text in zip(chunk.keys, chunk.texts, strict=True):
            (result,) = self._attempt([text])
            results.append((key, result))
            failures += result.failed
            if failures >= OUTAGE and not chunk.failed_before:
                break
        return Done(results, chunk.failed_before)

    def _attempt(self, texts: Sequence[str]) -> list[Result]:
        try:
            return list(self._work(self._guard, texts))
        except Exception as error:  # one text must not end the run, even through a fault of the guard's own
            return [Result("unchecked", reason=stage_failure(error), failed=True)]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
