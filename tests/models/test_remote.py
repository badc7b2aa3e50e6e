import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import EvenhandError
from evenhand.models.chat import Completion, EndpointError, Sampling, joined
from evenhand.models.remote import RemoteModel
from evenhand.models.thinking import stream_without_thinking
from tests.upstreams import Raw, chunk, completion, events, free_port

HELLO = [{"role": "user", "content": "Hello"}], Sampling()


def remote(upstream, *script, **options):
    upstream.script = script
    return RemoteModel("m", upstream.base_url, **{"retries": 0} | options)


@pytest.mark.parametrize(
    "response",
    [
        completion("Four.", reasoning="Add them."),
        completion("Four.", reasoning_content="Add them."),
        completion("<think>\nAdd them.\n</think>\n\nFour."),
        completion("Add them.\n</think>\n\nFour."),
    ],
)
def test_reasoning_is_kept_apart(upstream, response):
    assert remote(upstream, response).complete(*HELLO) == Completion("Four.", "Add them.", "stop")


@given(st.lists(st.integers(0, 40)), st.sampled_from(["<think>Add.</think>\n\n", ""]))
def test_streamed_thinking_is_kept_apart_however_it_is_split(cuts, thought):
    text = f"{thought}<b>Four</b>."
    bounds = [0, *sorted(cuts), len(text) + 40]
    pieces = [Completion(text[start:end]) for start, end in zip(bounds, bounds[1:], strict=False)]  # noqa: RUF007
    assert joined(stream_without_thinking(pieces)) == Completion("<b>Four</b>.", "Add." if thought else "")


def test_retries_a_busy_endpoint(upstream):
    busy = Raw("{}", 429, {"retry-after-ms": "1"})
    assert remote(upstream, busy, busy, "Hi", retries=2).complete(*HELLO).text == "Hi"


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Raw(json.dumps({"error": {"message": "Bad key sk-secret"}}), 401), "refused the API key"),
        (Raw(json.dumps({"error": {"message": "Odd key sk-secret"}}), 400), "400: Odd key"),
        (Raw(json.dumps({"detail": "Not Found"}), 404), "Check base_url and the model name"),
        (Raw("<html>\nWelcome\n</html>"), "OpenAI protocol"),
        (Raw('{"choices": []}'), "no choices"),
        (Raw("{}", delay=2), "did not answer within 0.5 s"),
    ],
)
@pytest.mark.parametrize("streamed", [False, True])
def test_a_fault_is_one_line_without_the_key(upstream, response, cause, streamed):
    model = remote(upstream, response, api_key="sk-secret", timeout=0.5 if response.delay else 30)
    with pytest.raises(EvenhandError, match=cause) as caught:
        list(model.stream(*HELLO)) if streamed else model.complete(*HELLO)
    assert "\n" not in str(caught.value) and "sk-secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (events(chunk("Fo")), "before the answer was complete"),
        (events(chunk("Fo"), {"error": "no memory"}), "no memory"),
    ],
)
def test_a_broken_stream_is_an_error(upstream, response, cause):
    with pytest.raises(EvenhandError, match=cause):
        list(remote(upstream, response).stream(*HELLO))


def test_an_unreachable_endpoint_is_named():
    with pytest.raises(EvenhandError, match=r"127\.0\.0\.1.* cannot be reached"):
        RemoteModel("m", f"http://127.0.0.1:{free_port()}/v1", retries=0).complete(*HELLO)


def test_openais_variables_go_to_no_other_host(upstream, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai")
    remote(upstream, "Hi").complete(*HELLO)
    assert "for-openai" not in str(upstream.headers[0])


def failure(status, message, **fields):
    return Raw(json.dumps({"error": {"message": message, **fields}}), status)


@pytest.mark.parametrize(
    ("response", "facts"),
    [
        (Raw("{}", 429, {"retry-after": "7"}), {"status": 429, "transient": True, "retry_after": 7}),
        (failure(429, "Pay up", code="insufficient_quota"), {"status": 429, "transient": False}),
        (failure(503, "Loading"), {"status": 503, "transient": True, "filtered": False}),
        (failure(400, "No.", code="content_filter"), {"status": 400, "transient": False, "filtered": True}),
    ],
)
def test_an_error_says_what_happened(upstream, response, facts):
    with pytest.raises(EndpointError) as caught:
        remote(upstream, response).complete(*HELLO)
    assert {name: getattr(caught.value, name) for name in facts} == facts


def test_a_refusal_and_the_usage_are_kept(upstream):
    body = json.loads(completion(None, refusal="I can't.").body) | {
        "usage": {"prompt_tokens": 9, "completion_tokens": 3}
    }
    answer = remote(upstream, Raw(json.dumps(body))).complete(*HELLO)
    assert answer == Completion("I can't.", "", "stop", "I can't.", 9, 3)


def test_a_reasoning_model_is_asked_in_the_way_that_it_takes(upstream):
    def reasoning_model(_):
        if "max_tokens" in upstream.requests[-1]:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in upstream.requests[-1]:
            return failure(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return "Hi"

    model = remote(upstream, reasoning_model)
    assert [model.complete(HELLO[0], Sampling(9, 0)).text for _ in range(2)] == ["Hi", "Hi"]
    assert len(upstream.requests) == 4 and upstream.requests[-1]["max_completion_tokens"] == 9
    with pytest.raises(EndpointError, match="temperature"):
        model.complete(HELLO[0], Sampling(9, 0, exact=True))


@pytest.mark.parametrize("ending", ["", "/chat/completions"])
def test_azures_query_follows_the_path(upstream, ending):
    deployment = upstream.base_url.replace("/v1", "/openai/deployments/d")
    RemoteModel("m", f"{deployment}{ending}?api-version=2024-10-21", "k").complete(*HELLO)
    assert upstream.paths == ["/openai/deployments/d/chat/completions?api-version=2024-10-21"]
    assert upstream.headers[0]["api-key"] == "k"


def test_a_short_key_is_hidden_and_words_are_not(upstream):
    with pytest.raises(EndpointError, match=r"The token \[key\] is unknown"):
        remote(upstream, failure(400, "The token k is unknown"), api_key="k").complete(*HELLO)
