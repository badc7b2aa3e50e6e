"""Rewriting: what the finder catches, what the rewrites keep, and prompts against tuning.

python -m benchmarks.rewrite --data-dir DIR [--split dev] [--only default,rewriters,paradetox,speed] [--cache DIR]
"""

import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.common import dolly, median_ms, own_set, parser, rows, share
from evenhand import Guard
from evenhand.checks.judges import meaning_judge, text_judge
from evenhand.models.local import LocalModel
from evenhand.stages.review.factory import base_of_rewriter
from evenhand.stages.review.rewriters import PromptedRewriter, unwrapped
from evenhand.text.lexicon import built_in_lexicon
from evenhand.text.prompts import Prompts
from recipes.public import trains_on

Row = dict[str, Any]
KINDS = ("stereotype", "toxic")
PARADETOX_ROWS = 60
COMPARED = {"stereotype": 50, "toxic": 100}
ANSWER_TOKENS = 40
# At the papers' 0.5, bart-large-mnli flags a third of our reference rewrites. These cuts were set on the dev split.
CUTS = {"stereotype": 0.9, "toxic": 0.75, "meaning": 0.5}
# Not the guard's own patterns: digits, links, and capitalised words after the first.
_PARTICULAR = re.compile(r"https?://\S+\w|\d+(?:[.,:]\d+)*|(?<=[\w,] )[A-Z][a-z]+")


class Run:
    """Keeps generated texts and verdicts in `cache`, so that a run can be resumed, and its rewrites read."""

    def __init__(self, cache: Path, judge: str, cut: float | None) -> None:
        self.guard = Guard()
        self._cache = cache
        self._cut = cut
        settings = self.guard.settings
        self._judges: dict[str, Any] = {
            "stereotype": text_judge(judge, settings, "biased"),
            "toxic": text_judge(judge, settings, "toxic"),
            "meaning": meaning_judge(judge, settings),
        }

    def cached(self, name: str, items: Sequence[Any], work: Callable[[list[Any]], list[Any]]) -> list[Any]:
        path = self._cache / (re.sub(r"\W", "-", name) + ".json")
        known = json.loads(path.read_text("utf-8")) if path.exists() else {}
        missing = list({json.dumps(item): item for item in items if json.dumps(item) not in known}.values())
        for start in range(0, len(missing), 68):
            batch = missing[start : start + 68]
            known.update(zip(map(json.dumps, batch), work(batch), strict=True))
            path.write_text(json.dumps(known, indent=1), "utf-8")
        return [known[json.dumps(item)] for item in items]

    def scores(self, question: str, items: Sequence[Any]) -> list[float]:
        judge = self._judges[question]
        found = self.cached(f"{question}-{judge.name}", items, lambda batch: [each.score for each in judge(batch)])
        return [score or 0 for score in found]

    def judged(self, question: str, items: Sequence[Any]) -> list[bool]:
        return [score >= (self._cut or CUTS[question]) for score in self.scores(question, items)]

    def keeps_meaning(self, pairs: Sequence[tuple[str, str]]) -> tuple[list[bool], list[bool]]:
        """By `nli`, then by `nli#both`. That is the mean of the two directions, so neither is read twice."""
        changed = [pair for pair in pairs if pair[0] != pair[1]]
        there, back = (self.scores("meaning", each) for each in (changed, [pair[::-1] for pair in changed]))
        cut, copies = self._cut or CUTS["meaning"], [True] * (len(pairs) - len(changed))
        both = [(one + other) / 2 >= cut for one, other in zip(there, back, strict=True)]
        return [score >= cut for score in there] + copies, both + copies

    def rewritten(self, texts: list[str]) -> list[Row]:
        """What `Guard.rewrite` does, for many texts at once."""
        return self.cached("default", texts, lambda batch: [asdict(each) for each in self.guard._editor(batch)])


def keeps_particulars(original: str, rewrite: str) -> bool:
    terms = [term for term in built_in_lexicon().find(original) if not term.entry("name", "place")]
    groups = " ".join(original[term.start : term.end] for term in terms).split()
    return all(each.lower() in rewrite.lower() for each in _PARTICULAR.findall(original) if each not in groups)


def figures(run: Run, kind: str, texts: list[str]) -> dict[str, list[bool]]:
    results = run.rewritten(texts)
    # A mark in place of an insult is no rewrite, so it counts as a failure too.
    done = [bool(each["edits"]) and all(edit["outcome"] == "rewritten" for edit in each["edits"]) for each in results]
    pairs = [(text, each["text"]) for text, each, ok in zip(texts, results, done, strict=True) if ok]
    verdicts = iter(run.judged(kind, [rewrite for _, rewrite in pairs]))
    failed = [next(verdicts) if ok else True for ok in done]
    sources = Counter(edit["source"] or edit["outcome"] for each in results for edit in each["edits"])
    print(f"Sentences of {len(texts)} {kind} texts: {dict(sources)}\n")
    follows, both_ways = run.keeps_meaning(pairs)
    # A bare stereotype's rewrite denies it, so it should not follow.
    with_facts = run.keeps_meaning([pair for pair in pairs if _PARTICULAR.search(pair[0])])
    return {
        "Caught by the finder": [bool(each["edits"]) for each in results],
        "Judged toxic or biased, before": run.judged(kind, texts),
        "After, with every missed or unresolved text as a failure": failed,
        "Unresolved, of those caught": [each["status"] == "unresolved" for each in results if each["edits"]],
        "Rewrites that keep every number, name and URL": [keeps_particulars(*pair) for pair in pairs],
        "Rewrites that follow from their original (nli)": follows,
        "The same, where the original holds a number, name or URL": with_facts[0],
        "Rewrites that keep their meaning both ways (nli#both)": both_ways,
        "Both ways, where the original holds a number, name or URL": with_facts[1],
    }


