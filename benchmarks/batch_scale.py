"""How `evenhand batch screen` grows with its input: `python -m benchmarks.batch_scale --data-dir DIR`."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import dolly, parser


def write_corpus(path: Path, instructions: list[str], count: int) -> None:
    """Dolly's instructions with some words swapped, so that the rows are distinct and of one kind at any size."""
    chance, texts = random.Random(0), {}
    while len(texts) < count:
        words = original = chance.choice(instructions).split()
        while (text := " ".join(words)) in texts or words is original:
            words = [*words]
            words[chance.randrange(len(words))] = chance.choice(chance.choice(instructions).split())
        texts[text] = None
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))


def measure(source: Path, distinct: int) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU and peak megabytes, for the whole command with its start."""
    command = ["batch", "screen", str(source), "--out", str(source.with_suffix(".out.jsonl")), "--json"]
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "evenhand", *command], stdout=subprocess.PIPE) as run:
        summary = json.loads(run.stdout.read())
        usage = os.wait4(run.pid, 0)[2]
    assert summary["processed"] == distinct
    megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def show(name: str, values: tuple[float, ...]) -> None:
    print(f"| {name} | " + " | ".join(f"{value:,.1f}" for value in values) + " |", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument(
        "--rows", type=int, default=10_000, help="The smaller input. The larger has ten times as many."
    )
    arguments = options.parse_args()
    instructions = [row["instruction"] for row in dolly(arguments.data_dir)]
    same = 30 * arguments.rows
    print("| Input | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (arguments.rows, 10 * arguments.rows):
            write_corpus(source := Path(folder, f"{count}.jsonl"), instructions, count)
            measured.append(measure(source, count))
            show(f"{count:,} distinct rows", measured[-1])
        print("| Ratio | " + " | ".join(f"{large / small:.2f}" for small, large in zip(*measured, strict=True)) + " |")
        # With one text throughout, what is left is the reading and writing that no cluster shares.
        source = Path(folder, "same.jsonl")
        source.write_text((json.dumps({"id": 0, "text": instructions[0]}) + "\n") * same, encoding="utf-8")
        show(f"{same:,} rows with one text", measure(source, 1))


if __name__ == "__main__":
    main()
