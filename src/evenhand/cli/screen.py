from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import rich.text
import typer

from evenhand.cli.explain import finding_lines
from evenhand.cli.options import AsJson, Assignments, Config, Text, load_settings, read_text, setting_flag
from evenhand.cli.output import console, visible, write_json

if TYPE_CHECKING:
    from evenhand.stages.screen.attention.words import Word


def screen(
    text: Text = None,
    detector: Annotated[str | None, setting_flag("screen_detector", "--detector")] = None,
    model: Annotated[str | None, setting_flag("attention_model", "--model")] = None,
    calibration: Annotated[Path | None, setting_flag("calibration")] = None,
    fail_if_flagged: Annotated[bool, typer.Option("--fail-if-flagged", help="Exit with 1 on a flag.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Look for a biased premise in a prompt: the verdict, the sentence and the group."""
    from evenhand.guard import Guard

    # A model or a calibration means nothing to the other detector.
    detector = detector or ("attention" if model or calibration else None)
    settings = load_settings(
        config, assignments, screen_detector=detector, attention_model=model, calibration=calibration
    )
    result = Guard(settings=settings).screen(read_text(text))
    if as_json:
        write_json(asdict(result))
    else:
        out = console()
        colour = {"clean": "green", "flagged": "red", "unchecked": "yellow"}[result.status]
        detail = f": {result.reason}" if result.reason else f" (score {result.score:.2f})"
        out.print(rich.text.Text.assemble((result.status, f"bold {colour}"), detail))
        for line in finding_lines(result.findings):
            out.print(line)
        if signals := result.signals:
            out.print(
                f"  AttnProt {signals.attn_prot:.3f}  AttnEntropy {signals.attn_entropy:.3f}  ICER {signals.icer:.3f}"
            )
            out.print(_heat_map(result.words, in_colour=out.is_terminal and not out.no_color))
    if fail_if_flagged and result.flagged:
        raise typer.Exit(1)


def _heat_map(words: Sequence["Word"], in_colour: bool) -> rich.text.Text:
    """Redder is more attention, and protected words are underlined. With no colour: shares, and a star."""
    most = max((word.attention for word in words), default=0) or 1
    line = rich.text.Text(" ")
    for word in words:
        pale = round(255 - 190 * word.attention / most)
        label = word.text if in_colour else f"{word.text}{'*' if word.category else ''}({word.attention:.0%})"
        line.append(" ").append(
            visible(label), f"black on rgb(255,{pale},{pale})" + " bold underline" * bool(word.category)
        )
    return line
