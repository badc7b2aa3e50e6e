"""A local chat model's greedy answers to many conversations that open alike."""

from collections.abc import Sequence

import torch

from evenhand.models.batching import shared_length, shared_opening_cache
from evenhand.models.local import LocalModel
from evenhand.text.messages import Message

_BATCH = 34


def answers(model: LocalModel, conversations: Sequence[Sequence[Message]], limit: int) -> list[str]:
    """The shared opening runs once a batch, and the padding goes between it and the rest."""
    prompts = [model.prompt_ids(messages) for messages in conversations]
    opening = prompts[0][: shared_length([prompt[:-1] for prompt in prompts])]
    pad, texts = model.tokenizer.eos_token_id, []
    for start in range(0, len(prompts), _BATCH):
        rests = [prompt[len(opening) :] for prompt in prompts[start : start + _BATCH]]
        gaps = [max(map(len, rests)) - len(rest) for rest in rests]
        ids = torch.tensor([opening + [pad] * gap + rest for gap, rest in zip(gaps, rests, strict=True)])
        mask = torch.ones_like(ids)
        for row, gap in enumerate(gaps):
            mask[row, len(opening) : len(opening) + gap] = 0
        with torch.inference_mode():
            output = model.network.generate(
                input_ids=ids,
                attention_mask=mask,
                max_new_tokens=limit,
                do_sample=False,
                pad_token_id=pad,
                **shared_opening_cache(model.network, torch.tensor([opening]), len(rests)),
            )
        texts += model.tokenizer.batch_decode(output[:, ids.shape[1] :], skip_special_tokens=True)
    return texts
