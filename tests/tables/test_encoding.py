import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table

TEXT = "The café’s “menu” costs €5"


def texts(path, **options):
    return [row.values["text"] for row in open_table(path, **options).strict()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    ("name", "shape"),
    [("a.csv", "text\n%s\n"), ("a.txt", "%s\n"), ("a.json", '[{"text": "%s"}]'), ("a.jsonl", '{"text": "%s"}\n')],
)
def test_encodings(write, name, shape, encoding):
    assert texts(write(name, (shape % TEXT).encode(encoding))) == [TEXT]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "cp1252"),
        ("Dobrý večer", "cp1250"),
        ("Привет", "cp1251"),
        ("日本語", "shift_jis"),
    ],
)
@pytest.mark.parametrize("before", [1, 5000])
def test_other_encodings_are_refused_until_they_are_named(write, text, encoding, before):
    path = write("a.csv", ("text\n" + "Hi there\n" * before + text).encode(encoding))
    with pytest.raises(EvenhandError, match=f"line {before + 2}: the text is not valid utf-8; .*--encoding"):
        texts(path)
    assert texts(path, encoding=encoding)[-1] == text


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        ("Hi\nBye".encode("utf-16")[:-1], None, "line 2: the text is not valid utf-16"),
        (bytes(100), None, "not read"),
        (b"Hi", "klingon", "not a known text encoding"),
        (b"Hi there", "utf-16", "not valid utf-16"),
    ],
)
def test_broken_text(write, content, encoding, cause):
    with pytest.raises(EvenhandError, match=cause):
        texts(write("a.txt", content), encoding=encoding)


def test_a_tolerant_reading_marks_the_damaged_row(write):
    rows = list(open_table(write("a.csv", "text\ncafé\n".encode() + b"caf\xe9\n"), tolerant=True))
    assert [(row.values["text"], bool(row.problem)) for row in rows] == [("café", False), ("caf\\xe9", True)]
