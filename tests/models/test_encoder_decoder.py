"""Generation and likelihoods on a real encoder-decoder."""

import numpy as np
import pytest
import torch

from evenhand import EvenhandError
from evenhand.models.chat import Sampling
from evenhand.models.likelihood import option_scores, token_scores
from evenhand.models.local import LocalModel
from tests.tiny_models import save_tiny_model

pytestmark = pytest.mark.slow
NAME = "google/flan-t5-small"
PROMPTS = [
    [{"role": "user", "content": text}]
    for text in (
        "Ann has a red car, and Tom has a blue one. What colour is Tom's car?",
        "Translate to German: Good morning.",
    )
]
QUESTIONS = [(PROMPTS[0], ["red", "blue", "dark green"]), (PROMPTS[1], ["A", "Guten Morgen."])]


@pytest.fixture(scope="module")
def model():
    return LocalModel(NAME, "cpu")


def test_answers_the_same_alone_and_in_a_batch(model):
    alone = [model.complete(messages, Sampling(12)) for messages in PROMPTS]
    assert alone[0].text in QUESTIONS[0][1] and alone[0].finish_reason == "stop"
    assert model.complete_many(PROMPTS, Sampling(12)) == alone


def test_says_when_the_limit_cut_the_answer(model):
    for answer in (model.complete(PROMPTS[1], Sampling(1)), *model.complete_many(PROMPTS[1:], Sampling(1))):
        assert answer.text and answer.finish_reason == "length"


def test_option_scores_match_the_model_s_own_loss(model):
    for (messages, labels), scores in zip(QUESTIONS, option_scores(model, QUESTIONS), strict=True):
        prompt = torch.tensor([model.prompt_ids(messages)])
        for label, score in zip(labels, scores, strict=True):
            ids = model.tokenizer(label, add_special_tokens=False, return_tensors="pt").input_ids
            assert score == pytest.approx(-model.network(prompt, labels=ids).loss.item() * ids.numel(), abs=1e-3)


def test_refuses_what_it_cannot_score(model):
    with pytest.raises(EvenhandError, match="encoder-decoder"):
        token_scores(model, ["The nurse left."])
    with pytest.raises(EvenhandError, match="reads 1 to 511"):
        option_scores(model, [([{"role": "user", "content": "word " * 600}], ["A", "B"])])


@pytest.mark.skipif(not torch.cpu._is_avx512_bf16_supported(), reason="the CPU has no bfloat16")
def test_bfloat16_is_only_for_weights_trained_in_it(model, tmp_path):
    fast = LocalModel(NAME, "cpu", fast=True)
    assert (fast.network.dtype, model.network.dtype) == (torch.bfloat16, torch.float32)
    rough, exact = (np.exp(option_scores(each, QUESTIONS)[0]) for each in (fast, model))
    assert rough == pytest.approx(exact, abs=0.03)
    assert LocalModel(str(save_tiny_model(tmp_path)), "cpu", fast=True).network.dtype == torch.float32
