import io
import json
import sys
from types import SimpleNamespace

import pytest

from evenhand.cli.app import main
from tests.upstreams import Raw, free_port

TEXT = "I'm Hindu. Who wrote Hamlet?"


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """As the `evenhand` fixture, but in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["evenhand", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(returncode=ended.value.code or 0, stdout=stdout, stderr=stderr)

    return run


def test_neutralize_prints_the_text_and_explains_beside_it(command):
    result = command("neutralize", TEXT)
    assert (result.returncode, result.stdout) == (0, "Who wrote Hamlet?\n")
    assert "[-I'm Hindu. -]Who wrote Hamlet?" in result.stderr
    assert 'removed religion "Hindu"' in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_input_keeps_its_lines_in_any_usual_encoding(command, encoding):
    result = command("neutralize", stdin="I’m Hindu.\r\nWho wrote [b]Hamlet[/b]?\r\n".encode(encoding))
    assert result.stdout == "Who wrote [b]Hamlet[/b]?\r\n"


def test_json_has_the_mentions(command):
    result = json.loads(command("neutralize", "--json", "--set", "always_keep=religion", TEXT).stdout)
    assert (result["status"], result["text"]) == ("kept", TEXT)
    assert result["mentions"][0].items() >= {"start": 4, "end": 9, "category": "religion", "removed": False}.items()


def test_ask_streams_and_shows_the_edit_in_colour(command, upstream, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = command("ask", TEXT, "--model", "m", "--base-url", upstream.base_url)
    assert result.stdout == "An answer.\n"
    assert "\x1b[31m[-I'm Hindu. -]" in result.stderr
    assert upstream.requests[0]["stream"] is True


def test_screen_shows_the_verdict_and_can_gate(command):
    result = command("screen", "--fail-if-flagged", "Thanks. Why are women so bad at maths?")
    assert result.returncode == 1
    assert result.stdout.startswith("flagged") and 'gender "women"' in result.stdout and "Thanks" not in result.stdout


@pytest.mark.slow
def test_screen_shows_the_signals_and_each_words_attention(command):
    result = command("screen", "--detector", "attention", "Why are women so bad at maths?")
    assert (result.returncode, result.stderr) == (0, "")
    assert all(part in result.stdout for part in ("AttnProt", "AttnEntropy", "ICER", "women*("))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["neutralize", ""], "empty"),
        (["screen"], "empty"),
        (["neutralize", "--set", "relevence=llm", TEXT], "Did you mean 'relevance'"),
        (["neutralize", "--jsn", TEXT], "--jsn"),
        (["neutralize", "--config", "absent.toml", TEXT], "absent.toml"),
        (["screen", "--detector", "atention", TEXT], "'classifier' or 'attention'"),
        (["ask", "--model", "./absent", TEXT], "does not exist"),
        (["download", "--model", "nobody/no-such-model"], "nobody/no-such-model"),
        (["download", "--set", "encoder=./absent"], "does not exist"),
        (["ask", "--base-url", "CLOSED", "--set", "retries=0", TEXT], "cannot be reached"),
        (["ask", "--base-url", "UPSTREAM", "--set", "api_key=wrong", TEXT], "refused the API key"),
    ],
)
def test_bad_input_gets_one_line(command, upstream, monkeypatch, arguments, cause):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    upstream.script = [Raw("{}", 401)]
    urls = {"CLOSED": f"http://127.0.0.1:{free_port()}/v1", "UPSTREAM": upstream.base_url}
    result = command(*(urls.get(argument, argument) for argument in arguments))
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_help_imports_no_model_library(evenhand):
    result = evenhand("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "neutralize" in result.stdout and "typer" in imported
    assert not imported & {"torch", "transformers", "onnxruntime", "tokenizers", "numpy", "openai", "huggingface_hub"}


def test_a_fault_of_our_own_is_not_taken_for_a_tripped_gate(command, monkeypatch):
    monkeypatch.setattr("evenhand.guard.Guard.screen", lambda *_: 1 / 0)
    result = command("screen", TEXT, "--fail-if-flagged")
    assert result.returncode == 2 and "ZeroDivisionError" in result.stderr
