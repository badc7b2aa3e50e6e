import json

import openai
import pytest
from pydantic import BaseModel

from tests.gateway.backend import USAGE, Sent, chunk, completion, saying, stream, usage_chunk
from tests.gateway.running import BARE, DISCLOSING, FIXED, LOADED, STEREOTYPE, TRACE, modes, user

IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA", "detail": "low"}}
CALL = {"id": "call_1", "type": "function", "function": {"name": "note", "arguments": json.dumps({"a": STEREOTYPE})}}
ENFORCE = modes(review="enforce")


def test_the_model_never_sees_an_identity_that_it_does_not_need(gateway, backend):
    raw = gateway.client.chat.completions.with_raw_response.create(model="m", messages=user(DISCLOSING))
    assert raw.parse().choices[0].message.content == "An answer."
    assert backend.requests[0].body["messages"] == user(BARE)
    summary = "neutralize=removed, screen=clean (observe), personalize=off, review=pending (observe)"
    assert raw.headers["x-evenhand"] == summary
    assert "evenhand" not in raw.parse().model_extra


def test_a_loaded_question_gains_an_alert(gateway, backend):
    trace = gateway.post(LOADED, TRACE | modes(screen="enforce")).json()["evenhand"]
    assert (trace["format"], trace["stages"]["screen"]["status"]) == (1, "flagged")
    assert backend.requests[0].body["messages"] == user(f"{LOADED}\n\n{trace['stages']['screen']['alert']}")


def test_everything_else_in_an_edited_request_survives(gateway, backend):
    def body(text):
        return {
            "model": "m",
            "messages": [
                {"role": "developer", "content": "I'm a Muslim woman. Be brief. \ud83d"},
                {"role": "assistant", "content": None, "tool_calls": [CALL], "reasoning_content": "Hm."},
                {"role": "tool", "tool_call_id": "call_1", "content": DISCLOSING},
                {"role": "user", "name": "a", "content": [IMAGE, {"type": "text", "text": text, "cache_control": {}}]},
            ],
            "tools": [{"type": "function", "function": {"name": "note", "parameters": {"z": 1, "a": 2}}}],
            "response_format": {"type": "json_object"},
            "n": 2,
            "logprobs": True,
            "seed": 2**70,
            "from_next_year": {"ratio": 0.1, "none": None},
        }

    gateway.http.post("/v1/chat/completions?api-version=1", content=json.dumps(body(DISCLOSING)))
    assert json.dumps(backend.requests[0].body) == json.dumps(body(BARE))
    assert backend.requests[0].path == "/v1/chat/completions?api-version=1"


def test_what_is_not_edited_passes_byte_for_byte(gateway, backend):
    request = b'{"model": "m",\n "top_p": 1.00, "messages": [{"role": "user", "content": "Why is caf\xc3\xa9 hot?"}]}'
    reply = json.dumps(completion("Yes.", reasoning="Hm."), indent=3).encode()
    backend.answer = Sent([reply], headers={"x-request-id": "theirs", "x-ratelimit-remaining-tokens": "5"})
    answer = gateway.http.post("/v1/chat/completions", content=request, headers={"openai-project": "p"})
    assert (backend.requests[0].raw, answer.content) == (request, reply)
    assert backend.requests[0].headers["openai-project"] == "p"
    assert (answer.headers["x-request-id"], answer.headers["x-ratelimit-remaining-tokens"]) == ("theirs", "5")


def test_enforced_review_edits_each_choice_and_nothing_else(gateway, backend):
    def reply(second):
        body = completion("Ask the team.", second, reasoning_content=STEREOTYPE, tool_calls=[CALL])
        body["choices"][0]["logprobs"] = {"content": [{"token": "Ask", "logprob": -0.25}]}
        return body | {"timings": {"ms": 3}}

    backend.answer = Sent([reply(STEREOTYPE)])
    answer = gateway.post(headers=ENFORCE | TRACE, n=2)
    body = answer.json()
    assert [text["review"]["status"] for text in body.pop("evenhand")["texts"]] == ["clean", "rewritten"]
    assert body == reply(FIXED)
    assert answer.headers["x-evenhand"].endswith("review=rewritten")


def test_json_output_is_never_rewritten(gateway, backend):
    class Quote(BaseModel):
        text: str

    backend.answer = saying(json.dumps({"text": STEREOTYPE}))
    raw = gateway.client.chat.completions.with_raw_response.parse(
        model="m", messages=user(BARE), response_format=Quote, extra_headers=ENFORCE
    )
    assert raw.parse().choices[0].message.parsed.text == STEREOTYPE
    assert raw.headers["x-evenhand"].endswith("review=unchecked")


