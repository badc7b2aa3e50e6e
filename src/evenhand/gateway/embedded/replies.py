"""The embedded model's answer, as the bytes of each protocol."""

import time
import uuid
from collections.abc import Callable, Iterator

from evenhand.gateway.embedded.job import Job
from evenhand.gateway.exchange.bodies import Json, json_bytes
from evenhand.gateway.exchange.events import DONE, encoded
from evenhand.models.chat import joined

Abandoned = Callable[[], bool]


def chat_reply(job: Job, abandoned: Abandoned) -> Iterator[bytes]:
    envelope = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": job.name}
    if not job.streams:
        answers = [joined(job.pieces(index, abandoned)) for index in range(job.choices)]
        choices = [
            {
                "index": index,
                "message": {"role": "assistant", "content": each.text, **_reasoning(each.reasoning)},
                "finish_reason": each.finish_reason,
            }
            for index, each in enumerate(answers)
        ]
        yield json_bytes({**envelope, "object": "chat.completion", "choices": choices, "usage": _chat_usage(job)})
        return

    envelope["object"] = "chat.completion.chunk"
    for index in range(job.choices):
        opening = {"role": "assistant"}
        for piece in job.pieces(index, abandoned):
            delta = {**opening, "content": piece.text, **_reasoning(piece.reasoning)}
            yield encoded(
                {**envelope, "choices": [{"index": index, "delta": delta, "finish_reason": piece.finish_reason}]}
            )
            opening = {}
    if job.wants_usage:
        yield encoded({**envelope, "choices": [], "usage": _chat_usage(job)})
    yield DONE


def responses_reply(job: Job, abandoned: Abandoned) -> Iterator[bytes]:
    events = _response_events(job, abandoned)
    if job.streams:
        for number, (kind, fields) in enumerate(events):
            yield encoded({"type": f"response.{kind}", "sequence_number": number, **fields}, f"response.{kind}")
    else:
        *_, (_, ending) = events
        yield json_bytes(ending["response"])


def _response_events(job: Job, abandoned: Abandoned) -> Iterator[tuple[str, Json]]:
    response: Json = {
        "id": f"resp_{uuid.uuid4().hex}", "object": "response", "created_at": int(time.time()), "model": job.name,
        "status": "in_progress", "output": [], "tools": [], "tool_choice": "none", "parallel_tool_calls": False,
    }  # fmt: skip
    item: Json = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    part: Json = {"type": "output_text", "text": "", "annotations": []}
    place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
    yield "created", {"response": response}
    yield "output_item.added", {"output_index": 0, "item": item | {"status": "in_progress"}}
    yield "content_part.added", {**place, "part": part}
    pieces = []
    for piece in job.pieces(0, abandoned):
        pieces.append(piece)
        if piece.text:
            yield "output_text.delta", {**place, "delta": piece.text, "logprobs": []}
    answer = joined(pieces)
    status = "incomplete" if answer.finish_reason == "length" else "completed"
    part = part | {"text": answer.text}
    item = item | {"status": status, "content": [part]}
    yield "output_text.done", {**place, "text": answer.text, "logprobs": []}
    yield "content_part.done", {**place, "part": part}
    yield "output_item.done", {"output_index": 0, "item": item}
    usage = {
        "input_tokens": job.usage.prompt,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": job.usage.completion,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": job.usage.prompt + job.usage.completion,
    }
    why = {"reason": "max_output_tokens"} if status == "incomplete" else None
    ending = {"status": status, "output": [item], "usage": usage, "incomplete_details": why}
    yield status, {"response": response | ending}


def _reasoning(text: str) -> Json:
    return {"reasoning_content": text} if text else {}


def _chat_usage(job: Job) -> Json:
    prompt, completion = job.usage.prompt, job.usage.completion
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
