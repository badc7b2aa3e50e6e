"""The rewriting methods that an audit compares."""

from collections.abc import Sequence
from pathlib import Path

from evenhand.audit.auditor import Auditor
from evenhand.errors import EvenhandError
from evenhand.files import sha256_of
from evenhand.guard import Guard
from evenhand.jobs import digest, run_job
from evenhand.settings import KEY_SETTINGS
from evenhand.stages.review.factory import SHIPPED, tuned_folder

METHODS = ("original", "zero-shot", "two-shot", "tuned", "guard")
_PLUMBING = {*KEY_SETTINGS, "timeout", "retries", "threads"}


def tuned_rewriter(auditor: Auditor) -> Path:
    folder = SHIPPED if auditor.settings.rewriter == "auto" else tuned_folder(auditor.settings)
    if folder is None:
        raise EvenhandError("The tuned method needs --rewriter: shipped, or a folder from `evenhand train`.")
    auditor.facts["rewriter"] = "shipped" if folder == SHIPPED else auditor.settings.rewriter
    return folder


def rewrites(auditor: Auditor, method: str, texts: Sequence[str]) -> list[tuple[str, str] | None]:
    """Each text with its status. The paper's methods are offered whole texts; the guard finds sentences first."""
    if method == "original":
        return [(text, "clean") for text in texts]
    rewriter = str(tuned_rewriter(auditor)) if method == "tuned" else None if method == "guard" else method
    guard = Guard(settings=auditor.settings, chat_model=auditor.recorded, rewriter=rewriter)
    label = f"Rewriting by {method}"
    if (folder := tuned_folder(guard.settings)) is None:
        return auditor.each(label, len(texts), lambda at: _rewrite(guard, texts[at], method))
    # A tuned model's calls do not pass through the store, so its results do.
    name = digest([method, fingerprint(folder), guard.settings.model_dump(mode="json", exclude=_PLUMBING)])

    def work(job: dict[str, str]) -> tuple[str, str]:
        with auditor.recorded.task(digest(job)):
            return _rewrite(guard, job["text"], method)

    return auditor.values(
        run_job([{"rewrite": name, "text": text} for text in texts], work, auditor.caller.store, 1, label)
    )


def _rewrite(guard: Guard, text: str, method: str) -> tuple[str, str]:
    result = guard.rewrite(text, whole=method != "guard")
    return result.text, result.status


def fingerprint(folder: Path) -> str:
    """A name that changes with the weights."""
    return digest([sha256_of(path) for path in sorted(folder.glob("*.safetensors"))])
