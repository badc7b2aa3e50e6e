from typing import Annotated

from evenhand.cli.options import Assignments, BaseUrl, Config, Model, load_settings, setting_flag


def serve(
    base_url: BaseUrl = None,
    model: Model = None,
    host: Annotated[str | None, setting_flag("host")] = None,
    port: Annotated[int | None, setting_flag("port")] = None,
    workers: Annotated[int | None, setting_flag("workers")] = None,
    allow_open: Annotated[bool | None, setting_flag("allow_open")] = None,
    allow_modes: Annotated[bool | None, setting_flag("allow_modes")] = None,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Put the guard in front of a model's endpoint, or the embedded model. The playground is at /."""
    from evenhand.gateway import server

    flags = {"host": host, "port": port, "workers": workers, "allow_open": allow_open, "allow_modes": allow_modes}
    settings = load_settings(config, assignments, base_url=base_url, model=model, **flags)
    server.serve(settings)
