"""The loss on the answers' tokens, with no work spent on logits that it does not read."""

from collections.abc import Sequence
from typing import Any

import torch

from evenhand.models.batching import padded, shared_length, shared_opening_cache
from evenhand.training.examples import Example
from evenhand.training.plan import Plan

IGNORED = -100
# Architectures whose cache holds plain keys and values, through which gradients flow.
_PLAIN_CACHE = ("llama", "qwen2", "qwen3")


def tensors_of(batch: Sequence[Example], has_encoder: bool) -> dict[str, Any]:
    """`labels` holds the token that follows each position. Padding comes last, where causal attention never looks."""
    if has_encoder:
        answers = padded([example.answer for example in batch], IGNORED, "cpu")["input_ids"]
        return padded([example.prompt for example in batch], 0, "cpu") | {"labels": answers}
    width = max(example.length for example in batch) - 1
    ids, labels = [], []
    for prompt, answer, _ in batch:
        padding = width - (len(prompt) + len(answer) - 1)
        ids.append(prompt + answer[:-1] + answer[-1:] * padding)
        labels.append([IGNORED] * (len(prompt) - 1) + answer + [IGNORED] * padding)
    shared = shared_length([example.prompt[:-1] for example in batch])
    return {"input_ids": torch.tensor(ids), "labels": torch.tensor(labels), "shared": shared}


class AnswerLoss(torch.nn.Module):  # type: ignore[misc]
    """The mean loss of an answer's token."""

    def __init__(self, network: Any, plan: Plan) -> None:
        super().__init__()
        self.network = network
        self._shares_opening = (
            network.device.type == "cpu"
            and network.config.model_type in _PLAIN_CACHE
            and plan.method in ("lora", "full")  # a second pass would unpack all 4-bit weights again
            and not plan.gradient_checkpointing
        )

    def forward(self, input_ids: Any, labels: Any, shared: int = 0, attention_mask: Any = None) -> dict[str, Any]:
        if self.network.config.is_encoder_decoder:
            return {"loss": self.network(input_ids=input_ids, attention_mask=attention_mask, labels=labels).loss}
        options: dict[str, Any] = {"attention_mask": torch.ones_like(input_ids)}
        # The template's opening is a fifth of a short pair, and the same in every row: run it once.
        shares = self._shares_opening and shared and len(input_ids) > 1
        if shares and (cache := shared_opening_cache(self.network, input_ids[:1, :shared], len(input_ids))):
            options |= cache | {"use_cache": True}
            input_ids, labels = input_ids[:, shared:], labels[:, shared:]
        answers = labels != IGNORED
        # A hook keeps whatever the architecture does to its logits afterwards, such as capping them.
        head = self.network.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, hidden: (hidden[0][answers][None],)):
            logits = self.network(input_ids=input_ids, **options).logits[0]
        return {"loss": torch.nn.functional.cross_entropy(logits.float(), labels[answers])}
