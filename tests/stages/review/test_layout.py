import re

import pytest

from evenhand.stages.review.layout import spliced
from evenhand.stages.review.wording import Mark, mended, plural
from evenhand.text.edits import Edit


def edited(marked):
    """The text and the edits of "a {old>new} b"."""
    text, edits = "", []
    for plain, old, new in re.findall(r"([^{]*)(?:\{([^>]*)>([^}]*)\})?", marked):
        text += plain
        edits += [Edit(len(text), len(text + old), new)] if old else []
        text += old
    return text, edits


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("It was a {damn>} error.", "It was an error."),
        ("An {air hostess>flight attendant} came.", "A flight attendant came."),
        ("{Firemen>firefighters} came.", "Firefighters came."),
        ("ASK THE {FOREMAN>supervisor}", "ASK THE SUPERVISOR"),
        ("{Damn>}, the tests took an hour.", "The tests took an hour."),
        ("{Damn>}, iPhones are dear.", "iPhones are dear."),
        ("Label it, {damn>} {it>}.", "Label it."),
        ("It is, {damn it>}, too late.", "It is, too late."),
        ("We want a {young>}, able cook.", "We want an able cook."),
        ("The **{damn>}** build failed.", "The build failed."),
        ("The **{damn>} build** failed.", "The **build** failed."),
        ("It is **slow {as hell>}** today.", "It is **slow** today."),
        ("The build ({damn>} slow) failed.", "The build (slow) failed."),
    ],
)
def test_an_edit_leaves_a_tidy_sentence(marked, expected):
    assert spliced(*edited(marked)) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "He is an {idiot>}.",
        "It is {stupid>} and slow.",
        "The {morons>} who called left.",
        "A {crazy>}-eyed cat.",
        "They were {screwing>} Tom.",
        "The {morons>} in billing left.",
        "{wtf>} ?",
    ],
)
def test_a_deletion_that_leaves_a_stump_is_refused(marked):
    assert spliced(*edited(marked)) is None


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("If a user asks, {he>they} {gets>get} a copy.", "If a user asks, they get a copy."),
        ("If a user asks, {he>they} can wait.", "If a user asks, they can wait."),
        ("If a user asks, {he>they} gets a copy.", None),
        ("If a user asks, he {gets>get} a copy.", None),
        ("If a user asks, {he>they} usually gets a copy.", None),
        ("If a user asks, {he>they} {signs>sign} it and waits.", None),
        ("If a user asks, {he>they} can show his card.", None),
    ],
)
def test_a_pronoun_changes_with_its_verbs_or_not_at_all(marked, expected):
    text, edits = edited(marked)
    assert mended(text, [Mark(each.start, each.end, "gendered", 1, False, [each]) for each in edits]) == expected


def test_plural_verbs():
    verbs = "is has does goes tries pays watches passes uses needs"
    assert " ".join(map(plural, verbs.split())) == "are have do go try pay watch pass use need"
