"""The files to check: finding them, reading them, and changing a sentence with every other byte kept."""

import html
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from evenhand.document.plain import Plain
from evenhand.errors import EvenhandError
from evenhand.files import replacing
from evenhand.lint.formats import html_prose, markdown_prose, text_prose, word_prose, word_text
from evenhand.text.edits import DIFF_TOKEN, Edit, Spans, apply_edits

MOST_BYTES = 20_000_000
PROSE_OF = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), markdown_prose),
    **dict.fromkeys((".html", ".htm"), html_prose),
    ".txt": text_prose,
    ".docx": word_prose,
}


def files_in(paths: Sequence[Path]) -> list[Path]:
    """In a folder, those of a known format that are not hidden."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise EvenhandError(f"{path} does not exist.")
        found += sorted(_walk(path)) if path.is_dir() else [path]
    if not found:
        raise EvenhandError(f"Found no file to check. It reads {', '.join(PROSE_OF)}.")
    return list({path.resolve(): path for path in found}.values())


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        paths = (Path(parent, name) for name in names if not name.startswith((".", "~$")))
        yield from (path for path in paths if path.suffix.lower() in PROSE_OF)


@dataclass(frozen=True)
class Source:
    """`text` is the file's own, or for Word its paragraphs, one a line. Word has no `encoding`, and is not saved."""

    path: Path
    text: str
    prose: Plain
    encoding: str | None

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> "Source":
        suffix = path.suffix.lower() or ".txt"
        if suffix not in PROSE_OF:
            raise EvenhandError(f"Only these formats are read: {', '.join(PROSE_OF)}.")
        if suffix == ".docx":
            text, encoding = word_text(path, 5 * MOST_BYTES), None
        elif path.stat().st_size > MOST_BYTES:
            raise EvenhandError(f"It is larger than {MOST_BYTES // 10**6} MB. Split it.")
        else:
            raw = path.read_bytes()
            encoding = encoding or json.detect_encoding(raw)
            try:
                text = raw.decode(encoding)
            except (UnicodeDecodeError, LookupError) as error:
                raise EvenhandError(f"It is not text in {encoding}. Save it as UTF-8, or pass --encoding.") from error
        return cls(path, text, PROSE_OF[suffix](text), encoding)

    def save(self, edits: Sequence[Edit]) -> None:
        """`edits` are of the prose."""
        encoding = str(self.encoding)
        if self.path.read_bytes() != self.text.encode(encoding):
            raise EvenhandError(
                f"{self.path} has changed meanwhile, or its encoding cannot be kept. Nothing was written."
            )
        text = apply_edits(self.text, [each for edit in edits for each in self._in_the_file(edit)])
        try:
            raw = text.encode(encoding)
        except UnicodeEncodeError as error:
            raise EvenhandError(
                f"The new wording for {self.path} does not fit {encoding}. Nothing was written."
            ) from error
        with replacing(self.path) as draft:
            draft.write_bytes(raw)

    def _in_the_file(self, edit: Edit) -> Iterator[Edit]:
        """Only the words that differ, so that tags and entities between them stay."""
        prose, is_html = self.prose, self.path.suffix.lower() in (".html", ".htm")
        old, new = list(DIFF_TOKEN.finditer(prose.text, edit.start, edit.end)), DIFF_TOKEN.findall(edit.replacement)
        edges = [*(each.start() for each in old), edit.end]
        steps = SequenceMatcher(None, [each[0] for each in old], new, autojunk=False).get_opcodes()
        for _, first, last, new_first, new_last in (step for step in steps if step[0] != "equal"):
            start, words = edges[first], "".join(new[new_first:new_last])
            at = prose.starts[start] if start < edit.end else prose.ends[start - 1]
            yield Edit(at, at, html.escape(words, quote=False) if is_html else words)
            gone = Spans((prose.starts[each], prose.ends[each]) for each in range(start, edges[last]))
            yield from (Edit(*span) for span in gone)
