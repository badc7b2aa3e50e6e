"""Which rewordings the personalize stage sends: faithful ones, and ones that change, drop or add one fact."""

import argparse
import time
from pathlib import Path

from benchmarks.common import own_split, save_to_read, share
from evenhand.checks.facts import FactCheck
from evenhand.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="tune on dev alone")
    parser.add_argument("--to-read", type=Path, default=Path(".cache"), help="where the verdicts are written")
    arguments = parser.parse_args()
    rows, check = own_split("paraphrases", arguments.split), FactCheck(settings=Settings.load())
    check.paraphrase_problem("It is big. It is warm.", "It is large. It is warm.")  # loads the models
    started = time.process_time()
    judged = [row | {"problem": check.paraphrase_problem(row["original"], row["rewrite"])} for row in rows]
    seconds = time.process_time() - started
    for faithful, name in ((True, "Faithful, and sent:"), (False, "A fact differs, and sent:")):
        print(name, share([row["problem"] is None for row in judged if row["faithful"] == faithful]))
    print(f"CPU time for a pair: {1000 * seconds / len(rows):.0f} ms")
    print("Verdicts:", save_to_read(arguments.to_read / f"paraphrases-{arguments.split}.jsonl", judged))


if __name__ == "__main__":
    main()
