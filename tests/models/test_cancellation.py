import asyncio
from contextlib import closing

import pytest

from evenhand.models.cancellation import Abandoned, CancellableWork
from evenhand.models.chat import Sampling
from evenhand.models.similarity import shared_embedder
from evenhand.models.tuned import TunedModel
from evenhand.stages.review.factory import SHIPPED


@pytest.fixture
def work():
    with closing(asyncio.new_event_loop()) as loop:
        yield CancellableWork(loop)


@pytest.fixture(scope="module")
def model():
    return TunedModel(SHIPPED)


@pytest.mark.slow
@pytest.mark.parametrize("many", [False, True])
def test_a_local_model_stops_within_a_few_tokens(work, model, many):
    passes, messages = [], model.messages_for("The meeting is on Monday. " * 4)
    with model.network.register_forward_hook(lambda *_: passes.append(work.abandon())), pytest.raises(Abandoned):
        work.run(*((model.complete_many, [messages]) if many else (model.complete, messages)), Sampling(20))
    assert 0 < len(passes) < 10


def test_the_encoder_stops_and_other_callers_go_on(work):
    embedder, texts = shared_embedder(), ["Why is the sky blue?"]
    work.abandon()
    with pytest.raises(Abandoned):
        work.run(embedder, texts)
    assert len(embedder(texts)) == 1
