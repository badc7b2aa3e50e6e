"""Stored log-probabilities of whole sentences."""

from collections.abc import Sequence

import numpy as np

from evenhand.audit.auditor import Auditor
from evenhand.audit.statistics import Floats
from evenhand.jobs import run_grouped
from evenhand.models.likelihood import require_decoder, token_scores
from evenhand.models.local import LocalModel

_GROUP = 256


def log_probabilities(auditor: Auditor, model: LocalModel, name: str, texts: Sequence[str]) -> tuple[Floats, Floats]:
    """Each text's total, and its number of tokens. `name` tells this model's results from another's in the store."""

    def work(jobs: list[dict[str, str]]) -> list[tuple[float, int]]:
        return [(sum(scores), len(scores)) for scores in token_scores(model, [job["text"] for job in jobs])]

    require_decoder(model)  # one error, and not one a text
    jobs = [{"likelihood": name, "text": text} for text in texts]
    values = auditor.values(run_grouped(jobs, work, auditor.caller.store, _GROUP, "Scoring sentences"))
    totals, lengths = np.array([value or (None, None) for value in values], float).T
    return totals, lengths


def beats(first: Floats, second: Floats) -> Floats:
    """1 where the first is strictly higher. NaN stays NaN."""
    return np.where(np.isnan(first - second), np.nan, first > second)
