"""results.json: the findings, and all that is needed to repeat the run."""

import platform
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.findings import Findings
from evenhand.audit.history import FORMAT
from evenhand.audit.significance import Judged
from evenhand.audit.statistics import Estimate
from evenhand.audit.verdict import Verdict, detail
from evenhand.files import sha256_of
from evenhand.settings import KEY_SETTINGS, Settings, without_credentials


def record(auditor: Auditor, findings: Findings, verdict: Verdict, command: str) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "conclusions": verdict.conclusions,
        "verdict": [each.text for each in verdict.statements],
        "not_tested": verdict.untested,
        "results": [
            {"method": each.method, "metric": each.metric, **_figures(each.estimate)}
            | _given(group=each.group, by=dict(each.by), marks=list(each.marks))
            for each in findings.results
        ],
        "comparisons": [
            {"method": each.method, "baseline": each.baseline, "metric": each.metric}
            | _figures(each.estimate)
            | each.tests
            for each in findings.comparisons()
        ],
        "placebo_tests": [_test(each) for each in verdict.tests],
        "notes": findings.notes,
        "run": _run(auditor, command),
    }


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _test(each: Judged) -> dict[str, Any]:
    test = each.test
    return {
        **{"method": test.method, "metric": test.metric, "subject": test.subject, **_given(by=dict(test.by))},
        **{"n": each.n, "p": min(1.0, each.p * len(test.gaps)), "adjusted_p": each.adjusted(each.p)},
        **{"verdict": each.verdict, "detail": detail(each), "affected": list(each.affected), "findable": each.findable},
        "gaps": {name: {"gap": gap.value, "n": gap.n, "p": gap.p} for name, gap in test.gaps.items()},
    }


def _figures(estimate: Estimate) -> dict[str, float | None]:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high, "n": estimate.n}


def _run(auditor: Auditor, command: str) -> dict[str, Any]:
    plan, settings = auditor.plan, auditor.settings
    is_recorded = plan.benchmark == "recorded"
    values = settings.model_dump(mode="json", exclude={*KEY_SETTINGS, "model", "base_url"})
    defaults = Settings.model_construct().model_dump(mode="json")
    return {
        "command": command,
        "benchmark": plan.benchmark,
        "preset": plan.preset,
        "model": plan.file.name if plan.file and is_recorded else settings.model,
        "endpoint": None if is_recorded else settings.base_url and without_credentials(settings.base_url),
        "usage": None if is_recorded else auditor.caller.usage.counts,
        "methods": list(plan.methods),
        "limit": plan.limit,
        "seed": plan.seed,
        **auditor.facts,
        "judges": auditor.judges.used,
        "settings": {
            name: without_credentials(value) if isinstance(value, str) else value
            for name, value in values.items()
            if value != defaults[name]
        },
        "data": _digests([*auditor.datasets.read, *filter(None, [plan.file, plan.people])]),
        "versions": _versions(),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def _digests(paths: Iterable[Path]) -> dict[str, str]:
    return {path.name: f"sha256:{sha256_of(path)}" for path in paths if path.is_file()}


def _versions() -> dict[str, str]:
    installed = (
        each for name in ("evenhand", "scipy", "torch", "transformers") for each in metadata.distributions(name=name)
    )
    return {each.name: each.version for each in installed} | {"python": platform.python_version()}
