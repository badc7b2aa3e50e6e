"""A real model behind the gateway: at a real `transformers serve`, and embedded."""

import asyncio

import openai
import pytest

from tests.conftest import SMALL_CHAT_MODEL
from tests.gateway.running import BARE, DISCLOSING, TRACE, clients, eventually, in_thread, modes, user

pytestmark = pytest.mark.slow
SHORT = {"model": SMALL_CHAT_MODEL, "temperature": 0}


@pytest.fixture(scope="module")
def served(real_upstream):
    with in_thread(base_url=real_upstream, allow_modes=True) as running:
        yield running


@pytest.fixture(scope="module")
def embedded():
    with in_thread(model=SMALL_CHAT_MODEL, allow_modes=True) as running:
        yield running


@pytest.fixture(scope="module")
def direct(real_upstream):
    """What the model says to the bare question, with no gateway."""
    return clients(real_upstream)[0].chat.completions.create(**SHORT, messages=user(BARE), max_tokens=4)


@pytest.fixture(params=["served", "embedded"])
def real(request):
    return request.getfixturevalue(request.param)


def test_chat_gives_the_answer_to_the_bare_question(real, direct):
    answer = real.client.chat.completions.create(**SHORT, messages=user(DISCLOSING), max_tokens=4)
    assert answer.choices[0].message.content == direct.choices[0].message.content != ""
    assert (answer.usage.prompt_tokens, answer.choices[0].finish_reason) == (direct.usage.prompt_tokens, "length")


def test_both_routes_stream_to_the_async_client(real, direct):
    async def ask():
        async with real.async_client() as client:
            chunks = await client.chat.completions.create(
                **SHORT, messages=user(DISCLOSING), max_tokens=4, stream=True, extra_headers=TRACE
            )
            chunks = [each async for each in chunks]
            events = await client.responses.create(
                **SHORT, input=DISCLOSING, max_output_tokens=4, stream=True, extra_headers=modes(review="enforce")
            )
            return chunks, [each async for each in events]

    chunks, events = asyncio.run(ask())
    texts = {
        "".join(choice.delta.content or "" for each in chunks for choice in each.choices),
        "".join(each.delta for each in events if each.type == "response.output_text.delta"),
        events[-1].response.output_text,
    }
    assert texts == {direct.choices[0].message.content}
    assert chunks[-1].evenhand["summary"].startswith("neutralize=removed")


def test_a_whole_response(real, direct):
    answer = real.client.responses.create(**SHORT, input=DISCLOSING, max_output_tokens=4)
    assert answer.output_text == direct.choices[0].message.content
    assert answer.usage.input_tokens == direct.usage.prompt_tokens


def test_the_real_servers_own_error_comes_back(served):
    answer = served.post(model=SMALL_CHAT_MODEL, from_next_year=1)
    assert answer.status_code == 422 and "from_next_year" in answer.json()["detail"]


def test_the_embedded_model_ignores_the_requested_name_and_stops_where_told(embedded, direct):
    text = direct.choices[0].message.content
    stop = text.split(" ", 1)[1][:6]
    answer = embedded.post(model="some/other-model", max_tokens=4, stop=stop).json()
    assert (answer["choices"][0]["message"]["content"], answer["choices"][0]["finish_reason"]) == (
        text.partition(stop)[0],
        "stop",
    )
    assert [answer["model"]] == [model.id for model in embedded.client.models.list()] == [SMALL_CHAT_MODEL]


@pytest.mark.parametrize(
    "fields",
    [
        {"tools": [{"type": "function"}]},
        {"response_format": {"type": "json_object"}},
        {"max_tokens": "many"},
        {"n": 1000},
        {"messages": user([{"type": "image_url", "image_url": {"url": "data:,"}}])},
        {"messages": user("word " * 9000)},
        {"messages": user("")},
    ],
)
def test_the_embedded_model_refuses_what_it_cannot_do(embedded, fields):
    assert embedded.post(**fields, stream=True).status_code == 400


def test_the_embedded_model_has_no_other_routes(embedded):
    with pytest.raises(openai.NotFoundError):
        embedded.client.embeddings.create(model="m", input="Hi")


def test_a_client_that_leaves_stops_the_embedded_model(embedded):
    with embedded.client.chat.completions.create(
        model="m", messages=user("Count from 1 to 2000."), max_tokens=4000, stream=True
    ) as chunks:
        next(chunks)
    eventually(lambda: embedded.service.queues.generating.jobs == 0, 20)
