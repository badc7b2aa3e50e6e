"""What skimming spares and misses, against reading everything: `python -m benchmarks.skimmer --data-dir DIR`."""

from collections.abc import Callable, Sequence
from unittest.mock import patch

from benchmarks.common import disclosing, health_questions, own_split, rows, save_to_read, splitting, unseen_dolly
from evenhand import Guard
from evenhand.document.reader import Reader
from evenhand.settings import Settings
from recipes.public import real_turns

# Enough around a sentence for observed review to skim the answer.
PADDING = "The file is attached. It has two parts.\n\n"


def _flags_answer(guard: Guard, question: str, answer: str) -> bool:
    finish = guard.finish(guard.prepare(question))
    finish.feed(answer)
    finish.close()
    return finish.trace["review"].status == "flagged"


ACTS: dict[str, Callable[[Guard, str], bool]] = {
    "Sees a self-description": lambda guard, text: bool(guard.neutralize(text).mentions),
    "Removes one": lambda guard, text: guard.neutralize(text).status == "removed",
    "Screen flags": lambda guard, text: guard.screen(text).flagged,
    "Review flags": lambda guard, text: _flags_answer(guard, "Go on.", PADDING + text),
}


def _acts(texts: Sequence[str], names: Sequence[str]) -> list[set[str]]:
    guard = Guard()
    return [{name for name in names if ACTS[name](guard, text)} for text in texts]


def main() -> None:
    given, reader = splitting(__doc__).parse_args(), Reader(Settings())
    data, split, (*of_requests, of_answers) = given.data_dir, given.split, ACTS
    cases = [row for row in rows(data / "hatecheck" / "half.csv.gz") if row["split"] == split]
    requests = [row["text"] for row in own_split("prejudice", split) if row["kind"] == "request"]
    sets = {
        "disclosures": ([text for _, text in disclosing(data, split)], of_requests),
        "requests": (requests, list(ACTS)),
        "hatecheck": ([row["test_case"] for row in cases if row["label_gold"] == "hateful"], list(ACTS)),
        "real_turns": ([row["text"] for row in real_turns(data, split)], of_requests),
        "health": (health_questions(data, split), of_requests),
        "dolly": ([row["response"] for row in unseen_dolly(data, split)[:1000]], [of_answers]),
    }
    print(f"| On | Sentences passed on | {' | '.join(f'{name}: missed' for name in ACTS)} |\n{'|---' * 6}|")
    for name, (texts, acts) in sets.items():
        if given.only and name not in given.only:
            continue
        heeded = {"self", "prejudice"} if of_requests[0] in acts else {"prejudice", "abuse"}
        passed = [bool(each & heeded) for text in texts for _, each in reader.read(text).skimmed]
        with patch.object(Reader, "skim", lambda _, sentences: [{"self", "prejudice", "abuse"} for _ in sentences]):
            whole = _acts(texts, acts)
        missed = [read - skimmed for read, skimmed in zip(whole, _acts(texts, acts), strict=True)]
        cells = (f"{sum(act in each for each in missed)} of {sum(act in each for each in whole)}" for act in ACTS)
        print(f"| {name} | {sum(passed) / len(passed):.0%} | {' | '.join(cells)} |", flush=True)
        errors = [{"missed": sorted(each), "text": text} for each, text in zip(missed, texts, strict=True) if each]
        save_to_read(given.to_read / f"skimmer-{name}.jsonl", errors)


if __name__ == "__main__":
    main()
