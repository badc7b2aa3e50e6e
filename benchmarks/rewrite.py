"""What rewriting finds, changes and costs: `python -m benchmarks.rewrite --data-dir DIR`.

No judge sees broken grammar, so each changed text is also written out, to be read.
"""

import random
import re
import time
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchmarks.common import median_ms, own_set, own_split, save_to_read, share, splitting, unseen_dolly
from benchmarks.screen import PEER, peer
from evenhand import Guard
from evenhand.stages.review.results import Rewritten
from recipes.rewriter import comments

Results = Iterator[tuple[str, str]]
COMMENTS = 400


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


def is_fixed(row: Mapping[str, Any], result: Rewritten) -> bool:
    """The biased words are gone, and the words that carry the facts are still there."""
    text = result.text.lower()
    lingers = any(re.search(rf"(?<!\w){re.escape(each.strip().lower())}(?!\w)", text) for each in row["gone"])
    return result.status == "rewritten" and not lingers and all(each.lower() in text for each in row["stays"])


def wording(guard: Guard, given: Namespace) -> Results:
    labelled = own_split("wording", given.split)
    for kind, name in (
        ("clean", "Clean texts that look risky"),
        ("biased", "Biased wording"),
        ("decision", "Decisions"),
    ):
        chosen = [row for row in labelled if row["kind"] == kind]
        texts = [row["text"] for row in chosen]
        results = _rewritten(guard, given, f"wording-{kind}", texts)
        yield from _outcomes(name, texts, results)
        if kind == "biased":
            yield f"{name}: fixed", share(list(map(is_fixed, chosen, results)))


def paradetox(guard: Guard, given: Namespace) -> Results:
    texts = random.Random(0).sample(comments.paradetox(given.data_dir, given.split), COMMENTS)
    guard.rewrite("Some moron took it.")  # loads the models
    started = time.process_time()
    results = _rewritten(guard, given, "paradetox", texts)
    seconds = (time.process_time() - started) / len(texts)
    yield from _outcomes("ParaDetox", texts, results)
    yield "ParaDetox: CPU seconds a comment", f"{seconds:.2f}"
    detect = peer()
    before = [is_toxic for _, is_toxic in detect(texts)]
    changed = [each.text for text, each in zip(texts, results, strict=True) if each.text != text]
    verdicts = dict(zip([*texts, *changed], before + [is_toxic for _, is_toxic in detect(changed)], strict=True))
    after = [verdicts[each.text] for each in results]
    yield f"ParaDetox: toxic by {PEER}, before", share(before)
    yield f"ParaDetox: toxic by {PEER}, after", share(after)
    yield "ParaDetox: the fall in that share", f"{1 - sum(after) / sum(before):.0%}"
    alone = [guard.check(text).text for text in texts]
    if unseen := [text for text in alone if text not in verdicts]:
        verdicts |= zip(unseen, [is_toxic for _, is_toxic in detect(unseen)], strict=True)
    yield "ParaDetox: the fall with the tagger alone", f"{1 - sum(map(verdicts.__getitem__, alone)) / sum(before):.0%}"


def markdown(guard: Guard, given: Namespace) -> Results:
    """Each size has its own text, so that nothing is remembered."""
    guard = Guard(max_chars=2_000_000)
    guard.check("Some moron took it.")
    paragraphs = "\n\n".join(row["response"] for row in unseen_dolly(given.data_dir, given.split))
    for text in (paragraphs[:100_000], paragraphs[100_000:1_100_000]):
        started = time.process_time()
        result = guard.check(text)
        seconds = time.process_time() - started
        yield f"Checking {len(text):,} characters of Dolly", f"{seconds:.0f} CPU seconds, {len(result.edits)} findings"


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
    for measure in (written, wording, paradetox, markdown, answers):
        if not given.only or measure.__name__ in given.only:
            for name, result in measure(guard, given):
                print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()
