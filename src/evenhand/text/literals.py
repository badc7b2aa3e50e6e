"""The parts of a sentence that have to be copied exactly: code, links, addresses, tags and quotations."""

import re

from evenhand.text.edits import Spans

# Stands in for a literal that was blanked out.
VERBATIM = "\x1a"
VERBATIM_TAGS = (
    "pre|code|kbd|samp|tt|script|style|blockquote|q|tool_calls?|tool_use|tool_result|tool_response|function_calls?"
    "|function|invoke"
)
LITERAL = re.compile(
    rf"(?P<code><(?P<tag>{VERBATIM_TAGS})\b.{{0,2000}}?</(?P=tag)>|<!--.{{0,2000}}?-->"
    r"|```.*?```|``.{1,500}?``|`[^`]{1,500}`|</?[a-zA-Z][^<>\n]{0,200}>|\{\{?[\w. ]{1,60}\}\}?)"
    r"|(?P<link>(?<=\]\()[^\s)]{1,2000}|\b(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]'*”’]"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?<![\w*#@$%!])[@#][A-Za-z]\w+|\[\^?\d{1,3}\]"
    r"|(?<![\w./-])[\w./-]{1,200}\.(?:com|org|net|io|gov|edu|py|js|ts|json|ya?ml|toml|txt|csv|md|pdf|sh"
    r"|html)\b(?:/[\w/-]+)?|(?<![\w/])/[\w.-]+(?:/[\w-]+)+|(?<![\w-])--[a-z][\w-]+"
    r"|\b[A-Za-z][A-Za-z0-9]{0,40}(?:_[A-Za-z0-9]+)+\b)"
    r"|(?P<quotation>(?<!\w)\"[^\"]{1,2000}\"|“[^“”]{1,2000}”|«[^«»]{1,2000}»"
    r"|(?<![\w'’])['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,500}['’](?!\w))",
    re.DOTALL,
)
# Every literal has one of these, and most sentences none.
_SIGN = re.compile(r"[<`{\]@#/_\"“«'‘]|--|\.\S")


def literals(text: str) -> Spans:
    return Spans(match.span() for match in LITERAL.finditer(text)) if _SIGN.search(text) else Spans([])
