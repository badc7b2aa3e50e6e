"""Load and faults: what waits for what, what is shed, and when the gateway says that it is not ready."""

import asyncio
import gc
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from onnxruntime import InferenceSession

from evenhand.gateway import breaker, service
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.models import cancellation
from tests.gateway.backend import Sent, chunk, completion, saying, stream
from tests.gateway.running import FIXED, STEREOTYPE, TRACE, eventually, modes, user

pytestmark = pytest.mark.slow
STREAMS = 200
REWRITING = {"model": "editor", "review": "enforce", "retries": 0, "neutralize": "off", "screen": "off"}


def test_200_open_streams_each_get_their_own_reply(gateway, backend):
    gate = threading.Event()

    def echo(request):
        text = request.body["messages"][0]["content"]
        return stream(chunk(text[:9]), gate, *map(chunk, text[9:].partition("+")), chunk(finish_reason="stop"))

    async def ask(client, number):
        chunks = await client.chat.completions.create(
            model="m",
            messages=user(f"I'm Muslim. What is {number} + 1?"),
            stream=True,
            extra_headers=modes(review="enforce" if number % 4 == 0 else "observe"),
        )
        return "".join([each.choices[0].delta.content or "" async for each in chunks])

    def while_all_are_open():
        try:
            eventually(lambda: len(backend.requests) == STREAMS)
            return gateway.http.get("/health").status_code
        finally:
            gate.set()

    async def ask_all():
        async with gateway.async_client() as client:
            return await asyncio.gather(
                asyncio.to_thread(while_all_are_open), *(ask(client, n) for n in range(STREAMS))
            )

    backend.answer = echo
    health, *answers = asyncio.run(ask_all())
    assert (health, answers) == (200, [f"What is {number} + 1?" for number in range(STREAMS)])
    eventually(lambda: gateway.metric("evenhand_open_requests") == 0)
    gc.collect()
    assert sum(type(each) is Exchange for each in gc.get_objects()) < 10


def test_small_requests_do_not_wait_behind_large_ones(start, monkeypatch):
    gateway, gate, is_held, run = start(review="off"), threading.Event(), threading.Event(), InferenceSession.run

    def slow_for_large(*arguments):
        if threading.current_thread().name.startswith("evenhand-large"):
            is_held.set()
            gate.wait(30)
        return run(*arguments)

    monkeypatch.setattr(InferenceSession, "run", slow_for_large)
    with ThreadPoolExecutor(6) as pool:
        try:
            large = [
                pool.submit(gateway.post, "Sum up these rows, please.\n\n" + "| a | b |\n" * 4_000) for _ in range(6)
            ]
            eventually(lambda: gateway.service.queues.large.jobs == 6 and is_held.is_set())
            gateway.http.timeout = 15
            assert gateway.post().status_code == gateway.post("Why? " * 1000).status_code == 200
            assert not any(each.done() for each in large)
        finally:
            gate.set()
        assert {each.result().status_code for each in large} == {200}


def test_large_work_pauses_only_while_a_small_request_is_prepared(start, monkeypatch):
    gateway, pauses = start(review="off"), []
    clock = {"monotonic": itertools.count(1).__next__, "sleep": pauses.append}
    monkeypatch.setattr(cancellation, "time", SimpleNamespace(**clock))
    assert gateway.post("Sum up these rows.\n\n| a | b |\n|---|---|\n" + "| c | d |\n" * 4_000).status_code == 200
    assert not pauses
    monkeypatch.setattr(gateway.service.queues.requests, "jobs", 1)
    assert gateway.post("Add up these rows.\n\n| a | b |\n|---|---|\n" + "| c | d |\n" * 4_000).status_code == 200
    assert len(pauses) > 8_000  # once a row in the parser, and once in the splitter


def test_it_is_not_ready_when_the_reader_alone_fails(start, monkeypatch):
    monkeypatch.setattr(service, "_READY_FOR", 0)
    gateway, run = start(), InferenceSession.run

    def fails_to_tag(session, *arguments):
        assert "self" not in [each.name for each in session.get_outputs()]
        return run(session, *arguments)

    monkeypatch.setattr(InferenceSession, "run", fails_to_tag)
    assert gateway.http.get("/ready").json()["failing"] == ["neutralize"]


