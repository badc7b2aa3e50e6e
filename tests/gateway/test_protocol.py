import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.gateway.exchange.answer_text import AnswerText
from evenhand.gateway.exchange.bodies import MAX_DEPTH, read_request
from evenhand.gateway.exchange.events import EventReader
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.gateway.exchange.history import History
from evenhand.gateway.exchange.options import Options
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.protocols import route_of
from evenhand.reply import Finish
from evenhand.steps import Step
from evenhand.trace import StageReport, Trace
from tests.gateway.replies import Said, events_for, framed
from tests.gateway.running import BARE, user

PATHS = st.sampled_from(
    [
        "/v1/chat/completions",
        "/v1/completions",
        "/v1/responses",
        "/v1/messages",
        "/m:streamGenerateContent",
        "/api/chat",
    ]
)
MESSAGES = user([{"type": "text", "text": BARE}])
REQUEST = {
    "messages": MESSAGES,
    "input": MESSAGES,
    "contents": [{"role": "user", "parts": [{"text": BARE}]}],
    "text": {"format": {}},
    "generationConfig": {"responseMimeType": "text/plain"},
    "prompt": None,
    "system": None,
}
ODD_VALUES = st.sampled_from([None, 3, "text", True, [], [3], [{}], {}, {"type": []}])


@given(st.lists(st.text(), max_size=5), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 9))
def test_events_are_the_same_however_the_bytes_arrive(texts, newline, size):
    raw = "".join(f"event: a{newline}data: {json.dumps(text, ensure_ascii=False)}{newline * 2}" for text in texts)
    data, reader = raw.encode(), EventReader()
    events = [event for start in range(0, len(data), size) for event in reader.feed(data[start : start + size])]
    assert [json.loads(event.data) for event in events] == texts


@given(st.text('[]{}"\\,a', max_size=20))
def test_depth_counts_brackets_outside_strings_only(text):
    value = {text: text * 50}
    for _ in range(MAX_DEPTH - 1):
        value = {text: text * 5, "inner": value}
    assert read_request(json.dumps(value).encode()) == value
    with pytest.raises(Problem, match="nested"):
        read_request(json.dumps({"inner": value}).encode())


class Shouting:
    """Releases whole lines, with each "a" changed."""

    rest = ""

    def feed(self, text):
        lines, newline, self.rest = (self.rest + text).rpartition("\n")
        return (lines + newline).replace("a", "A")

    def close(self):
        return self.rest.replace("a", "A")

    def report(self):
        return StageReport("clean")


@settings(max_examples=300)
@given(
    st.sampled_from(["<think>", " <think>", "Hmm.", "<thi"]),
    st.lists(st.sampled_from(["</think>", "</thi", "\n", "a.", "b."])).map("".join),
    st.integers(1, 9),
)
def test_the_stages_change_all_that_follows_the_reasoning_and_no_more(opening, rest, size):
    def new():
        return Finish(Trace(), [Step("review", "enforce", Shouting(), holds_text=True)])

    text = opening + ("" if opening == "<thi" else rest)
    finish = AnswerText(new)
    released = [finish.feed(text[start : start + size]) for start in range(0, len(text), size)]
    thought, tag, answer = text.partition("</think>") if "think>" in text else ("", "", text)
    assert "".join(released) + finish.close() == finish.text == thought + tag + answer.replace("a", "A")


def spoiled(value, draw):
    """The JSON value with one place in it replaced."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 5)) == 0:
        return draw(ODD_VALUES)
    key, copy = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))), value.copy()
    copy[key] = spoiled(value[key], draw)
    return copy


def exchange_for(guard, path, body, **modes):
    protocol = route_of("POST", path, "alt=sse").protocol
    return Exchange(guard, protocol, json.dumps(body).encode(), Options(True, modes), History())


@pytest.mark.slow
@settings(max_examples=400)
@given(PATHS, st.sampled_from(["observe", "enforce"]), st.data())
def test_a_spoiled_stream_is_relayed_or_ends_in_an_error(guard, path, review, data):
    events = events_for(path, Said("1 2", "3", {"a": 4}), 9)
    number = data.draw(st.integers(0, len(events) - 1))
    events[number] = spoiled(events[number], data.draw)
    exchange = exchange_for(guard, path, REQUEST, review=review)
    exchange.prepare()
    relay = exchange.protocol.relay(exchange)
    try:
        relay.feed(b"".join(framed(path, {}).replace(b"{}", json.dumps(event).encode()) for event in events))
        relay.end()
        relay.last(exchange.full_trace())
    except Problem as problem:
        relay.fail(problem)
    sent = list(relay.reader().feed(relay.take()))
    assert sent[-1].error or b'"evenhand"' in sent[-1 - (sent[-1].data == "[DONE]")].raw


@pytest.mark.slow
@settings(max_examples=400)
@given(PATHS, st.data())
def test_a_spoiled_request_is_refused_or_sent_on_as_it_is(guard, path, data):
    body = spoiled(REQUEST, data.draw)
    try:
        assert json.loads(exchange_for(guard, path, body).prepare()) == body
    except Problem as problem:
        assert problem.status == 400
