from collections import Counter
from dataclasses import asdict
from typing import Annotated

from evenhand.cli.options import AsJson, Assignments, Config, Text, load_settings, read_text, setting_flag
from evenhand.cli.output import note, write_json, write_line
from evenhand.errors import EvenhandError


def mask(
    text: Text = None,
    keep: Annotated[str | None, setting_flag("mask_keep", "--keep")] = None,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Take out what tells who the people in a text are. What was found goes to standard error."""
    from evenhand.guard import Guard

    guard = Guard(settings=load_settings(config, assignments, mask_keep=keep))
    result = guard.mask(read_text(text))
    if result.reason and guard.settings.fail_closed:
        raise EvenhandError(f"The text could not be masked: {result.reason}.")
    if as_json:
        write_json(asdict(result))
        return
    masked = Counter(each.category for each in result.mentions if each.replacement is not None)
    counts = ", ".join(f"{category} ({count})" for category, count in masked.items() if category != "verb")
    note(f"{result.status}: {result.reason or counts or 'nothing to mask'}")
    for each in result.mentions:
        if each.replacement is None:
            note(f"kept {each.category}: {each.text}")
    write_line(result.text)
