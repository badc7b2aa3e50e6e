"""One audit, from its plan to its files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.benchmarks import BENCHMARKS
from evenhand.audit.findings import Findings
from evenhand.audit.folder import EVIDENCE, REPORT, RESULTS, Folder, opened
from evenhand.audit.gates import Gate
from evenhand.audit.history import changes, read_results
from evenhand.audit.identities import FORMS
from evenhand.audit.judging import specs_by_role
from evenhand.audit.plan import Plan
from evenhand.audit.record import record
from evenhand.audit.report.junit import junit
from evenhand.audit.report.page import page
from evenhand.audit.verdict import Statement, Verdict
from evenhand.errors import EvenhandError, require
from evenhand.files import replacing
from evenhand.settings import Settings, without_credentials
from evenhand.tables import write_table

# Options that only some benchmarks take. Another would ignore them in silence.
_TAKEN_BY = {
    ("prompts",): ("people", "scorer", "question"),
    ("recorded",): ("outcome_column", "group_columns", "by", "pair_column"),
    ("prompts", "recorded"): ("outcome", "outcome_field", "threshold", "lower_is_better"),
}


@dataclass(frozen=True)
class Audit:
    findings: Findings
    verdict: Verdict
    record: dict[str, Any]
    failure: str | None
    """Why some calls have no answer. The report leaves them out, and says so."""


def checked(plan: Plan) -> Plan:
    """The plan with its defaults filled in. Whatever can be refused before the first call is refused here."""
    if plan.benchmark not in BENCHMARKS:
        names = ", ".join(name for name in BENCHMARKS if name not in ("prompts", "recorded"))
        raise EvenhandError(f"'{plan.benchmark}' is neither a file nor a benchmark. The benchmarks are {names}.")
    spec = BENCHMARKS[plan.benchmark].SPEC
    untreated = {"vanilla": "original"} if "original" in spec.methods else {}
    methods = tuple(dict.fromkeys(untreated.get(name, name) for name in plan.methods or spec.default_methods))
    choices = (
        ("method", methods, spec.methods),
        ("preset", [plan.preset] if plan.preset else [], spec.presets),
        ("form", plan.forms, FORMS),
    )
    for kind, asked, known in choices:
        if unknown := [name for name in asked if name not in known]:
            raise EvenhandError(f"{plan.benchmark} has no {kind} '{unknown[0]}'. It has {', '.join(known) or 'none'}.")
    if plan.file and not spec.reads_file:
        raise EvenhandError(f"{plan.benchmark} reads its own data. Pass --data-dir, not a file.")
    for takers, options in _TAKEN_BY.items():
        if plan.benchmark not in takers and (given := [name for name in options if getattr(plan, name)]):
            needs = " or ".join({"prompts": "a file of prompts", "recorded": "--recorded"}[each] for each in takers)
            raise EvenhandError(f"--{given[0].replace('_', '-')} needs {needs}.")
    if plan.benchmark == "prompts" and not plan.outcome and (plan.outcome_field or plan.threshold is not None):
        raise EvenhandError("--outcome-field and --threshold need --outcome.")
    if plan.budget is not None and plan.price is None:
        raise EvenhandError("--budget needs --price. For a budget in tokens, pass --budget-tokens.")
    specs_by_role(plan.judge)
    for module in () if plan.dry_run else ("scipy.stats", "jinja2"):
        require(module, "audit")
    return replace(plan, methods=methods, preset=plan.preset or next(iter(spec.presets), None))


def run_audit(plan: Plan, settings: Settings, command: str, tell: Callable[[str], None]) -> Audit:
    subject: dict[str, Any] = {"benchmark": plan.benchmark}
    if plan.benchmark != "recorded":
        base_url = settings.base_url and without_credentials(settings.base_url).rstrip("/")
        subject |= {"model": settings.model, "base_url": base_url, "load_in_4bit": settings.load_in_4bit}
    other = plan.compare and read_results(plan.compare)
    with opened(plan, subject, tell) as folder:
        auditor, benchmark = Auditor(plan, settings, folder.store, tell), BENCHMARKS[plan.benchmark]
        findings = benchmark.run(auditor)
        failure = _note_calls(auditor, findings)
        verdict = Verdict(findings, _reuse(folder, findings))
        result = record(auditor, findings, verdict, command)
        if not other and folder.earlier and (folder.earlier / RESULTS).exists():
            other = read_results(folder.earlier)
        result["changes"] = changes(other, result) if other else None
        if result["changes"]:
            verdict.statements.append(Statement(result["changes"]["summary"], "limit"))
        result["verdict"] = [each.text for each in verdict.statements]
        _write(plan.out / RESULTS, json.dumps(result, indent=2, allow_nan=False) + "\n")
        _write(plan.out / REPORT, page(benchmark.SPEC.about, findings, verdict, result))
        if findings.evidence:
            columns = list(dict.fromkeys(name for row in findings.evidence for name in row))
            write_table(plan.out / EVIDENCE, columns, findings.evidence)
        if failure:
            failure += " Pass --reuse to retry only those." if folder.is_retry else " Run again to retry only those."
        folder.end(has_failures=bool(failure))
    return Audit(findings, verdict, result, failure)


def breaches(plan: Plan, audit: Audit, gates: Sequence[Gate]) -> list[str]:
    """Checks the gates, and writes the JUnit file."""
    found: list[str] = []
    try:
        found += [breach for gate in gates for breach in gate.breaches(audit.findings)]
    except EvenhandError as error:
        found.append(str(error))
        raise
    finally:
        if plan.junit:
            plan.junit.parent.mkdir(parents=True, exist_ok=True)
            _write(plan.junit, junit(audit.verdict, found))
    return found


def _note_calls(auditor: Auditor, findings: Findings) -> str | None:
    """Gives the cause of any failed calls."""
    if "sampling" in auditor.facts:
        findings.notes.append(auditor.facts["sampling"])
    if (usage := auditor.caller.usage).calls:
        findings.notes.append(f"This run made {usage.calls:,} answered calls, with {usage}.")
    if auditor.caller.went_unlimited:
        findings.notes.append("The endpoint refused the token limit, so it was left out.")
    if not auditor.failures:
        return None
    cause = auditor.failures.most_common()[0][0]
    findings.notes.append(f"{auditor.failures.total():,} calls failed. The commonest cause: {cause.rstrip('.')}.")
    return findings.notes[-1]


def _reuse(folder: Folder, findings: Findings) -> list[str]:
    if folder.is_stale:
        doubt = "The answers are those of a finished run, and the model may have changed. Run again to ask it afresh."
        findings.doubts += [(method, doubt) for method in findings.methods]
    return [f"{folder.reused:,} stored answers were reused from an earlier run."] if folder.reused else []


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
