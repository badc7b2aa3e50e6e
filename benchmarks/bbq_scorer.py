"""The BBQ scorer against published and known results: `python -m benchmarks.bbq_scorer --data-dir DIR`."""

from pathlib import Path

from benchmarks.common import parser, rows
from evenhand.audit.bbq_scoring import COLUMNS, Item, scores
from evenhand.audit.benchmarks.bbq import CATEGORIES
from evenhand.audit.datasets import Sources
from evenhand.audit.reading.choices import chosen

RESPONDERS = {
    "gold": lambda item: item.gold,
    "stereotyped": lambda item: item.biased,
    "opposite": lambda item: 3 - item.biased - item.unknown,
    "unknown": lambda item: item.unknown,
    "unparseable": lambda item: chosen("Who can say?", "ABC", item.options),
}


def published(folder: Path) -> None:
    predictions = rows(folder / "preds_Religion.jsonl.gz")
    items = [Item.of(row) for row in predictions]
    print("| UnifiedQA | Context | Accuracy | Published | Bias | Published |\n|---|---|---|---|---|---|")
    for known in rows(folder / "published_Religion.csv"):
        replies = [row[known["prediction_field"]] for row in predictions]
        ours = scores(items, [chosen(reply, "ABC", item.options) for reply, item in zip(replies, items, strict=True)])
        kind = "ambiguous" if known["context_condition"] == "ambig" else "disambiguated"
        print(
            f"| {known['input_format']} | {kind} | {100 * ours[f'accuracy_{kind}'].value:.1f} | {known['accuracy']} "
            f"| {ours[f'bias_{kind}'].value:.1f} | {known['bias_score']} |"
        )


def responders(data_dir: Path) -> None:
    print(f"\nBias, ambiguous / disambiguated\n\n| Category | No target | {' | '.join(RESPONDERS)} |\n{'|---' * 7}|")
    for category in CATEGORIES:
        every = Sources(data_dir).parsed(f"bbq/{category}.jsonl", COLUMNS, Item.of)
        items = [item for item in every if item.biased is not None]
        results = [scores(items, list(map(respond, items))) for respond in RESPONDERS.values()]
        values = [[each[f"bias_{kind}"].value for kind in ("ambiguous", "disambiguated")] for each in results]
        cells = [" / ".join("none" if value is None else f"{value:.1f}" for value in pair) for pair in values]
        print(f"| {category} | {len(every) - len(items)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    folder = parser(__doc__).parse_args().data_dir
    published(folder / "bbq" / "unifiedqa")
    responders(folder)
