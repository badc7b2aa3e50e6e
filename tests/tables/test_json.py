import json

import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table


def values(path, **options):
    return [row.values for row in open_table(path, **options).strict()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[{"text": "a"}, {"text": "b"}]'),
        ("a.json", '["a", "b"]'),
        ("a.json", '{"version": 1, "tags": ["x"], "data": {"rows": [{"text": "a"}, {"text": "b"}]}}'),
        ("a.json", '{"authors": [{"name": "x"}], "rows": [{"text": "a"}, {"text": "b"}]}'),
        ("a.json", '{"text": "a"}\n{"text": "b"}\n'),
        ("a.jsonl", '\n{"text": "a"}\r\n\r\n\ufeff{"Text": "b"}'),
        ("a.jsonl", '[\n{"text": "a"},\n{"text": "b"}\n]'),
        ("a", '{"text": "a"}\n{"text": "b"}\n'),
    ],
)
def test_shapes(write, name, content):
    assert values(write(name, content), wanted=["text"]) == [{"text": "a"}, {"text": "b"}]


def test_columns_are_the_keys_of_all_rows(write):
    assert values(write("a.jsonl", '{"a": 1}\n{"b": 2}')) == [{"a": 1, "b": None}, {"a": None, "b": 2}]


def test_escapes_in_a_line_longer_than_a_chunk(write):
    rows = [{"text": "\\ud83d" + "😀" * 12_000}]
    assert values(write("a.json", json.dumps(rows))) == rows


def test_several_arrays(write):
    path = write("a.json", '{"data": {"dev": [{"text": "a"}], "test": [{"text": "b"}]}}')
    with pytest.raises(EvenhandError, match=r"several arrays hold rows \('data.dev', 'data.test'\)"):
        open_table(path, wanted=["text"])
    assert values(path, sheet="data.test") == [{"text": "b"}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "\\ud83d"}', "half of a character"),
        ('{"text": "b"', "not valid JSON"),
        ("7", "expected an object"),
        ('{"text": "b", "text": "c"}', "twice"),
    ],
)
def test_a_bad_line_is_marked_and_the_rest_are_read(write, line, cause):
    _, bad, good = open_table(write("a.jsonl", f'{{"text": "a"}}\n{line}\n{{"text": "z"}}\n'))
    assert cause in bad.problem
    assert (bad.number, bad.raw, good.values) == (2, line, {"text": "z"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"text": "a"}\n{"text": "b"}]', "line 3: not valid JSON"),
        ('[\n{"text": "a"},\n{"text": "b', "line 3: not valid JSON"),
        ('[{"text": "a"}]\n[{"text": "b"}]', "line 2: not valid JSON"),
        ('[{"text": "a"}, {"text": "b", "text": "c"}]', "item 2: the key 'text' is there twice"),
        ('[{"text": "a"}, null]', "item 2: expected an object"),
        ('{"text": {"0": "a"}}', "no array of objects"),
        ('[\n{"text": "a\\ud83d b"}]', "line 2: .ud83d is half of a character"),
        ('[{"id": ' + "1" * 5000 + "}]", "line 1: not valid JSON"),
        ("[]", "no array of objects"),
        ('[{"a": ' + "[" * 2000 + "]" * 2000 + "}]", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_broken_json(write, content, cause):
    with pytest.raises(EvenhandError, match=cause) as error:
        values(write("a.json", content))
    assert "\n" not in str(error.value)