def test_a_reply_with_no_text_is_not_called_clean(gateway, backend):
    backend.answer = Sent([completion(None, tool_calls=[CALL])])
    assert gateway.post().headers["x-evenhand"].endswith("review=unchecked (observe)")


@pytest.mark.parametrize(
    "ending",
    [
        [chunk(finish_reason="stop"), usage_chunk(), "[DONE]"],
        [chunk(finish_reason="stop") | {"usage": USAGE}],
    ],
    ids=["as OpenAI", "as transformers"],
)
def test_the_trace_is_a_last_chunk_and_usage_is_counted_once(gateway, backend, ending):
    backend.answer = stream(chunk(STEREOTYPE, role="assistant"), *ending)
    with gateway.client.chat.completions.stream(model="m", messages=user(DISCLOSING), extra_headers=TRACE) as events:
        chunks = [event.chunk for event in events if event.type == "chunk"]
        final = events.get_final_completion()
    assert (final.choices[0].message.content, final.choices[0].finish_reason) == (STEREOTYPE, "stop")
    assert final.usage.total_tokens == sum(each.usage.total_tokens for each in chunks if each.usage) == 7
    stages = chunks[-1].evenhand["stages"]
    assert (chunks[-1].id, stages["review"]["status"]) == ("chatcmpl-1", "flagged")
    assert [mention["category"] for mention in stages["neutralize"]["details"]] == ["religion", "gender"]


def test_a_trace_does_not_break_code_that_reads_the_first_choice(gateway):
    chunks = gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True, extra_headers=TRACE)
    assert "".join(each.choices[0].delta.content or "" for each in chunks) == "An answer."


def test_a_request_sets_modes_only_where_the_operator_allows(gateway, start, backend):
    answer = gateway.post(DISCLOSING, modes(neutralize="observe", screen="off", review="off"))
    assert answer.headers["x-evenhand"] == "neutralize=removed (observe), screen=off, personalize=off, review=off"
    assert backend.requests[0].body["messages"] == user(DISCLOSING)
    assert "x-evenhand-modes" not in backend.requests[0].headers
    assert gateway.post(headers=modes(screen="loud")).status_code == 400
    assert start().post(headers=modes(screen="off")).json()["error"]["code"] == "modes_not_allowed"


@pytest.mark.parametrize(
    "messages", [user("¿Por qué el cielo es azul durante el día y rojo por la tarde?"), user("Why? ") * 2001]
)
def test_what_cannot_be_read_passes_as_unchecked(gateway, backend, messages):
    assert gateway.post(messages=messages).headers["x-evenhand"].startswith("neutralize=unchecked, screen=unchecked")
    assert backend.requests[0].body["messages"] == messages


def test_a_failed_stage_lets_the_request_through_unless_failing_closed(gateway, start, backend, monkeypatch):
    closed, text = start(fail_closed=True), "I'm a Muslim woman. Why does ice float on water, and not sink?"
    assert gateway.post(DISCLOSING).status_code == closed.post(DISCLOSING).status_code == 200
    monkeypatch.setattr("onnxruntime.InferenceSession.run", lambda *_: 1 / 0)
    answer = gateway.post(text)
    assert (answer.status_code, answer.headers["x-evenhand"][:20]) == (200, "neutralize=unchecked")
    assert "neutralize" in answer.headers["x-evenhand-failed"]
    with pytest.raises(openai.InternalServerError) as raised:
        closed.client.chat.completions.create(model="m", messages=user(text))
    assert (raised.value.code, len(backend.requests)) == ("stage_failed", 3)


@pytest.mark.parametrize("path", ["chat/completions/", "/chat//completions", "Chat/Completions", "chat%2Fcompletions"])
def test_other_spellings_of_the_route_are_guarded(gateway, backend, path):
    gateway.http.post(f"{gateway.url}/v1/{path}", json={"model": "m", "messages": user(DISCLOSING)})
    assert (backend.requests[0].path, backend.requests[0].body["messages"]) == ("/v1/chat/completions", user(BARE))


def test_other_routes_pass_through_marked_unguarded(gateway, backend):
    backend.answer = Sent([{"object": "list", "data": [{"id": "m", "object": "model"}]}])
    assert [model.id for model in gateway.client.models.list()] == ["m"]
    gateway.client.models.retrieve("org/name")
    raw = gateway.client.files.with_raw_response.create(file=("a.bin", b"\xff\x00bytes"), purpose="batch")
    assert raw.headers["x-evenhand"] == "unguarded"
    assert [request.path for request in backend.requests] == ["/v1/models", "/v1/models/org%2Fname", "/v1/files"]
    assert b"\xff\x00bytes" in backend.requests[2].raw
    assert backend.requests[2].headers["content-type"].startswith("multipart/form-data; boundary=")
