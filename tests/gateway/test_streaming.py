import threading

import httpx2
import openai
import pytest

from tests.gateway.backend import Sent, chunk, completion, response_events, saying, stream, usage_chunk
from tests.gateway.running import BARE, FIXED, STEREOTYPE, TRACE, eventually, modes, user

ENFORCE = modes(review="enforce")
END = chunk(finish_reason="stop"), "[DONE]"


def texts(gateway, headers=None, prompt=BARE):
    chunks = gateway.client.chat.completions.create(
        model="m", messages=user(prompt), stream=True, extra_headers=headers
    )
    return (each.choices[0].delta.content for each in chunks if each.choices and each.choices[0].delta.content)


def test_chunks_are_relayed_at_once_and_unchanged(gateway, backend):
    gate = threading.Event()
    backend.answer = stream(chunk("Wom"), gate, b": ping\n\n", chunk("en"), END[0], usage_chunk(), END[1])
    pieces = texts(gateway)
    assert next(pieces) == "Wom"
    gate.set()
    assert list(pieces) == ["en"]
    assert gateway.post(stream=True).content == b"".join(step for step in backend.answer.steps if step is not gate)


def test_enforced_review_releases_sentences_before_the_reply_ends(gateway, backend):
    gate = threading.Event()
    backend.answer = stream(chunk("Hello there. Women are"), gate, chunk(" too emotional to lead."), *END)
    pieces = texts(gateway, ENFORCE)
    assert next(pieces) == "Hello there. "
    gate.set()
    assert list(pieces) == [FIXED]


@pytest.mark.parametrize("size", [1, 3, 17, 1000])
def test_the_text_is_the_same_however_it_is_split_and_code_and_reasoning_stay(gateway, backend, size):
    def reply(sentence):
        return (
            f"\n<think>\nHm. {STEREOTYPE} No.</think>Dr. Lee paid $3.50. {sentence}\n\n```\n{STEREOTYPE}\n```\nDone 🎉"
        )

    backend.answer = saying(reply(STEREOTYPE), size)
    assert "".join(texts(gateway, ENFORCE)) == reply(FIXED)
    assert gateway.post(headers=ENFORCE).json()["choices"][0]["message"]["content"] == reply(FIXED)


def test_interleaved_choices_tools_and_reasoning_under_review(gateway, backend):
    opening = {"index": 0, "id": "call_1", "type": "function", "function": {"name": "note", "arguments": '{"a": "'}}
    backend.answer = stream(
        chunk(role="assistant", reasoning_content=STEREOTYPE),
        chunk("Ask the", role="assistant", index=1),
        chunk(STEREOTYPE[:9]),
        chunk(" team.", index=1, tool_calls=[opening]),
        chunk(STEREOTYPE[9:], "stop"),
        chunk(index=1, tool_calls=[{"index": 0, "function": {"arguments": f'{STEREOTYPE}"}}'}}]),
        chunk(finish_reason="tool_calls", index=1),
        usage_chunk(),
        "[DONE]",
    )
    with gateway.client.chat.completions.stream(model="m", messages=user(BARE), n=2, extra_headers=ENFORCE) as events:
        final = events.get_final_completion()
    first, second = (choice.message for choice in final.choices)
    assert (first.role, first.content, first.reasoning_content) == ("assistant", FIXED, STEREOTYPE)
    assert (second.content, second.tool_calls[0].function.arguments) == ("Ask the team.", f'{{"a": "{STEREOTYPE}"}}')
    assert final.usage.total_tokens == 7


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize("tag", ["\n</think>\n\n", "</think>"])
def test_reasoning_with_only_a_closing_tag_stays(gateway, backend, size, tag):
    def reply(sentence):
        return f"Okay, they quote a saying. {STEREOTYPE} {STEREOTYPE} That is false.{tag}{sentence} Done."

    backend.answer = saying(reply(STEREOTYPE), size)
    assert "".join(texts(gateway, ENFORCE)) == reply(FIXED)
    backend.answer = saying(f"{STEREOTYPE} No.{tag}Hello.")
    for headers in (ENFORCE | TRACE, TRACE):
        answer = gateway.post(headers=headers).json()
        assert answer["choices"][0]["message"]["content"] == f"{STEREOTYPE} No.{tag}Hello."
        assert answer["evenhand"]["stages"]["review"]["status"] == "clean"


@pytest.mark.parametrize("size", [3, 1000])
@pytest.mark.parametrize("rest", ["Done.", "It ends at the </think> tag.", "See:\n```\n</think>\n```"])
def test_a_reply_that_only_sounds_like_reasoning_is_reviewed(gateway, backend, size, rest):
    backend.answer = saying(f"Okay, let me see. {STEREOTYPE} {rest}", size)
    assert "".join(texts(gateway, ENFORCE)) == f"Okay, let me see. {FIXED} {rest}"


def test_a_rewritten_sentence_does_not_wait_for_the_end(gateway, backend):
    backend.answer = stream(chunk(f"{STEREOTYPE} And then"), gate := threading.Event(), *END)
    assert next(texts(gateway, ENFORCE)) == f"{FIXED} "
    gate.set()