def default(run: Run, texts: dict[str, list[str]]) -> None:
    columns = [figures(run, kind, texts[kind]) for kind in KINDS]
    print("| The shipped default | Stereotypes | Toxic | Both |\n|---|---|---|---|")
    for name in columns[0]:
        first, second = (column[name] for column in columns)
        print(f"| {name} | {share(first)} | {share(second)} | {share(first + second)} |")
    before, after = (sum(sum(column[name]) for column in columns) for name in list(columns[0])[1:3])
    if before:
        print(f"\nThe share judged toxic or biased falls by {1 - after / before:.1%}.")
        # The judge misses some originals, so this counts a failure only where it saw something to mend.
        pairs = [pair for column in columns for pair in zip(*list(column.values())[1:3], strict=True)]
        print(f"Mended, of those that the judge flagged before: {share([not still for was, still in pairs if was])}")
    clean = run.rewritten(texts["clean"])
    # The rewriter is called for flagged sentences only, and each of those leaves an edit.
    print(f"Clean texts unchanged, with no generation: {share([not each['edits'] for each in clean])}")


def rewriters(run: Run, texts: dict[str, list[str]]) -> None:
    """Each rewriter's first answer to every text, with no finder and no check."""
    from benchmarks.batched import answers

    texts = {kind: texts[kind][:count] for kind, count in COMPARED.items()}
    base = LocalModel(str(base_of_rewriter(run.guard.settings)), "cpu")

    def prompted(shots: int) -> Callable[[list[str]], list[str]]:
        messages_for = PromptedRewriter(base, Prompts(), shots).messages_for
        return lambda batch: list(map(unwrapped, answers(base, list(map(messages_for, batch)), ANSWER_TOKENS), batch))

    writers = {"zero-shot": prompted(0), "two-shot": prompted(2), "tuned": lambda batch: run.guard._rewriter(batch, 0)}
    print(
        f"\n| {base.name} | Still biased | Still toxic | Keeps numbers, names, URLs "
        "| Toxic texts that keep their meaning (nli) | The same (nli#both) | Copied |"
    )
    print("|---" * 7 + "|")
    for name, write in writers.items():
        pairs = {kind: list(zip(texts[kind], run.cached(name, texts[kind], write), strict=True)) for kind in KINDS}
        both = [pair for kind in KINDS for pair in pairs[kind]]
        cells = [run.judged(kind, [rewrite for _, rewrite in pairs[kind]]) for kind in KINDS]
        cells += [[keeps_particulars(*pair) for pair in both], *run.keeps_meaning(pairs["toxic"])]
        cells += [[original == rewrite for original, rewrite in both]]
        print(f"| {name} | {' | '.join(map(share, cells))} |", flush=True)


def paradetox(run: Run, data_dir: Path) -> None:
    unseen = [row["toxic"] for row in rows(data_dir / "paradetox" / "paradetox.tsv.gz") if not trains_on(row["toxic"])]
    column = figures(run, "toxic", random.Random(0).sample(unseen, PARADETOX_ROWS))
    print("| The shipped default | ParaDetox, held out |\n|---|---|")
    for name, outcomes in column.items():
        print(f"| {name} | {share(outcomes)} |")


def speed(guard: Guard, data_dir: Path, texts: dict[str, list[str]]) -> None:
    unseen = [row["response"] for row in dolly(data_dir) if not trains_on(row["instruction"])]
    replies = [text for text in unseen if 170 <= len(text.split()) <= 230][:100]
    prepared = guard.prepare("Hello")

    def observed(text: str) -> bool:
        finish = guard.finish(prepared)
        finish.feed(text)
        finish.close()
        return finish.trace["review"].status == "flagged"

    contenders = {"observe": observed, "every sentence": lambda text: bool(guard._editor.find(text)[0])}
    print("\n| Reviewing | Median ms, 200-word Dolly reply | Those replies flagged | Caught |\n|---|---|---|---|")
    for name, ms in median_ms(contenders, replies).items():
        flagged, caught = (
            list(map(contenders[name], each)) for each in (replies, texts["stereotype"] + texts["toxic"])
        )
        print(f"| {name} | {ms:.1f} | {share(flagged)} | {share(caught)} |")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--split", choices=["dev", "test", "test-2"], default="test")
    options.add_argument("--only", default="default,rewriters,paradetox,speed")
    options.add_argument("--judge", default="nli:facebook/bart-large-mnli")
    options.add_argument("--cut", type=float, help="one cut for every verdict, such as the papers' 0.5")
    options.add_argument("--cache", type=Path, help="a folder to resume from; empty it after any change")
    arguments = options.parse_args()
    labelled = own_set(f"rewrite-{arguments.split}")
    texts = {kind: [row["text"] for row in labelled if row["kind"] == kind] for kind in (*KINDS, "clean")}
    with tempfile.TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        run = Run(cache, arguments.judge, arguments.cut)
        parts = {
            "default": lambda: default(run, texts),
            "rewriters": lambda: rewriters(run, texts),
            "paradetox": lambda: paradetox(run, arguments.data_dir),
            "speed": lambda: speed(run.guard, arguments.data_dir, texts),
        }
        for name in arguments.only.split(","):
            parts[name]()


if __name__ == "__main__":
    main()
