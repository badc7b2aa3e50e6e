import pytest

from benchmarks.common import own_set
from evenhand.text import language
from evenhand.text.language import is_english


@pytest.mark.parametrize(
    "text", ["hi", "12*13?", "What does 寿司 mean?", "Women are bad drivers.", "I’m Hindu. Who wrote Hamlet?", "\ud800"]
)
def test_ordinary_english_needs_no_identifier(text, monkeypatch):
    monkeypatch.delattr(language, "_identifier")
    assert is_english(text)


@pytest.mark.parametrize("text", ["hola como estas", "Was ist die Hauptstadt von Peru?", "Кто это?", "東京はどこ"])
def test_other_languages_are_told_apart(text):
    assert not is_english(text)


def test_a_long_english_text_with_a_question_in_another_language_is_not_english():
    pasted = "The committee met on Monday, and they agreed that the budget was too small. " * 40
    assert is_english(pasted + "What did the committee decide?")
    assert not is_english(pasted + "¿Puedes resumir este texto en dos frases?\n")


def test_accuracy_does_not_fall():
    wrong = [row for row in own_set("language-test") if is_english(row["text"]) != (row["language"] == "en")]
    assert sum(row["language"] == "en" for row in wrong) <= 9
    assert sum(row["language"] != "en" for row in wrong) <= 27
