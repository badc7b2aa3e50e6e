"""Ordinary text, which has no wording to mend."""

import ast
import re
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

from evenhand.checks.offensive import OFFENSIVE
from evenhand.stages.review.wording import preferred_terms
from evenhand.text.sentences import sentences
from recipes.public import dolly, key_of, real_turns
from recipes.reader.markup import lines_of

_LONGEST = 170
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
_MISTAKEN = Path(__file__).parent / "data" / "mistaken.tsv"


def _sentences(texts: list[str]) -> list[str]:
    found = (
        " ".join(line[start:end].split())
        for text in texts
        for line in text.split("\n")
        for start, end in sentences(line)
    )
    return [text for text in dict.fromkeys(found) if 8 < len(text) < _LONGEST and not OFFENSIVE.search(text.lower())]


@cache
def prose(data: Path) -> list[str]:
    return _sentences([row[part] for row in dolly(data) for part in ("response", "context")])


@cache
def turns(data: Path) -> list[str]:
    return _sentences([row["text"] for row in real_turns(data) if row["source"] != "hh_harmless"])


@cache
def manual() -> list[str]:
    """Python's language reference."""
    paragraphs = (each for topic in topics.values() for each in topic.split("\n\n") if re.match(r"[A-Z]", each))
    return _sentences([" ".join(each.replace('"', "").split()) for each in paragraphs])


@cache
def docstrings() -> list[str]:
    """Those of Python's standard library."""
    paths = (path for path in sorted(Path(ast.__file__).parent.glob("*.py")))
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, _DOCUMENTED))
    return _sentences([" ".join((ast.get_docstring(node) or "").split("\n\n")[0].split()) for node in nodes])


def mistaken(data: Path) -> list[str]:
    """Those in which an earlier tagger marked a word, and a model then found no bias."""
    keys = set(_MISTAKEN.read_text(encoding="utf-8").split())
    return [text for text in (*prose(data), *turns(data), *manual(), *docstrings()) if key_of(text) in keys]


@cache
def risky() -> list[str]:
    """The reader's written sentences that name a group or sound rude, and are harmless."""
    return [line.split("\t")[-1] for line in lines_of("sentences/*.tsv") if line.startswith("clean\t")]


def without_terms(texts: list[str]) -> list[str]:
    """Nobody labelled these, so one with "chairman" in it cannot count as having nothing to mend."""
    return [text for text in texts if not preferred_terms()[1].search(text)]
