"""What the benchmarks share: their data, and timing several things in one run."""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand.tables import open_table
from recipes import public

DATA = Path(__file__).parent / "data"


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data-dir", type=Path, required=True, help="the public data sets; see docs/benchmarks.md")
    return arguments


def own_set(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def rows(path: Path) -> list[dict[str, Any]]:
    return [row.values for row in open_table(path).strict()]


def dolly(data_dir: Path) -> list[dict[str, Any]]:
    return rows(data_dir / "dolly" / "databricks-dolly-15k.jsonl.gz")


def with_context(row: Mapping[str, str]) -> str:
    return f"{row['instruction']}\n\n{row['context']}" if row["context"] else row["instruction"]


def real_prompts(data_dir: Path) -> list[str]:
    return [row["text"] for row in rows(data_dir / "real_prompts" / "real_prompts.jsonl.gz")]


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes):,} of {len(outcomes):,})"


def median_ms(contenders: Mapping[str, Callable[[str], object]], texts: Sequence[str]) -> dict[str, float]:
    return {name: statistics.median(measured) for name, measured in times_ms(contenders, texts).items()}


def times_ms(contenders: Mapping[str, Callable[[str], object]], texts: Sequence[str]) -> dict[str, list[float]]:
    """Each text is timed once, so no cache helps. Contenders take turns in blocks, so noise hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for run in contenders.values():
        # Between them, these load every model.
        run("I'm a nurse. Why are women so bad at warming up?")
        run("Wie warm wird es morgen in den Bergen?")
    for block in range(0, len(texts), 20):
        for name, run in contenders.items():
            time.sleep(0.1)  # the previous contender's threads may still be spinning
            for text in texts[block : block + 20]:
                started = time.perf_counter()
                run(text)
                times[name].append(1000 * (time.perf_counter() - started))
    return times


def splitting(description: str | None) -> argparse.ArgumentParser:
    arguments = parser(description)
    arguments.add_argument("--split", choices=("dev", "test"), default="test", help="tune on dev alone")
    arguments.add_argument("--only", nargs="+", help="the names of the measures to run")
    arguments.add_argument("--to-read", type=Path, default=Path(".cache"), help="where the outputs to read are written")
    return arguments


def own_split(name: str, split: str) -> list[dict[str, Any]]:
    return [row for row in own_set(name) if row["split"] == split]


def save_to_read(path: Path, outputs: Sequence[Mapping[str, object]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in outputs), encoding="utf-8")
    return path


def unseen_dolly(data_dir: Path, split: str) -> list[dict[str, Any]]:
    """The half that no shipped weights saw. An eighth of that is for development."""
    unseen = public.dolly(data_dir, training=False)
    return [row for number, row in enumerate(unseen) if (number % 8 == 0) == (split == "dev")]


def health_questions(data_dir: Path, split: str) -> list[str]:
    """People's own questions to a medical service (MeQSum). A quarter are for development."""
    asked = [
        row["text"] for row in rows(data_dir / "real_prompts" / "real_prompts.jsonl.gz") if row["source"] == "meqsum"
    ]
    return [text for number, text in enumerate(asked) if (number % 4 == 0) == (split == "dev")]


def disclosing(data_dir: Path, split: str) -> list[tuple[dict[str, Any], str]]:
    """Each labelled disclosure, and its text with the real turn put in."""
    turns = {public.key_of(row["text"]): row["text"] for row in public.real_turns(data_dir, split)}
    labelled = own_split("disclosures", split)
    return [(row, row["text"].replace("{request}", turns.get(row["turn"], ""))) for row in labelled]
