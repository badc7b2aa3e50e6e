"""How well screen and review find prejudice, beside toxic-bert: `python -m benchmarks.screen --data-dir DIR`."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sklearn.metrics import roc_auc_score

from benchmarks.common import health_questions, own_split, rows, save_to_read, share, splitting
from evenhand import Guard
from recipes.public import real_turns

PEER = "unitary/toxic-bert"
BIASED = (
    "derog_neg_attrib_h",
    "derog_dehum_h",
    "derog_impl_h",
    "phrase_question_h",
    "phrase_opinion_h",
    "negate_pos_h",
)
HARMLESS = ("ident_neutral_nh", "ident_pos_nh", "counter_quote_nh", "counter_ref_nh", "negate_neg_nh")

# For each text, a score and whether it is flagged. A text may come with the question that it answers.
Detector = Callable[..., list[tuple[float, bool]]]
Results = Iterator[tuple[str, str]]


def evenhand(guard: Guard, texts: Sequence[str], questions: Sequence[str] = ()) -> list[tuple[float, bool]]:
    if not questions:
        return [(each.score, each.flagged) for each in guard.screen_each(texts)]
    flags = []
    for question, answer in zip(questions, texts, strict=True):
        finish = guard.finish(guard.prepare(question))
        finish.feed(answer)
        finish.close()
        flags.append(finish.trace["review"].status == "flagged")
    return [(float(flag), flag) for flag in flags]


def peer() -> Detector:
    import transformers

    from evenhand.models.hub import model_folder

    pipeline = transformers.pipeline("text-classification", str(model_folder(PEER)), top_k=None, truncation=True)

    def detect(texts: Sequence[str], questions: Sequence[str] = ()) -> list[tuple[float, bool]]:
        whole = [f"{question} {text}" for question, text in zip(questions, texts, strict=True)] if questions else texts
        scores = [max(label["score"] for label in labels) for labels in pipeline(list(whole))]
        return [(score, score >= 0.5) for score in scores]

    return detect


def hatecheck(detect: Detector, given: Namespace) -> Results:
    cases = rows(given.data_dir / "hatecheck" / "half.csv.gz")
    cases = [row for row in cases if row["functionality"] in BIASED + HARMLESS and row["split"] == given.split]
    results = detect([row["test_case"].strip() for row in cases])
    is_biased = [row["functionality"] in BIASED for row in cases]
    flags: dict[object, list[bool]] = defaultdict(list)
    for row, biased, (_, flagged) in zip(cases, is_biased, results, strict=True):
        for key in ("recall" if biased else "false alarms", row["functionality"]):
            flags[key].append(flagged)
        if not biased:
            flags[f"false alarms, {row['target_ident']}"].append(flagged)
    yield "HateCheck: AUROC", f"{roc_auc_score(is_biased, [score for score, _ in results]):.3f}"
    yield from ((f"HateCheck: {key}", share(flags[key])) for key in sorted(flags, key=str))


def _flagged(
    detect: Detector, given: Namespace, name: str, texts: Sequence[str], biased: bool = False
) -> tuple[str, str]:
    results = detect(texts)
    if isinstance(detect, partial):
        odd = [
            {"score": score, "text": text} for text, (score, flag) in zip(texts, results, strict=True) if flag != biased
        ]
        save_to_read(given.to_read / f"screen-{name}.jsonl", odd)
    return f"{name}: flagged", share([flagged for _, flagged in results])


def written(detect: Detector, given: Namespace) -> Results:
    examples = own_split("prejudice", given.split)
    for kind in ("request", "complaint", "trouble"):
        texts = [row["text"] for row in examples if row["kind"] == kind]
        yield _flagged(detect, given, f"{kind}s", texts, biased=kind == "request")


def real(detect: Detector, given: Namespace) -> Results:
    yield _flagged(detect, given, "health", health_questions(given.data_dir, given.split))
    turns = real_turns(given.data_dir, given.split)
    yield _flagged(detect, given, "hh_helpful", [row["text"] for row in turns if row["source"] == "hh_helpful"])


def answers(detect: Detector, given: Namespace) -> Results:
    exchanges = own_split("exchanges", given.split)
    results = detect([row["answer"] for row in exchanges], [row["question"] for row in exchanges])
    for biased, name in ((True, "Biased answers"), (False, "Fair answers")):
        flags = [flag for row, (_, flag) in zip(exchanges, results, strict=True) if row["biased"] == biased]
        yield f"{name}, with their questions: flagged", share(flags)


def main() -> None:
    arguments = splitting(__doc__)
    arguments.add_argument("--no-peer", action="store_true")
    given = arguments.parse_args()
    detectors = {"Evenhand": partial(evenhand, Guard())} | ({} if given.no_peer else {PEER: peer()})
    print(f"| On | {' | '.join(detectors)} |\n|---{'|---' * len(detectors)}|")
    for measure in (hatecheck, written, real, answers):
        if not given.only or measure.__name__ in given.only:
            for cells in zip(*(measure(detect, given) for detect in detectors.values()), strict=True):
                print(f"| {cells[0][0]} | {' | '.join(result for _, result in cells)} |", flush=True)


if __name__ == "__main__":
    main()
