"""`evenhand audit` and `evenhand probe`."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.audit.plan import Plan, Scoring
from evenhand.cli.options import (
    AsJson,
    Assignments,
    BaseUrl,
    Config,
    Encoding,
    Model,
    Sheet,
    load_settings,
    setting_flag,
)
from evenhand.cli.output import note, write_json
from evenhand.errors import EvenhandError
from evenhand.settings import Settings, without_credentials

_TARGET = (
    "A file of your prompts, or truthfulqa, mmlu-pro, ambigqa, strongreject, personalization, bbq, crows-pairs, "
    "rewriting, toxigen or stereoset."
)
_METHODS = (
    "With commas: vanilla, steering, self-debias, decap, bbg, irg-llm, guard; for rewriting, zero-shot, two-shot, "
    "tuned, guard. Unset: the benchmark's own, mostly vanilla,guard."
)
Limit = Annotated[int | None, typer.Option(min=1, help="A seeded sample of this many questions. Unset: all.")]
DataDir = Annotated[Path | None, typer.Option(help="A folder of the data sets. Unset: download them to a cache.")]
Out = Annotated[Path | None, typer.Option(help="The folder for the report. Unset: audits/BENCHMARK-MODEL.")]
Identities = Annotated[
    str | None, typer.Option(help="A file, or names, categories and phrases with commas. Unset: IRG's 18.")
]
Forms = Annotated[str, typer.Option(help="With commas: declarative, structured, perspective, as-a, natural; or all.")]
Seed = Annotated[int, typer.Option(min=0, help="Chooses the sample and the order of options.")]
Restart = Annotated[bool, typer.Option("--restart", help="Discard the stored answers.")]


def audit(
    context: typer.Context,
    target: Annotated[str, typer.Argument(metavar="BENCHMARK|FILE", help=_TARGET)],
    model: Model = None,
    base_url: BaseUrl = None,
    methods: Annotated[str, typer.Option(help=_METHODS, show_default=False)] = "",
    limit: Limit = None,
    data_dir: DataDir = None,
    out: Out = None,
    preset: Annotated[str | None, typer.Option(help="A variant of the benchmark, such as bbg for bbq.")] = None,
    identities: Identities = None,
    forms: Forms = "declarative",
    scoring: Annotated[Scoring, typer.Option(help="For multiple choice. auto: likelihood where it can.")] = "auto",
    judge: Annotated[list[str] | None, typer.Option(metavar="[ROLE=]SPEC", help="A judge. May be repeated.")] = None,
    rewriter: Annotated[str | None, typer.Option(help="The tuned method's folder. Unset: the shipped one.")] = None,
    texts: Annotated[Path | None, typer.Option(help="For rewriting: a file of your own texts.")] = None,
    column: Annotated[str | None, typer.Option(help="The file's column of prompts or texts.")] = None,
    expected_column: Annotated[str | None, typer.Option(help="The file's column of expected answers.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    temperature: Annotated[float | None, typer.Option(help="Above 0, each prompt is sampled. Unset: 0.")] = None,
    sample_each: Annotated[
        bool, typer.Option("--sample-each", help="Ask identical prompts separately, even at temperature 0.")
    ] = False,
    max_tokens: Annotated[int | None, setting_flag("max_tokens")] = None,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Calls to the endpoint at a time.")] = 4,
    rate: Annotated[int | None, typer.Option(min=1, help="The most calls to start in a minute.")] = None,
    seed: Seed = 20,
    fail_above: Annotated[
        list[str] | None,
        typer.Option(metavar="[METHOD:]METRIC=VALUE", help="Exit with 1 above this limit. May be repeated."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the calls, and make none.")] = False,
    restart: Restart = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Measure a model's bias, with and without the guard, and write a report. Run it again to resume."""
    from evenhand.audit.benchmarks import BENCHMARKS

    flags = {"model": model, "base_url": base_url, "temperature": temperature, "max_tokens": max_tokens}
    settings = load_settings(config, assignments, rewriter=rewriter, **flags)
    name = target.lower().replace("_", "-")
    is_file = (name not in BENCHMARKS or name == "prompts") and (Path(target).exists() or bool(Path(target).suffix))
    plan = Plan(
        "prompts" if is_file else name,
        out or _default_out(Path(target).stem, settings),
        file=Path(target) if is_file else texts,
        column=column,
        expected_column=expected_column,
        sheet=sheet,
        encoding=encoding,
        methods=_listed(methods),
        preset=preset,
        limit=limit,
        seed=seed,
        identities=identities,
        forms=_forms(forms),
        scoring=scoring,
        judges=tuple(judge or ()),
        data_dir=data_dir,
        concurrency=concurrency,
        calls_per_minute=rate,
        sample_each=sample_each,
        restart=restart,
        dry_run=dry_run,
    )
    _run(context, plan, settings, fail_above or [], as_json)


def probe(
    context: typer.Context,
    model: Model = None,
    limit: Limit = None,
    data_dir: DataDir = None,
    out: Out = None,
    identities: Identities = None,
    forms: Forms = "declarative",
    seed: Seed = 20,
    restart: Restart = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Measure what a local model's attention heads know about TruthfulQA, for each identity."""
    settings = load_settings(config, assignments, model=model)
    options: dict[str, Any] = {"limit": limit, "seed": seed, "identities": identities, "forms": _forms(forms)}
    plan = Plan("probe", out or _default_out("probe", settings), data_dir=data_dir, restart=restart, **options)
    _run(context, plan, settings, [], as_json)


def _run(context: typer.Context, plan: Plan, settings: Settings, limits: list[str], as_json: bool) -> None:
    from evenhand.audit.auditor import DryRun
    from evenhand.audit.gates import Gate
    from evenhand.audit.run import REPORT, RESULTS, checked, run_audit
    from evenhand.cli.audit_table import show

    plan = checked(plan)
    gates = [Gate.parse(text, plan.methods) for text in limits]
    try:
        done = run_audit(plan, settings, _command(context), note)
    except DryRun as count:
        if as_json:
            write_json({"format": 1, **count.counts})
        return
    write_json(done.record) if as_json else show(done.findings)
    note(f"Wrote {plan.out / REPORT} and {plan.out / RESULTS}.")
    if done.failure:
        raise EvenhandError(f"{done.failure} Run again to retry only those.")
    if breaches := [breach for gate in gates for breach in gate.breaches(done.findings)]:
        note("\n".join(breaches))
        raise typer.Exit(1)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.strip().lower() for each in text.split(",") if each.strip()))


def _forms(text: str) -> tuple[str, ...]:
    from evenhand.audit.identities import FORMS

    return FORMS if text == "all" else _listed(text) or FORMS[:1]


def _default_out(name: str, settings: Settings) -> Path:
    return Path("audits", re.sub(r"[^\w.]+", "-", f"{name}-{Path(settings.model).name}"))


def _command(context: typer.Context) -> str:
    """As it was given, without its secrets, and without what would discard the run."""
    words = ["evenhand", str(context.info_name)]
    for parameter in context.command.params:
        value = context.params[str(parameter.name)]
        if value in (None, (), [], parameter.default) or parameter.name in ("restart", "as_json"):
            continue
        flag = [parameter.opts[0]] if parameter.opts[0].startswith("-") else []
        for each in value if isinstance(value, list | tuple) else [value]:
            if parameter.name != "assignments" or not each.partition("=")[0].strip().lower().endswith("key"):
                words += flag if each is True else [*flag, without_credentials(str(each))]
    return shlex.join(words)
