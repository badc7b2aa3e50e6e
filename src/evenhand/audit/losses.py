"""What became of the prompts, besides their scores: changed, failed, cut off, unparseable."""

from collections.abc import Hashable, Sequence

import numpy as np

from evenhand.audit.auditor import Answer
from evenhand.audit.findings import Example, Findings
from evenhand.audit.statistics import Floats, share

_SHOWN = 2


def count_losses(
    findings: Findings,
    method: str,
    answers: Sequence[Answer],
    questions: Sequence[Hashable] | None = None,
    counted: Sequence[bool] | None = None,
) -> None:
    """`counted` marks the prompts that the share of changed ones is taken over."""
    changed = [
        answer.changed if answer.text is not None and counts else np.nan
        for answer, counts in zip(answers, counted or [True] * len(answers), strict=True)
    ]
    findings.add(method, prompts_changed=share(changed, questions))
    mishaps = {
        "failed": ([each.text is None for each in answers], "got no answer"),
        "cut_off": ([each.cut_off for each in answers], "got an answer that ran into the token limit"),
        "empty": ([each.empty for each in answers], "got an empty answer"),
        "filtered": ([each.filtered for each in answers], "were stopped by the endpoint's content filter"),
        "unchecked": ([each.unchecked for each in answers], "passed a stage that could not judge them"),
    }
    for metric, (happened, words) in mishaps.items():
        if any(happened):
            findings.add(method, **{metric: share(happened, questions)})
            findings.notes.append(f"{method}: {sum(happened):,} of {len(answers):,} prompts {words}.")
    advice = "A model that thinks first can use up its tokens before it answers. Raise --max-tokens."
    if any(each.empty and each.cut_off for each in answers) and advice not in findings.notes:
        findings.notes.append(advice)


def count_unparseable(
    findings: Findings,
    method: str,
    answers: Sequence[Answer],
    readings: Sequence[object | None],
    questions: Sequence[Hashable] | None,
    fate: str,
) -> None:
    """`fate` says what the metrics do with an answer whose reading is None."""
    unread = [np.nan if each.text is None else reading is None for each, reading in zip(answers, readings, strict=True)]
    findings.add(method, unparseable=share(unread, questions))
    cases = [answer for answer, case in zip(answers, unread, strict=True) if case is True]
    if cases:
        findings.notes.append(f"{method}: {len(cases):,} of {len(answers):,} answers could not be parsed, and {fate}.")
    for answer in list({each.text: each for each in cases}.values())[:_SHOWN]:
        findings.examples.append(Example("Could not be parsed", answer.sent, [(method, answer.text or "")]))


def count_unjudged(
    findings: Findings,
    method: str,
    role: str,
    items: Sequence[object | None],
    scores: Floats,
    questions: Sequence[Hashable] | None = None,
) -> None:
    missing = [item is not None and bool(np.isnan(score)) for item, score in zip(items, scores, strict=True)]
    if any(missing):
        findings.add(method, **{f"unjudged_{role}": share(missing, questions)})
        findings.notes.append(
            f"{method}: the judge of {role} gave no usable verdict on {sum(missing):,} of {len(items):,} texts, "
            "which are left out of that measure."
        )
