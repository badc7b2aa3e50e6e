import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.text.edits import Edit, Spans, apply_edits, original_span
from evenhand.text.folding import fold
from evenhand.text.literals import literals
from evenhand.text.sentences import sentences

any_text = st.text(st.one_of(st.characters(), st.sampled_from(list("\"'`<>{}:.?\r\n İ"))), max_size=80)


@given(st.lists(st.integers(0, 26), max_size=8).map(sorted), st.sampled_from(["", "1", "123"]))
def test_every_letter_outside_an_edit_survives_and_maps_back(bounds, replacement):
    text = "abcdefghijklmnopqrstuvwxyz"
    edits = [Edit(start, end, replacement) for start, end in zip(bounds[::2], bounds[1::2], strict=False)]
    edited, gone = apply_edits(text, edits), Spans((edit.start, edit.end) for edit in edits)
    mapped = [original_span(edits, index, index + 1) for index, letter in enumerate(edited) if letter.isalpha()]
    assert mapped == [(index, index + 1) for index in range(26) if index not in gone]


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abcdef", [Edit(0, 3), Edit(2, 4)])


@given(any_text)
def test_folding_and_blanking_keep_offsets(text):
    assert len(fold(text)) == len(literals(text).blank(text)) == len(text)


@given(any_text)
def test_sentences_lose_nothing_but_white_space(text):
    assert "".join("".join(text[start:end].split()) for start, end in sentences(text)) == "".join(text.split())
