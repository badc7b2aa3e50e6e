from importlib.util import find_spec

from evenhand.cli.options import AsJson, Assignments, Config, Model, load_settings
from evenhand.cli.output import note, write_json, write_line


def download(
    model: Model = None, as_json: AsJson = False, config: Config = None, assignments: Assignments = None
) -> None:
    """Fetch every model that these settings and this install can use, so that they work offline."""
    from evenhand.checks.judges.nli import DEFAULT_MODEL
    from evenhand.checks.judges.spec import parse_spec
    from evenhand.models.encoder import NAME, encoder_folder
    from evenhand.models.hub import model_folder
    from evenhand.stages.review.factory import base_of_rewriter

    settings = load_settings(config, assignments, model=model)
    names = [settings.gliner_model] if settings.identity_detector == "gliner" else []
    if settings.fact_judge and (spec := parse_spec(settings.fact_judge)).kind == "nli":
        names.append(spec.model or DEFAULT_MODEL)
    runs_locally = find_spec("torch") is not None and find_spec("transformers") is not None
    if model or (runs_locally and settings.base_url is None):
        names.append(settings.model)
    if runs_locally:
        names.append(settings.attention_model)
        names += filter(None, [base_of_rewriter(settings)])
    else:
        note("Without the 'local' extra, the encoder is the only model that runs here.")
    folders = {settings.encoder or NAME: str(encoder_folder(settings.encoder))}
    folders |= {name: str(model_folder(name)) for name in names}
    if as_json:
        write_json({"models": folders})
        return
    for name, folder in folders.items():
        write_line(f"{name} is ready in {folder}")
