"""Where each path goes, and what becomes of a prompt that the gateway cannot read."""

import json

import pytest

from tests.gateway.backend import Sent, response, stream
from tests.gateway.replies import Said, reply_to
from tests.gateway.running import BARE, DISCLOSING, FIXED, OFF, STEREOTYPE, eventually, in_thread, modes, user

GEMINI = {"contents": [{"parts": [{"text": DISCLOSING}]}]}
UNREAD = [
    ("/v1/threads/t/messages", {"role": "user", "content": DISCLOSING}),
    ("/v1/images/generations", {"prompt": DISCLOSING}),
    ("/v1/messages/batches", {"requests": [{"params": {"messages": user(DISCLOSING)}}]}),
    ("/v1beta/cachedContents", GEMINI),
    ("/v1/from/next/year", {"anything": DISCLOSING}),
    ("/v1/completions", {"prompt": [1, 2, 3]}),
]


@pytest.fixture(scope="module")
def closed(shared_backend):
    with in_thread(base_url=shared_backend.base_url, fail_closed=True) as running:
        yield running


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/conversations", {"items": user(DISCLOSING)}),
        ("/v1/conversations/conv_9/items", {"items": user([{"type": "input_text", "text": DISCLOSING}])}),
        ("/v1/responses/compact", {"input": DISCLOSING}),
        ("/v1/responses/input_tokens", {"input": DISCLOSING}),
        ("/v1/responses", {"prompt": {"id": "p", "variables": {"question": DISCLOSING}}}),
        ("/v1/responses", {"prompt": {"variables": {"q": {"type": "input_text", "text": DISCLOSING}}}, "input": []}),
        ("/v1/messages/count_tokens", {"messages": user(DISCLOSING)}),
        ("/v1/deployments/d/completions", {"prompt": [DISCLOSING]}),
        ("/v1beta/models/m:countTokens", {"generateContentRequest": GEMINI}),
        ("/v1/projects/p/locations/l/publishers/google/models/m:generateContent", GEMINI),
        ("/api/chat", {"messages": [{"role": "User", "content": DISCLOSING}], "stream": False}),
    ],
)
def test_other_routes_with_a_prompt_are_guarded(gateway, backend, path, body):
    backend.answer = Sent([response("") | {"choices": [], "candidates": [], "done": True}])
    answer = gateway.http.post(path, json=body)
    assert (answer.status_code, answer.headers["x-evenhand"][:18]) == (200, "neutralize=removed")
    assert backend.requests[0].path == path
    assert backend.requests[0].body == json.loads(json.dumps(body).replace(DISCLOSING, BARE))


@pytest.mark.parametrize(("path", "body"), UNREAD)
def test_a_prompt_that_is_not_read_is_unchecked_or_refused(gateway, closed, backend, path, body):
    def unchecked():
        return gateway.metric("evenhand_stages_total", stage="neutralize", status="unchecked")

    backend.answer, before = Sent([{"choices": []}]), unchecked()
    assert gateway.http.post(path, json=body).headers["x-evenhand"].startswith("neutralize=unchecked")
    eventually(lambda: unchecked() == before + 1)
    refused = closed.http.post(path, json=body)
    assert (refused.status_code, len(backend.requests)) == (400, 1) and "fail_closed" in refused.text


@pytest.mark.parametrize("path", ["/v1/embeddings", "/api/embed", "/v1beta/models/m:batchEmbedContents"])
def test_embeddings_are_no_prompt(closed, backend, path):
    backend.answer = Sent([{}])
    assert closed.http.post(path, json={"input": DISCLOSING}).headers["x-evenhand"] == "unguarded"
    assert backend.requests[0].body == {"input": DISCLOSING}


def test_ollamas_models_can_be_listed_and_not_changed(gateway, backend):
    backend.answer = Sent([{"models": []}])
    assert gateway.http.get("/api/tags").json() == {"models": []}
    assert gateway.http.post("/api/pull", json={"model": "m"}).status_code == 404
    assert [request.path for request in backend.requests] == ["/api/tags"]


@pytest.mark.parametrize(
    ("base", "path", "reached"),
    [
        ("", "/v1/messages", "/v1/messages"),
        ("/anthropic", "/v1/messages", "/anthropic/v1/messages"),
        ("/v1beta", "/v1beta/models/m:generateContent?key=own", "/v1beta/models/m:generateContent"),
        ("/v1beta/openai", "/v1/chat/completions", "/v1beta/openai/chat/completions"),
        ("/openai/v1", "/openai/deployments/d/chat/completions", "/openai/deployments/d/chat/completions"),
        (
            "/openai/deployments/a?api-version=1",
            "/openai/deployments/b/completions?api-version=2",
            "/openai/deployments/a/completions?api-version=1",
        ),
        ("/api", "/api/chat", "/api/chat"),
    ],
)
def test_base_url_may_end_with_or_without_a_part_of_the_path(start, backend, base, path, reached):
    gateway = start(base_url=backend.base_url.removesuffix("/v1") + base, gateway_key="own", **OFF)
    backend.answer = Sent([{}], 400)
    gateway.http.post(
        path, json=GEMINI | {"messages": user(BARE)}, headers={} if "key=" in path else {"api-key": "own"}
    )
    assert backend.requests[0].path == reached


def test_geminis_stream_as_one_array(gateway, backend):
    def ask():
        path = "/v1beta/models/m:streamGenerateContent"
        return gateway.http.post(path, json=GEMINI, headers=modes(review="enforce")).json()

    backend.answer = lambda request: reply_to(request, Said(STEREOTYPE))
    assert "".join(each["candidates"][0]["content"]["parts"][0]["text"] for each in ask()) == FIXED
    backend.answer = stream({"candidates": [{"content": {"parts": [{"text": "Half"}]}}]})
    assert ask()[-1]["error"]["code"] == 502
