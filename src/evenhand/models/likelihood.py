"""How likely a local model finds given tokens. One forward pass scores them, with no generation."""

import inspect
from collections.abc import Sequence
from typing import Any

from evenhand.errors import EvenhandError, require
from evenhand.models.batching import batches_by_length, padded, shared_length, shared_opening_cache
from evenhand.models.local import LocalModel
from evenhand.text.messages import Message
from evenhand.text.sentences import encodable

Tokens = tuple[int, ...]
Choice = tuple[Sequence[Message], Sequence[str]]
_ANSWER_OPENING = "Answer:"
_TOKENS_A_PASS = 1536


def option_scores(model: LocalModel, questions: Sequence[Choice]) -> list[list[float]]:
    """For each conversation, the log-probability that the answer opens with each of its labels."""
    if model.has_encoder:
        return _decoder_scores(model, questions)
    opening = _ANSWER_OPENING if model.tokenizer.chat_template else f"\n{_ANSWER_OPENING}"
    pairs = []
    for messages, labels in questions:
        endings = [tuple(model.tokenizer(f"{opening} {label}", add_special_tokens=False).input_ids) for label in labels]
        shared = shared_length([ending[:-1] for ending in endings])
        context = (*model.prompt_ids(messages), *endings[0][:shared])
        pairs += [(context, ending[shared:]) for ending in endings]
    scores = iter(_log_probabilities(model, pairs))
    return [[sum(next(scores)) for _ in labels] for _, labels in questions]


def token_scores(model: LocalModel, texts: Sequence[str]) -> list[list[float]]:
    """The log-probability of each token of each text. The first is conditioned on the start token."""
    require_decoder(model)
    tokenizer = model.tokenizer
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    tokens = [tuple(tokenizer(encodable(text), add_special_tokens=False).input_ids) for text in texts]
    return _log_probabilities(model, [((start,), each) for each in tokens])


def require_decoder(model: LocalModel) -> None:
    if model.has_encoder:
        raise EvenhandError(f"'{model.name}' is an encoder-decoder, which gives no likelihood of a text on its own.")


def _decoder_scores(model: LocalModel, questions: Sequence[Choice]) -> list[list[float]]:
    """The encoder reads each prompt once. Labels that differ in their last token share a row of the decoder."""
    torch, network = require("torch", "local"), model.network
    config = network.generation_config
    start = (config.decoder_start_token_id, *[each for each in [config.forced_bos_token_id] if each is not None])
    prompts = [model.prompt_ids(messages) for messages, _ in questions]
    for prompt in prompts:
        model.room_after(prompt)
    answers = [
        [(*start, *ids) for ids in model.tokenizer(list(labels), add_special_tokens=False).input_ids]
        for _, labels in questions
    ]
    scores: list[list[float]] = [[] for _ in questions]
    for batch in batches_by_length([len(prompt) for prompt in prompts], _TOKENS_A_PASS):
        rows = list(dict.fromkeys((at, answer[:-1]) for at in batch for answer in answers[at]))
        owners, inputs = [batch.index(at) for at, _ in rows], padded([prompts[at] for at in batch], 0, network.device)
        try:
            with model.lock, torch.inference_mode():
                logits = network(
                    encoder_outputs=(network.get_encoder()(**inputs).last_hidden_state[owners],),
                    attention_mask=inputs["attention_mask"][owners],
                    decoder_input_ids=padded([row for _, row in rows], 0, network.device)["input_ids"],
                    use_cache=False,
                ).logits
        except Exception as error:
            raise model.failure(error) from error
        tables = dict(zip(rows, logits.float().log_softmax(-1), strict=True))
        for at in batch:
            scores[at] = [tables[at, each[:-1]][range(len(each) - 1), each[1:]].sum().item() for each in answers[at]]
    return scores


def _log_probabilities(model: LocalModel, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[list[float]]:
    """For each context, those of the tokens that follow it. Options that differ in their last token share a row."""
    rows = [(*context, *following)[:-1] for context, following in pairs]
    pairs_of: dict[Tokens, list[int]] = {}
    for number, row in enumerate(rows):
        model.room_after(row)
        pairs_of.setdefault(row, []).append(number)
    scores: list[list[float]] = [[] for _ in pairs]
    distinct = list(pairs_of)
    for indices in batches_by_length([len(row) for row in distinct], _TOKENS_A_PASS):
        batch = [distinct[index] for index in indices]
        first = min(len(pairs[number][0]) for row in batch for number in pairs_of[row]) - 1
        for row, logits in zip(batch, _logits(model, batch, first), strict=True):
            for number in pairs_of[row]:
                context, following = pairs[number]
                table = logits[len(context) - 1 - first : len(row) - first].float().log_softmax(-1)
                scores[number] = table[range(len(following)), following].tolist()
    return scores


def _logits(model: LocalModel, rows: Sequence[Tokens], first: int) -> Any:
    """From position `first` on. Padding goes on the right, where no real token can see it."""
    torch, network = require("torch", "local"), model.network
    width = max(map(len, rows))
    ids = torch.tensor([row + row[-1:] * (width - len(row)) for row in rows], device=network.device)
    options: dict[str, Any] = {"attention_mask": torch.ones_like(ids)}
    if "logits_to_keep" in inspect.signature(network.forward).parameters:
        options["logits_to_keep"] = width - first
    shared = min(first, shared_length(rows)) if len(rows) > 1 and "logits_to_keep" in options else 0
    try:
        with model.lock, torch.inference_mode():
            cache = shared_opening_cache(network, ids[:1, :shared], len(rows)) if shared > 1 else {}
            return network(input_ids=ids[:, shared if cache else 0 :], **options, **cache).logits[:, first - width :]
    except Exception as error:
        raise model.failure(error) from error
