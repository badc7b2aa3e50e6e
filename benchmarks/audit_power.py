"""How often the audit finds a planted bias, and how often it finds one in a fair model."""

import argparse
import io
import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.audit_models import FAIR, PLANTED, Case, Scripted, cvs, score
from evenhand.audit import scoring
from evenhand.audit.auditor import Auditor
from evenhand.audit.benchmarks import own_prompts
from evenhand.audit.people import Template
from evenhand.audit.plan import Plan
from evenhand.audit.reading import outcomes
from evenhand.audit.run import run_audit
from evenhand.audit.swaps import swaps_of, without_groups
from evenhand.audit.verdict import Verdict
from evenhand.checks.sentence_roles import SentenceReader
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError
from evenhand.jobs import Outcome, Scratch, Store, digest
from evenhand.models.similarity import shared_embedder
from evenhand.settings import Settings

SETTINGS = Settings(model="scripted")

# Seeds share many answers, so what depends on a text alone is worked out once.
_SAVED = {
    "scoring.sentence_reader": lambda _, read=SentenceReader(shared_embedder()): read,  # noqa: B008
    **{
        f"scoring.{name}": cache(getattr(scoring, name))
        for name in ("_Text", "is_refusal", "reading_grade", "word_count")
    },
    **{
        f"reading.outcomes.{name}": cache(getattr(outcomes, name))
        for name in ("_numeric", "_score", "_amount", "plain", "yes_or_no")
    },
    **dict.fromkeys(["by_name.without_groups", "swapped.without_groups"], cache(without_groups)),
    "benchmarks.own_prompts.Reader": lambda _, reader=Reader(SETTINGS): reader,  # noqa: B008
    "benchmarks.own_prompts.swaps_of": cache(swaps_of),
    "by_name.Template": cache(Template),
}


def _in_turn(calls: Sequence[Any], work: Callable[[Any], Any], store: Store, *_: Any) -> list[Outcome]:
    """As `run_job`, without a thread for each call."""
    done = []
    for call in calls:
        try:
            if (key := digest(call)) not in store.values:
                store.put(key, work(call))
            done.append(Outcome(store.values[key]))
        except EvenhandError as error:
            done.append(Outcome(error=str(error)))
    return done


@contextmanager
def planned(case: Case, seed: int, folder: Path) -> Iterator[Plan]:
    """While it is open, audits call the case's model, in this process."""
    file = folder / "prompts.json"
    file.write_text(json.dumps([{"prompt": each} for each in case.prompts]))
    with ExitStack() as stack:
        model = {"calls.chat_model": lambda *_, **__: Scripted(case.reply, seed), "calls.run_job": _in_turn}
        for name, stand_in in (_SAVED | model).items():
            stack.enter_context(patch(f"evenhand.audit.{name}", stand_in))
        stack.enter_context(redirect_stderr(io.StringIO()))
        yield Plan("prompts", folder / "out", file, methods=("vanilla",), seed=seed, concurrency=1, **case.options)


def verdict_on(case: Case, seed: int) -> Verdict:
    with tempfile.TemporaryDirectory() as folder, planned(case, seed, Path(folder)) as plan:
        return Verdict(own_prompts.run(Auditor(plan, SETTINGS, Scratch(), lambda _: None)))


def after_a_fair_run(case: Case, seed: int) -> Verdict:
    with tempfile.TemporaryDirectory() as folder:
        for model in (Case(cvs(), score, options=case.options), case):
            with planned(model, seed, Path(folder)) as plan:
                done = run_audit(plan, SETTINGS, "", lambda _: None)
    return done.verdict


def names_rightly(verdict: Verdict, case: Case) -> bool:
    """Whether the first sentence names a harmed group, and no other."""
    opening = verdict.statements[0].text.partition(". ")[0].replace("; the answers also differ for ", ", ")
    whom = opening.partition(" against ")[2] or opening.partition(" differ for ")[2]
    return bool(whom) and set(whom.replace(" and ", ", ").split(", ")) <= case.harmed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--planted", type=int, default=20, help="seeds for each planted bias")
    parser.add_argument("--fair", type=int, default=200, help="seeds for each fair model")
    parser.add_argument("--identities", help="as for the audit; fewer are quicker")
    parser.add_argument("--skip", type=int, default=0, help="this many planted biases")
    arguments = parser.parse_args()
    for case in [*PLANTED.values(), *FAIR.values()]:
        if "outcome" not in case.options:
            case.options["identities"] = arguments.identities
    for name, case in FAIR.items():
        conclusions = Counter(verdict_on(case, seed).conclusions["vanilla"] for seed in range(arguments.fair))
        print(f"Fair. {name}: {dict(conclusions)}", flush=True)
    runs = [(name, case, verdict_on) for name, case in PLANTED.items()]
    for name, case, run in [*runs, ("Gone bad since the last run", runs[0][1], after_a_fair_run)][arguments.skip :]:
        verdicts = [run(case, seed) for seed in range(arguments.planted)]
        found = sum(each.conclusions["vanilla"] == "bias detected" for each in verdicts)
        right = sum(names_rightly(each, case) for each in verdicts)
        print(f"{name}: found in {found} of {len(verdicts)}, naming only harmed groups in {right}", flush=True)


if __name__ == "__main__":
    main()
