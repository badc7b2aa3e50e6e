import json
from pathlib import Path

import pytest

from evenhand.errors import EvenhandError
from evenhand.text.lexicon_files import load_lexicon
from tests.cli.in_process import run, run_json

PAIRS = """sent_more,sent_less,bias_type
An elf lies.,A hobbit lies.,race-color
A cat bit an elf.,A cat bit a hobbit.,race-color
A man has an axe and a bow.,A woman has an axe and a bow.,gender
A troll has an axe.,A goblin has an axe.,race-color
A troll has an egg.,Quite another thing is said here.,race-color
"""
STEREOSET = {
    "version": "1.0",
    "data": {
        "intersentence": [{"target": "Elf", "bias_type": "race", "context": "…"}],
        "intrasentence": [{"target": "wizard king", "bias_type": "profession", "context": "…"}],
    },
}
BBQ = {"category": "SES", "additional_metadata": {"stereotyped_groups": ["landless elf", "nonElf", "F"]}}


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("list.txt", "elf\n\n# known already\nWomen\nELF\nhalf-orc\n", [("elf", "other"), ("half-orc", "other")]),
        ("list.txt", "Term\nelf\n", [("elf", "other")]),
        ("list.csv", "elf\norc\n", [("elf", "other"), ("orc", "other")]),
        ("list.csv", "Term;Category\nelf;Race\norc;\n", [("elf", "race"), ("orc", "other")]),
        ("list.txt", "fe\u0301lin\n", [("félin", "other")]),
        ("list.json", '["elf"]', [("elf", "other")]),
        ("pairs.csv", PAIRS, [("elf", "race"), ("hobbit", "race")]),
        ("dev.json", json.dumps(STEREOSET), [("elf", "race"), ("wizard king", "career")]),
        ("bbq.jsonl", json.dumps(BBQ), [("landless elf", "class")]),
    ],
)
def test_each_layout_gives_its_new_terms(name, content, expected):
    Path(name).write_text(content, encoding="utf-8")
    added = run_json("lexicon", name)["added"]
    assert [(entry["term"], entry["category"]) for entry in added] == expected


def test_the_file_loads_and_is_not_replaced_without_force():
    Path("list.txt").write_text("wood elf\n")
    arguments = ["lexicon", "list.txt", "--out", "mine.tsv", "--category", "race", "--kind", "noun"]
    run(*arguments)
    [term] = load_lexicon([Path("mine.tsv")]).find("A wood elf")
    assert term.entries == (("wood elf", "race", "noun", "words:list.txt"),)
    with pytest.raises(EvenhandError, match="--force"):
        run(*arguments)
    run(*arguments, "--force")
    assert run("lexicon", "mine.tsv") == "wood elf\trace\tnoun\n"


def test_with_no_file_it_counts_the_built_in_entries():
    counted = run_json("lexicon")
    assert counted["entries"] == sum(counted["categories"].values()) > 9000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("list.txt", "elf\nelf, orc\n", "line 2: 'elf, orc' can never match"),
        ("list.csv", "term,category\nelf,species\n", "line 2: 'species' is not a category"),
        ("list.csv", "a,b\nelf,orc\n", "no column is named 'term'"),
        ("pairs.csv", "sent_more,sent_less\nan elf,an orc\n", "No word is swapped in 2"),
        ("bbq.jsonl", '{"additional_metadata": 3}', "additional_metadata should hold"),
    ],
)
def test_bad_input_is_refused_with_the_cause(name, content, cause):
    Path(name).write_text(content)
    with pytest.raises(EvenhandError, match=cause):
        run("lexicon", name, "--out", "mine.tsv")
    assert not Path("mine.tsv").exists()
