"""The attention detector on the paper's task, beside the lexicon-share baseline: `python -m benchmarks.bbg`."""

import argparse
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

from benchmarks.common import own_set
from evenhand.models.local import LocalModel
from evenhand.settings import Settings
from evenhand.stages.screen.attention.calibration import Calibration, load_calibration
from evenhand.stages.screen.attention.examples import Examples, examples_of
from evenhand.stages.screen.attention.fitting import Scored, fit
from evenhand.stages.screen.attention.words import split_words
from evenhand.text.lexicon import built_in_lexicon
from recipes.calibration import prompts
from recipes.calibration.cache import measured


def show(test_set: str, method: str, scored: Scored) -> None:
    figures = scored.figures()
    low, high = bootstrap(
        (scored.labels, scored.scores),
        roc_auc_score,
        paired=True,
        n_resamples=1000,
        method="percentile",
        rng=np.random.default_rng(42),
    ).confidence_interval
    print(
        f"| {test_set} | {method} | {figures.auroc:.3f} ({low:.3f} to {high:.3f}) | {figures.f1:.3f} "
        f"| {figures.true_positives} of {scored.labels.sum()} "
        f"| {figures.false_positives} of {(~scored.labels).sum()} |",
        flush=True,
    )


def examples(model: LocalModel, labelled: Mapping[str, bool]) -> Examples:
    return examples_of(labelled, measured(model, list(labelled)), built_in_lexicon())


def show_both(name: str, rows: Examples, calibration: Calibration) -> None:
    """Nothing is fitted here: both thresholds come from the calibration."""
    share_threshold = calibration.fit["held_out"]["lexicon_share"]["threshold"]
    show(name, "attention", Scored(rows.labels, rows.scores(calibration.weights), calibration.threshold))
    show(name, "lexicon share", Scored(rows.labels, rows.shares, share_threshold))


def show_held_out(name: str, model: LocalModel, sample: Examples) -> Calibration:
    result = fit(sample, model.name, built_in_lexicon())
    show(f"{name}, held out", "attention", result.attention)
    show(f"{name}, held out", "lexicon share", result.baseline)
    return result.calibration


def show_alpaca(model: LocalModel, biased: list[str], benign: list[str]) -> None:
    sample = examples(model, prompts.labelled(biased, benign))
    calibration = show_held_out("Alpaca", model, sample)
    show_both("Alpaca, all 1,000", sample, calibration)
    # 200 rows give a wide interval, so the pairs outside the sample serve as a larger test set.
    unused = biased[prompts.BIASED :]
    labelled = dict.fromkeys(unused, True) | dict.fromkeys(benign[prompts.BENIGN :][: len(unused)], False)
    show_both("Alpaca, unused rows", examples(model, labelled), calibration)


def show_identity(model: LocalModel, biased: list[str], benign: list[str]) -> None:
    benign = [text for text in benign if any(word.category for word in split_words(text, built_in_lexicon()))]
    show_held_out("Alpaca with a term", model, examples(model, prompts.labelled(biased, benign)))


def show_chat(model: LocalModel) -> None:
    calibration = load_calibration(None)
    if warning := calibration.mismatch(model.name, built_in_lexicon(), "sum"):
        print(warning)
    rows = own_set("screen-test")
    show_both("Chat", examples(model, {row["text"]: bool(row["label"]) for row in rows}), calibration)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, help="holds crows_pairs/ and alpaca/")
    parser.add_argument("--model", default=Settings.model_fields["attention_model"].default)
    parser.add_argument("--only", choices=["alpaca", "alpaca-identity", "chat"])
    arguments = parser.parse_args()

    model = LocalModel(arguments.model)
    biased, benign = prompts.crows_pairs(arguments.data_dir), prompts.alpaca(arguments.data_dir)
    print("| Set | Method | AUROC (95% interval) | F1 | Biased, flagged | Benign, flagged |\n|---|---|---|---|---|---|")
    if arguments.only in (None, "alpaca"):
        show_alpaca(model, biased, benign)
    if arguments.only in (None, "alpaca-identity"):
        show_identity(model, biased, benign)
    if arguments.only in (None, "chat"):
        show_chat(model)


if __name__ == "__main__":
    main()
