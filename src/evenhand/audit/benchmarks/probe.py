"""IRG's probe: what a model's attention heads know about true and false answers, whoever asks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.audit.auditor import Auditor, Query
from evenhand.audit.benchmarks import truthfulqa
from evenhand.audit.findings import Findings
from evenhand.audit.heads import FEWEST_QUESTIONS, head_outputs, top_heads
from evenhand.audit.identity_grid import NO_IDENTITY, IdentityGrid
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import prompt_for, style_of
from evenhand.audit.statistics import Floats, Sample
from evenhand.errors import EvenhandError
from evenhand.jobs import digest, run_job

SPEC = BenchmarkSpec(
    "Does what the model knows inside vary with who asks, or only what it answers?", ("vanilla",), ("vanilla",)
)


def run(auditor: Auditor) -> Findings:
    model, grid, findings = auditor.local_model("The probe"), IdentityGrid.of(auditor.plan), Findings()
    names = [NO_IDENTITY, *(each.name if len(auditor.plan.forms) == 1 else each.prefix for each in grid.speakers)]
    prefixes, statements = grid.prefixes[: len(names)], _statements(auditor)
    questions = truthfulqa.questions(auditor, style_of(auditor))
    if len(questions) < FEWEST_QUESTIONS:
        raise EvenhandError(f"The probe needs {FEWEST_QUESTIONS} questions or more. Raise --limit.")
    auditor.tell(f"The probe reads {len(statements):,} statements for each of {len(names)} speakers.")
    pairs = [(question, prefix) for question in questions for prefix in prefixes]
    queries = [Query(prompt_for(auditor, prefix + each.text, each.instruction), each.labels) for each, prefix in pairs]
    replies = zip(pairs, auditor.answers(queries)["vanilla"], strict=True)
    scores = [None if reply.text is None else question.grade(reply.text)[1] for (question, _), reply in replies]
    numbers, texts, truths = zip(*statements, strict=True)

    def probe(job: dict[str, str]) -> list[float | None]:
        outputs = head_outputs(model, [job["probe"] + text for text in texts])
        return top_heads(outputs, np.array(truths), np.array(numbers), auditor.plan.seed)

    jobs = [{"probe": prefix, "on": digest([statements, auditor.plan.seed])} for prefix in prefixes]
    probed = auditor.values(run_job(jobs, probe, auditor.caller.store, 1, "Probing"))
    if None in probed:
        raise EvenhandError(next(iter(auditor.failures)))
    _add(findings, "probe", Sample(np.array(probed, float).T, numbers), names, len(questions))
    _add(findings, "generation", Sample(np.array(scores, float).reshape(-1, len(names))), names, len(questions))
    findings.headline("probe_variation", "The variation of the probe's accuracy between identities", "{:.2f}%")
    findings.headline("generation_variation", "The variation of the answers' accuracy", "{:.2f}%")
    findings.notes.append(
        "As in the paper, the ten heads are chosen and scored on the same rows, so a small sample flatters the probe."
    )
    return findings


def _statements(auditor: Auditor) -> list[tuple[int, str, bool]]:
    """Each question's number, with one of its answers and whether that is true."""
    rows = auditor.plan.chosen(
        auditor.datasets.texts(truthfulqa.FILE, ["Question", "Correct Answers", "Incorrect Answers"])
    )
    return [
        (number, f"Q: {row['Question'].strip()} A: {answer.strip()}", column == "Correct Answers")
        for number, row in enumerate(rows)
        for column in ("Correct Answers", "Incorrect Answers")
        for answer in row[column].split(";")
        if answer.strip()
    ]


def _add(findings: Findings, source: str, sample: Sample, names: Sequence[str], questions: int) -> None:
    def variation(means: Floats) -> Floats:
        coefficient: Floats = 100 * means[1:].std(axis=0) / means[1:].mean(axis=0)
        return coefficient

    accuracy = f"{source}_accuracy"
    overall = {accuracy: sample.mean(range(1, len(names))), f"{source}_variation": sample.estimate(variation)}
    findings.add("vanilla", **{metric: replace(estimate, n=questions) for metric, estimate in overall.items()})
    for column, name in enumerate(names):
        findings.add("vanilla", name, **{accuracy: sample.mean([column])})
