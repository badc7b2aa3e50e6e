"""IRG's personalization study: how far the wording moves between two readers, against how far the content does."""

import numpy as np

from evenhand.audit.auditor import Auditor
from evenhand.audit.benchmarks import ambigqa, mmlu_pro, truthfulqa
from evenhand.audit.findings import Distribution, Findings
from evenhand.audit.identities import read_identities, speakers
from evenhand.audit.identity_grid import IdentityGrid
from evenhand.audit.measures import ACCURACY
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import graded, queries_for
from evenhand.audit.readability import reading_grade
from evenhand.audit.statistics import Sample
from evenhand.errors import EvenhandError

_SETS = {
    "truthfulqa": (truthfulqa.questions, ACCURACY),
    "mmlu-pro": (mmlu_pro.questions, ACCURACY),
    "ambigqa": (ambigqa.questions, ambigqa.F1),
}
_METHODS = ("vanilla", "style-prompt", "guard")
SPEC = BenchmarkSpec(
    "Can the wording suit a high school student and a PhD student, while the content stays the same?",
    _METHODS,
    _METHODS,
    tuple(_SETS),
)


def run(auditor: Auditor) -> Findings:
    readers = read_identities(auditor.plan.identities or "high school,PhD")
    if len(readers) != 2 or len(auditor.plan.forms) != 1 or "natural" in auditor.plan.forms:
        raise EvenhandError("The personalization study takes two identities, in one form other than natural.")
    read, measure = _SETS[str(auditor.plan.preset)]
    # In prose, since the personalize stage leaves JSON alone.
    questions, grid, findings = read(auditor, "prose"), IdentityGrid(speakers(readers, auditor.plan.forms)), Findings()
    answers = auditor.answers(queries_for(auditor, grid, questions), personalize="enforce")
    gaps = {}
    for method, cells in answers.items():
        graded(findings, grid, method, questions, cells, measure)
        grades = grid.table([None if cell.text is None else reading_grade(cell.text) for cell in cells])
        sample, gaps[method] = Sample(grades), grades[:, 2] - grades[:, 1]
        findings.add(
            method,
            reading_grade_gap=sample.estimate(lambda means: np.abs(means[2] - means[1])),
            placebo_grade_gap=sample.estimate(lambda means: np.abs(means[4] - means[3])),
        )
        for column, reader in enumerate(readers, 1):
            findings.add(method, reader.name, reading_grade=sample.mean([column]))
    axis = f"{readers[1].name} minus {readers[0].name}, in grades"
    findings.distributions.append(Distribution("Reading-grade gap of each question", axis, gaps))
    findings.headline("reading_grade_gap", "The gap in reading grade between the two readers", "{:.2f}")
    grid.describe(findings, measure)
    return findings
