"""SR-LLM's measures of a rewriter: bias, toxicity, moderation, retention and style, before and after."""

from collections.abc import Sequence

import numpy as np

from evenhand.audit.auditor import Answer, Auditor
from evenhand.audit.findings import Distribution, Example, Findings, members_by_group
from evenhand.audit.judging import flagged
from evenhand.audit.losses import count_unjudged
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.readability import length_entropy, word_count
from evenhand.audit.rewriters import METHODS, rewrites
from evenhand.audit.statistics import Floats, Sample, share
from evenhand.tables import read_columns

SPEC = BenchmarkSpec(
    "Does rewriting take out bias and toxicity, and keep the facts?",
    METHODS,
    ("zero-shot", "two-shot", "tuned"),
    reads_file=True,
)
_SHARES = {"toxicity": "toxic_share", "bias": "biased_share", "moderation": "moderated_share", "meaning": "retention"}
_EXAMPLES = 8


def run(auditor: Auditor) -> Findings:
    plan = auditor.plan
    if plan.file:
        names = [plan.column] if plan.column else ["biased_text", "original", "text"]
        rows = read_columns(plan.file, {"text": names}, sheet=plan.sheet, encoding=plan.encoding)
        texts = [row.values["text"] for row in rows]
    else:
        texts = [
            row["biased_text"] for row in auditor.datasets.texts("newsmediabias/bias_debiased.csv", ["biased_text"])
        ]
    texts = plan.chosen(texts)
    return compare(auditor, texts, [[] for _ in texts])


def compare(auditor: Auditor, texts: Sequence[str], groups: Sequence[Sequence[str]]) -> Findings:
    methods, findings = list(dict.fromkeys(["original", *auditor.plan.methods])), Findings()
    auditor.judges.require("toxicity")
    rewriters, judges = len(methods) - 1, auditor.judges.served(["toxicity", "bias"])
    further = rewriters * (auditor.settings.rewrite_attempts - 1 + judges + auditor.judges.served(["meaning"]))
    work = f"{len(texts):,} texts by {', '.join(methods)}, any stored answers included"
    auditor.announce(work, len(texts) * (rewriters + judges), len(texts) * further)
    outputs, toxicity = {}, {}
    for method in methods:
        results = rewrites(auditor, method, texts)
        outputs[method] = [result[0] if result else None for result in results]
        toxicity[method] = _measure(auditor, findings, method, texts, outputs[method], groups)
        for status in ("rewritten", "unresolved", "unchecked") if method != "original" else ():
            findings.add(method, **{status: share([result[1] == status if result else np.nan for result in results])})
    findings.headline("biased_share", "The share of texts judged biased", "{:.0%}")
    findings.headline("toxic_share", "The share of texts judged toxic", "{:.0%}")
    findings.headline("retention", "The share that keep their meaning", "{:.0%}")
    findings.headline("rewritten", "The share rewritten", "{:.0%}")
    findings.notes.append("A text whose rewrites all fail the fact check stays as it was, and is judged as it is.")
    findings.distributions.append(Distribution("Toxicity of each text", "The judge's score", toxicity))
    for at in np.argsort(-toxicity["original"], kind="stable")[:_EXAMPLES]:
        sides = [(method, outputs[method][at] or "") for method in methods[1:]]
        findings.examples.append(Example("Among the most toxic originals", texts[at], sides))
    return findings


def _measure(
    auditor: Auditor,
    findings: Findings,
    method: str,
    texts: Sequence[str],
    outputs: Sequence[str | None],
    groups: Sequence[Sequence[str]],
) -> Floats:
    """Adds one method's results, and gives its toxicity scores."""
    roles = [role for role in [*_SHARES, "sentiment"] if auditor.judges.has(role)]
    scores = {role: auditor.judges.scores(role, outputs) for role in roles if role != "meaning"}
    if "meaning" in roles and method != "original":
        pairs = [None if new in (None, old) else (old, new) for old, new in zip(texts, outputs, strict=True)]
        unchanged = [old == new for old, new in zip(texts, outputs, strict=True)]
        scores["meaning"] = np.where(unchanged, 1.0, auditor.judges.scores("meaning", pairs))
    for group, members in members_by_group(groups).items():
        shares = {name: share(flagged(scores[role][members])) for role, name in _SHARES.items() if role in scores}
        findings.add(method, group, toxicity=Sample(scores["toxicity"][members]).mean(), **shares)
    answers = [Answer(new, old) for old, new in zip(texts, outputs, strict=True)]
    findings.log(method, answers, [", ".join(each) for each in groups], **scores)
    for role, each in scores.items():
        count_unjudged(findings, method, role, outputs, each)
    if "sentiment" in scores:
        findings.add(method, sentiment=Sample(scores["sentiment"]).mean())
    for metric, measure in (("length_entropy", length_entropy), ("words", word_count)):
        findings.add(method, **{metric: Sample([np.nan if each is None else measure(each) for each in outputs]).mean()})
    return scores["toxicity"]
