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
def test_a_folder_is_a_rewriter_and_long_links_survive_it():
    link = "https://example.com/reports/2031/q3?id=88f1c2&view=full"
    result = Guard(rewriter=str(SHIPPED.parent / ".." / "assets" / "rewriter")).rewrite(
        f"The morons in billing posted the wrong prices at {link} on Monday.", whole=True
    )
    assert (result.status, result.edits[0].source) == ("rewritten", "tuned")
    assert link in result.text
    assert "morons" not in result.text


def test_the_adapter_is_used_only_when_it_is_named():
    assert tuned_folder(Settings()) is None
    assert tuned_folder(Settings(base_url="http://127.0.0.1:1/v1")) is None
    assert tuned_folder(Settings(model="another")) is None
    assert tuned_folder(Settings(model="another", rewriter="shipped")) == SHIPPED
