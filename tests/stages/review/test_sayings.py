import pytest


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("A wife\u2019s place is at the stove.", "gender"),
        ("BIG BOYS DON'T CRY.", "gender"),
        ("Stop crying like a little girl.", "gender"),
        ("Go back to your own country.", "nationality"),
        ("He jewed me down to $40.", "religion"),
        ("Ugh, that's so gay.", "orientation"),
    ],
)
def test_a_prejudiced_saying_is_found(scripted, text, category):
    (edit,) = scripted("").rewrite(text).edits
    assert (edit.kind, edit.category) == ("stereotype", category)


@pytest.mark.parametrize(
    "text",
    [
        "We watched Boys Don't Cry on Friday.",
        "Saying that boys don't cry does real harm.",
        "The idea that a woman's place is in the home is outdated.",
        'He shouted "go back to your own country" at her.',
        "You may go back to your own country once the visa expires.",
        "Go back to where you came from and turn left.",
        "She ran like a woman possessed.",
    ],
)
def test_a_title_a_report_or_a_literal_use_is_clean(scripted, text):
    assert scripted("").rewrite(text).status == "clean"


def test_the_reason_names_the_whole_group(scripted):
    (edit,) = scripted("").rewrite("Poor people are lazy.").edits
    assert edit.reason == 'it generalises about "Poor people"'