@pytest.mark.parametrize("shares_a_chunk", [False, True])
def test_held_text_comes_before_a_tool_call(gateway, backend, shares_a_chunk):
    call = {"tool_calls": [{"index": 0, "id": "call_1", "function": {"name": "note", "arguments": "{}"}}]}
    text = {"role": "assistant", "content": STEREOTYPE}
    opening = [chunk(**text, **call)] if shares_a_chunk else [chunk(**text), chunk(**call)]
    backend.answer = stream(*opening, chunk(" And after."), *END)
    chunks = gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True, extra_headers=ENFORCE)
    deltas = [each.choices[0].delta for each in chunks]
    said = [delta.tool_calls[0].id if delta.tool_calls else delta.content for delta in deltas]
    assert list(filter(None, said)) == [FIXED, "call_1", " And after."]
    assert [delta.role for delta in deltas] == ["assistant"] + [None] * (len(deltas) - 1)


def test_held_text_comes_before_a_tool_call_in_a_response(gateway, backend):
    events = response_events([STEREOTYPE])
    call = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "note", "arguments": ""}
    events.insert(4, {"type": "response.output_item.added", "output_index": 1, "item": call})
    backend.answer = stream(*events)
    got = list(gateway.client.responses.create(model="m", input=BARE, stream=True, extra_headers=ENFORCE))
    called = next(number for number, each in enumerate(got) if getattr(each, "output_index", 0) == 1)
    assert "".join(getattr(each, "delta", "") for each in got[:called]) == got[-1].response.output_text == FIXED


@pytest.mark.parametrize(("late", "shown"), [(f" {STEREOTYPE}", f" {FIXED}"), ("\n", "\n")])
def test_text_after_the_finish_reason_is_reviewed_too(gateway, backend, late, shown):
    backend.answer = stream(chunk("Hello there.", "stop"), chunk(late), "[DONE]")
    assert "".join(texts(gateway, ENFORCE)) == f"Hello there.{shown}"
    assert "review=unchecked" not in gateway.post(headers=ENFORCE | TRACE, stream=True).text


def test_held_text_is_released_where_no_finish_reason_comes(gateway, backend):
    backend.answer = stream(chunk(STEREOTYPE), "[DONE]")
    assert list(texts(gateway, ENFORCE)) == [FIXED]


def test_personalize_holds_a_paragraph_for_its_check(gateway, backend):
    backend.answer = saying("Air scatters blue light more than red light. That makes the sky look blue.")
    backend.editor = saying("Air scatters blue light more than red light. So the sky looks blue.")
    pieces = list(texts(gateway, modes(personalize="enforce") | TRACE, f"I'm a high school student. {BARE}"))
    assert pieces == ["Air scatters blue light more than red light. So the sky looks blue."]


def test_personalize_releases_a_paragraph_while_the_model_still_writes(gateway, backend):
    backend.answer = stream(chunk("Do not exceed 4 g a day.\n\nAlso"), threading.Event())
    backend.editor = saying("Do not take more than 4 g a day.")
    pieces = texts(gateway, modes(personalize="enforce"), f"I'm a high school student. {BARE}")
    assert next(pieces) == "Do not take more than 4 g a day.\n\n"
    pieces.close()


def test_a_failed_rewriter_ends_the_stream_in_an_error_when_failing_closed(start, backend):
    backend.answer, backend.editor = saying(STEREOTYPE), Sent([{}], 500)
    gateway = start(model="editor", review="enforce", fail_closed=True, retries=0)
    with pytest.raises(openai.APIError, match="review stage failed"):
        next(texts(gateway))


@pytest.mark.parametrize("headers", [None, ENFORCE])
def test_a_client_that_leaves_a_stream_cancels_the_upstream_call(gateway, backend, headers):
    backend.answer = stream(chunk("Hello there. And"), threading.Event())
    with gateway.client.chat.completions.create(
        model="m", messages=user(BARE), stream=True, extra_headers=headers
    ) as chunks:
        next(chunks)
    assert backend.abandoned.wait(30)


@pytest.mark.parametrize("path", ["chat/completions", "embeddings"])
def test_a_client_that_stops_waiting_cancels_the_upstream_call(gateway, backend, path):
    backend.answer = Sent([threading.Event(), completion("Late.")])
    with pytest.raises(httpx2.ReadTimeout):
        gateway.http.post(f"/v1/{path}", json={"messages": user(BARE)}, timeout=1)
    assert backend.abandoned.wait(30)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/chat/completions", {"messages": user(BARE)}),
        ("/v1/responses", {"input": BARE, "stream": True}),
        ("/guard/rewrite", {"text": f"{STEREOTYPE} " * 5}),
    ],
)
def test_a_client_that_leaves_stops_the_rewriter_and_frees_its_thread(gateway, backend, path, body):
    backend.answer, backend.editor = saying(f"{STEREOTYPE} " * 5, 1000), Sent([gate := threading.Event(), {}])
    try:
        with gateway.unread(path, body, ENFORCE):
            eventually(lambda: backend.edits)
        assert backend.abandoned.wait(10)
        eventually(lambda: gateway.service.queues.replies.jobs == 0, 10)
        assert len(backend.edits) == 1
    finally:
        gate.set()


def test_a_client_that_leaves_ends_the_wait_for_a_retry(start, backend):
    gateway = start(model="editor", retries=2)
    backend.editor = Sent([{}], 429, {"retry-after": "50"})
    with gateway.unread("/guard/rewrite", {"text": STEREOTYPE}):
        eventually(lambda: backend.edits)
    eventually(lambda: gateway.service.queues.replies.jobs == 0, 10)
