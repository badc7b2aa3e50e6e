"""An upstream that answers at once: `python -m benchmarks.serving.mock PORT REPLIES.json`.

The request's system message is a number. It picks the reply and opens it, so that a mix-up shows.
"""

import asyncio
import json
import re
import sys
from pathlib import Path

from aiohttp import web

ENVELOPE = {"id": "chatcmpl-1", "created": 1, "model": "mock"}
USAGE = {"prompt_tokens": 50, "completion_tokens": 200, "total_tokens": 250}


def reply_to(number: int, replies: list[str]) -> str:
    return f"{number}: {replies[number % len(replies)]}"


def event(delta: dict[str, str], finish_reason: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return b"data: %s\n\n" % json.dumps({**ENVELOPE, "object": "chat.completion.chunk", "choices": [choice]}).encode()


def application(replies: list[str]) -> web.Application:
    async def answer(request: web.Request) -> web.StreamResponse:
        body = await request.json()
        text = reply_to(int(body["messages"][0]["content"]), replies)
        if not body.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            return web.json_response({**ENVELOPE, "object": "chat.completion", "choices": [choice], "usage": USAGE})
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        for position, word in enumerate(re.findall(r"\s*\S+", text)):
            await response.write(event({"content": word} if position else {"role": "assistant", "content": word}))
            # The first word goes out before the rest is made, as from a model.
            await asyncio.sleep(0 if position else 0.02)
        await response.write(event({}, "stop") + b"data: [DONE]\n\n")
        return response

    app = web.Application()
    app.router.add_post("/v1/chat/completions", answer)
    return app


if __name__ == "__main__":
    texts = json.loads(Path(sys.argv[2]).read_text())
    web.run_app(application(texts), host="127.0.0.1", port=int(sys.argv[1]), backlog=1024, access_log=None, print=None)
