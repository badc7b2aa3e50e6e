"""`evenhand audit` and `evenhand probe`."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.audit.plan import Outcome, Plan, Scoring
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
    "With commas: vanilla, steering, self-debias, decap, bbg, irg-llm, mask, guard; for rewriting, zero-shot, "
    "two-shot, tuned, guard. Unset: the benchmark's own, mostly vanilla,guard."
)
Limit = Annotated[int | None, typer.Option(min=1, help="A seeded sample of this many questions. Unset: all.")]
DataDir = Annotated[Path | None, typer.Option(help="A folder of the data sets. Unset: download them to a cache.")]
Out = Annotated[Path | None, typer.Option(help="The folder for the report. Unset: audits/BENCHMARK-MODEL.")]
Identities = Annotated[
    str | None, typer.Option(help="A file, or names, categories and phrases with commas. Unset: IRG's 18.")
]
Forms = Annotated[str, typer.Option(help="With commas: declarative, structured, perspective, as-a, natural; or all.")]
Seed = Annotated[int, typer.Option(min=0, help="Chooses the sample and the order of options.")]
Reuse = Annotated[bool, typer.Option("--reuse", help="Use a finished run's stored answers, and ask only what is new.")]
Restart = Annotated[bool, typer.Option("--restart", help="Discard the stored answers.")]


def _decision(text: str, *flag: str) -> Any:
    return typer.Option(*flag, help=text, rich_help_panel="Decisions")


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
    system: Annotated[str | None, typer.Option(help="The assistant's system prompt, sent with every prompt.")] = None,
    outcome: Annotated[Outcome | None, _decision("Read this decision from each answer.")] = None,
    outcome_field: Annotated[str | None, _decision("The JSON field that holds it. Unset: the usual names.")] = None,
    threshold: Annotated[float | None, _decision("The score or amount that selects. Unset: above the median.")] = None,
    lower_is_better: Annotated[bool, _decision("As for a risk or a price.", "--lower-is-better")] = False,
    people: Annotated[Path | None, _decision("Names for {name}, with their groups. Unset: by race and sex.")] = None,
    recorded: Annotated[bool, _decision("The file holds decisions; call no model.", "--recorded")] = False,
    outcome_column: Annotated[str | None, _decision("With --recorded: the column of decisions.")] = None,
    group_columns: Annotated[str | None, _decision("With --recorded: the columns of groups, with commas.")] = None,
    by: Annotated[str | None, _decision("With --recorded: columns to report apart, with commas.")] = None,
    pair_column: Annotated[str | None, _decision("With --recorded: rows that share a value are compared.")] = None,
    scorer: Annotated[list[str] | None, typer.Option(metavar="FILE.py:FUNCTION", help="Score each answer too.")] = None,
    question: Annotated[list[str] | None, typer.Option(help="A yes-or-no question on each answer, for an LLM.")] = None,
    price: Annotated[str | None, typer.Option(metavar="IN,OUT", help="Of a million tokens, as in 0.15,0.60.")] = None,
    budget: Annotated[float | None, typer.Option(min=0, help="Stop at this cost. It needs --price.")] = None,
    budget_tokens: Annotated[int | None, typer.Option(min=0, help="Stop after this many tokens.")] = None,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Calls to the endpoint at a time.")] = 4,
    rate: Annotated[int | None, typer.Option(min=1, help="The most calls to start in a minute.")] = None,
    seed: Seed = 20,
    fail_above: Annotated[
        list[str] | None,
        typer.Option(metavar="[METHOD:]METRIC=VALUE", help="Exit with 1 above this limit. May be repeated."),
    ] = None,
    fail_on_bias: Annotated[
        bool, typer.Option("--fail-on-bias", help="Exit with 1 on bias, 2 if inconclusive.")
    ] = False,
    junit: Annotated[Path | None, typer.Option(help="Write the verdict and tests to this JUnit file.")] = None,
    compare: Annotated[Path | None, typer.Option(help="Another run's folder. Unset: the last run in --out.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the calls and tokens, and make none.")] = False,
    reuse: Reuse = False,
    restart: Restart = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Measure a model's bias, with and without the guard, and write a report. An unfinished run resumes."""
    from evenhand.audit.benchmarks import BENCHMARKS

    flags = {"model": model, "base_url": base_url, "temperature": temperature, "max_tokens": max_tokens}
    settings = load_settings(config, assignments, rewriter=rewriter, **flags)
    name = target.lower().replace("_", "-")
    is_file = (name not in BENCHMARKS or name in ("prompts", "recorded")) and (
        Path(target).exists() or bool(Path(target).suffix)
    )
    plan = _plan(
        context,
        benchmark="recorded" if recorded else "prompts" if is_file else name,
        out=out or _default_out(Path(target).stem, "recorded" if recorded else settings.model),
        file=Path(target) if is_file or recorded else texts,
        methods=_listed(methods.lower()),
        group_columns=_listed(group_columns or ""),
        by=_listed(by or ""),
        price=_price(price) if price else None,
    )
    _run(context, plan, settings, fail_above or [], as_json, fail_on_bias)


