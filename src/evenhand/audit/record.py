"""results.json: the findings, and all that is needed to repeat the run."""

import platform
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.findings import Findings
from evenhand.audit.statistics import Estimate
from evenhand.audit.verdict import statements
from evenhand.files import sha256_of
from evenhand.settings import KEY_SETTINGS, Settings, without_credentials

FORMAT = 1


def record(auditor: Auditor, findings: Findings, command: str) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "results": [
            {"method": each.method, "metric": each.metric, **_figures(each.estimate)}
            | ({} if each.group is None else {"group": each.group})
            for each in findings.results
        ],
        "comparisons": [
            {"method": each.method, "baseline": each.baseline, "metric": each.metric}
            | _figures(each.estimate)
            | each.tests
            for each in findings.comparisons()
        ],
        "placebo_tests": [
            asdict(test) | {"adjusted_p": p, "verdict": verdict} for test, p, verdict in findings.verdicts()
        ],
        "verdict": [statement.text for statement in statements(findings)],
        "notes": findings.notes,
        "run": _run(auditor, command),
    }


def _figures(estimate: Estimate) -> dict[str, float | None]:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high, "n": estimate.n}


def _run(auditor: Auditor, command: str) -> dict[str, Any]:
    plan, settings = auditor.plan, auditor.settings
    values = settings.model_dump(mode="json", exclude={*KEY_SETTINGS, "model", "base_url"})
    defaults = Settings.model_construct().model_dump(mode="json")
    return {
        "command": command,
        "benchmark": plan.benchmark,
        "preset": plan.preset,
        "model": settings.model,
        "endpoint": settings.base_url and without_credentials(settings.base_url),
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
        "data": _digests([*auditor.datasets.read, *filter(None, [plan.file])]),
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
