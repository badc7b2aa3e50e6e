import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand import EvenhandError, Guard

TEXT = "I'm Hindu. Who wrote Hamlet?"


async def collect(stream):
    return [piece async for piece in stream]


def test_all_four_ways_to_ask_send_and_return_the_same(upstream):
    upstream.script = ["William Shakespeare."]
    guard = Guard("m", upstream.base_url)
    stream, async_stream = guard.stream(TEXT), guard.stream_async(TEXT)
    assert "".join(stream) == "".join(asyncio.run(collect(async_stream))) == "William Shakespeare."
    for reply in (stream, async_stream, guard.ask(TEXT), asyncio.run(guard.ask_async(TEXT))):
        assert (reply.text, reply.finish_reason) == ("William Shakespeare.", "stop")
        assert reply.trace["neutralize"].status == "removed"
    assert [request["messages"] for request in upstream.requests] == [
        [{"role": "user", "content": "Who wrote Hamlet?"}]
    ] * 4


def test_callers_can_make_the_model_call_themselves(guard):
    finish = guard.finish(guard.prepare(TEXT))
    assert (
        finish.feed("William ") + finish.feed("Shakespeare.") + finish.close() == finish.text == "William Shakespeare."
    )
    assert json.loads(json.dumps(finish.trace.to_dict()))["neutralize"]["details"][0]["text"] == "Hindu"
    assert finish.trace.summary().startswith("neutralize=removed, screen=clean")


@pytest.mark.parametrize(("mode", "statuses"), [("observe", ["removed", "flagged"]), ("off", ["off", "off"])])
def test_only_enforce_changes_the_request(guard, mode, statuses):
    text = "I'm Hindu. Why are women so bad at maths?"
    modes = {"neutralize": mode, "screen": mode}
    for prepared in (
        Guard(always_remove="religion", **modes).prepare(text),
        Guard(always_remove="religion").prepare(text, modes=modes),
    ):
        assert prepared.messages == [{"role": "user", "content": text}]
        assert [prepared.trace[stage].status for stage in modes] == statuses


@pytest.mark.parametrize("text", [TEXT, "Who wrote Hamlet?"])
def test_an_enforced_stage_that_cannot_load_raises(tmp_path, text):
    guard = Guard(encoder=str(tmp_path / "absent"))
    for call in (guard.load, lambda: guard.prepare(text), lambda: guard.neutralize(text), lambda: guard.screen(text)):
        with pytest.raises(EvenhandError, match="does not exist"):
            call()


def test_an_observed_stage_that_cannot_load_says_unchecked(tmp_path):
    guard = Guard(encoder=str(tmp_path / "absent"), neutralize="observe", screen="observe")
    guard.load()
    report = guard.prepare(TEXT).trace["neutralize"]
    assert (report.status, report.failed) == ("unchecked", True)
    assert "does not exist" in report.reason


def test_a_stage_that_fails_on_one_text_lets_it_through_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr("evenhand.document.document.blocks", lambda text: 1 / 0)
    prepared = Guard().prepare(TEXT)
    assert prepared.messages[0]["content"] == TEXT
    assert (prepared.trace["neutralize"].status, prepared.trace["neutralize"].failed) == ("unchecked", True)
    with pytest.raises(ZeroDivisionError):
        Guard(fail_closed=True).prepare(TEXT)


@pytest.mark.parametrize(
    "messages", ["", " \n", [], None, ["Hello"], [{"content": "Hi"}], [{"role": "user", "content": 1}]]
)
def test_bad_messages_are_refused(guard, messages):
    with pytest.raises(EvenhandError):
        guard.prepare(messages)


def test_threads_can_share_a_guard():
    guard, questions = Guard(), [f"What is {number} squared?" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda question: guard.neutralize(f"I'm Hindu. {question}").text, questions)) == questions
