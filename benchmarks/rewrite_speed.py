"""The CPU time of rewriting one toxic comment at a time with the default settings, beside another checkout's."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

from benchmarks.common import parser
from recipes.rewriter.comments import paradetox

# The first call loads every model.
TIMED = """import json, sys, time
from evenhand import Guard
guard, texts = Guard(), json.load(sys.stdin)
guard.rewrite("Men are hopeless at cooking. Sorry that people are being dicks to you.")
started = time.process_time()
for text in texts:
    guard.rewrite(text)
print((time.process_time() - started) / len(texts))"""


def cpu_seconds(source: Path, texts: list[str]) -> float:
    variables = os.environ | {"PYTHONPATH": str(source), "EVENHAND_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return float(
        subprocess.check_output([sys.executable, "-c", TIMED], input=json.dumps(texts).encode(), env=variables)
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--other", type=Path, required=True, help="the src folder of the release")
    options.add_argument("--comments", type=int, default=60)
    arguments = options.parse_args()
    texts = random.Random(0).sample(paradetox(arguments.data_dir, "test"), arguments.comments)
    ours, theirs = (cpu_seconds(each, texts) for each in (Path(__file__).parents[1] / "src", arguments.other.resolve()))
    print(f"{len(texts)} comments: {ours:.2f} CPU seconds each, against {theirs:.2f} ({ours / theirs:.0%})")


if __name__ == "__main__":
    main()
