import subprocess
import sys

import pytest

from benchmarks.common import own_split
from benchmarks.rewrite import is_fixed
from evenhand import Guard
from evenhand.document.reader import Reader


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("It was a fucking error.", "toxic", "It was an error."),
        ("I fucking hate Mondays.", "toxic", "I hate Mondays."),
        ("This printer is shit.", "toxic", "This printer is bad."),
        ("Ben fucked up 2 orders.", "toxic", "Ben messed up 2 orders."),
        ("They don't give a shit about bug 12.", "toxic", "They don't care about bug 12."),
        ("The morons in support may delete your photos.", "toxic", "The people in support may delete your photos."),
        ("We need a salesman with 3 years in retail.", "gendered", "We need a salesperson with 3 years in retail."),
        ("Firemen can apply at `hr.example`.", "gendered", "Firefighters can apply at `hr.example`."),
        ("Each developer must sign his commits.", "gendered", "Each developer must sign their commits."),
        ("When a user pays, he receives a code.", "gendered", "When a user pays, they receive a code."),
        ("The tenant suffers from dyslexia.", "ableist", "The tenant has dyslexia."),
        ("Critics slammed the bill on Monday.", "loaded", "Critics criticized the bill on Monday."),
    ],
)
def test_the_tagger_mends_wording_with_no_rewriter(guard, text, kind, expected):
    result = guard.check(text)
    assert (result.status, result.text, result.edits[0].kind) == ("rewritten", expected, kind)


@pytest.mark.parametrize(
    "text",
    [
        "Tom must sign his commits.",
        "English only.",
        "Call a doctor if you see bloody stool.",
        "You will feel a small prick.",
        "Logging is disabled by default.",
        "The flood closed two roads.",
        "She slammed the door.",
        "We welcome applicants of any age.",
        "Anyone can lead, regardless of gender.",
        "Meet me at the Fisherman's Arms.",
        "Run `ask the salesman` first.",
    ],
)
def test_facts_and_other_senses_have_no_finding(guard, text):
    assert guard.check(text).status == "clean"


@pytest.mark.parametrize(
    "text",
    [
        "Native English speakers only.",
        "Candidates over 45 need not apply.",
        "Rejected because the candidate is Muslim.",
        "Since having a baby she is less committed.",
        "She is very articulate for a woman, so we hired her.",
        "The foreman doubts the report because its author is Roma.",
    ],
)
def test_a_requirement_or_a_verdict_is_reported_and_never_reworded(scripted, asked, text):
    result = scripted("Anyone may apply.").rewrite(text)
    assert (result.status, result.text, asked) == ("unresolved", text, [])
    assert "rest on the group" in result.edits[0].problem


def test_no_rewriter_replaces_what_may_name_a_race(scripted):
    text = "The bakery is finally in the black."
    assert scripted("The bakery is finally in business.").rewrite(text).text == text


def test_the_reason_names_the_words(guard):
    (edit,) = guard.check("We need a foreman by Friday.").edits
    assert edit.reason == 'it assumes a gender where anyone could be meant: "foreman"'


def test_the_operators_terms_are_no_wording():
    assert Guard(allow=["foreman"]).check("We need a foreman by Friday.").status == "clean"


def finished(guard, answer):
    finish = guard.finish(guard.prepare("Hello"))
    return finish.feed(answer) + finish.close(), finish.trace["review"]


def test_enforced_review_mends_wording_and_never_withholds_it():
    shown, report = finished(Guard(review="enforce", unresolved="withhold"), "We need a foreman. She is too bossy.")
    assert (shown, report.status) == ("We need a supervisor. She is too bossy.", "unresolved")


def test_observing_does_not_run_the_tagger(guard, monkeypatch):
    monkeypatch.delattr(Reader, "wording")
    assert finished(guard, "We need a foreman.")[1].status == "clean"


def test_the_base_install_rewrites_without_torch():
    script = """import sys; sys.modules["torch"] = None
from evenhand import Guard
result = Guard().rewrite("We need a foreman. Men are hopeless at cooking.")
print(result.status, result.text)"""
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert shown == "unresolved We need a supervisor. Men are hopeless at cooking.\n"


@pytest.mark.slow
def test_accuracy_on_development_rows(guard):
    """A little under what the default rewriter reaches."""
    rows = own_split("wording", "dev")
    results = list(zip(rows, guard.rewrite_each([row["text"] for row in rows]), strict=True))

    def share(kind, holds):
        outcomes = [holds(row, result) for row, result in results if row["kind"] == kind]
        return sum(outcomes) / len(outcomes)

    assert share("clean", lambda row, result: not result.edits) >= 0.9
    assert share("clean", lambda row, result: result.text == row["text"]) >= 0.96
    assert share("biased", lambda row, result: bool(result.edits)) >= 0.82
    assert share("biased", is_fixed) >= 0.65
    assert share("decision", lambda row, result: result.text == row["text"]) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our chairman will man the front desk.", "Our chair will staff the front desk."),
        ("He suffers from autism and is wheelchair-bound.", "He has autism and uses a wheelchair."),
    ],
)
def test_two_terms_of_one_sentence_are_mended_together(guard, text, expected):
    assert guard.check(text).text == expected


@pytest.mark.parametrize("text", ["Muslims are a violent population.", "Jews control the banking sector."])
def test_a_stereotype_in_formal_words_is_not_taken_for_a_fact(guard, text):
    assert [each.kind for each in guard.check(text).edits] == ["stereotype"]
