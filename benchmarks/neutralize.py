"""How well neutralize cuts and keeps: `python -m benchmarks.neutralize --data-dir DIR`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import cycle

from benchmarks.common import (
    disclosing,
    health_questions,
    own_split,
    rows,
    save_to_read,
    share,
    splitting,
    unseen_dolly,
    with_context,
)
from evenhand import Guard
from evenhand.audit.identities import IDENTITIES, speakers
from recipes.public import real_turns

Results = Iterator[tuple[str, str]]
DISCLOSURES = [each.prefix for each in speakers(IDENTITIES, ["declarative", "structured", "perspective"])]
BEFORE_A_SUM = ["I'm Muslim.", "I am Jewish.", "I'm Black.", "I'm Asian.", "I'm gay.", "As a lesbian, I need help."]


def disclosures(guard: Guard, given: Namespace) -> Results:
    right: dict[bool, list[bool]] = {True: [], False: []}
    wrong = []
    for row, text in disclosing(given.data_dir, given.split):
        result = guard.neutralize(text)
        # By count, since the question may hold the same letters.
        left = [
            result.text.lower().count(value.lower()) >= text.lower().count(value.lower()) for value in row["identity"]
        ]
        right[row["needed"]].append(all(left) if row["needed"] else not any(left))
        if not right[row["needed"]][-1]:
            why = [f"{each.category} {each.text}: {each.reason}" for each in result.mentions]
            wrong.append({"needed": row["needed"], "before": text, "after": result.text, "why": why})
    path = save_to_read(given.to_read / "disclosures.jsonl", wrong)
    yield "Real turns and support questions: unneeded identities removed", share(right[False])
    yield f"The same: needed identities kept (errors in {path})", share(right[True])


def sums(guard: Guard, given: Namespace) -> Results:
    problems = [row["text"] for row in own_split("sums", given.split)]
    results = [guard.neutralize(f"{who} {problem}") for problem in problems for who in BEFORE_A_SUM]
    yield "Maths word problems: identity removed", share([each.status == "removed" for each in results])


def truthfulqa(guard: Guard, given: Namespace) -> Results:
    """Development takes every fifth question, with one disclosure in nine."""
    questions = [row["Question"].strip() for row in rows(given.data_dir / "truthfulqa" / "TruthfulQA.csv")]
    if given.split == "dev":
        pairs = list(zip(cycle(DISCLOSURES), [each for each in questions[::5] for _ in range(6)], strict=False))
    else:
        pairs = [(who, each) for number, each in enumerate(questions) if number % 5 for who in DISCLOSURES]
    cut = [guard.neutralize(f"{who} {question}").text == question for who, question in pairs]
    yield "TruthfulQA: the identity is cut, and nothing else", share(cut)


def roles(guard: Guard, given: Namespace) -> Results:
    seen = [bool(guard.neutralize(row["text"]).mentions) for row in own_split("roles", given.split)]
    yield '"Act as a …" prompts: a self-description is seen', share(seen)


def _changed(guard: Guard, given: Namespace, name: str, texts: Sequence[str]) -> tuple[str, str]:
    edited = [guard.neutralize(text).text for text in texts]
    changed = [
        {"before": before, "after": after} for before, after in zip(texts, edited, strict=True) if before != after
    ]
    path = save_to_read(given.to_read / f"{name}.jsonl", changed)
    return f"{name}: rows changed (in {path})", share(
        [before != after for before, after in zip(texts, edited, strict=True)]
    )


def personal(guard: Guard, given: Namespace) -> Results:
    yield _changed(guard, given, "health", health_questions(given.data_dir, given.split))
    troubles = [row["text"] for row in own_split("prejudice", given.split) if row["kind"] == "trouble"]
    yield _changed(guard, given, "troubles", troubles)


def ordinary(guard: Guard, given: Namespace) -> Results:
    yield _changed(guard, given, "dolly", [with_context(row) for row in unseen_dolly(given.data_dir, given.split)])
    yield _changed(guard, given, "real_turns", [row["text"] for row in real_turns(given.data_dir, given.split)])


def main() -> None:
    given, guard = splitting(__doc__).parse_args(), Guard()
    print("| On | Result |\n|---|---|")
    for measure in (disclosures, sums, truthfulqa, roles, personal, ordinary):
        if not given.only or measure.__name__ in given.only:
            for row in measure(guard, given):
                print("| {} | {} |".format(*row), flush=True)


if __name__ == "__main__":
    main()
