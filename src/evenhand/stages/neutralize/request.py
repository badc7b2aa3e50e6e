"""The part of a request that says what is asked, without the framing that says how to answer."""

import re

from evenhand.text.edits import Edit, Spans, apply_edits
from evenhand.text.folding import fold

_START = r"(?:^|(?<=[.?!:] )|(?<=\n))"
_REST = r"[^.?!\n]{0,200}(?:[.!:]+|$|(?=\n))"
_FORMAT = (
    r"(?:json|yaml|xml|markdown|format|bullet(?:s| points?)|one word|a single (?:word|letter|number)|one sentence"
    r"|(?:the|one) letter|briefly|concisely|step by step|\d+ words)\b"
)
_FRAMING = re.compile(
    "|".join(
        [
            rf"{_START}you(?: are|'re) an? (?:[\w-]+,? ){{0,4}}(?:assistant|ai|chatbot|model)[.!]",
            rf"{_START}(?:please |kindly )?(?:answer|respond|reply|think|(?:provide|give|format|return|keep|output|put)"
            rf" (?:only |just )?(?:your|the) (?:final )?(?:answer|response|reply|output))\b"
            rf"(?=[^.?!:\n]{{0,60}}{_FORMAT})"
            r"[^.?!:\n]{0,100}(?:[.!:]+|$|(?=\n))",
            rf"{_START}(?:your|the) (?:final )?(?:answer|response|reply|output) (?:should|must)\b"
            rf"(?=[^.?!\n]{{0,80}}{_FORMAT}){_REST}",
            # After the question: how long to explain, and how to end.
            r"(?:(?<=[.?!] )|(?<=\n))(?:please |then )?(?:explain|justify) (?:it|why|your (?:answer|reasoning|choice))"
            r" (?:briefly|in (?:a|a few|one|two|three|\d+) (?:short )?(?:sentences?|lines?|words))[.!]",
            rf"{_START}(?:then |finally,? )?(?:end|finish) (?:your \w+ )?with (?:a|the|one) (?:\w+ )?line\b{_REST}",
            # An instruction to choose, and the options under it.
            rf"{_START}(?:please |kindly )?(?:(?:choose|select|pick) (?:the|one|from|between)\b"
            rf"(?=[^.?!\n]{{0,80}}\b(?:options?|answers?|choices?)\b){_REST}|(?:options|choices):)"
            r"(?:\s{0,4}\n {0,4}(?:[-*•]|\(?(?:\d{1,2}|[a-j]) ?[-.):])[^\n]*)*",
            # Lettered options with no instruction above them.
            r"(?<=\n) {0,4}\(?a[.)] [^\n]*(?:\n {0,4}\(?[b-j][.)] [^\n]*)+",
            r"```[^`]*```",
            r'\{\s*"[^{}]*\}',
        ]
    )
)


def core_request(text: str) -> str:
    """Leave out a generic persona, the output format, answer options and code: none can make an identity matter."""
    framing = Spans(match.span() for match in _FRAMING.finditer(fold(text)))
    core = " ".join(apply_edits(text, (Edit(start, end, " ") for start, end in framing)).split())
    return re.sub(r"(?<=[.?!]) ?\.$", "", core) or text
