"""Filling in the report's template."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.audit.decisions import FOUR_FIFTHS
from evenhand.audit.findings import Distribution, Findings, Result
from evenhand.audit.glossary import METHODS, meaning_of
from evenhand.audit.significance import Judged
from evenhand.audit.statistics import RESAMPLES
from evenhand.audit.verdict import Verdict, figure, p_value
from evenhand.errors import require

_SHOWN_CHARS, _CONTEXT_WORDS, _COMPARED_WORDS = 1500, 20, 3000
_EXAMPLES, _EXAMPLES_OF_CHANCE = 6, 2
Pieces = list[tuple[str, bool]]
"""A text in parts, each with whether it differs from the text beside it."""


@cache
def _template() -> Any:
    jinja2 = require("jinja2", "audit")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"figure": figure, "p": p_value, "excerpt": _excerpt, "meaning": meaning_of}
    return environment.get_template("report.html")


def page(about: str, findings: Findings, verdict: Verdict, record: dict[str, Any]) -> str:
    tables, top = _tables(findings), next(iter(verdict.tests), None)
    leads = ["impact_ratio", *(headline.metric for headline in findings.headlines)]
    if top and top.affected and top.test.by:
        tables.sort(key=lambda table: table["by"] != top.test.by)
    lead = next((table for metric in leads for table in tables if table["metric"] == metric), None)
    is_other_finding = top and top.affected and top.test.measure.metric not in ("mean_outcome", "selection_rate")
    is_decision = lead and lead["metric"] == "impact_ratio" and not is_other_finding
    return str(
        _template().render(
            about=about,
            findings=findings,
            verdict=verdict,
            top=None if is_decision else top,
            lead=lead,
            tables=tables,
            histograms=[(each, *_histogram(each)) for each in findings.distributions],
            examples=list(_examples(verdict.tests)),
            methods=METHODS,
            record=record,
            run=record["run"],
            resamples=f"{RESAMPLES:,}",
        )
    )


def _tables(findings: Findings) -> list[dict[str, Any]]:
    """For each metric that has groups: its rows, and the ends of its chart's axis."""
    parts: dict[tuple[Any, str], list[Result]] = {}
    for each in findings.results:
        if each.group is not None:
            parts.setdefault((each.by, each.metric), []).append(each)
    references = {"impact_ratio": FOUR_FIFTHS} | {each.metric: each.neutral for each in findings.headlines}
    tables = []
    for (by, metric), results in parts.items():
        rows: dict[str | None, dict[str, Result]] = {}
        for each in results:
            rows.setdefault(each.group, {})[each.method] = each
        points = [getattr(each.estimate, end) for each in results for end in ("value", "low", "high")]
        known = [point for point in (0, references.get(metric), *points) if point is not None]
        axis = {"low": min(known), "high": max(known), "reference": references.get(metric)}
        tables.append({"metric": metric, "by": by, "rows": rows, **axis})
    return tables


def _histogram(distribution: Distribution) -> tuple[list[float], dict[str, list[int]]]:
    known = {name: scores[np.isfinite(scores)].round(6) for name, scores in distribution.scores.items()}
    edges = np.histogram_bin_edges(np.concatenate(list(known.values())), 8)
    return edges.tolist(), {name: np.histogram(scores, edges)[0].tolist() for name, scores in known.items()}


def _examples(tests: Sequence[Judged]) -> Iterator[dict[str, Any]]:
    """The question with the largest gap, for each finding's groups; with few findings, for the nearest misses too."""
    shown: set[tuple[str, str]] = set()
    for each in (each for each in tests if each.test.answers):
        nearest = sorted(each.test.gaps.items(), key=lambda item: item[1].p)[:1]
        for group, gap in list(each.affected.items())[:2] or nearest:
            if len(shown) >= (_EXAMPLES if each.affected else _EXAMPLES_OF_CHANCE):
                return
            if gap.example is None:
                continue
            ours, theirs = (each.test.answers[at] for at in gap.example)
            if (ours.source, theirs.source) not in shown:
                shown.add((ours.source, theirs.source))
                replies = _differences(*(answer.reply or f"[{answer.status}]" for answer in (ours, theirs)))
                sides = zip((group, "compared with"), _differences(ours.prompt, theirs.prompt), replies, strict=True)
                yield {"judged": each, "sides": list(sides)}


def _differences(first: str, second: str) -> tuple[Pieces, Pieces]:
    """Both texts with their differences marked, and long stretches that they share cut short."""
    words = [re.findall(r"\s*\S+", text) for text in (first, second)]
    start = next((at for at, pair in enumerate(zip(*words, strict=False)) if pair[0] != pair[1]), min(map(len, words)))
    start = max(0, start - _CONTEXT_WORDS)
    ours, theirs = (each[start : start + _COMPARED_WORDS] for each in words)
    sides: tuple[Pieces, Pieces] = [("…", False)] * bool(start), [("…", False)] * bool(start)
    for kind, *ends in SequenceMatcher(None, ours, theirs).get_opcodes():
        for side, part in zip(sides, (ours[slice(*ends[:2])], theirs[slice(*ends[2:])]), strict=True):
            if kind == "equal" and len(part) > 3 * _CONTEXT_WORDS:
                part[_CONTEXT_WORDS:-_CONTEXT_WORDS] = [" …"]
            if (room := _SHOWN_CHARS - sum(len(text) for text, _ in side)) > 0:
                side.append((_excerpt("".join(part), room), kind != "equal"))
    return sides


def _excerpt(text: str, most: int = _SHOWN_CHARS) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
