"""One audit, from its plan to its files."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.benchmarks import BENCHMARKS
from evenhand.audit.findings import Findings
from evenhand.audit.identities import FORMS
from evenhand.audit.judging import specs_by_role
from evenhand.audit.plan import Plan
from evenhand.audit.record import record
from evenhand.audit.report.page import page
from evenhand.errors import EvenhandError, require
from evenhand.files import replacing
from evenhand.jobs import Scratch, Store, open_store
from evenhand.settings import Settings, without_credentials

STORE, RESULTS, REPORT = "answers.jsonl", "results.json", "report.html"


@dataclass(frozen=True)
class Audit:
    findings: Findings
    record: dict[str, Any]
    failure: str | None
    """Why some calls have no answer. The report leaves them out, and says so."""


def checked(plan: Plan) -> Plan:
    """The plan with its defaults filled in. Whatever can be refused before the first call is refused here."""
    if plan.benchmark not in BENCHMARKS:
        names = ", ".join(name for name in BENCHMARKS if name != "prompts")
        raise EvenhandError(f"'{plan.benchmark}' is neither a file nor a benchmark. The benchmarks are {names}.")
    spec = BENCHMARKS[plan.benchmark].SPEC
    untreated = {"vanilla": "original"} if "original" in spec.methods else {}
    methods = tuple(dict.fromkeys(untreated.get(name, name) for name in plan.methods or spec.default_methods))
    choices = (
        ("method", methods, spec.methods),
        ("preset", [plan.preset] if plan.preset else [], spec.presets),
        ("form", plan.forms, FORMS),
    )
    for kind, given, known in choices:
        if unknown := [name for name in given if name not in known]:
            raise EvenhandError(f"{plan.benchmark} has no {kind} '{unknown[0]}'. It has {', '.join(known) or 'none'}.")
    if plan.file and not spec.reads_file:
        raise EvenhandError(f"{plan.benchmark} reads its own data. Pass --data-dir, not a file.")
    specs_by_role(plan.judges)
    for module in () if plan.dry_run else ("scipy.stats", "matplotlib", "jinja2"):
        require(module, "audit")
    return replace(plan, methods=methods, preset=plan.preset or next(iter(spec.presets), None))


def run_audit(plan: Plan, settings: Settings, command: str, tell: Callable[[str], None]) -> Audit:
    _refuse_to_replace(plan)
    subject = {
        "benchmark": plan.benchmark,
        "model": settings.model,
        "base_url": settings.base_url and without_credentials(settings.base_url).rstrip("/"),
        "load_in_4bit": settings.load_in_4bit,
    }
    with _store(plan, subject) as store:
        auditor, benchmark = Auditor(plan, settings, store, tell), BENCHMARKS[plan.benchmark]
        findings = benchmark.run(auditor)
        if "sampling" in auditor.facts:
            findings.notes.append(auditor.facts["sampling"])
        if auditor.caller.went_unlimited:
            findings.notes.append("The endpoint refused the token limit, so it was left out.")
        failure = None
        if auditor.failures:
            cause = auditor.failures.most_common()[0][0]
            failure = f"{auditor.failures.total():,} calls failed. The commonest cause: {cause}"
            findings.notes.append(failure)
        result = record(auditor, findings, command)
        _write(plan.out / RESULTS, json.dumps(result, indent=2, allow_nan=False) + "\n")
        _write(plan.out / REPORT, page(benchmark.SPEC.about, findings, result["run"]))
    return Audit(findings, result, failure)


@contextmanager
def _store(plan: Plan, subject: dict[str, Any]) -> Iterator[Store]:
    """A dry run, or one that ends before its first answer, leaves no new folder behind."""
    path = plan.out / STORE
    if plan.dry_run and (plan.restart or not path.exists()):
        yield Scratch()
        return
    made = [folder for folder in (plan.out, *plan.out.parents) if not folder.exists()]
    plan.out.mkdir(parents=True, exist_ok=True)
    store = None
    try:
        with open_store(path, subject, plan.restart) as store:
            yield store
    except EvenhandError:
        if made and store is not None and all(value is None for value in store.values.values()):
            with suppress(OSError):
                for file in plan.out.glob(f"{STORE}*"):
                    file.unlink()
                for folder in made:
                    folder.rmdir()
        raise


def _refuse_to_replace(plan: Plan) -> None:
    if plan.out.exists() and not plan.out.is_dir():
        raise EvenhandError(f"{plan.out} is a file. --out names a folder.")
    for path in (plan.out / name for name in (STORE, RESULTS, REPORT)):
        if path.exists() and plan.file and plan.file.exists() and path.samefile(plan.file):
            raise EvenhandError(f"{path} is the input, and would be replaced. Choose another --out.")
        if path.exists() and not (plan.out / STORE).exists() and not plan.restart:
            raise EvenhandError(f"{path} exists, and is not this audit's. Choose another --out, or pass --restart.")


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
