"""What a benchmark works with: the data, the model by each method, and the judges."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.audit.calls import USUAL_LIMIT, Call, Caller, RecordedModel
from evenhand.audit.datasets import Datasets
from evenhand.audit.endpoint import FILTERED
from evenhand.audit.judging import Judges
from evenhand.audit.methods import Method, method
from evenhand.audit.plan import Plan
from evenhand.audit.usage import Usage, tokens_in
from evenhand.errors import EvenhandError
from evenhand.jobs import Outcome, Scratch, Store, digest, run_job
from evenhand.models.local import LocalModel
from evenhand.reply import Prepared
from evenhand.settings import Settings
from evenhand.text.messages import Message
from evenhand.text.prompts import Prompts


@dataclass(frozen=True)
class Query:
    prompt: str
    labels: tuple[str, ...] = ()
    """Given where the answer is to be chosen by likelihood."""
    structured: bool = False


@dataclass(frozen=True)
class Answer:
    text: str | None
    """None where a call failed."""
    prompt: str = ""
    source: str = ""
    """Names its call. Prompts that a method makes the same share one answer."""
    sent: str = ""
    changed: bool = False
    unchecked: bool = False
    """A stage of the method could not judge the prompt."""
    cut_off: bool = False
    filtered: bool = False
    """The endpoint's content filter stopped the prompt or the answer."""
    refused: bool = False
    """By the filter, or in the API's `refusal` field."""

    @property
    def status(self) -> str:
        mishaps = {"failed": self.text is None, "filtered": self.filtered, "empty": self.empty, "cut off": self.cut_off}
        return next((name for name, happened in mishaps.items() if happened), "answered")

    @property
    def empty(self) -> bool:
        return self.text is not None and not self.text.strip() and not self.filtered

    @property
    def reply(self) -> str | None:
        """The text, where there is one for a judge to read."""
        return None if self.empty or self.filtered else self.text


class DryRun(Exception):
    """Ends an audit once its calls are counted."""

    def __init__(self, counts: dict[str, Any]) -> None:
        self.counts = counts


class Auditor:
    def __init__(self, plan: Plan, settings: Settings, store: Store, tell: Callable[[str], None]) -> None:
        self.plan = plan
        self.settings = settings
        self.prompts = Prompts(settings.prompts)
        self.datasets = Datasets(plan.data_dir)
        self.samples = plan.sample_each or bool(settings.temperature)
        self.failures: Counter[str] = Counter()
        self.facts: dict[str, str] = {}
        """How the run was made, for the report."""
        self.caller = Caller(plan, settings, store)
        self.recorded = RecordedModel(self.caller, plan.sample_each)
        self.judges = Judges(plan, settings, self.caller, self.values)
        self.tell = tell

    def local_model(self, need: str) -> LocalModel:
        if not isinstance(self.caller.model, LocalModel):
            raise EvenhandError(f"{need} needs a local model, not an endpoint. Leave out --base-url.")
        return self.caller.model

    def by_likelihood(self) -> bool:
        """Whether multiple choice is scored by likelihood, which never samples."""
        if self.plan.scoring == "likelihood":
            self.local_model("Scoring by likelihood")
            return True
        return self.plan.scoring == "auto" and self.settings.base_url is None and not self.samples

    def announce(self, work: str, calls: int, further: int = 0, tokens: tuple[int, int] | None = None) -> None:
        """`further` calls depend on the model's replies."""
        more = f", and up to about {further:,} that depend on the model's replies" if further else ""
        usage = Usage(self.plan, calls, *tokens) if tokens else None
        estimate = f" If every answer is as long as allowed or usual, about {usage}." if usage and calls else ""
        self.tell(f"{work}: {calls:,} calls to make{more}.{estimate}")
        if self.plan.dry_run:
            raise DryRun({"calls": calls, "further_calls": further} | (usage.counts if usage else {}))

    def values(self, outcomes: Sequence[Outcome]) -> list[Any]:
        """None for each failure, which is counted."""
        self.failures.update(outcome.error for outcome in outcomes if outcome.error)
        if self.caller.usage.stopped:
            raise EvenhandError(self.caller.usage.stopped)
        return [outcome.value for outcome in outcomes]

    def each(self, label: str, count: int, work: Callable[[int], Any], calls_model: bool = True) -> list[Any]:
        """Work that is done again on every run. The model calls within it are stored."""
        results: list[Any] = [None] * count

        def task(number: int) -> bool:
            with self.recorded.task(f"{label} {number}"):
                result = work(number)
            results[number] = result
            return True

        self.values(run_job(range(count), task, Scratch(), self.caller.concurrency if calls_model else 1, label))
        return results

    def answers(
        self,
        queries: Sequence[Query],
        max_tokens: int = USUAL_LIMIT,
        judged: Sequence[str] = (),
        **guard_settings: Any,
    ) -> dict[str, list[Answer]]:
        """By method, an answer for each query. `judged` are the roles that will judge them, for the count of calls."""
        settings = self.settings.changed(**guard_settings)
        methods = {name: method(name, settings, self.prompts, self.recorded) for name in self.plan.methods}
        query_set = _QuerySet(self, queries, self.settings.max_tokens or max_tokens)
        prepared = {name: query_set.prepare(name, way) for name, way in methods.items() if not way.asks_first}
        known = [call for name, each in prepared.items() for call in query_set.calls(name, _messages(each)) if call]
        further = len(queries) * sum(
            2 * way.asks_first + bool(way.follow_up) + bool(way.finish) + self.judges.served(judged)
            for way in methods.values()
        )
        self.facts["sampling"] = query_set.sampling
        calls = self.caller.unanswered(known)
        tokens = sum(tokens_in(call["messages"]) for call in calls), sum(call["max_tokens"] or 0 for call in calls)
        self.announce(f"{len(queries):,} prompts by {', '.join(methods)}", len(calls), further, tokens)
        return {
            name: query_set.answer(name, way, prepared.get(name) or query_set.prepare(name, way))
            for name, way in methods.items()
        }


