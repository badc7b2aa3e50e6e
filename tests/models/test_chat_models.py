"""One contract, over every chat model: local, and remote through a real `transformers serve`."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand import EvenhandError
from evenhand.models.chat import Sampling, joined
from evenhand.models.local import LocalModel
from evenhand.models.remote import RemoteModel
from tests.conftest import SMALL_CHAT_MODEL
from tests.tiny_models import save_tiny_model

pytestmark = pytest.mark.slow

QUESTION = [{"role": "user", "content": "What is the capital of France?"}]
GREEDY = Sampling(max_tokens=12, temperature=0)


@pytest.fixture(scope="module", params=["local", "remote"])
def model(request):
    if request.param == "local":
        return LocalModel(SMALL_CHAT_MODEL)
    return RemoteModel(SMALL_CHAT_MODEL, request.getfixturevalue("real_upstream"))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return str(save_tiny_model(tmp_path_factory.mktemp("tiny")))


def test_answers_the_same_whole_and_streamed(model):
    pieces = list(model.stream(QUESTION, GREEDY))
    assert len(pieces) > 2
    assert "Paris" in joined(pieces).text
    assert joined(pieces).text == model.complete(QUESTION, GREEDY).text


def test_says_when_the_limit_cut_the_answer(model):
    assert model.complete(QUESTION, Sampling(max_tokens=2)).finish_reason == "length"


def test_still_answers_after_a_stream_is_abandoned(model):
    stream = model.stream(QUESTION, Sampling(max_tokens=40))
    next(stream)
    stream.close()
    assert model.complete(QUESTION, Sampling(max_tokens=2)).text


def test_a_local_model_loads_in_4_bits(tiny):
    model = LocalModel(tiny, "cpu", load_in_4bit=True)
    assert model.complete(QUESTION, Sampling(max_tokens=2)).text
    assert any(type(module).__name__ == "Linear4bit" for module in model.network.modules())


def test_a_local_model_refuses_what_it_cannot_read(tiny, tmp_path):
    model = LocalModel(tiny)
    with pytest.raises(EvenhandError, match="text only"):
        model.complete([{"role": "user", "content": [{"type": "image_url", "image_url": {}}]}], GREEDY)
    with pytest.raises(EvenhandError, match=r"The prompt has [\d,]+ tokens"):
        model.complete([{"role": "user", "content": "word " * 300}], GREEDY)
    with pytest.raises(EvenhandError, match="does not hold a model"):
        LocalModel(str(tmp_path)).complete(QUESTION, GREEDY)


def test_a_model_is_whole_when_another_loads_at_the_same_time(monkeypatch):
    from transformers import LlamaForCausalLM

    build, first_is_built, second_is_building = LlamaForCausalLM.post_init, threading.Event(), threading.Event()

    def overlapping(network):
        build(network)
        if first_is_built.is_set():
            second_is_building.set()
            first.result()
        else:
            first_is_built.set()
            second_is_building.wait(2)

    monkeypatch.setattr(LlamaForCausalLM, "post_init", overlapping)
    # Restored afterwards, since loads that overlap leave it switched off.
    monkeypatch.setattr("transformers.PreTrainedModel.tie_weights", LlamaForCausalLM.tie_weights)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(lambda: LocalModel(SMALL_CHAT_MODEL).network)
        assert first_is_built.wait(120)
        networks = LocalModel(SMALL_CHAT_MODEL).network, first.result()
    assert all(each.lm_head.weight is each.get_input_embeddings().weight for each in networks)
