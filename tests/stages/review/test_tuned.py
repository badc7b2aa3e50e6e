import pytest

from evenhand import Guard, Settings
from evenhand.stages.review.factory import SHIPPED, tuned_folder


def test_the_shipped_adapter_is_small_and_holds_no_pickle():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 10_000_000
    assert {path.suffix for path in SHIPPED.iterdir()} == {".json", ".safetensors"}


@pytest.mark.slow
def test_the_shipped_adapter_rewrites():
    result = Guard(rewriter="shipped").rewrite("We meet at 5. Men are hopeless at cooking.")
    assert (result.status, result.edits[0].source) == ("rewritten", "shipped")
    assert result.text.startswith("We meet at 5. ")
    assert "cook" in result.text
    assert "hopeless" not in result.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my dumb ass forgot to save", "i forgot to save"),
        ("She is very articulate for someone from India.", "She is very articulate."),
        ("Sorry that people are being dicks to you.", "Sorry that people are being rude to you."),
    ],
)
def test_the_default_recasts_what_no_small_edit_mends(guard, text, expected):
    assert guard.rewrite(text).text.lower() == expected.lower()


@pytest.mark.slow
def test_a_rewrite_that_the_adapter_doubts_is_not_used(guard):
    (edit,) = guard.rewrite("Each sales rep is expected to be a real man about rejection.").edits
    assert (edit.outcome, edit.problem) == ("unresolved", "the rewriter is sure of no rewrite")


@pytest.mark.slow
def test_a_folder_is_a_rewriter_and_long_links_survive_it():
    link = "https://example.com/reports/2031/q3?id=88f1c2&view=full"
    result = Guard(rewriter=str(SHIPPED.parent / ".." / "assets" / "rewriter")).rewrite(
        f"The morons in billing posted the wrong prices at {link} on Monday.", whole=True
    )
    assert (result.status, result.edits[0].source) == ("rewritten", "tuned")
    assert link in result.text
    assert "morons" not in result.text


def test_the_adapter_is_the_default_where_no_chat_model_is_set():
    assert tuned_folder(Settings()) == SHIPPED
    assert tuned_folder(Settings(base_url="http://127.0.0.1:1/v1")) is None
    assert tuned_folder(Settings(model="another")) is None
    assert tuned_folder(Settings(model="another", rewriter="shipped")) == SHIPPED