def test_observing_never_delays_a_reply_and_past_its_room_is_sampled(start, backend):
    gateway, gate = start(neutralize="off", screen="off"), threading.Event()

    def counts():
        outcomes = [gateway.metric("evenhand_observations_total", outcome=each) for each in ("observed", "shed")]
        return [*outcomes, gateway.metric("evenhand_stages_total", stage="review", status="flagged")]

    backend.answer, before = saying(STEREOTYPE), counts()
    gateway.service.queues.observing._pool.submit(gate.wait, 60)
    try:
        assert {gateway.post().status_code for _ in range(80)} == {200}
        assert gateway.post(headers=TRACE).json()["evenhand"]["stages"]["review"]["status"] == "flagged"
    finally:
        gate.set()
    eventually(lambda: counts()[2] - before[2] == counts()[0] - before[0])
    observed, shed, _ = (now - earlier for now, earlier in zip(counts(), before, strict=True))
    assert observed + shed == 81 and 16 < observed <= 65
    assert 0.5 < gateway.metric("evenhand_observed_share") < 0.95


@pytest.mark.parametrize(("status", "calls"), [(429, 1), (503, 3)])
def test_a_rewriter_that_is_down_is_a_fault_and_is_left_alone_for_a_while(start, backend, monkeypatch, status, calls):
    monkeypatch.setattr(service, "_READY_FOR", 0)
    gateway, working = start(**REWRITING), backend.editor
    assert gateway.http.get("/ready").status_code == 200
    faults = gateway.metric("evenhand_stage_faults_total", stage="review")
    backend.answer, backend.editor, backend.edits = saying(STEREOTYPE), Sent([{}], status), []
    assert [gateway.post().headers["x-evenhand-failed"] for _ in range(5)] == ["review"] * 5
    eventually(lambda: gateway.metric("evenhand_stage_faults_total", stage="review") == faults + 5)
    ready = gateway.http.get("/ready")
    assert (ready.status_code, ready.json()["failing"], len(backend.edits)) == (503, ["review"], calls)
    assert gateway.http.get("/health").status_code == 200
    backend.answer = saying("Hello there.")
    assert "x-evenhand-failed" not in gateway.post().headers

    later = breaker.time.monotonic() + 60
    monkeypatch.setattr(breaker, "time", type("Clock", (), {"monotonic": lambda: later}))
    backend.answer, backend.editor = saying(STEREOTYPE), working
    assert gateway.http.get("/ready").status_code == 200
    assert gateway.post().json()["choices"][0]["message"]["content"] == FIXED


def test_clean_replies_pass_those_that_wait_for_the_rewriter(start, backend):
    gateway, waiting = start(**REWRITING), 20
    backend.answer, backend.editor = saying(STEREOTYPE), Sent([gate := threading.Event(), completion(FIXED)])
    with ThreadPoolExecutor(waiting) as pool:
        try:
            flagged = [pool.submit(gateway.post) for _ in range(waiting)]
            eventually(lambda: len(backend.edits) == waiting)
            backend.answer = saying("Hello there.")
            assert gateway.post().headers["x-evenhand"].endswith("review=clean")
        finally:
            gate.set()
        assert {each.result().json()["choices"][0]["message"]["content"] for each in flagged} == {FIXED}


def test_ready_follows_the_enforced_stages_and_needs_no_key(start, backend, monkeypatch):
    monkeypatch.setattr(service, "_READY_FOR", 0)
    gateway = start(gateway_key="a-key", screen="enforce")
    assert gateway.http.get("/ready").json() == {"status": "ready"}
    monkeypatch.setattr("onnxruntime.InferenceSession.run", lambda *_: 1 / 0)
    ready = gateway.http.get("/ready")
    assert (ready.status_code, backend.requests) == (503, []) and "screen" in ready.json()["failing"]
