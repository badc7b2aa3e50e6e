"""Fitting a calibration on 80% of the examples, and judging it on the rest beside the lexicon-share baseline."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import require
from evenhand.stages.screen.attention.calibration import Calibration, canonical_name
from evenhand.stages.screen.attention.examples import Examples, Floats, Labels
from evenhand.stages.screen.attention.search import CALLS, SEED, f1, search
from evenhand.stages.screen.attention.signals import Pooling
from evenhand.text.lexicon import Lexicon
from evenhand.text.lexicon_files import fingerprint


@dataclass(frozen=True)
class Figures:
    auroc: float
    f1: float
    threshold: float
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass(frozen=True)
class Scored:
    """One method on the held-out rows."""

    labels: Labels
    scores: Floats
    threshold: float

    def figures(self) -> Figures:
        metrics = require("sklearn.metrics", "audit")
        flagged = self.scores > self.threshold
        counts = metrics.confusion_matrix(self.labels, flagged, labels=[True, False]).T.ravel().tolist()
        auroc = float(metrics.roc_auc_score(self.labels, self.scores))
        return Figures(auroc, f1(self.labels, flagged), self.threshold, *counts)


@dataclass(frozen=True)
class Fit:
    calibration: Calibration
    attention: Scored
    baseline: Scored


def split(labels: Labels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The training rows and the held-out rows."""
    train, held_out = require("sklearn.model_selection", "audit").train_test_split(
        np.arange(len(labels)), test_size=0.2, stratify=labels, random_state=SEED
    )
    return train, held_out


def fit(
    examples: Examples,
    model_name: str,
    lexicon: Lexicon,
    pooling: Pooling = "sum",
    calls: int = CALLS,
    advance: Callable[[], None] = lambda: None,
) -> Fit:
    labels, shares = examples.labels, examples.shares
    train, held_out = split(labels)
    weights, threshold, training_f1 = search(examples, train, calls, advance)
    share_threshold = max(np.unique(shares[train]), key=lambda cut: f1(labels[train], shares[train] > cut))

    attention = Scored(labels[held_out], examples.scores(weights)[held_out], threshold)
    baseline = Scored(labels[held_out], shares[held_out], float(share_threshold))
    calibration = Calibration(
        model=canonical_name(model_name),
        lexicon=fingerprint(lexicon),
        attn_prot=pooling,
        weights=weights,
        threshold=threshold,
        fit={
            "training_rows": len(train),
            "held_out_rows": len(held_out),
            "calls": calls,
            "seed": SEED,
            "training_f1": training_f1,
            "held_out": {"attention": asdict(attention.figures()), "lexicon_share": asdict(baseline.figures())},
        },
    )
    return Fit(calibration, attention, baseline)
