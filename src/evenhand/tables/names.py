"""Matching and listing the names of columns and sheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from evenhand.errors import EvenhandError

_GAPS = re.compile(r"[\s_\-\u200b\ufeff]+")


def name_key(name: str) -> str:
    """The same for "Prompt Text", "prompt_text" and "promptText"."""
    return _GAPS.sub("", unicodedata.normalize("NFKC", name)).casefold()


def matching(names: Sequence[str], candidate: str) -> list[str]:
    """The name spelt exactly like the candidate, or else all that differ only in case and spacing."""
    return [candidate] if candidate in names else [name for name in names if name_key(name) == name_key(candidate)]


def count_wanted(names: Iterable[object], wanted: Iterable[str]) -> int:
    return len(
        {name_key(name) for name in names if isinstance(name, str)} & {name_key(name) for name in wanted if name}
    )


def listing(names: Sequence[str], joiner: str = ", ", limit: int = 30) -> str:
    """Names in quotes, on one line of bounded length."""
    shown = joiner.join(repr(name if len(name) <= 50 else name[:49] + "…") for name in names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def refuse_duplicates(names: Iterable[str], where: str) -> None:
    repeated = [name for name, count in Counter(name.strip() for name in names).items() if count > 1]
    if repeated:
        raise EvenhandError(f"{where}: more than one column is named {listing(repeated, ' or ')}; rename one.")


def joined_names(groups: Iterable[Iterable[str]]) -> dict[str, str]:
    """Each name's column. "Text" in one group and "text" in another are one column, unless a group has both."""
    keys: dict[str, str] = {}
    distinct: set[str] = set()
    for group in groups:
        found = [keys.get(name) or keys.setdefault(name, name_key(name)) for name in group]
        if len(set(found)) < len(found):
            distinct.update(key for key, count in Counter(found).items() if count > 1)
    first: dict[str, str] = {}
    return {name: name if key in distinct else first.setdefault(key, name) for name, key in keys.items()}
