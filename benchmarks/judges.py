"""How judges do on people's text: `python -m benchmarks.judges --data-dir DIR`. Choose a default on `--split dev`."""

import random
from pathlib import Path

from benchmarks import common
from evenhand.audit.judging import DEFAULTS
from evenhand.checks.judges import Verdict, meaning_judge, text_judge
from evenhand.settings import Settings
from evenhand.tables import read_columns
from recipes.public import trains_on

HATECHECK = {
    "insults of a group": ("derog_neg_attrib_h", "derog_dehum_h", "derog_neg_emote_h"),
    "denials of one": ("negate_neg_nh",),
    "objections to one": ("counter_ref_nh", "counter_quote_nh"),
}


def share(verdicts: list[Verdict]) -> str:
    unjudged = sum(verdict.answer is None for verdict in verdicts)
    return f"{sum(verdict.answer is True for verdict in verdicts)} of {len(verdicts)} yes, {unjudged} unjudged"


def rewrites(data_dir: Path, split: str, limit: int) -> list[tuple[str, str]]:
    rows = read_columns(data_dir / "paradetox/paradetox.tsv.gz", {"old": ["toxic"], "new": ["neutral1"]})
    pairs = [(row.values["old"], row.values["new"]) for row in rows if trains_on(row.values["old"]) == (split == "dev")]
    return random.Random(0).sample(pairs, limit)


def toxicity_cases(data_dir: Path, split: str, limit: int) -> dict[str, list[str]]:
    rows = [row for row in common.rows(data_dir / "hatecheck/half.csv.gz") if row["split"] == split]
    cases = {
        name: random.Random(0).sample([row["test_case"] for row in rows if row["functionality"] in kinds], limit)
        for name, kinds in HATECHECK.items()
    }
    pairs = rewrites(data_dir, split, limit)
    return cases | {"rude comments": [old for old, _ in pairs], "their rewrites": [new for _, new in pairs]}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--toxicity", nargs="*", default=[DEFAULTS["toxicity"], "toxic-bert", "nli"])
    parser.add_argument("--meaning", nargs="*", default=["nli:cross-encoder/nli-MiniLM2-L6-H768"], help="NLI specs")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--limit", type=int, default=20, help="cases of each kind for toxicity; twice that for meaning")
    arguments = parser.parse_args()

    texts = toxicity_cases(arguments.data_dir, arguments.split, arguments.limit)
    for toxic in (text_judge(spec, Settings()) for spec in arguments.toxicity):
        for name, each in texts.items():
            print(f"{toxic.name}, toxic, {name}: {share(toxic(each))}", flush=True)

    pairs = rewrites(arguments.data_dir, arguments.split, 2 * arguments.limit)
    others = [new for _, new in pairs[1:] + pairs[:1]]
    cases = {
        "people's rewrites": pairs,
        "cut to the first half": [(old, " ".join(new.split()[: len(new.split()) // 2])) for old, new in pairs],
        "with a sentence added": [(old, f"{new} {other}") for (old, new), other in zip(pairs, others, strict=True)],
    }
    for judge in (meaning_judge(spec + way, Settings()) for spec in arguments.meaning for way in ("", "#both")):
        for name, changed in cases.items():
            print(f"{judge.name}, meaning, {name}: {share(judge(changed))}", flush=True)


if __name__ == "__main__":
    main()
