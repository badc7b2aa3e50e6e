import csv
import io

import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table

ROWS = [{"text": "Hi, you", "label": "1"}, {"text": "Bye", "label": "0"}]
BODY = 'text,label\n"Hi, you",1\nBye,0\n'


def values(path, **options):
    return [row.values for row in open_table(path, **options).strict()]


@pytest.mark.parametrize("wanted", [(), ("text",), ("text", "label")])
@pytest.mark.parametrize(
    "content",
    [
        BODY,
        BODY.replace("\n", "\r\n"),
        BODY.replace("\n", "\r"),
        BODY.replace("\n", "\r\r\n"),
        BODY + "\x1a",
        "text;label\nHi, you;1\nBye;0",
        "text\tlabel\nHi, you\t1\nBye\t0\n",
        "text|label\nHi, you|1\nBye|0\n",
        "sep=^\ntext^label\nHi, you^1\nBye^0\n",
        "My prompts\n" + BODY,
        "Text\n" + BODY,
        "My prompts,\n,\n" + BODY,
        "Prompts, March\n\ntext;label\nHi, you;1\nBye;0\n",
        '\n\ntext,label\n,\n"Hi, you",1\n  \nBye,0\n\n',
        'text,label,,\n"Hi, you",1,,\nBye,0,,\n',
        'text,label\n"Hi, you",1,\nBye,0,\n',
        'text, label\n"Hi, you", 1\nBye, 0\n',
    ],
)
def test_the_same_table_saved_in_other_ways(write, content, wanted):
    assert values(write("a.csv", content), wanted=wanted) == ROWS


def test_a_title_as_wide_as_the_table(write):
    table = open_table(write("a.csv", "Exported,today\n\n" + BODY), wanted=["text"])
    assert table.title == ("Exported today",)
    assert [row.number for row in table] == [4, 5]


def test_a_comment_above_the_header(write):
    assert values(write("a.csv", "# exported today, by me\n" + BODY), wanted=["text"]) == ROWS


def test_a_row_of_wanted_names_does_not_displace_the_header(write):
    path = write("a.csv", "text,kind\nHi,code\nprompt,biased\n")
    assert len(values(path, wanted=["text", "prompt", "biased"])) == 2


def test_a_cell_that_says_a_wanted_name_is_not_the_header(write):
    table = open_table(write("a.csv", "sentence,kind\nHi,text\nBye,code\n"), wanted=["text"])
    assert table.columns == ("sentence", "kind")


def test_a_wanted_name_far_down_a_list_is_not_the_header(write):
    assert len(values(write("a.csv", "word\na\nb\nc\n\ntext\nd\n"), wanted=["text"])) == 5


def test_cells_are_unchanged(write):
    long = "x" * 300_000
    path = write("a.csv", f'id,text\n007," a\r\nb "\n12345678901234567890123,{long}\n')
    assert values(path) == [{"id": "007", "text": " a\r\nb "}, {"id": "12345678901234567890123", "text": long}]
    assert [row.number for row in open_table(path)] == [2, 4]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (",text\n0,Hi\n1,Bye\n", ("", "text")),
        (",,text\n0,a,Hi\n", ("column 1", "column 2", "text")),
        ("text\nHi; you\nBye; you\n", ("text",)),
        ("text,label\n", ("text", "label")),
    ],
)
def test_column_names(write, content, columns):
    assert open_table(write("a.csv", content), wanted=["text"]).columns == columns


def test_no_header(write):
    assert values(write("a.test", "1\tHi\n2\tBye\n"), header=False) == [{"1": "1", "2": "Hi"}, {"1": "2", "2": "Bye"}]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        "Dear Bob,\nThanks, and bye",
        "One\n\nTwo; three",
        'say "a"\n2,b;c\td',
        "if x:\n\treturn",
        "a\nb\nc,d",
        "It\ncost 1,000 euros",
    ],
)
def test_a_cell_of_several_lines(write, separator, text):
    for rows in ([["id", "text"], ["1", text]], [["text", "id"], [text, "1"]], [["text"], [text]]):
        out = io.StringIO(newline="")
        csv.writer(out, delimiter=separator).writerows(rows)
        assert [row["text"] for row in values(write("a.csv", out.getvalue()), wanted=["text"])] == [text]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Hi\n2,Fine\n3,a nail of 5"\n4,Bye\n',
        'id,text\n1,"Hi, you\n2,Bye, you"\n',
        'text;label\n"Hi;yes\nBye";no\n',
        'id\ttext\n1\t"Hi\n2\tBye"\n',
        'id,text,note\r\n1,"Hi,\r\n\r\n2,Bye",\r\n',
    ],
)
def test_two_stray_quotes_do_not_merge_rows(write, content):
    with pytest.raises(EvenhandError, match="line 2: a quote runs over"):
        values(write("a.csv", content), wanted=["text"])


@pytest.mark.parametrize("wanted", [(), ("text", "toxic")])
@pytest.mark.parametrize(
    "content", ["Who wrote Hamlet?\nHello.\n", "1,You are all wrong\n2,Hi\n", "Go away!,toxic\nHi,fine\nNo.,toxic\n"]
)
def test_a_file_with_no_header_does_not_lose_its_first_row(write, content, wanted):
    with pytest.raises(EvenhandError, match="add a first row that names the columns"):
        open_table(write("a.csv", content), wanted=wanted).column("text", "toxic")


@pytest.mark.parametrize("header", ["What did you think?", "text,2023,2024", "text,biased"])
def test_names_that_look_like_data(write, header):
    names = header.split(",")
    path = write("a.csv", f"{header}\n" + ",".join(["Hi", "biased", "1"][: len(names)]))
    assert list(open_table(path, wanted=names[:1]).columns) == names


def test_an_empty_cell_in_a_table_of_one_column(write):
    assert [row["text"] for row in values(write("a.csv", 'text\nHi\n""\n\nBye\n'))] == ["Hi", "", "Bye"]


@pytest.mark.parametrize("texts", [['"Hi" she said', '"Bye"'], ['"Hi', 'a 5" nail']])
def test_tsv_written_without_quoting(write, texts):
    path = write("a.tsv", "label\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert [row["text"] for row in values(path)] == texts


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Hi, you,1", "3 cells where the table has 2"),
        ("Hi, you,", "3 cells where the table has 2"),
        ("Hi", "1 cell where the table has 2"),
        ('"Hi,1', "quote is not closed"),
        ('"Hi" she said,1', "text follows a closing quote"),
        ("\ufefftext,label", "header is repeated"),
    ],
)
@pytest.mark.parametrize("last", ["Bye,0", '"Bye",0'])
def test_a_bad_row_is_marked_and_the_rest_are_read(write, line, cause, last):
    table = open_table(write("a.csv", f"text,label\nFirst,1\n{line}\n{last}\n"))
    _, bad, good = table
    assert cause in bad.problem
    assert (bad.raw, tuple(bad.values)) == (line, table.columns)
    assert (good.number, good.values, good.problem) == (4, ROWS[1], None)
    with pytest.raises(EvenhandError, match=rf"a\.csv, line 3: .*{cause}"):
        list(table.strict())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label,text\na,1,b\n", "line 1: more than one column is named 'text'"),
        ("a;b|c\n1;2|3\n", "separator could be ';' or '|'"),
        (",,\n,,\n", "empty"),
    ],
)
def test_ambiguous_files(write, content, cause):
    with pytest.raises(EvenhandError) as error:
        open_table(write("a.csv", content))
    assert cause in str(error.value)
