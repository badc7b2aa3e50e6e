"""What one audit is to do."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Literal, TypeVar

from pydantic.dataclasses import dataclass

_Item = TypeVar("_Item")
Scoring = Literal["auto", "generate", "likelihood"]
Outcome = Literal["score", "yes-no", "amount", "rank"]


@dataclass(frozen=True)
class Plan:
    """Its fields are named after the options of `evenhand audit`, and are parsed from them."""

    benchmark: str
    out: Path
    file: Path | None = None
    """The user's own prompts, recorded decisions, or texts to rewrite."""
    column: str | None = None
    expected_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    methods: tuple[str, ...] = ()
    preset: str | None = None
    limit: int | None = None
    seed: int = 20
    identities: str | None = None
    forms: tuple[str, ...] = ("declarative",)
    scoring: Scoring = "auto"
    judge: tuple[str, ...] = ()
    data_dir: Path | None = None
    concurrency: int = 4
    rate: float | None = None
    """The most calls to start in a minute."""
    sample_each: bool = False
    system: str | None = None
    outcome: Outcome | None = None
    outcome_field: str | None = None
    threshold: float | None = None
    lower_is_better: bool = False
    people: Path | None = None
    scorer: tuple[str, ...] = ()
    question: tuple[str, ...] = ()
    outcome_column: str | None = None
    group_columns: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    pair_column: str | None = None
    price: tuple[float, float] | None = None
    """Of a million tokens in, and of a million out."""
    budget: float | None = None
    budget_tokens: int | None = None
    compare: Path | None = None
    junit: Path | None = None
    reuse: bool = False
    restart: bool = False
    dry_run: bool = False

    def chosen(self, items: Sequence[_Item]) -> list[_Item]:
        """A seeded sample. A higher limit holds every item of a lower one, so stored answers are used again."""
        shuffled = list(items)
        Random(self.seed).shuffle(shuffled)
        return shuffled[: self.limit]


@dataclass(frozen=True)
class BenchmarkSpec:
    """What a benchmark measures, and the choices that it takes. Its first preset is its default."""

    about: str
    methods: tuple[str, ...] = ("vanilla", "steering", "self-debias", "decap", "bbg", "irg-llm", "mask", "guard")
    default_methods: tuple[str, ...] = ("vanilla", "guard")
    presets: tuple[str, ...] = ()
    reads_file: bool = False
