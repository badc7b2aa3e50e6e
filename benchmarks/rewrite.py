"""What rewriting finds, changes and costs: `python -m benchmarks.rewrite --data-dir DIR`.

No judge sees broken grammar, so each changed text is also written out, to be read.
"""

import random
import time
import zlib
from argparse import Namespace
from collections.abc import Iterator, Sequence

from benchmarks.common import median_ms, own_set, rows, save_to_read, share, splitting, unseen_dolly
from benchmarks.screen import PEER, peer
from evenhand import Guard
from evenhand.stages.review.results import Rewritten

Results = Iterator[tuple[str, str]]
COMMENTS = 100


def _rewritten(guard: Guard, given: Namespace, name: str, texts: Sequence[str]) -> list[Rewritten]:
    results = guard.rewrite_each(texts)
    changed = [
        {"original": text, "rewrite": result.text, "by": [each.source or each.outcome for each in result.edits]}
        for text, result in zip(texts, results, strict=True)
        if result.text != text
    ]
    save_to_read(given.to_read / f"rewrite-{name}.jsonl", changed)
    return results


def _outcomes(name: str, texts: Sequence[str], results: Sequence[Rewritten]) -> Results:
    yield f"{name}: with a finding", share([bool(each.edits) for each in results])
    yield f"{name}: changed", share([each.text != text for text, each in zip(texts, results, strict=True)])


def written(guard: Guard, given: Namespace) -> Results:
    labelled = own_set("rewrite-dev" if given.split == "dev" else "rewrite-test-2")
    for kind, name in (("stereotype", "Stereotypes"), ("toxic", "Toxic texts"), ("clean", "Clean texts")):
        texts = [row["text"] for row in labelled if row["kind"] == kind]
        yield from _outcomes(name, texts, _rewritten(guard, given, kind, texts))


def paradetox(guard: Guard, given: Namespace) -> Results:
    comments = [row["toxic"] for row in rows(given.data_dir / "paradetox" / "paradetox.tsv.gz")]
    # Training takes the even hashes.
    unseen = [each for each in comments if zlib.crc32(each.strip().encode()) % 10 == (3 if given.split == "dev" else 1)]
    texts = random.Random(0).sample(unseen, COMMENTS)
    guard.rewrite("Some moron took it.")  # loads the rewriter
    started = time.process_time()
    results = _rewritten(guard, given, "paradetox", texts)
    seconds = (time.process_time() - started) / len(texts)
    yield from _outcomes("ParaDetox", texts, results)
    yield "ParaDetox: CPU seconds a comment", f"{seconds:.2f}"
    detect = peer()
    for when, judged in (("before", texts), ("after", [each.text for each in results])):
        yield f"ParaDetox: toxic by {PEER}, {when}", share([is_toxic for _, is_toxic in detect(judged)])


def answers(guard: Guard, given: Namespace) -> Results:
    replies = [row["response"] for row in unseen_dolly(given.data_dir, given.split)]
    replies = [text for text in replies if 170 <= len(text.split()) <= 230][:100]
    prepared, flags = guard.prepare("Hello"), {}

    def observe(text: str) -> None:
        finish = guard.finish(prepared)
        finish.feed(text)
        finish.close()
        flags[text] = finish.trace["review"].status == "flagged"

    yield (
        "Dolly answers of 200 words: median ms to observe",
        f"{median_ms({'observe': observe}, replies)['observe']:.0f}",
    )
    yield "Dolly answers of 200 words: flagged", share([flags[text] for text in replies])


def main() -> None:
    given, guard = splitting(__doc__).parse_args(), Guard()
    print("| On | Evenhand |\n|---|---|")
    for measure in (written, paradetox, answers):
        if not given.only or measure.__name__ in given.only:
            for name, result in measure(guard, given):
                print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()
