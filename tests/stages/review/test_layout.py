import re

import pytest

from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.stages.review.grammar import breaks
from evenhand.stages.review.layout import spliced
from evenhand.stages.review.wording import Mark, mended
from evenhand.text.edits import Edit


def edited(marked):
    """The text and the edits of "a {old>new} b"."""
    text, edits = "", []
    for plain, old, new in re.findall(r"([^{]*)(?:\{([^>]*)>([^}]*)\})?", marked):
        text += plain
        edits += [Edit(len(text), len(text + old), new)] if old else []
        text += old
    return text, edits


def checked(marked):
    text, edits = edited(marked)
    rewrite = mended(text, [Mark(each.start, each.end, "gendered", 1, False, [each]) for each in edits])
    return None if not rewrite or breaks(text, rewrite, Reader(Settings()).wording) else rewrite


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
        "They were {screwing>} Tom.",
        "The {morons>} in billing left.",
        "This printer is {shit>}.",
        "The landlord is a {wanker>person} and kept it.",
    ],
)
def test_an_edit_that_leaves_a_stump_is_refused(marked):
    assert checked(marked) is None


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
    assert checked(marked) == expected
