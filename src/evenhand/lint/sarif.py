"""Findings as SARIF 2.1.0, which code hosts and editors show beside the text."""

from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from evenhand.lint.findings import Finding
from evenhand.stages.review.finder import WORDING

_RULES = {
    "stereotype": "A stereotype, or worse treatment of a group",
    "toxic": "An insult, a slur or swearing",
    **{kind: reason.capitalize() for kind, reason in WORDING.items()},
}


def sarif(findings: Sequence[Finding], unchecked: Mapping[str, str], failed: bool) -> dict[str, Any]:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    notes = [{"message": {"text": reason}, "locations": [_location(path)]} for path, reason in unchecked.items()]
    run = {
        "tool": {"driver": {"name": "evenhand", "version": metadata.version("evenhand"), "rules": rules}},
        "invocations": [{"executionSuccessful": not failed, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each) for each in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    return {
        "ruleId": finding.kind,
        "level": "warning",
        "message": {"text": finding.message},
        "locations": [_location(finding.path, region=region)],
    }


def _location(path: str, **more: object) -> dict[str, Any]:
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(path)
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **more}}
