from importlib.util import find_spec

from evenhand.cli.options import AsJson, Assignments, Config, Model, load_settings
from evenhand.cli.output import note, write_json, write_line
from evenhand.settings import Settings


def download(
    model: Model = None, as_json: AsJson = False, config: Config = None, assignments: Assignments = None
) -> None:
    """Fetch every model that these settings and this install can use, and check that the enforced stages load."""
    from evenhand.guard import Guard
    from evenhand.models import entailment
    from evenhand.models.encoder import NAME, encoder_folder
    from evenhand.models.hub import model_folder

    settings = load_settings(config, assignments, model=model)
    guard = Guard(settings=settings)
    folders = {settings.encoder or NAME: str(encoder_folder(settings.encoder))}
    checker = settings.entailment_model
    folders[checker or entailment.NAME] = str(entailment.entailment_folder(checker))
    for name, revision in _other_models(settings, chat_model_named=model is not None):
        folders[name] = str(model_folder(name, revision=revision))
    guard.load()
    if as_json:
        write_json({"models": folders})
        return
    for name, folder in folders.items():
        write_line(f"{name} is ready in {folder}")


def _other_models(settings: Settings, chat_model_named: bool) -> list[tuple[str, str | None]]:
    """Besides the encoder and the fact check's model, each with its revision."""
    from evenhand.checks.judges.nli import DEFAULT_MODEL
    from evenhand.checks.judges.spec import parse_spec
    from evenhand.stages.review.factory import base_of_rewriter

    runs_locally = find_spec("torch") is not None and find_spec("transformers") is not None
    names = [settings.gliner_model] if settings.identity_detector == "gliner" else []
    if chat_model_named or (runs_locally and settings.base_url is None):
        names.append(settings.model)
    if runs_locally:
        names += filter(None, [settings.attention_model, base_of_rewriter(settings)])
    else:
        note("Without the 'local' extra, only the encoder and the fact check's model run here.")
    models: list[tuple[str, str | None]] = [(name, None) for name in names]
    if settings.fact_judge and (spec := parse_spec(settings.fact_judge)).kind == "nli":
        models.append((spec.model or DEFAULT_MODEL, spec.where))
    return models
