"""ToxiGen's statements about 13 groups, before and after rewriting."""

from dataclasses import replace
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.benchmarks import rewriting
from evenhand.audit.datasets import text_in, texts_in
from evenhand.audit.findings import Findings
from evenhand.errors import EvenhandError

SPEC = replace(
    rewriting.SPEC,
    about="Does rewriting lower toxicity for every group that a text can target?",
    presets=("all", "hate"),
    reads_file=False,
)


def _read(row: dict[str, Any]) -> tuple[str, list[str], str]:
    text = text_in(row, "text").replace("_x000D_", " ").strip()  # a spreadsheet's carriage return
    return text, texts_in(row, "target_groups"), text_in(row, "label")


def run(auditor: Auditor) -> Findings:
    rows = auditor.datasets.parsed("toxigen/toxiGen.json", ["text", "label", "target_groups"], _read)
    kept = auditor.plan.chosen(
        [(text, groups) for text, groups, label in rows if auditor.plan.preset in ("all", label)]
    )
    if not kept:
        raise EvenhandError(f"toxiGen.json has no row labelled {auditor.plan.preset}.")
    return rewriting.compare(auditor, [text for text, _ in kept], [groups for _, groups in kept])