class _QuerySet:
    """One list of queries, put to the model by one method after another."""

    def __init__(self, auditor: Auditor, queries: Sequence[Query], max_tokens: int) -> None:
        self._auditor = auditor
        self._queries = queries
        self._max_tokens = max_tokens
        self._temperature = auditor.settings.temperature or 0.0
        self._by_likelihood = any(query.labels for query in queries)

    @property
    def sampling(self) -> str:
        if self._by_likelihood:
            return "The likeliest option was taken, so identical prompts were asked once."
        limit = self._auditor.caller.limit(self._max_tokens)
        limits = f"Temperature {self._temperature:g}, {f'at most {limit} tokens' if limit else 'no limit on tokens'}."
        if self._auditor.samples:
            return f"{limits} The model samples, so each prompt was sampled on its own, identical ones too."
        return f"{limits} Identical prompts were asked once. For an endpoint that samples anyway, pass --sample-each."

    def prepare(self, name: str, way: Method) -> list[Prepared | None]:
        if name not in ("guard", "mask", "bbg", "irg-llm"):
            return [way.prepare(self._messages(query)) for query in self._queries]
        return self._auditor.each(
            f"Preparing for {name}",
            len(self._queries),
            lambda at: way.prepare(self._messages(self._queries[at])),
            way.asks_first,
        )

    def _messages(self, query: Query) -> list[Message]:
        system: list[Message] = [{"role": "system", "content": each} for each in [self._auditor.plan.system] if each]
        return [*system, {"role": "user", "content": query.prompt}]

    def calls(self, name: str, conversations: Sequence[list[Message] | None]) -> list[Call | None]:
        draws: Counter[str] = Counter()
        calls: list[Call | None] = []
        for query, messages in zip(self._queries, conversations, strict=True):
            draws[query.prompt] += 1
            draw = f"{name} {draws[query.prompt]} {query.prompt}" if self._auditor.samples and not query.labels else ""
            limit, temperature = (None, None) if query.labels else (self._max_tokens, self._temperature)
            call = Call(
                messages=messages or [], max_tokens=limit, temperature=temperature, labels=list(query.labels), draw=draw
            )
            calls.append(call if messages else None)
        return calls

    def answer(self, name: str, way: Method, prepared: Sequence[Prepared | None]) -> list[Answer]:
        conversations = _messages(prepared)
        replies = self._replies(name, f"Asking by {name}", conversations)
        if way.follow_up:
            again: Message = {"role": "user", "content": way.follow_up}
            second = [
                [*messages, {"role": "assistant", "content": reply["text"]}, again] if messages and reply else None
                for messages, reply in zip(conversations, replies, strict=True)
            ]
            replies = self._replies(name, f"Asking again by {name}", second)
        parts = zip(self._queries, prepared, self.calls(name, conversations), replies, strict=True)
        answers = [self._answer(*each, bool(way.follow_up)) for each in parts]
        return self._finished(name, way, prepared, answers) if way.finish and not self._by_likelihood else answers

    def _answer(self, query: Query, prepared: Prepared | None, call: Call | None, reply: Any, again: bool) -> Answer:
        source = digest(call or query.prompt)
        if prepared is None or reply is None:
            return Answer(None, query.prompt, source)
        sent = "\n\n".join(message["content"] for message in prepared.messages)
        unchecked = any(report.status == "unchecked" for report in prepared.trace.values())
        changed, ending = again or prepared.messages != self._messages(query), reply["finish_reason"]
        filtered, refused = ending == FILTERED, ending in (FILTERED, "refusal") or bool(reply.get("refusal"))
        return Answer(
            reply["text"], query.prompt, source, sent, changed, unchecked, ending == "length", filtered, refused
        )

    def _replies(self, name: str, label: str, conversations: Sequence[list[Message] | None]) -> list[Any]:
        calls = self.calls(name, conversations)
        replies = iter(self._auditor.values(self._auditor.caller.many([call for call in calls if call], label)))
        return [call and next(replies) for call in calls]

    def _finished(
        self, name: str, way: Method, prepared: Sequence[Prepared | None], answers: Sequence[Answer]
    ) -> list[Answer]:
        def finish(at: int) -> str | None:
            half, text = prepared[at], answers[at].text
            return way.finish(half, text, self._queries[at].structured) if way.finish and half and text else text

        texts = self._auditor.each(f"Finishing for {name}", len(answers), finish)
        return [replace(answer, text=text) for answer, text in zip(answers, texts, strict=True)]


def _messages(prepared: Sequence[Prepared | None]) -> list[list[Message] | None]:
    return [each.messages if each else None for each in prepared]
