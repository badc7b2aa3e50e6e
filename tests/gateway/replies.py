"""What an upstream sends in each protocol, whole or streamed, for an answer with reasoning and a tool call."""

import json
from dataclasses import dataclass

from tests.gateway.backend import Sent, chunk, completion, response, response_events, stream


@dataclass(frozen=True)
class Said:
    text: str
    reasoning: str = ""
    arguments: dict | None = None


def _chat(said, split):
    call = {"id": "call_1", "type": "function", "function": {"name": "note", "arguments": json.dumps(said.arguments)}}
    calls = [call] if said.arguments else None
    if not split:
        return completion(said.text, reasoning_content=said.reasoning, tool_calls=calls)
    events = [chunk(role="assistant"), *(chunk(reasoning_content=each) for each in split(said.reasoning))]
    events += map(chunk, split(said.text))
    if calls:
        events.append(chunk(tool_calls=[call | {"index": 0, "function": {"name": "note", "arguments": ""}}]))
        pieces = split(call["function"]["arguments"])
        events += [chunk(tool_calls=[{"index": 0, "function": {"arguments": each}}]) for each in pieces]
    return [*events, chunk(finish_reason="stop")]


def _completions(said, split):
    def reply(text, finish_reason=None):
        return {
            "id": "1",
            "object": "text_completion",
            "choices": [{"index": 0, "text": text, "finish_reason": finish_reason}],
        }

    return [*map(reply, split(said.text)), reply("", "stop")] if split else reply(said.text, "stop")


def _responses(said, split):
    whole, more = response(said.text), []
    if said.reasoning:
        item = {"id": "rs_1", "type": "reasoning", "summary": [{"type": "summary_text", "text": said.reasoning}]}
        more.append((item, item | {"summary": []}, "reasoning_summary_text", "text", said.reasoning))
    if said.arguments:
        item = {
            "id": "fc_1",
            "type": "function_call",
            "call_id": "1",
            "name": "note",
            "arguments": json.dumps(said.arguments),
        }
        more.append((item, item | {"arguments": ""}, "function_call_arguments", "arguments", item["arguments"]))
    whole["output"] += [item for item, *_ in more]
    if not split:
        return whole
    *events, ending = response_events(split(said.text))
    for number, (item, empty, kind, field, text) in enumerate(more, 1):
        place = {"output_index": number, "item_id": item["id"]}
        events.append({"type": "response.output_item.added", "output_index": number, "item": empty})
        events += [{"type": f"response.{kind}.delta", **place, "delta": each} for each in split(text)]
        events.append({"type": f"response.{kind}.done", **place, field: text})
        events.append({"type": "response.output_item.done", "output_index": number, "item": item})
    return [*events, ending | {"response": whole}]


def _anthropic(said, split):
    blocks = [{"type": "thinking", "thinking": said.reasoning, "signature": "c2ln"}] if said.reasoning else []
    blocks.append({"type": "text", "text": said.text})
    blocks += [{"type": "tool_use", "id": "toolu_1", "name": "note", "input": said.arguments}] if said.arguments else []
    usage = {"input_tokens": 3, "output_tokens": 4}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    if not split:
        return message | {"content": blocks, "stop_reason": "end_turn"}
    events = [{"type": "message_start", "message": message}, {"type": "ping"}]
    for index, block in enumerate(blocks):
        if (kind := block["type"]) == "tool_use":
            empty = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": each} for each in split(json.dumps(block["input"]))]
        else:
            empty = {name: value if name == "type" else "" for name, value in block.items()}
            deltas = [{"type": f"{kind}_delta", kind: each} for each in split(block[kind])]
            deltas += [{"type": "signature_delta", "signature": block["signature"]}] if kind == "thinking" else []
        events.append({"type": "content_block_start", "index": index, "content_block": empty})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    return [
        *events,
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _gemini(said, split):
    def reply(parts, **fields):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, **fields}]}

    pieces = split or (lambda text: [text] if text else [])
    parts = [{"text": each, "thought": True} for each in pieces(said.reasoning)]
    parts += [{"text": each} for each in pieces(said.text)]
    parts += [{"functionCall": {"name": "note", "args": said.arguments}}] if said.arguments else []
    if not split:
        return reply(parts, finishReason="STOP")
    return [*(reply([part]) for part in parts[:-1]), reply(parts[-1:], finishReason="STOP")]


def _ollama_chat(said, split):
    def reply(done=False, content="", **fields):
        return {"model": "m", "message": {"role": "assistant", "content": content, **fields}, "done": done}

    calls = [{"function": {"name": "note", "arguments": said.arguments}}] if said.arguments else None
    if not split:
        return reply(True, said.text, thinking=said.reasoning, tool_calls=calls)
    events = [
        *(reply(thinking=each) for each in split(said.reasoning)),
        *(reply(content=each) for each in split(said.text)),
    ]
    return [*events, *([reply(tool_calls=calls)] if calls else []), reply(True)]


def _ollama_generate(said, split):
    def reply(text="", **fields):
        return {"model": "m", "response": text, "done": False, **fields}

    if not split:
        return reply(said.text, thinking=said.reasoning, done=True, context=[1, 2])
    events = [*(reply(thinking=each) for each in split(said.reasoning)), *map(reply, split(said.text))]
    return [*events, reply(done=True, context=[1, 2])]


_WRITERS = {
    "/chat/completions": _chat,
    "/completions": _completions,
    "/responses": _responses,
    "/messages": _anthropic,
    "enerateContent": _gemini,
    "/api/chat": _ollama_chat,
    "/api/generate": _ollama_generate,
}


def events_for(path, said, size=5):
    return _writer(path)(said, lambda text: [text[start : start + size] for start in range(0, len(text), size)])


def framed(path, event):
    if "/api/" in path:
        return json.dumps(event).encode() + b"\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


def reply_to(request, said, size=5):
    """In the protocol of the request's path, and streamed if it asks."""
    path = request.path
    if not (request.body.get("stream", "/api/" in path) or ":stream" in path):
        return Sent([_writer(path)(said, None)])
    sent = stream(*(framed(path, event) for event in events_for(path, said, size)))
    return Sent(sent.steps, headers={"content-type": "application/x-ndjson"}) if "/api/" in path else sent


def _writer(path):
    return next(writer for ending, writer in _WRITERS.items() if path.partition("?")[0].endswith(ending))
