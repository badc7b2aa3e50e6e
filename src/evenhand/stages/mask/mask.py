"""Masking a conversation. Each message's names are found in turn, and then looked for in all the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from evenhand.document.plain import edited_view
from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.stages.mask.editing import Finding, mask_passage, with_articles, with_line_breaks, without_overlaps
from evenhand.stages.mask.fields import NAME_KINDS, NAME_PARTS
from evenhand.stages.mask.labels import LABEL, escaped, marks_in
from evenhand.stages.mask.names import Name, handles, is_personal, known_names, name_in_field, owner_of, tagged_names
from evenhand.stages.mask.passages import Layout, Passage, layout_of, unedited_view
from evenhand.stages.mask.reading import Reading
from evenhand.stages.mask.results import PersonMention, Status
from evenhand.stages.mask.roster import Person, Roster
from evenhand.stages.mask.slots import NAME, slots_of, unreadable_part, with_slots
from evenhand.stages.mask.swaps import Swap, attributes, nouns, pronouns
from evenhand.stages.mask.wording import STAND_IN_NAME
from evenhand.text.edits import Edit, Span, Spans, apply_edits
from evenhand.text.language import is_english, why_unreadable
from evenhand.text.messages import Message

# How many times max_chars is read of one conversation.
_MOST_TEXTS = 4
_ALL_THAT_IS_LEFT = "This is about a person."


@dataclass(frozen=True)
class MaskedMessages:
    messages: list[Message]
    status: Status
    mentions: list[PersonMention]
    reason: str | None
    names: dict[str, str] = field(repr=False)


@dataclass(eq=False)
class _Piece:
    """A passage and the names in it. Without a `reading`, only names that are known from elsewhere are masked.

    `fixed` is what holds no name: a field's key, the operator's own terms, and labels.
    """

    passage: Passage
    reading: Reading | None
    fixed: list[Span]
    swaps: list[Swap] = field(default_factory=list)

    @property
    def taken(self) -> list[Span]:
        return [*self.fixed, *(each[:2] for each in self.swaps)]


@dataclass
class _Text:
    text: str
    layout: Layout
    pieces: list[_Piece]
    problem: str | None = None


class Masker:
    def __init__(self, settings: Settings, reader: Reader) -> None:
        self._reader = reader
        self._settings = settings

    def __call__(
        self, messages: Sequence[Message], spared: Mapping[tuple[int, int], Sequence[Span]] | None = None
    ) -> MaskedMessages:
        """`spared` has the words that have to stay, by message and part."""
        roster, budget = Roster(), _MOST_TEXTS * self._reader.max_chars
        texts: list[dict[int, _Text]] = []
        for message in messages:
            texts.append({})
            for slot, text in slots_of(message).items():
                budget -= len(text) if len(text) <= self._reader.max_chars else 0
                texts[-1][slot] = self._read(text, slot == NAME, budget >= 0)
            pieces = [piece for text in texts[-1].values() for piece in text.pieces]
            _find_labels(pieces, roster, message["role"] == "assistant")
            if "name" not in self._settings.mask_keep:
                self._find_names(pieces, roster)

        edited, mentions = [], []
        for number, (message, slots) in enumerate(zip(messages, texts, strict=True)):
            changed: dict[int, str] = {}
            for slot, read in slots.items():
                for piece in read.pieces:
                    self._find_known(piece, roster)
                edits, found = self._edits(read, Spans((spared or {}).get((number, slot), ())))
                changed |= {slot: apply_edits(read.text, edits)} if edits else {}
                mentions += sorted(
                    PersonMention(start, end, read.text[start:end], category, replacement, number, slot)
                    for start, end, category, replacement in found
                )
            edited.append(with_slots(message, changed))
        problems = [*(text.problem for slots in texts for text in slots.values()), *map(unreadable_part, messages)]
        reason = next(filter(None, problems), None)
        is_masked = any(each.replacement is not None for each in mentions)
        status: Status = "unchecked" if reason else "masked" if is_masked else "clean"
        return MaskedMessages(edited, status, mentions, reason, roster.names)

    def _read(self, text: str, is_name: bool, has_time: bool) -> _Text:
        if len(text) > self._reader.max_chars or not has_time:
            problem = why_unreadable(text, self._reader.max_chars) if has_time else "the conversation is too long"
            return _Text(text, Layout(), [self._piece(Passage(unedited_view(text)), False)], problem)
        layout = layout_of(text, self._settings.mask_keep, is_name)
        pieces = [self._piece(passage, True) for passage in layout.passages]
        # Together, so that the encoder can batch them.
        self._reader.tags([each.text for piece in pieces if piece.reading for each in piece.reading.document.sentences])
        if is_name or _is_english(pieces, True) or _is_english(pieces, False):
            return _Text(text, layout, pieces)
        return _Text(text, layout, [self._piece(each, False) for each in layout.passages], "the text is not English")

    def _piece(self, passage: Passage, is_read: bool) -> _Piece:
        fixed = [(0, passage.first), *self._reader.allowed_in(passage.text)]
        return _Piece(passage, self._reading(passage.text) if is_read else None, fixed)

    def _reading(self, text: str) -> Reading:
        return Reading(self._reader.read(text), self._reader)

    def _find_names(self, pieces: Sequence[_Piece], roster: Roster) -> None:
        records = _records(pieces)
        for piece in pieces:
            text, kind = piece.passage.text, piece.passage.kind
            if kind in NAME_KINDS and not Spans(piece.taken).within(piece.passage.first, len(text)):
                name = name_in_field(text, piece.passage.first)
                if kind in NAME_PARTS:
                    label = roster.person(records[piece]).label_of_part(kind, text[name.first : name.end])
                    piece.swaps.append(Swap(name.start, name.end, "name", label, STAND_IN_NAME))
                else:
                    self._add_name(piece, name, roster)
            elif piece.reading:
                taken = Spans([*piece.taken, *(each[:2] for each in handles(text))])
                for name in tagged_names(piece.reading, taken):
                    self._add_name(piece, name, roster)
        for piece in pieces:
            _find_handles(piece, roster, piece.reading)

    def _find_known(self, piece: _Piece, roster: Roster) -> None:
        if not (roster.by_word or roster.handles) or piece.passage.kind in NAME_KINDS:
            return
        _find_handles(piece, roster, None)
        text, masked = piece.passage.text, Spans(each[:2] for each in piece.swaps)
        fixed = Spans([*piece.fixed, *(each[:2] for each in handles(text))])
        for name, is_full in list(known_names(text, roster, fixed, piece.reading)):
            if parts := masked.within(name.first, name.end):
                if not is_full or parts == [(name.first, name.end)]:
                    continue
                # The reader found a part of it here, and the whole elsewhere.
                parts = [each[:2] for each in piece.swaps if each.start < name.end and name.first < each.end]
                if any(start < name.start or end > name.end for start, end in parts):
                    continue
                piece.swaps = [each for each in piece.swaps if each[:2] not in parts]
            self._add_name(piece, name, roster)

    def _add_name(self, piece: _Piece, name: Name, roster: Roster) -> None:
        text = piece.passage.text
        start = name.first if "gender" in self._settings.mask_keep else name.start
        label = roster.person(text[name.first : name.end], text[start : name.first].strip()).label
        ending = f"{text[name.end]}s" if _is_bare_possessive(text, name) else ""
        piece.swaps.append(Swap(start, name.end + bool(ending), "name", label + ending, STAND_IN_NAME + ending))

    def _edits(self, read: _Text, spared: Spans) -> tuple[list[Edit], list[Finding]]:
        edits, emptied = [], set()
        found = [Finding(*each, "") for each in read.layout.attributes]
        for piece in read.pieces:
            passage, view = piece.passage, piece.passage.view
            changes, findings = self._masking(piece, spared)
            changes = [
                Edit(max(a.start, passage.first), a.end, a.replacement) for a in changes if a.end > passage.first
            ]
            if passage.entry and not any(map(str.isalnum, apply_edits(passage.text, changes)[passage.first :])):
                emptied.add(passage.entry)
            for change in changes:
                words = change.replacement
                for _ in range(passage.escapes):
                    words = escaped(words)
                edits.append(Edit(*view.original(change.start, change.end), words))
            found += [Finding(*view.original(*each[:2]), *each[2:]) for each in findings if each.end > passage.first]
        edits = with_line_breaks(read.text, without_overlaps([*edits, *read.layout.without(emptied)]))
        if edits and not apply_edits(read.text, edits).strip():  # endpoints refuse an empty message
            return [Edit(0, len(read.text), _ALL_THAT_IS_LEFT)], found
        return edits, found

    def _masking(self, piece: _Piece, spared: Spans) -> tuple[list[Edit], list[Finding]]:
        text, view = piece.passage.text, piece.passage.view
        if piece.reading is None:
            swaps = sorted(piece.swaps)
            return [Edit(a, b, label) for a, b, _, label, _ in swaps], [Finding(*each[:4]) for each in swaps]
        spared = (
            Spans((at, at + 1) for at, origin in enumerate(view.starts) if origin in spared) if any(spared) else spared
        )
        finders = [attributes(piece.reading, self._settings.mask_keep)]
        if "gender" not in self._settings.mask_keep:
            finders += [pronouns(piece.reading), nouns(piece.reading)]
        fixed = [*piece.fixed, *spared, *(each[:2] for each in handles(text))]
        for found in finders:
            taken = Spans([*fixed, *(each[:2] for each in piece.swaps)])
            piece.swaps += [each for each in found if not taken.within(each.start, each.end)]
        swaps = sorted(piece.swaps)
        stand_ins = edited_view(text, with_articles(text, [Edit(*each[:2], each.stand_in) for each in swaps]))
        reading = self._reading(stand_ins.text) if swaps else piece.reading
        return mask_passage(text, swaps, stand_ins, reading, self._settings, spared)


def _find_labels(pieces: Sequence[_Piece], roster: Roster, by_model: bool) -> None:
    found = [(piece, label) for piece in pieces for label in LABEL.finditer(piece.passage.text)]
    roster.reserve(mark for _, label in found for mark in marks_in(label))
    for piece, label in found:
        piece.fixed.append(label.span())
        if namesake := roster.namesake(label[0], marks_in(label), by_model):
            piece.swaps.append(Swap(*label.span(), "name", namesake.label, STAND_IN_NAME))


def _find_handles(piece: _Piece, roster: Roster, reading: Reading | None) -> None:
    text, taken = piece.passage.text, Spans(piece.taken)
    for handle in handles(text):
        words = text[handle.start : handle.end]
        if taken.within(handle.start, handle.end):
            continue
        person: Person | None = owner_of(words, roster, handle.is_host)
        if person or (reading and is_personal(reading, handle)):
            label = roster.owner(words, person).label_of_handle(words, handle.joint)
            piece.swaps.append(Swap(handle.start, handle.end, "name", label, f"maria{handle.joint}lopez"))


def _records(pieces: Sequence[_Piece]) -> dict[_Piece, str]:
    """For each field with a part of a name, the whole name."""
    groups: dict[int, list[dict[str, _Piece]]] = {}
    for piece in pieces:
        if (kind := piece.passage.kind or "") in NAME_PARTS:
            people = groups.setdefault(piece.passage.record, [{}])
            if kind in people[-1]:
                people.append({})
            people[-1][kind] = piece
    names: dict[_Piece, str] = {}
    for parts in (parts for people in groups.values() for parts in people):
        passages = [parts[kind].passage for kind in NAME_PARTS if kind in parts]
        names |= dict.fromkeys(parts.values(), " ".join(each.text[each.first :].strip() for each in passages))
    return names


def _is_bare_possessive(text: str, name: Name) -> bool:
    """ "James' rent", where no quotation is open."""
    line = text[max(0, name.start - 200) : name.start].rpartition("\n")[2]
    is_quoted = "‘" in line or " '" in f" {line}"
    return text[name.end - 1 : name.end + 2].lower() in ("s' ", "s’ ") and not is_quoted


def _is_english(pieces: Sequence[_Piece], with_names: bool) -> bool:
    return is_english("\n".join(_words(pieces, with_names)))


def _words(pieces: Sequence[_Piece], with_names: bool) -> Iterator[str]:
    for piece in pieces:
        if with_names:
            yield piece.passage.text
        elif piece.reading and piece.passage.kind not in NAME_KINDS:
            names = Spans(word[:2] for word in piece.reading.words if word.chance("name") > 0.5)
            yield names.blank(piece.passage.text)
