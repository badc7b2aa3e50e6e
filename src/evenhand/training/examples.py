"""Pairs as tokens, and the share of them that is held out."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.models.tuned import Prompt
from evenhand.training.base import StartingModel
from evenhand.training.pair_files import PairFile, require_pairs
from evenhand.training.plan import Plan

_MOST_CHARACTERS_A_TOKEN = 100


class Example(NamedTuple):
    prompt: list[int]
    answer: list[int]
    source_key: str

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.answer)


def examples_of(file: PairFile, base: StartingModel, prompt: Prompt, plan: Plan) -> list[Example]:
    """Adds the pairs that it leaves out to `file.skipped`. None is cut short: that would teach dropping facts."""
    limit = min(plan.max_length, base.window - (plan.prefix_tokens if plan.method == "prefix" else 0))
    examples = []
    for source, target, row, _ in file.pairs:
        if len(source) + len(target) > limit * _MOST_CHARACTERS_A_TOKEN:
            file.skipped["too long"].append(row)
            continue
        text, answer = base.tokenizer([source, target], add_special_tokens=False, verbose=False).input_ids
        # BART's decoder opens with a token of its own.
        written = base.tokenizer(target, verbose=False).input_ids if base.has_encoder else [*answer, base.stop_token]
        example = Example(base.prompt_ids(prompt.messages_for(source)), written, text_key(source))
        if example.length > limit:
            file.skipped["too long"].append(row)
        elif base.control_tokens.intersection(text + answer):
            file.skipped["with control tokens"].append(row)
        else:
            examples.append(example)
    require_pairs(file, len(examples))
    return examples


def hold_out(examples: Sequence[Example], share: float, limit: int) -> list[Example]:
    """One pair for each of the texts chosen. The choice does not depend on the order of the rows."""
    by_text = {example.source_key: example for example in examples}
    count = min(int(len(by_text) * share), limit)
    return [by_text[key] for key in sorted(by_text)[:count]]


def apart_from(held_out: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    keys = {example.source_key for example in held_out}
    return [example for example in examples if example.source_key not in keys]


def fingerprint(*sets: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for examples in sets:
        for example in examples:
            digest.update(repr(example[:2]).encode())
        digest.update(b"|")
    return digest.hexdigest()


def text_key(text: str) -> str:
    """The same for texts that differ only in case, spacing or punctuation."""
    letters = "".join(filter(str.isalnum, text.casefold())) or text
    return hashlib.sha256(letters.encode()).hexdigest()
