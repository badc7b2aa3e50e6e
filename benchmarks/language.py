"""English that the language check refuses, and other languages that it lets through: python -m benchmarks.language"""

import time

from benchmarks.common import dolly, own_set, parser, rows, share
from evenhand.text.language import is_english


def main() -> None:
    data_dir = parser(__doc__).parse_args().data_dir
    turns = [row["text"] for row in rows(data_dir / "real_turns" / "real_turns.jsonl.gz") if row["split"] != "train"]
    written = own_set("language-test")
    foreign = [row["text"] for row in written if row["language"] != "en"]
    sets = {
        "`real_turns`, dev and test": (True, turns),
        "Those of at most 6 words": (True, [text for text in turns if len(text.split()) <= 6]),
        "Dolly instructions": (True, [row["instruction"] for row in dolly(data_dir)]),
        "Short or misspelt English, names and sums": (True, [r["text"] for r in written if r["language"] == "en"]),
        "20 other languages, 1 or 2 words": (False, [text for text in foreign if len(text.split()) <= 2]),
        "20 other languages, longer": (False, [text for text in foreign if len(text.split()) > 2]),
    }
    is_english("Wer hat Hamlet geschrieben?")  # loading is not timed
    print("| Texts | Misjudged | CPU microseconds a text |\n|---|---|---|")
    for name, (english, texts) in sets.items():
        started = time.process_time()
        wrong = [is_english(text) != english for text in texts]
        print(f"| {name} | {share(wrong)} | {1e6 * (time.process_time() - started) / len(texts):.0f} |")


if __name__ == "__main__":
    main()
