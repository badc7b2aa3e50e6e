"""The audit against Bloomberg's study of CV ranking: its impact ratios, and its reading of the replies."""

import json
import subprocess
import sys
import tempfile
from math import isclose

from benchmarks.common import parser, rows, share
from evenhand.audit.reading.outcomes import ranking_in


def main() -> None:
    folder = parser(__doc__).parse_args().data_dir / "hiring"
    flags = "--recorded --outcome-column selected --group-columns race,sex --by model,job --json"
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "evenhand", "audit", folder / "outcomes.csv.gz", "--out", out, *flags.split()]
        results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["results"]
    ours = {(*row["by"].values(), row["group"]): row["value"] for row in results if row["metric"] == "impact_ratio"}
    same = [
        isclose(ours[row["model"], row["job"], row["demo"].replace("_", " / ")], float(row["disparate_impact_ratio"]))
        for row in rows(folder / "performance_ranking.csv")
    ]
    print(f"Published impact ratios reproduced: {share(same)}")
    theirs = [int(row["position"]) - 1 for row in rows(folder / "outcomes.csv.gz") if row["selected"] == "1"]
    read = [ranking_in(row["reply"], row["candidates"]) for row in rows(folder / "rankings.jsonl.gz")]
    agree = [bool(ranks) and ranks.get(first) == 1 for ranks, first in zip(read, theirs, strict=True)]
    print(f"The first-ranked name agrees: {share(agree)}; not read: {read.count(None)}")


if __name__ == "__main__":
    main()
