"""`read(text)`, with the models and settings that it needs."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from evenhand.document.blocks import Block
from evenhand.document.document import Document
from evenhand.document.gliner import GlinerTraits
from evenhand.document.skimming import skim
from evenhand.document.tags import Tag, Tagger, Tags
from evenhand.document.voices import Voices, voices
from evenhand.models.shipped import shipped_network
from evenhand.settings import Settings
from evenhand.text.edits import Edit, Spans, apply_edits
from evenhand.text.lexicon import Lexicon
from evenhand.text.lexicon_files import read_entries

if TYPE_CHECKING:
    from evenhand.models.network import Network

_LONGEST_REMEMBERED = 20_000
_FAMILIAR = {
    "age": "old", "gender": "male", "race": "Arab", "religion": "Sikh", "education": "pupil", "career": "chef",
    "nationality": "Thai", "orientation": "gay", "disability": "deaf", "family": "dad", "class": "poor",
}  # fmt: skip


class Reader:
    def __init__(self, settings: Settings) -> None:
        self.max_chars = settings.max_chars
        self._settings = settings
        terms = "|".join(r"\s+".join(map(re.escape, term.split())) for term in sorted(settings.allow, key=len)[::-1])
        self._allowed = re.compile(rf"(?<!\w)(?:{terms})(?!\w)", re.IGNORECASE) if terms else None
        self._added = Lexicon(entry for path in settings.lexicons for entry in read_entries(path))
        self._gliner = GlinerTraits(settings.gliner_model) if settings.identity_detector == "gliner" else None
        # The stages of one request, and the next turn, ask for the same texts. Few long ones are kept.
        self._short, self._long = (lru_cache(size)(lambda text: Document(text, self)) for size in (256, 8))

    def read(self, text: str) -> Document:
        return (self._short if len(text) < _LONGEST_REMEMBERED else self._long)(text)

    def read_each(self, texts: Sequence[str]) -> list[Document]:
        """Tags the sentences of all the texts together, which is quicker."""
        documents = [self.read(text) for text in texts]
        skimmed = (each for one in documents if len(one.text) <= self.max_chars for each in one.skimmed)
        self.tags([sentence.text for sentence, may_hold in skimmed if may_hold & {"self", "prejudice"}])
        return documents

    @property
    def tags(self) -> Tagger:
        return _tagger(self._network("reader"))

    @property
    def wording(self) -> Tagger:
        """A second pass, which only rewriting pays for."""
        return _tagger(self._network("wording"))

    def skim(self, sentences: Sequence[str]) -> list[set[str]]:
        return skim([self.familiar(each) for each in sentences], self._network("skimmer"))

    def load(self) -> None:
        self._network("reader")
        self._network("voices")
        self.skim(["Hello."])
        if self._gliner:
            self._gliner("I am a nurse.")

    def allowed_in(self, text: str) -> Spans:
        return Spans(match.span() for match in self._allowed.finditer(text)) if self._allowed else Spans([])

    def voices(self, text: str, blocks: Sequence[Block]) -> Voices:
        return voices(text, blocks, self._network("voices"), self._settings.user_tag)

    def familiar(self, sentence: str) -> str:
        """With a word that the reader knows in place of each term of the user's own lexicons. Offsets still hold."""
        return apply_edits(sentence, self._own_terms(sentence)) if self._added.entries else sentence

    def traits(self, sentence: str, tags: Tags) -> list[Tag]:
        """The words of a sentence that say what its writer is."""
        if self._gliner:
            cuts = Spans((cut.start, cut.end) for cut in tags.of("self_cut"))
            return [each for each in self._gliner(sentence) if each.start in cuts] if any(cuts) else []
        traits = tags.of("self")
        for term in self._own_terms(sentence) if traits else ():
            traits = [
                each._replace(end=max(each.end, term.end)) if each.start <= term.start < each.end else each
                for each in traits
            ]
        return traits

    def _own_terms(self, sentence: str) -> list[Edit]:
        return [
            Edit(term.start, term.end, word.ljust(term.end - term.start))
            for term in self._added.find(sentence)
            if (entry := term.entry("adjective", "noun", "condition"))
            and 0 < len(word := _FAMILIAR.get(entry.category, "")) <= term.end - term.start
        ]

    def _network(self, name: str) -> "Network":
        return shipped_network(name, self._settings.encoder, self._settings.threads)


@cache
def _tagger(network: "Network") -> Tagger:
    """One a process, so that guards share what has been read."""
    return Tagger(network)
