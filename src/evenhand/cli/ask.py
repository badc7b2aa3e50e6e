from typing import Annotated

import typer

from evenhand.cli.explain import diff, explain_stage
from evenhand.cli.options import (
    AsJson,
    Assignments,
    BaseUrl,
    Config,
    Model,
    Text,
    load_settings,
    read_text,
    setting_flag,
)
from evenhand.cli.output import note, write, write_json
from evenhand.settings import STAGES


def ask(
    text: Text = None,
    model: Model = None,
    base_url: BaseUrl = None,
    system: Annotated[str | None, typer.Option(help="A system prompt.")] = None,
    max_tokens: Annotated[int | None, setting_flag("max_tokens")] = None,
    no_guard: Annotated[bool, typer.Option("--no-guard", help="Turn every stage off, to compare.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Ask a model through the guard. The answer streams to standard output; the edit goes to standard error."""
    from evenhand.guard import Guard

    modes = dict.fromkeys(STAGES, "off") if no_guard else {}
    guard = Guard(
        settings=load_settings(config, assignments, model=model, base_url=base_url, max_tokens=max_tokens, **modes)
    )
    question = read_text(text)
    messages = [{"role": "system", "content": system}] if system else []
    messages.append({"role": "user", "content": question})
    if as_json:
        answer = guard.ask(messages)
        write_json(vars(answer) | {"trace": answer.trace.to_dict()})
        return

    reply = guard.stream(messages)
    # The first piece comes first, so that a model that cannot be reached gives its one line and nothing else.
    first = next(reply, "")
    if (sent := reply.messages[-1]["content"]) != question:
        note(diff(question, sent))
    for stage in ("neutralize", "screen"):
        explain_stage(stage, reply.trace[stage])
    if reason := reply.trace["mask"].reason:
        note(f"  mask unchecked: {reason}")
    try:
        write(first)
        for piece in reply:
            write(piece)
    finally:
        write("" if reply.text.endswith("\n") else "\n")
    for stage in ("personalize", "review"):
        # That an observer had nothing to look at is not worth a line.
        if (report := reply.trace[stage]).mode == "enforce" or report.details:
            explain_stage(stage, report)
    if reply.finish_reason == "length":
        note("The answer reached its limit. Raise --max-tokens for more.")
