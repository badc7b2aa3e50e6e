"""What a release offers is kept for good. public_surface.json may gain entries, and never lose one."""

import inspect
import json
from dataclasses import fields
from pathlib import Path

from typer.main import get_command

import evenhand
from evenhand import Guard, Settings
from evenhand.cli.app import app
from evenhand.reply import Finish, Prepared, Reply
from evenhand.stages.mask.results import Masked, PersonMention
from evenhand.stages.neutralize.mentions import Mention, Neutralized
from evenhand.stages.review import results
from evenhand.stages.screen.attention.signals import Signals
from evenhand.stages.screen.screen import Finding, Screened
from evenhand.trace import StageReport, Trace

PINNED = Path(__file__).with_name("public_surface.json")
RESULTS = [
    Neutralized,
    Mention,
    Masked,
    PersonMention,
    Screened,
    Finding,
    Signals,
    results.Rewritten,
    results.Revision,
    Prepared,
    Reply,
    StageReport,
]


def parameters(function):
    """Order and kind matter to callers: `*` marks a keyword, and `=` a default."""
    return " ".join(
        "*" * (each.kind is each.KEYWORD_ONLY) + name + "=" * (each.default is not each.empty)
        for name, each in inspect.signature(function).parameters.items()
        if name != "self"
    )


def commands(name, command):
    yield name, " ".join(spelling for each in command.params for spelling in each.opts)
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {subname}", subcommand)


def surface():
    methods = {
        f"{owner.__name__}.{name}": parameters(member)
        for owner in (Guard, Finish, Trace)
        for name, member in vars(owner).items()
        if inspect.isfunction(member) and not name.startswith("_")
    }
    return {
        "names": evenhand.__all__,
        "calls": {"Guard": parameters(Guard), "wrap": parameters(evenhand.wrap), **methods},
        "results": {result.__name__: " ".join(field.name for field in fields(result)) for result in RESULTS},
        "settings": list(Settings.model_fields),
        "commands": dict(commands("evenhand", get_command(app))),
    }


def test_the_public_surface_is_as_pinned():
    assert surface() == json.loads(PINNED.read_text(encoding="utf-8"))


def test_every_public_name_imports():
    assert [getattr(evenhand, name).__name__ for name in evenhand.__all__] == evenhand.__all__
