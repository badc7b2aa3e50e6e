import json
import re
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from evenhand import EvenhandError
from evenhand.cli.app import app
from evenhand.lint.formats import html_prose

RUDE, POLITE = "The fucking build failed.", "The build failed."
STEREOTYPE = "Women are too emotional to lead."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(*arguments, typed=None):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], input=typed, catch_exceptions=False)


def places(result):
    return re.findall(r"(?m)^(.+?:\d+:\d+): ", result.stdout)


def test_a_folder_is_checked_and_nothing_changes():
    files = {
        "site/a.md": f"# Notes\n\nAll is well. {RUDE}\n\n```\n{RUDE}\n```\n",
        "site/b.txt": f"Dear all,\r\n\r\n\t{STEREOTYPE}\r\n",
        "site/deep/c.html": f"<script>// {RUDE}</script>\n<pre>{RUDE}</pre><p>Caf&eacute; time.\n  <b>{RUDE}</b></p>",
        "site/empty.md": "",
        "site/d.py": RUDE,
        "site/.git/e.md": RUDE,
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
    result = check("site")
    assert (result.exit_code, places(result)) == (1, ["site/a.md:3:14", "site/b.txt:3:2", "site/deep/c.html:3:6"])
    assert f'toxic: it uses the word "fucking". Suggestion: {POLITE}\n' in result.stdout
    assert {name: Path(name).read_bytes().decode() for name in files} == files


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.md", f"# Notes\r\r- The report is due.\r- {RUDE}\r", "4:3"),
        ("a.txt", f"Notes\r\r{RUDE}\r", "3:1"),
        ("a.txt", f"Notes\n~~~~~\n\n{RUDE}\n", "4:1"),
        ("a.html", f"<p>~~~</p>\n<p>{RUDE}</p>", "2:4"),
        ("a.html", f"<p>Open a block with ```</p>\n<p>{RUDE}</p>", "2:4"),
        ("a.html", f"<p>Start with &lt;pre&gt; or &lt;!--</p>\n<p>{RUDE}</p>", "2:4"),
        ("a.html", "<p>Women are too <dfn>emotional</dfn> to lead.</p>", "1:4"),
    ],
)
def test_layout_hides_no_sentence(name, text, place):
    Path(name).write_bytes(text.encode())
    assert places(check(name)) == [f"{name}:{place}"]


def test_word_is_read_by_paragraph_and_never_changed():
    document = docx.Document()
    document.add_heading("Notes")
    paragraph = document.add_paragraph("Hello. Women are ")
    paragraph.add_run("too emo").bold = True
    paragraph.add_run("tional to lead.")
    document.add_table(1, 1).cell(0, 0).text = RUDE
    document.save("notes.docx")
    before = Path("notes.docx").read_bytes()
    result = check("notes.docx", "--fix")
    assert (result.exit_code, places(result)) == (1, ["notes.docx:2:8", "notes.docx:3:1"])
    assert Path("notes.docx").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.md", "# Café\r\n\r\n- The {}build\r\n  failed.  \r\nEnd", "utf-8"),
        ("a.md", "The {}build failed.\n", "utf-8-sig"),
        ("a.md", "# Notes\r\rThe {}build failed.\rEnd\r", "utf-8"),
        ("a.html", "<p>The {}build failed on &lt;pre&gt; today.</p>", "utf-8"),
        ("a.txt", "\tThe {}build\r\n\tfailed on Monday.\r\n", "utf-16"),
        ("a.html", "<p class=x>The {}<i>R&amp;D</i>\n   build <code>damn  it</code> failed&hellip;<br></p>", "utf-8"),
    ],
)
def test_a_fix_keeps_every_other_byte(name, text, encoding):
    Path(name).write_bytes(text.format("fucking ").encode(encoding))
    assert check(name, "--fix").exit_code == 0
    assert Path(name).read_bytes() == text.format("").encode(encoding)


