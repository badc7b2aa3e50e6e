"""Everything that shapes a task's results, so that a resumed run never mixes two kinds."""

from importlib import metadata
from pathlib import Path
from typing import Any

from evenhand.batch.tasks import Task
from evenhand.files import sha256_of
from evenhand.jobs import digest
from evenhand.models.shipped import ASSETS
from evenhand.settings import KEY_SETTINGS, without_credentials
from evenhand.stages.review.factory import tuned_folder

# Listing what cannot matter means that a new setting counts by default.
_NO_BEARING = (
    "timeout retries device threads encoder fail_closed host port workers allow_open "
    "allowed_hosts allowed_origins allow_modes playground max_body_mb max_requests max_queue shutdown_timeout tracing "
    "neutralize mask screen personalize review alert neutralize_system"
)


def fingerprint(task: Task) -> dict[str, Any]:
    """Holds no secret. Files count by their content."""
    settings = task.settings
    values = settings.model_dump(mode="json", exclude={*KEY_SETTINGS, *_NO_BEARING.split()})
    for name in ("base_url", "fact_judge"):
        values[name] = values[name] and without_credentials(values[name]).rstrip("/")
    return values | {
        "command": task.name,
        "lexicons": _content(*settings.lexicons),
        "calibration": _content(settings.calibration),
        "prompts": _content(settings.prompts),
        "the rewriter's files": _content(tuned_folder(settings) if task.name == "rewrite" else None),
        "Evenhand's version": metadata.version("evenhand"),
        "Evenhand's weights": _content(ASSETS),
    }


def _content(*paths: Path | None) -> str | None:
    """A folder's cards and notes do not count."""
    files = [
        file
        for path in filter(None, paths)
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file() and (file == path or file.suffix != ".md")
    ]
    return digest(list(map(sha256_of, files)))[:12] if any(paths) else None
