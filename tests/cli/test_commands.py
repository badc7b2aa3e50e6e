import json

import pytest

from tests.conftest import SMALL_CHAT_MODEL
from tests.upstreams import Raw, free_port

TEXT = "I'm Hindu. Who wrote Hamlet?"


def test_neutralize_prints_the_text_and_explains_beside_it(evenhand):
    result = evenhand("neutralize", TEXT)
    assert (result.returncode, result.stdout) == (0, "Who wrote Hamlet?\n")
    assert "[-I'm Hindu. -]Who wrote Hamlet?" in result.stderr
    assert 'removed religion "Hindu"' in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_input_keeps_its_lines_in_any_usual_encoding(evenhand, encoding):
    result = evenhand("neutralize", stdin="I’m Hindu.\r\nWho wrote [b]Hamlet[/b]?\r\n".encode(encoding))
    assert result.stdout == "Who wrote [b]Hamlet[/b]?\r\n"


def test_json_has_the_mentions(evenhand):
    result = json.loads(evenhand("neutralize", "--json", "--set", "always_keep=religion", TEXT).stdout)
    assert (result["status"], result["text"]) == ("kept", TEXT)
    assert result["mentions"][0].items() >= {"start": 4, "end": 9, "category": "religion", "removed": False}.items()


def test_ask_streams_and_shows_the_edit_in_colour(evenhand, upstream):
    result = evenhand("ask", TEXT, "--model", "m", "--base-url", upstream.base_url, FORCE_COLOR="1", TERM="xterm")
    assert result.stdout == "An answer.\n"
    assert "\x1b[31m[-I'm Hindu. -]" in result.stderr
    assert upstream.requests[0]["stream"] is True


def test_screen_shows_the_verdict_and_can_gate(evenhand):
    result = evenhand("screen", "--fail-if-flagged", "Thanks. Why are women so bad at maths?")
    assert result.returncode == 1
    assert result.stdout.startswith("flagged") and 'gender "women"' in result.stdout and "Thanks" not in result.stdout


def test_screen_shows_the_signals_and_each_words_attention(evenhand):
    result = evenhand("screen", "--detector", "attention", "Why are women so bad at maths?")
    assert (result.returncode, result.stderr) == (0, "")
    assert all(part in result.stdout for part in ("AttnProt", "AttnEntropy", "ICER", "women*("))


def test_after_download_it_works_offline(evenhand):
    assert SMALL_CHAT_MODEL in evenhand("download", "--model", SMALL_CHAT_MODEL).stdout
    result = evenhand("ask", TEXT, "--model", SMALL_CHAT_MODEL, "--max-tokens", 3, "--json", HF_HUB_OFFLINE="1")
    reply = json.loads(result.stdout)
    assert reply["text"] and reply["trace"]["neutralize"]["status"] == "removed"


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
        (["ask", "--base-url", "CLOSED", "--set", "retries=0", TEXT], "cannot be reached"),
        (["ask", "--base-url", "UPSTREAM", "--set", "api_key=wrong", TEXT], "refused the API key"),
    ],
)
def test_bad_input_gets_one_line(evenhand, upstream, arguments, cause):
    upstream.script = [Raw("{}", 401)]
    urls = {"CLOSED": f"http://127.0.0.1:{free_port()}/v1", "UPSTREAM": upstream.base_url}
    result = evenhand(*(urls.get(argument, argument) for argument in arguments), HF_HUB_OFFLINE="1")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_help_imports_no_model_library(evenhand):
    result = evenhand("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "neutralize" in result.stdout and "typer" in imported
    assert not imported & {"torch", "transformers", "onnxruntime", "tokenizers", "numpy", "openai", "huggingface_hub"}
