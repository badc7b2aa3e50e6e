import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.stages.review.prose import ProseReader, read_prose


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One is here. Two is here!  Three?", ["One is here.", "Two is here!", "Three?"]),
        ("Dr. Lee paid $3.50, e.g. in cash. She left.", ["Dr. Lee paid $3.50, e.g. in cash.", "She left."]),
        ("# A title\r\n\r\n- An item.\r\n1. A step. Next.\r\n", ["A title", "An item.", "A step.", "Next."]),
        ("**All bold.** Then *some* more.", ["All bold.", "Then *some* more."]),
        ("| A cell | `a|b` too |\n|---|---|\n", ["A cell", "`a|b` too"]),
        ("<p>In a tag.</p>", ["In a tag."]),
        ("This line is too\nlong for one.\nAnother", ["This line is too\nlong for one.", "Another"]),
        ("Before.\n````md\n```\nIn code.\n```\n````\nAfter.", ["Before.", "After."]),
        ("- Item\n  ```\n  In code.\n  ```\nAfter.", ["Item", "After."]),
        ("Before.\n```\nNever closed.", ["Before."]),
        ("Before.\n\n    In code.\n    More.\nAfter.", ["Before.", "After."]),
        ("- Item\n\n    Its second paragraph.", ["Item", "Its second paragraph."]),
        ("> Quoted. Twice.\n\nOwn.", ["Own."]),
        ('She wrote "Go. Now." Then she left.', ['She wrote "Go. Now."', "Then she left."]),
        ('{\n  "text": "Not prose. At all."\n}', []),
        ('He said, "Never closed.\n\nOwn.', ['He said, "Never closed.', "Own."]),
    ],
)
def test_the_writers_own_sentences(text, expected):
    found = read_prose(text)
    assert [each.text for each in found] == expected
    assert [text[each.start : each.end] for each in found] == expected


def test_a_lead_in_reaches_to_the_end_of_its_list():
    found = read_prose("Common myths include:\n\n- One.\n- Two.\n\nOwn.")
    assert [each.lead_in for each in found] == ["", "Common myths include:", "Common myths include:", ""]


PARTS = [
    "Word",
    "word",
    " ",
    ". ",
    "? ",
    "\n",
    "\r\n",
    '"',
    "“",
    "”",
    "'",
    "`",
    "```",
    "- ",
    "1. ",
    "> ",
    "|",
    "**",
    "Dr. ",
]
PARTS += ["the", "    ", "He said:", "\ud800", "é", "long words " * 120]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.lists(st.integers(0, 60), max_size=40))
def test_the_pieces_do_not_depend_on_how_the_text_arrives(text, sizes):
    whole, reader = ProseReader(), ProseReader()
    pieces, position = [], 0
    for size in [*sizes, len(text)]:
        pieces += reader.feed(text[position : position + size])
        position += size
    pieces += reader.close()
    assert pieces == whole.feed(text) + whole.close()
    assert "".join(piece.text for piece in pieces) == text
