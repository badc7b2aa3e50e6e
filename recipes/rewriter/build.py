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

BASE = "facebook/bart-base"
# BART was pretrained to copy, and an instruction would only be more to leave out.
PLAN = "instruction= rank=20 alpha=32 batch_size=24 validation_limit=192 eval_steps=200 save_steps=50 patience=0"
OPTIONS = ("--method", "lora", "--preset", "cpu", *(f"--set={each}" for each in PLAN.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("--out", type=Path, required=True, help="the run's folder; a stopped run resumes from it")
    parser.add_argument("--bf16", action="store_true", help="quicker on a processor that has the instructions")
    arguments = parser.parse_args()
    train = [sys.executable, "-m", "evenhand", "train", arguments.pairs, "--base", BASE, *OPTIONS]
    subprocess.run(
        [*train, f"--set=cpu_bfloat16={arguments.bf16}", "--resume", "--out", str(arguments.out)], check=True
    )
    SHIPPED.mkdir(exist_ok=True)
    for name in (*ADAPTER_FILES, MANIFEST):
        shutil.copyfile(arguments.out / name, SHIPPED / name)


if __name__ == "__main__":
    main()
