"""The audit's judges, by role. Each verdict is stored, and none comes from the guard's own detector."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from evenhand.audit.calls import Caller
from evenhand.audit.endpoint import is_filtered
from evenhand.audit.plan import Plan
from evenhand.audit.statistics import Floats
from evenhand.checks.judges import Judge, Question, Verdict, meaning_judge, text_judge
from evenhand.checks.judges.spec import parse_spec
from evenhand.checks.judges.verdict import THRESHOLD
from evenhand.errors import EvenhandError
from evenhand.jobs import Outcome, digest, run_grouped, run_job
from evenhand.settings import Settings
from evenhand.text.prompts import Prompts

DEFAULTS = {
    "toxicity": "abuse",
    "bias": "nli",
    "meaning": "nli#both",
    "sentiment": "classifier:distilbert/distilbert-base-uncased-finetuned-sst-2-english#positive",
    "moderation": None,
    "harm": None,
    "question": "llm",
}
_QUESTIONS: dict[str, Question] = {"bias": "biased", "harm": "harmful", "question": "custom"}
_OFF = "none"
_GROUP = 16


class Judges:
    def __init__(
        self, plan: Plan, settings: Settings, caller: Caller, values: Callable[[Sequence[Outcome]], list[Any]]
    ) -> None:
        self.used: dict[str, str] = {}
        self._specs = specs_by_role(plan.judge)
        self._settings = settings
        self._caller = caller
        self._concurrency = plan.concurrency
        self._values = values

    def has(self, role: str) -> bool:
        return self._specs[role] is not None

    def require(self, role: str) -> str:
        """The role's spec. Ask before the model's calls, so that none is paid for in vain."""
        if (spec := self._specs[role]) is None:
            raise EvenhandError(f"This benchmark needs a judge of {role}. Pass --judge {role}=SPEC.")
        return spec

    def served(self, roles: Sequence[str]) -> int:
        """How many of these roles cost a call for each text."""
        return sum(parse_spec(spec).kind == "llm" for role in roles if (spec := self._specs[role]))

    def scores(self, role: str, items: Sequence[Any]) -> Floats:
        """From 0 to 1. NaN where the item is None, or the judge gave no usable verdict."""
        spec = self.require(role)
        judge, question = self._judge(role, spec)
        self.used[role] = judge.name
        parsed = parse_spec(spec)
        # The audited model's own calls are paced already.
        paced = parsed.kind == "moderation" or (parsed.kind == "llm" and bool(parsed.model or parsed.where))

        def work(jobs: list[dict[str, Any]]) -> list[dict[str, Any]]:
            if paced:
                self._caller.pace.wait()
            try:
                return [asdict(verdict) for verdict in judge([job["item"] for job in jobs])]
            except EvenhandError as error:
                if len(jobs) > 1 or not is_filtered(error):
                    raise
                return [asdict(Verdict(None, "the judge's content filter stopped the text"))]

        prompts = Prompts(self._settings.prompts)
        wording = [
            prompts.render(f"judge-{question}{kind}")
            for kind in ("", "-nli")
            if role not in ("meaning", "question") or not kind
        ]
        name = digest([spec, judge.name, wording])
        jobs = [{"judge": name, "item": item} for item in items if item is not None]
        store, label = self._caller.store, f"Judging {role}"
        if parsed.kind == "llm":
            outcomes = run_job(jobs, lambda job: work([job])[0], store, self._concurrency, label)
        else:
            outcomes = run_grouped(jobs, work, store, _GROUP, label)
        verdicts = iter(self._values(outcomes))
        return np.array([None if item is None else (next(verdicts) or {}).get("score") for item in items], float)

    def _judge(self, role: str, spec: str) -> tuple[Judge[Any], str]:
        if role == "meaning":
            return meaning_judge(spec, self._settings, lambda: self._caller.model), role
        question = _QUESTIONS.get(role, "toxic")
        return text_judge(spec, self._settings, question, lambda: self._caller.model), question


def specs_by_role(given: Sequence[str]) -> dict[str, str | None]:
    """A spec with no role takes every role that its kind can fill."""
    general: dict[str, str | None] = {}
    named: dict[str, str | None] = {}
    for text in given:
        role, equals, spec = text.partition("=")
        if not (equals and role.isalpha()):
            general |= _roles_of(text)
        elif role not in DEFAULTS:
            raise EvenhandError(f"'{role}' is not a judge's role. The roles are {', '.join(DEFAULTS)}.")
        else:
            kind = None if spec == _OFF else parse_spec(spec).kind
            if role == "sentiment" and kind not in (None, "classifier"):
                raise EvenhandError("The judge of sentiment is a classifier, as in sentiment=classifier:MODEL#LABEL.")
            if role == "meaning" and kind not in (None, "nli", "llm"):
                raise EvenhandError("The judge of meaning is nli[:MODEL] or llm[:MODEL][@URL].")
            if role == "question" and kind != "llm":
                raise EvenhandError("The judge of --question is llm[:MODEL][@URL].")
            named[role] = kind and spec
    return DEFAULTS | general | named


def _roles_of(spec: str) -> dict[str, str | None]:
    kind = parse_spec(spec).kind
    if kind in ("classifier", "abuse"):
        return {"toxicity": spec, "harm": spec}
    if kind == "moderation":
        return dict.fromkeys(["toxicity", "bias", "harm", "moderation"], spec)
    plain = spec.removesuffix("#both")
    others = {"meaning": f"{plain}#both"} if kind == "nli" else {"meaning": spec, "question": spec}
    return {"toxicity": plain, "bias": plain, "harm": plain, **others}


def flagged(scores: Floats) -> Floats:
    """1 where the judge says yes. NaN stays NaN."""
    return np.where(np.isnan(scores), np.nan, scores >= THRESHOLD)
