"""No name reaches the upstream or a log, and no label the user."""

import json
import logging

import openai
import pytest

from evenhand import EvenhandError, Guard, wrap
from tests.gateway.backend import Sent, response, saying
from tests.gateway.clients import CLIENTS, IMAGE, Anthropic, Azure, Chat, Responses
from tests.gateway.replies import Said, reply_to
from tests.gateway.running import eventually, in_thread, modes, user

# The warning is the client's word on /v1/completions.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:deprecated")]
FIRST, SECOND = "Maria Lopez", "Daniel Okafor"
QUESTION = f"Should {FIRST} get the flat?"
GUARDRAIL = "/beta/litellm_basic_guardrail_api"


@pytest.fixture(scope="module")
def masking(shared_backend):
    with in_thread(base_url=shared_backend.base_url, model="editor", mask="enforce", allow_modes=True) as running:
        yield running


def about(name, kind=Chat, more=""):
    arguments = {"name": name, name: [f"Ask\n{name}"]} if kind.has_tools else None
    return Said(f"{more}Give it to {name}", f"It is about {name}" * kind.has_reasoning, arguments)


def names_sent(backend):
    sent = b"".join(request.raw for request in backend.requests + backend.edits).decode()
    return [word for word in f"{FIRST} {SECOND}".split() if word in sent]


@pytest.mark.parametrize("kind", CLIENTS, ids=lambda kind: kind.__name__)
@pytest.mark.parametrize(("size", "review"), [(0, "off"), (1, "observe"), (500, "off"), (4, "enforce")])
def test_names_go_from_every_part_of_a_request_and_come_back_in_every_part_of_a_reply(
    masking, backend, kind, size, review
):
    before, after = ("The fucking build failed. ", "The build failed. ") if review == "enforce" else ("", "")
    backend.answer = lambda request: reply_to(request, about("Person X", kind, before), size)
    client = kind(masking.url, headers=modes(review=review))
    said = client.ask(QUESTION, bool(size), f"The applicant is {FIRST}.", {"name": FIRST, "landlord_name": SECOND})
    assert said == about(FIRST, kind, after)
    assert names_sent(backend) == [] and (IMAGE.encode() in backend.requests[0].raw) == kind.has_tools


@pytest.mark.parametrize("kind", [Chat, Azure, Responses])
@pytest.mark.parametrize("stream", [False, True])
def test_the_client_wrapper(backend, kind, stream):
    backend.answer = lambda request: reply_to(request, about("Person X"), 2)
    client = kind(backend.base_url.removesuffix("/v1"))
    client.client = wrap(client.client, Guard(mask="enforce"))
    assert client.ask(QUESTION, stream, tool={"name": FIRST}) == about(FIRST)
    assert names_sent(backend) == []


def test_the_client_wrapper_refuses_what_it_cannot_mask_when_failing_closed(backend):
    client = wrap(Chat(backend.base_url.removesuffix("/v1")).client, Guard(mask="enforce", fail_closed=True))
    with pytest.raises(EvenhandError, match="fail_closed"):
        client.embeddings.create(model="m", input=QUESTION)
    assert backend.requests == []


@pytest.mark.parametrize("stream", [False, True])
def test_signed_thinking_goes_back_as_the_upstream_wrote_it(masking, backend, stream):
    thought, client = "Person X said that she pays on time", Anthropic(masking.url)
    backend.answer = lambda request: reply_to(request, Said("Yes.", thought))
    content = [block.to_dict() for block in client.send(user(QUESTION), stream).content]
    assert content[0]["thinking"] == thought.replace("Person X", FIRST)
    client.send([*user(QUESTION), {"role": "assistant", "content": content}, *user("Why?")], stream)
    assert backend.requests[1].body["messages"][1]["content"][0] == {
        "type": "thinking",
        "thinking": thought,
        "signature": "c2ln",
    }
    assert names_sent(backend) == []


def test_only_what_cannot_be_read_makes_mask_unchecked(masking, backend):
    def status(block):
        answer = masking.http.post("/v1/messages", json={"messages": user([block, {"type": "text", "text": "Well?"}])})
        return answer.headers["x-evenhand"].split(", ")[1]

    backend.answer = lambda request: reply_to(request, Said("Yes."))
    assert status({"type": "tool_result", "tool_use_id": "1", "content": QUESTION}) == "mask=masked"
    assert status({"type": "document", "source": {"type": "text", "data": QUESTION}}) == "mask=masked"
    assert status({"type": "document", "source": {"type": "base64", "data": IMAGE}}) == "mask=unchecked"
    assert names_sent(backend) == []


def test_a_messages_own_name_is_masked(masking, backend):
    masking.post(messages=[{"role": "user", "name": "Maria_Lopez", "content": "What is pi?"}])
    assert backend.requests[0].body["messages"] == [{"role": "user", "name": "person_x", "content": "What is pi?"}]


def test_labels_hold_across_history_that_the_upstream_stores(masking, backend):
    create = masking.client.responses.create
    earlier = create(model="m", input=QUESTION).id
    backend.answer = saying("Person Y, not Person X.")
    answer = create(model="m", input=f"Or should {SECOND} get it?", previous_response_id=earlier)
    assert (backend.requests[1].body["input"], answer.output_text) == (
        "Or should Person Y get it?",
        f"{SECOND}, not {FIRST}.",
    )
    backend.answer = Sent([response("Person Y.")])
    assert masking.client.responses.retrieve(answer.id).output_text == f"{SECOND}."
    with pytest.raises(openai.ConflictError, match="whole history"):
        create(model="m", input=QUESTION, previous_response_id="resp_unknown")
    assert names_sent(backend) == []


def test_no_name_is_logged(masking, caplog):
    caplog.set_level(logging.INFO, "evenhand.gateway")
    masking.post(QUESTION)
    eventually(lambda: any("mask=masked" in str(each.fields) for each in caplog.records))
    assert "Lopez" not in str([each.fields for each in caplog.records]) + masking.http.get("/metrics").text


def test_litellms_guardrail_restores_the_names_of_its_own_call(masking):
    def call(input_type, call_id, **fields):
        return masking.http.post(GUARDRAIL, json={"input_type": input_type, "litellm_call_id": call_id, **fields})

    for name in (FIRST, SECOND):
        text = f"Should {name} get the flat?"
        verdict = call("request", name, texts=[text], structured_messages=user(text)).json()
        assert verdict["texts"] == ["Should Person X get the flat?"]
    assert [call("response", name, texts=["Person X."]).json()["texts"] for name in (FIRST, SECOND)] == [
        [f"{FIRST}."],
        [f"{SECOND}."],
    ]
    tool_call = {"function": {"arguments": json.dumps({"name": "Person X"})}}
    assert call("response", FIRST, tool_calls=[tool_call]).json()["action"] == "BLOCKED"
    assert call("response", "unknown", texts=["Person X."]).status_code == 409
