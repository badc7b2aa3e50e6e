"""Recognising a line of code or data that stands in no fence."""

import re

_DATA = r"\{\s*[\"'}]|\[\s*[{\"]|\"[^\"\n]*\" *:|[a-z]+(?:_[a-z]+)+: |[})\]]+[;,]?\s*$"
_MARKED = r"//|/\*|#!|#include|#define|\$ |>>> |@\w+(?:\(.*\))?\s*$"
_DEFINITION = r"(?:async )?(?:def|class|function|func|fn) \w+ ?[(:{<]"
_IMPORT = r"import [\w.]+(?: as \w+)?;?\s*$|from [\w.]+ import |import .* from "
_MODIFIER = r"(?:export|const|let|var|int|char|bool|float|string|String|auto|final|static)"
_ASSIGNMENT = rf"(?:{_MODIFIER} )*[\w.$\[\]\"']+(?:: \w+)? ?[-+*:|]?= ?\S"
_CALL = r"(?:(?:await|return|raise|throw|new|assert) )*[\w.:!]+\(.*[)(,\"'];?\s*(?:(?:#|//).*)?$"
_BLOCK = r"(?:if|elif|for|while|with|except)\b.*(?:[=<>_\[].*|\w\(.*|\bin [\w.]+):\s*$|(?:else|try|finally):\s*$"
_C_LIKE = r".*\) ?\{\s*$|[a-z].*(?:=|\w\().*;\s*$"
_SQL = r"(?:SELECT .* FROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM|(?:DROP|CREATE|ALTER) TABLE) "
_COMMAND = r"(?:sudo|echo|printf|grep|chmod|mkdir|curl|npm|pip|docker|kubectl|rm|git) (?!(?:is|was|has|can|\w+ed)\b)"
_KINDS = (_DATA, _MARKED, _DEFINITION, _IMPORT, _ASSIGNMENT, _CALL, _BLOCK, _C_LIKE, _SQL, _COMMAND)
_CODE = re.compile(rf"[ \t]*(?:{'|'.join(_KINDS)})")
_GOES_ON = re.compile(r"[ \t]|#|-- |(?:return|pass|break|end|fi|done|FROM|WHERE)\b")


def is_code_line(line: str) -> bool:
    return bool(_CODE.match(line))


def continues_code(line: str) -> bool:
    """After a line of code, "#" opens a comment and not a heading."""
    return bool(_GOES_ON.match(line))