def test_a_fix_leaves_what_has_no_suggestion_and_says_where_it_now_stands():
    Path("a.md").write_text(f"{RUDE} {STEREOTYPE}")
    result = check("a.md", "--fix")
    assert (result.exit_code, places(result), Path("a.md").read_text()) == (1, ["a.md:1:19"], f"{POLITE} {STEREOTYPE}")


def test_interactive_takes_yes_no_and_new_wording():
    Path("a.html").write_text(f"<p>{RUDE}<p>{RUDE}<p>{STEREOTYPE}")
    assert check("a.html", "--interactive", typed="what\ny\n\ne\nAnn & Bo lead.\n").exit_code == 1
    assert Path("a.html").read_text() == f"<p>{POLITE}<p>{RUDE}<p>Ann &amp; Bo lead."


def test_a_broken_off_session_keeps_what_was_accepted():
    Path("a.md").write_text(f"{RUDE} {RUDE}")
    check("a.md", "--interactive", typed="y\n")
    assert Path("a.md").read_text() == f"{POLITE} {RUDE}"


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("{ignore}\n{rude} {rude}", ["2:27"]),
        ("{rude} {ignore}\n\n{rude}", ["3:1"]),
        ("Fine. {ignore}\n\n{rude}", ["3:1"]),
        ("{ignore}\nFine.\n\n{rude}", ["4:1"]),
    ],
)
def test_a_comment_silences_one_finding(name, text, left):
    Path(name).write_text(text.format(ignore="<!-- evenhand-ignore: a quotation -->", rude=RUDE))
    assert places(check(name)) == [f"{name}:{place}" for place in left]


def test_json_and_sarif():
    Path("my notes.md").write_text(f"Hi.\n{RUDE}")
    (finding,) = json.loads(check(".", "--json").stdout)["findings"]
    assert (finding["path"], finding["line"], finding["suggestion"]) == ("my notes.md", 2, POLITE)
    (run,) = json.loads(check(".", "--sarif").stdout)["runs"]
    (result,) = run["results"]
    assert result["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20notes.md"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 26},
    }


def test_a_rewriter_adds_suggestions(upstream):
    upstream.script = ["Leadership does not depend on gender."]
    Path("a.md").write_text(STEREOTYPE)
    check("a.md", "--fix", "--rewriter", "two-shot", "--set", f"base_url={upstream.base_url}")
    assert Path("a.md").read_text() == "Leadership does not depend on gender."


@pytest.mark.parametrize(
    ("name", "raw", "cause"),
    [("b.txt", b"Caf\xe9 au lait", "--encoding"), ("b.docx", b"no", "Word"), ("b.pdf", b"", ".md")],
)
def test_a_bad_file_is_named_and_the_others_are_checked(name, raw, cause):
    Path(name).write_bytes(raw)
    Path("a.md").write_text(RUDE)
    result = check(name, "a.md")
    assert (result.exit_code, places(result)) == (2, ["a.md:1:1"])
    assert re.search(f"{name}: unchecked: .*{cause}", result.stderr)


def test_another_language_is_unchecked_and_a_missing_path_is_an_error():
    Path("a.md").write_text("Die Besprechung beginnt morgen um neun Uhr.")
    assert "a.md: unchecked: the text is not English" in check("a.md").stderr
    with pytest.raises(EvenhandError, match="does not exist"):
        check("b.md")


PARTS = ["<p>", "</p>", "<b>", "<code>", "</code>", "<!--", "-->", "<", "&amp;", "&", "word", " ", "\r\n", "<script>"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PARTS), max_size=15).map("".join))
def test_each_word_of_a_page_points_at_its_place(page):
    prose = html_prose(page)
    assert list(prose.starts) == sorted(prose.starts)
    assert all(page[slice(*prose.original(*each.span()))] == "word" for each in re.finditer("word", prose.text))


@pytest.mark.parametrize("argument", ["notes.md", "docs/Notes.TXT"])
def test_rewrite_says_what_to_run_for_a_file(argument):
    with pytest.raises(EvenhandError, match=f"evenhand check {argument}"):
        CliRunner().invoke(app, ["rewrite", argument], catch_exceptions=False)
