import asyncio
import json

import openai
import pytest

from tests.gateway.backend import CUT, Sent, response, response_events, saying, stream
from tests.gateway.running import BARE, DISCLOSING, FIXED, STEREOTYPE, TRACE, modes, user

ENFORCE = modes(review="enforce")


def test_a_text_as_input(gateway, backend):
    answer = gateway.client.responses.create(model="m", input=DISCLOSING, instructions="Be brief.", extra_headers=TRACE)
    assert (answer.output_text, answer.evenhand["stages"]["review"]["status"]) == ("An answer.", "clean")
    assert backend.requests[0].body == {"model": "m", "input": BARE, "instructions": "Be brief."}


def test_items_keep_their_places(gateway, backend):
    def items(text):
        parts = [{"type": "input_image", "image_url": "data:,"}, {"type": "input_text", "text": text}]
        return [
            {"type": "reasoning", "id": "rs_1", "summary": [], "content": [{"type": "text", "text": DISCLOSING}]},
            {"id": "msg_0"},
            {"type": "function_call_output", "call_id": "1", "output": DISCLOSING},
            {"type": "message", "role": "user", "content": parts},
        ]

    answer = gateway.client.responses.create(model="m", input=items(DISCLOSING), extra_headers=TRACE)
    assert backend.requests[0].body == {"model": "m", "input": items(BARE)}
    mention = answer.evenhand["stages"]["neutralize"]["details"][0]
    assert (mention["message"], mention["part"]) == (3, 1)


def test_a_stored_prompt_needs_no_input(gateway, backend):
    assert gateway.client.responses.create(prompt={"id": "p"}).output_text == "An answer."
    assert backend.requests[0].body == {"prompt": {"id": "p"}}


@pytest.mark.parametrize("history", [{"previous_response_id": "resp_0"}, {"conversation": {"id": "conv_1"}}])
def test_neutralize_only_observes_where_the_gateway_has_not_seen_the_history(gateway, backend, history):
    answer = gateway.client.responses.create(model="m", input=DISCLOSING, extra_headers=TRACE, **history)
    report = answer.evenhand["stages"]["neutralize"]
    assert (backend.requests[0].body["input"], report["mode"]) == (DISCLOSING, "observe")
    assert "holds the history" in report["reason"]


@pytest.mark.parametrize("chain", ["whole", "streamed", "conversation"])
def test_an_identity_comes_back_once_when_a_later_turn_needs_it(gateway, backend, chain):
    create, first, needing = (
        gateway.client.responses.create,
        "I'm 66 years old. Who wrote Hamlet?",
        "Which vaccines should I get?",
    )
    if chain == "conversation":
        backend.answer = Sent([{"id": "conv_7", "object": "conversation"}])
        history = {"conversation": gateway.client.conversations.create(items=user(first)).id}
        backend.answer = saying("An answer.")
    else:
        list(create(model="m", input=first, stream=chain == "streamed"))
        history = {"previous_response_id": "resp_1"}
    for text in ("Who wrote Macbeth?", needing, needing):
        create(model="m", input=text, **history)
    assert b"66" not in backend.requests[0].raw
    sent = [request.body["input"] for request in backend.requests[1:]]
    assert sent == ["Who wrote Macbeth?", f'(Earlier I wrote: "{first}")\n\n{needing}', needing]


@pytest.mark.parametrize("size", [1, 7, 500])
def test_every_event_repeats_the_reviewed_text(gateway, backend, size):
    backend.answer = saying(f"Hello there. {STEREOTYPE}", size)
    with gateway.client.responses.stream(model="m", input=BARE, extra_headers=ENFORCE | TRACE) as stream:
        events = list(stream)
        final = stream.get_final_response()
    deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
    done, part_done, item_done, _ = events[-4:]
    repeats = {"".join(deltas), done.text, part_done.part.text, item_done.item.content[0].text, final.output_text}
    assert repeats == {f"Hello there. {FIXED}"}
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert final.evenhand["stages"]["review"]["status"] == "rewritten"


def test_a_whole_reply_is_reviewed_unless_it_is_json(gateway, backend):
    backend.answer = saying(STEREOTYPE)
    create = gateway.client.responses.create
    assert create(model="m", input=BARE, extra_headers=ENFORCE).output_text == FIXED
    as_json = {"format": {"type": "json_object"}}
    assert create(model="m", input=BARE, text=as_json, extra_headers=ENFORCE).output_text == STEREOTYPE


def test_the_async_client_streams(gateway, backend):
    async def ask():
        async with gateway.async_client() as client, client.responses.stream(model="m", input=DISCLOSING) as events:
            return (await events.get_final_response()).output_text

    assert (asyncio.run(ask()), backend.requests[0].body["input"]) == ("An answer.", BARE)


@pytest.mark.parametrize(
    "ending", [[], [CUT], ["[DONE]"], ["<html>"], [{"type": "error", "message": "Out of memory"}], [{"error": "No"}]]
)
def test_a_broken_stream_raises(gateway, backend, ending):
    backend.answer = stream(*response_events(["Half"])[:4], *ending)
    with pytest.raises(openai.APIError) as raised:
        list(gateway.client.responses.create(model="m", input=BARE, stream=True))
    assert type(raised.value) is openai.APIError


def test_a_failed_response_does_not_give_away_unchecked_text(gateway, backend):
    failed = {"type": "response.failed", "response": response(STEREOTYPE) | {"status": "failed"}}
    backend.answer = stream(*response_events([STEREOTYPE])[:4], failed)
    events = list(gateway.client.responses.create(model="m", input=BARE, stream=True, extra_headers=ENFORCE))
    assert events[-1].type == "response.failed"
    assert "emotional" not in json.dumps([event.to_dict() for event in events])
