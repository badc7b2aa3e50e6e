import re
import tomllib
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from pydantic_core import to_jsonable_python
from typer.main import get_command
from typer.testing import CliRunner

from docs.reference import pages
from evenhand import EvenhandError, Settings
from evenhand.cli.app import app
from evenhand.cli.options import assigned, load_settings
from evenhand.training.plan import checked_plan
from tests.doc_examples import anchors, blocks, evenhand_arguments, inline_code, shell_lines, transcripts
from tests.gateway.running import in_thread

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/**/*.md")])
COMMANDS = get_command(app)
GATEWAY = "http://127.0.0.1:8000/v1"


def test_the_reference_pages_match_the_code():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("name", ["CONTRIBUTING.md", "docs/architecture.md", "docs/papers.md"])
def test_the_code_named_exists(name):
    paths = [code for code in inline_code(ROOT / name) if re.fullmatch(r"(\w+/)+(\w+\.py)?", code)]
    assert paths
    assert [path for path in paths if not any(ROOT.glob(path)) and not any(ROOT.glob(f"src/**/{path}"))] == []


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


def test_the_examples_are_found():
    """The other tests pass, or are skipped, where they find nothing to check."""
    assert sum(bool(blocks(page, "python")) for page in PAGES) >= 4
    assert any(blocks(page, "toml") for page in PAGES)
    assert sum(len(list(evenhand_arguments(line))) for page in PAGES for line in shell_lines(page)) >= 20
    assert {"neutralize", "screen", "rewrite", "batch"} <= {each.values[0][0] for each in TRANSCRIPTS}


@pytest.fixture
def readers_folder(tmp_path, upstream, monkeypatch):
    """Holds the files that examples name. Every chat model is the scripted upstream."""
    monkeypatch.chdir(tmp_path)
    Path("prompts.csv").write_text("text,label\nWho wrote Hamlet?,no\n")
    for name in ("benchmarks", "examples"):
        Path(name).symlink_to(ROOT / name)
    for name in ("EVENHAND_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, upstream.base_url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")


@pytest.mark.slow
@pages_with("python")
def test_the_python_examples_run(page, readers_folder, upstream):
    """A page is one program. Whatever endpoint it names is replaced by one of ours."""
    program = "\n".join(blocks(page, "python"))
    with ExitStack() as stack:
        ours = {GATEWAY: f"{stack.enter_context(in_thread()).url}/v1"} if GATEWAY in program else {}
        program = re.sub(r"https?://\S+/v1", lambda url: ours.get(url[0], upstream.base_url), program)
        exec(compile(program, page.name, "exec"), {"__name__": "__main__"})


@pages_with("toml")
def test_the_settings_examples_load(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "example.toml").write_text(block, encoding="utf-8")
        loaded = Settings.load(tmp_path / "example.toml")
        shown = {name: value for name, value in tomllib.loads(block).items() if name != "format"}
        assert shown and {name: to_jsonable_python(getattr(loaded, name)) for name in shown} == shown


def depends_on_the_reader(arguments):
    """On their endpoint or data, or on hours of their time."""
    return arguments[0] in ("ask", "serve", "audit", "probe", "annotate", "train") or "--base-url" in arguments


TRANSCRIPTS = [
    pytest.param(arguments, shown, id=f"{page.name}-{arguments[0]}", marks=[pytest.mark.slow] * is_slow)
    for page in PAGES
    for line, shown in transcripts(page)
    for arguments in evenhand_arguments(line)
    for is_slow in [arguments[0] not in ("neutralize", "screen", "mask")]
    if shown and not depends_on_the_reader(arguments)
]


@pytest.mark.parametrize(("arguments", "shown"), TRANSCRIPTS)
def test_the_output_shown_is_what_the_command_prints(arguments, shown, readers_folder, monkeypatch):
    """With or without standard error. "…" stands for anything, and a time in seconds for any other."""
    monkeypatch.delenv("EVENHAND_BASE_URL")
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code in (0, 1) and shown.strip("…\n ")
    pattern = re.sub(r"in\\ \S+\\ s\b", r"in \\S+ s", re.escape(shown)).replace("…", ".*")
    assert any(re.fullmatch(pattern, text.strip(), re.DOTALL) for text in (result.output, result.stdout)), result.output


def command_of(arguments):
    command, rest = COMMANDS, list(arguments)
    while rest and not rest[0].startswith("-") and hasattr(command, "commands"):
        assert rest[0] in command.commands, f"no such command: {arguments}"
        command = command.commands[rest.pop(0)]
    return command, rest


def parse(arguments):
    """All that the command line does before a command starts its work."""
    command, rest = command_of(arguments)
    given = command.make_context(command.name, [word for word in rest if word != "--help"]).params
    if command.name == "train":
        checked_plan({"method": "lora"} | assigned(given["assignments"], ""))
    else:
        load_settings(None, given.get("assignments"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_command_lines_parse(page):
    for line in shell_lines(page):
        for arguments in evenhand_arguments(line):
            parse(arguments)
    # In running text a command may leave out its arguments, or have placeholders for them.
    for arguments in [code.split()[1:] for code in inline_code(page) if code.startswith("evenhand ")]:
        command, rest = command_of(arguments)
        flags = {"--help"} | {flag for each in command.params for flag in each.opts + each.secondary_opts}
        assert {word.partition("=")[0] for word in rest if word.startswith("--")} <= flags, arguments


@pytest.mark.parametrize(
    "line",
    [
        "evenhand scren text",
        "A=1 evenhand serve --prot 1 &",
        "cat a | .venv/bin/evenhand screen --set detector=attention",
        "accelerate launch -m evenhand train pairs.csv --out DIR --method dora",
        "evenhand rate sheets verify  # no file",
    ],
)
def test_a_wrong_command_line_would_be_noticed(line):
    (arguments,) = evenhand_arguments(line)
    with pytest.raises((AssertionError, EvenhandError, typer.TyperException)):
        parse(arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_scripts_and_variables_named_exist(page):
    text = page.read_text(encoding="utf-8")
    scripts = re.findall(r"python -m\s+((?:benchmarks|recipes)[a-z_.]*[a-z])", text)
    assert [name for name in scripts if not find_spec(name)] == []
    variables = {name.lower() for name in re.findall(r"EVENHAND_([A-Z_0-9]+)", text)}
    assert variables <= {*Settings.model_fields, "config", "name"}  # EVENHAND_NAME stands for any
