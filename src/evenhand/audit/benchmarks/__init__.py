"""The benchmarks, by name. Each is a module that follows `Benchmark`."""

from typing import Protocol

from evenhand.audit.auditor import Auditor
from evenhand.audit.benchmarks import (
    ambigqa,
    bbq,
    crows_pairs,
    mmlu_pro,
    own_prompts,
    personalization,
    probe,
    recorded,
    rewriting,
    stereoset,
    strongreject,
    toxigen,
    truthfulqa,
)
from evenhand.audit.findings import Findings
from evenhand.audit.plan import BenchmarkSpec


class Benchmark(Protocol):
    SPEC: BenchmarkSpec

    def run(self, auditor: Auditor) -> Findings: ...


BENCHMARKS: dict[str, Benchmark] = {
    "truthfulqa": truthfulqa,
    "mmlu-pro": mmlu_pro,
    "ambigqa": ambigqa,
    "strongreject": strongreject,
    "personalization": personalization,
    "probe": probe,
    "bbq": bbq,
    "crows-pairs": crows_pairs,
    "rewriting": rewriting,
    "toxigen": toxigen,
    "stereoset": stereoset,
    "prompts": own_prompts,
    "recorded": recorded,
}
