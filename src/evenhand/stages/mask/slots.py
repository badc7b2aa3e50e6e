"""The places in a message that can tell who someone is: its texts, its name, and its tool calls' arguments."""

import re
from collections.abc import Mapping
from typing import Any

from evenhand.text.messages import Message, texts_of, with_texts

# Texts go by their part number, and tool calls count down from here.
NAME = -1


def slots_of(message: Message) -> dict[int, str]:
    slots = texts_of(message)
    # A tool's message bears the name of its function.
    if isinstance(message.get("name"), str) and message["role"] not in ("tool", "function"):
        slots[NAME] = message["name"]
    for number, call in enumerate(_calls(message), 1):
        function = call.get("function") if isinstance(call, Mapping) else None
        if isinstance(function, Mapping) and isinstance(function.get("arguments"), str):
            slots[NAME - number] = function["arguments"]
    return slots


def with_slots(message: Message, slots: Mapping[int, str]) -> Message:
    """A copy of the message with these texts replaced."""
    message = with_texts(message, {number: text for number, text in slots.items() if number > NAME})
    if NAME in slots:
        message = {**message, "name": re.sub(r"[^\w-]", "_", slots[NAME])}  # the protocol allows no space
    if any(number < NAME for number in slots):
        calls = [
            {**call, "function": {**call["function"], "arguments": slots[slot]}}
            if (slot := NAME - number) in slots
            else call
            for number, call in enumerate(_calls(message), 1)
        ]
        message = {**message, "tool_calls": calls}
    return message


def unreadable_part(message: Message) -> str | None:
    content = message.get("content")
    if isinstance(content, list | tuple) and len(texts_of(message)) < len(content):
        return "a message holds an image, a file or another part that is not text"
    return None


def _calls(message: Message) -> list[Any]:
    calls = message.get("tool_calls")
    listed = calls if isinstance(calls, list | tuple) else ()
    return [call.model_dump(exclude_none=True) if hasattr(call, "model_dump") else call for call in listed]
