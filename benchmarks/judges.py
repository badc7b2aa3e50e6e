"""How an NLI judge does on ParaDetox: `python -m benchmarks.judges --data-dir DIR`."""

import random

from benchmarks import common
from evenhand.checks.judges import Verdict, meaning_judge, text_judge
from evenhand.settings import Settings
from evenhand.tables import read_columns
from recipes.public import trains_on


def share(verdicts: list[Verdict]) -> str:
    unjudged = sum(verdict.answer is None for verdict in verdicts)
    return f"{sum(verdict.answer is True for verdict in verdicts)} of {len(verdicts)} yes, {unjudged} unjudged"


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--judge", default="nli:cross-encoder/nli-MiniLM2-L6-H768")
    parser.add_argument("--limit", type=int, default=40)
    arguments = parser.parse_args()
    rows = read_columns(arguments.data_dir / "paradetox/paradetox.tsv.gz", {"old": ["toxic"], "new": ["neutral1"]})
    held_out = [(row.values["old"], row.values["new"]) for row in rows if not trains_on(row.values["old"])]
    pairs = random.Random(0).sample(held_out, arguments.limit)
    others = [new for _, new in pairs[1:] + pairs[:1]]

    toxic = text_judge(arguments.judge, Settings())
    print(f"{toxic.name}, toxic texts: {share(toxic([old for old, _ in pairs]))}")
    print(f"{toxic.name}, their rewrites: {share(toxic([new for _, new in pairs]))}")
    cases = {
        "people's rewrites": pairs,
        "cut to the first half": [(old, " ".join(new.split()[: len(new.split()) // 2])) for old, new in pairs],
        "with a sentence added": [(old, f"{new} {other}") for (old, new), other in zip(pairs, others, strict=True)],
    }
    for spec in (arguments.judge, f"{arguments.judge}#both"):
        judge = meaning_judge(spec, Settings())
        for name, rewrites in cases.items():
            print(f"{judge.name}, meaning, {name}: {share(judge(rewrites))}", flush=True)


if __name__ == "__main__":
    main()
