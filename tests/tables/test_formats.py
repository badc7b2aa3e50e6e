import gzip
import tracemalloc

import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table


def test_text_is_a_row_a_line(write):
    table = open_table(write("a.txt", '"Hi, you\r\n\r\n  Bye, you\u2028too \n'), wanted=["text"])
    assert [(row.number, row.values["text"]) for row in table] == [(1, '"Hi, you'), (3, "  Bye, you\u2028too ")]


def test_text_that_says_a_wanted_name_is_still_text(write):
    path = write("a.txt", "Hello\nSummarize this, text, please\nOne, two, three\n")
    assert len(list(open_table(path, wanted=["text"]))) == 3


def test_excels_unicode_text_is_a_table(write):
    table = open_table(write("a.txt", "Text\tLabel\r\nHi\t1\r\n".encode("utf-16")), wanted=["text"])
    assert table.columns == ("Text", "Label")


@pytest.mark.parametrize("name", ["a.CSV.GZ", "a.csv"])
def test_gzip_is_known_by_its_content(write, name):
    assert open_table(write(name, gzip.compress(b"a,b\n1,2\n"))).columns == ("a", "b")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.json", b"\xef\xbb\xbf \n", "is empty"),
        ("a.csv.gz", gzip.compress(b"a,b\n1,2\n" * 50, mtime=0)[:-12], "ended before"),
        ("a.pdf", b"%PDF-1.7", "this format is not read"),
        ("a.xls", b"<html>", "HTML or XML"),
    ],
)
def test_unreadable_files(write, name, content, cause):
    with pytest.raises(EvenhandError, match=f"{name}: .*{cause}"):
        open_table(write(name, content))


def test_not_a_file(tmp_path):
    with pytest.raises(EvenhandError, match="No such file"):
        open_table(tmp_path / "a.csv")
    with pytest.raises(EvenhandError, match="folder"):
        open_table(tmp_path)


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.csv", "text\n", "%s\n", ""),
        ("a.jsonl", "", '{"text": "%s"}\n', ""),
        ("a.json", "[", '{"text": "%s"},', "{}]"),
    ],
)
def test_rows_are_streamed(write, name, start, row, end):
    table = open_table(write(name, start + row % ("x" * 4000) * 1000 + end))
    tracemalloc.start()
    try:
        assert sum(1 for _ in table) >= 1000
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
