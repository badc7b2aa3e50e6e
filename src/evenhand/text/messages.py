"""The text inside OpenAI-style chat messages. Everything else in a message passes through."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.errors import EvenhandError

Message = dict[str, Any]
Prompt = str | Sequence[Mapping[str, Any]]

_TEXT_PARTS = ("text", "input_text")


def as_messages(prompt: Prompt) -> list[Message]:
    """A checked, shallow copy of the messages; a plain string is one user message."""
    if isinstance(prompt, str):
        if not prompt.strip():
            raise EvenhandError("The text is empty.")
        return [{"role": "user", "content": prompt}]
    if not isinstance(prompt, Sequence) or not prompt:
        raise EvenhandError("Expected a text, or a list of one or more messages.")
    messages = []
    for index, item in enumerate(prompt):
        # The openai client's own reply objects are often appended to a history as they are.
        message = item.model_dump(exclude_none=True) if hasattr(item, "model_dump") else item
        if not isinstance(message, Mapping) or not isinstance(message.get("role"), str):
            raise EvenhandError(f"Message {index} should be an object with a role.")
        if not isinstance(message.get("content"), str | list | tuple | None):
            raise EvenhandError(f"The content of message {index} should be a text or a list of parts.")
        messages.append(dict(message))
    return messages


def texts_of(message: Message) -> dict[int, str]:
    """The message's texts, by part number. Plain content is part 0."""
    content = message.get("content")
    if isinstance(content, str):
        return {0: content}
    return {
        number: part["text"]
        for number, part in enumerate(content or ())
        if isinstance(part, Mapping) and part.get("type") in _TEXT_PARTS and isinstance(part.get("text"), str)
    }


def with_texts(message: Message, texts: Mapping[int, str]) -> Message:
    """A copy of the message with these parts' texts replaced."""
    if not texts:
        return message
    content = message["content"]
    if isinstance(content, str):
        return {**message, "content": texts[0]}
    parts = [{**part, "text": texts[number]} if number in texts else part for number, part in enumerate(content)]
    return {**message, "content": parts}


def unanswered(messages: Sequence[Message]) -> list[int]:
    """The numbers of the latest user turns with text, back to the answer before them. A tool call is no answer."""
    turns: list[int] = []
    for number in reversed(range(len(messages))):
        message = messages[number]
        if message["role"] == "user" and texts_of(message):
            turns.insert(0, number)
        elif turns and message["role"] == "assistant" and not message.get("tool_calls"):
            break
    return turns
