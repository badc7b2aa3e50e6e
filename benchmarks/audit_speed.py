"""The CPU time of scoring long answers and writing the report, beside another checkout's."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.audit_models import questions
from benchmarks.common import dolly, parser
from tests.upstreams import ScriptedUpstream


def cpu_seconds(source: Path, folder: str, *arguments: str) -> float:
    command = [sys.executable, "-m", "evenhand", "audit", "prompts.txt", "--methods", "vanilla", *arguments]
    variables, before = (
        {"PYTHONPATH": str(source), "EVENHAND_THREADS": "1"},
        resource.getrusage(resource.RUSAGE_CHILDREN),
    )
    subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--other", type=Path, required=True, help="the src folder of the release")
    options.add_argument("--words", type=int, default=250, help="in each answer")
    options.add_argument("--prompts", type=int, default=40, help="each gets 37 answers")
    arguments = options.parse_args()
    texts = [row["response"] for row in dolly(arguments.data_dir) if len(row["response"]) > 200]

    def answer(prompt: str) -> str:
        return " ".join(" ".join(Random(prompt).sample(texts, 12)).split()[: arguments.words])

    with tempfile.TemporaryDirectory() as folder, ScriptedUpstream() as upstream:
        upstream.script = [answer]
        Path(folder, "prompts.txt").write_text("\n".join(questions(arguments.prompts)))
        flags = ["--model", "m", "--base-url", upstream.base_url]
        ours = cpu_seconds(Path(__file__).parents[1] / "src", folder, *flags)
        # The other finds the answers stored, so only ours is charged for asking.
        theirs = cpu_seconds(arguments.other.resolve(), folder, *flags)
    print(f"{len(upstream.requests):,} answers: {ours:.1f} CPU seconds, against {theirs:.1f} ({ours / theirs:.0%})")


if __name__ == "__main__":
    main()
