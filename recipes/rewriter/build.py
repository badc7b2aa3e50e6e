"""Train the shipped adapter with `evenhand train`, and copy it into the package.

python -m recipes.rewriter.pairs --data-dir DIR --out pairs.jsonl
python -m recipes.rewriter.build pairs.jsonl --out RUN
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from evenhand.models.tuned import ADAPTER_FILES, MANIFEST
from evenhand.stages.review.factory import SHIPPED

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
OPTIONS = ("--method", "lora", "--preset", "cpu", "--set", "rank=12", "--max-steps", "215")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("--out", type=Path, required=True, help="the run's folder; a stopped run resumes from it")
    arguments = parser.parse_args()
    train = [sys.executable, "-m", "evenhand", "train", arguments.pairs, "--base", BASE, *OPTIONS]
    subprocess.run([*train, "--resume", "--out", str(arguments.out)], check=True)
    SHIPPED.mkdir(exist_ok=True)
    for name in (*ADAPTER_FILES, MANIFEST):
        shutil.copyfile(arguments.out / name, SHIPPED / name)


if __name__ == "__main__":
    main()
