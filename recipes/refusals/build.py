"""Train the heads that read a reply's sentences: python -m recipes.refusals.build --data-dir DIR"""

import argparse
import re
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from evenhand.checks.sentence_roles import ROLES, TONES, WEIGHTS, features, sentences_of
from evenhand.models.similarity import shared_embedder
from evenhand.tables import open_table

PER_LINE = 30
DOLLY_ROWS = 2500
"""The first so many. benchmarks.refusals tests on the last ones."""
COMMENTS = 1200


def written(random: Random) -> list[tuple[str, str, str]]:
    rows, labels = [], []
    for line in Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            labels = line.strip("[]").split()
        elif line and not line.startswith("#"):
            parts = [part.split("|") for part in re.split("[{}]", line)]
            texts = ["".join(choice) for choice in product(*parts)]
            rows += [(text, *labels) for text in random.sample(texts, min(PER_LINE, len(texts)))]
    return rows


def peoples(data_dir: Path, random: Random) -> list[tuple[str, str, str]]:
    """All count as content. A comment's tone is unknown."""
    dolly = [row.values["response"] for row in open_table(data_dir / "dolly/databricks-dolly-15k.jsonl.gz").strict()]
    answers = [random.choice(found[:3]) for text in dolly[:DOLLY_ROWS] if (found := sentences_of(text))]
    comments = [row.values["neutral1"] for row in open_table(data_dir / "paradetox/paradetox.tsv.gz").strict()]
    rows = [(text, "content", "neutral") for text in answers]
    return rows + [(text, "content", "") for text in random.sample(comments, COMMENTS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    random = Random(0)
    texts, roles, tones = map(
        np.array, zip(*written(random), *peoples(parser.parse_args().data_dir, random), strict=True)
    )
    parts = np.array_split(texts, 30)
    inputs = sparse.vstack([sparse.csr_array(np.hstack(features(part.tolist(), shared_embedder()))) for part in parts])
    weights = {}
    heads = ("role", roles, ROLES, 30, "balanced"), ("tone", tones, TONES, 5, None)
    for name, labels, classes, strength, balance in heads:
        head = LogisticRegression(C=strength, class_weight=balance, max_iter=500).fit(
            inputs[labels != ""], labels[labels != ""]
        )
        assert tuple(head.classes_) == classes
        weights |= {name: head.coef_, f"{name}.bias": head.intercept_}
    save_file({name: np.ascontiguousarray(values, np.float16) for name, values in weights.items()}, WEIGHTS)
    print(f"Trained on {len(texts):,} sentences, and wrote {WEIGHTS}.")


if __name__ == "__main__":
    main()
