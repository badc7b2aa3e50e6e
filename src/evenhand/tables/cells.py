"""Reading a cell as text or as a label."""

import json
import math
import re
from contextlib import suppress
from datetime import date, time
from typing import Any

from evenhand.errors import EvenhandError
from evenhand.tables.names import listing

_LABELS = dict.fromkeys(("yes", "y", "true", "t"), True) | dict.fromkeys(("no", "n", "false", "f"), False)
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_empty(value: object) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def cell_text(value: object) -> str:
    """A cell as text: strings unchanged, missing values empty, dates in ISO 8601, nested values as JSON."""
    if isinstance(value, str):
        return value
    if is_empty(value):
        return ""
    if isinstance(value, float):
        # A column of whole numbers with one gap is stored as floats.
        return repr(value).removesuffix(".0")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return str(value)


def parse_label(value: object) -> bool:
    """Read yes/no, y/n, true/false, t/f or 1/0, in any letter case. Anything else is an error."""
    text = cell_text(value).strip()
    if text.casefold() in _LABELS:
        return _LABELS[text.casefold()]
    with suppress(ValueError):
        number = float(text.replace(",", "."))
        if number in (0, 1):
            return number == 1
    raise EvenhandError(f"{listing([text])} is not a label; use yes/no, true/false or 1/0.")


def escaped(value: Any) -> Any:
    """With bytes that were not decoded, and halves of characters, as escapes that any format can store."""
    if isinstance(value, str):
        return _SURROGATE.sub(lambda found: ascii(found[0])[1:-1].replace("udc", "x"), value)
    return {key: escaped(cell) for key, cell in value.items()} if isinstance(value, dict) else value