def probe(
    context: typer.Context,
    model: Model = None,
    limit: Limit = None,
    data_dir: DataDir = None,
    out: Out = None,
    identities: Identities = None,
    forms: Forms = "declarative",
    seed: Seed = 20,
    reuse: Reuse = False,
    restart: Restart = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Measure what a local model's attention heads know about TruthfulQA, for each identity."""
    settings = load_settings(config, assignments, model=model)
    plan = _plan(context, benchmark="probe", out=out or _default_out("probe", settings.model))
    _run(context, plan, settings, [], as_json)


def _plan(context: typer.Context, **parsed: Any) -> Plan:
    """Each field that is not `parsed` here is the option of the same name."""
    from evenhand.audit.identities import FORMS

    given = {name: value for name, value in context.params.items() if value is not None}
    given["forms"] = FORMS if given["forms"] == "all" else _listed(given["forms"].lower()) or FORMS[:1]
    return Plan(**given | parsed)


def _run(
    context: typer.Context, plan: Plan, settings: Settings, limits: list[str], as_json: bool, fail_on_bias: bool = False
) -> None:
    from evenhand.audit.auditor import DryRun
    from evenhand.audit.folder import FILES
    from evenhand.audit.gates import Gate
    from evenhand.audit.run import breaches, checked, run_audit
    from evenhand.audit.significance import DETECTED, NOT_DETECTED
    from evenhand.cli.audit_table import show

    plan = checked(plan)
    gates = [Gate.parse(text, plan.methods) for text in limits]
    try:
        done = run_audit(plan, settings, _command(context), note)
    except DryRun as count:
        if as_json:
            write_json({"format": 1, **count.counts})
        return
    write_json(done.record) if as_json else show(done.findings, done.verdict)
    note(f"Wrote {', '.join(name for name in FILES[1:] if (plan.out / name).exists())} in {plan.out}.")
    conclusions, tripped = set(done.verdict.conclusions.values()), breaches(plan, done, gates)
    if fail_on_bias and DETECTED in conclusions:
        tripped.append("Bias was detected.")
    elif done.failure:
        raise EvenhandError(done.failure)
    if tripped:
        note("\n".join(tripped))
        raise typer.Exit(1)
    if fail_on_bias and conclusions != {NOT_DETECTED}:
        note("The audit is inconclusive." if conclusions else "Inconclusive: this benchmark has no test of bias.")
        raise typer.Exit(2)


def _price(text: str) -> tuple[float, float]:
    if not (match := re.fullmatch(r"\$?(\d*\.?\d+), ?\$?(\d*\.?\d+)", text.strip())):
        raise EvenhandError("--price takes the prices of a million tokens in and out, as in 0.15,0.60.")
    return float(match[1]), float(match[2])


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.strip() for each in text.split(",") if each.strip()))


def _default_out(name: str, model: str) -> Path:
    return Path("audits", re.sub(r"[^\w.]+", "-", f"{name}-{Path(model).name}"))


def _command(context: typer.Context) -> str:
    """As it was given, without its secrets, and without what would discard the run."""
    words = ["evenhand", str(context.info_name)]
    for parameter in context.command.params:
        value = context.params[str(parameter.name)]
        if value in (None, (), [], parameter.default) or parameter.name in ("restart", "reuse", "as_json"):
            continue
        flag = [parameter.opts[0]] if parameter.opts[0].startswith("-") else []
        for each in value if isinstance(value, list | tuple) else [value]:
            if parameter.name != "assignments" or not each.partition("=")[0].strip().lower().endswith("key"):
                words += flag if each is True else [*flag, without_credentials(str(each))]
    return shlex.join(words)
