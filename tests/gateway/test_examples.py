import runpy

import pytest

from tests.gateway.running import BARE, ROOT, user


@pytest.mark.slow
@pytest.mark.parametrize("example", ["langchain_chain.py", "wrap_client.py"])
def test_the_example_answers_with_the_identity_removed(example, backend, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", backend.base_url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setattr("sys.argv", [example, "m"])
    runpy.run_path(str(ROOT / "examples" / example), run_name="__main__")
    answer, summary = capsys.readouterr().out.splitlines()
    assert (answer, backend.requests[0].body["messages"][-1:]) == ("An answer.", user(BARE))
    assert summary.startswith("neutralize=removed")
